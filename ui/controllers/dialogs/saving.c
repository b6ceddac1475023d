#include "ui/controllers/dialogs/saving.h"

#include <stdlib.h>

#include "io/file.h"
#include "pipeline/files.h"
#include "pipeline/save.h"
#include "recipe/recipe_file.h"
#include "stage/model/prompt_renderer.h"
#include "ui/controllers/asking.h"
#include "ui/controllers/screens/template_files.h"
#include "ui/state/draft.h"
#include "ui/state/recipes.h"

static bool has_unsaved_work(const ui_app *app)
{
    fl_recipe *now = ui_recipe_copy(app), *saved = fl_recipe_ref(app->session.history.saved);
    /* Looking at another split is no work. */
    fl_recipe_clear(&now, &fl_source_stage.options);
    fl_recipe_clear(&saved, &fl_source_stage.options);
    bool differs = !fl_recipe_equal(now, saved);
    fl_recipe_unref(now);
    fl_recipe_unref(saved);
    return differs || app->template.prompts.is_changed;
}

/* A new reference, or NULL if all is saved. */
static fl_recipe *draft_now(const ui_app *app)
{
    fl_recipe *draft = has_unsaved_work(app) ? ui_recipe_copy(app) : NULL;
    if (draft)
        ui_prompts_enclose(&app->template.prompts, &draft);
    return draft;
}

bool ui_draft_is_due(const ui_app *app)
{
    fl_recipe *draft = draft_now(app);
    bool is_due =
        draft && app->drafted ? !fl_recipe_equal(draft, app->drafted) : draft != app->drafted;
    fl_recipe_unref(draft);
    return is_due;
}

void ui_keep_draft(ui_app *app)
{
    fl_error err;
    if (!ui_draft_is_due(app))
        return;
    fl_recipe_unref(app->drafted);
    app->drafted = draft_now(app);
    if (!app->drafted)
        ui_draft_remove(ui_recipe(&app->session));
    else if (!ui_draft_save(app->drafted, &err))
        ui_warnings_add(&app->session.pool.warnings, "no draft can be kept; check $XDG_STATE_HOME",
                        NULL);
}

static bool take_draft(ui_app *app, const char *choice, fl_error *err)
{
    (void)err;
    fl_recipe *draft = *choice == 'r' ? ui_draft_load(ui_recipe(&app->session)) : NULL;
    if (!draft) {
        ui_draft_remove(ui_recipe(&app->session));
        return true;
    }
    /* The draft names the source as it is seen from the draft's own folder. */
    fl_recipe_unset(&draft, FL_OPT(source, input));
    for (size_t i = 0; fl_recipe_get_nth(ui_recipe(&app->session), FL_OPT(source, input), i); i++)
        ui_recipe_put(&draft, FL_OPT(source, input),
                      fl_recipe_get_nth(ui_recipe(&app->session), FL_OPT(source, input), i));
    if (!fl_str_is(fl_cstr(fl_recipe_get(draft, FL_OPT(tokenize, segmenter_command))),
                   ui_option(app, FL_OPT(tokenize, segmenter_command))))
        ui_recipe_put(&draft, FL_OPT(tokenize, segmenter_command),
                      ui_option(app, FL_OPT(tokenize, segmenter_command)));
    app->screen = fl_template_mode_of(draft) == FL_NO_TEMPLATE ? app->screen : &ui_template_screen;
    app->drafted = fl_recipe_ref(draft);
    ui_apply(app, draft);
    ui_follow_templates(app);
    app->template.prompts.is_changed |= app->template.prompts.is_copy;
    return true;
}

void ui_offer_draft(ui_app *app)
{
    fl_recipe *draft = ui_draft_load(ui_recipe(&app->session));
    if (draft) {
        ui_menu(app, "Unsaved work on this source was found", false, take_draft);
        ui_menu_add(app, "recover it", NULL, NULL);
        ui_menu_add(app, "discard it", NULL, NULL);
    }
    fl_recipe_unref(draft);
}

bool ui_guard_source(ui_app *app, const char *path, fl_error *err)
{
    fl_recipe *source = fl_recipe_through(ui_recipe(&app->session), FL_STEPS);
    fl_pipeline *pipeline = fl_pipeline_open(app->session.pool.cache, source, NULL, true);
    bool ok = fl_pipeline_guard(pipeline, path, false, err);
    fl_pipeline_close(pipeline);
    fl_recipe_unref(source);
    return ok;
}

static bool save_recipe(ui_app *app, const char *path, fl_error *err)
{
    bool is_ours = app->recipe_path && fl_path_same(path, app->recipe_path);
    if (!is_ours && fl_path_exists(path))
        return fl_fail(err, FL_BAD_INPUT, "%s exists; choose another name", path);
    fl_recipe *recipe = ui_recipe_to_run(app);
    fl_pipeline *pipeline = fl_pipeline_open(app->session.pool.cache, recipe, NULL, true);
    bool ok = fl_pipeline_save(pipeline, path, is_ours, err);
    fl_pipeline_close(pipeline);
    fl_recipe_unref(recipe);
    if (!ok)
        return false;
    free(app->recipe_path);
    app->recipe_path = fl_strdup(path);
    ui_history_mark_saved(&app->session.history);
    ui_say(app, UI_GOOD, "saved %s; `fieldlens run` replays it", path);
    app->quits = *ui_subject(app) == 'q' && !app->template.prompts.is_changed;
    return true;
}

static void ask_recipe_path(ui_app *app, const char *then)
{
    char *stem = ui_source_stem(ui_recipe(&app->session)),
         *usual = fl_format("%s" FL_RECIPE_EXTENSION, stem);
    ui_ask(app, "Save the recipe as", then, app->recipe_path ? app->recipe_path : usual,
           ui_complete_path, save_recipe);
    free(usual);
    free(stem);
}

void ui_save_recipe(ui_app *app)
{
    ask_recipe_path(app, NULL);
}

static bool take_farewell(ui_app *app, const char *choice, fl_error *err)
{
    (void)err;
    if (*choice == 's')
        ask_recipe_path(app, "quit");
    if (*choice == 'd') {
        ui_history_mark_saved(&app->session.history);
        app->template.prompts.is_changed = false;
    }
    app->quits = *choice == 'd' || *choice == 'k';
    return true;
}

void ui_quit(ui_app *app)
{
    if ((app->quits = !has_unsaved_work(app)))
        return;
    ui_menu(app,
            app->template.prompts.is_changed ? "The file of templates is not saved (W on screen 3)"
                                             : "There is unsaved work",
            false, take_farewell);
    ui_menu_add(app, "quit, and keep a draft", "it is offered on the next start", "k");
    ui_menu_add(app, "save the recipe and quit", NULL, "s");
    ui_menu_add(app, "discard it and quit", NULL, "d");
    ui_menu_add(app, "go back", NULL, "g");
}
