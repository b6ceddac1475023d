#include "ui/controllers/screens/template_files.h"

#include <stdlib.h>

#include "inspect/previews/template_texts.h"
#include "io/file.h"
#include "ui/controllers/asking.h"
#include "ui/controllers/dialogs/saving.h"
#include "ui/controllers/errand.h"
#include "ui/controllers/screens/template.h"
#include "ui/state/queries/writing.h"

void ui_follow_templates(ui_app *app)
{
    fl_recipe *recipe = ui_recipe_copy(app);
    fl_error err;
    if (!ui_prompts_follow(&app->session->prompts, &recipe, &err))
        ui_say(app, UI_BAD, "%s", err.message);
    if (recipe != ui_recipe(app->session))
        ui_history_amend(&app->session->history, recipe);
    else
        fl_recipe_unref(recipe);
}

/* The recipe's file, taken out to be edited. */
typedef struct {
    fl_prompt_file *file;
    size_t open;
} editing;

/* False after saying why there is no such file, or no open template where one is needed. */
static bool begin(ui_app *app, bool needs_template, editing *out)
{
    fl_error err;
    if (fl_template_mode_of(ui_recipe(app->session)) > FL_PROMPTSOURCE) {
        ui_say(app, UI_WARN, "this is for promptsource templates; f opens a file of them");
        return false;
    }
    if (!(out->file = ui_prompts_file(ui_recipe(app->session), &out->open, &err))) {
        ui_say(app, UI_BAD, "%s", err.message);
        return false;
    }
    if (!needs_template || out->open != FL_NONE)
        return true;
    ui_say(app, UI_WARN, "there is no template yet; press Enter and type one");
    fl_prompt_file_free(out->file);
    return false;
}

/* Puts it back, as one step of undo. */
static void commit(ui_app *app, editing edited)
{
    fl_recipe *recipe = ui_recipe_copy(app);
    if (fl_prompt_file_count(edited.file) > 0)
        ui_prompts_put(&recipe, edited.file, edited.open);
    else
        fl_recipe_clear(&recipe, &fl_template_stage.options);
    ui_apply(app, recipe);
    fl_prompt_file_free(edited.file);
}

static const char *open_name(editing edited)
{
    return fl_prompt_file_get(edited.file, edited.open, "name");
}

/* Whether templates that are not in sight are in no file, and in no saved recipe. */
static bool would_lose_edits(const ui_app *app)
{
    const fl_option *held = FL_OPT(template, templates_text);
    return ui_prompts_hide_edits(&app->session->prompts, ui_recipe(app->session)) &&
           !fl_str_is(fl_cstr(ui_option(app, held)),
                      fl_recipe_get(app->session->history.saved, held));
}

static bool replace_template(ui_app *app, const fl_option *option, const char *place, fl_error *err)
{
    if (would_lose_edits(app))
        return fl_fail(err, FL_BAD_INPUT,
                       "the file at hand has unsaved changes; save it first, with W");
    fl_recipe *recipe = ui_recipe_copy(app);
    fl_recipe_clear(&recipe, &fl_template_stage.options);
    ui_recipe_put(&recipe, option, place);
    ui_prompts_free(&app->session->prompts);
    ui_apply(app, recipe);
    return true;
}

static bool take_file(ui_app *app, ui_choice choice, fl_error *err)
{
    const char *path = choice.text;
    return (!*path || fl_path_is_file(path) ||
            fl_fail(err, FL_BAD_INPUT, "there is no file `%s`", path)) &&
           replace_template(app, fl_option_for_template_file(path), path, err);
}

void ui_open_templates(ui_app *app)
{
    ui_ask(app, "Open a promptsource, Jinja or task file", NULL, NULL, ui_complete_path, take_file);
}

static bool take_chat(ui_app *app, ui_choice choice, fl_error *err)
{
    return replace_template(app, FL_OPT(template, chat), choice.text, err);
}

