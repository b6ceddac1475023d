/* Screen 4: one cursor in the tokens as text, and in the table of their ids and offsets. */
#ifndef UI_VIEWS_TOKENS_H
#define UI_VIEWS_TOKENS_H

#include "ui/state/screens/tokens.h"
#include "ui/state/session.h"
#include "ui/views/dry_run.h"
#include "ui/views/tokens/text.h"

typedef struct {
    bool in_dry_run; /* that pane has the keys */
    bool is_zoomed;  /* the text has the whole screen */
    fl_unit unit;

    uint64_t row; /* that the window and the cursor belong to */
    ui_list list, rival_list;
    ui_token_pane text, rival_text;
    ui_area table_area;
    ui_notices check_lines;
} ui_tokens_view;

void ui_tokens_draw(ui_tokens_view *view, const ui_tokens_state *state, const ui_session *session,
                    ui_area area);

#endif
