/* Standard error during a command: messages, a progress bar on a terminal, and the signals that
 * cancel the work. One job has the console at a time. */
#ifndef FL_CLI_CONSOLE_H
#define FL_CLI_CONSOLE_H

#include "base/buf.h"
#include "base/job.h"

void fl_console_open(fl_job *job, bool quiet);

/* Returns the signal that cancelled the job, or 0. */
int fl_console_close(void);

/* Prints a line after "fieldlens: ", with what could drive a terminal spelt out. */
void fl_say(const char *format, ...) FL_PRINTF(1, 2);
/* Writes to standard output, and empties the buffer. */
FL_MUST_USE bool fl_print(fl_buf *text, fl_error *err);

#endif
