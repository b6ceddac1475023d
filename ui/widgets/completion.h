/* The words that could finish what is being typed, and the popup that lists them. */
#ifndef UI_WIDGETS_COMPLETION_H
#define UI_WIDGETS_COMPLETION_H

#include "base/alloc.h"
#include "base/arena.h"
#include "ui/widgets/list.h"

typedef struct {
    fl_str text, detail;
} ui_candidate;

/* Zero is closed. */
typedef struct {
    size_t start; /* a candidate replaces the text from here to the caret */
    FL_VEC(ui_candidate) candidates;
    ui_list list;
    fl_arena arena;
} ui_completion;

/* Sets `out->start` and offers candidates, given the text before the caret. */
typedef void ui_completer(void *context, fl_str before, ui_completion *out);

/* Copies both. */
void ui_completion_offer(ui_completion *completion, fl_str text, fl_str detail);
void ui_completion_close(ui_completion *completion);
void ui_completion_free(ui_completion *completion);
/* Draws below the point (x, y) of `area`, or above it if there is more room there. */
void ui_completion_draw(const ui_completion *completion, ui_area area, int x, int y);

/* Completes the whole text as the name of a file. Needs no context. */
ui_completer ui_complete_path;

#endif
