/* A chunk of a text file in memory, with the records that have been cut from it. */
#ifndef FL_FORMATS_TEXT_WINDOW_H
#define FL_FORMATS_TEXT_WINDOW_H

#include "base/alloc.h"
#include "formats/reader.h"

typedef enum {
    FL_CUT_RECORD,
    FL_CUT_GAP,   /* `size` bytes that hold no row, such as a blank line */
    FL_CUT_SHORT, /* more text is needed; only with FL_MORE_FOLLOWS */
    FL_CUT_END,   /* the rows end here, before the file does */
    FL_CUT_FAULT, /* nothing further can be read, for the reason in `flaw` */
} fl_cut;

typedef struct {
    fl_str text;    /* without its line end */
    size_t size;    /* with it */
    uint32_t lines; /* line ends within `size` */
    uint32_t marks;
    const char *flaw; /* why the record is bad, if the cutter can tell */

    uint32_t lines_before, marks_before; /* in its chunk; the window sets these */
    /* For a regular record of delimited text; `cells` is 0 for any other. */
    uint32_t cells;
    bool has_escapes;
} fl_record;

/* Bounds the memory of a chunk's output when its rows are tiny. */
#define FL_CHUNK_ROWS 8192

/* Zero is empty. */
typedef struct {
    fl_buf bytes;                /* followed by FL_WIDE more that a scan may read */
    size_t at;                   /* how many have been cut */
    fl_chunk chunk;              /* what has been cut */
    fl_record *records;          /* with room for FL_CHUNK_ROWS */
    FL_VEC(uint64_t) delimiters; /* a bit for each byte of the regular records */
} fl_window;

static inline bool fl_window_holds(const fl_window *window, const fl_chunk *chunk)
{
    return window->chunk.rows > 0 && window->chunk.offset == chunk->offset &&
           window->chunk.dialect == chunk->dialect;
}

/* Takes a record from where the window has been cut to. */
static inline void fl_window_add(fl_window *window, fl_record record)
{
    record.lines_before = window->chunk.lines;
    record.marks_before = window->chunk.marks;
    window->records[window->chunk.rows++] = record;
    window->at += record.size;
    window->chunk.size += (uint32_t)record.size;
    window->chunk.lines += record.lines;
    window->chunk.marks += record.marks;
}

#endif
