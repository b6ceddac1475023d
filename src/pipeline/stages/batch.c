/* Batches and packing, which gather rows in their order. */
#include <stdlib.h>

#include "base/intern.h"
#include "base/number.h"
#include "batch/padding.h"
#include "pipeline/encoding.h"
#include "pipeline/plan.h"
#include "pipeline/stage.h"
#include "pipeline/stages/task.h"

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
    uint64_t size, pack;
    bool in_tokens, pads, pads_left;
    fl_value pad_id, pad_token;
    fl_tokenizer *tokenizer;
    const char *too_long;
} batch_stage;

/* Rows that wait for their batch or sequence to fill. */
typedef struct {
    FL_VEC(fl_value) rows;
    uint64_t length; /* the longest in a batch; the sum in a sequence */
    fl_arena arena;
} waiting;

typedef struct {
    const batch_stage *stage;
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

static fl_value padding_for(const batch_stage *stage, fl_str name, const fl_value *sample)
{
    static const fl_value origin[2] = {{.kind = FL_INT}, {.kind = FL_INT}};
    if (fl_str_is(name, "labels"))
        return fl_int(FL_IGNORED);
    if (stage->tokenizer &&
        (fl_str_is(name, "word_ids") || fl_str_is(name, "offsets") || fl_str_is(name, "tokens")))
        return name.ptr[0] == 'w'   ? fl_null()
               : name.ptr[0] == 'o' ? fl_list(origin, 2)
                                    : stage->pad_token;
    if (fl_str_ends(name, FL_STR("mask")) ||
        fl_str_word_index("token_type_ids position_ids seq_lengths", name) != FL_NONE)
        return fl_int(fl_str_is(name, "special_tokens_mask"));
    if (!sample || sample->kind == FL_INT || sample->kind == FL_DOUBLE)
        return sample && sample->kind == FL_DOUBLE ? fl_double((double)stage->pad_id.integer)
                                                   : stage->pad_id;
    return sample->kind == FL_TEXT   ? fl_text(FL_STR(""))
           : sample->kind == FL_BOOL ? fl_bool(false)
                                     : fl_null();
}

static void pad(const batch_stage *stage, fl_str name, fl_value *lists, size_t count,
                fl_arena *arena)
{
    size_t longest = 0;
    const fl_value *sample = NULL;
    for (size_t i = 0; i < count; i++) {
        if (lists[i].kind == FL_LIST && lists[i].len > longest) {
            longest = lists[i].len;
            sample = lists[i].items;
        }
    }
    fl_value padding = padding_for(stage, name, sample);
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

static bool is_by_token(fl_str name)
{
    return fl_str_word_index("input_ids tokens offsets token_type_ids word_ids attention_mask "
                             "special_tokens_mask assistant_mask labels",
                             name) != FL_NONE;
}

/* Joins the examples' lists, and pads them to the sequence if the recipe pads. */
static fl_value join(gatherer *g, fl_str name, const fl_value *lists, const fl_value *lengths)
{
    const batch_stage *stage = g->stage;
    size_t total = stage->pads ? stage->pack : g->sequence.length,
           at = stage->pads_left ? total - g->sequence.length : 0;
    fl_value *items = FL_ARENA_ARRAY(&g->sequence.arena, fl_value, total),
             padding = padding_for(stage, name, NULL);
    for (size_t i = 0; i < total; i++)
        items[i] = padding;
    for (size_t row = 0; row < g->sequence.rows.count; at += lengths[row++].natural) {
        for (size_t k = 0; k < lengths[row].natural; k++)
            items[at + k] = lists ? lists[row].items[k] : fl_uint(k);
        /* Nothing before an example may predict its first token. */
        if (lengths[row].natural > 0 &&
            (fl_str_is(name, "labels") || fl_str_is(name, "assistant_mask")))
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
        lengths[i] = fl_uint(FL_MIN(length_of(&g->sequence.rows.items[i]), g->stage->pack));
    member_list columns = transpose(&g->sequence);
    for (size_t i = 0; i < columns.count; i++)
        if (is_by_token(columns.items[i].key))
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

/* Whether one of the first `length` tokens carries loss. An example's first never does, once it is
 * packed. Ids alone are all trained on. */
static bool trains_within(const fl_value *row, size_t length)
{
    const fl_value *labels = fl_map_get(row, FL_STR("labels")),
                   *list = labels ? labels : fl_map_get(row, FL_STR("assistant_mask"));
    for (size_t i = 1; list && i < length; i++) {
        const fl_value *item = &list->items[i];
        if (item->kind > FL_DOUBLE ||
            (item->kind != FL_NULL && fl_value_real(item) != (labels ? FL_IGNORED : 0)))
            return true;
    }
    return !list;
}

static bool leave_out(const fl_row *row, const char *reason, fl_emitter *out)
{
    fl_tally_row(out->tally, FL_LEFT_OUT, reason, row->number);
    return true;
}

static bool take(void *local, const fl_row *row, fl_emitter *out, fl_error *err)
{
    gatherer *g = local;
    const batch_stage *stage = g->stage;
    if (stage->pack == 0)
        return add_to_batch(g, &row->value, out, err);
    size_t length = length_of(&row->value);
    for (const fl_member *member = row->value.members; member < row->value.members + row->value.len;
         member++)
        if (is_by_token(member->key) &&
            (member->value.kind != FL_LIST || member->value.len != length))
            return fl_fail(err, FL_BAD_INPUT,
                           "--pack needs `%.*s` to have an item for each token; for a template's "
                           "target add --causal",
                           FL_STR_ARG(member->key));
    if (!trains_within(&row->value, length))
        return leave_out(row, "they have no label to train on, so they are not packed", out);
    if (length > stage->pack) {
        if (stage->too_long[0] == 'e')
            return fl_fail(err, FL_BAD_INPUT,
                           "its %zu tokens do not fit --pack %" PRIu64
                           "; add --too-long drop or --too-long truncate",
                           length, stage->pack);
        if (stage->too_long[0] == 'd')
            return leave_out(row, "they are longer than a packed sequence", out);
        if (!trains_within(&row->value, stage->pack))
            return leave_out(row, "cut to fit a packed sequence, they have no label to train on",
                             out);
        fl_tally_row(out->tally, FL_NOTED, "cut to fit a packed sequence", row->number);
        length = stage->pack;
    }
    if (g->sequence.length + length > stage->pack && !flush_sequence(g, out, err))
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
        fl_tally_rows(out->tally, FL_NOTED,
                      fl_arena_format(out->arena, "packed sequences, of which %.1f%% is padding",
                                      100 - 100 * (double)g->tokens /
                                                (double)(g->sequences * g->stage->pack)),
                      g->sequences);
    return ok;
}

static void *open_gatherer(const void *state)
{
    gatherer *g = FL_NEW(gatherer);
    g->stage = state;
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
    stage->pad_id = fl_int(0);
    bool is_given =
        fl_parse_int(fl_cstr(fl_recipe_get(binding->recipe, "pad-id")), &stage->pad_id.integer);
    if (!is_given && fl_recipe_task(binding->recipe))
        return fl_task_pad_id(binding->recipe, &stage->pad_id.integer, err);
    if (!fl_plan_wants(binding->recipe, "tokenizer"))
        return true;
    if (!(stage->tokenizer =
              fl_recipe_tokenizer(binding->recipe, binding->workspace, binding->job, err)))
        return false;
    stage->pad_id.integer =
        is_given ? stage->pad_id.integer : fl_tokenizer_about(stage->tokenizer)->pad_id;
    stage->pad_token =
        fl_text(fl_tokenizer_spelling(stage->tokenizer, (uint32_t)stage->pad_id.integer));
    return !stage->pads || is_given || stage->pad_id.integer != FL_NO_TOKEN ||
           fl_fail(
               err, FL_BAD_INPUT,
               "the tokenizer has no pad token; give an id with --pad-id, such as the end token's");
}

static bool bind(fl_binding *binding, fl_error *err)
{
    const fl_recipe *recipe = binding->recipe;
    batch_stage *stage = binding->state = FL_ARENA_NEW(binding->arena, batch_stage);
    const char *side = fl_recipe_get(recipe, "pad"), *too_long = fl_recipe_get(recipe, "too-long");
    *stage = (batch_stage){fl_recipe_count(recipe, "batch-size", 0),
                           fl_recipe_count(recipe, "pack", 0),
                           fl_recipe_get(recipe, "in-tokens"),
                           side,
                           side && side[0] == 'l',
                           .too_long = too_long ? too_long : "error"};
    if ((stage->size == 0 && stage->pack == 0) || stage->pack > FL_MAX_LENGTH / 64)
        return fl_fail(err, FL_BAD_USAGE,
                       "give a --batch-size of at least 1, or --pack with 1 to 16,777,216 tokens");
    uint64_t devices = fl_recipe_count(recipe, "devices", 1);
    if (devices == 0 || stage->size % devices != 0)
        return fl_fail(err, FL_BAD_INPUT,
                       "a batch size of %" PRIu64 " cannot be shared equally among %" PRIu64
                       " devices; choose a multiple",
                       stage->size, devices);
    if (stage->pack && fl_schema_find(binding->in, FL_STR("input_ids")) == FL_NONE)
        return fl_fail(err, FL_BAD_USAGE, "--pack needs `input_ids`; add a --tokenizer");
    const fl_schema *schema = binding->in;
    const fl_type *numbers = fl_type_list(&fl_type_int64, binding->arena);
    if (stage->pack)
        schema =
            fl_schema_with(fl_schema_with(schema, FL_STR("position_ids"), numbers, binding->arena),
                           FL_STR("seq_lengths"), numbers, binding->arena);
    fl_field *fields = FL_ARENA_ARRAY(binding->arena, fl_field, schema->field_count);
    for (size_t i = 0; i < schema->field_count; i++) {
        fields[i] = schema->fields[i];
        if (stage->pack && !is_by_token(fields[i].name) && fields[i].type != numbers)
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
