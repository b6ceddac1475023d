/* The tokenizer stage's options. */
#ifndef FL_STAGE_MODEL_TOKENIZE_CONFIG_H
#define FL_STAGE_MODEL_TOKENIZE_CONFIG_H

#include "stage/stage.h"

typedef struct {
    bool tokenize;
    const char *tokenizer, *tokenizer_sha256;
    bool cased, no_ids;
    const char *pair;
    fl_count max_length;
    enum { FL_LONGEST_TEXT = 1, FL_FIRST_TEXT, FL_SECOND_TEXT } truncate;
    fl_count stride;
    bool no_special, add_eos, causal;
    const char *train_on, *tags;
    enum { FL_TAG_FIRST = 1, FL_TAG_ALL } align;
    const char *spans, *segmenter, *segmenter_command, *emit;
} fl_tokenize_config;

extern const fl_stage_type fl_tokenize_stage;

#endif
