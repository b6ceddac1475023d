/* How files are to be read: what the user's flags and a dataset's card say. */
#ifndef FL_FORMATS_READ_OPTIONS_H
#define FL_FORMATS_READ_OPTIONS_H

#include "base/job.h"
#include "io/document.h"
#include "io/file.h"
#include "value/schema.h"

typedef enum { FL_BY_LINE, FL_BY_PARAGRAPH, FL_BY_DOCUMENT } fl_sample_by;

#define FL_TABLE_FORMATS "csv tsv xlsx"

/* For the cells of CSV, TSV and sheets. */
typedef struct {
    fl_names nulls;
    fl_names types;                  /* each as typed: "age=int" */
    const char *decimal, *thousands; /* as typed, or NULL */
    uint64_t skip_rows;              /* below the header */
    bool trim;
    /* Only a card sets the rest. */
    fl_names trues, falses;
    bool nulls_are_listed; /* so `NA` is not null even in a column that is declared as numbers */
    bool keeps_empty;      /* an empty cell is text */
} fl_cell_options;

/* What only a card says of a delimited file. */
typedef struct {
    fl_names names;       /* of the columns, in place of any header's */
    fl_names used;        /* the columns to read, by name or number; none means all */
    uint64_t lines_above; /* passed over first, blank or not */
    uint64_t rows_above;  /* then these, up to the header */
    bool places_header;   /* so no title is looked for */
    bool numbers_columns; /* columns without names are 0, 1, ... */
    bool keeps_blank_lines;
    bool skips_spaces; /* after a delimiter */
    bool single_quotes;
    bool backslash_escapes;
    char comment; /* starts one; 0 for none */
} fl_csv_options;

typedef struct {
    const char *format;     /* NULL: by the file's extension */
    const char *encoding;   /* NULL: UTF-8 */
    const char *delimiter;  /* as typed; NULL: detected */
    const char *doc_field;  /* CoNLL: a field for each sentence's document number */
    const char *hash_lines; /* CoNLL: "comments" or "tokens"; NULL: detected */
    const char *json_key;   /* JSON: the member of the top object that holds the rows */
    const char *orient;     /* JSON: pandas' word for the shape of a table; NULL: detected */
    fl_sample_by sample_by; /* text: what a row is */
    bool keep_linebreaks;   /* text: a line keeps its end */
    bool has_sample_by;     /* from the flag, which wins over a card */
    fl_names columns;       /* Parquet: just these; none means all */
    const char *sheet;      /* NULL: the workbook's first */
    fl_cell_options cells;
    fl_csv_options csv;
    /* The folder's features, or NULL. The source casts rows to them. A reader of cells gives
     * the text of a column that they declare as text, class names or JSON. */
    const fl_schema *declared;
    uint64_t header_line; /* from 1; with `no_header`, the first row's. 0: found */
    bool no_header;
    bool no_infer;
    bool no_quotes;
    bool skip_bad_rows; /* whole-file passes go on past FL_BAD_ROW */
} fl_read_options;

/* One use of --type. The field is empty if there is no "=". */
typedef struct {
    fl_str field, type;
} fl_given_type;

fl_given_type fl_cell_type_at(const fl_cell_options *cells, size_t index);
/* The type that --type last gave the field, as typed; else empty. */
fl_str fl_cell_type_of(const fl_cell_options *cells, fl_str field);

static inline bool fl_cell_type_is_given(const fl_cell_options *cells, fl_str field)
{
    return fl_cell_type_of(cells, field).len > 0;
}

/* The cells that pandas takes for null, the empty one first. Ends with NULL. */
extern const char *const fl_usual_nulls[];

/* Warns of each flag that means nothing to the reader of this name. */
void fl_read_options_explain(const fl_read_options *options, const char *format, fl_job *job);

/* A copy that borrows nothing but `declared`. */
fl_read_options fl_read_options_copy(const fl_read_options *options, fl_arena *arena);

#endif
