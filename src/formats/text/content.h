/* What a file's first bytes say that it is, where that is not what its name says. */
#ifndef FL_FORMATS_TEXT_CONTENT_H
#define FL_FORMATS_TEXT_CONTENT_H

#include "base/error.h"
#include "base/str.h"

/* Refuses the start of a known kind of file that is no plain text. */
FL_MUST_USE bool fl_content_check_kind(fl_str start, fl_error *err);
/* Refuses the start of text in UTF-16 or UTF-32. */
FL_MUST_USE bool fl_content_check_encoding(fl_str start, fl_error *err);

typedef enum {
    FL_LOOKS_PLAIN,
    FL_LOOKS_JSON,
    FL_LOOKS_HTML,
    FL_LOOKS_CONLL,
    FL_LOOKS_TSV,
    FL_LOOKS_CSV,
} fl_look;

/* A guess from the first lines, for messages alone. */
fl_look fl_content_look(fl_str start);
/* Such as "this looks like CSV; to read it so, add --format csv". NULL for FL_LOOKS_PLAIN. */
const char *fl_look_advice(fl_look look);

#endif
