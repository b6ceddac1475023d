/* A pass finds where the budget ends. The stages before are then put on a selection of the part's
 * first rows, so that no later row is tokenized, counted in a note or able to stop the run. */
#include "stage/model/batches/budget.h"

#include <stdlib.h>

#include "stage/model/batches/lengths.h"
#include "value/roles.h"

static const fl_option options[] = {
    {"token-budget", FL_MEMBER(fl_budget_config, token_budget), FL_OPTION_COUNT, "N",
     .help = "Keep each split's rows, in order, up to the first that would pass N ids",
     .outdates = "mix-size", FL_SHARED_FROM(FL_SOURCE, token_budget)},
};

typedef struct {
    uint64_t rows;    /* that fit whole */
    uint64_t windows; /* of the next row, that fit too */
} budget_end;

typedef struct {
    fl_binding *binding;
    uint64_t left;
    budget_end end;
} spending;

static bool spend(void *context, const uint32_t *lengths, size_t count)
{
    spending *s = context;
    for (size_t i = 0; i < count; s->left -= lengths[i++]) {
        if (lengths[i] > s->left) {
            s->end.windows = i;
            return false;
        }
    }
    s->end.rows++;
    return true;
}

static void *find_end(void *context, fl_error *err)
{
    spending *s = context;
    if (!fl_measure_rows(s->binding->part, s->binding->input, spend, s, s->binding->job, err))
        return NULL;
    budget_end *end = FL_NEW(budget_end);
    *end = s->end;
    return end;
}

static bool save_end(void *value, fl_buf *out)
{
    fl_buf_varint(out, ((const budget_end *)value)->rows);
    fl_buf_varint(out, ((const budget_end *)value)->windows);
    return true;
}

static void *load_end(void *context, fl_loader *from, fl_error *err)
{
    (void)context, (void)err;
    budget_end *end = FL_NEW(budget_end);
    end->rows = fl_load_number(from, INT64_MAX);
    end->windows = fl_load_number(from, UINT32_MAX);
    return end;
}

/* A screen does not wait for the rest of the part to be counted. */
static bool keep_first_rows(fl_binding *binding, uint64_t count, const char *label, fl_error *err)
{
    uint64_t total;
    if (!fl_stream_count_up_to(binding->part, binding->is_provisional ? count : UINT64_MAX,
                               binding->job, &total, err))
        return false;
    /* The first selection keeps the second from merging with a reordering. */
    fl_selection all = fl_selection_all(total), first = fl_selection_all(FL_MIN(count, total));
    fl_stream *numbered = fl_stream_select(binding->part, &all, NULL),
              *kept = fl_stream_select(numbered, &first, label);
    bool ok = fl_bind_stream(binding, fl_stream_rebase(binding->input, binding->part, kept, err));
    fl_stream_unref(kept);
    fl_stream_unref(numbered);
    return ok;
}

static void *open_count(const void *state)
{
    (void)state;
    return FL_NEW(uint64_t);
}

/* One thread gets all of a row's windows, in order. */
static bool keep_first_windows(const void *state, void *local, const fl_row *row, fl_emitter *out,
                               fl_error *err)
{
    const budget_end *end = state;
    uint64_t *seen = local;
    if (row->position != end->rows || ++*seen <= end->windows)
        return fl_emit(out, row, err);
    if (*seen == end->windows + 1)
        fl_count_row(out->counts, FL_NOTED, "windows that pass --token-budget are left out",
                     row->number);
    return true;
}

static bool bind(const void *own, fl_binding *binding, fl_error *err)
{
    static const fl_result_type type = {"budget", 16, free, save_end, .load = load_end};
    static const fl_map_ops trimming = {open_count, keep_first_windows, free};
    uint64_t budget = ((const fl_budget_config *)own)->token_budget.value;
    if (!fl_bind_has_phase(binding, FL_TOKENIZE) && !fl_find_id_fields(binding->in).ids)
        return fl_fail(err, FL_BAD_USAGE, "--token-budget needs `input_ids`; add a --tokenizer");
    budget_end *end = fl_bind_result(
        binding, &type, fl_key_join(fl_stream_key(binding->input), fl_bind_key(binding)), find_end,
        &(spending){binding, .left = budget}, err);
    if (!end ||
        !keep_first_rows(binding, end->rows + (end->windows > 0),
                         fl_arena_format(binding->arena, "--token-budget %" PRIu64, budget), err))
        return false;
    if (end->windows == 0)
        return true;
    binding->traits = FL_FILTER_ONLY | FL_TAKES_ARRAYS;
    return fl_bind_map(binding, &trimming, end, err);
}

const fl_stage_type fl_budget_stage = {
    .options = {"budget", "Budget", FL_OPTIONS(options, fl_budget_config)},
    .phase = FL_LIMIT,
    .bind = bind,
};
