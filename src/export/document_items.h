/* What the files that write and read a manifest's JSON share. */
#ifndef FL_EXPORT_DOCUMENT_ITEMS_H
#define FL_EXPORT_DOCUMENT_ITEMS_H

#include "io/document.h"
#include "value/value.h"

static inline cJSON *fl_append_object(cJSON *array)
{
    cJSON *object = cJSON_CreateObject();
    cJSON_AddItemToArray(array, object);
    return object;
}

/* The count at that key, or with NULL the item itself; 0 for anything else. */
static inline uint64_t fl_count_in(const cJSON *item, const char *key)
{
    double number = cJSON_GetNumberValue(key ? fl_document_get(item, key) : item);
    return number >= 0 && number <= FL_EXACT_IN_DOUBLE ? (uint64_t)number : 0;
}

#endif
