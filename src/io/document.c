#include "io/document.h"

#include <pthread.h>
#include <stdlib.h>

#include "base/alloc.h"
#include "base/number.h"
#include "base/utf8.h"
#include "io/file.h"

/* cJSON keeps its last error in a global. */
static pthread_mutex_t parsing = PTHREAD_MUTEX_INITIALIZER;

cJSON *fl_document_parse(fl_str text, const char *name, fl_error *err)
{
    char *copy = fl_str_dup(text);
    const char *end = copy;
    pthread_mutex_lock(&parsing);
    cJSON *document = cJSON_ParseWithOpts(copy, &end, true);
    pthread_mutex_unlock(&parsing);
    if (!document)
        fl_error_set(err, FL_BAD_INPUT, "%s: line %zu is not valid JSON", name,
                     fl_line_at(text, (size_t)(end - copy)));
    free(copy);
    return document;
}

cJSON *fl_document_load(const char *path, fl_error *err)
{
    fl_buf text = {0};
    cJSON *document = fl_file_read_text(path, &text, err)
                          ? fl_document_parse(fl_buf_view(&text), path, err)
                          : NULL;
    fl_buf_free(&text);
    return document;
}

cJSON *fl_document_load_own(const char *path, fl_error *err)
{
    fl_buf bytes = {0};
    cJSON *document = fl_file_read(path, &bytes, err)
                          ? fl_document_parse(fl_without_bom(fl_buf_view(&bytes)), path, err)
                          : NULL;
    fl_buf_free(&bytes);
    return document;
}

void fl_document_write(const cJSON *document, fl_buf *out)
{
    char *text = cJSON_Print(document);
    if (!text)
        fl_out_of_memory();
    fl_buf_printf(out, "%s\n", text);
    free(text);
}

void fl_document_add_count(cJSON *object, const char *key, uint64_t count)
{
    char digits[FL_NUMBER_SIZE] = {0};
    fl_print_uint(count, digits);
    cJSON_AddRawToObject(object, key, digits);
}

bool fl_check_version(const char *name, double version, int newest, fl_error *err)
{
    return !(version > newest) || fl_fail(err, FL_BAD_INPUT,
                                          "%s has format version %.15g, and this fieldlens reads "
                                          "up to %d; install a newer one",
                                          name, version, newest);
}
