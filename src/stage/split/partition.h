/* The split: a selection that has several results. It stands between the steps and the template,
 * so rows are assigned before anything multiplies them. */
#ifndef FL_STAGE_SPLIT_PARTITION_H
#define FL_STAGE_SPLIT_PARTITION_H

#include "io/output.h"
#include "split/assign.h"
#include "stream/stream_internal.h"

typedef struct {
    const char *name;  /* "test"; inside a fold, "train" or "validation" */
    int fold;          /* -1 outside the folds */
    fl_selection rows; /* positions in the divided stream */
} fl_part;

/* What became of the rows under --keep. */
typedef struct {
    uint64_t kept, added, removed, moved;
} fl_growth;

/* Zero is empty. */
typedef struct {
    FL_VEC(fl_part) parts; /* the splits, train first; then each fold's train and validation */
    size_t split_count;
    uint32_t rows, folds;
    fl_assignment places;
    fl_categories *strata, *groups, *keys; /* each may be NULL */
    fl_row_counts counts;                  /* rows that are in no part */
    fl_growth growth;
    fl_arena arena;
} fl_partition;

extern const fl_option_group fl_split_options;

/* Whether the recipe asks for sizes, folds or given rows. */
bool fl_recipe_divides(const fl_recipe *recipe);
/* Divides `binding->input`. `others` are the rows of the source's own held-out splits, for
 * --drop-leaks. Free the partition after a failure too. */
FL_MUST_USE bool fl_partition_make(fl_binding *binding, fl_stream *const *others,
                                   size_t other_count, fl_partition *out, fl_error *err);
void fl_partition_free(fl_partition *partition);

/* Leaves out the columns. */
void fl_partition_save(const fl_partition *partition, fl_buf *out);
/* For a stream of so many rows. It has `places` if it had keys. Free it after a fault too. */
void fl_partition_load(fl_loader *from, uint64_t rows, fl_partition *out);

/* The file that --key writes and --keep reads. */
#define FL_ASSIGNMENTS_FILE "assignments.jsonl"

/* Reads the keys, and with --keep where each was; the arrays stay NULL without that. */
FL_MUST_USE bool fl_keys_read(fl_binding *binding, fl_partition *partition, const fl_size *sizes,
                              fl_place **splits, fl_place **folds, fl_error *err);
/* Each writes JSON Lines: the first a row's key and place, the second what --assignments prints. */
FL_MUST_USE bool fl_keys_write(const fl_partition *partition, fl_output *output, fl_error *err);
FL_MUST_USE bool fl_assignments_write(const fl_partition *partition, const uint64_t *source_numbers,
                                      const bool *wanted_parts, fl_output *output, fl_error *err);

#endif
