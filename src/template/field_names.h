/* How a template names the fields of its rows, and advice for a name that misses. */
#ifndef FL_TEMPLATE_FIELD_NAMES_H
#define FL_TEMPLATE_FIELD_NAMES_H

#include "template/template.h"

/* Whether it uses FL_WHOLE_ROW, and neither a field nor a variable of its own has that name.
 * Accepts NULL. */
bool fl_template_reads_whole_row(const fl_template *template, const fl_schema *schema);

/* Whether the dialect can write the field's name bare. */
bool fl_is_bare_name(fl_dialect dialect, fl_str field);
/* Appends how the dialect reads the field: `a_b`, or `row["a b"]`. */
void fl_spell_field(fl_dialect dialect, fl_str field, fl_buf *out);
/* The field that an unknown name may have meant; `.ptr` is NULL if none, or if the name is known.
 */
fl_str fl_nearest_field(const fl_template *template, const fl_schema *schema, fl_str name);
/* "; did you mean `row["a b"]`?" for that field, or "". */
const char *fl_field_hint(const fl_template *template, const fl_schema *schema, fl_str name,
                          fl_arena *arena);
/* After a syntax error inside a field's name that was typed bare, says how to write it. */
void fl_advise_on_bare_name(fl_str source, fl_dialect dialect, const fl_schema *schema,
                            fl_error *err);

/* Whether `field` is called "PARENT.something". An expression reads such fields as the members of
 * PARENT, where no field has that name itself. */
static inline bool fl_is_dotted_member(fl_str field, fl_str parent)
{
    return field.len > parent.len && field.ptr[parent.len] == '.' && fl_str_starts(field, parent);
}

#endif
