#include "formats/parquet/thrift.h"

#include "formats/columnar/bytes.h"

#define MOST_NESTING 32

static bool skip_bytes(fl_str *at, uint64_t count)
{
    if (count > at->len)
        return false;
    *at = fl_str_from(*at, count);
    return true;
}

/* The header of a field, or of a list. A nibble of `escape` says that the number follows. */
static bool take_header(fl_str *at, unsigned escape, pq_wire *wire, uint64_t *number, bool *escaped)
{
    if (!skip_bytes(at, 1))
        return false;
    unsigned byte = (unsigned char)at->ptr[-1];
    *wire = (pq_wire)(byte & 15);
    *number = byte >> 4;
    *escaped = *number == escape && *wire != PQ_ABSENT;
    return !*escaped || fl_str_take_varint(at, number);
}

/* In a list a bool takes a byte; in a struct it takes none. */
static pq_wire as_item(pq_wire wire)
{
    return wire == PQ_TRUE || wire == PQ_FALSE ? PQ_BYTE : wire;
}

static bool skip(fl_str *at, pq_wire wire, int depth)
{
    uint64_t count;
    pq_wire inner;
    bool escaped, ok = depth < MOST_NESTING;
    switch (wire) {
    case PQ_TRUE:
    case PQ_FALSE:
        return true;
    case PQ_BYTE:
    case PQ_REAL:
        return skip_bytes(at, wire == PQ_BYTE ? 1 : 8);
    case PQ_I16:
    case PQ_I32:
    case PQ_I64:
    case PQ_BINARY:
        return fl_str_take_varint(at, &count) && (wire != PQ_BINARY || skip_bytes(at, count));
    case PQ_LIST:
    case PQ_SET:
        for (ok = ok && take_header(at, 15, &inner, &count, &escaped); ok && count > 0; count--)
            ok = skip(at, as_item(inner), depth + 1);
        return ok;
    case PQ_STRUCT:
        while (ok && (ok = take_header(at, 0, &inner, &count, &escaped)) && inner != PQ_ABSENT)
            ok = skip(at, inner, depth + 1);
        return ok;
    default: /* Parquet has no maps */
        return false;
    }
}

static pq_thrift take(fl_str *at, pq_wire wire)
{
    const char *start = at->ptr;
    return skip(at, wire, 0) ? (pq_thrift){wire, {start, (size_t)(at->ptr - start)}}
                             : (pq_thrift){0};
}

bool pq_thrift_open(fl_str bytes, pq_thrift *out)
{
    *out = take(&bytes, PQ_STRUCT);
    return out->wire == PQ_STRUCT;
}

void pq_fields(pq_thrift parent, pq_thrift *fields, size_t count)
{
    memset(fields, 0, count * sizeof *fields);
    pq_wire wire;
    bool escaped;
    for (uint64_t id = 0, step; parent.wire == PQ_STRUCT &&
                                take_header(&parent.bytes, 0, &wire, &step, &escaped) &&
                                wire != PQ_ABSENT;) {
        id = escaped ? (uint64_t)pq_unzigzag(step) : id + step;
        pq_thrift field = take(&parent.bytes, wire);
        if (id < count)
            fields[id] = field;
    }
}

int64_t pq_int(pq_thrift value)
{
    uint64_t number;
    if (value.wire == PQ_BYTE)
        return fl_little_signed(value.bytes.ptr, 1);
    return value.wire >= PQ_I16 && value.wire <= PQ_I64 && fl_str_take_varint(&value.bytes, &number)
               ? pq_unzigzag(number)
               : 0;
}

fl_str pq_text(pq_thrift value)
{
    uint64_t len;
    return value.wire == PQ_BINARY && fl_str_take_varint(&value.bytes, &len) ? value.bytes
                                                                             : FL_STR("");
}

pq_items pq_list(pq_thrift value)
{
    uint64_t count;
    bool escaped;
    if (value.wire != PQ_LIST || !take_header(&value.bytes, 15, &value.wire, &count, &escaped))
        return (pq_items){0};
    return (pq_items){value, count};
}

pq_thrift pq_next(pq_items *items)
{
    if (items->count == 0)
        return (pq_thrift){0};
    items->count--;
    return take(&items->rest.bytes, as_item(items->rest.wire));
}

void pq_put(pq_builder *to, int id, pq_wire wire)
{
    if (id == 0)
        return;
    int step = id - to->last_ids[to->depth];
    to->last_ids[to->depth] = id;
    fl_buf_char(to->out, (char)((step <= 15 ? step << 4 : 0) | (int)wire));
    if (step > 15)
        fl_buf_varint(to->out, 2 * (uint64_t)id);
}

void pq_put_int(pq_builder *to, int id, pq_wire wire, int64_t value)
{
    pq_put(to, id, wire);
    if (wire == PQ_BYTE)
        fl_buf_char(to->out, (char)value);
    else
        fl_buf_varint(to->out, (uint64_t)value << 1 ^ (value < 0 ? UINT64_MAX : 0));
}

void pq_put_text(pq_builder *to, int id, fl_str text)
{
    pq_put(to, id, PQ_BINARY);
    fl_buf_varint(to->out, text.len);
    fl_buf_str(to->out, text);
}

void pq_begin(pq_builder *to, int id)
{
    pq_put(to, id, PQ_STRUCT);
    to->last_ids[++to->depth] = 0;
}

void pq_end(pq_builder *to)
{
    fl_buf_char(to->out, PQ_ABSENT);
    to->depth -= to->depth > 0;
}

void pq_put_list(pq_builder *to, int id, pq_wire item, size_t count)
{
    pq_put(to, id, PQ_LIST);
    fl_buf_char(to->out, (char)(FL_MIN(count, 15) << 4 | item));
    if (count >= 15)
        fl_buf_varint(to->out, count);
}
