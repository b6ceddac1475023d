/* The commands, which are presets over the one pipeline. */
#ifndef FL_CLI_COMMANDS_H
#define FL_CLI_COMMANDS_H

#include "cli/arguments.h"
#include "export/export.h"
#include "pipeline/catalog.h"

typedef struct {
    fl_pipeline *pipeline;
    const fl_recipe *recipe; /* the pipeline's, as is the job */
    fl_job *job;
    const fl_flags *flags;
    const char *recipe_path; /* the operand that the recipe came from, or NULL */
    bool is_edited;          /* options were typed beside it */
    int *status;             /* to exit with, if the command does not fail */
} fl_invocation;

typedef struct {
    const char *name, *operands, *summary, *example;
    unsigned phases; /* a bit for each whose options it takes, beside the source's and the steps' */
    const char *flags; /* the group of fl_flags that it takes beside the general ones, or NULL */
    /* Optional. Adds what the command's name implies. */
    bool (*prepare)(fl_recipe **recipe, fl_error *err);
    bool (*run)(const fl_invocation *call, fl_error *err);
    fl_operands reads;
    const char *usual; /* the options that its help leads with, by name, with spaces between */
    bool is_usual;     /* the program's help leads with it */
} fl_command;

/* NULL past the last. */
const fl_command *fl_command_at(size_t index);
/* `command` is NULL for the screens, which take every group of a recipe. */
bool fl_command_takes(const fl_command *command, const fl_option_group *group);
/* Adds the options that the command, or another option, implies. */
FL_MUST_USE bool fl_prepare_recipe(const fl_command *command, fl_recipe **recipe, fl_error *err);
/* `command` is NULL for the program's own help. A short one stops after what most people need. */
void fl_write_help(const fl_command *command, bool is_short, fl_buf *out);

/* Says what was left out, noted and written. */
void fl_summarize(const fl_invocation *call, const fl_export_report *report);

bool fl_run_info(const fl_invocation *call, fl_error *err);
bool fl_run_stats(const fl_invocation *call, fl_error *err);
bool fl_run_crosstab(const fl_invocation *call, fl_error *err);
bool fl_run_check(const fl_invocation *call, fl_error *err);
bool fl_run_diff(const fl_invocation *call, fl_error *err);
bool fl_run_export(const fl_invocation *call, fl_error *err);
bool fl_run_split(const fl_invocation *call, fl_error *err);
bool fl_run_recipe(const fl_invocation *call, fl_error *err);
bool fl_run_plan(const fl_invocation *call, fl_error *err);
bool fl_run_shard(const fl_invocation *call, fl_error *err);
bool fl_run_merge(const fl_invocation *call, fl_error *err);
bool fl_run_cache(const fl_invocation *call, fl_error *err);

/* Whether the option chooses the tokenizer that a token file is read with, which any command may.
 */
static inline bool fl_helps_read_source(const fl_recipe *recipe, const fl_option *option)
{
    return option->flags & FL_COUNTS_TOKENS && fl_recipe_counts_tokens(recipe, FL_SOURCE);
}

#endif
