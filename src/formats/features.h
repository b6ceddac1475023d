/* Hugging Face features: the types that `datasets` records beside its data, as JSON or in a card.
 * They add what a file's own types cannot say: class labels, shapes, and kinds such as Image. */
#ifndef FL_FORMATS_FEATURES_H
#define FL_FORMATS_FEATURES_H

#include "base/job.h"
#include "io/document.h"
#include "value/schema.h"

/* The schema that a file's `huggingface` metadata or a dataset_info.json declares, in `arena`, or
 * NULL if it declares none. A feature that we do not know is a mixed type whose `dtype` names it.
 */
const fl_schema *fl_features_parse(fl_str json, fl_arena *arena);
/* The same from the `features` object of such a document. */
const fl_schema *fl_features_of_info(const cJSON *features, fl_arena *arena);
/* The same from the `features` list in a dataset card's front matter. */
const fl_schema *fl_features_of_card(const cJSON *features, fl_arena *arena);

/* Warns of each feature in `declared` (which may be NULL) that we do not know. */
void fl_features_explain(const fl_schema *declared, fl_job *job);

/* `stored`, with the labels, lengths and features of `declared` (which may be NULL) wherever the
 * two are of one kind. The result is in `arena` and may borrow from both. */
const fl_schema *fl_features_apply(const fl_schema *stored, const fl_schema *declared,
                                   fl_arena *arena);

/* The schema with Json at each place that no other feature can hold: mixed types, objects that are
 * empty, sparse or uneven in their keys, and what is nested very deeply. What follows takes such a
 * schema. */
const fl_schema *fl_features_storable(const fl_schema *schema, fl_arena *arena);
/* Whether that made Json of something with class labels. */
bool fl_type_lost_labels(const fl_type *type);
/* Whether `datasets` has nothing for the type itself, as for a map. */
bool fl_type_lacks_feature(const fl_type *type);
/* Whether it is a float, or a mixed type that holds one. */
bool fl_type_has_floats(const fl_type *type);
/* Whether it is a mixed type that holds such an integer. */
bool fl_type_is_beyond_64_bits(const fl_type *type);

/* Appends the value of the `huggingface` metadata key: {"info":{"features":{...}}}. */
void fl_features_write(const fl_schema *schema, fl_buf *out);
/* Appends an array's shape as JSON: [null,3]. */
void fl_features_write_shape(const fl_type *type, fl_buf *out);
/* Appends a card's list of features. Each line starts with its line break. */
void fl_features_write_card(const fl_schema *schema, size_t indent, fl_buf *out);
/* Appends a quoted string of YAML. */
void fl_card_write_text(fl_str text, fl_buf *out);
/* How a card spells a feature: "array2_d" for "Array2D". */
const char *fl_feature_in_card(const char *feature);

#endif
