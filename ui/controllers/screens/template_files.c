#include "ui/controllers/screens/template_files.h"

#include "io/file.h"
#include "io/output.h"
#include "stage/model/prompt_renderer.h"
#include "ui/controllers/asking.h"
#include "ui/controllers/dialogs/saving.h"
#include "ui/state/recipes.h"

void ui_follow_templates(ui_app *app)
{
    fl_recipe *recipe = ui_recipe_copy(app);
    fl_error err;
    if (!ui_prompts_follow(&app->template.prompts, &recipe, &err))
        ui_say(app, UI_BAD, "%s", err.message);
    if (recipe != ui_recipe(&app->session))
        ui_history_amend(&app->session.history, recipe);
    else
        fl_recipe_unref(recipe);
}

/* The recipe, with its text put back into the file; NULL if its template is of another kind. */
static fl_recipe *begin(ui_app *app)
{
    if (fl_template_mode_of(ui_recipe(&app->session)) > FL_PROMPTSOURCE) {
        ui_say(app, UI_WARN, "this is for promptsource templates; f opens a file of them");
        return NULL;
    }
    fl_recipe *recipe = ui_recipe_copy(app);
    ui_prompts_store(&app->template.prompts, &recipe);
    return recipe;
}

/* The open template's place in the file, or FL_NONE after saying why there is none. */
static size_t require_template(ui_app *app)
{
    fl_recipe *recipe = begin(app);
    size_t index = recipe ? ui_prompts_index(&app->template.prompts, recipe) : FL_NONE;
    if (recipe && index == FL_NONE)
        ui_say(app, UI_WARN, "there is no template yet; press Enter and type one");
    if (recipe)
        ui_history_amend(&app->session.history, recipe);
    return index;
}

static bool replace_template(ui_app *app, const fl_option *option, const char *place, fl_error *err)
{
    if (app->template.prompts.is_changed)
        return fl_fail(err, FL_BAD_INPUT,
                       "the file at hand has unsaved changes; save it first, with W");
    fl_recipe *recipe = ui_recipe_copy(app);
    fl_recipe_clear(&recipe, &fl_template_stage.options);
    ui_recipe_put(&recipe, option, place);
    ui_prompts_free(&app->template.prompts);
    ui_apply(app, recipe);
    return true;
}

static bool take_file(ui_app *app, const char *path, fl_error *err)
{
    bool is_yaml =
        fl_str_ends(fl_cstr(path), FL_STR(".yaml")) || fl_str_ends(fl_cstr(path), FL_STR(".yml"));
    return (!*path || fl_path_is_file(path) ||
            fl_fail(err, FL_BAD_INPUT, "there is no file `%s`", path)) &&
           replace_template(app, is_yaml ? FL_OPT(template, templates) : FL_OPT(template, jinja),
                            path, err);
}

void ui_open_templates(ui_app *app)
{
    ui_ask(app, "Open a promptsource .yaml or a Jinja file", NULL, NULL, ui_complete_path,
           take_file);
}

static bool take_chat(ui_app *app, const char *place, fl_error *err)
{
    return replace_template(app, FL_OPT(template, chat), place, err);
}

void ui_open_chat(ui_app *app)
{
    ui_ask(app, "Chat template of", NULL, ui_option(app, FL_OPT(template, chat)), ui_complete_path,
           take_chat);
    app->asking.help =
        "A model's name on Hugging Face, such as HuggingFaceTB/SmolLM2-135M-Instruct; "
        "or its folder, tokenizer_config.json or chat template";
}

static bool take_template(ui_app *app, const char *name, fl_error *err)
{
    fl_recipe *recipe = begin(app);
    size_t index;
    bool ok = recipe && fl_prompt_file_find(app->template.prompts.file, name, &index, err);
    if (ok)
        ui_prompts_open(&app->template.prompts, index, &recipe);
    if (recipe)
        ui_apply(app, recipe);
    return ok || !recipe;
}

void ui_list_templates(ui_app *app)
{
    size_t open = require_template(app);
    fl_prompt_file *file = app->template.prompts.file;
    if (open == FL_NONE)
        return;
    ui_menu(app, "Templates", false, take_template);
    for (size_t i = 0; i < fl_prompt_file_count(file); i++)
        ui_menu_add(app, fl_prompt_file_get(file, i, "name"), fl_prompt_file_get(file, i, "jinja"),
                    NULL);
    app->asking.list.cursor = open;
}

/* The subject is "new", "copy" or "rename". */
static bool take_name(ui_app *app, const char *name, fl_error *err)
{
    ui_prompts *prompts = &app->template.prompts;
    fl_recipe *recipe = begin(app);
    if (!recipe)
        return true;
    size_t open = ui_prompts_index(prompts, recipe), index = fl_prompt_file_count(prompts->file),
           other;
    bool ok = *name && !fl_prompt_file_find(prompts->file, name, &other, err)
                  ? true
                  : fl_fail(err, FL_BAD_INPUT, "give a name that no template has yet");
    if (ok && *ui_subject(app) == 'r' && open != FL_NONE)
        ui_prompts_rename(prompts, index = open, name);
    else if (ok)
        fl_prompt_file_add(prompts->file, name, *ui_subject(app) == 'c' ? open : FL_NONE);
    if (ok)
        ui_prompts_open(prompts, index, &recipe);
    prompts->is_changed |= ok;
    if (ok && *ui_subject(app) == 'n') {
        app->template.pane = UI_EDITOR_PANE;
        app->template.is_editing = true;
    }
    ui_apply(app, recipe);
    return ok;
}

