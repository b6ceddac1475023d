/* What the cell options do to one cell. It is trimmed, then matched against the nulls, then
 * typed. */
#ifndef FL_FORMATS_CSV_RULES_H
#define FL_FORMATS_CSV_RULES_H

#include "formats/csv/types.h"
#include "formats/read_options.h"

/* A sheet says what each cell holds. In delimited text, only the spelling tells. */
typedef enum { FL_WRITTEN, FL_STORED_TEXT, FL_STORED_VALUE } fl_cell_form;

/* How numbers are spelt. Each is one character, and `thousands` may be empty. */
typedef struct {
    fl_str decimal, thousands;
} fl_number_marks;

typedef struct {
    const fl_cell_options *options;
    fl_number_marks marks;
    bool has_marks;        /* other than a decimal point alone */
    bool guesses_commas;   /* a column may turn out to have decimal commas */
    bool keeps_empty;      /* an empty cell is text */
    bool is_plain;         /* a cell is just what fl_csv_classify says */
    uint64_t null_lengths; /* a bit for each, modulo 64 */
} fl_cell_rules;

/* How one column is read. */
typedef struct {
    const fl_type *given; /* by a flag or a card; NULL if the cells decide */
    bool is_declared;     /* by a card */
    bool is_unsigned;
    bool has_commas; /* for decimals, as the cells showed */
} fl_column_rule;

/* Borrows the options. Fails if one of them is malformed. */
FL_MUST_USE bool fl_cell_rules_init(fl_cell_rules *rules, const fl_read_options *options,
                                    fl_error *err);
fl_column_rule fl_column_rule_for(const fl_read_options *options, fl_str name,
                                  const fl_type *declared);

/* Removes white space from both ends, no-break and ideographic spaces too. */
fl_str fl_cell_trim(fl_str cell);
bool fl_cell_is_usual_null(fl_str cell);
/* The FL_CELL kind of a cell that is a number under these marks, or else 0. */
unsigned fl_cell_marked_kind(fl_str cell, fl_number_marks marks);

/* The FL_CELL kinds that a cell adds to its column's evidence. Trims `*cell` if that is asked. */
unsigned fl_cell_kind(const fl_cell_rules *rules, fl_str *cell, fl_cell_form form);
/* False if the cell does not fit a type that was given. One that does not fit a type that is still
 * a guess stays text. */
bool fl_cell_read(const fl_cell_rules *rules, const fl_column_rule *column, const fl_field *field,
                  fl_str cell, fl_cell_form form, fl_arena *arena, fl_member *out);
/* Whether the rules surely leave a padded cell as written.h would read it. */
bool fl_cell_is_as_written(const fl_cell_rules *rules, const fl_column_rule *column,
                           const fl_type *type, fl_str padded);

#endif
