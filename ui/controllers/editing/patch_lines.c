/* The list of the patch's lines. It opens whatever is wrong with them, so they can be mended. */
#include "ui/controllers/editing/patch.h"
#include "ui/controllers/options.h"
#include "ui/views/edits.h"

typedef struct {
    ui_query lines;
    ui_patch_view view;
    bool has_opened;
} dialog;

static dialog *own(const ui_app *app)
{
    return ui_own(app, &ui_patch_dialog);
}

static void update(ui_app *app)
{
    dialog *self = own(app);
    const char *path = ui_option(app, FL_OPT(patch, patch));
    const ui_patch_lines_result *result = path
                                              ? UI_WANT(app->session, &self->lines, patch_lines,
                                                        ui_recipe_to(app->session, FL_SOURCE), path)
                                              : NULL;
    if (!path)
        app->dialog = NULL;
    if (!result)
        return;
    if (!self->has_opened)
        self->view.list.cursor = result->lines.count;
    self->has_opened = true;
    ui_list_fit(&self->view.list, result->lines.count, self->view.list.height);
}

static bool holds_keys(const ui_app *app)
{
    return !own(app)->lines.is_fresh;
}

static void remove_line(ui_app *app)
{
    const ui_patch_lines_result *result = ui_answer(&own(app)->lines);
    size_t cursor = own(app)->view.list.cursor;
    if (result && cursor < result->lines.count)
        ui_remove_patch_line(
            app, result->lines.items[cursor],
            (size_t)(result->lines.items[cursor].ptr - result->lines.items[0].ptr));
}

static void skip_stale(ui_app *app)
{
    ui_edit_option(app, FL_OPT(patch, skip_stale));
}

static void move(ui_app *app, ui_move where)
{
    ui_list_move(&own(app)->view.list, where);
}

static bool back(ui_app *app)
{
    own(app)->has_opened = false;
    return false;
}

static void draw(ui_app *app, ui_area area)
{
    ui_patch_draw(&own(app)->view, &own(app)->lines, app->session, area);
}

static const ui_action actions[] = {
    {"d Delete", "remove-edit", "Take the line out of the patch", remove_line, "remove"},
    {"K", "skip-stale", "Pass over the lines whose rows are gone or changed, or no longer",
     skip_stale, "skip stale lines"},
};

const ui_screen ui_patch_dialog = {"Patch",
                                   UI_ACTIONS(actions),
                                   draw,
                                   update,
                                   move,
                                   .back = back,
                                   .size = sizeof(dialog),
                                   .holds_keys = holds_keys};
