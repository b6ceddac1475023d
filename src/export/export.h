/* Runs a recipe to its output: standard output, one file, or a folder of splits with its recipe,
 * manifest and dataset card. Files and folders appear whole or not at all. */
#ifndef FL_EXPORT_EXPORT_H
#define FL_EXPORT_EXPORT_H

#include "export/report.h"

/* Whether the output is a folder. */
bool fl_export_is_folder(const fl_recipe *recipe);
/* Removes the options of the output, but for the choice of splits. */
void fl_recipe_forget_output(fl_recipe **recipe);

/* Free the report after a failure too. */
FL_MUST_USE bool fl_export(fl_pipeline *pipeline, fl_export_options options,
                           fl_export_report *report, fl_error *err);

#endif
