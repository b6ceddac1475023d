/* What splits and checks read from a stream. Each result is cached in the workspace, so changing
 * a size or a seed reads nothing. Each is a new reference, or NULL on failure. */
#ifndef FL_STAGE_KEYS_H
#define FL_STAGE_KEYS_H

#include "audit/duplicates.h"
#include "split/categories.h"
#include "stage/stage.h"

/* The values of "a,b", as a whole. Without `all_values`, only the first few are kept. */
fl_categories *fl_read_categories(fl_binding *binding, const char *fields, bool all_values,
                                  fl_error *err);

fl_text_index *fl_read_texts(fl_binding *binding, const char *fields, fl_error *err);
/* Adds the binding's rows to an index of the caller's own. */
FL_MUST_USE bool fl_add_texts(fl_binding *binding, const char *fields, fl_text_index *index,
                              fl_error *err);
/* The fields as one text: several are joined by line ends, and null is empty. */
fl_str fl_fields_text(const fl_field_list *fields, const fl_value *row, fl_arena *arena);

/* The field that most likely holds a row's text, or its class; NULL if none does. */
const char *fl_guess_text_field(const fl_schema *schema, fl_arena *arena);
const char *fl_guess_label_field(const fl_schema *schema, fl_arena *arena);

/* Reads --similarity. */
FL_MUST_USE bool fl_recipe_similarity(const fl_recipe *recipe, double *out, fl_error *err);

#endif
