/* How the rows in sight were reached, in words: lang = ja › stars = 5 › --sort date. */
#ifndef UI_VIEWS_ROWS_TRAIL_H
#define UI_VIEWS_ROWS_TRAIL_H

#include "ui/state/session.h"

/* Appends nothing for all rows in their file's order. */
void ui_describe_trail(const ui_session *session, fl_buf *out);
/* Drops its first steps until it fits, since the last say most. */
void ui_shorten_trail(fl_buf *trail, int width);

#endif
