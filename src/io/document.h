/* Small JSON files, such as recipes and configurations, through cJSON. */
#ifndef FL_IO_DOCUMENT_H
#define FL_IO_DOCUMENT_H

#include <cJSON.h>

#include "base/buf.h"
#include "base/error.h"

/* NULL on failure. `name` and the line go into the message. Free the result with cJSON_Delete. */
cJSON *fl_document_parse(fl_str text, const char *name, fl_error *err);
cJSON *fl_document_load(const char *path, fl_error *err);
/* For a file that we write. It holds paths as their bytes, which need not be UTF-8. */
cJSON *fl_document_load_own(const char *path, fl_error *err);
/* YAML as the same tree. Every scalar but null and the bools is a string. */
cJSON *fl_document_parse_yaml(fl_str text, const char *name, fl_error *err);
/* Appends the document, indented and with a final newline. */
void fl_document_write(const cJSON *document, fl_buf *out);

/* Each accepts a NULL or unsuitable `object`. */
static inline const cJSON *fl_document_get(const cJSON *object, const char *key)
{
    return cJSON_GetObjectItemCaseSensitive(object, key);
}

/* NULL unless the member is a string. */
static inline const char *fl_document_text(const cJSON *object, const char *key)
{
    return cJSON_GetStringValue(fl_document_get(object, key));
}

static inline bool fl_document_flag(const cJSON *object, const char *key, bool fallback)
{
    const cJSON *member = fl_document_get(object, key);
    return cJSON_IsBool(member) ? cJSON_IsTrue(member) : fallback;
}

/* Adds a count with all its digits, which cJSON's own numbers would round. */
void fl_document_add_count(cJSON *object, const char *key, uint64_t count);
/* Refuses, under this name, a stored file from a later release. */
FL_MUST_USE bool fl_check_version(const char *name, double version, int newest, fl_error *err);

#endif
