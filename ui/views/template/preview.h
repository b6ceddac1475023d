/* What a template makes of one row. */
#ifndef UI_VIEWS_TEMPLATE_PREVIEW_H
#define UI_VIEWS_TEMPLATE_PREVIEW_H

#include "inspect/previews/preview.h"
#include "inspect/previews/token_map.h"
#include "ui/widgets/pager.h"

/* Behind what comes from the row, and behind the {{ }} that prints it. */
#define UI_SUBSTITUTED UI_TINT_CLASS

/* Zero is empty. */
typedef struct {
    ui_rich shown;
    ui_pager pager;
} ui_preview_pane;

/* `map` is NULL until the tokens are known. `area` lies inside `frame`. */
void ui_preview_draw(ui_preview_pane *pane, const fl_prompt_preview *preview,
                     const fl_token_map *map, ui_area area, ui_area frame);

#endif
