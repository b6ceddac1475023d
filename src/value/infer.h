/* Finds the schema of rows by looking at them. Fields keep the order of first appearance. */
#ifndef FL_VALUE_INFER_H
#define FL_VALUE_INFER_H

#include "value/schema.h"

/* An object with more distinct keys than this is a dictionary, and its type is mixed. Rows with
 * more get a schema that has one field more than this, and may lack the rest. */
#define FL_MAX_KEYS 100000

typedef struct fl_inference fl_inference;

FL_RETURNS_NONNULL fl_inference *fl_inference_new(void);
void fl_inference_observe(fl_inference *inference, const fl_value *row);
/* The same for a row as JSON that is known to be valid, without making its values. */
void fl_inference_observe_json(fl_inference *inference, fl_str json);
/* The same for JSON that has not been checked; false if it is no valid object. */
bool fl_inference_check_json(fl_inference *inference, fl_str json, fl_arena *arena);
/* Says that what was seen is one written file, so the schema marks its text that is all dates. */
void fl_inference_end_file(fl_inference *inference);
/* Adds what `later` has seen, and empties it. */
void fl_inference_merge(fl_inference *inference, fl_inference *later);
/* The same in two halves, for another process of the same plan. The bytes are not checked. */
void fl_inference_save(fl_inference *inference, fl_buf *out);
void fl_inference_merge_saved(fl_inference *inference, fl_str bytes);
/* The schema, in `arena`. Where `declared` (which may be NULL) has a type that fits what was
 * seen, that type is kept with its width, labels or unit, as are its columns that no row had.
 * Declared columns keep their order, unless the rows have others. */
const fl_schema *fl_inference_schema(const fl_inference *inference, const fl_schema *declared,
                                     fl_arena *arena);
void fl_inference_free(fl_inference *inference);

#endif
