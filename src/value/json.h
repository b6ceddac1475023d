/* JSON as Python's json module reads and writes it: integers keep their digits, 1.0 stays a
 * float, text may hold NUL, and NaN and Infinity are numbers. */
#ifndef FL_VALUE_JSON_H
#define FL_VALUE_JSON_H

#include "base/buf.h"
#include "base/error.h"
#include "value/row.h"

/* Parses one value with nothing but white space around it, and checks its UTF-8. Text borrows
 * from `json` where it can and is otherwise in `arena`. Of duplicate keys the last wins; a lone
 * surrogate becomes U+FFFD. On failure `*error_at`, if given, is the byte offset of the fault. */
FL_MUST_USE bool fl_json_parse(fl_str json, fl_arena *arena, fl_value *out, size_t *error_at,
                               fl_error *err);

/* The same, but of an object only the fields in `wanted` are built. The rest are still checked. */
FL_MUST_USE bool fl_json_parse_fields(fl_str json, const fl_projection *wanted, fl_arena *arena,
                                      fl_value *out, size_t *error_at, fl_error *err);

static inline bool fl_is_json_space(char c)
{
    return c == ' ' || c == '\n' || c == '\r' || c == '\t';
}

/* Appends `value` on one line with no spaces. Text is UTF-8, not escaped; bytes are base64. */
void fl_json_write(const fl_value *value, fl_buf *out);
void fl_json_write_text(fl_str text, fl_buf *out);

/* The same, sooner, for text after which 16 more bytes may be read. With `has_pairs`, every quote
 * in it is doubled and stands for one. */
void fl_json_write_padded(fl_str text, bool has_pairs, fl_buf *out);

/* For a quote, a backslash or a control character. */
void fl_json_write_escape(char c, fl_buf *out);

/* Text as it is, bytes as base64, and anything else as JSON. */
void fl_value_print(const fl_value *value, fl_buf *out);

#endif