void ui_open_chat(ui_app *app)
{
    ui_ask(app, "Chat template of", NULL, ui_option(app, FL_OPT(template, chat)), ui_complete_path,
           take_chat);
    app->asking.help =
        "A model's name on Hugging Face, such as HuggingFaceTB/SmolLM2-135M-Instruct; "
        "or its folder, tokenizer_config.json or chat template";
}

static bool take_template(ui_app *app, ui_choice choice, fl_error *err)
{
    (void)err;
    editing edited;
    if (begin(app, false, &edited)) {
        edited.open = fl_prompt_file_index(edited.file, choice.text);
        commit(app, edited);
    }
    return true;
}

void ui_list_templates(ui_app *app)
{
    editing seen;
    if (!begin(app, true, &seen))
        return;
    ui_menu(app, "Templates", false, take_template);
    for (size_t i = 0; i < fl_prompt_file_count(seen.file); i++)
        ui_menu_add(app, fl_prompt_file_get(seen.file, i, "name"),
                    fl_prompt_file_get(seen.file, i, "jinja"), NULL);
    app->asking.list.cursor = seen.open;
    fl_prompt_file_free(seen.file);
}

static bool take_rival_place(ui_app *app, ui_choice choice, fl_error *err)
{
    const fl_recipe *recipe = ui_recipe(app->session);
    bool is_chat = fl_template_mode_of(recipe) == FL_CHAT;
    if (!is_chat && !fl_path_is_file(choice.text))
        return fl_fail(err, FL_BAD_INPUT, "there is no template or file `%s`", choice.text);
    ui_rival_from_place(ui_rival_template(app), recipe,
                        is_chat ? FL_OPT(template, chat) : fl_option_for_template_file(choice.text),
                        choice.text);
    return true;
}

static bool take_rival_name(ui_app *app, ui_choice choice, fl_error *err)
{
    (void)err;
    ui_rival_from_file(ui_rival_template(app), ui_recipe(app->session), choice.text);
    return true;
}

static void freeze_rival(ui_app *app)
{
    ui_rival_freeze(ui_rival_template(app), ui_recipe(app->session));
}

void ui_compare_templates(ui_app *app)
{
    fl_template_mode mode = fl_template_mode_of(ui_recipe(app->session));
    if (mode == FL_NO_TEMPLATE) {
        ui_say(app, UI_WARN, "there is no template to compare yet; write one on screen 3");
        return;
    }
    if (ui_rival_template(app)->name) {
        ui_rival_free(ui_rival_template(app));
        return;
    }
    ui_menu(app,
            mode == FL_CHAT ? "Compare with, or type a model's name or a path"
                            : "Compare with, or type a path",
            true, take_rival_place);
    editing seen;
    if (mode == FL_PROMPTSOURCE && begin(app, false, &seen)) {
        for (size_t i = 0; i < fl_prompt_file_count(seen.file); i++)
            if (i != seen.open)
                ui_menu_offer(app, (ui_menu_item){fl_prompt_file_get(seen.file, i, "name"),
                                                  fl_prompt_file_get(seen.file, i, "jinja"),
                                                  .reply = take_rival_name});
        fl_prompt_file_free(seen.file);
    }
    ui_menu_action(app, "this one as it is now", "to see what your edits change", freeze_rival);
}

/* What a new name is for. */
typedef struct {
    const char *title;
    bool needs_template, adds;
} naming;

static bool take_name(ui_app *app, ui_choice choice, fl_error *err)
{
    const naming *purpose = choice.context;
    editing edited;
    if (!begin(app, purpose->needs_template, &edited))
        return true;
    if (!*choice.text || fl_prompt_file_index(edited.file, choice.text) != FL_NONE) {
        fl_prompt_file_free(edited.file);
        return fl_fail(err, FL_BAD_INPUT, "give a name that no template has yet");
    }
    if (purpose->adds) {
        fl_prompt_file_add(edited.file, choice.text,
                           purpose->needs_template ? edited.open : FL_NONE);
        edited.open = fl_prompt_file_count(edited.file) - 1;
    } else {
        ui_prompts_rename(&app->session->prompts, open_name(edited), choice.text);
        fl_prompt_file_set(edited.file, edited.open, "name", choice.text);
    }
    commit(app, edited);
    if (!purpose->needs_template)
        ui_start_editing(app);
    return true;
}

