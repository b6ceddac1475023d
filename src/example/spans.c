#include "example/spans.h"

size_t fl_find_span(const fl_given_span *span, fl_str text)
{
    if (!span->said || span->said->len == 0)
        return FL_NONE;
    fl_str said = fl_value_str(span->said);
    size_t goal = span->first_byte, after = fl_str_find(text, said, goal), before = FL_NONE;
    size_t reach = after == FL_NONE ? goal : FL_MIN(goal, after - goal);
    /* Matches that overlap are passed over, which keeps the search linear. */
    for (size_t at = goal - reach; (at = fl_str_find(text, said, at)) < goal; at += said.len)
        before = at;
    return before != FL_NONE ? before : after;
}
