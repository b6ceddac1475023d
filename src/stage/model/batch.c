/* Batches and packing, which gather rows in their order. */
#include "stage/model/batch.h"

#include <stdlib.h>

#include "base/number.h"
#include "base/tables/intern.h"
#include "batch/filler.h"
#include "batch/padding.h"
#include "pipeline/pipeline.h"
#include "stage/model/task.h"
#include "stage/model/tokenized.h"

static const fl_option options[] = {
    {"batch-size", FL_OPTION_COUNT, "N", "Rows in a batch, which is one object of lists",
     .alias = "--batch_size"},
    {"in-tokens", .help = "The size counts tokens, with the padding", .alias = "--in_tokens"},
    {"pad", FL_OPTION_CHOICE, "left|right", .help = "Pad each batch's lists to its longest"},
    {"pad-id", FL_OPTION_INT, "N",
     .help = "The id to pad with (default: the tokenizer's pad token, else 0)"},
    {"devices", FL_OPTION_COUNT, "N", .help = "Refuse a batch size that N does not divide"},
    {"pack", FL_OPTION_COUNT, "N", .help = "Fill sequences of N tokens with whole examples"},
    {"too-long", FL_OPTION_CHOICE, "error|drop|truncate",
     .help = "What becomes of an example that no sequence can hold"},
};

typedef struct {
    uint64_t size;
    fl_packing packing;
    bool in_tokens, pads, pads_left;
    fl_pad_token pad;
    fl_tokenizer *tokenizer;
} batch_stage;

/* Rows that wait for their batch or sequence to fill. */
typedef struct {
    FL_VEC(fl_value) rows;
    uint64_t length; /* the longest in a batch; the sum in a sequence */
    fl_arena arena;
} waiting;

typedef struct {
    const batch_stage *stage;
    fl_packing packing;
    waiting batch, sequence;
    uint64_t sequences, tokens;
} gatherer;

/* The length of the ids, or else of the longest list. */
static size_t length_of(const fl_value *row)
{
    const fl_value *ids = fl_map_get(row, FL_STR("input_ids"));
    size_t longest = 0;
    for (size_t i = 0; i < row->len; i++)
        longest = row->members[i].value.kind == FL_LIST ? FL_MAX(longest, row->members[i].value.len)
                                                        : longest;
    return ids && ids->kind == FL_LIST ? ids->len : longest;
}

static void pad(const batch_stage *stage, fl_str name, fl_value *lists, size_t count,
                fl_arena *arena)
{
    size_t longest = 0;
    for (size_t i = 0; i < count; i++)
        longest = lists[i].kind == FL_LIST ? FL_MAX(longest, lists[i].len) : longest;
    fl_value padding = fl_filler(stage->pad, name, lists, count);
    for (size_t i = 0; i < count; i++) {
        if (lists[i].kind != FL_LIST)
            continue;
        fl_value *items = FL_ARENA_ARRAY(arena, fl_value, longest);
        size_t start = stage->pads_left ? longest - lists[i].len : 0;
        for (size_t k = 0; k < longest; k++)
            items[k] = k - start < lists[i].len ? lists[i].items[k - start] : padding;
        lists[i] = fl_list(items, longest);
    }
}

typedef FL_VEC(fl_member) member_list;

/* Each field that any waiting row has, as a list with an item for each row. */
static member_list transpose(waiting *group)
{
    member_list columns = {0};
    fl_intern names = {0};
    for (size_t row = 0; row < group->rows.count; row++) {
        for (size_t i = 0; i < group->rows.items[row].len; i++) {
            const fl_member *member = &group->rows.items[row].members[i];
            size_t column = fl_intern_add(&names, member->key);
            while (column >= columns.count)
                FL_ARENA_PUSH(&group->arena, columns,
                              (fl_member){member->key,
                                          fl_list(fl_arena_zero(&group->arena, group->rows.count,
                                                                sizeof(fl_value)),
                                                  group->rows.count),
                                          NULL});
            ((fl_value *)columns.items[column].value.items)[row] = member->value;
        }
    }
    fl_intern_free(&names);
    return columns;
}

static void hold(waiting *group, const fl_value *row)
{
    fl_value copy = fl_value_copy(row, &group->arena);
    FL_ARENA_PUSH(&group->arena, group->rows, copy);
}

static void empty(waiting *group)
{
    fl_arena_reset(&group->arena);
    *group = (waiting){.arena = group->arena};
}

