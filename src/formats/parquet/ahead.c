#include "formats/parquet/ahead.h"

#include "base/utf8.h"

static bool take_numbers(pq_runs *runs, uint32_t *out, size_t count)
{
    while (count > 0) {
        if (runs->left == 0 && !pq_runs_refill(runs))
            return false;
        const pq_runs run = *runs;
        size_t taken = FL_MIN(count, run.left);
        for (size_t i = 0; i < taken; i++)
            out[i] = run.packed.len
                         ? (uint32_t)pq_bits(run.packed, run.bit + i * run.width, run.width)
                         : run.value;
        runs->left -= taken;
        runs->bit += taken * run.width;
        out += taken;
        count -= taken;
    }
    return true;
}

/* Each of these moves the column's values on only if it succeeds. */
static bool look_up(pq_column *column, fl_value *out, size_t count)
{
    uint32_t indexes[PQ_MOST_AHEAD];
    pq_runs runs = column->values.runs;
    if (!column->has_dictionary || !take_numbers(&runs, indexes, count))
        return false;
    for (size_t i = 0; i < count; i++) {
        if (indexes[i] >= column->dictionary.count)
            return false;
        out[i] = column->dictionary.items[indexes[i]];
    }
    column->values.runs = runs;
    return true;
}

static bool take_texts(pq_values *values, fl_value *out, size_t count)
{
    fl_str rest = values->rest;
    for (size_t i = 0; i < count; i++) {
        size_t len = rest.len >= 4 ? fl_little_endian(rest.ptr, 4) : SIZE_MAX;
        if (len > FL_MAX_LENGTH || len > rest.len - 4)
            return false;
        pq_prefetch_texts(rest);
        out[i] = fl_text_or_bytes((fl_str){rest.ptr + 4, len});
        rest = fl_str_from(rest, 4 + len);
    }
    values->rest = rest;
    return true;
}

FL_INLINE bool take_words(pq_values *values, fl_kind kind, size_t width, fl_value *out,
                          size_t count)
{
    const char *words = values->rest.ptr;
    if (count * width > values->rest.len)
        return false;
    for (size_t i = 0; i < count; i++)
        out[i] = (fl_value){kind, .integer = fl_little_signed(words + i * width, width)};
    values->rest = fl_str_from(values->rest, count * width);
    return true;
}

static bool take_bools(pq_values *values, fl_value *out, size_t count)
{
    if (values->index + count > 8 * values->rest.len)
        return false;
    for (size_t i = 0; i < count; i++)
        out[i] = fl_bool(pq_bits(values->rest, values->index + i, 1));
    values->index += count;
    return true;
}

/* The kind of the leaf's plain values, if they need no converting; else FL_NULL. */
static fl_kind plain_kind(const pq_node *leaf)
{
    switch (leaf->type->kind) {
    case FL_TYPE_STRING:
        return leaf->physical == PQ_BYTE_ARRAY && !leaf->type->dtype ? FL_TEXT : FL_NULL;
    case FL_TYPE_INT:
        return !leaf->type->is_unsigned &&
                       (leaf->physical == PQ_INT32 || leaf->physical == PQ_INT64)
                   ? FL_INT
                   : FL_NULL;
    case FL_TYPE_FLOAT:
        return leaf->physical == PQ_DOUBLE ? FL_DOUBLE : FL_NULL;
    case FL_TYPE_BOOL:
        return leaf->physical == PQ_BOOLEAN ? FL_BOOL : FL_NULL;
    default:
        return FL_NULL;
    }
}

static bool take_present(pq_column *column, fl_kind kind, fl_value *out, size_t count)
{
    pq_values *values = &column->values;
    return values->encoding == PQ_RLE_DICTIONARY ? look_up(column, out, count)
           : kind == FL_TEXT                     ? take_texts(values, out, count)
           : kind == FL_BOOL                     ? take_bools(values, out, count)
           : column->leaf->physical == PQ_INT32  ? take_words(values, kind, 4, out, count)
                                                 : take_words(values, kind, 8, out, count);
}

void pq_ahead_fill(pq_ahead *ahead, pq_column *column)
{
    ahead->next = ahead->count = 0;
    size_t count = FL_MIN(ahead->room, column->left), present = count;
    fl_kind kind = column->values.encoding == PQ_PLAIN ? plain_kind(column->leaf) : FL_NULL;
    if (count == 0 || column->has_entry ||
        (kind == FL_NULL && column->values.encoding != PQ_RLE_DICTIONARY))
        return;
    uint32_t levels[PQ_MOST_AHEAD], full = column->leaf->definition;
    pq_runs runs = column->definitions;
    if (!runs.packed.len && runs.left >= count && runs.value == full) {
        runs.left -= count;
    } else {
        if (!take_numbers(&runs, levels, count))
            return;
        for (size_t i = 0; i < count; i++) {
            if (levels[i] > full)
                return;
            present -= levels[i] < full;
        }
    }
    if (!take_present(column, kind, ahead->values, present))
        return;
    for (size_t i = count; i > present; i--)
        ahead->values[i - 1] = levels[i - 1] == full ? ahead->values[--present] : fl_null();
    column->definitions = runs;
    column->left -= count;
    column->row += count;
    ahead->count = count;
}
