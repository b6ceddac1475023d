/* What can be told of a recipe without reading a row. */
#ifndef FL_PIPELINE_PHASES_H
#define FL_PIPELINE_PHASES_H

#include "stage/binder.h"

bool fl_recipe_has_stage(const fl_recipe *recipe, const fl_stage_type *type);
/* Whether a stage learns from the train rows, and so is bound again for each fold. */
bool fl_recipe_learns(const fl_recipe *recipe);
/* Whether what a stage makes of a row depends on the rows before it. */
bool fl_recipe_follows_order(const fl_recipe *recipe);
/* Whether a step depends on the seed. */
bool fl_recipe_has_random_step(const fl_recipe *recipe);
/* Whether an expression or a template's text, up to that phase, may use `token_count`; or the
 * source may be a token file. Either needs the tokenizer early. */
bool fl_recipe_counts_tokens(const fl_recipe *recipe, fl_phase last);
/* Gives the recipe's tokenizer to another input, if that may be a token file and has none. */
void fl_lend_tokenizer(const fl_recipe *recipe, fl_recipe **other);
/* Whether the source's rows depend on the tokens that the later stages make of them. */
bool fl_recipe_looks_ahead(const fl_recipe *recipe);
/* Its source, or a mixture's first; NULL if it has none. */
const char *fl_recipe_source(const fl_recipe *recipe);
/* Whether it makes several exports, each into a folder of its own. */
bool fl_recipe_varies(const fl_recipe *recipe);

/* A new recipe with all that decides the rows after that phase, and nothing else. */
FL_RETURNS_NONNULL fl_recipe *fl_recipe_through(const fl_recipe *recipe, fl_phase last);

/* A new recipe for the rows after the steps, without the steps that only choose among them. */
FL_RETURNS_NONNULL fl_recipe *fl_recipe_of_all_rows(const fl_recipe *recipe);

/* A new recipe of the stages up to the tokenizer that take each row by itself. */
FL_RETURNS_NONNULL fl_recipe *fl_recipe_of_maps(const fl_recipe *recipe);

/* The first of these options that the recipe sets, or NULL. `names` has spaces between. */
const fl_option *fl_first_set(const fl_recipe *recipe, const char *names);
/* The end of "--flag has no effect ...", if its `needs` or `yields_to` says so; else NULL. */
const char *fl_why_idle(const fl_recipe *recipe, const fl_option *option, fl_arena *arena);
/* For a recipe that was not typed, such as the screens'. */
void fl_warn_of_idle_options(const fl_recipe *recipe, fl_job *job);

/* Appends the command line that does what the recipe says. */
void fl_recipe_command(const fl_recipe *recipe, fl_buf *out);

#endif
