#include "ui/controllers/screens/included_files.h"

#include <stdlib.h>

#include "ui/controllers/asking.h"
#include "ui/controllers/dialogs/saving.h"
#include "ui/controllers/errand.h"
#include "ui/controllers/screens/template.h"
#include "ui/state/queries/writing.h"

static void set_text(char **slot, const char *text)
{
    char *copy = text ? fl_strdup(text) : NULL;
    free(*slot);
    *slot = copy;
}

static bool is_same(const char *a, const char *b)
{
    return a && b ? strcmp(a, b) == 0 : a == b;
}

/* NULL until they are known for the recipe as it is now. */
static const fl_template_texts *current_texts(const ui_template_files *files)
{
    return files->texts.is_fresh ? ui_template_texts(files) : NULL;
}

static void note_original(ui_template_files *files, const char *path, fl_digest digest,
                          bool replaces)
{
    size_t index = fl_intern_add(&files->paths, fl_cstr(path));
    if (index == files->originals.count)
        FL_PUSH(files->originals, digest);
    else if (replaces)
        files->originals.items[index] = digest;
}

static void follow_texts(ui_app *app, ui_template_files *files)
{
    fl_recipe *recipe = fl_recipe_new(fl_stage_catalog);
    const fl_recipe *whole = ui_recipe(app->session);
    const fl_section *section = fl_recipe_section(whole, &fl_template_stage.options);
    fl_error impossible;
    for (size_t i = 0; i < section->count; i++)
        (void)!fl_recipe_set(&recipe, section->settings[i].option, section->settings[i].value,
                             &impossible);
    UI_WANT_PLAIN(app->session, &files->texts, template_texts, recipe);
    const fl_template_texts *texts = current_texts(files);
    if (texts && !fl_template_text_named(texts, files->open))
        set_text(&files->open, NULL);
    for (size_t i = 0; texts && i < texts->count; i++)
        if (texts->items[i].path)
            note_original(files, texts->items[i].path, texts->items[i].on_disk,
                          !texts->items[i].is_unsaved);
}

/* The task is asked as if it had not chosen yet, so that an edit of test_split is followed. */
static void follow_task_rows(ui_app *app, ui_template_files *files)
{
    const fl_option *const options[] = {FL_OPT(source, config), FL_OPT(source, split)};
    char **chosen[] = {&files->subset, &files->split};
    fl_recipe *asked = ui_recipe_to(app->session, FL_RENDER);
    bool is_free[FL_COUNT(options)];
    for (size_t i = 0; i < FL_COUNT(options); i++)
        if ((is_free[i] =
                 !ui_option(app, options[i]) || is_same(ui_option(app, options[i]), *chosen[i])))
            fl_recipe_unset(&asked, options[i]);
    const ui_task_rows_result *rows =
        UI_WANT_PLAIN(app->session, &files->task_rows, task_rows, asked);
    for (size_t i = 0; rows && i < FL_COUNT(options); i++) {
        const char *value = i == 0 ? rows->subset : rows->split;
        set_text(chosen[i], is_free[i] ? value : NULL);
        if (is_same(value, ui_option(app, options[i])))
            continue;
        fl_recipe *recipe = ui_recipe_copy(app);
        ui_recipe_put(&recipe, options[i], value);
        ui_history_amend(&app->session->history, recipe);
    }
}

void ui_follow_included_files(ui_app *app)
{
    ui_template_files *files = ui_files_at_hand(app);
    fl_template_mode mode = fl_template_mode_of(ui_recipe(app->session));
    if (fl_includes_files(mode))
        follow_texts(app, files);
    else
        set_text(&files->open, NULL);
    if (mode == FL_EVAL_TASK)
        follow_task_rows(app, files);
}

const char *ui_open_file_text(const ui_app *app, fl_arena *arena)
{
    const ui_template_files *files = ui_files_at_hand(app);
    const char *held = fl_held_template_text(ui_recipe(app->session), files->open, arena);
    if (held || !current_texts(files))
        return held;
    return ui_open_file(files) ? ui_open_file(files)->text : "";
}

/* The recipe first takes the text as it was, so that undo has it after the file is saved. */
void ui_store_open_file(ui_app *app, const char *text, const void *owner)
{
    const ui_template_files *files = ui_files_at_hand(app);
    fl_recipe *recipe = ui_recipe_copy(app);
    fl_arena arena = {0};
    fl_error err;
    if (!fl_held_template_text(recipe, files->open, &arena) && ui_open_file(files) &&
        fl_hold_template_text(&recipe, files->open, ui_open_file(files)->text, &err))
        ui_history_amend(&app->session->history, fl_recipe_ref(recipe));
    if (!fl_hold_template_text(&recipe, files->open, text, &err))
        ui_say(app, UI_BAD, "%s", err.message);
    ui_history_push(&app->session->history, recipe, owner);
    fl_arena_free(&arena);
}

static bool take_file(ui_app *app, ui_choice choice, fl_error *err)
{
    (void)err;
    set_text(&ui_files_at_hand(app)->open, *choice.text ? choice.text : NULL);
    return true;
}

