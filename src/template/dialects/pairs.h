/* Finds a prompt and its answers in a row, as TRL's trainers do. */
#ifndef FL_TEMPLATE_DIALECTS_PAIRS_H
#define FL_TEMPLATE_DIALECTS_PAIRS_H

#include "template/dialects/messages.h"
#include "value/schema.h"

typedef enum {
    FL_CHAT_ROWS,
    FL_COMPLETION_ROWS, /* `prompt` and `completion` */
    FL_PREFERENCE_ROWS, /* `chosen` and `rejected` */
} fl_row_form;

/* All rows of a stream have one form, since it decides the output's fields. `field` is --field, or
 * NULL. */
fl_row_form fl_form_of(const fl_schema *schema, const char *field);
/* The field of answer 0 or 1; NULL for one that the form lacks. */
const char *fl_answer_field(fl_row_form form, size_t answer);

/* It borrows from the row and lives in an arena. */
typedef struct {
    bool is_plain; /* the prompt's `messages` and the answers are texts, not lists of turns */
    fl_conversation prompt;
    fl_value answers[2];
    size_t count;
} fl_pair;

/* A prompt that only the two answers hold is taken out of them. */
FL_MUST_USE bool fl_pair_read(const fl_value *row, fl_row_form form, fl_arena *arena, fl_pair *out,
                              fl_error *err);
/* The prompt and one answer together. A plain pair's are a user's turn and an assistant's. */
fl_conversation fl_pair_conversation(const fl_pair *pair, size_t answer, fl_arena *arena);
bool fl_pair_is_identical(const fl_pair *pair);
/* How many bytes two texts start with in common, in whole characters. */
size_t fl_shared_start(fl_str a, fl_str b);
/* `names` has spaces between them. */
fl_value fl_without_fields(const fl_value *row, const char *names, fl_arena *arena);

#endif
