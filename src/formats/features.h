/* Hugging Face features: the types that `datasets` records beside its data, as JSON. They add
 * what a file's own types cannot say: class labels, fixed shapes, and kinds such as Image. */
#ifndef FL_FORMATS_FEATURES_H
#define FL_FORMATS_FEATURES_H

#include "value/schema.h"

#include "io/document.h"

/* The schema that a file's `huggingface` metadata or a dataset_info.json declares, in `arena`.
 * NULL if it declares none that can be read: features only ever add to the data's own types. */
const fl_schema *fl_features_parse(fl_str json, fl_arena *arena);

/* The same from the `features` list in a dataset card's front matter. */
const fl_schema *fl_features_of_card(const cJSON *features, fl_arena *arena);

/* `stored`, with the labels, lengths and feature names of `declared` (which may be NULL) wherever
 * the two fit. The result is in `arena` and may borrow from both. */
const fl_schema *fl_features_apply(const fl_schema *stored, const fl_schema *declared,
                                   fl_arena *arena);

/* Appends the value of the `huggingface` metadata key: {"info":{"features":{...}}}. A mixed
 * type is declared as a string. */
void fl_features_write(const fl_schema *schema, fl_buf *out);

#endif
