/* What an export is asked to do beyond its recipe, and what it has done. */
#ifndef FL_EXPORT_REPORT_H
#define FL_EXPORT_REPORT_H

#include "io/sha256.h"
#include "pipeline/shares.h"

typedef struct {
    bool force; /* may replace a file, or a folder that holds nothing but an earlier export */
    bool keeps_source;           /* it is read again afterwards */
    uint64_t shard, shard_count; /* writes this share of each part; no count means all */
    bool rehearses;              /* makes every pass but the last, and writes nothing */
} fl_export_options;

typedef struct {
    const char *path; /* inside the folder: "fold-0/train.jsonl"; else the output's own */
    const char *template_folder; /* the folder of one of several templates, or NULL */
    const char *split;           /* NULL for a file that holds no rows of the dataset */
    int fold;                    /* -1 outside the folds */
    uint64_t rows, bytes;
    fl_digest sha256; /* only in a folder */
} fl_export_file;

/* What the card declares for the files of one template. */
typedef struct {
    const char *template_folder; /* or NULL */
    const fl_schema *features;
} fl_export_features;

/* Zero is empty. */
typedef struct {
    FL_VEC(fl_export_file) files;
    FL_VEC(fl_export_features) features;
    bool is_shard;        /* so its manifest hands those to the merge */
    uint64_t source_rows; /* only for a folder */
    fl_row_counts counts;
    fl_shares mixture;
    fl_str fitted; /* what a stage learnt from train, as its file has it */
    bool has_growth;
    fl_growth growth;
    fl_arena arena;
} fl_export_report;

/* Sets `source_rows`, and counts the rows that the steps, the split and --only leave out. */
FL_MUST_USE bool fl_export_account(const fl_parts *parts, bool reads_all, fl_job *job,
                                   fl_export_report *report, fl_error *err);
/* NULL if the card declares none for that template. */
const fl_schema *fl_export_features_of(const fl_export_report *report, const char *template_folder);
void fl_export_report_free(fl_export_report *report);

#endif
