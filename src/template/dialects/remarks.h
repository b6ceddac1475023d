/* What is said of a chat: the texts that `check` must tell apart, and how names are shown. */
#ifndef FL_TEMPLATE_DIALECTS_REMARKS_H
#define FL_TEMPLATE_DIALECTS_REMARKS_H

#include "base/utf8.h"

/* A role, a key or a function's name, cut short for a message. */
static inline fl_str fl_brief_name(fl_str name)
{
    enum { LONGEST = 40 };
    return (fl_str){name.ptr, fl_utf8_offset(name, LONGEST)};
}

#define FL_NO_CALL_IN_VALUE "a `function_call` must hold JSON for one call or a list of them"
#define FL_NO_VALUE "it has `from` but no `value`"
#define FL_NO_TURNS "has no turns"
#define FL_NO_ROLE "a turn has no `role`"
#define FL_NO_KNOWN_ROLE "is none of system, user, assistant and tool"
#define FL_ADDED_BY_ARROW "as Arrow and Parquet add"
#define FL_NO_STOP "so nothing there teaches the model to stop"
#define FL_ENCODED_AGAIN                                                                           \
    "a call's `arguments` are JSON text, which the template encodes a second time; store them as " \
    "an object"
#define FL_NEEDS_OBJECT "a call's `arguments` are JSON text, and this template needs an object"

#endif
