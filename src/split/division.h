/* One cut of some rows into parts: of all rows into splits, or of train into folds. */
#ifndef FL_SPLIT_DIVISION_H
#define FL_SPLIT_DIVISION_H

#include "split/assign.h"

/* The most pairs of a label and a part. */
#define FL_MAX_CELLS ((size_t)1 << 24)

typedef struct {
    uint32_t rows;
    /* By row. FL_UNPLACED rows get a part, and FL_NOWHERE rows are not concerned. Only
     * fl_divide_groups accepts rows that have a part already, and leaves them there. */
    fl_place *places;
    size_t parts;
    const uint32_t *sizes;        /* by part; they add up to the rows concerned */
    const uint32_t *least_groups; /* by part; NULL for one each */
    bool equal;                   /* the parts are folds */
    const fl_categories *strata, *groups;
    uint64_t seed;
    bool shuffle;
} fl_division;

/* Rows by the id that they have in a column, ascending within each. */
typedef struct {
    uint32_t *rows;
    uint32_t *starts; /* by id, and one more for the end */
} fl_row_lists;

/* Of the FL_UNPLACED rows, or of all if `places` is NULL. `column` may be NULL. */
fl_row_lists fl_list_rows(const fl_categories *column, const fl_place *places, uint32_t rows);
void fl_row_lists_free(fl_row_lists *lists);

/* Exact sizes, with each stratum in proportion. Ignores groups. */
void fl_divide_rows(const fl_division *division);
/* Exact sizes, the earliest rows first. */
void fl_divide_by_time(const fl_division *division, const fl_categories *times);
/* Whole groups in order of appearance, cut as near to the sizes as they allow. */
void fl_divide_runs(const fl_division *division);
/* Whole groups, as near to the sizes and to each stratum's proportion as a search gets.
 * With no groups, each row is one. */
FL_MUST_USE bool fl_divide_groups(const fl_division *division, fl_job *job, fl_error *err);

#endif