static bool flush_batch(gatherer *g, fl_emitter *out, fl_error *err)
{
    if (g->batch.rows.count == 0)
        return true;
    member_list columns = transpose(&g->batch);
    for (size_t i = 0; g->stage->pads && i < columns.count; i++)
        pad(g->stage, columns.items[i].key, (fl_value *)columns.items[i].value.items,
            g->batch.rows.count, &g->batch.arena);
    bool ok = fl_emit(out, &(fl_row){.value = fl_map(columns.items, columns.count)}, err);
    empty(&g->batch);
    return ok;
}

static bool add_to_batch(gatherer *g, const fl_value *row, fl_emitter *out, fl_error *err)
{
    const batch_stage *stage = g->stage;
    if (stage->size == 0)
        return fl_emit(out, &(fl_row){.value = *row}, err);
    uint64_t length = length_of(row);
    if (!fl_batch_has_room(stage->size, stage->in_tokens, g->batch.rows.count,
                           FL_MAX(length, g->batch.length)) &&
        !flush_batch(g, out, err))
        return false;
    g->batch.length = FL_MAX(length, g->batch.length);
    hold(&g->batch, row);
    return true;
}

/* Joins the examples' lists, and pads them to the sequence if the recipe pads. */
static fl_value join(gatherer *g, fl_str name, const fl_value *lists, const fl_value *lengths)
{
    const batch_stage *stage = g->stage;
    size_t total = stage->pads ? stage->packing.size : g->sequence.length,
           at = stage->pads_left ? total - g->sequence.length : 0;
    fl_value *items = FL_ARENA_ARRAY(&g->sequence.arena, fl_value, total),
             padding =
                 lists ? fl_filler(stage->pad, name, lists, g->sequence.rows.count) : fl_int(0);
    for (size_t i = 0; i < total; i++)
        items[i] = padding;
    for (size_t row = 0; row < g->sequence.rows.count; at += lengths[row++].natural) {
        for (size_t k = 0; k < lengths[row].natural; k++)
            items[at + k] = lists ? lists[row].items[k] : fl_uint(k);
        /* Nothing before an example may predict its first token. */
        if (fl_marks_loss(name))
            items[at] = padding;
    }
    return fl_list(items, total);
}

static bool flush_sequence(gatherer *g, fl_emitter *out, fl_error *err)
{
    size_t count = g->sequence.rows.count;
    if (count == 0)
        return true;
    fl_arena *arena = &g->sequence.arena;
    fl_value *lengths = FL_ARENA_ARRAY(arena, fl_value, count);
    for (size_t i = 0; i < count; i++)
        lengths[i] = fl_uint(FL_MIN(length_of(&g->sequence.rows.items[i]), g->stage->packing.size));
    member_list columns = transpose(&g->sequence);
    for (size_t i = 0; i < columns.count; i++)
        if (fl_is_by_token(columns.items[i].key))
            columns.items[i].value =
                join(g, columns.items[i].key, columns.items[i].value.items, lengths);
    fl_value row = fl_map(columns.items, columns.count);
    row = fl_map_with(&row, FL_STR("position_ids"), join(g, FL_STR("position_ids"), NULL, lengths),
                      arena);
    row = fl_map_with(&row, FL_STR("seq_lengths"), fl_list(lengths, count), arena);
    g->sequences++;
    g->tokens += g->sequence.length;
    bool ok = add_to_batch(g, &row, out, err);
    empty(&g->sequence);
    return ok;
}

fl_packing fl_packing_of(const fl_recipe *recipe)
{
    const char *too_long = fl_recipe_get(recipe, "too-long");
    return (fl_packing){fl_recipe_count(recipe, "pack", 0),
                        .too_long = fl_str_is(FL_STR("drop"), too_long)       ? FL_DROP_LONG
                                    : fl_str_is(FL_STR("truncate"), too_long) ? FL_CUT_LONG
                                                                              : FL_REFUSE_LONG};
}

bool fl_admit_row(fl_packing *packing, const fl_row *row, fl_row_counts *counts, size_t *length,
                  fl_error *err)
{
    fl_admission admitted;
    if (!fl_admit_example(packing, &row->value, &admitted, err))
        return false;
    *length = admitted.length;
    if (admitted.reason)
        fl_count_row(counts, *length ? FL_NOTED : FL_LEFT_OUT, admitted.reason, row->number);
    return true;
}

static bool take(void *local, const fl_row *row, fl_emitter *out, fl_error *err)
{
    gatherer *g = local;
    const batch_stage *stage = g->stage;
    size_t length;
    if (stage->packing.size == 0)
        return add_to_batch(g, &row->value, out, err);
    if (!fl_admit_row(&g->packing, row, out->counts, &length, err))
        return false;
    if (length == 0)
        return true;
    if (g->sequence.length + length > stage->packing.size && !flush_sequence(g, out, err))
        return false;
    g->sequence.length += length;
    hold(&g->sequence, &row->value);
    return true;
}

