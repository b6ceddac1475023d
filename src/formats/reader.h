/* What a file format provides to be read. A reader is one open file, shared by threads; it cuts
 * the file into chunks. Each thread has a decoder, which turns a chunk into rows. */
#ifndef FL_FORMATS_READER_H
#define FL_FORMATS_READER_H

#include "io/input.h"
#include "value/row.h"
#include "value/schema.h"

typedef struct {
    const char *format;    /* NULL: by the file's extension */
    const char *encoding;  /* NULL: UTF-8 */
    const char *delimiter; /* as typed; NULL: detected */
    const char *doc_field; /* CoNLL: a field for each sentence's document number */
    bool no_header;
    bool no_infer;
    bool skip_bad_rows; /* whole-file passes go on past FL_BAD_ROW */
} fl_read_options;

/* A run of whole rows: a thread's unit of work. Its bounds depend on the file alone. */
typedef struct {
    uint64_t first_row; /* in this file */
    uint64_t first_line;
    uint64_t offset; /* `offset` and `size` mean what the format likes */
    uint32_t size;
    uint32_t rows;
} fl_chunk;

typedef struct {
    const char *name;
    const char *extensions; /* separated by spaces: "jsonl ndjson" */

    /* Reads only as much as the first screen needs. Borrows both arguments. */
    void *(*open)(fl_input *input, const fl_read_options *options, fl_error *err);
    /* Declared by the file, or guessed from its first rows. Lives as long as the reader. */
    const fl_schema *(*schema)(void *reader);
    /* Finds the chunk after `previous` (NULL for the first), or sets `*found` to false. */
    bool (*next_chunk)(void *reader, const fl_chunk *previous, fl_chunk *next, bool *found,
                       fl_error *err);
    void (*close)(void *reader);

    /* The decoder may leave out the fields that `wanted`, which it borrows, does not name. */
    void *(*open_decoder)(void *reader, const fl_projection *wanted);
    /* Fills the value, line and json of row `index` of `chunk`. Reading in order is fastest.
     * The row lives in `arena` and in the decoder, until the next call. */
    bool (*decode)(void *decoder, const fl_chunk *chunk, uint32_t index, fl_arena *arena,
                   fl_row *out, fl_error *err);
    void (*close_decoder)(void *decoder);
} fl_reader_type;

#endif
