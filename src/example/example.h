/* What a row is an example of, as its types, its shapes and the usual names tell. */
#ifndef FL_EXAMPLE_EXAMPLE_H
#define FL_EXAMPLE_EXAMPLE_H

#include "value/schema.h"

/* Each with what its `body`, `labels` and `prompt` are. */
typedef enum {
    FL_NO_EXAMPLE,
    FL_PAIR_EXAMPLE,   /* chosen, rejected, prompt */
    FL_CHAT_EXAMPLE,   /* turns */
    FL_ANSWER_EXAMPLE, /* context, answers, question */
    FL_SPAN_EXAMPLE,   /* text, entities with offsets */
    FL_TAG_EXAMPLE,    /* words, tags */
    FL_IMAGE_EXAMPLE,  /* file, class, caption */
    FL_AUDIO_EXAMPLE,  /* file, class, transcript */
} fl_example_kind;

typedef struct {
    fl_example_kind kind;
    fl_str body, labels, prompt; /* paths, which borrow from the row; empty where there is none */
    const fl_type *classes;      /* of the tags; may be NULL */
} fl_example;

#define FL_MOST_EXAMPLES 8

typedef struct {
    fl_example items[FL_MOST_EXAMPLES];
    size_t count;
} fl_examples;

/* What --field, --pair, --tags and --spans say. Each may be NULL. */
typedef struct {
    const char *field, *pair, *tags, *spans;
} fl_named_fields;

/* The likeliest comes first, and those that are `named`, which may be NULL, before all. */
fl_examples fl_examples_in(const fl_schema *schema, const fl_value *row,
                           const fl_named_fields *named);
/* Whether the path is one of the example's, or leads into one. */
bool fl_example_has(const fl_example *example, fl_str path);
/* The first whose labels hold the path, or else that has it at all; or NULL. */
const fl_example *fl_example_at(const fl_examples *examples, fl_str path);
/* Whether it has tags or spans on its text. Accepts NULL. */
static inline bool fl_example_is_labelled(const fl_example *example)
{
    return example && example->kind >= FL_ANSWER_EXAMPLE && example->kind <= FL_TAG_EXAMPLE;
}

/* "chat", "entities". */
const char *fl_example_name(fl_example_kind kind);

/* Whether it is a list of a chat's turns. Accepts NULL. */
bool fl_is_chat(const fl_value *value);

/* The value at one of an example's paths. Null where there is none. */
fl_value fl_example_part(const fl_value *row, fl_str path);

#endif
