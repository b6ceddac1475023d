/* What the files of a running export share. */
#ifndef FL_EXPORT_EXPORTER_H
#define FL_EXPORT_EXPORTER_H

#include "export/report.h"
#include "export/sink.h"
#include "io/staging.h"
#include "pipeline/output.h"

typedef struct {
    fl_pipeline *pipeline; /* of the pinned recipe */
    fl_job *job;
    fl_export_options options;
    fl_output_config config;
    const char *path; /* NULL for standard output */
    bool is_folder;
    bool reads_once; /* no source is read again after its rows are written */
    const fl_writer_type *writer;
    fl_compression compression;
    const fl_parts *parts;
    fl_staging *staging;       /* of a folder, or of pieces */
    uint64_t piece_size;       /* --shard-size, or 0 */
    const char *stem, *ending; /* of the pieces' names, where the output is no folder; else NULL */
    const fl_schema *schema;   /* of the rows as written */
    fl_export_report *report;
    /* Single files that are written but wait for the rest of the export; each may be NULL. */
    fl_staging *held_rows, *held_left_out;

    fl_sink *sinks; /* of the write group at hand */
    fl_export_file *sink_files;
    fl_export_file sibling; /* that a writer has open */
} fl_exporter;

#endif
