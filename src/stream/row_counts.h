/* Counts of rows by what happened to them, so that none is dropped uncounted. */
#ifndef FL_STREAM_ROW_COUNTS_H
#define FL_STREAM_ROW_COUNTS_H

#include "base/alloc.h"
#include "base/serial.h"

#define FL_TALLY_EXAMPLES 10

typedef enum {
    FL_LEFT_OUT, /* the rows are not in the output */
    FL_NOTED,    /* they are, and the user should know something about them */
} fl_fate;

typedef struct {
    fl_fate fate;
    const char *reason; /* reads after "12 rows: ", as "the template gave an empty input" */
    uint64_t count;
    uint64_t examples[FL_TALLY_EXAMPLES]; /* the lowest source numbers, ascending */
    size_t example_count;
} fl_tally_line;

/* Zero is empty. Lines keep the order of first appearance, and own their reasons. Examples and
 * problems do not depend on the order in which rows came, so shards add up to one process. */
typedef struct {
    FL_VEC(fl_tally_line) lines;
    FL_VEC(char *) problems; /* the messages of the first bad rows that were skipped */
    fl_arena arena;
} fl_tally;

void fl_tally_row(fl_tally *tally, fl_fate fate, const char *reason, uint64_t source_row);
/* For rows that are counted together and not named. */
void fl_tally_rows(fl_tally *tally, fl_fate fate, const char *reason, uint64_t count);
void fl_tally_problem(fl_tally *tally, const char *message);
/* Keeps only what fl_tally_rows counted. False if there was nothing else. */
bool fl_tally_forget_named_rows(fl_tally *tally);

/* Whether the line counts what a step left out; its reason is then the step as it was typed. */
static inline bool fl_tally_is_of_step(const fl_tally_line *line)
{
    return line->reason[0] == '-';
}

uint64_t fl_tally_left_out(const fl_tally *tally);
/* Appends "left out 12 rows: <reason> (rows 3, 7, ...)". */
void fl_tally_describe(const fl_tally_line *line, fl_buf *out);
void fl_tally_merge(fl_tally *tally, const fl_tally *later);
void fl_tally_pack(const fl_tally *tally, fl_buf *out);
/* Replaces what `out` had. */
void fl_tally_unpack(fl_unpacker *from, fl_tally *out);
void fl_tally_clear(fl_tally *tally);
void fl_tally_free(fl_tally *tally);

#endif
