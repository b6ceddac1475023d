#include "ui/controllers/asking.h"

#include "inspect/pattern.h"
#include "ui/controllers/completers.h"
#include "ui/widgets/frame.h"

void ui_asking_close(ui_asking *asking)
{
    ui_editor_free(&asking->editor);
    fl_arena_free(&asking->arena);
    *asking = (ui_asking){0};
}

static const char *keep(fl_arena *arena, const char *text)
{
    return fl_arena_str(arena, fl_cstr(text)).ptr;
}

void ui_ask(ui_app *app, const char *title, const void *context, const char *initial,
            ui_completer *complete, ui_reply *reply)
{
    ui_asking next = {reply, context,
                      .editor = {.one_line = true, .complete = complete, .context = app}};
    next.title = keep(&next.arena, title);

    ui_editor_load(&next.editor, fl_cstr(initial));
    ui_asking_close(&app->asking);
    app->asking = next;
}

void ui_ask_long(ui_app *app, const char *title, fl_str initial, const char *extension,
                 ui_reply *reply)
{
    ui_ask(app, title, extension, NULL, NULL, reply);
    app->asking.is_long = true;
    app->asking.editor.one_line = false;
    ui_editor_load(&app->asking.editor, initial);
}

void ui_menu(ui_app *app, const char *title, bool takes_any_text, ui_reply *reply)
{
    ui_ask(app, title, NULL, NULL, NULL, reply);
    app->asking.is_menu = true;
    app->asking.takes_any_text = takes_any_text;
}

static void offer(ui_asking *asking, ui_menu_item item)
{
    fl_str typed = ui_editor_text(&asking->editor);
    if (typed.len > 0 && fl_smart_find(fl_cstr(item.text), typed) == FL_NONE)
        return;
    FL_ARENA_PUSH(&asking->arena, asking->matches, item);
    if (fl_str_is(typed, item.text))
        asking->list.cursor = asking->matches.count - 1;
    asking->list.count = asking->matches.count;
}

void ui_menu_offer(ui_app *app, ui_menu_item item)
{
    ui_asking *asking = &app->asking;
    item.value = keep(&asking->arena, item.value ? item.value : item.text);
    item.text = keep(&asking->arena, item.text);
    item.detail = keep(&asking->arena, item.detail);
    FL_ARENA_PUSH(&asking->arena, asking->items, item);
    offer(asking, item);
}

void ui_menu_add(ui_app *app, const char *text, const char *detail, const char *value)
{
    ui_menu_offer(app, (ui_menu_item){text, detail, .value = value});
}

void ui_menu_action(ui_app *app, const char *text, const char *detail, void (*run)(ui_app *app))
{
    ui_menu_offer(app, (ui_menu_item){text, detail, .run = run});
}

/* The question is put aside first, because a reply may ask another. */
static void answer(ui_app *app)
{
    ui_asking asked = app->asking;
    if (asked.is_menu && asked.matches.count == 0 && !asked.takes_any_text)
        return;
    app->asking = (ui_asking){0};
    ui_menu_item item =
        asked.matches.count
            ? asked.matches.items[asked.list.cursor]
            : (ui_menu_item){.value = keep(&asked.arena, fl_buf_cstr(&asked.editor.text))};
    ui_reply *reply = item.run ? NULL : item.reply ? item.reply : asked.reply;
    if (item.run)
        item.run(app);
    if (!reply || reply(app, (ui_choice){item.value, item.context ? item.context : asked.context},
                        &asked.error))
        ui_asking_close(&asked);
    else
        app->asking = asked;
}

/* Enter takes the candidate that was moved to, or the first if nothing is typed. Only a field's
 * whole name is an answer, so it also finishes one. */
static void take_offer(ui_editor *editor)
{
    const ui_completion *offered = &editor->completion;
    bool is_chosen = offered->list.cursor > 0 || editor->text.len == 0;
    if (offered->candidates.count == 0 || (!is_chosen && editor->complete != ui_complete_field))
        return;
    fl_str typed = fl_str_slice(ui_editor_text(editor), offered->start, editor->caret);
    for (size_t i = 0; offered->list.cursor == 0 && i < offered->candidates.count; i++)
        if (fl_str_eq(offered->candidates.items[i].text, typed))
            return;
    ui_editor_accept(editor);
}

static void take_outside_text(ui_app *app, fl_str edited)
{
    ui_editor_replace(&app->asking.editor, 0, app->asking.editor.text.len, edited);
    answer(app);
}

