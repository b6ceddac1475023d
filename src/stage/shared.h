/* The places in the pipeline, and the options that several stages read. */
#ifndef FL_STAGE_SHARED_H
#define FL_STAGE_SHARED_H

#include "recipe/recipe.h"

typedef enum {
    FL_SOURCE,
    FL_STEPS,
    FL_SPLIT,
    FL_RENDER,
    FL_TOKENIZE,
    FL_ENCODE,
    FL_LIMIT,
    FL_BATCH,
    FL_OUTPUT,
} fl_phase;

/* Each option stays in its own stage's table, which marks it with FL_SHARED_FROM. */
typedef struct {
    fl_settings inputs, mixed;
    const char *split;
    bool skip_bad_rows;
    uint64_t seed;
    const char *like, *similarity;
    const char *field, *carry;
    const char *task, *task_phase;
    bool is_task; /* any option of the task stage is set */
    const char *chat, *tokenizer, *tokenizer_sha256, *segmenter, *segmenter_command;
    bool cased;
    const char *train_on;
    bool add_eos, generation_prompt;
    fl_integer pad_id;
    const char *too_long;
    fl_count pack, token_budget;
} fl_shared;

/* It borrows from the recipe. */
fl_shared fl_shared_of(const fl_recipe *recipe);

#endif
