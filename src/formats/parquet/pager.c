#include "formats/parquet/pager.h"

#include <snappy-c.h>
#include <stdlib.h>
#include <zlib.h>

#include "base/serial.h"
#include "formats/columnar/bytes.h"
#include "formats/parquet/thrift.h"

/* Each ends with the row that takes it to this size, at a byte for each entry and the values. */
#define PAGE_BYTES ((size_t)256 << 10)
#define GROUP_BYTES ((size_t)24 << 20)

/* A place in a leaf's entries. */
typedef struct {
    size_t entries, bytes;
} position;

struct pq_open_page {
    pq_entries entries;
    uint64_t first_row;
    fl_intern dictionary; /* of this row group */
    /* Of the rows that are being added: how much is copied, and the sizes of the rest. */
    position copied;
    fl_str row_sizes;
};

/* The known categories come first and in order, whether or not the rows have them. */
static void start_dictionary(const pq_leaf *leaf, fl_intern *dictionary)
{
    fl_intern_clear(dictionary);
    for (fl_loader from = {.rest = leaf->type->categories}; from.rest.len > 0;)
        fl_intern_add(dictionary, fl_load_text(&from));
}

pq_pager pq_pager_new(const pq_layout *layout)
{
    pq_pager pager = {layout, .open = fl_calloc(layout->leaves.count, sizeof(pq_open_page))};
    for (size_t i = 0; i < layout->leaves.count; i++)
        start_dictionary(&layout->leaves.items[i], &pager.open[i].dictionary);
    return pager;
}

void pq_pager_free(pq_pager *pager)
{
    for (size_t i = 0; i < pager->layout->leaves.count; i++) {
        pq_entries_free(&pager->open[i].entries);
        fl_intern_free(&pager->open[i].dictionary);
    }
    free(pager->open);
}

static void end_page(pq_pager *pager, size_t leaf, uint64_t next_row, pq_cut_pages *out)
{
    pq_open_page *open = &pager->open[leaf];
    if (open->entries.definitions.len > 0)
        FL_PUSH(out->pages,
                (pq_cut_page){leaf, false, open->entries, open->entries.definitions.len,
                              open->dictionary.keys.count, .first_row = open->first_row});
    else
        pq_entries_free(&open->entries);
    open->entries = (pq_entries){0};
    open->first_row = next_row;
}

static void end_dictionary(pq_pager *pager, size_t index, pq_cut_pages *out)
{
    const pq_leaf *leaf = &pager->layout->leaves.items[index];
    fl_intern *dictionary = &pager->open[index].dictionary;
    pq_cut_page page = {index, true, .count = dictionary->keys.count};
    for (size_t i = 0; i < page.count; i++) {
        fl_buf_little(&page.entries.values, dictionary->keys.items[i].len, 4);
        fl_buf_str(&page.entries.values, dictionary->keys.items[i]);
    }
    FL_PUSH(out->pages, page);
    int bits = leaf->type->index_bits < 0 ? -leaf->type->index_bits - 1 : leaf->type->index_bits;
    pager->has_long_dictionary |= bits < 31 && page.count >> bits > 0;
    start_dictionary(leaf, dictionary);
}

void pq_pager_end_group(pq_pager *pager, pq_cut_pages *out)
{
    if (pager->rows == 0)
        return;
    for (size_t i = 0; i < pager->layout->leaves.count; i++) {
        end_page(pager, i, 0, out);
        if (pq_has_dictionary(&pager->layout->leaves.items[i]))
            end_dictionary(pager, i, out);
    }
    FL_PUSH(out->pages, (pq_cut_page){.group_rows = pager->rows});
    pager->rows = pager->size = 0;
}

static void copy_up_to(pq_open_page *open, const pq_leaf *leaf, const pq_entries *from,
                       position end)
{
    pq_entries *to = &open->entries;
    size_t first = open->copied.entries;
    fl_str values = fl_str_slice(fl_buf_view(&from->values), open->copied.bytes, end.bytes);
    if (leaf->repetition)
        fl_buf_str(&to->repetitions,
                   fl_str_slice(fl_buf_view(&from->repetitions), first, end.entries));
    fl_buf_str(&to->definitions, fl_str_slice(fl_buf_view(&from->definitions), first, end.entries));
    while (pq_has_dictionary(leaf) && values.len > 0) {
        fl_str text = {values.ptr + 4, fl_little_endian(values.ptr, 4)};
        fl_buf_little(&to->values, fl_intern_add(&open->dictionary, text), 4);
        values = fl_str_from(values, 4 + text.len);
    }
    fl_buf_str(&to->values, values);
    open->copied = end;
}

