/* Keys that were typed ahead, and wait until what they act on is there. */
#ifndef UI_CONTROLLERS_HELD_KEYS_H
#define UI_CONTROLLERS_HELD_KEYS_H

#include "base/alloc.h"
#include "base/arena.h"
#include "ui/term/event.h"

/* Zero is empty. */
typedef struct {
    FL_VEC(ui_event) events;
    size_t next;
    double since; /* when keys began to wait, or 0 */
    fl_arena arena;
} ui_held_keys;

static inline bool ui_has_held_keys(const ui_held_keys *held)
{
    return held->next < held->events.count;
}

static inline void ui_hold_key(ui_held_keys *held, ui_event event)
{
    if (!ui_has_held_keys(held)) {
        fl_arena_reset(&held->arena);
        *held = (ui_held_keys){.since = held->since, .arena = held->arena};
    }
    event.text = event.kind == UI_PASTE ? fl_arena_str(&held->arena, event.text) : event.text;
    FL_ARENA_PUSH(&held->arena, held->events, event);
}

#endif
