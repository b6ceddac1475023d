#include "stage/model/batch.h"

#include "batch/collate.h"
#include "batch/padding.h"
#include "stage/model/trace.h"

#define IN(member) FL_MEMBER(fl_batch_config, member)

static const fl_option options[] = {
    {"batch-size", IN(batch_size), FL_OPTION_COUNT, "N",
     "Rows in a batch, which is one object of lists", .alias = "--batch_size"},
    {"in-tokens", IN(in_tokens), .help = "The size counts tokens, with the padding",
     .alias = "--in_tokens", .needs = "batch-size"},
    {"pad", IN(pad), FL_OPTION_CHOICE, "left|right",
     .help = "Pad each batch's lists to its longest"},
    {"pad-id", IN(pad_id), FL_OPTION_INT, "N",
     .help = "The id to pad with (default: the tokenizer's pad token, else 0)",
     FL_SHARED_FROM(FL_TOKENIZE, pad_id), .needs = "pad"},
    {"devices", IN(devices), FL_OPTION_COUNT, "N",
     .help = "Refuse a batch size that N does not divide", .fallback = 1, .needs = "batch-size"},
    {"pack", IN(pack), FL_OPTION_COUNT, "N",
     .help = "Fill sequences of N tokens with whole examples"},
    {"too-long", IN(too_long), FL_OPTION_CHOICE, "error|drop|truncate",
     .help = "What becomes of an example that no sequence can hold", .needs = "pack"},
};

typedef struct {
    fl_packing packing;
    fl_padder padder;
} packer;

typedef struct {
    uint64_t size;
    bool in_tokens;
    fl_str ids; /* empty if the rows have none */
    fl_padder padder;
} batcher;

/* Leaves out and counts the examples that are not to be packed. */
static bool admit(const void *state, void *local, const fl_row *row, fl_emitter *out, fl_error *err)
{
    (void)local;
    const fl_packing *packing = &((const packer *)state)->packing;
    fl_admission admitted;
    if (!fl_admit_example(packing, &row->value, &admitted, err))
        return false;
    if (admitted.reason)
        fl_count_row(out->counts, admitted.length ? FL_NOTED : FL_LEFT_OUT, admitted.reason,
                     row->number);
    if (out->trace && out->trace->packed)
        out->trace->packed(out->trace, admitted.length,
                           fl_trained_when_packed(packing, &row->value, admitted.length));
    return admitted.length == 0 || fl_emit(out, row, err);
}

static uint32_t example_length(const void *state, const fl_row *row)
{
    const fl_packing *packing = &((const packer *)state)->packing;
    return (uint32_t)FL_MIN(fl_row_length(&row->value, packing->lists[0].name), packing->size);
}

/* Makes a group of the rows from the first that is left up to `end`. */
static void take_rows(const uint32_t *lengths, size_t end, fl_groups *out)
{
    if (out->done == end)
        return;
    for (; out->done < end; out->done++)
        FL_PUSH(out->pieces, (fl_piece){out->done, 0, .to = lengths[out->done]});
    fl_end_group(out, end);
}

static void group_examples(const void *state, const uint32_t *lengths, size_t count, bool is_end,
                           fl_groups *out)
{
    uint64_t size = ((const packer *)state)->packing.size, filled = 0;
    for (size_t i = 0; i < count; filled += lengths[i++]) {
        if (filled + lengths[i] > size) {
            take_rows(lengths, i, out);
            filled = 0;
        }
    }
    if (is_end)
        take_rows(lengths, count, out);
}

static const fl_value *values_of(const fl_piece *pieces, size_t count, fl_arena *arena)
{
    fl_value *values = FL_ARENA_ARRAY(arena, fl_value, count);
    for (size_t i = 0; i < count; i++)
        values[i] = pieces[i].row->value;
    return values;
}

static fl_value build_sequence(const void *state, const fl_piece *pieces, size_t count,
                               fl_arena *arena)
{
    const packer *pack = state;
    uint32_t *lengths = FL_ARENA_ARRAY(arena, uint32_t, count);
    for (size_t i = 0; i < count; i++)
        lengths[i] = pieces[i].to;
    return fl_make_sequence(&pack->padder, &pack->packing, values_of(pieces, count, arena), lengths,
                            count, arena);
}

static void note_padding(const void *state, uint64_t sequences, uint64_t tokens, fl_row_counts *out)
{
    if (sequences == 0)
        return;
    double filled = (double)tokens / (double)(sequences * ((const packer *)state)->packing.size);
    fl_count_rows(out, FL_NOTED,
                  fl_arena_format(&out->arena, "packed sequences, of which %.1f%% is padding",
                                  100 - 100 * filled),
                  sequences);
}

static uint32_t row_length(const void *state, const fl_row *row)
{
    return (uint32_t)fl_row_length(&row->value, ((const batcher *)state)->ids);
}

static void group_rows(const void *state, const uint32_t *lengths, size_t count, bool is_end,
                       fl_groups *out)
{
    const batcher *batch = state;
    /* The same rows are offered with every chunk until their batch is full, which may take many. */
    bool may_fill = batch->in_tokens || count > batch->size;
    for (size_t i = 0, longest = 0; may_fill && i < count; i++) {
        if (!fl_batch_has_room(batch->size, batch->in_tokens, i - out->done,
                               FL_MAX(longest, lengths[i]))) {
            take_rows(lengths, i, out);
            longest = 0;
        }
        longest = FL_MAX(longest, lengths[i]);
    }
    if (is_end)
        take_rows(lengths, count, out);
}

