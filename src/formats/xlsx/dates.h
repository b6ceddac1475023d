/* A sheet stores a date as a count of days. Only the cell's number format tells it from a number.
 */
#ifndef FL_FORMATS_XLSX_DATES_H
#define FL_FORMATS_XLSX_DATES_H

#include "base/arena.h"

typedef enum {
    FL_SHOWS_NUMBER = 0,
    FL_SHOWS_DATE = 1,
    FL_SHOWS_TIME = 2,
    FL_SHOWS_BOTH = FL_SHOWS_DATE | FL_SHOWS_TIME,
    FL_SHOWS_ELAPSED, /* hours past 24 too */
    FL_SHOWS_EITHER,  /* it depends on the locale, so the value decides */
} fl_shows;

fl_shows fl_format_shows(fl_str code);
/* For a format that a workbook names by number alone. */
fl_shows fl_builtin_shows(uint64_t id);

/* The count of days for ISO 8601 text, which a strict workbook stores in its place. */
bool fl_days_of_text(fl_str text, bool from_1904, double *out);
/* ISO 8601 text, to the millisecond; empty if the count is no date. Sets `*hides` if the count has
 * a time or a day that the format does not show. */
fl_str fl_days_as_text(double days, fl_shows shows, bool from_1904, fl_arena *arena, bool *hides);

#endif
