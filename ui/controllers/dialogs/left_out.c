#include "ui/controllers/dialogs/left_out.h"

#include "ui/views/dialogs/left_out.h"
#include "value/json.h"

#define FIRST_ROWS 1000

typedef struct {
    ui_query rows;
    size_t step, most;
    ui_left_out_view view;
} dialog;

static dialog *own(const ui_app *app)
{
    return ui_own(app, &ui_left_out_dialog);
}

void ui_show_left_out(ui_app *app, size_t step)
{
    dialog *self = own(app);
    ui_query_drop(&self->rows);
    self->step = step;
    self->most = FIRST_ROWS;
    self->view.list = (ui_list){0};
    app->dialog = &ui_left_out_dialog;
}

/* More are read when the cursor comes to the last. */
static void update(ui_app *app)
{
    dialog *self = own(app);
    const ui_left_out_result *result = ui_latest(&self->rows);
    if (result)
        ui_list_fit(&self->view.list, result->found.rows.count, self->view.list.height);
    if (result && result->found.has_more && self->view.list.cursor + 1 == self->most)
        self->most *= 4;
    UI_WANT(app->session, &self->rows, left_out, ui_recipe_to(app->session, FL_STEPS), self->step,
            self->most);
}

static void copy_row(ui_app *app)
{
    const ui_left_out_result *result = ui_latest(&own(app)->rows);
    if (!result || own(app)->view.list.cursor >= result->found.rows.count)
        return;
    fl_buf json = {0};
    fl_json_write(&result->found.rows.items[own(app)->view.list.cursor].value, &json);
    ui_copy(app, fl_buf_view(&json), "the row");
    fl_buf_free(&json);
}

static bool back(ui_app *app)
{
    app->dialog = &ui_steps_dialog;
    return true;
}

static void move(ui_app *app, ui_move where)
{
    ui_list_move(&own(app)->view.list, where);
}

static bool handle(ui_app *app, const ui_event *event)
{
    return ui_list_click(&own(app)->view.list, own(app)->view.area, event);
}

static void draw(ui_app *app, ui_area area)
{
    dialog *self = own(app);
    ui_left_out_draw(&self->view, &self->rows, fl_recipe_step(ui_recipe(app->session), self->step),
                     area);
}

static const ui_action actions[] = {
    {"y", "copy-left-out", "Copy the row as JSON", copy_row, "copy"},
};

const ui_screen ui_left_out_dialog = {"Left out", UI_ACTIONS(actions),   draw, update, move, handle,
                                      back,       .size = sizeof(dialog)};
