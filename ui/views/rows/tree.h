/* A row's fields as a tree. */
#ifndef UI_VIEWS_ROWS_TREE_H
#define UI_VIEWS_ROWS_TREE_H

#include "base/alloc.h"
#include "base/str.h"
#include "ui/views/rows/matches.h"
#include "ui/widgets/list.h"
#include "value/schema.h"
#include "value/value.h"

typedef struct {
    fl_str name, path;
    const fl_value *value; /* NULL if absent */
    const fl_type *type;   /* may be NULL */
    int depth;
    bool is_open;
    fl_str column; /* the name of the node of depth 0 that it is in */
} ui_node;

/* Zero has the lists and objects at the top open. */
typedef struct {
    FL_VEC(ui_node) nodes;
    size_t columns; /* the nodes of depth 0 */
    ui_list list;
    int extra_depth; /* how many more levels are open */
    fl_arena arena;
} ui_tree;

/* Lists the nodes, which borrow from the row, and puts the cursor on `path` or the nearest above.
 */
void ui_tree_build(ui_tree *tree, const fl_schema *schema, const fl_value *row, fl_str path);
/* NULL if there is none. */
const ui_node *ui_tree_current(const ui_tree *tree);
void ui_tree_draw(ui_tree *tree, ui_lighting lighting, ui_area area, bool focused);
void ui_tree_free(ui_tree *tree);

#endif