static fl_value build_batch(const void *state, const fl_piece *pieces, size_t count,
                            fl_arena *arena)
{
    const batcher *batch = state;
    return fl_make_batch(&batch->padder, batch->ids, values_of(pieces, count, arena), count, arena);
}

/* The ids' field carries the tokenizer's pad token, or null if that has none. */
static bool choose_padding(const fl_batch_config *config, const fl_schema *schema, fl_padder *out,
                           fl_error *err)
{
    const fl_field *ids = fl_field_given_role(schema, FL_TOKEN_IDS);
    const fl_value *token = ids && !config->pad_id.is_set ? ids->type->pad : NULL;
    *out = (fl_padder){schema, config->pad != 0, config->pad == FL_PAD_LEFT,
                       token && token->kind == FL_INT ? token->integer : config->pad_id.value};
    return !out->pads || !token || token->kind != FL_NULL ||
           fl_fail(
               err, FL_BAD_INPUT,
               "the tokenizer has no pad token; give an id with --pad-id, such as the end token's");
}

/* A stage that makes ids says in its schema what every row has. A file says so by its first row. */
static bool find_lists(fl_binding *binding, fl_packing *packing, fl_error *err)
{
    const fl_field *ids = fl_field_with_role(binding->in, FL_TOKEN_IDS);
    fl_page_row first;
    size_t got = 0;
    if (ids && !ids->type->pad &&
        !fl_stream_page(binding->input, 0, 1, binding->job, binding->arena, &first, &got, err))
        return false;
    return fl_packing_find_lists(packing, got && !first.problem ? &first.row.value : NULL, err);
}

static bool bind_packing(const fl_batch_config *config, fl_padder padder, fl_binding *binding,
                         fl_error *err)
{
    static const fl_map_ops admitting = {.map = admit};
    static const fl_gather_ops gathering = {example_length, group_examples, build_sequence,
                                            note_padding};
    packer *pack = FL_ARENA_NEW(binding->arena, packer);
    *pack = (packer){{config->pack.value, config->too_long ? config->too_long : FL_REFUSE_LONG,
                      .schema = binding->in},
                     padder};
    if (!find_lists(binding, &pack->packing, err))
        return false;
    binding->reads = FL_ALL_FIELDS;
    binding->traits = FL_FILTER_ONLY | FL_TAKES_ARRAYS;
    if (!fl_bind_map(binding, &admitting, pack, err))
        return false;
    binding->out = fl_sequence_schema(&pack->packing, binding->arena);
    binding->traits = FL_TAKES_ARRAYS | FL_GIVES_ARRAYS;
    return fl_bind_gather(binding, &gathering, pack, err);
}

static bool may_have_lists(const fl_schema *schema)
{
    for (size_t i = 0; i < schema->field_count; i++) {
        fl_type_kind kind = schema->fields[i].type->kind;
        if (kind == FL_TYPE_LIST || kind == FL_TYPE_MIXED || kind == FL_TYPE_NULL)
            return true;
    }
    return false;
}

static bool bind_batching(const fl_batch_config *config, fl_padder padder, fl_binding *binding,
                          fl_error *err)
{
    static const fl_gather_ops gathering = {row_length, group_rows, .build = build_batch};
    const fl_field *ids = fl_field_with_role(binding->in, FL_TOKEN_IDS);
    batcher *batch = FL_ARENA_NEW(binding->arena, batcher);
    if (config->in_tokens && !may_have_lists(binding->in))
        fl_job_warn(binding->job, "--in-tokens finds no `input_ids` to count, so all the rows make "
                                  "one batch; add --tokenizer");
    padder.schema = binding->in;
    *batch = (batcher){config->batch_size.value, config->in_tokens, ids ? ids->name : FL_STR(""),
                       padder};
    binding->out = fl_batch_schema(binding->in, binding->arena);
    binding->traits = FL_TAKES_ARRAYS | FL_GIVES_ARRAYS;
    return fl_bind_gather(binding, &gathering, batch, err);
}

static bool bind(const void *own, fl_binding *binding, fl_error *err)
{
    const fl_batch_config *config = own;
    uint64_t size = config->batch_size.value, pack = config->pack.value;
    if ((size == 0 && pack == 0) || pack > FL_MAX_LENGTH / 64)
        return fl_fail(err, FL_BAD_USAGE,
                       "give a --batch-size of at least 1, or --pack with 1 to 16,777,216 tokens");
    if (config->devices == 0 || size % config->devices != 0)
        return fl_fail(err, FL_BAD_INPUT,
                       "a batch size of %" PRIu64 " cannot be shared equally among %" PRIu64
                       " devices; choose a multiple",
                       size, config->devices);
    if (config->pad && !may_have_lists(binding->in))
        fl_job_warn(binding->job, "--pad has no effect, since no field is a list");
    fl_padder padder;
    return choose_padding(config, binding->in, &padder, err) &&
           (pack == 0 || bind_packing(config, padder, binding, err)) &&
           (size == 0 || bind_batching(config, padder, binding, err));
}

const fl_stage_type fl_batch_stage = {
    .options = {"batch", "Batches", FL_OPTIONS(options, fl_batch_config)},
    .phase = FL_BATCH,
    .bind = bind,
};
