#include "cli/cli.h"

#include <signal.h>

#include "base/suggest.h"
#include "cli/arguments.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "io/file.h"
#include "stage/model/tokenized.h"
#include "stage/split/partition.h"

#define MOST_THREADS 1024

static const fl_command *find_command(const char *word, fl_error *err)
{
    fl_suggestion suggestion = {.typed = fl_cstr(word)};
    const fl_command *command;
    for (size_t i = 0; (command = fl_command_at(i)); i++) {
        if (strcmp(word, command->name) == 0)
            return command;
        fl_suggest_offer(&suggestion, fl_cstr(command->name));
    }
    if (suggestion.best.ptr && word[0] != '-' && !fl_path_exists(word))
        fl_suggest_error(&suggestion, FL_BAD_USAGE, "command", err);
    return NULL;
}

static bool check_groups(const fl_command *command, const fl_recipe *recipe, fl_error *err)
{
    const fl_section *section;
    for (size_t i = 0; (section = fl_recipe_section_at(recipe, i)); i++)
        if (!fl_command_takes(command, section->group))
            return fl_fail(err, FL_BAD_USAGE, "--%s does not apply to %s",
                           section->settings[0].option->name,
                           command ? command->name : "the screens");
    return true;
}

/* An option that would silently do nothing is a mistake. */
static bool check_split(const fl_recipe *recipe, fl_error *err)
{
    const fl_section *section =
        fl_recipe_divides(recipe) ? NULL : fl_recipe_section(recipe, "split");
    for (size_t i = 0; section && i < section->count; i++)
        if (fl_str_word_index("like similarity", fl_cstr(section->settings[i].option->name)) ==
            FL_NONE)
            return fl_fail(err, FL_BAD_USAGE, "--%s needs sizes or folds, such as --test-size 0.2",
                           section->settings[i].option->name);
    return true;
}

static bool save_tokenizer(const fl_invocation *call, const char *folder, fl_error *err)
{
    return fl_recipe_save_tokenizer(call->request.recipe, call->request.workspace, folder,
                                    fl_recipe_get(call->flags, "force"), call->request.job, err);
}

/* Before any work, so that no file of this run replaces a source or another of them. */
static bool check_places(const fl_invocation *call, fl_error *err)
{
    const char *recipe = fl_recipe_get(call->flags, "save-recipe"), *replayed = call->recipe_path;
    const char *const places[][2] = {
        {"-o", fl_recipe_get(call->request.recipe, "output")},
        {"--save-encoder", fl_recipe_get(call->flags, "save-encoder")},
        {"--save-recipe", recipe},
        {"the recipe",
         replayed && fl_path_is_file(replayed) && !(recipe && fl_path_same(recipe, replayed))
             ? replayed
             : NULL}};
    for (size_t i = 0; i < FL_COUNT(places); i++)
        for (size_t k = 0; places[i][1] && k < i; k++)
            if (places[k][1] && fl_path_same_place(places[k][1], places[i][1]))
                return fl_fail(err, FL_BAD_USAGE, "%s and %s are both %s; choose another name",
                               places[k][0], places[i][0], places[i][1]);
    if (recipe && !fl_recipe_get(call->flags, "force") && fl_path_exists(recipe))
        return fl_fail(err, FL_BAD_INPUT, "%s exists; add --force to replace it", recipe);
    return !recipe || fl_plan_guard(&call->request, recipe, err);
}

static bool run_command(const fl_command *command, const fl_arguments *arguments, unsigned threads,
                        fl_error *err)
{
    fl_invocation call = {{fl_workspace_new(), arguments->recipe, fl_job_new(threads),
                           .keeps_source = fl_recipe_get(arguments->flags, "save-recipe")},
                          arguments->flags,
                          arguments->from_file,
                          arguments->is_edited};
    const char *recipe_path = fl_recipe_get(call.flags, "save-recipe"),
               *tokenizer_path = fl_recipe_get(call.flags, "save-tokenizer");
    bool force = fl_recipe_get(call.flags, "force");
    fl_console_open(call.request.job, fl_recipe_get(call.flags, "quiet"));
    bool ok = check_places(&call, err) &&
              (!tokenizer_path || save_tokenizer(&call, tokenizer_path, err)) &&
              ((tokenizer_path && !fl_recipe_get(arguments->recipe, FL_OPERAND)) ||
               command->run(&call, err)) &&
              (!recipe_path || fl_plan_save(&call.request, recipe_path, force, err));
    int number = fl_console_close();
    fl_workspace_free(call.request.workspace);
    fl_job_free(call.request.job);
    if (!ok && number) {
        fl_say("stopped by a signal (%s); no file was written", strsignal(number));
        raise(number);
    }
    return ok;
}

static bool dispatch(const fl_command *command, fl_arguments *arguments, fl_screens *screens,
                     fl_error *err)
{
    fl_buf text = {0};
    if (fl_recipe_get(arguments->flags, "version"))
        fl_buf_text(&text, PACKAGE_STRING "\n");
    else if (fl_recipe_get(arguments->flags, "help"))
        fl_write_help(command, &text);
    if (text.len > 0)
        return fl_print(&text, err);
    if (command && command->takes_recipe && !arguments->from_file)
        return fl_fail(err, FL_BAD_USAGE, "%s takes a %s", command->name, command->operands);
    if (!check_groups(command, arguments->flags, err) ||
        (!arguments->from_file && !check_groups(command, arguments->recipe, err)))
        return false;
    unsigned threads =
        (unsigned)FL_MIN(fl_recipe_count(arguments->flags, "threads", 0), MOST_THREADS);
    if (!command)
        return screens(arguments->recipe,
                       arguments->from_file ? arguments->from_file
                                            : fl_recipe_get(arguments->flags, "save-recipe"),
                       threads, err);
    return (arguments->from_file || check_split(arguments->recipe, err)) &&
           (!command->prepare || command->prepare(&arguments->recipe, err)) &&
           run_command(command, arguments, threads, err);
}

int fl_cli_main(int count, char *const *words, fl_screens *screens)
{
    fl_error err = {0};
    fl_arguments arguments = {0};
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    const fl_command *command = count > 1 ? find_command(words[1], &err) : NULL;
    int skipped = command ? 2 : 1;
    bool ok = err.status == FL_OK &&
              fl_arguments_read(count - skipped, words + skipped, command && command->takes_recipe,
                                &arguments, &err) &&
              dispatch(command, &arguments, screens, &err);
    fl_arguments_free(&arguments);
    if (ok || err.status == FL_CLOSED)
        return 0;
    fl_say("%s", err.message);
    return err.status == FL_BAD_USAGE ? 2 : 1;
}
