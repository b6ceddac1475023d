/* What stands beside an export's files: its recipe, manifest and dataset card. */
#ifndef FL_PIPELINE_EXPORT_FOLDER_H
#define FL_PIPELINE_EXPORT_FOLDER_H

#include "io/staging.h"
#include "pipeline/export.h"

#define FL_MANIFEST_VERSION 1

/* With `force`, an existing folder must hold nothing but an earlier export. */
fl_staging *fl_folder_begin(const char *path, bool force, fl_error *err);
/* Writes the three files and makes the folder appear, unless the source has changed. */
FL_MUST_USE bool fl_folder_finish(fl_staging *staging, const char *path, const fl_request *request,
                                  const fl_schema *schema, const fl_export_report *report,
                                  fl_error *err);

#endif
