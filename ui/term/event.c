#include "ui/term/event.h"

#include <stdio.h>

#include "base/utf8.h"

ui_event ui_key_event(fl_str name)
{
    ui_event event = {.kind = UI_KEY};
    snprintf(event.key, sizeof event.key, "%.*s",
             FL_STR_ARG(fl_str_is(name, " ") ? FL_STR("Space") : name));
    return event;
}

bool ui_key_exists(fl_str name)
{
    static const char named[] =
        "Space Enter Esc Tab S-Tab Backspace Delete Up Down Left Right C-Left C-Right Home End "
        "PgUp PgDn M-b M-f M-d M-Backspace F1 F2 F3 F4 F5 F6 F7 F8 F9 F10 F11 F12";
    /* The other control keys come as Backspace, Tab, Enter and Esc. */
    bool is_control =
        name.len == 2 && name.ptr[0] == '^' && strchr("@ABCDEFGKLNOPQRSTUVWXYZ\\]^_", name.ptr[1]);
    return is_control || fl_utf8_length(name) == 1 || fl_str_word_index(named, name) != FL_NONE;
}

bool ui_is_key(const ui_event *event, const char *keys)
{
    if (event->kind != UI_KEY || !keys)
        return false;
    fl_str rest = fl_cstr(keys), key;
    while (fl_str_next(&rest, ' ', &key))
        if (fl_str_is(key, event->key))
            return true;
    return false;
}

fl_str ui_typed_text(const ui_event *event)
{
    if (event->kind == UI_PASTE)
        return event->text;
    if (ui_is_key(event, "Space"))
        return FL_STR(" ");
    fl_str key = fl_cstr(event->key);
    return event->kind == UI_KEY && fl_utf8_length(key) == 1 ? key : FL_STR("");
}
