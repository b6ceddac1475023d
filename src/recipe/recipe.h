/* A recipe says everything that makes an output: source, seed, steps and format. It is an
 * immutable, reference-counted value, so undo is a stack of recipes and threads may share one.
 *
 * It holds just what a command line can say: sections of options with their values as text.
 * Sections stand in the catalog's order of groups, and steps in the order typed. */
#ifndef FL_RECIPE_RECIPE_H
#define FL_RECIPE_RECIPE_H

#include "base/buf.h"
#include "recipe/option.h"

typedef struct {
    const fl_option_group *group;
    const fl_setting *settings;
    size_t count;
    bool off; /* a step that is stored, but neither run nor printed */
} fl_section;

/* Gives the option groups in pipeline order, and NULL past the last. */
typedef const fl_option_group *fl_catalog(size_t index);

/* An unknown name fails with FL_BAD_USAGE and the nearest. A step's modifier is found only if no
 * other option has its name. */
const fl_option *fl_catalog_find(fl_catalog *catalog, fl_str name, const fl_option_group **group,
                                 fl_error *err);

/* NULL if the option is not in the catalog. */
const fl_option_group *fl_catalog_group(fl_catalog *catalog, const fl_option *option);
/* Whether a step has a modifier whose name another option has too. */
bool fl_step_shadows(fl_catalog *catalog, const fl_option_group *step);

FL_RETURNS_NONNULL fl_recipe *fl_recipe_new(fl_catalog *catalog);
FL_RETURNS_NONNULL fl_recipe *fl_recipe_ref(const fl_recipe *recipe);
/* Accepts NULL. */
void fl_recipe_unref(fl_recipe *recipe);
bool fl_recipe_equal(const fl_recipe *a, const fl_recipe *b);

/* What these return lives as long as the recipe. */

fl_catalog *fl_recipe_catalog(const fl_recipe *recipe);
/* NULL past the last. */
const fl_section *fl_recipe_section_at(const fl_recipe *recipe, size_t index);
/* The section of a group that occurs once, or NULL if none of its options is set. */
const fl_section *fl_recipe_section(const fl_recipe *recipe, const fl_option_group *group);
size_t fl_recipe_step_count(const fl_recipe *recipe);
const fl_section *fl_recipe_step(const fl_recipe *recipe, size_t index);

/* The value of an option outside the steps, or NULL; of one that repeats, the first. */
const char *fl_recipe_get(const fl_recipe *recipe, const fl_option *option);
const char *fl_recipe_get_nth(const fl_recipe *recipe, const fl_option *option, size_t index);
uint64_t fl_recipe_count(const fl_recipe *recipe, const fl_option *option, uint64_t fallback);
/* `section` may be NULL. */
const char *fl_section_get(const fl_section *section, const fl_option *option);

/* Each fills the group's config and returns it. `section` may be NULL. */
FL_RETURNS_NONNULL void *fl_section_config(const fl_section *section, const fl_option_group *group,
                                           void *config);
FL_RETURNS_NONNULL void *fl_recipe_config(const fl_recipe *recipe, const fl_option_group *group,
                                          void *config);
/* The first setting whose option has one of these flags, or NULL. */
const fl_setting *fl_recipe_flagged(const fl_recipe *recipe, unsigned flags);

/* The settings of kind FL_OPTION_SOURCE in order, but for steps that are off; NULL past the last.
 */
const fl_setting *fl_recipe_input(const fl_recipe *recipe, size_t index);
/* A setting that runs a command, in the recipe or in any that it holds; or NULL. */
const fl_setting *fl_recipe_command_within(const fl_recipe *recipe);
bool fl_recipe_allows_commands(const fl_recipe *recipe);

/* Each edit replaces `*recipe`, to which the caller holds a reference, with an edited one.
 * Other references see no change, and a failed edit changes nothing. */

/* As if the flag were typed last: replaces a value, adds one that repeats, or adds a step.
 * A flag's value is ignored. */
FL_MUST_USE bool fl_recipe_set(fl_recipe **recipe, const fl_option *option, const char *value,
                               fl_error *err);
/* The same for another input that has been read already. Takes a reference to its recipe. */
FL_MUST_USE bool fl_recipe_set_input(fl_recipe **recipe, const fl_setting *input, fl_error *err);
/* Replaces the recipe that fl_recipe_input(recipe, index) holds. */
void fl_recipe_replace_nested(fl_recipe **recipe, size_t index, const fl_recipe *nested);
/* Lets the recipes that it holds, now or later, run commands. No file stores this. */
void fl_recipe_allow_commands(fl_recipe **recipe);
/* Applies options as a command line has them. The words end with NULL. */
FL_MUST_USE bool fl_recipe_add_flags(fl_recipe **recipe, char *const *words, fl_error *err);
/* The same for a flag, which cannot fail. */
void fl_recipe_set_flag(fl_recipe **recipe, const fl_option *option);
/* Removes every value of an option outside the steps. */
void fl_recipe_unset(fl_recipe **recipe, const fl_option *option);
/* Removes what a new value of the option would make stale. */
void fl_recipe_outdate(fl_recipe **recipe, const fl_option *option);
/* Removes a group's sections. */
void fl_recipe_clear(fl_recipe **recipe, const fl_option_group *group);

/* Changes the value of the option that starts the step. */
FL_MUST_USE bool fl_recipe_edit_step(fl_recipe **recipe, size_t index, const char *value,
                                     fl_error *err);
void fl_recipe_remove_step(fl_recipe **recipe, size_t index);
void fl_recipe_move_step(fl_recipe **recipe, size_t from, size_t to);
void fl_recipe_switch_step(fl_recipe **recipe, size_t index, bool off);

/* Appends the section as flags that a POSIX shell reads back, each after a space. */
void fl_section_print(const fl_section *section, fl_buf *out);
/* The same with other inputs as they were typed, which is the same in every folder. */
void fl_section_label(const fl_section *section, fl_buf *out);
/* Appends one word for a POSIX shell, quoted if need be, with no raw control character. */
void fl_buf_shell_word(fl_buf *out, fl_str word);

#endif