static bool would_fill(const pq_open_page *open, position end)
{
    return open->entries.definitions.len + (end.entries - open->copied.entries) +
               open->entries.values.len + (end.bytes - open->copied.bytes) >=
           PAGE_BYTES;
}

static inline position after_row(pq_open_page *open, const pq_leaf *leaf, const pq_entries *from,
                                 position at)
{
    if (leaf->repetition) {
        at.entries += fl_take_number(&open->row_sizes);
        at.bytes += fl_take_number(&open->row_sizes);
    } else if ((unsigned char)from->definitions.data[at.entries++] == leaf->definition) {
        at.bytes +=
            leaf->width ? leaf->width : 4 + fl_little_endian(from->values.data + at.bytes, 4);
    }
    return at;
}

/* Adds the next `count` rows of one leaf, which are all in the open row group. */
static void add_to_leaf(pq_pager *pager, size_t index, const pq_entries *from, size_t count,
                        pq_cut_pages *out)
{
    const pq_leaf *leaf = &pager->layout->leaves.items[index];
    pq_open_page *open = &pager->open[index];
    position end = open->copied, last = {from->definitions.len, from->values.len};
    if (!leaf->repetition && end.entries + count == last.entries && !would_fill(open, last)) {
        copy_up_to(open, leaf, from, last);
        return;
    }
    for (size_t row = 0; row < count; row++) {
        end = after_row(open, leaf, from, end);
        /* The page holds numbers in place of the texts, so only copying tells its size. */
        if (pq_has_dictionary(leaf))
            copy_up_to(open, leaf, from, end);
        if (would_fill(open, end)) {
            copy_up_to(open, leaf, from, end);
            end_page(pager, index, pager->rows + row + 1, out);
            /* The next is likely to fill too, and growing would copy it again and again. */
            fl_buf_reserve(&open->entries.values, PAGE_BYTES + PAGE_BYTES / 16);
        }
    }
    copy_up_to(open, leaf, from, end);
}

void pq_pager_add(pq_pager *pager, const pq_rows *rows, pq_cut_pages *out)
{
    size_t leaves = pager->layout->leaves.count;
    for (size_t i = 0; i < leaves; i++) {
        pager->open[i].copied = (position){0};
        pager->open[i].row_sizes = fl_buf_view(&rows->leaves[i].row_sizes);
    }
    for (size_t first = 0, end = 0; first < rows->sizes.count; first = end) {
        while (end < rows->sizes.count && pager->size < GROUP_BYTES)
            pager->size += rows->sizes.items[end++];
        for (size_t i = 0; i < leaves; i++)
            add_to_leaf(pager, i, &rows->leaves[i].entries, end - first, out);
        pager->rows += end - first;
        if (pager->size >= GROUP_BYTES)
            pq_pager_end_group(pager, out);
    }
}

static size_t end_of_run(const fl_buf *levels, size_t start)
{
    const char *level = levels->data;
    size_t end = start + 1;
    while (end + 8 <= levels->len && memcmp(level + end, level + end - 1, 8) == 0)
        end += 8;
    while (end < levels->len && level[end] == level[start])
        end++;
    return end;
}

static void put_levels(const fl_buf *levels, fl_buf *out)
{
    size_t start = out->len;
    fl_buf_little(out, 0, 4);
    for (size_t at = 0, end; at < levels->len; at = end) {
        end = end_of_run(levels, at);
        fl_buf_varint(out, (end - at) << 1);
        fl_buf_char(out, levels->data[at]);
    }
    memcpy(out->data + start, &(uint32_t){htole32((uint32_t)(out->len - start - 4))}, 4);
}

