#include "formats/parquet/pages.h"

#include <stdlib.h>
#include <zlib.h>

typedef struct {
    int64_t kind, encoding;
    uint64_t body, stored, size, entries;
    uint64_t rows; /* 0 if the header does not tell */
    uint64_t repetition_size, definition_size;
    bool is_compressed, has_old_levels, has_crc;
    uint32_t crc;
} page_header;

static void rewind_column(pq_column *column)
{
    column->next_page = column->start;
    column->unread = column->total;
    column->row = column->left = 0;
    column->has_entry = false;
}

bool pq_column_start(pq_column *column, pq_thrift chunk, fl_error *err)
{
    static const fl_codec codecs[] = {
        FL_CODEC_NONE,       FL_CODEC_SNAPPY, FL_CODEC_GZIP, [PQ_LZO + 1] = FL_CODEC_BROTLI,
        FL_CODEC_LZ4_HADOOP, FL_CODEC_ZSTD,   FL_CODEC_LZ4};
    PQ_FIELDS(outer, chunk, PQ_CHUNK_IDS);
    PQ_FIELDS(about, outer[PQ_CHUNK_COLUMN], PQ_COLUMN_IDS);
    uint64_t codec = (uint64_t)pq_int(about[PQ_COLUMN_CODEC]),
             data = (uint64_t)pq_int(about[PQ_COLUMN_DATA]),
             dictionary = (uint64_t)pq_int(about[PQ_COLUMN_DICTIONARY]);
    if (pq_text(outer[PQ_CHUNK_PATH]).len > 0)
        return fl_fail(err, FL_BAD_INPUT, "its rows are in other files, such as %.*s; open those",
                       FL_STR_ARG(pq_text(outer[PQ_CHUNK_PATH])));
    if (codec == PQ_LZO || codec >= FL_COUNT(codecs))
        return fl_fail(err, FL_BAD_INPUT, "%s is not supported; save the file with snappy or zstd",
                       codec == PQ_LZO ? "LZO compression" : "its compression");
    column->codec = codecs[codec];
    column->start = dictionary > 0 && dictionary < data ? dictionary : data;
    column->data = FL_MAX(data, column->start);
    column->end = FL_MAX(column->start + (uint64_t)pq_int(about[PQ_COLUMN_STORED]), column->data);
    column->total = (uint64_t)pq_int(about[PQ_COLUMN_VALUES]);
    column->index_offset = (uint64_t)pq_int(outer[PQ_CHUNK_INDEX]);
    column->index_size = (uint64_t)pq_int(outer[PQ_CHUNK_INDEX_SIZE]);
    column->has_dictionary = false;
    rewind_column(column);
    return true;
}

static fl_byte_range blocks_between(const pq_column *column, uint64_t first, uint64_t last)
{
    enum { BLOCK = 1 << 20 };
    first = first > column->data ? (first - column->data) / BLOCK : 0;
    last = last > column->data ? (last - column->data) / BLOCK : 0;
    return (fl_byte_range){first ? column->data + first * BLOCK : column->start,
                           FL_MIN(column->data + (last + 1) * BLOCK, column->end)};
}

fl_byte_range pq_column_bytes(const pq_column *column, double from, double to)
{
    double size = (double)FL_MIN(column->end - column->data, (uint64_t)1 << 53);
    return blocks_between(column, column->data + (uint64_t)(from * size),
                          column->data + (uint64_t)(to * size));
}

