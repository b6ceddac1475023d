#include "ui/controllers/dialogs/saving.h"

#include <stdlib.h>
#include <unistd.h>

#include "export/folder.h"
#include "export/manifest.h"
#include "recipe/recipe_file.h"
#include "ui/controllers/asking.h"
#include "ui/controllers/errand.h"
#include "ui/controllers/screens/template_files.h"
#include "ui/state/queries/writing.h"

/* Looking at another split is no work, but saying how to read the cells is. */
static void keep_only_work(fl_recipe **recipe)
{
    const fl_option *const choices[] = {FL_OPT(source, input), FL_OPT(source, source_version),
                                        FL_OPT(source, split), FL_OPT(source, config),
                                        FL_OPT(source, sheet)};
    for (size_t i = 0; i < FL_COUNT(choices); i++)
        fl_recipe_unset(recipe, choices[i]);
}

static bool has_unsaved_work(const ui_app *app)
{
    fl_recipe *now = ui_recipe_copy(app), *saved = fl_recipe_ref(app->session->history.saved);
    ui_recipe_take_group(&now, saved, &fl_patch_stage.options); /* a patch keeps its own */
    keep_only_work(&now);
    keep_only_work(&saved);
    bool differs = !fl_recipe_equal(now, saved);
    fl_recipe_unref(now);
    fl_recipe_unref(saved);
    return differs;
}

bool ui_draft_is_due(const ui_app *app)
{
    if (!has_unsaved_work(app))
        return app->draft.recipe;
    return !app->draft.recipe || !fl_recipe_equal(ui_recipe(app->session), app->draft.recipe);
}

void ui_keep_draft(ui_app *app)
{
    fl_error err;
    if (ui_draft_is_due(app) &&
        !ui_draft_save(&app->draft, has_unsaved_work(app) ? ui_recipe(app->session) : NULL, &err))
        ui_warnings_add(&app->session->pool.warnings, "no draft can be kept; check $XDG_STATE_HOME",
                        NULL);
}

static bool recover_draft(ui_app *app, ui_choice choice, fl_error *err)
{
    fl_recipe *draft = ui_draft_recover(&app->draft, choice.text, ui_recipe(app->session), err);
    if (!draft)
        return false;
    app->screen = fl_template_mode_of(draft) == FL_NO_TEMPLATE ? app->screen : &ui_template_screen;
    ui_apply(app, draft);
    return true;
}

static bool discard_draft(ui_app *app, ui_choice choice, fl_error *err)
{
    if (unlink(choice.text) != 0)
        return fl_fail_errno(err, "cannot remove %s", choice.text);
    ui_offer_draft(app);
    return true;
}

/* The flags that it adds to the source. */
static const char *describe_draft(const char *path, fl_arena *arena)
{
    fl_error err;
    fl_recipe *draft = fl_recipe_load(path, fl_stage_catalog, &err);
    if (!draft)
        return fl_arena_format(arena, "%s", err.message);
    fl_buf text = {0};
    const fl_section *section;
    keep_only_work(&draft);
    fl_recipe_unset(&draft, FL_OPT(template, templates_text));
    for (size_t i = 0; (section = fl_recipe_section_at(draft, i)); i++)
        fl_section_print(section, &text);
    fl_recipe_unref(draft);
    return fl_str_trim(fl_arena_take(arena, &text)).ptr;
}

void ui_offer_draft(ui_app *app)
{
    fl_arena arena = {0};
    fl_names drafts = {0};
    ui_list_drafts(ui_recipe(app->session), &arena, &drafts);
    if (drafts.count > 0)
        ui_menu(app, "Unsaved work on this source was found", false, NULL);
    for (size_t i = 0; i < drafts.count; i++) {
        ui_menu_offer(app, (ui_menu_item){i ? "recover an older one" : "recover it",
                                          describe_draft(drafts.items[i], &arena), drafts.items[i],
                                          .reply = recover_draft});
        ui_menu_offer(app, (ui_menu_item){i ? "discard that one" : "discard it", NULL,
                                          drafts.items[i], .reply = discard_draft});
    }
    if (drafts.count > 0)
        ui_menu_action(app, "not now", "it is kept, and offered again", NULL);
    fl_arena_free(&arena);
}

static bool is_of_an_export(const char *path)
{
    char *folder = fl_path_parent(path), *manifest = fl_path_join(folder, FL_MANIFEST_FILE);
    bool is = fl_str_is(fl_path_name(path), FL_RECIPE_FILE) && fl_path_exists(manifest);
    free(manifest);
    free(folder);
    return is;
}

void ui_set_recipe_path(ui_app *app, const char *path)
{
    char *copy = path && !is_of_an_export(path) ? fl_strdup(path) : NULL;
    free(app->recipe_path);
    app->recipe_path = copy;
}

void ui_note_exported(ui_app *app, const fl_recipe *exported)
{
    ui_history *history = &app->session->history;
    fl_recipe *before = fl_recipe_ref(history->saved);
    ui_history_mark_saved(history);
    bool holds_templates =
        fl_template_mode_of(exported) != FL_NO_TEMPLATE &&
        (fl_recipe_get(exported, FL_OPT(template, templates_text)) ||
         !ui_prompts_hide_edits(&app->session->prompts, ui_recipe(app->session)));
    if (!holds_templates)
        ui_history_mark_group_saved(history, before, &fl_template_stage.options);
    fl_recipe_unref(before);
}

