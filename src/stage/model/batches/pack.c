#include "stage/model/batches/pack.h"

#include <stdlib.h>

#include "batch/best_fit.h"
#include "batch/collate.h"
#include "stage/model/batches/gathering.h"
#include "stage/model/trace.h"

typedef struct {
    fl_packing packing;
    fl_padder padder;
    uint32_t window; /* 0 but for best fit */
} packer;

/* Leaves out and counts the examples that are not to be packed. */
static bool admit(const void *state, void *local, const fl_row *row, fl_emitter *out, fl_error *err)
{
    (void)local;
    const packer *pack = state;
    fl_admission admitted;
    if (!fl_admit_example(&pack->packing, &row->value, &admitted, err))
        return false;
    if (admitted.reason)
        fl_count_lost(out->counts, admitted.length ? FL_NOTED : FL_LEFT_OUT, admitted.reason,
                      row->number, admitted.lost);
    if (out->trace && out->trace->packed)
        out->trace->packed(out->trace, admitted.length,
                           fl_trained_when_packed(&pack->packing, &row->value, admitted.length));
    /* As in TRL, an empty example takes a place in its window, and joins no sequence. */
    bool goes_on = admitted.length > 0 || (admitted.lost == 0 && pack->window > 0);
    return !goes_on || fl_emit(out, row, err);
}

static uint32_t example_length(const void *state, const fl_row *row)
{
    const fl_packing *packing = &((const packer *)state)->packing;
    size_t length = fl_row_length(&row->value, packing->lists[0].name);
    return (uint32_t)(packing->wraps ? length : FL_MIN(length, packing->size));
}

static void group_in_order(const void *state, const uint32_t *lengths, size_t count, bool is_end,
                           fl_groups *out)
{
    uint64_t size = ((const packer *)state)->packing.size, filled = 0;
    for (size_t i = 0; i < count; filled += lengths[i++]) {
        if (filled + lengths[i] > size) {
            fl_group_up_to(lengths, i, out);
            filled = 0;
        }
    }
    if (is_end)
        fl_group_up_to(lengths, count, out);
}

static void fit_window(const packer *pack, const uint32_t *lengths, uint32_t count, size_t cause,
                       fl_groups *out)
{
    fl_placement *placed = fl_calloc(count, sizeof *placed);
    size_t total = fl_best_fit(lengths + out->done, count, (uint32_t)pack->packing.size, placed);
    for (size_t i = 0; i < total; i++) {
        size_t index = out->done + placed[i].example;
        FL_PUSH(out->pieces, (fl_piece){index, 0, .to = lengths[index]});
        if (i + 1 == total || placed[i + 1].sequence != placed[i].sequence)
            fl_end_group(out, cause);
    }
    out->done += count;
    free(placed);
}

static void group_by_best_fit(const void *state, const uint32_t *lengths, size_t count, bool is_end,
                              fl_groups *out)
{
    const packer *pack = state;
    while (count - out->done >= pack->window)
        fit_window(pack, lengths, pack->window, out->done + pack->window - 1, out);
    if (is_end)
        fit_window(pack, lengths, (uint32_t)(count - out->done), count, out);
}

static void group_wrapped(const void *state, const uint32_t *lengths, size_t count, bool is_end,
                          fl_groups *out)
{
    uint32_t size = (uint32_t)((const packer *)state)->packing.size, room = size, from = out->used;
    size_t grouped = 0; /* of the pieces */
    for (size_t i = 0; i < count;) {
        fl_piece piece = {i, from, .to = from + FL_MIN(lengths[i] - from, room)};
        FL_PUSH(out->pieces, piece);
        room -= piece.to - piece.from;
        from = piece.to < lengths[i] ? piece.to : 0;
        i += from == 0;
        if (room > 0 && !(is_end && i == count))
            continue;
        fl_end_group(out, room > 0 ? count : piece.index);
        out->done = i;
        out->used = from;
        grouped = out->pieces.count;
        room = size;
    }
    out->pieces.count = grouped;
}

static fl_token_range range_of(const fl_piece *piece)
{
    return (fl_token_range){piece->from, piece->to};
}

static const char *refuse_untrained(const void *state, const fl_piece *pieces, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (fl_range_is_trained(&((const packer *)state)->packing, &pieces[i].row->value,
                                range_of(&pieces[i])))
            return NULL;
    return "they are wrapped sequences with no label to train on";
}

static fl_value build_sequence(const void *state, const fl_piece *pieces, size_t count,
                               fl_arena *arena)
{
    const packer *pack = state;
    fl_token_range *ranges = FL_ARENA_ARRAY(arena, fl_token_range, count);
    for (size_t i = 0; i < count; i++)
        ranges[i] = range_of(&pieces[i]);
    return fl_make_sequence(&pack->padder, &pack->packing, fl_values_of(pieces, count, arena),
                            ranges, count, arena);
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

bool fl_bind_packing(const fl_batch_config *config, fl_padder padder, fl_binding *binding,
                     fl_error *err)
{
    static const fl_map_ops admitting = {.map = admit};
    static const fl_gather_ops gathers[] = {
        [FL_IN_ORDER] = {example_length, group_in_order, build_sequence, note_padding, NULL},
        [FL_BEST_FIT] = {example_length, group_by_best_fit, build_sequence, note_padding, NULL},
        [FL_WRAPPED] = {example_length, group_wrapped, build_sequence, note_padding,
                        refuse_untrained},
    };
    fl_pack_strategy strategy = config->pack_strategy ? config->pack_strategy : FL_IN_ORDER;
    if (config->pack_window == 0 || config->pack_window > UINT32_MAX)
        return fl_fail(err, FL_BAD_USAGE, "give a --pack-window of 1 to 4,294,967,295 examples");
    packer *pack = FL_ARENA_NEW(binding->arena, packer);
    *pack = (packer){{config->pack.value, config->too_long ? config->too_long : FL_REFUSE_LONG,
                      .schema = binding->in, .wraps = strategy == FL_WRAPPED},
                     padder,
                     strategy == FL_BEST_FIT ? (uint32_t)config->pack_window : 0};
    if (!find_lists(binding, &pack->packing, err))
        return false;
    binding->reads = FL_ALL_FIELDS;
    binding->traits = FL_FILTER_ONLY | FL_TAKES_ARRAYS;
    if (!fl_bind_map(binding, &admitting, pack, err))
        return false;
    binding->out = fl_sequence_schema(&pack->packing, binding->arena);
    binding->traits = FL_TAKES_ARRAYS | FL_GIVES_ARRAYS;
    return fl_bind_gather(binding, &gathers[strategy], pack, err);
}
