/* Counts of rows by what happened to them, so that none is dropped uncounted. */
#ifndef FL_STREAM_ROW_COUNTS_H
#define FL_STREAM_ROW_COUNTS_H

#include "base/alloc.h"
#include "base/serial.h"

#define FL_EXAMPLE_ROWS 10

typedef enum {
    FL_LEFT_OUT, /* the rows are not in the output */
    FL_NOTED,    /* they are, and the user should know something about them */
} fl_outcome;

typedef struct {
    fl_outcome outcome;
    const char *reason; /* reads after "12 rows: ", as "the template gave an empty input" */
    uint64_t count;
    uint64_t examples[FL_EXAMPLE_ROWS]; /* the lowest source numbers, ascending */
    size_t example_count;
    uint64_t tokens; /* that were lost with the rows, or cut from them; 0 if not known */
} fl_row_count;

/* Zero is empty. Lines keep the order of first appearance, and own their reasons. Examples and
 * problems do not depend on the order in which rows came, so shards add up to one process. */
typedef struct {
    FL_VEC(fl_row_count) lines;
    FL_VEC(char *) problems; /* the messages of the first bad rows that were skipped */
    fl_arena arena;
} fl_row_counts;

void fl_count_row(fl_row_counts *counts, fl_outcome outcome, const char *reason,
                  uint64_t source_row);
/* The same for a row of which so many tokens are lost. */
void fl_count_lost(fl_row_counts *counts, fl_outcome outcome, const char *reason,
                   uint64_t source_row, uint64_t tokens);
/* Adds a whole line. */
void fl_count_line(fl_row_counts *counts, const fl_row_count *line);
/* For rows that are counted together and not named. */
void fl_count_rows(fl_row_counts *counts, fl_outcome outcome, const char *reason, uint64_t count);
void fl_count_problem(fl_row_counts *counts, const char *message);
/* Keeps only what fl_count_rows counted. False if there was nothing else. */
bool fl_row_counts_forget_named(fl_row_counts *counts);

/* Whether the line counts what a step left out; its reason is then the step as it was typed. */
static inline bool fl_row_count_is_of_step(const fl_row_count *line)
{
    return line->reason[0] == '-';
}

uint64_t fl_row_counts_left_out(const fl_row_counts *counts);
/* Appends "left out 12 rows: <reason> (rows 3, 7, ...); 900 tokens are lost". */
void fl_row_count_describe(const fl_row_count *line, fl_buf *out);
void fl_row_counts_merge(fl_row_counts *counts, const fl_row_counts *later);
void fl_row_counts_save(const fl_row_counts *counts, fl_buf *out);
/* Replaces what `out` had. */
void fl_row_counts_load(fl_loader *from, fl_row_counts *out);
void fl_row_counts_clear(fl_row_counts *counts);
void fl_row_counts_free(fl_row_counts *counts);

#endif
