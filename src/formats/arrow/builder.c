#include "formats/arrow/builder.h"

#include "formats/arrow/numbers.h"
#include "formats/columnar/bytes.h"

static void set_word(fl_buf *out, size_t at, size_t word)
{
    memcpy(out->data + at, &(uint32_t){htole32((uint32_t)word)}, 4);
}

/* Pads until `after` more bytes will end at a multiple of 8. */
static void align(fl_buf *out, size_t after)
{
    fl_buf_repeat(out, '\0', (0 - out->len - after) % 8);
}

/* Every field takes 8 bytes, which is right for a little-endian number of any size. */
size_t ar_put_table(fl_buf *out, size_t link, const ar_slot *slots, size_t count)
{
    align(out, 4 + 2 * count);
    fl_buf_little(out, 4 + 2 * count, 2);
    fl_buf_little(out, ar_link(0, count), 2);
    for (size_t i = 0; i < count; i++)
        fl_buf_little(out, slots[i].is_there ? ar_link(0, i) : 0, 2);
    size_t table = out->len;
    set_word(out, link, table - link);
    fl_buf_little(out, 4 + 2 * count, 8);
    for (size_t i = 0; i < count; i++)
        fl_buf_little(out, (uint64_t)slots[i].number, 8);
    return table;
}

static void begin_vector(fl_buf *out, size_t link, size_t count)
{
    align(out, 4);
    set_word(out, link, out->len - link);
    fl_buf_little(out, count, 4);
}

size_t ar_put_links(fl_buf *out, size_t link, size_t count)
{
    begin_vector(out, link, count);
    fl_buf_repeat(out, '\0', 4 * count);
    return out->len - 4 * count;
}

void ar_put_structs(fl_buf *out, size_t link, fl_str bytes, size_t struct_size)
{
    begin_vector(out, link, bytes.len / struct_size);
    fl_buf_str(out, bytes);
}

void ar_put_text(fl_buf *out, size_t link, fl_str text)
{
    ar_put_structs(out, link, text, 1);
    fl_buf_char(out, '\0');
}

/* A marker, the length of the rest, and the link to the root. */
size_t ar_begin_message(fl_buf *out, int kind, uint64_t body_size)
{
    enum { VERSION_5 = 4 };
    out->len = 0;
    fl_buf_little(out, UINT32_MAX, 8);
    fl_buf_little(out, 0, 4);
    return ar_link(
        AR_PUT_TABLE(out, 8, AR_NUMBER(VERSION_5), AR_NUMBER(kind), AR_LINK, AR_NUMBER(body_size)),
        AR_MESSAGE_HEADER);
}

void ar_end_message(fl_buf *out)
{
    align(out, 0);
    set_word(out, 4, out->len - 8);
}
