#include "ui/controllers/screens/template.h"

#include "stage/model/prompt_renderer.h"
#include "ui/controllers/asking.h"
#include "ui/controllers/completers.h"
#include "ui/controllers/options.h"
#include "ui/controllers/screens/dry_run.h"
#include "ui/controllers/screens/included_files.h"
#include "ui/controllers/screens/loss.h"
#include "ui/controllers/screens/template_files.h"
#include "ui/state/defaults.h"
#include "ui/views/template.h"

typedef struct {
    ui_template_state state;
    ui_template_view view;
} screen;

static ui_template_state *state_of(const ui_app *app)
{
    return &((screen *)ui_own(app, &ui_template_screen))->state;
}

static ui_template_view *view_of(const ui_app *app)
{
    return &((screen *)ui_own(app, &ui_template_screen))->view;
}

ui_template_files *ui_files_at_hand(const ui_app *app)
{
    return &state_of(app)->files;
}

static fl_template_mode mode_of(const ui_app *app)
{
    return fl_template_mode_of(ui_recipe(app->session));
}

static const fl_option *text_option(const ui_app *app)
{
    return mode_of(app) == FL_CHAT ? FL_OPT(template, jinja_text) : FL_OPT(template, template_text);
}

static void store_text(ui_app *app)
{
    ui_editor *editor = &view_of(app)->editor;
    if (fl_includes_files(mode_of(app))) {
        ui_store_open_file(app, fl_buf_cstr(&editor->text), editor);
        return;
    }
    fl_recipe *recipe = ui_recipe_copy(app);
    fl_error err;
    if (editor->text.len == 0 && !ui_option(app, FL_OPT(template, template)) &&
        fl_template_mode_of(recipe) == FL_PROMPTSOURCE)
        fl_recipe_unset(&recipe, FL_OPT(template, template_text));
    else if (!fl_recipe_set(&recipe, text_option(app), fl_buf_cstr(&editor->text), &err))
        ui_say(app, UI_BAD, "%s", err.message);
    ui_history_push(&app->session->history, recipe, editor);
}

static void replace_text(ui_app *app, fl_str text)
{
    ui_editor_replace(&view_of(app)->editor, 0, view_of(app)->editor.text.len, text);
    store_text(app);
}

/* A long text is read from its start. */
static void show_text(ui_editor *editor, fl_str text, bool is_long)
{
    if (fl_str_eq(text, ui_editor_text(editor)))
        return;
    ui_editor_load(editor, text);
    if (is_long || fl_str_find(text, FL_STR("\n"), 0) != FL_NONE)
        editor->caret = 0;
}

/* Undo, or another template, changes the recipe's text under the editor. */
static void follow_text(ui_app *app)
{
    const ui_query *preview = &state_of(app)->preview;
    const ui_prompt_result *result =
        preview->is_fresh ? (const ui_prompt_result *)preview->result : NULL;
    ui_editor *editor = &view_of(app)->editor;
    fl_arena arena = {0};
    const char *own = fl_includes_files(mode_of(app)) ? ui_open_file_text(app, &arena)
                                                      : ui_option(app, text_option(app));
    if (own || mode_of(app) <= FL_PROMPTSOURCE)
        show_text(editor, fl_cstr(own),
                  mode_of(app) == FL_PLAIN_JINJA && !ui_option(app, FL_OPT(template, jinja_text)));
    else if (result && result->preview.source.ptr)
        show_text(editor, result->preview.source, true);
    fl_arena_free(&arena);
}

static bool holds_keys(const ui_app *app)
{
    const ui_query *texts = &state_of(app)->files.texts;
    fl_arena arena = {0};
    /* Without a result, as after a save, it is not known which texts the disk has. */
    bool lacks_text = texts->is_wanted && (!texts->result || !ui_open_file_text(app, &arena));
    fl_arena_free(&arena);
    return lacks_text;
}

static void list_templates(ui_app *app)
{
    if (mode_of(app) == FL_CHAT)
        ui_choose_chat_template(app);
    else if (fl_includes_files(mode_of(app)))
        ui_list_included_files(app);
    else
        ui_list_templates(app);
}

static void save(ui_app *app)
{
    if (fl_includes_files(mode_of(app)))
        ui_save_open_file(app);
    else
        ui_save_templates(app);
}

ui_rival *ui_rival_template(const ui_app *app)
{
    ui_rival_follow(&state_of(app)->rival, ui_recipe(app->session));
    return &state_of(app)->rival;
}

static fl_recipe *as_rival(const ui_app *app, fl_recipe *recipe)
{
    ui_rival_apply(&state_of(app)->rival, ui_recipe(app->session), &recipe);
    return recipe;
}