static bool read_header(pq_column *column, uint64_t offset, page_header *out, fl_error *err)
{
    enum { USUAL_HEADER = 256, LONGEST_HEADER = 64 << 20 };
    pq_thrift whole = {0};
    uint64_t size;
    if (!fl_input_size(column->input, &size, err))
        return false;
    fl_byte_range block = blocks_between(column, offset, offset);
    fl_input_expect(column->input, &block, 1);
    for (uint64_t len = USUAL_HEADER; !whole.wire; len *= 8) {
        if (!fl_read_range(column->input, offset, FL_MIN(len, size - offset), &column->stored, err))
            return false;
        if (!pq_thrift_open(fl_buf_view(&column->stored), &whole) &&
            (len >= size - offset || len > LONGEST_HEADER))
            return fl_fail_damaged(err, "a page's header cannot be read");
    }
    PQ_FIELDS(page, whole, PQ_PAGE_IDS);
    int64_t kind = pq_int(page[PQ_PAGE_KIND]);
    bool is_v2 = kind == PQ_DATA_PAGE_2;
    PQ_FIELDS(about,
              page[is_v2                  ? PQ_PAGE_DATA_2
                   : kind == PQ_DATA_PAGE ? PQ_PAGE_DATA
                                          : PQ_PAGE_DICTIONARY],
              PQ_V2_IDS);
    *out = (page_header){kind,
                         pq_int(about[is_v2 ? PQ_V2_ENCODING : PQ_V1_ENCODING]),
                         offset + whole.bytes.len,
                         (uint32_t)pq_int(page[PQ_PAGE_STORED]),
                         (uint32_t)pq_int(page[PQ_PAGE_SIZE]),
                         (uint32_t)pq_int(about[PQ_V1_VALUES]),
                         .is_compressed = !is_v2 || about[PQ_V2_COMPRESSED].wire != PQ_FALSE,
                         .has_crc = page[PQ_PAGE_CRC].wire,
                         .crc = (uint32_t)pq_int(page[PQ_PAGE_CRC])};
    if (is_v2) {
        out->repetition_size = (uint32_t)pq_int(about[PQ_V2_REPETITION_SIZE]);
        out->definition_size = (uint32_t)pq_int(about[PQ_V2_DEFINITION_SIZE]);
    } else if (kind == PQ_DATA_PAGE) {
        out->has_old_levels =
            (column->leaf->definition && pq_int(about[PQ_V1_DEFINITION]) == PQ_BIT_PACKED) ||
            (column->leaf->repetition && pq_int(about[PQ_V1_REPETITION]) == PQ_BIT_PACKED);
    }
    out->rows = column->leaf->repetition == 0 ? out->entries
                : is_v2                       ? (uint32_t)pq_int(about[PQ_V2_ROWS])
                                              : 0;
    return out->repetition_size + out->definition_size <= FL_MIN(out->stored, out->size) ||
           fl_fail_damaged(err, "a page's sizes disagree");
}

static bool read_body(pq_column *column, const page_header *page, fl_buf *out, fl_error *err)
{
    fl_codec codec = page->is_compressed ? column->codec : FL_CODEC_NONE;
    fl_buf *place = codec == FL_CODEC_NONE && page->stored == page->size ? out : &column->stored;
    if (!fl_read_range(column->input, page->body, page->stored, place, err))
        return false;
    fl_str stored = fl_buf_view(place);
    if (page->has_crc && crc32_z(0, (const Bytef *)stored.ptr, stored.len) != page->crc)
        return fl_fail_damaged(err, "a page's checksum is wrong");
    if (place == out)
        return true;
    size_t levels = page->repetition_size + page->definition_size;
    out->len = 0;
    fl_buf_add(out, stored.ptr, levels);
    return fl_decompress(codec, fl_str_from(stored, levels), page->size - levels, out, err);
}

static bool load_page(pq_column *column, const page_header *page, fl_str *bytes, fl_error *err)
{
    enum { LARGE = 2 << 20 };
    pq_page_release(column->shared, column->large_page, page->size < LARGE);
    pq_shared_page *large = column->large_page =
        page->size < LARGE ? NULL : pq_page_hold(column->shared, page->body);
    if (!large) {
        bool ok = read_body(column, page, &column->page, err);
        *bytes = fl_buf_view(&column->page);
        return ok;
    }
    pthread_mutex_lock(&large->lock);
    bool ok = large->is_filled = large->is_filled || read_body(column, page, &large->bytes, err);
    *bytes = fl_buf_view(&large->bytes);
    pthread_mutex_unlock(&large->lock);
    return ok && (bytes->len == page->size || fl_fail_damaged(err, "two pages overlap"));
}

static bool fail_at_value(fl_str bytes, const char *damage, fl_error *err)
{
    return bytes.len > FL_MAX_LENGTH ? fl_fail_too_long(err) : fl_fail_damaged(err, damage);
}

bool pq_column_load_dictionary(pq_column *column, size_t most_bytes, fl_error *err)
{
    page_header page;
    if (!read_header(column, column->start, &page, err))
        return false;
    if (page.kind != PQ_DICTIONARY_PAGE || page.size > most_bytes ||
        page.entries > page.size * (column->leaf->physical == PQ_BOOLEAN ? 8 : 1))
        return fl_fail_damaged(err, "a dictionary is missing");
    pq_values values = {0};
    if (!read_body(column, &page, &column->dictionary_page, err) ||
        !pq_values_start(&values, column->leaf, PQ_PLAIN, fl_buf_view(&column->dictionary_page),
                         err))
        return false;
    fl_arena_reset(&column->dictionary_arena);
    for (column->dictionary.count = 0; column->dictionary.count < page.entries;) {
        fl_str bytes = {0};
        fl_value value;
        if (!pq_values_next(&values, &bytes) ||
            !pq_value_of(column->leaf, bytes, &column->dictionary_arena, &value))
            return fail_at_value(bytes, "a dictionary ends early", err);
        FL_PUSH(column->dictionary, value);
    }
    return column->has_dictionary = true;
}

