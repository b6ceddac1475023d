/* The other side of a join: its rows, by their keys. */
#ifndef FL_STAGE_STEPS_JOIN_OTHER_SIDE_H
#define FL_STAGE_STEPS_JOIN_OTHER_SIDE_H

#include "io/spill/keyed_spool.h"
#include "stage/binding.h"

typedef struct {
    fl_keyed_spool rows;     /* without their keys' fields */
    const fl_schema *usual;  /* of the first rows */
    const fl_schema *schema; /* of every row; it has the keys' fields at least */
    unsigned key_kinds;      /* the fl_key_kind of each key that is one field */
    fl_arena arena;
} fl_other_side;

/* Without `with_fields` its records are empty. It lives as long as the stage's operators. */
fl_other_side *fl_bind_other_side(fl_binding *binding, fl_stream *rows, fl_field_list key,
                                  bool with_fields, fl_error *err);

/* Takes a field off one of its records, from which the field borrows. */
fl_member fl_take_other_field(const fl_other_side *side, fl_str *record, fl_arena *arena);

/* Replaces `out` with the row's key. False if any part of it is null. */
bool fl_join_key(const fl_field_list *key, const fl_value *row, fl_buf *out);
bool fl_is_key_field(const fl_field_list *key, fl_str name);

/* A bit for the values that a key could equal. */
static inline unsigned fl_key_kind(const fl_value *key)
{
    return 1U << (fl_is_number(key) ? FL_INT : key->kind);
}

#endif
