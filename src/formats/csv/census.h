/* What the cells of a column look like: the evidence for its type and, where a few cells make it
 * text, which those are and what would mend them. */
#ifndef FL_FORMATS_CSV_CENSUS_H
#define FL_FORMATS_CSV_CENSUS_H

#include "formats/csv/rules.h"

typedef struct fl_misfits fl_misfits;

/* Zero has seen nothing. The order in which cells are added or merged does not matter. */
typedef struct {
    unsigned kinds; /* FL_CELL bits */
    uint64_t fits;  /* cells that are numbers or bools */
    fl_misfits *misfits;
    /* Floats such as 1.200, and any other, where commas may be decimal marks. Never merged. */
    bool grouped, has_fraction;
} fl_census;

typedef struct {
    uint64_t row, line;
} fl_place;

void fl_census_add(fl_census *census, const fl_cell_rules *rules, fl_str cell, fl_cell_form form,
                   fl_place place);

/* The same for a padded cell of delimited text, under plain rules. */
static inline void fl_census_add_padded(fl_census *census, const fl_cell_rules *rules,
                                        fl_str padded, fl_place place)
{
    unsigned kind = fl_csv_kind(padded);
    if (FL_UNLIKELY(kind == FL_CELL_TEXT)) {
        fl_census_add(census, rules, padded, FL_WRITTEN, place);
        return;
    }
    census->kinds |= kind;
    census->fits += kind != 0;
}

/* Of two first misfits, `to` keeps its own if `from` is of a later file. */
void fl_census_merge(fl_census *to, const fl_census *from, bool is_later);
/* Whether words outnumber all else by more than `margin`, or there are codes such as 007. */
bool fl_census_is_prose(const fl_census *census, uint64_t margin);
/* If the column is text for a cause that a flag would mend, appends the cause and the flag. */
bool fl_census_explain(const fl_census *census, const fl_cell_rules *rules, fl_str name,
                       fl_buf *out);
/* Leaves it empty. */
void fl_census_clear(fl_census *census);

#endif
