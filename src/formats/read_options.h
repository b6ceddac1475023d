/* How files are to be read: what the user's flags and a dataset's card say. */
#ifndef FL_FORMATS_READ_OPTIONS_H
#define FL_FORMATS_READ_OPTIONS_H

#include "base/job.h"
#include "io/document.h"
#include "io/file.h"
#include "value/schema.h"

typedef enum { FL_BY_LINE, FL_BY_PARAGRAPH, FL_BY_DOCUMENT } fl_sample_by;

typedef struct {
    const char *format;     /* NULL: by the file's extension */
    const char *encoding;   /* NULL: UTF-8 */
    const char *delimiter;  /* as typed; NULL: detected */
    const char *doc_field;  /* CoNLL: a field for each sentence's document number */
    const char *json_key;   /* JSON: the member of the top object that holds the rows */
    fl_sample_by sample_by; /* text: what a row is */
    bool keep_linebreaks;   /* text: a line keeps its end */
    fl_names columns;       /* Parquet: just these, in this order; none means all */
    /* The folder's features, or NULL. The source casts rows to them. A reader of cells gives
     * the text of a column that they declare as text, class names or JSON. */
    const fl_schema *declared;
    bool no_header;
    bool no_infer;
    bool no_quotes;
    bool skip_bad_rows; /* whole-file passes go on past FL_BAD_ROW */
} fl_read_options;

/* A copy that borrows nothing but `declared`. */
fl_read_options fl_read_options_copy(const fl_read_options *options, fl_arena *arena);

#endif
