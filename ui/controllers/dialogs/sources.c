#include "ui/controllers/dialogs/sources.h"

#include <stdlib.h>

#include "base/number.h"
#include "dataset/folder/folder.h"
#include "io/archive.h"
#include "io/file.h"
#include "io/installed.h"
#include "io/remote/address.h"
#include "pipeline/catalog.h"
#include "recipe/recipe_file.h"
#include "ui/controllers/asking.h"

#include "ui/controllers/errand.h"
#include "ui/state/queries/subsets.h"
#include "ui/state/recipes.h"

fl_str ui_source_name(const char *source, fl_arena *arena)
{
    fl_hub_address address;
    fl_error not_on_hub;
    bool is_named = fl_hub_address_read(source, arena, &address, &not_on_hub) && !*address.path;
    return is_named ? fl_cstr(address.name) : fl_path_name(source);
}

static bool open_source(ui_app *app, ui_choice choice, fl_error *err)
{
    const char *path = choice.text;
    char *archive = fl_archive_holding(path);
    char *address = fl_source_address(path);
    bool exists = archive || fl_path_exists(path) || fl_is_url(address);
    free(address);
    free(archive);
    if (!exists)
        return fl_fail(err, FL_BAD_INPUT, "there is no file or folder `%s`", path);
    bool is_recipe = fl_str_ends(fl_cstr(path), FL_STR(FL_RECIPE_EXTENSION)),
         is_first = !fl_recipe_source(ui_recipe(app->session));
    fl_recipe *recipe = is_recipe  ? fl_recipe_load(path, fl_stage_catalog, err)
                        : is_first ? ui_recipe_copy(app)
                                   : fl_recipe_new(fl_stage_catalog);
    bool ok =
        recipe &&
        (is_recipe
             ? !fl_recipe_flagged(recipe, FL_RUNS_COMMAND) ||
                   fl_fail(
                       err, FL_BAD_INPUT,
                       "this recipe runs a command; start fieldlens on it with --allow-commands")
             : fl_recipe_set(&recipe, FL_OPT(source, input), path, err)) &&
        (fl_recipe_source(recipe) || fl_fail(err, FL_BAD_INPUT, "this recipe names no source"));
    ok = ok && ui_app_reopen(app, recipe, is_recipe ? path : NULL, err);
    fl_recipe_unref(recipe);
    return ok;
}

void ui_offer_datasets(ui_app *app, const char *folder, const char *detail)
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
    ui_menu(app, "Open a dataset, or type a path, OWNER/NAME or URL", true, open_source);
    ui_offer_datasets(app, ".", NULL);
    char *beside = fl_installed_folder("share/fieldlens");
    const char *built_in = fl_path_is_folder(FL_DATA_DIR) ? FL_DATA_DIR : FL_SOURCE_DATA_DIR;
    ui_offer_datasets(app, beside ? beside : built_in, "sample");
    free(beside);
}

static void offer_file(ui_app *app, const fl_folder *folder, const char *path, const char *detail)
{
    ui_menu_add(app, fl_folder_relative(folder, path), detail, path);
}

/* Also one that failed after its source was opened. */
static const ui_page *last_page(const ui_app *app)
{
    const ui_page *page = (const ui_page *)app->session->page.result;
    return page && page->dataset ? page : NULL;
}

static void pick_file(ui_app *app)
{
    if (!last_page(app))
        return;
    const fl_dataset *dataset = last_page(app)->dataset;
    const fl_folder *folder = fl_dataset_folder(dataset);
    const fl_names *others = fl_dataset_passed_over(dataset);
    ui_menu(app, "Open one file alone", false, open_source);
    for (size_t i = 0; i < others->count; i++)
        offer_file(app, folder, others->items[i], "passed over");
    for (size_t i = 0; i < folder->splits.count; i++)
        for (size_t k = 0; k < folder->splits.items[i].files.count; k++)
            offer_file(app, folder, folder->splits.items[i].files.items[k],
                       folder->splits.items[i].name);
}

