/* Turns what curses reads into events. For terminal.c alone. */
#ifndef UI_TERM_INPUT_H
#define UI_TERM_INPUT_H

#include "base/buf.h"
#include "ui/term/event.h"

void ui_input_start(void);
/* The text of a paste is kept in `pasted`. */
bool ui_input_read(ui_event *event, fl_buf *pasted);

#endif