void ui_asking_handle(ui_app *app, const ui_event *event)
{
    ui_asking *asking = &app->asking;
    uint64_t revision = asking->editor.revision;
    bool is_up = ui_is_key(event, "Up ^P") || event->kind == UI_WHEEL_UP,
         completes = asking->editor.completion.candidates.count > 0;
    asking->error.status = FL_OK;
    if (ui_is_key(event, "Enter")) {
        take_offer(&asking->editor);
        ui_completion_close(&asking->editor.completion);
        answer(app);
    } else if (ui_is_key(event, "Esc ^C")) {
        ui_asking_close(asking);
        app->quits = !fl_recipe_source(ui_recipe(app->session));
        return;
    } else if (asking->is_long && ui_is_key(event, "^N")) {
        ui_editor_replace(&asking->editor, asking->editor.caret, asking->editor.caret,
                          FL_STR("\n"));
    } else if (asking->is_long && ui_is_key(event, "^O")) {
        ui_edit_outside(app, ui_editor_text(&asking->editor), asking->context, take_outside_text);
    } else if (asking->on_tab && ui_is_key(event, "Tab")) {
        asking->on_tab(app);
    } else if (asking->is_menu && !completes &&
               (is_up || ui_is_key(event, "Down ^N") || event->kind == UI_WHEEL_DOWN)) {
        ui_list_move(&asking->list, is_up ? UI_UP : UI_DOWN);
    } else if (asking->is_menu && ui_list_click(&asking->list, asking->area, event)) {
        answer(app);
    } else {
        /* A menu completes paths once what is typed matches none of its items. */
        asking->editor.complete = !asking->is_menu ? asking->editor.complete
                                  : asking->takes_any_text && asking->matches.count == 0
                                      ? ui_complete_path
                                      : NULL;
        ui_editor_handle(&asking->editor, event);
        if (asking->editor.revision == revision)
            return;
        asking->matches.count = asking->list.cursor = asking->list.count = 0;
        for (size_t i = 0; i < asking->items.count; i++)
            offer(asking, asking->items.items[i]);
    }
}

/* The current item's detail goes on the status line too, if the menu cuts it. */
static ui_area draw_menu(ui_asking *asking, ui_area status, ui_area body)
{
    int widest = 0, details = 0;
    for (size_t i = 0; i < asking->items.count; i++) {
        widest = FL_MAX(widest, ui_text_width(fl_cstr(asking->items.items[i].text), body.width));
        details =
            FL_MAX(details, ui_text_width(fl_cstr(asking->items.items[i].detail), body.width));
    }
    int width = FL_MAX(
        FL_MAX(widest + details + 8, ui_text_width(fl_cstr(asking->title), body.width) + 8), 64);
    ui_area area = ui_popup(ui_centred(body, FL_MIN(width, body.width - 2),
                                       (int)FL_MAX(FL_MIN(asking->items.count, 30),
                                                   asking->takes_any_text ? 8 : 1) +
                                           3),
                            asking->title),
            line = ui_take_top(&area, 1);
    ui_list_fit(&asking->list, asking->matches.count, (asking->area = area).height);
    for (size_t i = asking->list.top; i < ui_list_end(&asking->list); i++) {
        int y = (int)(i - asking->list.top);
        ui_put(area, 2, y, UI_PLAIN, fl_cstr(asking->matches.items[i].text));
        fl_str detail = fl_cstr(asking->matches.items[i].detail);
        ui_put(area, widest + 4, y, UI_DIM, detail);
        if (i != asking->list.cursor)
            continue;
        ui_draw_cursor(area, y, true);
        if (detail.len > 0 && widest + 4 + ui_text_width(detail, area.width) > area.width) {
            ui_clear(status);
            ui_put(status, 1, 0, UI_PLAIN, detail);
        }
    }
    ui_list_more(&asking->list, area);
    ui_put(ui_take_left(&line, 2), 0, 0, UI_DIM, FL_STR("/"));
    return line;
}

void ui_asking_draw(ui_asking *asking, ui_area line, ui_area body)
{
    if (asking->is_menu)
        line = draw_menu(asking, line, body);
    else if (asking->is_long)
        line = ui_popup(
            ui_centred(body, FL_MIN(body.width - 2, 110),
                       FL_MIN(body.height,
                              FL_MAX(ui_wrapped_height(ui_editor_text(&asking->editor),
                                                       FL_MIN(body.width, 110) - 10, body.height) +
                                         4,
                                     8))),
            asking->title);
    else
        ui_take_left(&line, ui_print(ui_inside(line, 0, 0, line.width * 2 / 3, 1), 1, 0,
                                     UI_ACCENT | UI_BOLD, "%s: ", asking->title));
    if (asking->error.status)
        ui_message_box(body, UI_BAD, fl_cstr(asking->error.message));
    else if (asking->help && asking->editor.completion.candidates.count == 0)
        ui_message_box(body, UI_PLAIN, fl_cstr(asking->help));
    ui_editor_fit(&asking->editor, line);
    ui_editor_draw(&asking->editor, line, NULL, true);
}
