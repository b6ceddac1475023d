#include "ui/controllers/screens/columns.h"

#include "ui/controllers/asking.h"
#include "ui/controllers/screens/rows.h"

#define WIDTH_STEP 4

static ui_table *table_of(const ui_app *app)
{
    return &ui_rows_view_of(app)->table;
}

/* Brings the table up to date. NULL if it has no column. */
static const fl_schema *schema_of(ui_app *app)
{
    const ui_page *page = ui_latest(&app->session->page);
    ui_table_prepare(table_of(app), app->session);
    return page && page->schema->field_count > 0 ? page->schema : NULL;
}

static void go_to_place(ui_app *app, const fl_schema *schema, size_t place)
{
    const ui_columns *columns = &table_of(app)->columns;
    if (place < columns->order.count)
        ui_set_field(app->session, schema->fields[columns->order.items[place]].name);
}

void ui_move_column(ui_app *app, bool rightwards)
{
    const fl_schema *schema = schema_of(app);
    const ui_table *table = table_of(app);
    if (!schema)
        return;
    size_t place = ui_columns_place(&table->columns, table->field),
           nearest = table->columns.order.items[place];
    /* From a hidden column, the nearest may already be one step that way. */
    bool has_moved = rightwards ? nearest > table->field : nearest < table->field;
    go_to_place(app, schema, has_moved ? place : rightwards ? place + 1 : place - 1);
}

static bool take_column(ui_app *app, ui_choice choice, fl_error *err)
{
    (void)err;
    ui_column_choose(&table_of(app)->columns, fl_cstr(choice.text))->is_hidden = false;
    ui_set_field(app->session, fl_cstr(choice.text));
    return true;
}

void ui_go_to_column(ui_app *app)
{
    const fl_schema *schema = schema_of(app);
    fl_arena arena = {0};
    fl_buf detail = {0};
    if (schema)
        ui_menu(app, "Go to the column", false, take_column);
    for (size_t i = 0; schema && i < schema->field_count; i++, detail.len = 0) {
        const fl_field *field = &schema->fields[i];
        ui_column_choice choice = ui_column_choice_of(&table_of(app)->columns, field->name);
        fl_buf_text(&detail, field->type->item ? "list of " : "");
        fl_type_dtype(field->type, &detail);
        fl_buf_text(&detail, choice.is_hidden ? ", hidden" : choice.is_frozen ? ", frozen" : "");
        ui_menu_add(app, fl_arena_str(&arena, field->name).ptr, fl_buf_cstr(&detail), NULL);
    }
    fl_buf_free(&detail);
    fl_arena_free(&arena);
}

void ui_freeze_column(ui_app *app)
{
    const fl_schema *schema = schema_of(app);
    if (!schema)
        return;
    fl_str name = schema->fields[table_of(app)->field].name;
    ui_column_choice *choice = ui_column_choose(&table_of(app)->columns, name);
    choice->is_frozen = !choice->is_frozen;
    choice->is_hidden = false;
    ui_say(app, UI_PLAIN, "%.*s %s", FL_STR_ARG(name),
           choice->is_frozen ? "stays at the left; f frees it" : "scrolls again");
}

void ui_hide_column(ui_app *app)
{
    const fl_schema *schema = schema_of(app);
    ui_table *table = table_of(app);
    if (!schema)
        return;
    size_t place = ui_columns_place(&table->columns, table->field);
    fl_str name = schema->fields[table->field].name;
    if (table->columns.order.count == 1) {
        ui_say(app, UI_PLAIN, "the last column stays");
        return;
    }
    ui_column_choose(&table->columns, name)->is_hidden = true;
    ui_columns_arrange(&table->columns, schema);
    go_to_place(app, schema, FL_MIN(place, table->columns.order.count - 1));
    ui_say(app, UI_PLAIN, "hid %.*s, from view alone; + shows it", FL_STR_ARG(name));
}

void ui_unhide_columns(ui_app *app)
{
    ui_columns_unhide(&table_of(app)->columns);
}

static void resize(ui_app *app, int columns)
{
    const fl_schema *schema = schema_of(app);
    if (schema)
        ui_table_widen(table_of(app), schema, columns);
}

void ui_narrow_column(ui_app *app)
{
    resize(app, -WIDTH_STEP);
}

void ui_widen_column(ui_app *app)
{
    resize(app, WIDTH_STEP);
}