static void ask_name(ui_app *app, const naming *purpose)
{
    editing seen;
    if (!begin(app, purpose->needs_template, &seen))
        return;
    ui_ask(app, purpose->title, purpose, purpose->needs_template ? open_name(seen) : NULL, NULL,
           take_name);
    fl_prompt_file_free(seen.file);
}

void ui_new_template(ui_app *app)
{
    static const naming purpose = {"Name of the new template", .adds = true};
    ask_name(app, &purpose);
}

void ui_copy_template(ui_app *app)
{
    static const naming purpose = {"Name of the copy", .needs_template = true, .adds = true};
    ask_name(app, &purpose);
}

void ui_rename_template(ui_app *app)
{
    static const naming purpose = {"New name", .needs_template = true};
    ask_name(app, &purpose);
}

void ui_delete_template(ui_app *app)
{
    editing edited;
    if (!begin(app, true, &edited))
        return;
    ui_say(app, UI_PLAIN, "deleted `%s`; u brings it back, and W saves the file",
           open_name(edited));
    fl_prompt_file_remove(edited.file, edited.open);
    edited.open -= edited.open > 0;
    commit(app, edited);
}

typedef struct {
    const char *key, *meaning;
    bool is_flag, may_be_empty;
} metadata;

static bool take_metadata(ui_app *app, ui_choice choice, fl_error *err)
{
    const metadata *item = choice.context;
    editing edited;
    if (item->is_flag && *choice.text &&
        fl_str_word_index("true false", fl_cstr(choice.text)) == FL_NONE)
        return fl_fail(err, FL_BAD_INPUT, "type true or false");
    if (begin(app, true, &edited)) {
        fl_prompt_file_set(edited.file, edited.open, item->key,
                           *choice.text || item->may_be_empty ? choice.text : NULL);
        commit(app, edited);
    }
    return true;
}

/* The text is the key's present value. */
static bool take_key(ui_app *app, ui_choice choice, fl_error *err)
{
    (void)err;
    ui_ask(app, ((const metadata *)choice.context)->key, choice.context, choice.text, NULL,
           take_metadata);
    return true;
}

void ui_edit_metadata(ui_app *app)
{
    static const metadata items[] = {
        {"reference", "Where the prompt comes from", .may_be_empty = true},
        {"original_task", "true if it asks the dataset's own task", .is_flag = true},
        {"choices_in_prompt", "true if it lists the answer choices", .is_flag = true},
        {"metrics", .meaning = "How to score it, such as Accuracy, F1"},
        {"languages", .meaning = "Of its text, such as en, ja"}};
    editing seen;
    if (!begin(app, true, &seen))
        return;
    ui_menu(app, "Metadata", false, take_key);
    for (const metadata *item = items; item < items + FL_COUNT(items); item++) {
        const char *value = fl_prompt_file_get(seen.file, seen.open, item->key);
        ui_menu_offer(app, (ui_menu_item){item->key, value && *value ? value : item->meaning,
                                          value ? value : "", .context = item});
    }
    fl_prompt_file_free(seen.file);
}

static void mark_saved(ui_app *app, const fl_recipe *saved, const char *path)
{
    ui_history_mark_group_saved(&app->session->history, saved, &fl_template_stage.options);
    ui_say(app, UI_GOOD, "saved %s", path);
}

static void end_saving_text(ui_app *app, const ui_question *question, const void *answer)
{
    const ui_result *result = answer;
    const char *path = ((const ui_save_text_args *)question->args)->path;
    if (result->ok)
        mark_saved(app, question->recipe, path);
    else
        ui_ask_again(app, ui_save_templates, path, &result->error);
}

