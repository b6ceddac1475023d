/* Screen 4: one cursor in the text, the strip of tokens, and the table of ids and offsets. */
#ifndef UI_VIEWS_TOKENS_H
#define UI_VIEWS_TOKENS_H

#include "inspect/token_map.h"
#include "ui/state/screens/tokens.h"
#include "ui/state/session.h"
#include "ui/views/dry_run.h"
#include "ui/widgets/list.h"
#include "ui/widgets/pager.h"

typedef struct {
    bool in_dry_run; /* that pane has the keys */

    fl_unit unit;

    uint64_t row; /* that the window and the cursor belong to */
    ui_list list;
    ui_area table_area;
    ui_pager pager;

    ui_notices check_lines;

} ui_tokens_view;

void ui_tokens_draw(ui_tokens_view *view, const ui_tokens_state *state, const ui_session *session,
                    ui_area area);

#endif
