/* What a person does to the rows that the steps show, and the lines of a patch that say it. */
#ifndef FL_INSPECT_EDITING_EDIT_H
#define FL_INSPECT_EDITING_EDIT_H

#include "inspect/editing/patched.h"
#include "inspect/editing/row_ids.h"

/* Paths are as the steps show the row. A class may be given by its name. */
typedef struct {
    enum { FL_CHANGE_VALUES, FL_LEAVE_OUT, FL_BRING_BACK, FL_WRITE_NOTE } kind;
    const fl_change *changes;
    size_t change_count;
    fl_str note; /* empty takes a note away */
} fl_edit;

/* A deep copy that borrows nothing. */
fl_edit fl_edit_copy(const fl_edit *edit, fl_arena *arena);
/* Appends the lines that make the edit to each of those rows, whose ids are sorted. The pipeline's
 * recipe has the patch that they are for. */
FL_MUST_USE bool fl_edit_write(const fl_edit *edit, fl_pipeline *pipeline, const fl_row_ids *ids,
                               fl_buf *out, fl_error *err);
/* Makes the edit to a row as it is shown, and adds it to what has been done to that row. */
void fl_edit_show(const fl_edit *edit, const fl_schema *schema, fl_row *row, fl_row_edits *done,
                  fl_arena *arena);
/* Reads what was typed for a value of that type, which may be NULL. `old` may be NULL too. */
FL_MUST_USE bool fl_read_typed_value(fl_str typed, const fl_type *type, const fl_value *old,
                                     fl_arena *arena, fl_value *out, fl_error *err);

#endif