static void want_rival(ui_app *app, unsigned stages)
{
    ui_template_state *state = state_of(app);
    ui_session *session = app->session;
    UI_WANT_FOR_ROW(session, &state->rival_preview, prompt,
                    as_rival(app, ui_recipe_to(session, FL_RENDER)), {0});
    if (!ui_latest(&state->rival_preview))
        return;
    if (stages & UI_TOKENIZER)
        UI_WANT_FOR_ROW(session, &state->rival_tokens, tokens,
                        as_rival(app, ui_recipe_through(session, stages)), .window = 0);
    if (state->dry_run.is_wanted)
        UI_WANT(session, &state->rival_dry_run, dry_run,
                as_rival(app, ui_recipe_through(session, stages)), .keeps_lengths = false);
}

static void update(ui_app *app)
{
    ui_template_state *state = state_of(app);
    ui_template_view *view = view_of(app);
    ui_session *session = app->session;
    view->editor.complete = mode_of(app) == FL_EVAL_TASK ? ui_complete_task : ui_complete_template;
    view->editor.context = app;
    bool has_template = fl_template_mode_of(ui_recipe(session)) != FL_NO_TEMPLATE;
    const ui_prompt_result *preview = has_template
                                          ? UI_WANT_FOR_ROW(session, &state->preview, prompt,
                                                            ui_recipe_to(session, FL_RENDER), {0})
                                          : NULL;
    if (preview || !has_template) {
        ui_result_ref(preview);
        ui_result_unref(state->last_good);
        state->last_good = preview;
    }
    follow_text(app);
    if (!ui_rival_template(app)->name)
        ui_query_drop(&state->rival_preview);
    if (!has_template)
        return;
    bool has_tokenizer = ui_want_tokenizer(session);
    unsigned stages = UI_TEMPLATE | (has_tokenizer ? UI_TOKENIZER : 0);
    if (has_tokenizer && !ui_failure(&state->preview))
        UI_WANT_FOR_ROW(session, &state->tokens, tokens, ui_recipe_through(session, stages),
                        .window = 0);
    if (has_tokenizer || ui_failure(&session->tokenizer))
        UI_WANT(session, &state->dry_run, dry_run, ui_recipe_through(session, stages),
                .keeps_lengths = false);
    if (state->rival.name)
        want_rival(app, stages);
}

fl_str ui_template_text(const ui_app *app)
{
    return ui_editor_text(&view_of(app)->editor);
}

void ui_start_editing(ui_app *app)
{
    ui_template_view *view = view_of(app);
    view->pane = UI_EDITOR_PANE;
    view->is_editing = true;
}

static bool is_typing(const ui_app *app)
{
    return view_of(app)->is_editing;
}

static void stop_editing(ui_app *app)
{
    view_of(app)->is_editing = false;
    app->session->history.owner = NULL;
    ui_completion_close(&view_of(app)->editor.completion);
}

static bool handle(ui_app *app, const ui_event *event)
{
    ui_template_view *view = view_of(app);
    uint64_t revision = view->editor.revision;
    if (ui_editor_click(&view->editor, view->editor_area, event)) {
        view->pane = UI_EDITOR_PANE;
        return view->is_editing = true;
    }
    if (ui_notices_click(&view->check_lines, event)) {
        stop_editing(app);
        view->pane = UI_CHECK_PANE;
        return true;
    }
    if (!view->is_editing || event->kind >= UI_CLICK)
        return false;
    if (!ui_editor_handle(&view->editor, event))
        return !ui_is_key(event, "Esc ^C ^N ^P ^O ^Z ^L F1");
    if (view->editor.revision != revision)
        store_text(app);
    return true;
}

static void enter(ui_app *app)
{
    ui_template_state *state = state_of(app);
    ui_template_view *view = view_of(app);
    if (view->pane == UI_CHECK_PANE) {
        view->pane =
            ui_dry_run_show(app, &view->check_lines, &state->dry_run) ? UI_EDITOR_PANE : view->pane;
        return;
    }
    ui_start_editing(app);
}

static void next_pane(ui_app *app)
{
    view_of(app)->pane = (view_of(app)->pane + 1) % UI_TEMPLATE_PANES;
}

static void edit_outside(ui_app *app)
{
    ui_edit_outside(app, ui_template_text(app), mode_of(app) == FL_EVAL_TASK ? ".yaml" : ".jinja",
                    replace_text);
}

static void edit_choices(ui_app *app)
{
    ui_edit_option(app, FL_OPT(template, choices));
}

static void choose_option(ui_app *app)
{
    ui_menu(app, "Template options", false, NULL);
    ui_offer_options(app, &fl_common_stage.options);
    for (size_t i = 0; i < fl_template_stage.options.count; i++) {
        const fl_option *option = &fl_template_stage.options.options[i];
        /* One line cannot hold several variables. */
        if (option == FL_OPT(template, chat_var))
            ui_menu_action(app, option->name, option->help, ui_choose_chat_setting);
        else
            ui_offer_option(app, option);
    }
}

static void next_problem(ui_app *app)
{
    ui_dry_run_step(app, &state_of(app)->dry_run, true);
}

static void previous_problem(ui_app *app)
{
    ui_dry_run_step(app, &state_of(app)->dry_run, false);
}

