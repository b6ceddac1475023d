/* What the parts of a running export share. */
#ifndef FL_EXPORT_EXPORTER_H
#define FL_EXPORT_EXPORTER_H

#include "export/export.h"
#include "export/sink.h"
#include "io/staging.h"

typedef struct {
    const char *template_folder; /* or NULL */
    fl_recipe *recipe;
} fl_variant;

/* Parts that are written in one pass. */
typedef struct {
    FL_VEC(const fl_layout_part *) parts;
    fl_stream *rows, *output; /* before and after the template and the tokenizer */

    /* For a shard. */
    uint64_t first_position;
    fl_stream *whole; /* `output` for all the rows, or NULL */
} fl_write_group;

typedef struct {
    fl_request request; /* with the pinned recipe */
    const char *path;   /* NULL for standard output */
    bool is_folder, force;
    const fl_writer_type *writer;
    fl_compression compression;
    FL_VEC(fl_variant) variants; /* one for each template */
    fl_layout layout;
    fl_staging *staging;
    const fl_schema *schema; /* of the rows as written */
    fl_export_report *report;
    fl_selection tallied; /* the divided rows of the variant's passes so far */
    const fl_sink *sinks; /* of the pass at hand */
    const fl_export_file *sink_files;
    fl_inference *seen;     /* the variant's rows as written, if its card needs them; else NULL */
    fl_export_file sibling; /* that a writer has open */
} fl_exporter;

/* The name of a part's file, inside the folder. */
fl_export_file fl_export_file_of(fl_exporter *e, const char *template_folder,
                                 const fl_layout_part *part);
/* `inside` is ignored where the output is no folder. */
fl_output *fl_export_open(fl_exporter *e, const char *inside, fl_compression compression,
                          fl_error *err);
/* Lists the file, and makes it appear unless the source has changed. */
FL_MUST_USE bool fl_export_commit(fl_exporter *e, fl_output *output, fl_export_file file,
                                  fl_error *err);
fl_sibling_files fl_export_siblings(fl_exporter *e);

/* The rows of all the parts, which are those of a partition. The caller frees them. */
fl_selection fl_write_group_rows(const fl_write_group *p);
/* Reports what a written pass left out or noted. `gathered` is from the gather stage, for the parts
 * that are no repeats. */
FL_MUST_USE bool fl_export_count(fl_exporter *e, const char *template_folder,
                                 const fl_write_group *p, const fl_sink_format *format,
                                 const fl_row_counts *gathered, fl_error *err);

/* Writes every wanted part of the layout. */
FL_MUST_USE bool fl_export_variant(fl_exporter *e, const fl_variant *v, fl_error *err);

#endif
