#include "ui/views/rows/tree.h"

#include <stdlib.h>

#include "base/number.h"
#include "ui/term/glyph.h"
#include "ui/views/examples/cells.h"
#include "ui/views/values.h"

/* Of a long list, the tree has this many items around the cursor. */
#define ITEMS_AT_ONCE 400

static bool leads_to(fl_str path, fl_str goal)
{
    return fl_str_starts(goal, path) &&
           (goal.len == path.len || goal.ptr[path.len] == '.' || goal.ptr[path.len] == '[');
}

static void add_node(ui_tree *tree, ui_node node, fl_str goal)
{
    const fl_value *value = node.value;
    bool on_way = leads_to(node.path, goal);
    node.is_open = value && value->kind >= FL_LIST && value->len > 0 &&
                   (node.depth <= tree->extra_depth || (on_way && goal.len > node.path.len));
    if (on_way)
        tree->list.cursor = tree->nodes.count;
    tree->columns += node.depth == 0;
    node.column = node.depth == 0 ? node.name : node.column;
    FL_PUSH(tree->nodes, node);
    if (!node.is_open)
        return;
    size_t first = 0, count = value->len;
    if (value->kind == FL_LIST) {
        size_t wanted = on_way && goal.len > node.path.len
                            ? strtoull(goal.ptr + node.path.len + 1, NULL, 10)
                            : 0;
        first = wanted < count ? wanted - FL_MIN(wanted, ITEMS_AT_ONCE / 2) : 0;
        count = FL_MIN(count, first + (on_way ? ITEMS_AT_ONCE : ITEMS_AT_ONCE / 4));
    }
    for (size_t i = first; i < count; i++) {
        bool is_item = value->kind == FL_LIST;
        fl_str name =
            is_item ? fl_cstr(fl_arena_format(&tree->arena, "[%zu]", i)) : value->members[i].key;
        add_node(
            tree,
            (ui_node){name,
                      fl_cstr(fl_arena_format(&tree->arena, "%.*s%s%.*s", FL_STR_ARG(node.path),
                                              is_item ? "" : ".", FL_STR_ARG(name))),
                      is_item ? &value->items[i] : &value->members[i].value,
                      is_item ? (node.type ? node.type->item : NULL)
                              : fl_schema_field(node.type, name, i),
                      .depth = node.depth + 1, .column = node.column},
            goal);
    }
}

void ui_tree_build(ui_tree *tree, const fl_schema *schema, const fl_value *row, fl_str path)
{
    size_t found = 0;
    tree->nodes.count = tree->columns = tree->list.cursor = 0;
    fl_arena_reset(&tree->arena);
    for (size_t i = 0; i < schema->field_count; i++) {
        fl_str name = schema->fields[i].name;
        const fl_value *value = fl_map_near(row, name, found);
        found += value != NULL;
        add_node(tree, (ui_node){name, name, value, .type = schema->fields[i].type}, path);
    }
    /* The schema of JSON rows is a guess until they have all been read. */
    for (size_t i = 0; found < row->len && i < row->len; i++)
        if (!fl_schema_field(schema, row->members[i].key, i))
            add_node(tree,
                     (ui_node){row->members[i].key, row->members[i].key,
                               .value = &row->members[i].value},
                     path);
    ui_list_fit(&tree->list, tree->nodes.count, tree->list.height);
}

const ui_node *ui_tree_current(const ui_tree *tree)
{
    return tree->list.cursor < tree->nodes.count ? &tree->nodes.items[tree->list.cursor] : NULL;
}

void ui_tree_draw(ui_tree *tree, ui_lighting lighting, ui_area area, bool focused)
{
    ui_list *list = &tree->list;
    fl_buf text = {0};
    int names = 0;
    ui_list_fit(list, tree->nodes.count, area.height);
    for (size_t i = list->top; i < ui_list_end(list); i++)
        names = FL_MAX(names, 2 * tree->nodes.items[i].depth +
                                  ui_text_width(tree->nodes.items[i].name, area.width));
    names = FL_MIN(names + 2, area.width / 2);
    for (size_t i = list->top; i < ui_list_end(list); i++) {
        const ui_node *node = &tree->nodes.items[i];
        int y = (int)(i - list->top), x = FL_MIN(2 * node->depth, names / 2);
        bool holds = node->value && node->value->kind >= FL_LIST && node->value->len > 0;
        ui_put(area, x + 1, y, UI_DIM, fl_cstr(node->is_open ? "▾" : holds ? "▸" : ""));
        ui_put(ui_inside(area, 0, y, names, 1), x + 2, 0, UI_PLAIN, node->name);
        ui_put(area, names + 1, y, UI_DIM, fl_cstr(ui_value_kind(node->value)));
        text.len = 0;
        if (node->value && node->is_open)
            fl_buf_printf(&text, "%s %s%s", fl_grouped(node->value->len).text,
                          node->value->kind == FL_LIST ? "item" : "field",
                          fl_plural(node->value->len));
        ui_style style = node->is_open ? UI_DIM
                         : ui_turn_brief(node->value, 4 * (size_t)area.width, &text)
                             ? UI_PLAIN
                             : ui_field_brief(node->name, node->value, node->type,
                                              4 * (size_t)area.width, &text);
        ui_put_lit(ui_inside(area, 0, y, area.width, 1), names + 8, style, fl_buf_view(&text),
                   node->is_open ? NULL : node->value, ui_pattern_in(lighting, node->column));
        if (i == list->cursor)
            ui_draw_cursor(area, y, focused);
    }
    ui_list_more(list, area);
    fl_buf_free(&text);
}

void ui_tree_free(ui_tree *tree)
{
    free(tree->nodes.items);
    fl_arena_free(&tree->arena);
}
