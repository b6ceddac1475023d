/* --class-label: names become class ids. */
#include <stdlib.h>

#include "base/number.h"
#include "base/suggest.h"
#include "base/tables/intern.h"
#include "base/utf8.h"
#include "pipeline/pipeline.h"
#include "stage/stage.h"
#include "stream/pass.h"
#include "value/json.h"
#include "value/twins.h"

#define MOST_LABELS 1000000

typedef struct {
    fl_str field;
    fl_intern names;
    const fl_type *type; /* that the field had, which may have names for its integers */
    bool is_list;
} labelling;

static fl_str name_of(const labelling *step, const fl_value *value, fl_arena *arena)
{
    fl_str known = fl_type_label(step->type, value);
    if (value->kind == FL_TEXT || known.ptr)
        return known.ptr ? known : fl_value_str(value);
    fl_buf printed = {0};
    fl_value_print(value, &printed);
    return fl_arena_take(arena, &printed);
}

static bool is_unlabelled(const labelling *step, const fl_value *value)
{
    return value->kind == FL_NULL ||
           (step->type->labels && value->kind == FL_INT && value->integer == -1);
}

static void put_labels(const labelling *step, const fl_value *value, fl_arena *arena, fl_buf *out)
{
    if (value->kind == FL_LIST) {
        for (size_t i = 0; i < value->len; i++)
            put_labels(step, &value->items[i], arena, out);
    } else if (!is_unlabelled(step, value)) {
        fl_save_text(out, name_of(step, value, arena));
    }
}

static bool add_labels(void *context, const fl_row *row, fl_arena *arena, fl_buf *out,
                       fl_error *err)
{
    (void)err;
    const fl_value *value = fl_map_get(&row->value, ((labelling *)context)->field);
    if (value)
        put_labels(context, value, arena, out);
    return true;
}

static bool take_labels(void *context, fl_str bytes, fl_error *err)
{
    labelling *step = context;
    while (bytes.len > 0)
        fl_intern_add(&step->names, fl_take_piece(&bytes));
    return step->names.keys.count <= MOST_LABELS ||
           fl_fail(err, FL_BAD_INPUT, "the field has more than the limit of 1,000,000 classes");
}

/* Whole numbers sort by value, and before other names. */
static int compare_names(const void *a, const void *b)
{
    int64_t x = 0, y = 0;
    bool is_number[] = {fl_parse_int(*(const fl_str *)a, &x), fl_parse_int(*(const fl_str *)b, &y)};
    if (is_number[0] != is_number[1])
        return is_number[0] ? -1 : 1;
    return is_number[0] && x != y ? (x < y ? -1 : 1)
                                  : fl_str_compare(*(const fl_str *)a, *(const fl_str *)b);
}

static int compare_text(const void *a, const void *b)
{
    return fl_str_compare(*(const fl_str *)a, *(const fl_str *)b);
}

/* One mapping serves every split, whichever is being read. */
static bool find_labels(fl_binding *binding, labelling *step, fl_error *err)
{
    fl_request request = {binding->workspace, binding->recipe, .job = binding->job};
    fl_dataset *dataset =
        fl_workspace_dataset(binding->workspace, binding->recipe, binding->job, err);
    labelling seen = {.field = step->field, .type = step->type};
    bool ok = dataset != NULL;
    for (size_t split = 0; ok && split < fl_dataset_split_count(dataset); split++) {
        fl_stream *rows = fl_plan_split_rows(&request, split, binding->step, err);
        ok = rows && fl_byte_pass_run(rows,
                                      &(fl_byte_pass){"finding labels", binding->reads, &seen,
                                                      add_labels, take_labels},
                                      binding->job, err);
        fl_stream_unref(rows);
    }
    if (seen.names.keys.count > 1)
        qsort(seen.names.keys.items, seen.names.keys.count, sizeof(fl_str),
              step->type->kind == FL_TYPE_INT && !step->type->labels ? compare_names
                                                                     : compare_text);
    fl_value *names = fl_calloc(seen.names.keys.count, sizeof *names);
    for (size_t i = 0; i < seen.names.keys.count; i++) {
        fl_intern_add(&step->names, seen.names.keys.items[i]);
        names[i] = fl_text(seen.names.keys.items[i]);
    }
    fl_warn_of_twins(binding->job, step->field, names, seen.names.keys.count);
    free(names);
    fl_intern_free(&seen.names);
    return ok;
}

