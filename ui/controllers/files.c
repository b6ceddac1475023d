#include "ui/controllers/files.h"

#include <stdlib.h>

#include "dataset/folder.h"
#include "io/file.h"
#include "pipeline/catalog.h"
#include "pipeline/prompter.h"
#include "recipe/recipe_file.h"
#include "ui/controllers/asking.h"
#include "ui/controllers/export.h"
#include "ui/state/draft.h"

static bool has_unsaved_work(const ui_app *app)
{
    fl_recipe *now = ui_recipe_copy(app), *saved = fl_recipe_ref(app->session.history.saved);
    /* Looking at another split is no work. */
    fl_recipe_clear(&now, "source");
    fl_recipe_clear(&saved, "source");
    bool differs = !fl_recipe_equal(now, saved);
    fl_recipe_unref(now);
    fl_recipe_unref(saved);
    return differs || app->template.prompts.is_changed;
}

bool ui_draft_is_due(const ui_app *app)
{
    return has_unsaved_work(app)
               ? !app->drafted || !fl_recipe_equal(app->drafted, ui_recipe(&app->session))
               : app->drafted != NULL;
}

void ui_keep_draft(ui_app *app)
{
    fl_error err;
    if (!ui_draft_is_due(app))
        return;
    fl_recipe_unref(app->drafted);
    app->drafted = has_unsaved_work(app) ? ui_recipe_copy(app) : NULL;
    if (!app->drafted)
        ui_draft_remove(ui_recipe(&app->session));
    else if (!ui_draft_save(app->drafted, &err))
        fl_intern_add(&app->session.pool.warnings,
                      FL_STR("no draft can be kept; check $XDG_STATE_HOME"));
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
    fl_recipe_unset(&draft, FL_OPERAND);
    for (size_t i = 0; fl_recipe_get_nth(ui_recipe(&app->session), FL_OPERAND, i); i++)
        ui_recipe_put(&draft, FL_OPERAND,
                      fl_recipe_get_nth(ui_recipe(&app->session), FL_OPERAND, i));
    if (!fl_str_is(fl_cstr(fl_recipe_get(draft, "segmenter-command")),
                   ui_option(app, "segmenter-command")))
        ui_recipe_put(&draft, "segmenter-command", ui_option(app, "segmenter-command"));
    app->screen = fl_template_mode_of(draft) == FL_NO_TEMPLATE ? app->screen : &ui_template_screen;
    app->drafted = fl_recipe_ref(draft);
    ui_apply(app, draft);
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

static bool open_source(ui_app *app, const char *path, fl_error *err)
{
    if (!fl_path_exists(path))
        return fl_fail(err, FL_BAD_INPUT, "there is no file or folder `%s`", path);
    bool is_recipe = fl_str_ends(fl_cstr(path), FL_STR(FL_RECIPE_EXTENSION)),
         is_first = !ui_option(app, FL_OPERAND);
    fl_recipe *recipe = is_recipe  ? fl_recipe_load(path, fl_stage_catalog, err)
                        : is_first ? ui_recipe_copy(app)
                                   : fl_recipe_new(fl_stage_catalog);
    bool ok =
        recipe &&
        (is_recipe
             ? !fl_recipe_get(recipe, "segmenter-command") ||
                   fl_fail(
                       err, FL_BAD_INPUT,
                       "this recipe runs a command; start fieldlens on it with --allow-commands")
             : fl_recipe_set(&recipe, FL_OPERAND, path, err)) &&
        (fl_recipe_get(recipe, FL_OPERAND) ||
         fl_fail(err, FL_BAD_INPUT, "this recipe names no source"));
    if (ok) {
        ui_keep_draft(app);
        fl_recipe_unref(app->drafted);
        app->drafted = NULL;
        ui_prompts_free(&app->template.prompts);
        ui_export_reset(app);
        ui_history_start(&app->session.history, recipe);
        app->session.field.len = 0;
        app->screen = &ui_rows_screen;
        free(app->recipe_path);
        app->recipe_path = is_recipe ? fl_strdup(path) : NULL;
        ui_offer_draft(app);
    }
    fl_recipe_unref(recipe);
    return ok;
}

static void add_datasets(ui_app *app, const char *folder, const char *detail)
{
    fl_arena arena = {0};
    fl_names names = {0};
    fl_error ignored;
    for (size_t i = 0; (i || fl_folder_list(folder, &arena, &names, &ignored)) && i < names.count;
         i++) {
        const char *name = names.items[i], *path = detail ? fl_path_in(&arena, folder, name) : name;
        bool is_recipe = fl_str_ends(fl_cstr(name), FL_STR(FL_RECIPE_EXTENSION));
        if (name[0] != '.' && (is_recipe || fl_looks_like_dataset(path)) &&
            !(detail && strcmp(name, "vocab.txt") == 0))
            ui_menu_add(app, name,
                        detail                    ? detail
                        : is_recipe               ? "recipe"
                        : fl_path_is_folder(path) ? "folder"
                                                  : NULL,
                        path);
    }
    fl_arena_free(&arena);
}

void ui_pick_source(ui_app *app)
{
    ui_menu(app, "Open a dataset, or type a path", true, open_source);
    add_datasets(app, ".", NULL);
    add_datasets(app, fl_path_is_folder(FL_DATA_DIR) ? FL_DATA_DIR : FL_SOURCE_DATA_DIR, "sample");
}

/* The value is "s" or "c", and then the name. */
static bool take_split(ui_app *app, const char *value, fl_error *err)
{
    (void)err;
    fl_recipe *recipe = ui_recipe_copy(app);
    fl_recipe_unset(&recipe, "split");
    ui_recipe_put(&recipe, *value == 's' ? "split" : "config", value + 1);
    ui_apply(app, recipe);
    return true;
}

void ui_pick_split(ui_app *app)
{
    const ui_page *page = (const ui_page *)app->session.page.result;
    const fl_dataset *dataset = page ? page->dataset : NULL;
    if (!dataset || (fl_dataset_split_count(dataset) == 1 && !fl_dataset_config_name(dataset, 1))) {
        ui_say(app, UI_PLAIN, "this source has no other split or subset; screen 5 makes splits");
        return;
    }
    fl_arena arena = {0};
    ui_menu(app, "Split or subset", false, take_split);
    for (size_t i = 0; i < fl_dataset_split_count(dataset); i++)
        ui_menu_add(app, fl_dataset_split_name(dataset, i), "this split alone",
                    fl_arena_format(&arena, "s%s", fl_dataset_split_name(dataset, i)));
    ui_menu_add(app, "all splits", "browse the first, and export them all", "s");
    for (size_t i = 0; fl_dataset_config_name(dataset, 1) && fl_dataset_config_name(dataset, i);
         i++)
        ui_menu_add(app, fl_dataset_config_name(dataset, i), "subset",
                    fl_arena_format(&arena, "c%s", fl_dataset_config_name(dataset, i)));
    fl_arena_free(&arena);
}

char *ui_name_after_source(const ui_app *app, const char *suffix)
{
    fl_str name = fl_path_name(ui_option(app, FL_OPERAND)), stem = FL_STR("");
    fl_str_next(&name, '.', &stem);
    return fl_format("%.*s%s",
                     FL_STR_ARG(stem.len && stem.ptr[0] != '-' ? stem : FL_STR("dataset")), suffix);
}

bool ui_guard_source(ui_app *app, const char *path, fl_error *err)
{
    fl_recipe *source = ui_recipe_with(ui_recipe(&app->session), "");
    bool ok =
        fl_plan_guard(&(fl_request){app->session.pool.workspace, .recipe = source}, path, err);
    fl_recipe_unref(source);
    return ok;
}

static bool save_recipe(ui_app *app, const char *path, fl_error *err)
{
    bool is_ours = app->recipe_path && fl_path_same(path, app->recipe_path);
    if (!is_ours && fl_path_exists(path))
        return fl_fail(err, FL_BAD_INPUT, "%s exists; choose another name", path);
    if (!fl_plan_save(
            &(fl_request){app->session.pool.workspace, .recipe = ui_recipe(&app->session)}, path,
            is_ours, err))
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
    char *usual = ui_name_after_source(app, FL_RECIPE_EXTENSION);
    ui_ask(app, "Save the recipe as", then, app->recipe_path ? app->recipe_path : usual,
           ui_complete_path, save_recipe);
    free(usual);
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
