/* Screen 1. */
#include "ui/controllers/screens/rows.h"

#include <stdlib.h>

#include "template/template.h"
#include "ui/controllers/asking.h"
#include "ui/controllers/completers.h"
#include "ui/controllers/dialogs/diff.h"
#include "ui/controllers/dialogs/joining.h"
#include "ui/controllers/editing/choosing.h"
#include "ui/controllers/editing/mending.h"
#include "ui/controllers/options.h"
#include "ui/controllers/screens/columns.h"
#include "ui/controllers/screens/fields.h"
#include "ui/controllers/screens/finding.h"
#include "value/json.h"

typedef struct {
    ui_rows_state state;
    ui_rows_view view;
} screen;

ui_rows_state *ui_rows_state_of(const ui_app *app)
{
    return &((screen *)ui_own(app, &ui_rows_screen))->state;
}

ui_rows_view *ui_rows_view_of(const ui_app *app)
{
    return &((screen *)ui_own(app, &ui_rows_screen))->view;
}

static ui_rows_view *view_of(const ui_app *app)
{
    return ui_rows_view_of(app);
}

static void update(ui_app *app)
{
    app->session->height = ui_rows_height(view_of(app), app->canvas.height - 3);
    app->session->page.can_lag =
        !ui_rows_state_of(app)->is_searching && ui_page_fills_table(app->session);
    ui_update_finding(app);
}

static bool take_filter(ui_app *app, ui_choice choice, fl_error *err)
{
    const char *expression = choice.text;
    fl_template *compiled =
        *expression ? fl_template_compile(fl_cstr(expression), FL_JINJA_EXPRESSION, err) : NULL;
    bool ok = !*expression || (compiled && ui_set_option(app, FL_STEP_OPT(where), expression, err));
    fl_template_free(compiled);
    return ok;
}

static void filter(ui_app *app)
{
    ui_ask(app, "Keep rows where", NULL, NULL, ui_complete_expression, take_filter);
}

static void reset(ui_app *app)
{
    fl_recipe *recipe = ui_recipe_copy(app);
    while (fl_recipe_step_count(recipe) > 0)
        fl_recipe_remove_step(&recipe, 0);
    ui_apply(app, recipe);
    ui_set_shown_rows(app->session, NULL);
}

/* A sort that was the last step gives way to this one. */
static void sort(ui_app *app, bool descending)
{
    fl_recipe *recipe = ui_recipe_copy(app);
    size_t last = fl_recipe_step_count(recipe) - 1;
    if (fl_section_get(fl_recipe_step(recipe, last), FL_OPT(sort, sort)))
        fl_recipe_remove_step(&recipe, last);
    ui_recipe_put(&recipe, FL_OPT(sort, sort), fl_buf_cstr(&app->session->field));
    if (descending && app->session->field.len > 0)
        ui_recipe_put(&recipe, FL_OPT(sort, descending), "true");
    ui_apply(app, recipe);
}

static void sort_up(ui_app *app)
{
    sort(app, false);
}

static void sort_down(ui_app *app)
{
    sort(app, true);
}

static void drop_field(ui_app *app)
{
    ui_put_option(app, FL_STEP_OPT(drop), fl_buf_cstr(&app->session->field));
}

/* A list of structs takes two steps, which are undone as one. */
static void unnest(ui_app *app)
{
    const ui_page *page = ui_latest(&app->session->page);
    if (!page)
        return;
    fl_str name = fl_schema_root(page->schema, fl_buf_view(&app->session->field));
    const fl_type *type = fl_schema_field(page->schema, name, 0);
    if (!type || (type->kind != FL_TYPE_LIST && type->kind != FL_TYPE_STRUCT)) {
        ui_say(app, UI_PLAIN, "move to a list or a struct to unnest it");
        return;
    }
    char *field = fl_str_dup(name);
    fl_recipe *recipe = ui_recipe_copy(app);
    if (type->kind == FL_TYPE_LIST)
        ui_recipe_put(&recipe, FL_STEP_OPT(explode), field);
    if (type->kind == FL_TYPE_STRUCT || type->item->kind == FL_TYPE_STRUCT)
        ui_recipe_put(&recipe, FL_STEP_OPT(flatten), field);
    ui_apply(app, recipe);
    free(field);
}

static void copy_value(ui_app *app, const fl_value *value, const char *what)
{
    fl_buf text = {0};
    if (value)
        fl_value_print(value, &text);
    ui_copy(app, fl_buf_view(&text), what);
    fl_buf_free(&text);
}

static void copy_field(ui_app *app)
{
    const ui_node *node = ui_tree_current(&view_of(app)->tree);
    copy_value(app, node ? node->value : NULL, "the value");
}

static void copy_row(ui_app *app)
{
    const fl_page_row *row = ui_row_at(app->session, app->session->row);
    copy_value(app, row ? &row->row.value : NULL, "the row");
}

static void next_pane(ui_app *app)
{
    view_of(app)->pane = (view_of(app)->pane + 1) % UI_ROWS_PANES;
    view_of(app)->is_zoomed = view_of(app)->is_all_table = false;
}

