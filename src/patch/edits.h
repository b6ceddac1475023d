/* A patch's lines once their rows are known, and what they do to a row. */
#ifndef FL_PATCH_EDITS_H
#define FL_PATCH_EDITS_H

#include "patch/file.h"
#include "value/schema.h"

typedef struct {
    uint64_t row; /* its number in the source's split */
    const fl_patch_line *line;
} fl_placed_line;

/* In order of their rows, and then as in the file. */
typedef struct {
    const fl_placed_line *items;
    size_t count;
} fl_edits;

void fl_sort_edits(fl_placed_line *items, size_t count);
/* Those of one row. */
fl_edits fl_edits_of_row(fl_edits all, uint64_t row);

/* These are for one row's edits. `schema` is the source's. Errors name the line but not the file.
 */

bool fl_edits_drop(fl_edits edits);
/* Empty if there is none. */
fl_str fl_edits_note(fl_edits edits);
FL_MUST_USE bool fl_edits_set(fl_edits edits, const fl_schema *schema, fl_value *row,
                              fl_arena *arena, fl_error *err);
/* Whether a path that the line at `index` removes is still to go: no later line sets what holds it,
 * nor that very field. */
bool fl_removal_stands(fl_edits edits, size_t index, fl_str path);
/* Comes after all sets, so that every line's positions are the source's. */
FL_MUST_USE bool fl_edits_remove(fl_edits edits, fl_value *row, fl_arena *arena, fl_error *err);

/* As fl_value_put, but a row that lacks a field of the schema gains it, whatever its name holds. */
FL_MUST_USE bool fl_put_edit(fl_value *row, const fl_schema *schema, fl_str path, fl_value value,
                             fl_arena *arena, fl_error *err);

/* Whether the source's row has all that the line says it had. If not, the error says what differs.
 */
FL_MUST_USE bool fl_check_was(const fl_patch_line *line, const fl_schema *schema,
                              const fl_value *row, fl_arena *arena, fl_error *err);
/* The field that a path starts in, though the schema lacks the rest of it, or the field too. */
fl_str fl_edited_field(const fl_schema *schema, fl_str path);
/* The schema of the rows after all the edits of a split. */
const fl_schema *fl_edited_schema(fl_edits all, const fl_schema *schema, fl_arena *arena);

/* A patch spells a class by its name. The first gives the ids, and fails on an unknown name; the
 * second gives the names. `type` may be NULL. */
FL_MUST_USE bool fl_classes_as_ids(fl_value *value, const fl_type *type, fl_arena *arena,
                                   fl_error *err);
fl_value fl_classes_as_names(fl_value value, const fl_type *type, fl_arena *arena);

#endif