void ui_new_template(ui_app *app)
{
    ui_ask(app, "Name of the new template", "new", NULL, NULL, take_name);
}

void ui_copy_template(ui_app *app)
{
    if (require_template(app) != FL_NONE)
        ui_ask(app, "Name of the copy", "copy", ui_option(app, FL_OPT(template, template)), NULL,
               take_name);
}

void ui_rename_template(ui_app *app)
{
    if (require_template(app) != FL_NONE)
        ui_ask(app, "New name", "rename", ui_option(app, FL_OPT(template, template)), NULL,
               take_name);
}

void ui_delete_template(ui_app *app)
{
    ui_prompts *prompts = &app->template.prompts;
    size_t index = require_template(app);
    if (index == FL_NONE)
        return;
    fl_recipe *recipe = ui_recipe_copy(app);
    ui_say(app, UI_PLAIN, "deleted `%s`; u brings its text back, and W saves the file",
           ui_option(app, FL_OPT(template, template)));
    fl_prompt_file_remove(prompts->file, index);
    prompts->is_changed = true;
    if (fl_prompt_file_count(prompts->file) > 0)
        ui_prompts_open(prompts, index - (index > 0), &recipe);
    else
        fl_recipe_clear(&recipe, &fl_template_stage.options);
    ui_apply(app, recipe);
}

static bool take_metadata(ui_app *app, const char *value, fl_error *err)
{
    const char *key = ui_subject(app);
    size_t index = require_template(app);
    if (*value && fl_str_word_index("original_task choices_in_prompt", fl_cstr(key)) != FL_NONE &&
        strcmp(value, "true") != 0 && strcmp(value, "false") != 0)
        return fl_fail(err, FL_BAD_INPUT, "type true or false");
    if (index != FL_NONE)
        fl_prompt_file_set(app->template.prompts.file, index, key,
                           *value || strcmp(key, "reference") == 0 ? value : NULL);
    app->template.prompts.is_changed = true;
    return true;
}

static bool take_key(ui_app *app, const char *key, fl_error *err)
{
    (void)err;
    size_t index = require_template(app);
    if (index != FL_NONE)
        ui_ask(app, key, key, fl_prompt_file_get(app->template.prompts.file, index, key), NULL,
               take_metadata);
    return true;
}

void ui_edit_metadata(ui_app *app)
{
    static const struct {
        const char *key, *meaning;
    } items[] = {{"reference", "Where the prompt comes from"},
                 {"original_task", "true if it asks the dataset's own task"},
                 {"choices_in_prompt", "true if it lists the answer choices"},
                 {"metrics", "How to score it, such as Accuracy, F1"},
                 {"languages", "Of its text, such as en, ja"}};
    size_t index = require_template(app);
    if (index == FL_NONE)
        return;
    ui_menu(app, "Metadata", false, take_key);
    for (size_t i = 0; i < FL_COUNT(items); i++) {
        const char *value = fl_prompt_file_get(app->template.prompts.file, index, items[i].key);
        ui_menu_add(app, items[i].key, value && *value ? value : items[i].meaning, NULL);
    }
}

static bool save_jinja(ui_app *app, const char *path, fl_error *err)
{
    const char *own =
        ui_option(app, ui_option(app, FL_OPT(template, chat)) ? FL_OPT(template, chat)
                                                              : FL_OPT(template, jinja));
    bool is_ours = own && fl_path_same(own, path) && !fl_str_ends(fl_cstr(path), FL_STR(".json"));
    return (is_ours || !fl_path_exists(path) ||
            fl_fail(err, FL_BAD_INPUT, "%s exists; choose another name", path)) &&
           fl_file_write(path, ui_editor_text(&app->template.editor), is_ours, err);
}

static bool take_save_path(ui_app *app, const char *path, fl_error *err)
{
    ui_history *history = &app->session.history;
    fl_recipe *recipe = ui_recipe_copy(app);
    bool ok = ui_guard_source(app, path, err) &&
              (fl_template_mode_of(recipe) > FL_PROMPTSOURCE
                   ? save_jinja(app, path, err)
                   : ui_prompts_save(&app->template.prompts, path, &recipe, err));
    ui_history_amend(history, recipe);
    if (ok) {
        ui_history_mark_group_saved(history, &fl_template_stage.options);
        ui_say(app, UI_GOOD, "saved %s", path);
    }
    return ok;
}

void ui_save_templates(ui_app *app)
{
    bool is_yaml = fl_template_mode_of(ui_recipe(&app->session)) <= FL_PROMPTSOURCE;
    const char *own =
        ui_option(app, is_yaml ? FL_OPT(template, templates) : FL_OPT(template, jinja));
    ui_ask(app, is_yaml ? "Save the templates as" : "Save the template as", NULL,
           own       ? own
           : is_yaml ? "templates.yaml"
                     : "chat_template.jinja",
           ui_complete_path, take_save_path);
}
