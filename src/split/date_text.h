/* Reads one written date, leaving open what only its neighbours can settle. */
#ifndef FL_SPLIT_DATE_TEXT_H
#define FL_SPLIT_DATE_TEXT_H

#include "split/dates.h"

typedef struct {
    enum {
        FL_DATE_CERTAIN,    /* `numbers` are the year, month and day */
        FL_DATE_YEAR_LAST,  /* 03/04/2005 */
        FL_DATE_SHORT_YEAR, /* 03/04/05 */
        FL_DATE_CLOCK_ONLY,
    } form;
    int numbers[3];
    bool dotted;     /* 03.04.2005 */
    int64_t seconds; /* from midnight UTC; a time with no zone counts as UTC */
    int32_t nanoseconds;
} fl_written_date;

bool fl_date_read(fl_str text, fl_written_date *out);
/* A count of seconds that orders dates. False if, read in this order, there is no such day. */
bool fl_date_seconds(const fl_written_date *date, fl_date_order order, int64_t *seconds);

#endif
