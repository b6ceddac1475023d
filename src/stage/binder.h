/* The pipeline's side of a binding. */
#ifndef FL_STAGE_BINDER_H
#define FL_STAGE_BINDER_H

#include "stage/stage.h"

/* What a stage may ask of whoever binds it. */
typedef struct fl_binder fl_binder;

struct fl_binder {
    fl_cache *cache;
    const fl_recipe *recipe;
    fl_job *job;
    bool is_provisional;

    fl_dataset *(*dataset)(fl_binder *self, size_t *chosen, fl_error *err);
    /* After so many steps. The binder keeps the stream. */
    fl_stream *(*split_rows)(fl_binder *self, size_t split, size_t steps, fl_error *err);
    /* These two return a new reference. */
    fl_stream *(*train_rows)(fl_binder *self, int fold, fl_error *err);
    fl_stream *(*source_rows)(fl_binder *self, size_t split, fl_error *err);
    /* The binder keeps the stream. */
    fl_stream *(*input_rows)(fl_binder *self, const fl_setting *input, fl_error *err);
    const fl_input_variants *(*input_variants)(fl_binder *self, const fl_setting *input,
                                               fl_error *err);
    /* A new reference to a result that holds fl_token_counts, and its key. */
    fl_result *(*lengths)(fl_binder *self, fl_stream *rows, fl_key *key, fl_error *err);
    /* A new reference. */
    fl_stream *(*whole_rows)(fl_binder *self, size_t split, fl_error *err);
};

/* Where a stage is bound. */
typedef struct {
    const fl_stage_type *type;
    const fl_section *section; /* NULL if none of its options is set */
    fl_stream *input;          /* NULL for the source, and where no rows are wanted */
    size_t split;
    int fold;        /* -1 outside the folds */
    fl_stream *part; /* as in fl_binding */
} fl_stage_place;

/* `*config` is the stage's, and lives as long as its operators. */
FL_RETURNS_NONNULL fl_binding *fl_binding_open(fl_binder *binder, fl_stage_place place,
                                               const void **config);
void fl_binding_close(fl_binding *binding);

/* Whether the section asks for its stage. `section` may be NULL. */
bool fl_section_is_wanted(const fl_recipe *recipe, const fl_section *section);
/* What `test`, which may be NULL, says of the section's config. */
bool fl_section_test(const fl_section *section, bool (*test)(const void *config));
/* Whether the recipe asks for a stage in that phase. */
bool fl_recipe_has_phase(const fl_recipe *recipe, fl_phase phase);

#endif
