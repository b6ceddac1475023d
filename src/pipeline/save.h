/* Makes a recipe replay the same whatever becomes of other files, and saves it. */
#ifndef FL_PIPELINE_SAVE_H
#define FL_PIPELINE_SAVE_H

#include "pipeline/pipeline.h"

/* The recipe with each stage's `pin` applied, and lists of rows in place of the files that hold
 * them. Returns a new reference. */
fl_recipe *fl_pipeline_pin(fl_pipeline *pipeline, fl_error *err);
/* Writes that to a file. */
FL_MUST_USE bool fl_pipeline_save(fl_pipeline *pipeline, const char *path, bool replace,
                                  fl_error *err);

#endif
