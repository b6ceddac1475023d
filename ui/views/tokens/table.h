/* A row's tokens, one a line, with their ids, offsets and labels. */
#ifndef UI_VIEWS_TOKENS_TABLE_H
#define UI_VIEWS_TOKENS_TABLE_H

#include "inspect/previews/token_map.h"
#include "ui/widgets/list.h"

/* Returns the area of its lines, below the heading. */
ui_area ui_draw_token_table(ui_list *list, const fl_token_map *map, fl_unit unit, bool focused,
                            ui_area area);

#endif
