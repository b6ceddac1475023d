/* Values to the bytes that Arrow stores: the inverse of scalars.h. */
#ifndef FL_FORMATS_COLUMNAR_STORE_H
#define FL_FORMATS_COLUMNAR_STORE_H

#include "value/schema.h"

/* The bytes of one value; 0 for a null, a bool, a nested type and one whose size varies. */
size_t fl_stored_width(const fl_type *type);
/* Whether it is text, binary or Json of any length. */
bool fl_stored_varies(const fl_type *type);
/* Appends a scalar that is not null: little-endian, a bool as a byte, and after a length of 4 bytes
 * if that varies. False if the type cannot hold it. */
bool fl_store(const fl_type *type, const fl_value *value, fl_buf *out);
/* Whether it is a list of the type's length; for a map, of entries that have keys. */
bool fl_list_fits(const fl_type *type, const fl_value *value);
void fl_fail_to_store(fl_str field, fl_error *err);

/* fl_store for a type whose length varies, but without that length. */
FL_MUST_USE bool fl_store_bytes(const fl_type *type, const fl_value *value, fl_buf *out);
/* Whether it is an array, and of a kind whose every number the type holds. */
bool fl_holds_whole_array(const fl_type *item, const fl_value *list);
/* Appends the numbers, as integers or floats of `width` bytes each. */
void fl_store_array(const fl_value *array, size_t width, fl_buf *out);

#endif
