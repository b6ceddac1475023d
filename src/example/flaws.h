/* Labels that do not fit their text, and chats that are out of shape. */
#ifndef FL_EXAMPLE_FLAWS_H
#define FL_EXAMPLE_FLAWS_H

#include "example/example.h"
#include "template/dialects/faults.h"

typedef enum { FL_TAGS_LENGTH, FL_TAGS_SEQUENCE, FL_SPAN_MISPLACED, FL_FLAWS } fl_flaw;

/* A bit for each fl_flaw that the row has. */
unsigned fl_example_flaws(const fl_example *example, const fl_value *row);
/* It has no faults unless the example is the chat or the pair that a trainer would read. */
fl_examined_chat fl_examine_example(const fl_example *example, const fl_schema *schema,
                                    const fl_value *row, fl_arena *arena);
/* The path of the first labels or turns in the row that have a flaw, or the empty text. */
fl_str fl_flawed_field(const fl_schema *schema, const fl_value *row);

#endif
