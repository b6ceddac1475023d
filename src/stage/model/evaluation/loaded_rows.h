/* Rows as Hugging Face datasets hands them to the harness. */
#ifndef FL_STAGE_MODEL_EVALUATION_LOADED_ROWS_H
#define FL_STAGE_MODEL_EVALUATION_LOADED_ROWS_H

#include "stage/binding.h"

/* The schema of all these rows; a screen makes do with that of the first. It lives as long as the
 * binding. NULL on failure. */
const fl_schema *fl_bind_loaded_schema(fl_binding *binding, fl_stream *rows, fl_error *err);
/* The schema's fields of the row. One that the row lacks is null, and an integer among floats is a
 * float. */
fl_value fl_as_loaded(const fl_value *row, const fl_schema *schema, fl_arena *arena);

#endif
