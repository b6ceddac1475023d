/* One row of what an export writes, such as a batch. */
#ifndef FL_INSPECT_PREVIEWS_OUTPUT_ROW_H
#define FL_INSPECT_PREVIEWS_OUTPUT_ROW_H

#include "pipeline/pipeline.h"

/* It lives in one arena. */
typedef struct {
    const char *part; /* whose file has it; NULL if the source is not divided */
    uint64_t index;
    fl_value value; /* null if the part has no rows */
    const fl_schema *schema;
    /* The members of `value` with those roles, or NULL. Only packing gives `positions`. */
    const fl_value *ids, *padding_mask, *labels, *positions;
    /* Of a preference: its prompt's, chosen and rejected ids, and their padding masks or NULL. */
    const fl_value *parts[3], *part_masks[3];
    const fl_type *tags;     /* of the labels, if they are --tags */
    const char *class_field; /* from which a row's class came, or NULL */
    /* If not NULL, the export stops with this message. The row is then the one that it would write
     * under --skip-bad-rows. */
    const char *failure;
} fl_output_row;

/* Row `index` of the first part, or its last row if there are fewer. */
FL_MUST_USE bool fl_read_output_row(fl_pipeline *pipeline, uint64_t index, fl_arena *arena,
                                    fl_output_row *out, fl_error *err);

#endif
