/* What a file format provides to be written. Every thread turns its chunk of rows into bytes, or
 * into columns, and these are appended to a file in order. */
#ifndef FL_FORMATS_WRITER_H
#define FL_FORMATS_WRITER_H

#include <stdatomic.h>

#include "base/job.h"
#include "io/output.h"
#include "value/row.h"
#include "value/schema.h"

/* For a format that writes more files beside a split's own. */
typedef struct {
    void *context;
    /* `*name` is the new file's, in the same folder. The writer closes the output. */
    fl_output *(*open)(void *context, const fl_output *beside, const char *suffix,
                       const char **name, fl_error *err);
    bool (*commit)(void *context, fl_output *output, uint64_t rows, fl_error *err);
} fl_sibling_files;

/* Shared by all the files of one export; outlives them. */
typedef struct {
    const fl_schema *schema; /* exact if the format `needs_schema` */
    bool guard_formulas;     /* --for-spreadsheet */
    fl_job *job;             /* for warnings */
    atomic_uint *notes;      /* by field of `schema`: what the encoders saw, for `conclude` */
    const fl_sibling_files *siblings;
    bool has_card;   /* which declares the types to whoever reads the folder */
    size_t id_width; /* in bytes, for a format of ids */
} fl_write_options;

/* For a format that stores columns. A `chunk` is one thread's rows for one file, and `writer` is
 * what the format's `open` gave. The file's bytes must not depend on where chunks end. */
typedef struct {
    void *(*open)(void *writer, const fl_write_options *options);
    /* On any thread. After a failure the chunk is only closed. */
    bool (*add_row)(void *chunk, const fl_value *row, fl_error *err);
    /* Optional, as a pair. `cut` runs in order and finds where pages end; `compress` follows on any
     * thread. Both may run beside the `append` of an earlier chunk. */
    void (*cut)(void *writer, void *chunk);
    void (*compress)(void *chunk);
    /* In order. Leaves the chunk empty. */
    bool (*append)(void *writer, void *chunk, fl_error *err);
    void (*close)(void *chunk);
} fl_chunk_ops;

typedef struct {
    const char *name;            /* for --to; also the extension */
    const char *index_extension; /* of a split's own file, if its data is in siblings */
    const char *extension;       /* if it is not the name */
    const char *side_extension;  /* of one sibling, which every file has */
    /* For a format of ids alone: the largest vocabulary whose ids take 16 bits. */
    uint32_t short_vocabulary;
    size_t row_prefix; /* bytes of an encoded row that are not for its file */
    bool needs_schema; /* a pass over the rows comes first, unless the source declares one */
    bool is_binary;
    bool takes_arrays; /* see value/array.h; any other format is given lists in their place */
    unsigned takes;    /* the written forms that it needs no values beside: FL_AS_JSON */

    /* Optional. The types that the rows get in the file; `options` then have those. */
    const fl_schema *(*store)(const fl_schema *schema, fl_arena *arena);

    /* Optional. Before any file exists: warns of each field that will not read back as it was,
     * or refuses rows that the format cannot hold. */
    bool (*check_schema)(const fl_write_options *options, fl_error *err);

    /* Optional. After the last encoder is closed: warns of what only the values could show. */
    void (*conclude)(const fl_write_options *options);

    /* For a format that `datasets` reads. The features that a card must declare for rows of the
     * options' schema, which is the one from before `store`. Warns of what will still come back
     * different. `seen` has the traits of the rows as written, unless the format `needs_schema`. */
    const fl_schema *(*declare)(const fl_write_options *options, const fl_schema *seen,
                                fl_arena *arena);
    /* Optional. Appends the reader's options to a card's config, each line after its break. */
    void (*configure)(const fl_schema *declared, fl_buf *out);

    /* A format has these, or else the three functions below and `append`. */
    const fl_chunk_ops *chunks;

    /* A thread's encoder, which appends a row's bytes to `out`. */
    void *(*open_row_writer)(const fl_write_options *options);
    bool (*write_row)(void *row_writer, const fl_row *row, fl_buf *out, fl_error *err);
    void (*close_row_writer)(void *row_writer); /* optional */

    /* One file. `append` takes whole encoded rows, and the file's bytes must not depend on how
     * they were grouped. The caller commits `output` after `finish`. */
    void *(*open)(fl_output *output, const fl_write_options *options, fl_error *err);
    bool (*append)(void *writer, fl_str encoded, fl_error *err);
    bool (*finish)(void *writer, fl_error *err);
    void (*close)(void *writer);
} fl_writer_type;

/* The formats, in the order that a menu shows them; NULL past the last. */
const fl_writer_type *fl_writer_at(size_t index);
/* By name in any letter case; an unknown one fails with FL_BAD_USAGE and the nearest. */
const fl_writer_type *fl_writer_named(const char *name, fl_error *err);
/* By extension, looking past ".gz" and ".zst"; NULL if it names no format. */
const fl_writer_type *fl_writer_for_path(const char *path);
/* Refuses a name that ends in a kind of packing other than one .gz or .zst. */
FL_MUST_USE bool fl_check_output_packing(const char *path, fl_error *err);
/* Also refuses, unless a format was chosen, the name of one that is not written. */
FL_MUST_USE bool fl_check_output_name(const char *path, bool has_format, fl_error *err);

#endif
