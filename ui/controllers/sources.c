#include "ui/controllers/sources.h"

#include <stdlib.h>

#include "dataset/folder.h"
#include "io/file.h"
#include "pipeline/catalog.h"
#include "recipe/recipe_file.h"
#include "ui/controllers/asking.h"
#include "ui/controllers/export.h"
#include "ui/controllers/saving.h"
#include "ui/state/recipes.h"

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
        free(app->splits.field);
        app->splits.field = NULL;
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

/* The value is "s" for a split, "c" for a subset or "w" for a sheet, and then the name. */
static bool take_split(ui_app *app, const char *value, fl_error *err)
{
    (void)err;
    fl_recipe *recipe = ui_recipe_copy(app);
    if (*value != 'w')
        fl_recipe_unset(&recipe, "split");
    ui_recipe_put(&recipe, *value == 's' ? "split" : *value == 'c' ? "config" : "sheet", value + 1);
    ui_apply(app, recipe);
    return true;
}

static void offer_splits(ui_app *app, const fl_dataset *dataset, fl_arena *arena)
{
    for (size_t i = 0; i < fl_dataset_split_count(dataset); i++)
        ui_menu_add(app, fl_dataset_split_name(dataset, i), "this split alone",
                    fl_arena_format(arena, "s%s", fl_dataset_split_name(dataset, i)));
    ui_menu_add(app, "all splits", "browse the first, and export them all", "s");
    for (size_t i = 0; fl_dataset_config_name(dataset, 1) && fl_dataset_config_name(dataset, i);
         i++)
        ui_menu_add(app, fl_dataset_config_name(dataset, i), "subset",
                    fl_arena_format(arena, "c%s", fl_dataset_config_name(dataset, i)));
}

static void offer_sheets(ui_app *app, const fl_source *source, fl_arena *arena)
{
    const char *chosen = ui_option(app, "sheet"), *name;
    for (size_t i = 0; (name = fl_source_sheet_name(source, i)); i++)
        ui_menu_add(app, name,
                    (chosen ? fl_str_is_nocase(fl_cstr(name), chosen) : i == 0) ? "sheet (now)"
                                                                                : "sheet",
                    fl_arena_format(arena, "w%s", name));
}

void ui_pick_split(ui_app *app)
{
    const ui_page *page = (const ui_page *)app->session.page.result;
    page = page && page->source ? page : NULL;
    bool has_splits = page && (fl_dataset_split_count(page->dataset) > 1 ||
                               fl_dataset_config_name(page->dataset, 1)),
         has_sheets = page && fl_source_sheet_name(page->source, 1);
    if (!has_splits && !has_sheets) {
        ui_say(app, UI_PLAIN,
               "this source has no other split, subset or sheet; screen 5 makes splits");
        return;
    }
    fl_arena arena = {0};
    ui_menu(app,
            !has_sheets  ? "Split or subset"
            : has_splits ? "Split, subset or sheet"
                         : "Sheet",
            false, take_split);
    if (has_splits)
        offer_splits(app, page->dataset, &arena);
    if (has_sheets)
        offer_sheets(app, page->source, &arena);
    fl_arena_free(&arena);
}
