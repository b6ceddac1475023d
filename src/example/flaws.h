/* Labels that do not fit their text. */
#ifndef FL_EXAMPLE_FLAWS_H
#define FL_EXAMPLE_FLAWS_H

#include "example/example.h"

typedef enum { FL_TAGS_LENGTH, FL_TAGS_SEQUENCE, FL_SPAN_MISPLACED, FL_FLAWS } fl_flaw;

/* A bit for each fl_flaw that the row has. */
unsigned fl_example_flaws(const fl_example *example, const fl_value *row);
/* The path of the first labels in the row that have a flaw, or the empty text. */
fl_str fl_flawed_field(const fl_schema *schema, const fl_value *row);

#endif
