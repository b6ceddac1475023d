/* What the readers of text formats share. A format says where a record ends; this cuts a file
 * into chunks of whole records, and walks the records of a chunk. */
#ifndef FL_FORMATS_TEXT_RECORDS_H
#define FL_FORMATS_TEXT_RECORDS_H

#include "formats/reader.h"

typedef enum {
    FL_MORE_FOLLOWS,
    FL_FILE_ENDS,
    FL_CHUNK_ENDS, /* after a whole record, which was cut and checked before */
} fl_ending;

typedef enum {
    FL_CUT_RECORD,
    FL_CUT_GAP,   /* `size` bytes that hold no row, such as a blank line */
    FL_CUT_SHORT, /* more text is needed; only with FL_MORE_FOLLOWS */
    FL_CUT_FAULT, /* nothing further can be read, for the reason in `flaw` */
} fl_cut;

typedef struct {
    fl_str text;    /* without its line end */
    size_t size;    /* with it */
    uint32_t lines; /* line ends within `size` */
    uint32_t marks;
    const char *flaw; /* why the record is bad, if the cutter can tell */
} fl_record;

/* Takes what is at the start of `text`, which is not empty. `*out` starts as zero. */
typedef fl_cut fl_cutter(uint32_t dialect, fl_str text, fl_ending ending, fl_record *out);

/* A reader of a text format starts with this. */
typedef struct {
    fl_input *input;
    const fl_read_options *options;
    fl_cutter *cut;
    _Atomic uint32_t dialect;
    uint64_t start, start_line; /* of the first row */
    const char *unended;        /* if set, the fault of a file that ends without a closing mark */
    _Atomic uint64_t marks;     /* in all that has been cut */
} fl_text_file;

/* Reads up to `size` bytes from the file's start, less a byte order mark, and sets `start` to
 * theirs. Damage further on is left for the row that it cuts. */
FL_MUST_USE bool fl_text_sample(fl_text_file *file, size_t size, fl_buf *out, fl_ending *ending,
                                fl_error *err);
bool fl_text_next_chunk(void *reader, const fl_chunk *previous, fl_chunk *next, bool *found,
                        fl_error *err);

/* One line, ended by LF, CRLF or CR. */
fl_cutter fl_cut_line;
/* The length of the line end at `at`: 0 if a CR may yet be followed by LF. */
static inline size_t fl_line_end(const char *at, const char *end, fl_ending ending)
{
    if (*at == '\n')
        return 1;
    return at + 1 < end ? 1 + (size_t)(at[1] == '\n') : ending != FL_MORE_FOLLOWS;
}

uint32_t fl_count_lines(fl_str text);

/* A decoder of a text format starts with this. */
typedef struct {
    fl_text_file *file;
    const fl_projection *wanted;
    fl_buf bytes;
    fl_chunk chunk; /* what `bytes` holds */
    fl_str rest;
    uint32_t index; /* of the next record */
    uint64_t line, marks;
    size_t valid; /* how many of the bytes are known to be UTF-8 */
} fl_text_walk;

void *fl_text_walk_open(void *reader, const fl_projection *wanted);
void fl_text_walk_close(void *walk);
/* Finds record `index` of the chunk, and its first line. */
FL_MUST_USE bool fl_text_walk_to(fl_text_walk *walk, const fl_chunk *chunk, uint32_t index,
                                 fl_record *out, uint64_t *line, fl_error *err);
/* Fails with FL_BAD_ROW unless the record that was just found is UTF-8 and has no flaw. */
FL_MUST_USE bool fl_text_walk_check(fl_text_walk *walk, const fl_record *record, uint64_t line,
                                    fl_error *err);
/* The same for any text. */
FL_MUST_USE bool fl_text_check(fl_str text, uint64_t line, fl_error *err);

#endif
