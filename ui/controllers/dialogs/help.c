#include "ui/controllers/dialogs/help.h"

#include "ui/views/dialogs/help.h"

typedef struct {
    ui_help_view view;
    const ui_screen *below; /* the dialog that it goes back to, or NULL */
} dialog;

static dialog *own(const ui_app *app)
{
    return ui_own(app, &ui_help_dialog);
}

static void add_line(ui_app *app, const char *keys, const char *text, const char *name)
{
    FL_PUSH(own(app)->view.lines, (ui_help_line){keys, text, .name = name});
}

/* False if the page cannot be shown now. */
static bool start_page(ui_app *app, const char *title)
{
    if (app->dialog == &ui_help_dialog)
        return false;
    own(app)->view.title = title;
    own(app)->view.lines.count = own(app)->view.pager.top = 0;
    return true;
}

static void show_page(ui_app *app)
{
    own(app)->below = app->dialog;
    app->dialog = &ui_help_dialog;
}

static void add_warnings(ui_app *app, const ui_warnings *warnings, bool that_hold)
{
    for (size_t i = warnings->texts.keys.count; i-- > 0;)
        if (ui_warning_holds(warnings, i, ui_recipe(app->session)) == that_hold)
            FL_PUSH(own(app)->view.lines, (ui_help_line){.warning = warnings->texts.keys.items[i]});
}

void ui_help_open_warnings(ui_app *app)
{
    const ui_warnings *warnings = &app->session->pool.warnings;
    size_t count = warnings->texts.keys.count;
    if (count == 0) {
        ui_say(app, UI_PLAIN, "there has been no warning");
    } else if (start_page(app, "Warnings, the latest first")) {
        add_warnings(app, warnings, true);
        if (own(app)->view.lines.count < count)
            add_line(app, NULL, "From before the source was read this way", NULL);
        add_warnings(app, warnings, false);
        app->warnings_shown = count;
        show_page(app);
    }
}

void ui_help_open(ui_app *app)
{
    const ui_screen *layer;
    const char *keys, *text;
    if (!start_page(app, "Keys"))
        return;
    if (ui_is_typing(app)) {
        add_line(app, NULL, "Editor", NULL);
        for (size_t i = 0; ui_editor_help(i, &keys, &text); i++)
            add_line(app, keys, text, NULL);
    }
    if (app->bindings.count > 0)
        add_line(app, NULL, "Your own", NULL);
    for (size_t i = 0; i < app->bindings.count; i++) {
        const ui_binding *own = &app->bindings.items[i];
        const ui_action *action = ui_action_named(app, own->action);
        add_line(app, own->key, action ? action->help : "(on another screen)", own->action);
    }
    for (size_t i = 0; (layer = ui_layer(app, i)); i++) {
        add_line(app, NULL, layer->title, NULL);
        for (const ui_action *action = layer->actions;
             action < layer->actions + layer->action_count; action++)
            add_line(app, action->keys, action->help, action->name);
    }
    show_page(app);
}

static void draw(ui_app *app, ui_area area)
{
    ui_help_draw(&own(app)->view, area);
}

static void move(ui_app *app, ui_move where)
{
    ui_pager_move(&own(app)->view.pager, fl_buf_view(&own(app)->view.page.text), where);
}

static bool back(ui_app *app)
{
    app->dialog = own(app)->below;
    return true;
}

static void page_on(ui_app *app)
{
    move(app, UI_PAGE_DOWN);
}

static void free_dialog(void *self)
{
    ui_help_free(&((dialog *)self)->view);
}

static const ui_action actions[] = {{"Space", "more", "Read on", page_on, "more"}};

const ui_screen ui_help_dialog = {"Help",
                                  UI_ACTIONS(actions),
                                  draw,
                                  .move = move,
                                  .back = back,
                                  .size = sizeof(dialog),
                                  .free = free_dialog,
                                  .keeps_rows = true};