void ui_ask_again(ui_app *app, void (*ask)(ui_app *app), const char *path, const fl_error *why)
{
    if (ui_is_typing(app)) {
        ui_say(app, UI_BAD, "%s", why->message);
        return;
    }
    ask(app);
    ui_editor_load(&app->asking.editor, fl_cstr(path));
    app->asking.error = *why;
}

static bool is_saved_on_quit(const ui_app *app, const char *path)
{
    return app->save_on_quit && strcmp(path, app->save_on_quit) == 0;
}

static void quit_without_saving(ui_app *app)
{
    app->save_on_quit = NULL;
    ui_quit(app);
}

static void end_saving(ui_app *app, const ui_question *question, const void *answer)
{
    const ui_result *result = answer;
    const char *path = ((const ui_save_recipe_args *)question->args)->path;
    ui_history_end_saving(&app->session->history, result->ok);
    bool is_last = app->quits_when_saved && is_saved_on_quit(app, path);
    app->quits_when_saved &= result->ok;
    if (result->ok) {
        app->save_on_quit = is_last ? NULL : app->save_on_quit;
        ui_set_recipe_path(app, path);
        ui_say(app, UI_GOOD, "saved %s; `fieldlens run` replays it", path);
    } else if (is_last && !ui_is_typing(app)) {
        ui_menu(app, "The recipe cannot be saved", false, NULL);
        ui_menu_action(app, "go back", NULL, NULL);
        ui_menu_action(app, "quit without it", NULL, quit_without_saving);
        app->asking.error = result->error;
    } else {
        ui_ask_again(app, ui_save_recipe, path, &result->error);
    }
    if (app->quits_when_saved)
        ui_quit(app);
}

static void begin_saving(ui_app *app, const char *path, bool quits)
{
    fl_recipe *recipe = ui_recipe_copy(app);
    ui_prompts_apply(&app->session->prompts, true, &recipe);
    ui_history_begin_saving(&app->session->history);
    app->quits_when_saved = quits;
    /* A recipe records its tokenizer's hash, so this may have to wait for a download. */
    ui_say(app, UI_PLAIN, "saving %s…", path);
    UI_ERRAND(app, save_recipe, recipe, end_saving, path,
              .replaces = is_saved_on_quit(app, path) ||
                          (app->recipe_path && fl_path_same(path, app->recipe_path)));
}

/* The context says whether to quit afterwards. */
static bool take_path(ui_app *app, ui_choice choice, fl_error *err)
{
    if (app->session->history.saving)
        return fl_fail(err, FL_BAD_USAGE, "the recipe is still being saved");
    begin_saving(app, choice.text, *(const bool *)choice.context);
    return true;
}

static void ask_path(ui_app *app, const bool *quits)
{
    char *stem = ui_source_stem(ui_recipe(app->session)),
         *usual = fl_format("%s" FL_RECIPE_EXTENSION, stem);
    ui_ask(app, "Save the recipe as", quits, app->recipe_path ? app->recipe_path : usual,
           ui_complete_path, take_path);
    free(usual);
    free(stem);
}

void ui_save_recipe(ui_app *app)
{
    static const bool quits = false;
    ask_path(app, &quits);
}

static void save_and_quit(ui_app *app)
{
    static const bool quits = true;
    ask_path(app, &quits);
}

/* It is written anew, since another window may have taken or discarded it. */
static void quit_with_draft(ui_app *app)
{
    fl_error err;
    if (!(app->quits = ui_draft_save(&app->draft, ui_recipe(app->session), &err)))
        ui_say(app, UI_BAD, "no draft can be kept: %s", err.message);
}

static void discard_and_quit(ui_app *app)
{
    ui_history_mark_saved(&app->session->history);
    app->quits = true;
}

void ui_quit(ui_app *app)
{
    /* A second `q` does not wait for a slow save. */
    app->quits_when_saved = app->session->history.saving && !app->quits_when_saved;
    if (app->quits_when_saved) {
        ui_say(app, UI_PLAIN, "quitting once the recipe is saved");
        return;
    }
    if (app->save_on_quit && !app->session->history.saving &&
        fl_recipe_source(ui_recipe(app->session))) {
        begin_saving(app, app->save_on_quit, true);
        return;
    }
    if ((app->quits = !has_unsaved_work(app)))
        return;
    bool hides_edits = ui_prompts_hide_edits(&app->session->prompts, ui_recipe(app->session));
    ui_menu(app, hides_edits ? "The file of templates is not saved" : "There is unsaved work",
            false, NULL);
    ui_menu_action(app, "quit, and keep a draft", "it is offered on the next start",
                   quit_with_draft);
    ui_menu_action(app, "save the recipe and quit", hides_edits ? "it holds every template" : NULL,
                   save_and_quit);
    if (hides_edits || (app->session->prompts.path && app->session->prompts.are_unsaved))
        ui_menu_action(app, "save the templates and quit", "all of them, to their file",
                       ui_save_templates_and_quit);
    ui_menu_action(app, "discard it and quit", NULL, discard_and_quit);
    ui_menu_action(app, "go back", NULL, NULL);
}
