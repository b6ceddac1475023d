#include "ui/controllers/help.h"

#include "ui/widgets/frame.h"

static void add_key(ui_rich *help, const char *keys, const char *text, const char *name)
{
    ui_rich_print(help, UI_ACCENT, "  %-14s", keys);
    ui_rich_print(help, UI_PLAIN, " %s", text);
    ui_rich_print(help, UI_DIM, name ? "  :%s\n" : "\n", name);
}

void ui_help_open(ui_app *app)
{
    const ui_screen *layer;
    const char *keys, *text;
    if (app->dialog == &ui_help_dialog || app->export.is_exporting)
        return;
    ui_rich_clear(&app->help);
    if (app->screen == &ui_template_screen && app->template.is_editing) {
        ui_rich_add(&app->help, UI_BOLD, FL_STR("Editor\n"));
        for (size_t i = 0; ui_editor_help(i, &keys, &text); i++)
            add_key(&app->help, keys, text, NULL);
    }
    for (size_t i = 0; (layer = ui_layer(app, i)); i++) {
        ui_rich_print(&app->help, UI_BOLD, "%s%s\n", app->help.text.len ? "\n" : "", layer->title);
        for (const ui_action *action = layer->actions;
             action < layer->actions + layer->action_count; action++)
            add_key(&app->help, action->keys, action->help, action->name);
    }
    if (app->bindings.count > 0)
        ui_rich_add(&app->help, UI_BOLD, FL_STR("\nYour own\n"));
    for (size_t i = 0; i < app->bindings.count; i++)
        add_key(&app->help, app->bindings.items[i].key, "", app->bindings.items[i].action);
    app->help_pager.top = 0;
    app->dialog = &ui_help_dialog;
}

static void draw(ui_app *app, ui_area area)
{
    ui_area pane = ui_centred(area, FL_MIN(area.width, 96), area.height),
            inner = ui_popup(pane, "Keys");
    ui_pager_fit(&app->help_pager, fl_buf_view(&app->help.text), inner);
    ui_pager_draw(&app->help_pager, inner, ui_rich_view(&app->help));
    ui_pager_note(&app->help_pager, pane, fl_buf_view(&app->help.text));
}

static void move(ui_app *app, ui_move where)
{
    ui_pager_move(&app->help_pager, fl_buf_view(&app->help.text), where);
}

static void page_on(ui_app *app)
{
    move(app, UI_PAGE_DOWN);
}

static const ui_action actions[] = {{"Space", "more", "Read on", page_on, "more"}};

const ui_screen ui_help_dialog = {"Help", UI_ACTIONS(actions), draw, .move = move};