static void fill_screen(ui_app *app)
{
    ui_rows_view *view = view_of(app);
    view->is_all_table = !view->is_all_table || view->is_zoomed;
    view->is_zoomed = false;
    view->pane = UI_TABLE_PANE;
}

static void zoom(ui_app *app)
{
    view_of(app)->is_zoomed = !view_of(app)->is_zoomed;
}

static void next_drawing(ui_app *app)
{
    ui_subject subject = ui_subject_at_hand(app->session);
    if (subject.examples.count == 0)
        ui_say(app, UI_PLAIN,
               "this row is no chat, pair, tagged text, question, image or recording");
    else
        ui_set_field(app->session, ui_inspector_turn(&view_of(app)->inspector, &subject));
}

static void expand(ui_app *app)
{
    view_of(app)->tree.extra_depth = FL_MIN(view_of(app)->tree.extra_depth + 1, 8);
}

static void collapse(ui_app *app)
{
    const ui_page *page = ui_latest(&app->session->page);
    view_of(app)->tree.extra_depth = FL_MAX(view_of(app)->tree.extra_depth - 1, -1);
    if (page)
        ui_set_field(app->session, fl_schema_root(page->schema, fl_buf_view(&app->session->field)));
}

static void prepare(ui_app *app)
{
    ui_rows_prepare(view_of(app), app->session);
}

/* Right goes into a list or object, and left out of it. */
static void move_in_tree(ui_app *app, ui_move where)
{
    ui_tree *tree = &view_of(app)->tree;
    const ui_node *node = ui_tree_current(tree);
    if (!node)
        return;
    if (where == UI_RIGHT && node->value && node->value->kind >= FL_LIST && node->value->len > 0) {
        fl_str first = node->value->kind == FL_LIST ? FL_STR("[0]") : node->value->members->key;
        ui_set_field(
            app->session,
            fl_cstr(fl_arena_format(&tree->arena, "%.*s%s%.*s", FL_STR_ARG(node->path),
                                    node->value->kind == FL_LIST ? "" : ".", FL_STR_ARG(first))));
        return;
    }
    while (where == UI_LEFT && node->depth > 0 &&
           tree->nodes.items[tree->list.cursor].depth >= node->depth)
        tree->list.cursor--;
    ui_list_move(&tree->list, where);
    ui_set_field(app->session, ui_tree_current(tree)->path);
}

static void scroll_value(ui_app *app, ui_move where)
{
    ui_inspector *inspector = &view_of(app)->inspector;
    ui_subject subject = ui_subject_at_hand(app->session);
    ui_pager_move(&inspector->pager, ui_inspector_text(inspector, &subject), where);
}

static void move(ui_app *app, ui_move where)
{
    ui_rows_view *view = view_of(app);
    bool is_sideways = where == UI_LEFT || where == UI_RIGHT;
    ui_stop_finding(app);
    if (view->pane == UI_TREE_PANE && !view->is_zoomed)
        move_in_tree(app, where);
    else if (is_sideways)
        ui_move_column(app, where == UI_RIGHT);
    else if (view->pane == UI_VALUE_PANE || view->is_zoomed)
        scroll_value(app, where);
    else
        ui_move_row(app->session, ui_move_distance(where, (int)app->session->height));
}

static bool handle(ui_app *app, const ui_event *event)
{
    ui_rows_view *view = view_of(app);
    const ui_page *page = ui_latest(&app->session->page);
    if (event->kind < UI_CLICK || !page || view->is_zoomed)
        return false;
    if (ui_area_holds(view->table.area, event->x, event->y)) {
        size_t column = ui_table_column_at(&view->table, event->x);
        uint64_t row = app->session->top + (uint64_t)(event->y - view->table.area.y - 1);
        view->pane = UI_TABLE_PANE;
        if (event->kind == UI_CLICK && column < page->schema->field_count)
            ui_set_field(app->session, page->schema->fields[column].name);
        if (event->kind == UI_CLICK && event->y > view->table.area.y &&
            ui_row_at(app->session, row))
            ui_move_row(app->session, (int64_t)(row - app->session->row));
    } else if (ui_area_holds(view->tree_area, event->x, event->y)) {
        view->pane = UI_TREE_PANE;
        if (ui_list_click(&view->tree.list, view->tree_area, event) && ui_tree_current(&view->tree))
            ui_set_field(app->session, ui_tree_current(&view->tree)->path);
    } else if (ui_area_holds(view->value_area, event->x, event->y)) {
        view->pane = UI_VALUE_PANE;
    }
    return false;
}

static bool back(ui_app *app)
{
    ui_rows_view *view = view_of(app);
    bool was_in = ui_stop_finding(app) || view->is_zoomed || view->pane != UI_TABLE_PANE;
    view->pane = view->is_zoomed ? view->pane : UI_TABLE_PANE;
    view->is_zoomed = false;
    if (was_in || app->session->shown_rows)
        return was_in;
    ui_unlight_matches(app);
    return false;
}

