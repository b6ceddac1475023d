/* The rows of one split of a dataset, over all of its files. Threads share a source, and each
 * has its own cursor. The index of chunks grows on demand, so opening costs the same at any
 * size. Calls that take an error may block: on the screens, make them from a job. */
#ifndef FL_DATASET_SOURCE_H
#define FL_DATASET_SOURCE_H

#include "base/job.h"
#include "dataset/declared.h"
#include "formats/reader.h"
#include "value/row.h"
#include "value/schema.h"

typedef struct fl_source fl_source;
typedef struct fl_cursor fl_cursor;

typedef struct {
    uint64_t rows;     /* indexed so far */
    double fraction;   /* of the bytes; negative if their end is unknown */
    bool indexed;      /* `rows` is final */
    bool has_types;    /* rows now decode as they always will */
    bool schema_exact; /* the schema covers every row */
    unsigned revision; /* changes when the rows or the schema do, as when types are decided */
} fl_source_status;

/* Borrows the paths, the options and what is in `declared`, which may be NULL. */
fl_source *fl_source_open(const char *const *paths, size_t count, const fl_read_options *options,
                          const fl_declared *declared, fl_job *job, fl_error *err);
/* Accepts NULL. */
void fl_source_close(fl_source *source);

/* The sources of a dataset's splits. `open` gives NULL for one that cannot be opened. */
typedef struct {
    size_t count;
    fl_source *(*open)(void *context, size_t split);
    void *context;
} fl_peers;

/* Makes its types agree with the other splits': stored types now, and a table's columns when they
 * are decided. Call it once, before any rows are read. */
void fl_source_agree(fl_source *source, fl_peers peers, fl_job *job);

/* Whether the files name their fields, so that no row can add one. */
bool fl_source_has_header(const fl_source *source);
bool fl_source_stores_types(const fl_source *source);
bool fl_source_skips_bad_rows(const fl_source *source);
/* The sheets of the first file, if it is a workbook; NULL past the last. */
const char *fl_source_sheet_name(const fl_source *source, size_t index);
/* The one of those that is read, or NULL. */
const char *fl_source_sheet(const fl_source *source);

/* Never blocks. */
fl_source_status fl_source_state(fl_source *source);
/* Never blocks. It may be replaced by a better one, but lives as long as the source. */
const fl_schema *fl_source_schema(fl_source *source);

/* Each of these three does its work once, and is safe beside cursors and beside the others. */

/* Counts the rows. */
FL_MUST_USE bool fl_source_index(fl_source *source, fl_job *job, fl_error *err);
/* Decides what needs the whole file: a CSV column's type, a TSV's quoting. Until then rows are
 * provisional. Immediate for other formats. */
FL_MUST_USE bool fl_source_decide_types(fl_source *source, fl_job *job, fl_error *err);
/* Decides types, and makes the schema exact, which for JSON reads every row. */
FL_MUST_USE bool fl_source_infer_schema(fl_source *source, fl_job *job, fl_error *err);

/* Whether its files store their types, and none widens the first's. It reads every footer. */
bool fl_source_keeps_schema(fl_source *source, fl_job *job);

/* Warns of how the files after the first were understood, as far as they have been opened. Call it
 * after a pass. */
void fl_source_explain(fl_source *source, fl_job *job);

/* Whether a reading of every row can stand in for deciding, if each value has its field's type. */
bool fl_source_can_be_confirmed(fl_source *source);
/* Takes the guessed types as decided, after such a reading. Not safe beside any other use of the
 * source. */
void fl_source_confirm(fl_source *source, fl_job *job);

/* What those three found, for another process. False if the files are not all indexed and decided,
 * or have an index of their own. Neither is safe beside any other use of the source. */
bool fl_source_save(fl_source *source, fl_buf *out);
FL_MUST_USE bool fl_source_load(fl_source *source, fl_loader *from, fl_error *err);

typedef struct {
    uint64_t first_row;
    uint64_t rows;   /* 0 only past the last chunk */
    double fraction; /* of the source, up to this chunk's end; negative if unknown */
} fl_extent;

/* The rows of chunk `index`, which is a thread's unit of work. */
FL_MUST_USE bool fl_source_chunk(fl_source *source, size_t index, fl_extent *out, fl_error *err);
/* Where the chunk that holds a row ends. The row must have been read. Never blocks. */
uint64_t fl_source_chunk_end(fl_source *source, uint64_t row);
/* Promises that no row before chunk `index` is read again, so that a spool can drop them. */
void fl_source_discard(fl_source *source, size_t index);
/* Appends where a row is, for a message: "train.csv: line 7", "a.parquet: row 6". */
void fl_source_locate(fl_source *source, const fl_row *row, fl_buf *out);

/* Borrows `source` and the names in `wanted`. A row may hold more fields than those. */
FL_RETURNS_NONNULL fl_cursor *fl_cursor_open(fl_source *source, fl_projection wanted);
/* Decodes row `number`, or sets `*found` to false past the last. The row lives in `arena` and
 * in the cursor, until the next read. Errors name the file and the line. After FL_BAD_ROW the
 * other rows can still be read, and `out` has the row's number and line. */
FL_MUST_USE bool fl_cursor_read(fl_cursor *cursor, uint64_t number, fl_arena *arena, fl_row *out,
                                bool *found, fl_error *err);
/* Accepts NULL. */
void fl_cursor_close(fl_cursor *cursor);

#endif
