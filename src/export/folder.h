/* The folder of an export, with the recipe, manifest and dataset card beside its files. */
#ifndef FL_EXPORT_FOLDER_H
#define FL_EXPORT_FOLDER_H

#include "export/manifest.h"
#include "io/staging.h"

/* With `force`, an existing folder must hold nothing but an earlier export. */
fl_staging *fl_folder_begin(const char *path, bool force, fl_error *err);
/* Writes the three files and makes the folder appear, unless the source has changed. */
FL_MUST_USE bool fl_folder_finish(fl_staging *staging, const char *path, fl_pipeline *pipeline,
                                  const fl_schema *schema, const fl_export_report *report,
                                  fl_error *err);
/* Writes the card and then the manifest into `into`, for a folder that will be at `path`. `labels`
 * may be NULL. */
FL_MUST_USE bool fl_folder_describe(const char *into, const char *path, fl_pipeline *pipeline,
                                    const cJSON *labels, const fl_export_report *report,
                                    fl_error *err);

#endif
