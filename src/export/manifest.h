/* An export's manifest.json: its inputs, its files and the rows that it left out. */
#ifndef FL_EXPORT_MANIFEST_H
#define FL_EXPORT_MANIFEST_H

#include "export/report.h"
#include "io/document.h"
#include "pipeline/files.h"
#include "recipe/export_files.h"

/* An array with each input's path from `folder`, and what tells if it has changed. */
FL_RETURNS_NONNULL cJSON *fl_describe_inputs(const fl_read_files *files, const char *folder);
/* Those files are the data, and the patches of other inputs. */
static inline bool fl_is_described(const fl_read_file *file)
{
    return file->is_data || (file->is_nested && file->flags & FL_EDITED);
}
/* An object with the names of each field's classes; NULL if no field has any. */
cJSON *fl_describe_labels(const fl_schema *schema);

/* Appends the manifest of an export that will be at `folder`. `labels` may be NULL. */
FL_MUST_USE bool fl_manifest_write(fl_pipeline *pipeline, const char *folder, const cJSON *labels,
                                   const fl_export_report *report, fl_buf *out, fl_error *err);
/* Adds what a folder's manifest says to the report. Sets `*labels` if that is NULL. */
FL_MUST_USE bool fl_manifest_read(const char *folder, fl_export_report *report, cJSON **labels,
                                  fl_error *err);

#endif
