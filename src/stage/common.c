#include "stage/common.h"

static const fl_option seed[] = {
    {"seed", FL_MEMBER(fl_seed_config, seed), FL_OPTION_COUNT, "N",
     "Decides every random choice (default 0)", FL_SEEDS, "--random_seed",
     FL_SHARED_FROM(FL_SOURCE, seed)},
};

static const fl_option fields[] = {
    {"field", FL_MEMBER(fl_common_config, field), FL_OPTION_TEXT, "FIELD",
     "The text to tokenize or check, or a chat's messages", FL_SHARED_FROM(FL_RENDER, field)},
    {"carry", FL_MEMBER(fl_common_config, carry), FL_OPTION_TEXT, "A,B",
     "Copy these fields past the template and the tokenizer", FL_SHARED_FROM(FL_RENDER, carry)},
};

const fl_stage_type fl_seed_stage = {.options = {"seed", "Seed", FL_OPTIONS(seed, fl_seed_config)},
                                     .phase = FL_STEPS};
const fl_stage_type fl_common_stage = {
    .options = {"fields", "Fields", FL_OPTIONS(fields, fl_common_config)}, .phase = FL_RENDER};
