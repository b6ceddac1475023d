/* What the readers of CSV, TSV and sheets share, once they have found a row's cells: the columns'
 * names and types, the cell options, and the warnings. Types are guessed from the first rows, and
 * decided once every row has been seen. */
#ifndef FL_FORMATS_CSV_TABLE_H
#define FL_FORMATS_CSV_TABLE_H

#include "formats/csv/census.h"
#include "formats/text/records.h"

/* Immutable. A better one replaces it. */
typedef struct {
    const fl_schema *schema;
    const fl_column_rule *rules; /* by field */
    bool is_plain;               /* every cell is read as written.h reads it */
} fl_table_types;

typedef struct {
    size_t cell;         /* its place in a row */
    bool is_open;        /* its type may yet change, or be worth a warning */
    bool may_be_grouped; /* in its first rows, every point could mark thousands */
    size_t echoes;       /* of its name among the cells of the first rows */
    fl_census census;
    unsigned other_kinds; /* of its cells in the other splits */
    const char *doubt;    /* that warning, once the types are decided */
} fl_table_column;

/* A reader of cells starts with this. */
typedef struct {
    fl_text_file file; /* a sheet has only its input and its options */
    fl_cell_rules rules;
    size_t width;             /* cells in a row */
    fl_table_column *columns; /* by field */
    size_t count, open_width; /* of fields; of the cells up to the last open column's */
    const fl_table_types *_Atomic types;

    pthread_mutex_t lock; /* over the censuses, and `observed` */
    fl_intern observed;   /* the chunks that they have counted */

    uint64_t titled_line;         /* of a header that is below a title; else 0 */
    _Atomic uint64_t total_line;  /* of the last row, if it seems to sum the others; else 0 */
    size_t unnamed, spaced;       /* columns whose name is missing, or starts with a space */
    size_t padded, numeric_names; /* names with a space at either end, or that are numbers */
    size_t sampled;               /* the first rows, which the types are guessed from */
    fl_arena arena;
} fl_table;

/* A row's cells, of which there are `width`. */
typedef struct {
    const fl_str *cells;
    const fl_cell_form *forms; /* NULL for delimited text */
    fl_place place;
} fl_table_row;

/* For a table that is zero. It must be closed even if this fails. */
FL_MUST_USE bool fl_table_open(fl_table *table, fl_input *input, const fl_read_options *options,
                               fl_error *err);
/* `header` has `width` cells, or is NULL. */
FL_MUST_USE bool fl_table_name(fl_table *table, const fl_str *header, size_t width, fl_error *err);
/* Frees the reader. */
void fl_table_close(void *reader);

/* Evidence is gathered in censuses, one for each field, and then handed over. */
FL_RETURNS_NONNULL fl_census *fl_table_censuses(const fl_table *table);
void fl_table_observe(const fl_table *table, const fl_table_row *row, fl_arena *scratch,
                      fl_census *censuses);
/* Also shows it each of the first rows, which may tell that the header is one of them. */
void fl_table_sample(fl_table *table, const fl_table_row *row);
/* Each frees the censuses: those of the first rows, which may be all; or those of a chunk. */
void fl_table_guess(fl_table *table, fl_census *censuses, bool are_all);
void fl_table_count(fl_table *table, const fl_chunk *chunk, fl_census *censuses);
/* For a file that is to be cut and observed afresh. */
void fl_table_forget(fl_table *table);
/* Whether the types that were guessed are final if every cell fits them, with nothing to tell. */
bool fl_table_is_sure(const fl_table *table);

/* A map of every field. A cell that does not fit a given type fails with FL_BAD_ROW. */
FL_MUST_USE bool fl_table_read(const fl_table *table, const fl_table_types *types,
                               const fl_table_row *row, fl_arena *arena, fl_value *out,
                               fl_error *err);

/* These are for fl_reader_type and fl_deciding_ops. */
const fl_schema *fl_table_schema(void *reader);
void fl_table_explain(void *reader, fl_job *job);
void fl_table_conclude(void *const *readers, size_t count, void *const *others, size_t other_count);
void fl_table_save(void *reader, fl_buf *out);
void fl_table_load(void *reader, fl_loader *from);

#endif
