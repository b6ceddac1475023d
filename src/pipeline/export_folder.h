/* What stands beside an export's files: its recipe, manifest and dataset card. */
#ifndef FL_PIPELINE_EXPORT_FOLDER_H
#define FL_PIPELINE_EXPORT_FOLDER_H

#include "io/document.h"
#include "io/staging.h"
#include "pipeline/export.h"
#include "recipe/recipe_file.h"

#define FL_MANIFEST_VERSION 1
#define FL_RECIPE_FILE "recipe" FL_RECIPE_EXTENSION
#define FL_MANIFEST_FILE "manifest.json"

/* An array with each input's path from `folder`, and what tells if it has changed. */
FL_RETURNS_NONNULL cJSON *fl_describe_inputs(fl_dataset *dataset, const char *folder);
/* Writes the card and then the manifest into `into`, for a folder that will be at `path`. `labels`
 * may be NULL. */
FL_MUST_USE bool fl_folder_describe(const char *into, const char *path, fl_dataset *dataset,
                                    const cJSON *labels, const fl_export_report *report,
                                    fl_error *err);
/* Adds what a folder's manifest says to the report. Sets `*labels`, if it has any and that is NULL.
 */
FL_MUST_USE bool fl_manifest_read(const char *folder, fl_export_report *report, cJSON **labels,
                                  fl_error *err);

/* Fails only if the folder has a manifest from a later release. */
FL_MUST_USE bool fl_manifest_check_version(const char *folder, fl_error *err);

/* With `force`, an existing folder must hold nothing but an earlier export. */
fl_staging *fl_folder_begin(const char *path, bool force, fl_error *err);
/* Writes the three files and makes the folder appear, unless the source has changed. */
FL_MUST_USE bool fl_folder_finish(fl_staging *staging, const char *path, const fl_request *request,
                                  const fl_schema *schema, const fl_export_report *report,
                                  fl_error *err);

#endif
