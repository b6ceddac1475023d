/* The real terminal, through curses and /dev/tty. There is one, and one thread uses it.
 * It is put back as it was on close, on suspend, on a fatal signal and when memory runs out. */
#ifndef UI_TERM_TERMINAL_H
#define UI_TERM_TERMINAL_H

#include "base/error.h"
#include "ui/term/canvas.h"
#include "ui/term/event.h"

/* `own_terminfo` is NULL, or a folder to try for a terminal that the system does not know. */
FL_MUST_USE bool ui_terminal_open(const char *own_terminfo, fl_error *err);
void ui_terminal_close(void);

void ui_terminal_size(int *width, int *height);
void ui_terminal_show(const ui_canvas *canvas);

/* Sleeps until there is input, a signal or something to read on `wake`, or for `milliseconds`
 * if that is not negative. Returns 0, or the signal that asks the program to end. */
int ui_terminal_wait(int wake, int milliseconds);
/* Never blocks; false if nothing waits. */
bool ui_terminal_read(ui_event *event);

void ui_terminal_repaint(void);
/* Stops the process, and returns when it is continued. */
void ui_terminal_suspend(void);
/* Puts text on the clipboard by OSC 52, which also crosses ssh. */
void ui_terminal_copy(fl_str text);
/* Lends the terminal to $VISUAL or $EDITOR, on this file. */
FL_MUST_USE bool ui_terminal_edit(const char *path, fl_error *err);

#endif
