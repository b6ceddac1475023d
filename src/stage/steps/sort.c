/* A sort holds a key for each row, and never the rows. */
#include "stage/steps/sort.h"

#include <stdlib.h>

#include "base/utf8.h"

#include "stage/steps/ranking.h"
#include "stream/rounds/shared_pass.h"
#include "value/lookalike.h"

typedef struct {
    fl_field_list fields;
    bool by_length, descending;
    FL_VEC(fl_value) keys;
    fl_arena arena;
} sorting;

static bool add_key(void *context, const fl_row *row, fl_arena *arena, fl_buf *out, fl_error *err)
{
    const sorting *sort = context;
    fl_value key = fl_fields_value(&sort->fields, &row->value, arena);
    if (sort->by_length && key.kind != FL_NULL) {
        if (key.kind < FL_TEXT)
            return fl_fail(err, FL_BAD_INPUT, "`%.*s` is %s, which has no length",
                           FL_STR_ARG(sort->fields.paths[0]), fl_kind_name(key.kind));
        key = fl_uint(key.kind == FL_TEXT ? fl_utf8_length(fl_value_str(&key)) : key.len);
    }
    fl_put_value(out, key);
    return true;
}

static bool take_keys(void *context, fl_str bytes, fl_error *err)
{
    (void)err;
    sorting *sort = context;
    while (bytes.len > 0) {
        fl_value key = fl_take_value(&bytes, &sort->arena);
        FL_PUSH(sort->keys, fl_value_copy(&key, &sort->arena));
    }
    return true;
}

static void warn_if_numbers(const sorting *sort, fl_job *job)
{
    fl_lookalike field = {0};
    fl_buf cause = {0};
    for (size_t i = 0; i < sort->keys.count; i++)
        if (sort->keys.items[i].kind == FL_TEXT)
            fl_lookalike_add(&field, fl_value_str(&sort->keys.items[i]), 1);
    if (fl_lookalike_explain(&field, &cause))
        fl_job_warn(job, "`%.*s` is sorted as text, with 10 before 9, since %s",
                    FL_STR_ARG(sort->fields.paths[0]), fl_buf_cstr(&cause));
    fl_buf_free(&cause);
}

static bool select_sorted(const void *own, fl_binding *binding, fl_selection *out, fl_error *err)
{
    const fl_sort_config *config = own;
    sorting sort = {.by_length = config->sort_by_length, .descending = config->descending};
    bool ok =
        fl_bind_fields(binding, sort.by_length ? config->sort_by_length : config->sort,
                       &sort.fields, err) &&
        fl_byte_pass_share(binding->input,
                           &(fl_byte_pass){"sorting", binding->reads, &sort, add_key, take_keys},
                           fl_bind_key(binding), false, binding->job, err);
    if (ok) {
        warn_if_numbers(&sort, binding->job);
        uint64_t *order = fl_rank_keys(sort.keys.items, sort.keys.count, sort.descending);
        *out = fl_selection_ordered(sort.keys.count, order, sort.keys.count);
    }
    free(sort.keys.items);
    fl_arena_free(&sort.arena);
    return ok;
}

static bool bind(const void *config, fl_binding *binding, fl_error *err)
{
    return fl_bind_selection(binding, select_sorted, config, err);
}

#define IN(member) FL_MEMBER(fl_sort_config, member)

static const fl_option sort_options[] = {
    {"sort", IN(sort), FL_OPTION_TEXT, "FIELD",
     .help = "Sort by a field, ascending and stable; nulls come last"},
    {"sort-by-length", IN(sort_by_length), FL_OPTION_TEXT, "FIELD",
     .help = "Sort by the length of a text or list"},
    {"descending", IN(descending), .help = "Turn the sort before it", .flags = FL_MODIFIES},
};

const fl_stage_type fl_sort_stage = {
    .options = {"sort", FL_STEPS_TITLE, FL_OPTIONS(sort_options, fl_sort_config), .is_step = true},
    .phase = FL_STEPS,
    .bind = bind,
    .needs_all_rows = true,
};