static void end_saving_prompts(ui_app *app, const ui_question *question, const void *answer)
{
    const ui_save_prompts_result *result = answer;
    const char *path = ((const ui_save_prompts_args *)question->args)->path;
    if (!result->base.ok) {
        ui_ask_again(app, ui_save_templates, path, &result->base.error);
        return;
    }
    /* The recipe takes the file as it was written, unless it has been edited since. */
    fl_recipe *recipe = fl_recipe_ref(question->recipe);
    ui_recipe_put(&recipe, FL_OPT(template, templates), path);
    ui_recipe_put(&recipe, FL_OPT(template, templates_text), result->text);
    fl_recipe_unset(&recipe, FL_OPT(template, template));
    ui_recipe_put(&recipe, FL_OPT(template, template), result->open);
    ui_prompts *prompts = &app->session->prompts;
    const char *spelt = fl_recipe_get(recipe, FL_OPT(template, templates));
    bool is_current = fl_recipe_equal(question->recipe, ui_recipe(app->session));
    if (is_current || (!result->was_merged && fl_str_is(fl_cstr(spelt), prompts->path)))
        ui_prompts_mark_saved(prompts, spelt, result->text);
    /* What was merged is a step of its own, so that undo does not drop it unseen. */
    if (is_current && result->was_merged)
        ui_apply(app, fl_recipe_ref(recipe));
    else if (is_current)
        ui_history_amend(&app->session->history, fl_recipe_ref(recipe));
    mark_saved(app, recipe, path);
    if (result->was_merged)
        ui_say(app, UI_GOOD, "saved %s, beside the templates that it had", path);
    fl_recipe_unref(recipe);
}

static void end_saving_and_quit(ui_app *app, const ui_question *question, const void *answer)
{
    end_saving_prompts(app, question, answer);
    if (((const ui_result *)answer)->ok && !ui_is_typing(app))
        ui_quit(app);
}

/* The context says whether to quit afterwards. */
static bool take_save_path(ui_app *app, ui_choice choice, fl_error *err)
{
    (void)err;
    fl_template_config config = FL_CONFIG(ui_recipe(app->session), template);
    const ui_prompts *prompts = &app->session->prompts;
    const char *path = choice.text, *own = config.chat;
    if (fl_config_mode(&config) <= FL_PROMPTSOURCE) {
        bool is_ours = prompts->path && fl_path_same(path, prompts->path);
        UI_ERRAND(app, save_prompts, ui_recipe_copy(app),
                  *(const bool *)choice.context ? end_saving_and_quit : end_saving_prompts, path,
                  .known = is_ours ? prompts->on_disk.hex : NULL);
        return true;
    }
    char *text = fl_str_dup(ui_template_text(app));
    UI_ERRAND(app, save_text, ui_recipe_copy(app), end_saving_text, path, text,
              .replaces =
                  own && fl_path_same(own, path) && !fl_str_ends(fl_cstr(path), FL_STR(".json")));
    free(text);
    return true;
}

static void ask_save_path(ui_app *app, const bool *quits)
{
    bool is_yaml = fl_template_mode_of(ui_recipe(app->session)) <= FL_PROMPTSOURCE;
    const char *own = is_yaml ? ui_option(app, FL_OPT(template, templates)) : NULL;
    ui_ask(app, is_yaml ? "Save the templates as" : "Save the template as", quits,
           own       ? own
           : is_yaml ? "templates.yaml"
                     : "chat_template.jinja",
           ui_complete_path, take_save_path);
}

void ui_save_templates(ui_app *app)
{
    static const bool quits = false;
    ask_save_path(app, &quits);
}

void ui_save_templates_and_quit(ui_app *app)
{
    static const bool quits = true;
    ask_save_path(app, &quits);
}