static const char *title_of(const fl_template_text *file)
{
    return file->name   ? file->name
           : file->path ? fl_path_name(file->path).ptr
                        : "the text in place";
}

void ui_list_included_files(ui_app *app)
{
    const ui_template_files *files = ui_files_at_hand(app);
    const fl_template_texts *texts = ui_template_texts(files);
    if (!texts || texts->count < 2) {
        ui_say(app, UI_PLAIN, "this one includes no other file; f opens another");
        return;
    }
    ui_menu(app, "Files", false, take_file);
    for (const fl_template_text *file = texts->items; file < texts->items + texts->count; file++)
        ui_menu_add(app, title_of(file),
                    file->is_unsaved ? "* not saved"
                    : file->name     ? "included"
                                     : NULL,
                    file->name ? file->name : "");
    app->asking.list.cursor =
        ui_open_file(files) ? (size_t)(ui_open_file(files) - texts->items) : 0;
}

static bool is_beside(const char *path, const char *other)
{
    char *first = fl_path_parent(path), *second = fl_path_parent(other);
    bool is = fl_path_same(first, second);
    free(first);
    free(second);
    return is;
}

/* Keys wait for the save, so the recipe and the open file are those that were saved. */
static void end_saving(ui_app *app, const ui_question *question, const void *answer)
{
    const ui_result *result = answer;
    const ui_save_text_args *args = question->args;
    ui_template_files *files = ui_files_at_hand(app);
    const fl_template_texts *texts = ui_template_texts(files);
    const fl_template_text *open = ui_open_file(files), *unsaved = NULL;
    if (!result->ok || !open) {
        ui_ask_again(app, ui_save_open_file, args->path, &result->error);
        return;
    }
    note_original(files, args->replaces ? open->path : args->path,
                  fl_sha256_of(fl_cstr(args->text)), true);
    bool is_copy =
        !args->replaces &&
        (open->name || (texts->count > 1 && !(open->path && is_beside(open->path, args->path))));
    for (const fl_template_text *file = texts->items; file < texts->items + texts->count; file++)
        unsaved = !unsaved && file != open && file->is_unsaved ? file : unsaved;
    if (is_copy)
        ui_say(app, UI_WARN,
               open->name ? "saved a copy as %s, which nothing includes"
                          : "saved a copy as %s, without the files that it includes",
               args->path);
    else if (unsaved)
        ui_say(app, UI_WARN, "saved %s, but not %s; t opens that", args->path, title_of(unsaved));
    else
        ui_say(app, UI_GOOD, "saved %s", args->path);
    if (!is_copy && !args->replaces) {
        fl_recipe *recipe = ui_recipe_copy(app);
        ui_recipe_put(&recipe, fl_template_path_option(fl_template_mode_of(recipe)), args->path);
        ui_history_amend(&app->session->history, recipe);
    }
    if (!is_copy && !unsaved)
        ui_history_mark_group_saved(&app->session->history, ui_recipe(app->session),
                                    &fl_template_stage.options);
    ui_query_drop(&files->texts);
}

static bool take_path(ui_app *app, ui_choice choice, fl_error *err)
{
    const ui_template_files *files = ui_files_at_hand(app);
    const fl_template_text *open = ui_open_file(files);
    if (!open)
        return fl_fail(err, FL_BAD_INPUT, "there is no text to save");
    bool is_own = open->path && fl_path_same_place(open->path, choice.text);
    size_t seen = is_own ? fl_intern_find(&files->paths, fl_cstr(open->path)) : FL_NONE;
    char *text = fl_str_dup(ui_template_text(app));
    UI_ERRAND(app, save_text, ui_recipe_copy(app), end_saving, choice.text, text, is_own,
              seen < files->originals.count ? files->originals.items[seen].hex : NULL);
    ui_hold_keys(app);
    free(text);
    return true;
}

void ui_save_open_file(ui_app *app)
{
    const fl_template_text *open = ui_open_file(ui_files_at_hand(app));
    bool is_task = fl_template_mode_of(ui_recipe(app->session)) == FL_EVAL_TASK;
    ui_ask(app, is_task ? "Save the task as" : "Save the template as", NULL,
           open && open->path   ? open->path
           : open && open->name ? open->name
           : is_task            ? "task.yaml"
                                : "template.jinja",
           ui_complete_path, take_path);
}

void ui_drop_saved_texts(const ui_app *app, fl_recipe **recipe)
{
    const fl_template_texts *texts = current_texts(ui_files_at_hand(app));
    if (!texts || texts->count == 0)
        return;
    for (size_t i = 0; i < texts->count; i++)
        if (texts->items[i].is_unsaved)
            return;
    fl_recipe_unset(recipe, fl_template_text_option(fl_template_mode_of(*recipe)));
    fl_recipe_unset(recipe, FL_OPT(template, includes_text));
}

void ui_template_files_free(ui_template_files *files)
{
    free(files->open);
    free(files->subset);
    free(files->split);
    free(files->originals.items);
    fl_intern_free(&files->paths);
}
