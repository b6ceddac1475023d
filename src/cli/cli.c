#include "cli/cli.h"

#include <signal.h>
#include <unistd.h>

#include "base/suggest.h"
#include "base/tables/budget.h"
#include "cli/against.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/diff.h"
#include "cli/idle.h"
#include "inspect/evaluation/task_source.h"
#include "inspect/previews/template_folder.h"
#include "io/file.h"
#include "io/remote/remote.h"
#include "pipeline/files.h"
#include "pipeline/save.h"
#include "stage/model/chat_model.h"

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
    for (size_t i = 0; (section = fl_recipe_section_at(recipe, i)); i++) {
        for (size_t k = 0; k < section->count && !fl_command_takes(command, section->group); k++) {
            const char *name = section->settings[k].option->name;
            bool is_against = fl_is_against_flag(section->settings[k].option);
            if (fl_helps_read_source(recipe, section->settings[k].option))
                continue;
            if (command || !is_against)
                return fl_fail(
                    err, FL_BAD_USAGE, "--%s does not apply to %s%s", name,
                    command ? command->name : "the screens",
                    is_against
                        ? "; to leave out overlap, give --decontaminate OTHER and then its options"
                        : "");
        }
    }
    return true;
}

/* An option that would silently do nothing is a mistake. */
static bool check_split(const fl_recipe *recipe, fl_error *err)
{
    const fl_section *section =
        FL_HAS_STAGE(recipe, split) ? NULL : fl_recipe_section(recipe, &fl_split_stage.options);
    for (size_t i = 0; section && i < section->count; i++)
        if (section->settings[i].option->shared.type == FL_NO_MEMBER)
            return fl_fail(err, FL_BAD_USAGE, "--%s needs sizes or folds, such as --test-size 0.2",
                           section->settings[i].option->name);
    return true;
}

/* A --similarity that nothing else would use is meant for --dedupe. A stored recipe keeps its rows.
 */
static bool read_similarity(const fl_command *command, fl_recipe **recipe, fl_error *err)
{
    fl_split_config split = FL_CONFIG(*recipe, split);
    size_t count = fl_recipe_step_count(*recipe);
    if (!split.similarity || split.drop_leaks || split.group_duplicates ||
        command->run == fl_run_check)
        return true;
    for (size_t i = 0; i < count; i++)
        if (fl_section_get(fl_recipe_step(*recipe, i), FL_STEP_OPT(dedupe_near)))
            return true;
    for (size_t i = 0; i < count; i++) {
        const char *fields = fl_section_get(fl_recipe_step(*recipe, i), FL_STEP_OPT(dedupe));
        if (!fields)
            continue;
        fl_say("warning: with --similarity, --dedupe is taken as --dedupe-near");
        if (!fl_recipe_set(recipe, FL_STEP_OPT(dedupe_near), fields, err))
            return false;
        fl_recipe_remove_step(recipe, i);
        fl_recipe_move_step(recipe, count - 1, i);
    }
    return true;
}

