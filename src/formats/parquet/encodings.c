#include "formats/parquet/encodings.h"

#include "formats/columnar/scalars.h"

static bool take(fl_str *rest, uint64_t len, fl_str *out)
{
    if (len > rest->len)
        return false;
    *out = (fl_str){rest->ptr, len};
    *rest = fl_str_from(*rest, len);
    return true;
}

static bool take_counted(fl_str *rest, fl_str *out)
{
    pq_prefetch_texts(*rest);
    return take(rest, 4, out) && take(rest, fl_little_endian(out->ptr, 4), out);
}

bool pq_runs_refill(pq_runs *runs)
{
    for (uint64_t header; runs->left == 0;) {
        if (!fl_str_take_varint(&runs->rest, &header) || header > UINT32_MAX || runs->width > 32)
            return false;
        bool is_packed = header & 1;
        uint64_t count = header >> 1, len = is_packed ? FL_MIN(count * runs->width, runs->rest.len)
                                                      : (runs->width + 7) / 8;
        if (!take(&runs->rest, len, &runs->packed))
            return false;
        runs->left = !is_packed ? count : runs->width ? len * 8 / runs->width : count * 8;
        runs->value = is_packed ? 0 : (uint32_t)fl_little_endian(runs->packed.ptr, len);
        runs->packed.len = is_packed && len ? len + runs->rest.len : 0;
        runs->bit = 0;
    }
    return true;
}

bool pq_runs_skip(pq_runs *runs, uint64_t count)
{
    for (uint64_t step; count > 0; count -= step) {
        if (!pq_runs_refill(runs))
            return false;
        step = FL_MIN(count, runs->left);
        runs->left -= step;
        runs->bit += step * runs->width;
    }
    return true;
}

bool pq_runs_take(fl_str *bytes, unsigned width, pq_runs *out)
{
    *out = (pq_runs){.width = width};
    return take_counted(bytes, &out->rest);
}

static bool start_deltas(pq_deltas *deltas, fl_str bytes)
{
    uint64_t block;
    *deltas = (pq_deltas){.rest = bytes};
    if (!fl_str_take_varint(&deltas->rest, &block) ||
        !fl_str_take_varint(&deltas->rest, &deltas->miniblocks) ||
        !fl_str_take_varint(&deltas->rest, &deltas->total) ||
        !fl_str_take_varint(&deltas->rest, &deltas->value) || block > UINT32_MAX ||
        deltas->miniblocks == 0)
        return false;
    deltas->value = (uint64_t)pq_unzigzag(deltas->value);
    deltas->miniblock_size = block / deltas->miniblocks;
    return deltas->miniblock_size > 0;
}

static bool next_miniblock(pq_deltas *deltas)
{
    fl_str width;
    if (deltas->widths.len == 0 && !(fl_str_take_varint(&deltas->rest, &deltas->least) &&
                                     take(&deltas->rest, deltas->miniblocks, &deltas->widths)))
        return false;
    if (!take(&deltas->widths, 1, &width) || (deltas->width = (unsigned char)*width.ptr) > 64)
        return false;
    deltas->left = FL_MIN(deltas->miniblock_size, deltas->total - deltas->taken);
    deltas->bit = 0;
    return deltas->left * deltas->width <= 8 * deltas->rest.len &&
           take(&deltas->rest, FL_MIN(deltas->miniblock_size * deltas->width / 8, deltas->rest.len),
                &deltas->packed);
}

static bool next_delta(pq_deltas *deltas, uint64_t *out)
{
    if (deltas->taken >= deltas->total ||
        (deltas->taken > 0 && deltas->left == 0 && !next_miniblock(deltas)))
        return false;
    if (deltas->taken++ > 0) {
        unsigned low = FL_MIN(deltas->width, 32);
        deltas->value += (uint64_t)pq_unzigzag(deltas->least) +
                         (pq_bits(deltas->packed, deltas->bit, low) |
                          pq_bits(deltas->packed, deltas->bit + low, deltas->width - low) << 32);
        deltas->bit += deltas->width;
        deltas->left--;
    }
    *out = deltas->value;
    return true;
}

/* Starts the deltas at `*bytes`, and moves that past their end. */
static bool take_deltas(pq_deltas *deltas, fl_str *bytes)
{
    if (!start_deltas(deltas, *bytes))
        return false;
    pq_deltas ahead = *deltas;
    for (ahead.taken = 1; ahead.taken < ahead.total; ahead.taken += ahead.left)
        if (!next_miniblock(&ahead))
            return false;
    *bytes = ahead.rest;
    return true;
}