static bool take_levels(const page_header *page, uint32_t most, uint64_t size, fl_str *bytes,
                        pq_runs *out)
{
    unsigned width = most ? 32 - (unsigned)__builtin_clz(most) : 0;
    if (most && page->kind == PQ_DATA_PAGE)
        return pq_runs_take(bytes, width, out);
    *out = (pq_runs){{bytes->ptr, size}, width, .left = most ? 0 : UINT64_MAX};
    *bytes = fl_str_from(*bytes, size);
    return true;
}

/* Loads the next data page, after passing those that end at or before row `wanted`. */
static bool next_page(pq_column *column, uint64_t wanted, fl_error *err)
{
    page_header page;
    for (;;) {
        if (!read_header(column, column->next_page, &page, err))
            return false;
        column->next_page = page.body + page.stored;
        if (page.kind != PQ_DATA_PAGE && page.kind != PQ_DATA_PAGE_2)
            continue;
        if (page.entries > column->unread ||
            (page.entries == column->unread && page.rows && column->row + page.rows <= wanted))
            return fl_fail_damaged(err, "a column's counts disagree");
        column->unread -= page.entries;
        if (page.entries > 0 && (page.rows == 0 || column->row + page.rows > wanted))
            break;
        column->row += page.rows;
    }
    if (page.has_old_levels)
        return fl_fail(
            err, FL_BAD_INPUT,
            "Parquet's obsolete BIT_PACKED levels are not supported; save the file again");
    fl_str bytes;
    if (!load_page(column, &page, &bytes, err))
        return false;
    if (!take_levels(&page, column->leaf->repetition, page.repetition_size, &bytes,
                     &column->repetitions) ||
        !take_levels(&page, column->leaf->definition, page.definition_size, &bytes,
                     &column->definitions))
        return fl_fail_damaged(err, "a page's levels cannot be read");
    column->left = page.entries;
    return pq_values_start(&column->values, column->leaf, page.encoding, bytes, err);
}

FL_INLINE bool peek(pq_column *column, fl_error *err)
{
    if (column->has_entry || (column->left == 0 && column->unread == 0))
        return true;
    if (column->left == 0 && !next_page(column, 0, err))
        return false;
    column->left--;
    column->has_entry =
        (!column->leaf->repetition || pq_runs_next(&column->repetitions, &column->repetition)) &&
        pq_runs_next(&column->definitions, &column->definition) &&
        column->repetition <= column->leaf->repetition &&
        column->definition <= column->leaf->definition;
    return column->has_entry || fl_fail_damaged(err, "a page's levels cannot be read");
}

bool pq_column_peek(pq_column *column, fl_error *err)
{
    return peek(column, err);
}

bool pq_column_take(pq_column *column, fl_arena *arena, fl_value *out, fl_error *err)
{
    if (!peek(column, err))
        return false;
    if (!column->has_entry)
        return fl_fail_damaged(err, "a column ends early");
    column->has_entry = false;
    column->row += column->repetition == 0;
    if (column->definition < column->leaf->definition) {
        if (out)
            *out = fl_null();
        return true;
    }
    if (column->values.encoding == PQ_RLE_DICTIONARY) {
        uint32_t index;
        if (out && !column->has_dictionary && !pq_column_load_dictionary(column, SIZE_MAX, err))
            return false;
        if (!pq_runs_next(&column->values.runs, &index) ||
            (out && index >= column->dictionary.count))
            return fl_fail_damaged(err, "a value is not in its dictionary");
        if (!out)
            return true;
        *out = column->dictionary.items[index];
        /* The other columns will have pushed the next row's value out of the cache. */
        const pq_runs *runs = &column->values.runs;
        index = runs->packed.len ? (uint32_t)pq_bits(runs->packed, runs->bit, runs->width) : index;
        __builtin_prefetch(&column->dictionary.items[FL_MIN(index, column->dictionary.count)]);
        return true;
    }
    fl_str bytes = {0};
    bool ok = pq_values_next(&column->values, &bytes);
    /* A list may go on in the next page, which takes this one's place. */
    if (ok && out && column->leaf->repetition && column->leaf->physical >= PQ_BYTE_ARRAY &&
        bytes.len <= FL_MAX_LENGTH)
        bytes = fl_arena_str(arena, bytes);
    return (ok && (!out || pq_value_of(column->leaf, bytes, arena, out))) ||
           fail_at_value(bytes, "a page's values cannot be read", err);
}

