/* What each field of a row is for. A field from a file has no role of its own, and gets one from
 * its name. Only here and in example/example.c does a name mean anything. */
#ifndef FL_VALUE_ROLES_H
#define FL_VALUE_ROLES_H

#include "value/schema.h"

/* The label of a token that the loss ignores. */
#define FL_IGNORED (-100)

typedef struct {
    fl_role role;
    const fl_value *pad; /* as in fl_type */
    bool is_guess;       /* only the end of its name suggests it, so see that its values agree */
} fl_field_role;

/* By the field's type, or else by its name. The schema need not have the field. */
fl_field_role fl_role_of(const fl_schema *schema, fl_str name);
/* What a file's field of that name is taken for. */
fl_field_role fl_usual_role(fl_str name);

static inline bool fl_role_is_per_token(fl_role role)
{
    return role >= FL_TOKEN_IDS;
}

/* The field to which a stage gave the role, or NULL. */
const fl_field *fl_field_given_role(const fl_schema *schema, fl_role role);
/* The same, or else one whose name gives it the role. */
const fl_field *fl_field_with_role(const fl_schema *schema, fl_role role);

/* The fields that hold a row's ids. They borrow from the schema. */
typedef struct {
    const fl_field *ids; /* all of them, or a preference's prompt; NULL if it has neither */
    const fl_field *answers[2];
    size_t answer_count;
} fl_id_fields;

fl_id_fields fl_find_id_fields(const fl_schema *schema);
/* A preference is as long as its prompt and its longer answer. */
size_t fl_count_ids(const fl_id_fields *fields, const fl_value *row);

/* A copy of the type with that role. It borrows `pad`, which may be NULL. */
FL_RETURNS_NONNULL fl_type *fl_type_with_role(const fl_type *type, fl_role role,
                                              const fl_value *pad, fl_arena *arena);
/* The type that a field has under a new name. It keeps the role that its old name gave it, unless
 * the new one gives another. */
const fl_type *fl_type_renamed(const fl_type *type, fl_str old_name, fl_str new_name,
                               fl_arena *arena);
/* `schema`, with the roles that the fields of the same names have in `other`. */
const fl_schema *fl_schema_with_roles(const fl_schema *schema, const fl_schema *other,
                                      fl_arena *arena);

/* Whether a field of spans holds a question's answer, of which the first counts, and not a list of
 * entities. */
bool fl_holds_answer(fl_str path, const fl_type *type);
/* The field that most likely holds a row's text, or its class; NULL if none does. */
const char *fl_guess_text_field(const fl_schema *schema, fl_arena *arena);
const char *fl_guess_label_field(const fl_schema *schema, fl_arena *arena);
/* Whether the field's values are likely to be classes. `type` may be NULL. */
bool fl_is_class_field(fl_str name, const fl_type *type);

#endif
