/* Writes FlatBuffers front to back: whatever refers to a table, vector or text comes before it,
 * and leaves a link. A link is a place in `out`, which starts at a multiple of 8. */
#ifndef FL_FORMATS_ARROW_BUILDER_H
#define FL_FORMATS_ARROW_BUILDER_H

#include "base/buf.h"

/* A table's field. Zero is absent. */
typedef struct {
    bool is_there;
    int64_t number;
} ar_slot;

#define AR_NUMBER(number) ((ar_slot){true, (int64_t)(number)})
#define AR_LINK AR_NUMBER(0)

/* Each fills in `link`. This one returns the table's place. */
size_t ar_put_table(fl_buf *out, size_t link, const ar_slot *slots, size_t count);
#define AR_PUT_TABLE(out, link, ...) \
    ar_put_table(out, link, (ar_slot[]){__VA_ARGS__}, FL_COUNT(((ar_slot[]){__VA_ARGS__})))
/* Returns the first of `count` links, which are 4 bytes apart. */
size_t ar_put_links(fl_buf *out, size_t link, size_t count);
/* A vector of structs of 64-bit numbers. */
void ar_put_structs(fl_buf *out, size_t link, fl_str bytes, size_t struct_size);
void ar_put_text(fl_buf *out, size_t link, fl_str text);

/* The link of a table's field. */
static inline size_t ar_link(size_t table, size_t field)
{
    return table + 8 + 8 * field;
}

/* Empties `out` and starts an IPC message there. Returns the link to its header. */
size_t ar_begin_message(fl_buf *out, int kind, uint64_t body_size);
void ar_end_message(fl_buf *out);

#endif
