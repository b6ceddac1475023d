#include "inspect/editing/choices.h"

#include <stdlib.h>

#include "stream/pass.h"
#include "value/compare.h"

enum { MOST_CHOICES = 100, LONGEST_CHOICE = 60, ROWS_SEEN = 100000 };

typedef struct {
    fl_intern values; /* as fl_put_value spells them */
    uint64_t rows, count;
    bool is_no_class;
    fl_buf scratch;
} gathering;

typedef struct {
    fl_str path;
    gathering all;
} listing;

static void gather(gathering *into, const fl_value *value, fl_str path)
{
    fl_str name, rest;
    if (!value || into->is_no_class)
        return;
    if (path.len > 0 && value->kind == FL_MAP && fl_map_get(value, path)) {
        gather(into, fl_map_get(value, path), FL_STR(""));
    } else if (path.len > 0) {
        for (size_t end = 0;
             value->kind == FL_MAP && (end = fl_path_step(path, end, &name, &rest)) < path.len;
             end++)
            gather(into, fl_map_get(value, name), rest);
        fl_path_step(path, 0, &name, &rest);
        for (size_t i = 0; value->kind == FL_LIST && i < value->len; i++)
            gather(into, &value->items[i], rest);
    } else if (value->kind != FL_NULL) {
        into->scratch.len = 0;
        into->count++;
        into->is_no_class = value->kind > FL_TEXT || value->kind == FL_DOUBLE ||
                            into->values.keys.count > MOST_CHOICES ||
                            (value->kind == FL_TEXT && (value->len > LONGEST_CHOICE ||
                                                        memchr(value->text, '\n', value->len)));
        if (into->is_no_class)
            return;
        fl_put_value(&into->scratch, *value);
        fl_intern_add(&into->values, fl_buf_view(&into->scratch));
    }
}

static void *open_partial(void *context)
{
    (void)context;
    return FL_NEW(gathering);
}

static bool add(void *context, void *partial, const fl_row *row, fl_arena *arena, fl_error *err)
{
    (void)arena, (void)err;
    ((gathering *)partial)->rows++;
    gather(partial, &row->value, ((const listing *)context)->path);
    return true;
}

static bool merge(void *context, void *partial, bool *enough, fl_error *err)
{
    (void)err;
    gathering *all = &((listing *)context)->all, *more = partial;
    for (size_t i = 0; i < more->values.keys.count; i++)
        fl_intern_add(&all->values, more->values.keys.items[i]);
    all->rows += more->rows;
    all->count += more->count;
    all->is_no_class |= more->is_no_class || all->values.keys.count > MOST_CHOICES;
    *enough = all->is_no_class || all->rows >= ROWS_SEEN;
    fl_intern_clear(&more->values);
    more->rows = more->count = 0;
    return true;
}

static void close_partial(void *context, void *partial)
{
    (void)context;
    fl_intern_free(&((gathering *)partial)->values);
    fl_buf_free(&((gathering *)partial)->scratch);
    free(partial);
}

static int compare_values(const void *a, const void *b)
{
    return fl_value_compare(a, b);
}

bool fl_list_choices(fl_stream *rows, fl_str path, fl_job *job, fl_arena *arena, fl_value *out,
                     fl_error *err)
{
    const fl_type *type = fl_schema_at(fl_stream_schema(rows), path);
    FL_VEC(fl_value) choices = {0};
    for (size_t i = 0; type && i < type->label_count; i++)
        FL_ARENA_PUSH(arena, choices, fl_text(fl_arena_str(arena, type->labels[i])));
    for (int truth = 0; type && type->kind == FL_TYPE_BOOL && truth < 2; truth++)
        FL_ARENA_PUSH(arena, choices, fl_bool(truth));
    *out = fl_list(choices.items, choices.count);
    if (choices.count > 0)
        return true;
    listing list = {.path = path};
    fl_str root = fl_schema_root(fl_stream_schema(rows), path);
    bool ok = fl_pass_run(rows,
                          &(fl_pass){"listing the values",
                                     {&root, .count = 1},
                                     &list,
                                     .open = open_partial,
                                     add,
                                     merge,
                                     .close = close_partial},
                          job, err);
    size_t distinct = list.all.values.keys.count;
    for (size_t i = 0; !list.all.is_no_class && 3 * distinct <= 2 * list.all.count && i < distinct;
         i++) {
        fl_str saved = fl_arena_str(arena, list.all.values.keys.items[i]);
        FL_ARENA_PUSH(arena, choices, fl_take_value(&saved, arena));
    }
    if (choices.count > 1)
        qsort(choices.items, choices.count, sizeof *choices.items, compare_values);
    *out = fl_list(choices.items, choices.count);
    fl_intern_free(&list.all.values);
    return ok;
}
