#include "stage/model/batches/batch.h"

#include "batch/collate.h"
#include "batch/padding.h"
#include "stage/model/batches/gathering.h"
#include "stage/model/batches/pack.h"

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
    {"pack", IN(pack), FL_OPTION_COUNT, "N", .help = "Fill sequences of N tokens with examples",
     FL_SHARED_FROM(FL_TOKENIZE, pack)},
    {"pack-strategy", IN(pack_strategy), FL_OPTION_CHOICE, "order|bfd|wrapped",
     .help = "Whole examples in order; best fit, longest first; or all joined and cut every N",
     .needs = "pack"},
    {"pack-window", IN(pack_window), FL_OPTION_COUNT, "N",
     .help = "The examples among which best fit chooses (default 1000)", .fallback = FL_PACK_WINDOW,
     .needs = "pack"},
    {"too-long", IN(too_long), FL_OPTION_CHOICE, "error|drop|truncate",
     .help = "What becomes of a row that is longer than --pack, or else than --max-length",
     FL_SHARED_FROM(FL_TOKENIZE, too_long), .needs = "pack max-length"},
};

typedef struct {
    uint64_t size;
    bool in_tokens;
    fl_id_fields ids;
    fl_padder padder;
} batcher;

/* Empty unless one list has all the ids. */
static fl_str name_of(const fl_id_fields *ids)
{
    return ids->ids && ids->answer_count == 0 ? ids->ids->name : FL_STR("");
}

static uint32_t row_length(const void *state, const fl_row *row)
{
    const fl_id_fields *ids = &((const batcher *)state)->ids;
    return (uint32_t)(ids->answer_count ? fl_count_ids(ids, &row->value)
                                        : fl_row_length(&row->value, name_of(ids)));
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
            fl_group_up_to(lengths, i, out);
            longest = 0;
        }
        longest = FL_MAX(longest, lengths[i]);
    }
    if (is_end)
        fl_group_up_to(lengths, count, out);
}

static fl_value build_batch(const void *state, const fl_piece *pieces, size_t count,
                            fl_arena *arena)
{
    const batcher *batch = state;
    return fl_make_batch(&batch->padder, name_of(&batch->ids), fl_values_of(pieces, count, arena),
                         count, arena);
}

/* The ids' field carries the tokenizer's pad token, or null if that has none. */
static bool choose_padding(const fl_batch_config *config, const fl_schema *schema, fl_padder *out,
                           fl_error *err)
{
    const fl_field *ids = fl_field_given_role(schema, FL_TOKEN_IDS);
    ids = ids ? ids : fl_field_given_role(schema, FL_PROMPT_IDS);
    const fl_value *token = ids && !config->pad_id.is_set ? ids->type->pad : NULL;
    *out = (fl_padder){schema, config->pad != 0, config->pad == FL_PAD_LEFT,
                       token && token->kind == FL_INT ? token->integer : config->pad_id.value};
    return !out->pads || !token || token->kind != FL_NULL ||
           fl_fail(
               err, FL_BAD_INPUT,
               "the tokenizer has no pad token; give an id with --pad-id, such as the end token's");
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
    batcher *batch = FL_ARENA_NEW(binding->arena, batcher);
    if (config->in_tokens && !may_have_lists(binding->in))
        fl_job_warn(binding->job, "--in-tokens finds no `input_ids` to count, so all the rows make "
                                  "one batch; add --tokenizer");
    padder.schema = binding->in;
    *batch = (batcher){config->batch_size.value, config->in_tokens, fl_find_id_fields(binding->in),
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
           (pack == 0 || fl_bind_packing(config, padder, binding, err)) &&
           (size == 0 || bind_batching(config, padder, binding, err));
}

/* --too-long alone is for the tokenizer. */
static bool is_wanted(const void *own, const fl_shared *shared)
{
    (void)shared;
    const fl_batch_config *config = own;
    return !config->too_long || config->batch_size.is_set || config->pack.is_set || config->pad ||
           config->in_tokens || config->pack_strategy;
}

const fl_stage_type fl_batch_stage = {
    .options = {"batch", "Batches", FL_OPTIONS(options, fl_batch_config)},
    .phase = FL_BATCH,
    .bind = bind,
    .is_wanted = is_wanted,
};