static bool recall_labels(fl_binding *binding, labelling *step, fl_error *err)
{
    fl_groundwork *groundwork = fl_workspace_groundwork(binding->workspace);
    fl_loader found;
    if (fl_recall(groundwork, &found, "labels %zu", binding->step)) {
        while (found.rest.len > 0) {
            fl_str name = fl_load_text(&found);
            fl_load_require(&found, fl_utf8_valid(name));
            fl_intern_add(&step->names, name);
        }
        return fl_check_recalled(&found, err);
    }
    if (!find_labels(binding, step, err))
        return false;
    fl_buf *note = fl_note(groundwork, "labels %zu", binding->step);
    for (size_t i = 0; note && i < step->names.keys.count; i++)
        fl_save_text(note, step->names.keys.items[i]);
    return true;
}

static const fl_type *label_type(const fl_type *old, const labelling *step, fl_arena *arena)
{
    if (old->kind == FL_TYPE_LIST)
        return fl_type_list(label_type(old->item, step, arena), arena);
    return fl_type_new((fl_type){.kind = FL_TYPE_INT,
                                 .bits = 64,
                                 .labels = step->names.keys.items,
                                 .label_count = step->names.keys.count},
                       arena);
}

static bool bind(fl_binding *binding, fl_error *err)
{
    labelling *step = binding->state = FL_ARENA_NEW(binding->arena, labelling);
    fl_str given = fl_cstr(binding->section->settings[0].value), name;
    bool lists = memchr(given.ptr, '=', given.len);
    fl_str_next(&given, '=', &step->field);
    const fl_type *type = fl_bind_field(binding, step->field, err);
    if (!type)
        return false;
    step->type = fl_type_element(type);
    step->is_list = type->kind == FL_TYPE_LIST;
    if (fl_schema_find(binding->in, step->field) == FL_NONE || step->type->kind == FL_TYPE_STRUCT)
        return fl_fail(err, FL_BAD_INPUT,
                       "a class label must be a top-level field of text, or of lists of text");
    for (size_t id = 0; lists && fl_str_next(&given, ',', &name); id++)
        if (fl_intern_add(&step->names, name) != id)
            return fl_fail(err, FL_BAD_INPUT, "the label `%.*s` is listed twice", FL_STR_ARG(name));
    if (!lists && !recall_labels(binding, step, err))
        return false;
    binding->out = fl_schema_with(binding->in, step->field, label_type(type, step, binding->arena),
                                  binding->arena);
    binding->keeps_count = !fl_source_skips_bad_rows(fl_stream_source(binding->input));
    return true;
}

static bool to_ids(const labelling *step, const fl_value *value, fl_arena *arena, fl_value *out,
                   fl_error *err)
{
    if (value->kind == FL_LIST) {
        fl_value *items = FL_ARENA_ARRAY(arena, fl_value, value->len);
        for (size_t i = 0; i < value->len; i++)
            if (!to_ids(step, &value->items[i], arena, &items[i], err))
                return false;
        *out = fl_list(items, value->len);
        return true;
    }
    *out = fl_int(-1);
    if (is_unlabelled(step, value))
        return true;
    fl_suggestion suggestion = {.typed = name_of(step, value, arena)};
    size_t id = fl_intern_find(&step->names, suggestion.typed);
    *out = fl_uint(id);
    for (size_t i = 0; id == FL_NONE && i < step->names.keys.count; i++)
        fl_suggest_offer(&suggestion, step->names.keys.items[i]);
    return id != FL_NONE || fl_fail_unknown(&suggestion, FL_BAD_INPUT, "listed label", err) ||
           fl_context(err, "field `%.*s`", FL_STR_ARG(step->field));
}

static bool label(const void *state, void *local, const fl_row *row, fl_emitter *out, fl_error *err)
{
    (void)local;
    const labelling *step = state;
    const fl_value *old = fl_map_get(&row->value, step->field);
    fl_value ids = fl_int(-1);
    if (old && !to_ids(step, old, out->arena, &ids, err))
        return false;
    fl_row changed = fl_row_with(
        row, fl_map_with(&row->value, step->field,
                         step->is_list && ids.kind != FL_LIST ? fl_null() : ids, out->arena));
    return fl_emit(out, &changed, err);
}

static void release(void *state)
{
    fl_intern_free(&((labelling *)state)->names);
}

const fl_stage_type fl_class_label_stage = {
    FL_STEP("class-label", FL_OPTION_TEXT, "FIELD[=A,B]",
            .help = "Turn names into class ids, in this order or else sorted"),
    .bind = bind,
    .release = release,
    .map = &(const fl_map_ops){.map = label},
};
