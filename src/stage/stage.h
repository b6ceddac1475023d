/* What a stage provides. A stage turns its options into operators on a stream, and alone reads
 * those options. A new stage is one file and one line of pipeline/catalog.h, which gives it its
 * flags, its --help and its place in recipes. */
#ifndef FL_STAGE_STAGE_H
#define FL_STAGE_STAGE_H

#include "stage/binding.h"

/* One of several exports that a recipe makes, each into a folder of its own. */
typedef struct {
    const char *folder;
    fl_recipe *recipe;
} fl_variant;

typedef FL_VEC(fl_variant) fl_variants;

typedef struct fl_partition fl_partition;

/* Each function gets the stage's config: the struct that its table of options has filled. All but
 * `bind` are optional, and a stage without that only holds options for others. */
struct fl_stage_type {
    fl_option_group options;
    fl_phase phase;
    /* Applies maps, selections and gathers to the binding's input. */
    bool (*bind)(const void *config, fl_binding *binding, fl_error *err);

    /* For a step that changes rows, and does not just choose among them: binds it so that it moves
     * values as it would, puts null where it would compute one, and changes none. An edit on the
     * screens finds its place in the source that way. */
    bool (*move_values)(const void *config, fl_binding *binding, fl_error *err);

    bool is_filter; /* a step that keeps or leaves out each row by itself */

    /* Whether the recipe asks for the stage, given that one of its options is set. */
    bool (*is_wanted)(const void *config, const fl_shared *shared);
    /* Whether a step's result depends on the seed. */
    bool (*is_random)(const void *config);
    /* Whether it calls fl_bind_train, so that it must be bound again for each fold. */
    bool (*learns)(const void *config);
    /* Whether a row's result depends on the rows before it, so that parts are not read together. */
    bool (*follows_order)(const void *config);
    bool only_limits;    /* a step that chooses or orders rows by their places or by chance */
    bool needs_all_rows; /* so a screen cannot show its rows before their types are decided */

    /* Edits a recipe that is about to be saved or exported, so that it replays the same whatever
     * becomes of other files: it gains a template's text, a tokenizer's hash. */
    bool (*pin)(const void *config, fl_binding *binding, fl_recipe **recipe, fl_error *err);
    /* Adds the files that it reads and no option names, to `out` in `arena`. */
    bool (*list_files)(const void *config, fl_binding *binding, fl_arena *arena, fl_names *out,
                       fl_error *err);
    /* Whether the stage asks for several exports; and edits of `recipe` that make one each. */
    bool (*varies)(const void *config);
    bool (*list_variants)(const void *config, const fl_recipe *recipe, fl_arena *arena,
                          fl_variants *out, fl_error *err);

    /* For the source, and a stage that takes its place when it is wanted. The cache owns the
     * dataset; `*chosen` is the split that is read when only one is. */
    fl_dataset *(*open)(const void *config, fl_binding *binding, size_t *chosen, fl_error *err);
    /* For the split alone, in place of `bind`. `others` are the source's own held-out splits.
     * Returns a new reference to a result that holds an fl_partition. */
    fl_result *(*divide)(const void *config, fl_binding *binding, fl_stream *const *others,
                         size_t other_count, fl_error *err);
};

/* In an option's entry: stages from that phase on may read it, as this member of fl_shared. */
#define FL_SHARED_FROM(phase, member) .shared = FL_MEMBER(fl_shared, member), .shared_from = (phase)

/* Code outside a stage names its options by these three, so that a misspelling does not compile.
 * They rely on the names fl_STAGE_stage and fl_STAGE_config. */
#define FL_OPT_ID(stage, member)                                           \
    {                                                                      \
        &fl_##stage##_stage.options, offsetof(fl_##stage##_config, member) \
    }
#define FL_OPT(stage, member) fl_option_of((fl_option_id)FL_OPT_ID(stage, member))
/* The stage's config in a recipe, from which it borrows. */
#define FL_CONFIG(recipe, stage)                                                         \
    (*(const fl_##stage##_config *)fl_recipe_config(recipe, &fl_##stage##_stage.options, \
                                                    &(fl_##stage##_config){0}))

#define FL_STEPS_TITLE "Steps, in the order typed"

/* The config of a step that has one option. */
typedef struct {
    const char *value;
    uint64_t count; /* in place of that, for FL_COUNT_STEP */
} fl_step_config;

/* The options and phase of such a step. Its option is FL_STEP_OPT(STAGE). */
#define FL_STEP_INTO(member, flag, ...)                                                         \
    .options = {.name = (flag),                                                                 \
                .title = FL_STEPS_TITLE,                                                        \
                .options =                                                                      \
                    &(const fl_option){(flag), FL_MEMBER(fl_step_config, member), __VA_ARGS__}, \
                .count = 1,                                                                     \
                .config_size = sizeof(fl_step_config),                                          \
                .is_step = true},                                                               \
    .phase = FL_STEPS
#define FL_STEP(flag, ...) FL_STEP_INTO(value, flag, __VA_ARGS__)
#define FL_COUNT_STEP(flag, ...) FL_STEP_INTO(count, flag, FL_OPTION_COUNT, "N", __VA_ARGS__)
#define FL_STEP_OPT(stage) (fl_##stage##_stage.options.options)

/* The stage that a catalog's group belongs to. */
static inline const fl_stage_type *fl_stage_of(const fl_option_group *group)
{
    return (const fl_stage_type *)group;
}

#endif