static bool flush(void *local, fl_emitter *out, fl_error *err)
{
    gatherer *g = local;
    bool ok = flush_sequence(g, out, err) && flush_batch(g, out, err);
    if (g->sequences > 0)
        fl_count_rows(out->counts, FL_NOTED,
                      fl_arena_format(out->arena, "packed sequences, of which %.1f%% is padding",
                                      100 - 100 * (double)g->tokens /
                                                (double)(g->sequences * g->stage->packing.size)),
                      g->sequences);
    return ok;
}

static void *open_gatherer(const void *state)
{
    gatherer *g = FL_NEW(gatherer);
    g->stage = state;
    g->packing = g->stage->packing;
    return g;
}

static void close_gatherer(void *local)
{
    gatherer *g = local;
    fl_arena_free(&g->batch.arena);
    fl_arena_free(&g->sequence.arena);
    free(g);
}

static bool choose_padding(fl_binding *binding, batch_stage *stage, fl_error *err)
{
    stage->pad.spelling = FL_STR("");
    bool is_given = fl_parse_int(fl_cstr(fl_recipe_get(binding->recipe, "pad-id")), &stage->pad.id);
    if (!is_given && fl_recipe_task(binding->recipe))
        return fl_task_pad_id(binding->recipe, &stage->pad.id, err);
    if (!fl_plan_wants(binding->recipe, "tokenizer"))
        return true;
    if (!(stage->tokenizer =
              fl_recipe_tokenizer(binding->recipe, binding->workspace, binding->job, err)))
        return false;
    stage->pad.id = is_given ? stage->pad.id : fl_tokenizer_about(stage->tokenizer)->pad_id;
    stage->pad.spelling = fl_tokenizer_spelling(stage->tokenizer, (uint32_t)stage->pad.id);
    return !stage->pads || is_given || stage->pad.id != FL_NO_TOKEN ||
           fl_fail(
               err, FL_BAD_INPUT,
               "the tokenizer has no pad token; give an id with --pad-id, such as the end token's");
}

static bool bind(fl_binding *binding, fl_error *err)
{
    const fl_recipe *recipe = binding->recipe;
    batch_stage *stage = binding->state = FL_ARENA_NEW(binding->arena, batch_stage);
    const char *side = fl_recipe_get(recipe, "pad");
    *stage = (batch_stage){fl_recipe_count(recipe, "batch-size", 0), fl_packing_of(recipe),
                           fl_recipe_get(recipe, "in-tokens"), side,
                           .pads_left = side && side[0] == 'l'};
    if ((stage->size == 0 && stage->packing.size == 0) || stage->packing.size > FL_MAX_LENGTH / 64)
        return fl_fail(err, FL_BAD_USAGE,
                       "give a --batch-size of at least 1, or --pack with 1 to 16,777,216 tokens");
    uint64_t devices = fl_recipe_count(recipe, "devices", 1);
    if (devices == 0 || stage->size % devices != 0)
        return fl_fail(err, FL_BAD_INPUT,
                       "a batch size of %" PRIu64 " cannot be shared equally among %" PRIu64
                       " devices; choose a multiple",
                       stage->size, devices);
    if (stage->packing.size && fl_schema_find(binding->in, FL_STR("input_ids")) == FL_NONE)
        return fl_fail(err, FL_BAD_USAGE, "--pack needs `input_ids`; add a --tokenizer");
    const fl_schema *schema = binding->in;
    const fl_type *numbers = fl_type_list(&fl_type_int64, binding->arena);
    if (stage->packing.size)
        schema =
            fl_schema_with(fl_schema_with(schema, FL_STR("position_ids"), numbers, binding->arena),
                           FL_STR("seq_lengths"), numbers, binding->arena);
    fl_field *fields = FL_ARENA_ARRAY(binding->arena, fl_field, schema->field_count);
    for (size_t i = 0; i < schema->field_count; i++) {
        fields[i] = schema->fields[i];
        if (stage->packing.size && !fl_is_by_token(fields[i].name) && fields[i].type != numbers)
            fields[i].type = fl_type_list(fields[i].type, binding->arena);
        fields[i].type =
            stage->size ? fl_type_list(fields[i].type, binding->arena) : fields[i].type;
    }
    binding->out = fl_type_struct(fields, schema->field_count, binding->arena);
    return choose_padding(binding, stage, err);
}

static void release(void *state)
{
    fl_tokenizer_unref(((batch_stage *)state)->tokenizer);
}

const fl_stage_type fl_batch_stage = {
    .options = {"batch", "Batches", FL_OPTIONS(options)},
    .bind = bind,
    .release = release,
    .gather = &(const fl_gather_ops){open_gatherer, take, flush, close_gatherer},
};