static void copy_preview(ui_app *app)
{
    const ui_prompt_result *result = state_of(app)->last_good;
    ui_copy(app, result ? result->preview.made.result.input : FL_STR(""), "the prompt");
}

static void move(ui_app *app, ui_move where)
{
    ui_template_view *view = view_of(app);
    for (size_t i = 0; view->pane == UI_PREVIEW_PANE && i < FL_COUNT(view->previews); i++)
        ui_pager_move(&view->previews[i].pager, fl_buf_view(&view->previews[i].shown.text), where);
    if (view->pane == UI_CHECK_PANE)
        ui_list_move(&view->check_lines.list, where);
    else if (view->pane == UI_EDITOR_PANE)
        ui_move_row(app->session, ui_move_distance(where, (int)app->session->height));
}

static bool back(ui_app *app)
{
    bool was_in = view_of(app)->is_editing || view_of(app)->pane != UI_EDITOR_PANE;
    stop_editing(app);
    view_of(app)->pane = UI_EDITOR_PANE;
    return was_in;
}

static void draw(ui_app *app, ui_area area)
{
    ui_template_draw(view_of(app), state_of(app), app->session, area);
}

static void status(ui_app *app, fl_buf *out)
{
    size_t line, column;
    const ui_tokenizer *loaded = ui_answer(&app->session->tokenizer);
    ui_editor_position(&view_of(app)->editor, &line, &column);
    if (view_of(app)->is_editing)
        fl_buf_printf(out, "EDIT %zu:%zu  ", line, column);
    if (app->session->shown_rows)
        fl_buf_printf(out, "showing: %s", app->session->shown_rows->title);
    else if (app->session->tokenizer.is_wanted && ui_failure(&app->session->tokenizer))
        fl_buf_text(out, "! the tokenizer did not load; screen 4 says why");
    else
        fl_buf_printf(out, "$ marks a newline%s%s", loaded ? "; tokens by " : "",
                      loaded ? loaded->name : "");
}

static const char *hints(const ui_app *app)
{
    return view_of(app)->is_editing
               ? "Tab complete  ^N/^P row  ^O $EDITOR  ^_ undo  Esc leave editor  F1 help"
               : NULL;
}

static const char *idle_actions(const ui_app *app)
{
    fl_template_mode mode = mode_of(app);
    const fl_template_texts *texts = ui_template_texts(&state_of(app)->files);
    return mode == FL_NO_TEMPLATE
               ? "pane choices save templates options problem train-on versus chat-variables"
           : mode == FL_PROMPTSOURCE
               ? (ui_option(app, FL_OPT(tokenize, causal)) ? "chat-variables"
                                                           : "train-on chat-variables")
           : mode == FL_CHAT           ? "choices templates new"
           : texts && texts->count > 1 ? "choices new train-on chat-variables"
                                       : "choices templates new train-on chat-variables";
}

static void free_screen(void *own)
{
    screen *self = own;
    ui_result_unref(self->state.last_good);
    ui_rival_free(&self->state.rival);
    ui_template_files_free(&self->state.files);
    ui_template_free(&self->view);
}

static const ui_action actions[] = {
    {"Enter i", "edit", "Edit the template; on a line of the check, show its rows", enter, "edit"},
    {"c", "choices", "Edit the answer choices: a ||| b", edit_choices, "choices"},
    {"t", "templates", "List the file's or the model's templates, or the included files",
     list_templates, "list"},
    UI_TRAIN_ON_ACTION,
    UI_CHAT_SETTINGS_ACTION,
    {"n", "new", "Add a template to the file", ui_new_template, "new"},
    {"W", "save", "Save the file of templates", save, "save"},
    UI_COMPARE_TEMPLATES_ACTION,
    {"Tab", "pane", "Go to the next pane", next_pane, "pane"},
    {"d", "duplicate", "Add a copy of this one", .run = ui_copy_template},
    {"r", "rename", "Rename it", .run = ui_rename_template},
    {"D", "delete", "Delete it", .run = ui_delete_template},
    {"m", "metadata", "Edit its metadata", .run = ui_edit_metadata},
    {"f", "open-templates", "Open a promptsource, Jinja or task file", ui_open_templates, "file"},
    {"M", "chat", "Use a model's chat template", ui_open_chat, "chat"},
    {"o", "options", "Set other options, such as --shots", choose_option, "options"},
    {"^O", "editor", "Edit the template in $EDITOR", .run = edit_outside},
    {"e", "problem", "Go to the next row that the check remarks on", next_problem, "problem"},
    {"E", "previous-problem", "Go to the one before", .run = previous_problem},
    {"y", "copy", "Copy the prompt", .run = copy_preview},
};

const ui_screen ui_template_screen = {"Template",
                                      UI_ACTIONS(actions),
                                      draw,
                                      update,
                                      move,
                                      handle,
                                      back,
                                      status,
                                      hints,
                                      idle_actions,
                                      .size = sizeof(screen),
                                      .free = free_screen,
                                      .is_typing = is_typing,
                                      .holds_keys = holds_keys};