static void put_bits(const fl_buf *bools, fl_buf *out)
{
    for (size_t i = 0; i < bools->len; i++) {
        if (i % 8 == 0)
            fl_buf_char(out, 0);
        out->data[out->len - 1] = (char)(out->data[out->len - 1] | bools->data[i] << i % 8);
    }
}

/* A byte that gives their width in bits, then runs of equal numbers. */
static void put_dictionary_numbers(const pq_cut_page *page, fl_buf *out)
{
    size_t count = page->dictionary_size, width = count > 0x10000 ? 4 : count > 0x100 ? 2 : 1;
    const char *numbers = page->entries.values.data;
    fl_buf_char(out, (char)(8 * width));
    for (size_t at = 0, end; at < page->entries.values.len; at = end) {
        for (end = at;
             end < page->entries.values.len && memcmp(numbers + end, numbers + at, 4) == 0;)
            end += 4;
        fl_buf_varint(out, (end - at) / 4 << 1);
        fl_buf_add(out, numbers + at, width);
    }
}

/* Appends a page whose content is `cut->plain`. */
static void put_page(pq_cut_pages *cut, pq_cut_page *page, int encoding)
{
    int kind = page->is_dictionary ? PQ_DICTIONARY_PAGE : PQ_DATA_PAGE;
    fl_buf *out = &cut->stored;
    fl_str plain = fl_buf_view(&cut->plain);
    size_t stored = snappy_max_compressed_length(plain.len), start = out->len;
    char *packed = fl_buf_reserve(&cut->packed, stored);
    snappy_compress(plain.ptr, plain.len, packed, &stored);

    pq_builder to = {.out = out};
    pq_put_int(&to, PQ_PAGE_KIND, PQ_I32, kind);
    pq_put_int(&to, PQ_PAGE_SIZE, PQ_I32, (int64_t)plain.len);
    pq_put_int(&to, PQ_PAGE_STORED, PQ_I32, (int64_t)stored);
    pq_put_int(&to, PQ_PAGE_CRC, PQ_I32, (int32_t)crc32_z(0, (const Bytef *)packed, stored));
    pq_begin(&to, kind == PQ_DATA_PAGE ? PQ_PAGE_DATA : PQ_PAGE_DICTIONARY);
    pq_put_int(&to, PQ_V1_VALUES, PQ_I32, (int64_t)page->count);
    pq_put_int(&to, PQ_V1_ENCODING, PQ_I32, encoding);
    if (kind == PQ_DATA_PAGE) {
        pq_put_int(&to, PQ_V1_DEFINITION, PQ_I32, PQ_RLE);
        pq_put_int(&to, PQ_V1_REPETITION, PQ_I32, PQ_RLE);
    }
    pq_end(&to);
    pq_end(&to);
    page->plain_size = out->len - start + plain.len;
    fl_buf_add(out, packed, stored);
    page->stored_size = out->len - start;
}

void pq_compress_pages(const pq_layout *layout, pq_cut_pages *cut)
{
    for (size_t i = 0; i < cut->pages.count; i++) {
        pq_cut_page *page = &cut->pages.items[i];
        if (page->group_rows)
            continue;
        const pq_leaf *leaf = &layout->leaves.items[page->leaf];
        bool has_numbers = pq_has_dictionary(leaf) && !page->is_dictionary;
        cut->plain.len = 0;
        if (leaf->repetition && !page->is_dictionary)
            put_levels(&page->entries.repetitions, &cut->plain);
        if (!page->is_dictionary)
            put_levels(&page->entries.definitions, &cut->plain);
        if (leaf->physical == PQ_BOOLEAN)
            put_bits(&page->entries.values, &cut->plain);
        else if (has_numbers)
            put_dictionary_numbers(page, &cut->plain);
        else
            fl_buf_str(&cut->plain, fl_buf_view(&page->entries.values));
        put_page(cut, page, has_numbers ? PQ_RLE_DICTIONARY : PQ_PLAIN);
        pq_entries_free(&page->entries);
    }
}

void pq_cut_pages_free(pq_cut_pages *cut)
{
    for (size_t i = 0; i < cut->pages.count; i++)
        pq_entries_free(&cut->pages.items[i].entries);
    free(cut->pages.items);
    fl_buf_free(&cut->stored);
    fl_buf_free(&cut->plain);
    fl_buf_free(&cut->packed);
}