bool pq_values_start(pq_values *values, const pq_node *leaf, int64_t encoding, fl_str bytes,
                     fl_error *err)
{
    encoding = encoding == PQ_PLAIN_DICTIONARY ? PQ_RLE_DICTIONARY : encoding;
    *values = (pq_values){(int)encoding, leaf, bytes, .joined = values->joined};
    values->joined.len = 0;
    bool ok;
    switch (encoding) {
    case PQ_PLAIN:
        return true;
    case PQ_RLE_DICTIONARY:
        ok = bytes.len > 0;
        values->runs =
            (pq_runs){fl_str_from(bytes, ok), .width = ok ? (unsigned char)*bytes.ptr : 0};
        break;
    case PQ_RLE:
        ok = leaf->physical == PQ_BOOLEAN && pq_runs_take(&bytes, 1, &values->runs);
        break;
    case PQ_DELTA:
        ok = (leaf->physical == PQ_INT32 || leaf->physical == PQ_INT64) &&
             start_deltas(&values->numbers, bytes);
        break;
    case PQ_DELTA_LENGTHS:
    case PQ_DELTA_STRINGS:
        ok = (encoding == PQ_DELTA_LENGTHS || take_deltas(&values->prefixes, &values->rest)) &&
             take_deltas(&values->numbers, &values->rest);
        break;
    case PQ_SPLIT_BYTES:
        ok = leaf->width > 0 && bytes.len % leaf->width == 0;
        break;
    default:
        return fl_fail(err, FL_BAD_INPUT, "Parquet's encoding number %" PRId64 " is not supported",
                       encoding);
    }
    /* A page of nulls may have no values at all. */
    return ok || bytes.len == 0 || fl_fail_damaged(err, "a page's values cannot be read");
}

static bool give_word(pq_values *values, uint64_t word, fl_str *out)
{
    word = htole64(word);
    memcpy(values->word, &word, sizeof word);
    *out = (fl_str){values->word, values->leaf->width};
    return true;
}

bool pq_values_next(pq_values *values, fl_str *out)
{
    size_t width = values->leaf->width;
    uint64_t number, shared;
    uint32_t bit;
    switch (values->encoding) {
    case PQ_PLAIN:
        if (values->leaf->physical == PQ_BOOLEAN)
            return values->index < 8 * values->rest.len &&
                   give_word(values, pq_bits(values->rest, values->index++, 1), out);
        return width ? take(&values->rest, width, out) : take_counted(&values->rest, out);
    case PQ_RLE:
        return pq_runs_next(&values->runs, &bit) && give_word(values, bit, out);
    case PQ_DELTA:
        return next_delta(&values->numbers, &number) && give_word(values, number, out);
    case PQ_SPLIT_BYTES:
        if (width == 0 || values->index >= values->rest.len / width)
            return false;
        values->joined.len = 0;
        for (size_t at = values->index++; at < values->rest.len; at += values->rest.len / width)
            fl_buf_char(&values->joined, values->rest.ptr[at]);
        *out = fl_buf_view(&values->joined);
        return true;
    default:
        if (!next_delta(&values->numbers, &number) || !take(&values->rest, (uint32_t)number, out))
            return false;
        if (values->encoding == PQ_DELTA_STRINGS) {
            if (!next_delta(&values->prefixes, &shared) || (uint32_t)shared > values->joined.len)
                return false;
            values->joined.len = (uint32_t)shared;
            fl_buf_str(&values->joined, *out);
            *out = fl_buf_view(&values->joined);
        }
        return width == 0 || out->len == width;
    }
}

bool pq_values_skip(pq_values *values, uint64_t count)
{
    fl_str skipped;
    if (values->encoding == PQ_RLE_DICTIONARY)
        return pq_runs_skip(&values->runs, count);
    if (values->encoding == PQ_PLAIN && values->leaf->physical != PQ_BOOLEAN && values->leaf->width)
        return take(&values->rest, count * values->leaf->width, &skipped);
    while (count > 0 && pq_values_next(values, &skipped))
        count--;
    return count == 0;
}

/* Nanoseconds of the day, then the Julian day. */
static fl_value int96_value(const fl_type *type, fl_str bytes, fl_arena *arena)
{
    enum { JULIAN_1970 = 2440588 };
    uint64_t ticks = fl_little_endian(bytes.ptr, 8), rate = (uint64_t)fl_ticks_a_second(type->unit);
    return fl_moment_value(type,
                           (fl_little_signed(bytes.ptr + 8, 4) - JULIAN_1970) * FL_SECONDS_A_DAY +
                               (int64_t)(ticks / rate % INT32_MAX),
                           (int64_t)(ticks % rate), arena);
}

bool pq_value_of(const pq_node *leaf, fl_str bytes, fl_arena *arena, fl_value *out)
{
    const fl_type *type = leaf->type;
    if (bytes.len > (type->kind == FL_TYPE_DECIMAL ? FL_DECIMAL_BYTES : FL_MAX_LENGTH))
        return false;
    if (type->kind == FL_TYPE_STRING || type->kind == FL_TYPE_BINARY)
        *out = type->kind == FL_TYPE_STRING && type->dtype ? fl_uuid_value(bytes, arena)
                                                           : fl_text_or_bytes(bytes);
    else if (type->kind == FL_TYPE_NULL)
        *out = fl_null();
    else if (type->kind == FL_TYPE_FLOAT)
        *out = fl_float_value(bytes);
    else if (leaf->physical == PQ_BOOLEAN)
        *out = fl_bool(*bytes.ptr);
    else if (leaf->physical == PQ_INT96)
        *out = int96_value(type, bytes, arena);
    else if (leaf->physical >= PQ_BYTE_ARRAY)
        *out = fl_decimal_value(type, bytes, true, arena);
    else
        *out = fl_integer_value(type, fl_little_signed(bytes.ptr, bytes.len), arena);
    return true;
}
