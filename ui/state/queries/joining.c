#include "ui/state/queries/joining.h"

static bool run_join_keys(const ui_run *run, void *result, fl_error *err)
{
    ui_join_keys_result *out = result;
    return fl_offer_join_keys(run->pipeline, &out->base.arena, &out->offers, err);
}

const ui_query_type ui_join_keys_query = {
    sizeof(ui_join_keys_result), run_join_keys, .is_quick = true,
    UI_ARGS(join_keys, UI_ARG(join_keys, step)), .scans = true};
