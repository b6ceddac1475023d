/* What the readers of text formats share. A format says where a record ends; this cuts a file
 * into chunks of whole records, and walks the records of a chunk. */
#ifndef FL_FORMATS_TEXT_RECORDS_H
#define FL_FORMATS_TEXT_RECORDS_H

#include <pthread.h>

#include "formats/text/regular.h"

typedef enum {
    FL_MORE_FOLLOWS,
    FL_FILE_ENDS,
    FL_CHUNK_ENDS, /* after a whole record, which was cut and checked before */
} fl_ending;

/* Takes what is at the start of `text`, which is not empty. `*out` starts as zero. */
typedef fl_cut fl_cutter(uint32_t dialect, fl_str text, fl_ending ending, fl_record *out);

/* A reader of a text format starts with this. */
typedef struct fl_text_file {
    fl_input *input;
    const fl_read_options *options;
    fl_cutter *cut;
    fl_run_cutter *cut_run; /* optional: a quicker way to what `cut` would give */
    _Atomic uint32_t dialect;
    uint64_t start, start_line; /* of the first row */
    const char *unended;        /* if set, the fault of a file that ends without a closing mark */
    _Atomic uint64_t marks;     /* in all that has been cut */
    /* For a cutter that gives FL_CUT_END: checks the file from there on. */
    bool (*check_rest)(struct fl_text_file *file, uint64_t offset, uint64_t line, fl_error *err);

    fl_window cutting;
    /* The chunk that was found last is mostly read next, so a decoder takes its window over. */
    fl_window latest;
    pthread_mutex_t lock; /* over `latest` */
} fl_text_file;

/* The field of a row that is a bare value: `text`, or the only one that is declared. */
fl_str fl_text_field_name(const fl_text_file *file);
/* Frees the reader. */
void fl_text_close(void *reader);

/* Reads up to `size` bytes from the file's start, less a byte order mark, and sets `start` to
 * theirs. Refuses what is plainly no UTF-8 text; damage further on is left for the row that it
 * cuts. */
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
    fl_window window;
    fl_str valid; /* bytes of the window that are known to be UTF-8 */
} fl_text_walk;

void *fl_text_walk_open(void *reader, const fl_projection *wanted);
void fl_text_walk_close(void *walk);
FL_MUST_USE bool fl_text_walk_load(fl_text_walk *walk, const fl_chunk *chunk, fl_error *err);

/* Record `index` of the chunk, and its first line. It lasts until another chunk is read. */
static inline const fl_record *fl_text_walk_to(fl_text_walk *walk, const fl_chunk *chunk,
                                               uint32_t index, uint64_t *line, fl_error *err)
{
    if (!fl_window_holds(&walk->window, chunk) && !fl_text_walk_load(walk, chunk, err))
        return NULL;
    *line = chunk->first_line + walk->window.records[index].lines_before;
    return &walk->window.records[index];
}
/* Fails with FL_BAD_ROW unless the record that was just found is UTF-8 and has no flaw. */
FL_MUST_USE bool fl_text_walk_check(fl_text_walk *walk, const fl_record *record, uint64_t line,
                                    fl_error *err);
/* The same for any text. */
FL_MUST_USE bool fl_text_check(fl_str text, uint64_t line, fl_error *err);

#endif
