/* What a file format provides to be read. A reader is one open file, shared by threads; it cuts
 * the file into chunks. Each thread has a decoder, which turns a chunk into rows. Errors name the
 * line, row or column; the caller adds the file. */
#ifndef FL_FORMATS_READER_H
#define FL_FORMATS_READER_H

#include "base/job.h"
#include "base/serial.h"
#include "formats/read_options.h"
#include "io/input.h"
#include "value/row.h"
#include "value/schema.h"

#define FL_MAX_COLUMNS 1000000

/* A run of whole rows: a thread's unit of work. Its bounds depend on the file alone. */
typedef struct {
    uint64_t first_row; /* in this file */
    uint64_t first_line;
    uint64_t offset; /* `offset` and `size` mean what the format likes */
    uint32_t size;
    uint32_t rows;
    uint32_t lines;
    uint32_t marks; /* what the format counts beside rows, such as the starts of documents */
    uint64_t first_mark;
    float fraction;   /* of the file up to the chunk's end; 0 if `offset` and `size` are bytes */
    uint32_t dialect; /* for a format that may revise how it reads the file */
} fl_chunk;

/* For a format that must see every row before it knows how to read any. */
typedef struct {
    /* Adds what the chunk shows to the reader's evidence. Chunks come in any order, on any
     * thread. Sets `*enough` if `revise` is now sure to. */
    bool (*observe)(void *decoder, const fl_chunk *chunk, bool *enough, fl_error *err);
    /* Optional. True if the file has to be cut into chunks and observed afresh. */
    bool (*revise)(void *reader);
    /* Optional. Acts on the evidence of all the files of a split, whose fields agree, and on that
     * of the other splits' files, which it only reads. */
    void (*conclude)(void *const *readers, size_t count, void *const *others, size_t other_count);
    /* Optional. True if all that is open is whether the rows fit the types that were guessed. */
    bool (*doubts_only_types)(void *reader);
    /* With `conclude`: the evidence, for another process that reads the file. */
    void (*save)(void *reader, fl_buf *out);
    void (*load)(void *reader, fl_loader *from);
    /* Optional. True if the options leave the rows nothing to show. */
    bool (*needs_no_rows)(void *reader);
} fl_deciding_ops;

typedef struct {
    const char *name;
    const char *extensions; /* separated by spaces: "jsonl ndjson" */
    bool stores_types;      /* the file states its schema, and shards must agree on it */

    unsigned gives; /* the written forms that its rows may come with: FL_AS_JSON, FL_AS_CELLS */

    /* Reads only as much as the first screen needs. Borrows both arguments. */
    void *(*open)(fl_input *input, const fl_read_options *options, fl_error *err);
    /* Absent, or gives NULL, if only the rows can tell. Lives as long as the reader. */
    const fl_schema *(*schema)(void *reader);
    /* Finds the chunk after `previous` (NULL for the first), or sets `*found` to false. One
     * thread calls it at a time, beside any number of decoders. A chunk has at least one row. */
    bool (*next_chunk)(void *reader, const fl_chunk *previous, fl_chunk *next, bool *found,
                       fl_error *err);

    /* Optional. Warns of how the file was understood; called after opening and deciding. */
    void (*explain)(void *reader, fl_job *job);
    /* Optional. The sheets that --sheet may name; NULL past the last. */
    const char *(*sheet_name)(void *reader, size_t index);
    void (*close)(void *reader);

    /* The decoder may leave out the fields that `wanted`, which it borrows, does not name. */
    void *(*open_decoder)(void *reader, const fl_projection *wanted);
    /* Fills the value, line and written form of row `index` of `chunk`. Reading in order is
     * fastest. The row lives in `arena` and in the decoder, until the next call. */
    bool (*decode)(void *decoder, const fl_chunk *chunk, uint32_t index, fl_arena *arena,
                   fl_row *out, fl_error *err);
    void (*close_decoder)(void *decoder);
    /* Optional, for an input that is far. Adds the ranges that those fields of a chunk need, and
     * returns about how many of their bytes are the chunk's. */
    uint64_t (*find_bytes)(void *reader, const fl_chunk *chunk, const fl_projection *wanted,
                           fl_byte_ranges *out);

    const fl_deciding_ops *deciding; /* optional */
} fl_reader_type;

/* Whether it is the reader of JSON or of JSON Lines, which are one format to a folder. */
static inline bool fl_reads_json(const fl_reader_type *type)
{
    return strncmp(type->name, "json", 4) == 0;
}

/* The formats; NULL past the last. */
const fl_reader_type *fl_reader_at(size_t index);
/* By name or extension in any letter case; an unknown one fails with FL_BAD_USAGE. */
const fl_reader_type *fl_reader_named(const char *name, fl_error *err);
/* By extension, looking past ".gz" and ".zst"; NULL if it names no format. */
const fl_reader_type *fl_reader_for_path(const char *path);
/* By the first bytes, for a pipe or a name that tells nothing; NULL if they tell nothing too. */
const fl_reader_type *fl_reader_for_content(fl_str start);

#endif
