/* What the user did. Keys go by name, in action tables and in tests alike: a character ("j", "?",
 * "é"), "^N", "M-b", "F1", or one of Space Enter Esc Tab S-Tab Backspace Delete Up Down Left Right
 * C-Left C-Right Home End PgUp PgDn. */
#ifndef UI_TERM_EVENT_H
#define UI_TERM_EVENT_H

#include "base/str.h"

typedef enum { UI_KEY, UI_PASTE, UI_CLICK, UI_WHEEL_UP, UI_WHEEL_DOWN } ui_event_kind;

typedef struct {
    ui_event_kind kind;
    char key[16];
    fl_str text; /* of a paste; lasts until the next event */
    int x, y;    /* of the mouse, on the canvas */
} ui_event;

ui_event ui_key_event(fl_str name);
/* Whether a terminal can send a key of that name. */
bool ui_key_exists(fl_str name);
/* Whether the event is one of these keys, which spaces separate: "j Down". */
bool ui_is_key(const ui_event *event, const char *keys);
/* The text that a key or a paste puts into an editor; empty for any other event. */
fl_str ui_typed_text(const ui_event *event);

#endif
