/* The export dialog: its form, what would be written, and what was. */
#ifndef UI_VIEWS_DIALOGS_EXPORT_H
#define UI_VIEWS_DIALOGS_EXPORT_H

#include "base/alloc.h"

#include "recipe/recipe.h"
#include "ui/state/screens/export.h"
#include "ui/widgets/form.h"
#include "ui/widgets/list.h"
#include "ui/widgets/pager.h"
#include "ui/widgets/text.h"

typedef enum {
    UI_SPLIT_LINE,
    UI_THROUGH_LINE,
    UI_TEMPLATE_LINE,
    UI_OPTION_LINE, /* whose value is typed */
    UI_FORMAT_LINE,
    UI_COMPRESS_LINE,
    UI_PATH_LINE,
    UI_BUTTON_LINE
} ui_export_line_kind;

typedef struct {
    ui_export_line_kind kind;
    const char *name; /* of a split, a stage's group or a template */
    const fl_option *option;
} ui_export_line;

typedef struct {
    ui_list list;
    ui_area area;
    FL_VEC(ui_export_line) meanings;
    FL_VEC(ui_form_line) lines;
    bool has_no_split, keeps_place;
    bool has_stages; /* which may leave out more rows than are counted */
    ui_rich outcome; /* of the last export */
    ui_pager pager;  /* of that */
    bool has_failed, report_goes_on;
    fl_arena arena;
} ui_export_view;

void ui_export_draw(ui_export_view *view, const ui_export_state *state, ui_area area);
void ui_export_free(ui_export_view *view);

#endif
