/* Runs a recipe to its output: standard output, one file, or a folder of splits with its recipe,
 * manifest and dataset card. Files and folders appear whole or not at all.
 *
 * The recipe's "output" group says where and how: output (the path), to, compress, folder, only
 * (names of splits, and "folds"), for-spreadsheet. */
#ifndef FL_PIPELINE_EXPORT_H
#define FL_PIPELINE_EXPORT_H

#include "io/sha256.h"
#include "pipeline/plan.h"

typedef struct {
    const char *path;  /* inside the folder: "fold-0/train.jsonl"; else the output's own */
    const char *split; /* "train" */
    int fold;          /* -1 outside the folds */
    uint64_t rows_in;  /* before the template and the tokenizer; only in a folder */
    uint64_t rows;     /* written */
    uint64_t bytes;
    fl_digest sha256; /* only in a folder */
} fl_export_file;

/* Zero is empty. */
typedef struct {
    FL_VEC(fl_export_file) files;
    uint64_t source_rows;
    fl_tally tally;
    fl_arena arena;
} fl_export_report;

/* `force` lets it replace a file, or a folder that holds nothing but an earlier export. */
FL_MUST_USE bool fl_export(const fl_request *request, bool force, fl_export_report *report,
                           fl_error *err);
/* For the export dialog: the files that a folder would get, with `rows_in`; writes nothing. */
FL_MUST_USE bool fl_export_preview(const fl_request *request, fl_export_report *report,
                                   fl_error *err);
void fl_export_report_free(fl_export_report *report);

#endif
