#include "stage/key_types.h"

bool fl_classes_differ(const fl_type *a, const fl_type *b)
{
    a = fl_type_element(a);
    b = fl_type_element(b);
    for (size_t i = 0; a->labels && b->labels && i < FL_MIN(a->label_count, b->label_count); i++)
        if (!fl_str_eq(a->labels[i], b->labels[i]))
            return true;
    return false;
}

void fl_describe_type(const fl_type *type, fl_buf *out)
{
    for (; type->item; type = type->item)
        fl_buf_text(out, "list of ");
    if (type->labels)
        fl_buf_text(out, "class label");
    else if (type->kind == FL_TYPE_MIXED)
        fl_buf_text(out, "of mixed types");
    else
        fl_type_dtype(type, out);
}

static bool is_numeric(const fl_type *type)
{
    return type->kind == FL_TYPE_INT || type->kind == FL_TYPE_FLOAT;
}

/* The end of the warning, or NULL if there is none. */
static const char *consequence(const fl_type *a, const fl_type *b)
{
    /* A step's result is mixed until its rows are seen. */
    if (a->kind == FL_TYPE_NULL || b->kind == FL_TYPE_NULL ||
        (a->kind == FL_TYPE_MIXED && !(a->traits & FL_HAS_TEXT)) ||
        (b->kind == FL_TYPE_MIXED && !(b->traits & FL_HAS_TEXT)))
        return NULL;
    if (fl_classes_differ(a, b))
        return "their classes differ, and ids are compared, not names";
    if (a->kind == b->kind)
        return a->unit == b->unit && a->scale == b->scale ? NULL : "they are compared as text";
    if (is_numeric(a) && is_numeric(b))
        return "1 matches 1.0, but a float may have lost a long id's last digits";
    if (a->labels || b->labels)
        return "a class is compared by its id; --class-label gives text such ids";
    return is_numeric(a) || is_numeric(b)
               ? "7 does not match \"7\"; convert one, as with --set 'KEY=KEY | string' or `| int`"
               : "only values that are written alike match";
}

void fl_warn_of_key_types(fl_key_field a, fl_key_field b, fl_job *job)
{
    const char *said = a.type && b.type ? consequence(a.type, b.type) : NULL;
    if (!said)
        return;
    fl_buf types[2] = {0};
    fl_describe_type(a.type, &types[0]);
    fl_describe_type(b.type, &types[1]);
    fl_job_warn(job, "the key `%.*s` is %s in %s, and `%.*s` is %s in %s: %s", FL_STR_ARG(a.path),
                fl_buf_cstr(&types[0]), a.input, FL_STR_ARG(b.path), fl_buf_cstr(&types[1]),
                b.input, said);
    fl_buf_free(&types[0]);
    fl_buf_free(&types[1]);
}

void fl_warn_of_unread_rows(fl_stream *rows, const char *name, fl_job *job)
{
    fl_row_counts counts = {0};
    fl_buf line = {0};
    fl_stream_row_counts(rows, NULL, &counts);
    for (size_t i = 0; i < counts.problems.count; i++)
        fl_job_warn(job, "skipped %s", counts.problems.items[i]);
    for (size_t i = 0; i < counts.lines.count; i++, line.len = 0) {
        if (fl_row_count_is_of_step(&counts.lines.items[i]))
            continue;
        fl_row_count_describe(&counts.lines.items[i], &line);
        fl_job_warn(job, "%s: %s", name, fl_buf_cstr(&line));
    }
    fl_buf_free(&line);
    fl_row_counts_free(&counts);
}
