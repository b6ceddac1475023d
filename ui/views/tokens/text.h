/* A row's tokens as wrapped text, with a cursor that is a token's number. */
#ifndef UI_VIEWS_TOKENS_TEXT_H
#define UI_VIEWS_TOKENS_TEXT_H

#include "ui/state/queries/previews.h"
#include "ui/widgets/pager.h"

/* Zero is at the start. */
typedef struct {
    ui_pager pager;
    ui_area area;        /* where it was last drawn */
    ui_sections answers; /* those of a pair that come after the cursor */
    const void *shown;   /* the result that `pager` belongs to; only ever compared */
} ui_token_pane;

/* The ink of a token, without its tint. */
ui_style ui_token_style(const fl_token_map *map, const fl_mapped_token *token);
ui_style ui_fit_style(fl_fit fit);

/* It scrolls to the cursor's token, and gives that `cursor_style` unless this is 0. */
void ui_token_pane_draw(ui_token_pane *pane, const ui_tokens_result *result, size_t cursor,
                        ui_style cursor_style, ui_area area);
/* The whole row on one line: where the loss, the cut and the cursor are. */
void ui_draw_token_overview(const ui_tokens_result *result, size_t cursor, ui_area line);

/* The token that is a line below the cursor, or above it. */
size_t ui_token_on_next_line(const ui_token_pane *pane, const ui_token_text *text, size_t cursor,
                             bool downwards);
/* The token under a point of the canvas, or FL_NONE. */
size_t ui_token_under(const ui_token_pane *pane, const ui_token_text *text, int x, int y);

#endif
