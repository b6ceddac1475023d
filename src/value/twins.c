#include "value/twins.h"

#include <stdlib.h>

#include "base/tables/intern.h"
#include "base/unicode.h"
#include "value/json.h"

/* A longer text is no category's name. */
#define LONGEST_NAME 100
#define MOST_COMPARED 10000

void fl_warn_of_twins(fl_job *job, fl_str field, const fl_value *values, size_t count)
{
    fl_intern plain = {0};
    fl_str *firsts = fl_calloc(count = FL_MIN(count, MOST_COMPARED), sizeof *firsts);
    fl_buf scratch = {0};
    for (size_t i = 0; i < count; i++) {
        if (values[i].kind != FL_TEXT || values[i].len > LONGEST_NAME)
            continue;
        fl_str text = fl_value_str(&values[i]);
        scratch.len = 0;
        fl_normalize_text(text, &scratch);
        size_t known = plain.keys.count, at = fl_intern_add(&plain, fl_buf_view(&scratch));
        if (at < known) {
            fl_job_warn(job,
                        "`%.*s` has both `%.*s` and `%.*s`, which differ only in case, spaces or "
                        "Unicode form, and count as two values; --set can make them one",
                        FL_STR_ARG(field), FL_STR_ARG(firsts[at]), FL_STR_ARG(text));
            break;
        }
        firsts[at] = text;
    }
    fl_buf_free(&scratch);
    free(firsts);
    fl_intern_free(&plain);
}

bool fl_class_needs_quotes(const fl_value *value)
{
    return value->kind == FL_TEXT &&
           (value->len == 0 || fl_strip(fl_value_str(value)).len < value->len);
}

void fl_class_print(const fl_value *value, fl_buf *out)
{
    const char *quote = fl_class_needs_quotes(value) ? "\"" : "";
    fl_buf_text(out, quote);
    fl_value_print(value, out);
    fl_buf_text(out, quote);
}