/* The context is the option: --split, --config or --sheet. */
static bool take_split(ui_app *app, ui_choice choice, fl_error *err)
{
    (void)err;
    fl_recipe *recipe = ui_recipe_copy(app);
    if (choice.context != FL_OPT(source, sheet))
        fl_recipe_unset(&recipe, FL_OPT(source, split));
    ui_recipe_put(&recipe, choice.context, choice.text);
    ui_apply(app, recipe);
    return true;
}

static void offer(ui_app *app, const fl_option *option, const char *name, const char *detail)
{
    ui_menu_offer(app, (ui_menu_item){name, detail, .context = option});
}

static void offer_splits(ui_app *app, const fl_folder *folder, fl_arena *arena)
{
    for (size_t i = 0; i < folder->splits.count; i++) {
        const fl_split_files *split = &folder->splits.items[i];
        const char *first = fl_folder_relative(folder, split->files.items[0]);
        offer(app, FL_OPT(source, split), split->name,
              split->files.count == 1 ? fl_arena_format(arena, "split: %s", first)
                                      : fl_arena_format(arena, "split: %s and %s more", first,
                                                        fl_grouped(split->files.count - 1).text));
    }
    if (folder->splits.count > 1)
        ui_menu_offer(app, (ui_menu_item){"all splits", "browse the first, and export them all", "",
                                          .context = FL_OPT(source, split)});
}

static void offer_files(ui_app *app, const fl_dataset *dataset, fl_arena *arena)
{
    size_t others = fl_dataset_passed_over(dataset)->count;
    ui_menu_action(app, "files",
                   others ? fl_arena_format(arena, "those of each split, and %s passed over",
                                            fl_grouped(others).text)
                          : "those of each split",
                   pick_file);
}

static void offer_subsets(ui_app *app, const fl_names *subsets, const char *chosen)
{
    for (size_t i = 0; subsets->count > 1 && i < subsets->count; i++)
        offer(app, FL_OPT(source, config), subsets->items[i],
              subsets->items[i] == chosen ? "subset (now)" : "subset");
}

static void offer_sheets(ui_app *app, const fl_source *source)
{
    const char *chosen = ui_option(app, FL_OPT(source, sheet)), *name;
    for (size_t i = 0; (name = fl_source_sheet_name(source, i)); i++)
        offer(app, FL_OPT(source, sheet), name,
              (chosen ? fl_str_is_nocase(fl_cstr(name), chosen) : i == 0) ? "sheet (now)"
                                                                          : "sheet");
}

/* `listed` serves while the source is not open. */
static void show_splits(ui_app *app, fl_names listed)
{
    const ui_page *page = last_page(app);
    const fl_folder *folder = page ? fl_dataset_folder(page->dataset) : NULL;
    fl_arena arena = {0};
    fl_names subsets = folder ? folder->configs : listed;
    bool is_folder = (folder && folder->root) || subsets.count > 1,
         has_sheets = page && page->source && fl_source_sheet_name(page->source, 1);
    if (is_folder || has_sheets)
        ui_menu(app,
                !has_sheets ? "Split or subset"
                : is_folder ? "Split, subset or sheet"
                            : "Sheet",
                false, take_split);
    else
        ui_say(app, UI_PLAIN,
               "this source has no other split, subset or sheet; screen 5 makes splits");
    if (folder && folder->root) {
        offer_splits(app, folder, &arena);
        offer_files(app, page->dataset, &arena);
    }
    offer_subsets(app, &subsets, folder ? folder->config : NULL);
    if (has_sheets)
        offer_sheets(app, page->source);
    fl_arena_free(&arena);
}

static void show_listed(ui_app *app, const ui_question *question, const void *answer)
{
    (void)question;
    const ui_subsets_result *result = answer;
    if (result->base.ok)
        show_splits(app, result->names);
}

void ui_pick_split(ui_app *app)
{
    const ui_page *page = last_page(app);
    if ((page && fl_dataset_folder(page->dataset)) || !fl_recipe_source(ui_recipe(app->session))) {
        show_splits(app, (fl_names){0});
        return;
    }
    /* A subset that cannot be opened must not hide the others, and the card may be remote. */
    ui_start_errand(app, &ui_subsets_query, ui_recipe_to(app->session, FL_SOURCE), NULL,
                    show_listed);
    ui_hold_keys(app);
}