bool pq_column_count_ahead(const pq_column *column, uint64_t row, uint64_t *count, fl_error *err)
{
    /* It borrows the levels of the page at hand, and loads later pages for itself. */
    pq_column scout = {column->input,
                       column->leaf,
                       column->codec,
                       .next_page = column->next_page,
                       .unread = column->unread,
                       .row = column->row,
                       .left = column->left,
                       .repetitions = column->repetitions,
                       .definitions = column->definitions,
                       .shared = column->shared,
                       .has_entry = column->has_entry,
                       .repetition = column->repetition};
    pq_runs *levels = &scout.repetitions;
    bool ok = true;
    while (*count <= FL_MAX_ROW_VALUES && (ok = peek(&scout, err)) && scout.has_entry) {
        scout.row += scout.repetition == 0;
        if (scout.row > row + 1)
            break;
        uint64_t alike =
            scout.repetition && !levels->packed.len ? FL_MIN(levels->left, scout.left) : 0;
        levels->left -= alike;
        scout.left -= alike;
        scout.has_entry = false;
        *count += 1 + alike;
    }
    pq_column_free(&scout);
    return ok;
}

/* For lists in version 1 pages, whose headers do not count rows. The headers on the way are still
 * read, because they count the entries. */
static bool follow_index(pq_column *column, uint64_t row, fl_error *err)
{
    pq_thrift whole;
    if (!fl_read_range(column->input, column->index_offset, column->index_size, &column->stored,
                       err))
        return false;
    if (!pq_thrift_open(fl_buf_view(&column->stored), &whole))
        return fl_fail_damaged(err, "an offset index cannot be read");
    PQ_FIELDS(index, whole, 2);
    uint64_t offset = 0, first_row = 0;
    for (pq_items places = pq_list(index[1]); places.count > 0;) {
        PQ_FIELDS(place, pq_next(&places), PQ_PLACE_IDS);
        if ((uint64_t)pq_int(place[PQ_PLACE_ROW]) > row)
            break;
        offset = (uint64_t)pq_int(place[PQ_PLACE_OFFSET]);
        first_row = (uint64_t)pq_int(place[PQ_PLACE_ROW]);
    }
    if (offset < column->next_page)
        return true;
    for (page_header page; column->next_page < offset;
         column->next_page = page.body + page.stored) {
        if (!read_header(column, column->next_page, &page, err))
            return false;
        column->unread -=
            page.kind == PQ_DICTIONARY_PAGE ? 0 : FL_MIN(page.entries, column->unread);
    }
    column->row = first_row;
    column->left = 0;
    column->has_entry = false;
    return column->next_page == offset || fl_fail_damaged(err, "an offset index is wrong");
}

/* Passes rows of a flat column within its page, a run of levels at a time. */
static bool skip_rows(pq_column *column, uint64_t count, fl_error *err)
{
    pq_runs *levels = &column->definitions;
    uint64_t present = 0;
    column->left -= count;
    column->row += count;
    for (uint32_t level; count > 0;) {
        if (!pq_runs_next(levels, &level))
            return fl_fail_damaged(err, "a page's levels cannot be read");
        uint64_t alike = levels->packed.len ? 0 : FL_MIN(count - 1, levels->left);
        levels->left -= alike;
        count -= 1 + alike;
        present += level == column->leaf->definition ? 1 + alike : 0;
    }
    return pq_values_skip(&column->values, present) ||
           fl_fail_damaged(err, "a page's values cannot be read");
}

bool pq_column_seek(pq_column *column, uint64_t row, fl_error *err)
{
    bool is_flat = column->leaf->repetition == 0;
    if (row < column->row)
        rewind_column(column);
    if (!is_flat && column->index_size > 0 && row > column->row && !follow_index(column, row, err))
        return false;
    if (is_flat && row - column->row >= column->left + column->has_entry) {
        column->row += column->left + column->has_entry;
        column->left = 0;
        column->has_entry = false;
    }
    for (;;) {
        if (!column->has_entry && column->left == 0 && column->unread > 0 &&
            !next_page(column, row, err))
            return false;
        if (is_flat && !column->has_entry && column->left > 0 &&
            !skip_rows(column, FL_MIN(row - column->row, column->left), err))
            return false;
        if (!pq_column_peek(column, err))
            return false;
        if (column->has_entry && column->row == row && column->repetition == 0)
            return true;
        if (!pq_column_take(column, NULL, NULL, err))
            return false;
    }
}

void pq_column_free(pq_column *column)
{
    pq_page_release(column->shared, column->large_page, true);
    fl_buf_free(&column->stored);
    fl_buf_free(&column->page);
    fl_buf_free(&column->values.joined);
    fl_buf_free(&column->dictionary_page);
    fl_arena_free(&column->dictionary_arena);
    free(column->dictionary.items);
}
