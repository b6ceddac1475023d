/* A long-lived child process that is spoken to line by line. */
#ifndef FL_IO_CHILD_H
#define FL_IO_CHILD_H

#include "base/arena.h"
#include "base/error.h"

typedef struct fl_child fl_child;

/* Splits a command into words as a shell would, by spaces, quotes and backslashes, but expands
 * nothing. The list ends with NULL, and lives in `arena`. */
char **fl_command_words(const char *command, fl_arena *arena);

/* Runs the command without a shell. Errors do not name it. */
fl_child *fl_child_start(const char *command, fl_error *err);
/* Sends `request`, and reads into `answer` up to and with a line that is just `last_line`. Fails
 * if the child ends, or is silent for `patience` seconds. */
FL_MUST_USE bool fl_child_ask(fl_child *child, fl_str request, const char *last_line, int patience,
                              fl_buf *answer, fl_error *err);
/* Accepts NULL. */
void fl_child_stop(fl_child *child);

#endif