/* Before any work, so that no file of this run replaces a source or another of them. */
static bool check_places(const fl_invocation *call, fl_error *err)
{
    const char *recipe = call->flags->save_recipe, *replayed = call->recipe_path;
    const char *const places[][2] = {
        {"-o", fl_recipe_get(call->recipe, FL_OPT(output, output))},
        {"--save-encoder", call->flags->save_encoder},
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
    if (recipe && !call->flags->force && fl_path_exists(recipe))
        return fl_fail(err, FL_BAD_INPUT, "%s exists; add --force to replace it", recipe);
    return !recipe || fl_pipeline_guard(call->pipeline, recipe, false, err);
}

typedef struct {
    const fl_command *command;
    const fl_invocation *call;
} running;

static bool run_once(fl_pipeline *pipeline, void *context, fl_error *err)
{
    (void)pipeline;
    const running *run = context;
    return run->command->run(run->call, err);
}

static bool run_and_save(const fl_command *command, const fl_invocation *call, fl_error *err)
{
    const fl_flags *flags = call->flags;
    return check_places(call, err) &&
           (!flags->save_tokenizer ||
            fl_recipe_save_tokenizer(call->recipe, fl_pipeline_cache(call->pipeline),
                                     flags->save_tokenizer, flags->force, call->job, err)) &&
           ((flags->save_tokenizer && !fl_recipe_source(call->recipe)) ||
            fl_pipeline_run(call->pipeline, run_once, &(running){command, call}, err)) &&
           (!flags->save_recipe ||
            fl_pipeline_save(call->pipeline, flags->save_recipe, flags->force, err));
}

static bool run_command(const fl_command *command, const fl_arguments *arguments, unsigned threads,
                        int *status, fl_error *err)
{
    fl_cache *cache = fl_cache_new();
    fl_job *job = fl_job_new(threads);
    fl_recipe *recipe = fl_recipe_ref(arguments->recipe);
    fl_console_open(job, arguments->given.quiet);
    fl_warn_of_idle_flags(command, arguments);
    bool ok = fl_choose_task_rows(cache, &recipe, job, err);
    fl_invocation call = {fl_pipeline_open(cache, recipe, job, false),
                          recipe,
                          job,
                          &arguments->given,
                          arguments->from_file,
                          arguments->is_edited,
                          status};
    ok = ok && run_and_save(command, &call, err);
    int number = fl_console_close();
    fl_pipeline_close(call.pipeline);
    fl_recipe_unref(recipe);
    fl_cache_free(cache);
    fl_job_free(job);
    if (!ok && number) {
        fl_remote_end();
        fl_say("stopped by a signal (%s); no file was written", strsignal(number));
        raise(number);
    }
    return ok;
}

static bool show_diff(const fl_command *command, const fl_arguments *arguments, fl_screens *screens,
                      unsigned threads, fl_error *err)
{
    fl_comparison asked;
    fl_warn_of_idle_flags(command, arguments);
    bool ok = fl_read_comparison(arguments->recipe, &arguments->given, &asked, err) &&
              screens(asked.versions[FL_NEWER].recipe, NULL, NULL, &asked, threads, err);
    fl_comparison_free(&asked);
    return ok;
}

static bool check_save_on_quit(const fl_arguments *arguments, fl_error *err)
{
    const char *path = arguments->given.save_on_quit;
    return !path || !fl_path_exists(path) ||
           (arguments->from_file && fl_path_same(path, arguments->from_file)) ||
           fl_fail(err, FL_BAD_INPUT, "%s exists; give --save-on-quit another name", path);
}

static bool dispatch(const fl_command *command, fl_arguments *arguments, fl_screens *screens,
                     int *status, fl_error *err)
{
    fl_buf text = {0};
    if (arguments->given.version)
        fl_buf_text(&text, PACKAGE_STRING "\n");
    else if (arguments->given.help)
        fl_write_help(command, isatty(STDOUT_FILENO), &text);
    if (text.len > 0)
        return fl_print(&text, err);
    if (command && command->reads == FL_ONE_RECIPE && !arguments->from_file)
        return fl_fail(err, FL_BAD_USAGE, "%s takes a %s", command->name, command->operands);
    if (!check_groups(command, arguments->flags, err) ||
        (!arguments->from_file && !check_groups(command, arguments->recipe, err)))
        return false;
    if (!fl_find_own_templates(&arguments->recipe, err))
        return false;
    if (arguments->given.memory && !fl_set_memory_budget(arguments->given.memory, err))
        return false;
    unsigned threads = (unsigned)FL_MIN(arguments->given.threads, MOST_THREADS);
    if (!command) {
        if (!fl_take_benchmarks(arguments, err) || !check_save_on_quit(arguments, err))
            return false;
        fl_warn_of_idle_flags(NULL, arguments);
        return screens(arguments->recipe,
                       arguments->from_file ? arguments->from_file : arguments->given.save_recipe,
                       arguments->given.save_on_quit, NULL, threads, err);
    }
    if (command->run == fl_run_diff && !arguments->given.json && !arguments->given.strict &&
        isatty(STDOUT_FILENO))
        return show_diff(command, arguments, screens, threads, err);
    return (arguments->from_file || check_split(arguments->recipe, err)) &&
           fl_prepare_recipe(command, &arguments->recipe, err) &&
           (arguments->from_file || read_similarity(command, &arguments->recipe, err)) &&
           run_command(command, arguments, threads, status, err);
}

int fl_cli_main(int count, char *const *words, fl_screens *screens)
{
    fl_error err = {0};
    fl_arguments arguments = {0};
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    char *asked[] = {*words, count > 2 ? words[2] : "--help", "--help"};
    if (count > 1 && strcmp(words[1], "help") == 0 && !fl_path_exists(words[1])) {
        words = asked;
        count = FL_COUNT(asked);
    }
    const fl_command *command = count > 1 ? find_command(words[1], &err) : NULL;
    int skipped = command ? 2 : 1, status = 0;
    bool ok = err.status == FL_OK &&
              fl_arguments_read(count - skipped, words + skipped,
                                command ? command->reads : FL_SOURCE_FILES, &arguments, &err) &&
              dispatch(command, &arguments, screens, &status, &err);
    fl_remote_end();
    fl_arguments_free(&arguments);
    if (ok || err.status == FL_CLOSED)
        return status;
    fl_say("%s", err.message);
    return err.status == FL_BAD_USAGE ? 2 : 1;
}
