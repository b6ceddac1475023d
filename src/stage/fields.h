/* Fields as options name them: "a,b", where each may be a path. */
#ifndef FL_STAGE_FIELDS_H
#define FL_STAGE_FIELDS_H

#include "value/row.h"
#include "value/schema.h"

typedef struct {
    const fl_str *paths;
    size_t count;
} fl_field_list;

/* Cuts the list at its commas, unless a field's own name holds them. It borrows from `list`. */
fl_field_list fl_field_list_of(const fl_schema *schema, const char *list, fl_arena *arena);
/* The type at a path. An unknown one fails with FL_NO_FIELD and the nearest name. */
const fl_type *fl_require_field(const fl_schema *schema, fl_str path, fl_error *err);
/* Both of those, for code that has no binding. `*reads` gets what a pass must read. */
FL_MUST_USE bool fl_require_fields(const fl_schema *schema, const char *list, fl_arena *arena,
                                   fl_field_list *out, fl_projection *reads, fl_error *err);

/* The field that the latest --class-label made, named by its path. It has no type if there is
 * none. */
fl_field fl_latest_class(const fl_schema *schema, fl_arena *arena);

/* Appends bytes that are the same exactly when the fields are equal in two rows. */
void fl_fields_key(const fl_field_list *fields, const fl_value *row, fl_buf *out);
/* One field's value, or a list of several. What is absent is null. */
fl_value fl_fields_value(const fl_field_list *fields, const fl_value *row, fl_arena *arena);
/* The fields as one text: several are joined by line ends, and null is empty. */
fl_str fl_fields_text(const fl_field_list *fields, const fl_value *row, fl_arena *arena);

/* The schema with another type at a path; NULL if the path enters a list. */
const fl_type *fl_schema_replace(const fl_type *schema, fl_str path, const fl_type *type,
                                 fl_arena *arena);
/* Copies the objects on the way to `path`, and returns the place of the value there, or NULL. */
fl_value *fl_open_path(fl_value *map, fl_str path, fl_arena *arena);

/* The text of a list of rows: `list` itself, or the file that "@FILE" names. NULL on failure. */
const char *fl_row_list_text(const char *list, fl_arena *arena, fl_error *err);

#endif
