/* Screen 3: the template's editor, its preview on the row at hand, and the check of all rows. */
#ifndef UI_VIEWS_TEMPLATE_H
#define UI_VIEWS_TEMPLATE_H

#include "template/template.h"
#include "ui/state/screens/template.h"
#include "ui/state/session.h"
#include "ui/views/dry_run.h"
#include "ui/views/template/preview.h"
#include "ui/widgets/editor.h"

typedef enum { UI_EDITOR_PANE, UI_PREVIEW_PANE, UI_CHECK_PANE, UI_TEMPLATE_PANES } ui_template_pane;

typedef struct {
    ui_template_pane pane;
    bool is_editing;
    ui_editor editor;
    ui_area editor_area;

    ui_preview_pane previews[2]; /* the second is the rival's */
    ui_notices check_lines;
} ui_template_view;

fl_dialect ui_template_dialect(const fl_recipe *recipe);
void ui_template_draw(ui_template_view *view, const ui_template_state *state,
                      const ui_session *session, ui_area area);
void ui_template_free(ui_template_view *view);

#endif
