#include "formats/arrow/flatbuffer.h"

#include "formats/columnar/bytes.h"

static int64_t number_at(ar_table in, size_t at, size_t size)
{
    if (at <= in.buffer.len && size <= in.buffer.len - at)
        return fl_little_signed(in.buffer.ptr + at, size);
    *in.damaged = true;
    return 0;
}

static ar_table follow(ar_table in, size_t at)
{
    return (ar_table){in.buffer, in.damaged, at + (uint32_t)number_at(in, at, 4), 0};
}

ar_table ar_root(fl_str buffer, bool *damaged)
{
    return follow((ar_table){buffer, damaged, 0, 0}, 0);
}

static size_t field_at(ar_table table, size_t field)
{
    if (!table.at)
        return 0;
    size_t layout = table.at - (size_t)number_at(table, table.at, 4), entry = 4 + 2 * field;
    size_t offset = entry < (uint16_t)number_at(table, layout, 2)
                        ? (uint16_t)number_at(table, layout + entry, 2)
                        : 0;
    return offset ? table.at + offset : 0;
}

int64_t ar_int(ar_table table, size_t field, size_t size, int64_t fallback)
{
    size_t at = field_at(table, field);
    return at ? number_at(table, at, size) : fallback;
}

ar_table ar_child(ar_table table, size_t field)
{
    size_t at = field_at(table, field);
    return at ? follow(table, at) : (ar_table){table.buffer, table.damaged, 0, 0};
}

ar_table ar_vector(ar_table table, size_t field, size_t item_size)
{
    ar_table vector = ar_child(table, field);
    size_t count = vector.at ? (uint32_t)number_at(vector, vector.at, 4) : 0;
    if (count > 0 && vector.at + 4 + count * item_size > vector.buffer.len)
        *vector.damaged = true;
    else
        vector.count = count;
    vector.at += 4;
    return vector;
}

fl_str ar_text(ar_table table, size_t field)
{
    ar_table text = ar_vector(table, field, 1);
    return text.count ? (fl_str){text.buffer.ptr + text.at, text.count} : FL_STR("");
}

ar_table ar_item(ar_table vector, size_t index)
{
    return follow(vector, vector.at + 4 * index);
}

uint64_t ar_word(ar_table vector, size_t words, size_t index, size_t word)
{
    *vector.damaged |= index >= vector.count;
    return index < vector.count
               ? (uint64_t)number_at(vector, vector.at + 8 * (words * index + word), 8)
               : 0;
}
