#include "ui/state/queries/subsets.h"

#include "dataset/folder/folder.h"
#include "pipeline/phases.h"

static bool run_subsets(const ui_run *run, void *result, fl_error *err)
{
    (void)err;
    ui_subsets_result *out = result;
    fl_folder_subsets(fl_recipe_source(run->question.recipe), &out->base.arena, &out->names);
    return true;
}

const ui_query_type ui_subsets_query = {sizeof(ui_subsets_result), run_subsets, .is_quick = true};
