/* Screen 2: each field's statistics, one field's bars, and its problems. */
#ifndef UI_VIEWS_FIELDS_H
#define UI_VIEWS_FIELDS_H

#include "inspect/stats.h"
#include "ui/state/screens/fields.h"
#include "ui/state/session.h"
#include "ui/views/fields/crosstab.h"
#include "ui/widgets/list.h"
#include "ui/widgets/notices.h"

typedef enum { UI_FIELDS_PANE, UI_BARS_PANE, UI_PROBLEMS_PANE, UI_FIELDS_PANES } ui_fields_pane;

typedef struct {
    const char *label;
    uint64_t count;
    fl_probe probe; /* for its rows */
    bool is_over_limit;
} ui_count_bar;

typedef struct {
    ui_fields_pane pane;
    ui_list lists[UI_PROBLEMS_PANE]; /* of the panes before that one */
    ui_area areas[UI_PROBLEMS_PANE];
    ui_notices findings;
    ui_crosstab_view crosstab; /* in place of the bars and the problems, while there is one */

    bool shows_values; /* even of a field that is no class */

    FL_VEC(ui_count_bar) bars;
    fl_arena arena;
} ui_fields_view;

/* That of the pane which has the keys. */
ui_list *ui_fields_list(ui_fields_view *view);
/* NULL if there is none yet. */
const fl_field_summary *ui_fields_current(const ui_fields_view *view, const ui_fields_state *state);
/* Makes the bars of the field under the cursor. They borrow from the statistics. */
void ui_fields_prepare(ui_fields_view *view, const ui_fields_state *state);
void ui_fields_draw(ui_fields_view *view, const ui_fields_state *state, const ui_session *session,
                    ui_area area);
void ui_fields_free(ui_fields_view *view);

#endif
