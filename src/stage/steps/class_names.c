#include "stage/steps/class_names.h"

#include <stdlib.h>

#include "base/number.h"
#include "base/utf8.h"
#include "stream/rounds/shared_pass.h"
#include "value/json.h"
#include "value/twins.h"

#define MOST_LABELS 1000000

bool fl_is_unlabelled(const fl_type *type, const fl_value *value)
{
    return value->kind == FL_NULL ||
           (type->labels && value->kind == FL_INT && value->integer == -1);
}

fl_str fl_class_name(const fl_type *type, const fl_value *value, fl_arena *arena)
{
    fl_str known = fl_type_label(type, value);
    if (value->kind == FL_TEXT || known.ptr)
        return known.ptr ? known : fl_value_str(value);
    fl_buf printed = {0};
    fl_value_print(value, &printed);
    return fl_arena_take(arena, &printed);
}

enum { INTEGERS = 1, FLOATS = 2, OTHERS = 4 };

typedef struct {
    fl_str path;
    FL_VEC(fl_stream *) splits;
    fl_job *job;
    const fl_type *type; /* in the split at hand */
    fl_intern seen;
    unsigned kinds; /* of the values that were seen */
} finding;

static void put_names(const fl_type *type, const fl_value *value, fl_arena *arena, fl_buf *out)
{
    if (value->kind == FL_LIST) {
        for (size_t i = 0; i < value->len; i++)
            put_names(type, &value->items[i], arena, out);
    } else if (!fl_is_unlabelled(type, value)) {
        fl_buf_varint(out, type->labels || !fl_is_number(value) ? OTHERS
                           : value->kind == FL_DOUBLE           ? FLOATS
                                                                : INTEGERS);
        fl_save_text(out, fl_class_name(type, value, arena));
    }
}

static bool add_names(void *context, const fl_row *row, fl_arena *arena, fl_buf *out, fl_error *err)
{
    (void)err;
    const finding *find = context;
    const fl_value *value = fl_value_at(&row->value, find->path);
    if (value)
        put_names(find->type, value, arena, out);
    return true;
}

static bool take_names(void *context, fl_str bytes, fl_error *err)
{
    finding *find = context;
    while (bytes.len > 0) {
        find->kinds |= (unsigned)fl_take_number(&bytes);
        fl_intern_add(&find->seen, fl_take_piece(&bytes));
    }
    return find->seen.keys.count <= MOST_LABELS ||
           fl_fail(err, FL_BAD_INPUT, "the field has more than the limit of 1,000,000 classes");
}

static int compare_text(const void *a, const void *b)
{
    return fl_str_compare(*(const fl_str *)a, *(const fl_str *)b);
}

/* Whole numbers sort by value, and before other names. */
static int compare_numbers(const void *a, const void *b)
{
    int64_t x = 0, y = 0;
    bool is_number[] = {fl_parse_int(*(const fl_str *)a, &x), fl_parse_int(*(const fl_str *)b, &y)};
    if (is_number[0] != is_number[1])
        return is_number[0] ? -1 : 1;
    return is_number[0] && x != y ? (x < y ? -1 : 1) : compare_text(a, b);
}

/* A column with an empty cell is often saved as floats, so beside integers 1.0 is 1. */
static fl_intern *sort_names(finding *find)
{
    fl_str *names = find->seen.keys.items;
    size_t count = find->seen.keys.count;
    bool are_integers = find->kinds & INTEGERS && !(find->kinds & OTHERS);
    for (size_t i = 0; are_integers && i < count; i++)
        names[i].len -= fl_str_ends(names[i], FL_STR(".0")) ? 2 : 0;
    if (count > 1)
        qsort(names, count, sizeof *names, are_integers ? compare_numbers : compare_text);
    fl_intern *sorted = FL_NEW(fl_intern);
    for (size_t i = 0; i < count; i++)
        fl_intern_add(sorted, names[i]);
    return sorted;
}

static void warn_of_twins(const finding *find, const fl_intern *names)
{
    fl_value *values = fl_calloc(names->keys.count, sizeof *values);
    for (size_t i = 0; i < names->keys.count; i++)
        values[i] = fl_text(names->keys.items[i]);
    fl_warn_of_twins(find->job, find->path, values, names->keys.count);
    free(values);
}

static void *find_names(void *context, fl_error *err)
{
    finding *find = context;
    bool ok = true;
    for (size_t i = 0;
         i < find->splits.count &&
         (ok || fl_rounds_have_stopped(fl_stream_rounds(find->splits.items[i]), find->job, err));
         i++) {
        const fl_schema *schema = fl_stream_schema(find->splits.items[i]);
        const fl_type *type = fl_schema_at(schema, find->path);
        fl_str root = type ? fl_schema_root(schema, find->path) : find->path;
        find->type = type ? fl_type_element(type) : &fl_type_mixed;
        fl_byte_pass pass = {
            "finding labels", {.names = &root, .count = 1}, find, add_names, take_names};
        ok &= fl_byte_pass_share(find->splits.items[i], &pass, fl_key_of(find->path), false,
                                 find->job, err);
    }
    fl_intern *names = ok ? sort_names(find) : NULL;
    if (names)
        warn_of_twins(find, names);
    fl_intern_free(&find->seen);
    return names;
}

static void free_names(void *names)
{
    fl_intern_free(names);
    free(names);
}

static bool save_names(void *value, fl_buf *out)
{
    const fl_intern *names = value;
    for (size_t i = 0; i < names->keys.count; i++)
        fl_save_text(out, names->keys.items[i]);
    return true;
}

static void *load_names(void *context, fl_loader *from, fl_error *err)
{
    (void)context, (void)err;
    fl_intern *names = FL_NEW(fl_intern);
    while (from->rest.len > 0) {
        fl_str name = fl_load_text(from);
        if (fl_load_require(from, fl_utf8_valid(name)))
            fl_intern_add(names, name);
    }
    return names;
}

const fl_intern *fl_bind_class_names(fl_binding *binding, fl_str path, fl_error *err)
{
    static const fl_result_type type = {"class names", 16, free_names, save_names,
                                        .load = load_names};
    finding find = {path, .job = binding->job};
    size_t chosen;
    fl_dataset *dataset = fl_bind_dataset(binding, &chosen, err);
    if (!dataset)
        return NULL;
    for (size_t split = 0; split < fl_dataset_split_count(dataset); split++) {
        fl_stream *rows = fl_bind_split(binding, split, err);
        if (rows) {
            FL_ARENA_PUSH(binding->arena, find.splits, rows);
            continue;
        }
        /* The steps may have been written for the chosen split alone, as a list of rows is. */
        if (err->status != FL_BAD_INPUT || !FL_SHARED(binding, split))
            return NULL;
        fl_job_warn(
            binding->job,
            "%s: the classes of the split `%s` are not counted, since the steps fail on it: %s",
            binding->label, fl_dataset_split_name(dataset, split), err->message);
    }
    return fl_bind_result(binding, &type, fl_bind_key(binding), find_names, &find, err);
}