static void draw(ui_app *app, ui_area area)
{
    ui_rows_draw(view_of(app), ui_rows_state_of(app), app->session, area);
}

static void status(ui_app *app, fl_buf *out)
{
    const ui_page *page = ui_latest(&app->session->page);
    const fl_type *type =
        page ? fl_schema_at(page->schema, fl_buf_view(&app->session->field)) : NULL;
    const ui_index_result *index = ui_answer(&app->session->index);
    if (ui_failure(&app->session->page)) {
        fl_buf_text(out, "u undoes the last change; s lists the steps");
    } else if (ui_failure(&app->session->index)) {
        fl_buf_printf(out, "! %s", ui_failure(&app->session->index)->message);
    } else if (ui_rows_state_of(app)->pattern) {
        ui_describe_matches(app, out);
    } else if (index && fl_cstr(index->note).len > 0) {
        fl_buf_printf(out, "! %s", index->note);
    } else if (type) {
        fl_buf_printf(out, ".%s  %s", app->session->field.data, type->item ? "list of " : "");
        fl_type_dtype(type, out);
        fl_buf_text(out, !page->source || fl_source_stores_types(page->source) ||
                                 fl_source_state(fl_stream_source(page->all)).schema_exact
                             ? ""
                             : " (provisional)");
    }
}

static const char *idle_actions(const ui_app *app)
{
    bool hides = view_of(app)->table.columns.hidden > 0;
    if (ui_rows_state_of(app)->pattern)
        return "pane zoom values table unhide";
    return hides ? "find-next show-matches keep-matches pane"
                 : "find-next show-matches keep-matches unhide";
}

static void free_screen(void *own)
{
    screen *self = own;
    ui_free_finding(&self->state);
    ui_rows_free(&self->view);
}

static const ui_action actions[] = {
    {"Tab", "pane", "Go to the next pane", next_pane, "pane"},
    {"Enter z", "zoom", "Read the whole value, wrapped, on the full screen", zoom, "zoom"},
    {"+", "unhide", "Show the hidden columns again", ui_unhide_columns, "unhide"},
    {"/", "find", "Find text or a pattern in any field", ui_find, "find"},
    {"\\", "find-in-field", "Find it in this field", .run = ui_find_in_field},
    {"n", "find-next", "Find the next match", ui_find_next, "next"},
    {"N", "find-previous", "Find the match before", .run = ui_find_previous},
    {"*", "show-matches", "Show only the rows that match, for now", ui_show_matches, "show them"},
    {"=", "keep-matches", "Keep the rows that match, as a step", ui_keep_matches, "keep them"},
    UI_EDITING_ACTIONS,
    {"&", "filter", "Keep the rows for which an expression is true", filter, "filter"},
    {"F", "values", "Show the field's commonest values", ui_show_values, "values"},
    {"Z", "table", "Give the table the whole screen, or take it back", fill_screen, "table"},
    {"|", "column", "Go to a column by part of its name", ui_go_to_column, "column"},
    {"f", "freeze", "Keep the column in sight at the left, or free it", .run = ui_freeze_column},
    {"H", "hide", "Hide the column, from view alone", .run = ui_hide_column},
    {"[", "sort", "Sort by the field", sort_up, "sort"},
    {"]", "sort-descending", "Sort by it, descending", .run = sort_down},
    {"-", "drop-field", "Leave the field out", .run = drop_field},
    {"U", "unnest", "Give a row for each item of the list, and a field for each member",
     .run = unnest},
    {"J", "join", "Add the fields of another dataset, by a key", .run = ui_ask_join},
    {"D", "diff", "Compare the rows with an older version, or with their source",
     .run = ui_open_diff},
    {"r", "reset", "Remove every step", .run = reset},
    {"e", "problem",
     "Go to the next row that is unreadable, has broken tags or spans, or is empty in this field",
     ui_next_problem, "problem"},
    {"E", "previous-problem", "Go to the one before", .run = ui_previous_problem},
    {"v", "view", "Draw the row in another way, or show the value as it is", .run = next_drawing},
    {"t", "mend", "Mend its tags or spans, by selecting words", .run = ui_open_mending},
    {"(", "expand", "Open one more level of the field tree", .run = expand},
    {")", "collapse", "Close one", .run = collapse},
    {"<", "narrow", "Make the column narrower", .run = ui_narrow_column},
    {">", "widen", "Make it wider", .run = ui_widen_column},
    {"y", "copy", "Copy the value", copy_field, "copy"},
    {"Y", "copy-row", "Copy the row as JSON", .run = copy_row},
};

const ui_screen ui_rows_screen = {"Rows",
                                  UI_ACTIONS(actions),
                                  draw,
                                  update,
                                  move,
                                  handle,
                                  back,
                                  .status = status,
                                  .keeps_rows = true,
                                  .idle_actions = idle_actions,
                                  .size = sizeof(screen),
                                  .free = free_screen,
                                  .prepare = prepare};
