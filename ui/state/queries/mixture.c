#include "ui/state/queries/mixture.h"

static bool run_mixture(const ui_run *run, void *result, fl_error *err)
{
    ui_mixture_result *out = result;
    const ui_mixture_args *args = run->question.args;
    return fl_find_shares(run->pipeline, args->detail, &out->base.arena, &out->shares, err);
}

const ui_query_type ui_mixture_query = {sizeof(ui_mixture_result), run_mixture,
                                        UI_ARGS(mixture, UI_ARG(mixture, detail))};

const fl_share *ui_shares_of(const ui_mixture_result *result, size_t source, const char *name,
                             size_t *count)
{
    for (size_t i = 0; result && i < result->shares.inputs.count; i++) {
        const fl_share *share = &result->shares.inputs.items[i];
        if (share->source == source && strcmp(share->name, name) == 0) {
            *count = fl_inputs_of_source(&result->shares, i);
            return share;
        }
    }
    *count = 0;
    return NULL;
}
