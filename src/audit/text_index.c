#include "audit/text_index.h"

#include <assert.h>

#include "audit/normalize.h"
#include "base/tables/budget.h"
#include "io/spill/hash_index.h"

/* Stands before the normalized text. */
typedef struct {
    fl_key exact, normalized;
    size_t len;
    char sketch[FL_SKETCH_SIZE];
} prepared_row;

fl_text_index *fl_text_index_new(void)
{
    /* A class and its two keys, with the tables' room to grow. */
    enum { BYTES_A_TEXT = sizeof(fl_text_class) + 64 };
    fl_text_index *index = FL_NEW(fl_text_index);
    index->most_held = fl_memory_budget() / 4 / BYTES_A_TEXT;
    index->references = 1;
    return index;
}

void fl_text_index_ref(void *index)
{
    ((fl_text_index *)index)->references++;
}

void fl_text_index_unref(void *self)
{
    fl_text_index *index = self;
    if (!index || --index->references > 0)
        return;
    fl_key_set_free(&index->exact);
    fl_key_set_free(&index->normalized);
    fl_spool_free(&index->texts);
    free(index->rows.items);
    free(index->first_classes.items);
    fl_spool_free(&index->later_classes);
    fl_sorter_free(index->later_keys);
    free(index->queries.words);
    free(index);
}

void fl_text_index_prepare(fl_str text, fl_buf *out)
{
    prepared_row row = {.exact = fl_key_of(text)};
    size_t start = out->len;
    fl_buf_add(out, &row, sizeof row);
    fl_normalize_quickly(text, out);
    fl_str normalized = fl_str_from(fl_buf_view(out), start + sizeof row);
    fl_shingles shingles = {0};
    fl_shingle(normalized, &shingles);
    fl_sketch(&shingles, row.sketch);
    free(shingles.items);
    row.normalized = fl_key_of(normalized);
    row.len = normalized.len;
    memcpy(out->data + start, &row, sizeof row);
}

fl_str fl_take_prepared(fl_str *prepared, size_t width, fl_text_buckets *out)
{
    static_assert(FL_COUNT(out->buckets) == FL_SKETCH_SIZE, "a band may be one byte");
    prepared_row row;
    memcpy(&row, prepared->ptr, sizeof row);
    out->key = row.normalized;
    out->band_count = row.len ? FL_SKETCH_SIZE / width : 0;
    for (size_t band = 0; band < out->band_count; band++)
        out->buckets[band] = fl_band_key(row.sketch, band * width, width);
    fl_str bytes = {prepared->ptr, sizeof row + row.len};
    *prepared = fl_str_from(*prepared, bytes.len);
    return bytes;
}

static uint64_t placed_band_key(const char *sketch, size_t start, size_t width)
{
    return fl_hash_mix(fl_band_key(sketch, start, width) + start);
}

void fl_text_index_close_queries(fl_text_index *index, double similarity)
{
    index->queries = (fl_band_sieve){index->class_count, .width = fl_band_width(similarity)};
}

const fl_text_class *fl_read_class(fl_text_index *index, uint32_t class, bool in_order,
                                   fl_class_reader *reader, fl_error *err)
{
    enum { READ_AHEAD = 512 };
    size_t size = sizeof(fl_text_class), held = index->first_classes.count;
    if (class < held)
        return &index->first_classes.items[class];
    if (class - reader->first >= reader->read.len / size) {
        uint64_t offset = (class - held) * size;
        size_t len =
            FL_MIN(in_order ? READ_AHEAD * size : size, index->later_classes.size - offset);
        reader->read.len = 0;
        if (!fl_spool_read(&index->later_classes, offset, fl_buf_reserve(&reader->read, len), len,
                           err))
            return NULL;
        reader->read.len = len;
        reader->first = class;
    }
    return (const fl_text_class *)(const void *)reader->read.data + (class - reader->first);
}

/* It is filled when the later classes outnumber the queries. */
static bool fill_sieve(fl_text_index *index, fl_error *err)
{
    fl_band_sieve *queries = &index->queries;
    if (queries->words || queries->width == 0 || index->class_count < 2 * queries->classes)
        return true;
    /* With two bands a word at most, about one row in a hundred passes by chance. */
    while (queries->mask < queries->classes * (FL_SKETCH_SIZE / queries->width) / 2)
        queries->mask = 2 * queries->mask + 1;
    queries->words = fl_calloc(queries->mask + 1, sizeof *queries->words);
    fl_class_reader reader = {0};
    bool ok = true;
    for (uint32_t i = 0; ok && i < queries->classes; i++) {
        const fl_text_class *class = fl_read_class(index, i, true, &reader, err);
        ok = class != NULL;
        for (size_t start = 0; ok && start + queries->width <= FL_SKETCH_SIZE;
             start += queries->width) {
            uint64_t key = placed_band_key(class->sketch, start, queries->width);
            queries->words[key & queries->mask] |= fl_filter_bits(key);
        }
    }
    fl_buf_free(&reader.read);
    return ok;
}

static bool may_be_needed(const fl_band_sieve *queries, const char *sketch)
{
    for (size_t start = 0; queries->words && start + queries->width <= FL_SKETCH_SIZE;
         start += queries->width) {
        uint64_t key = placed_band_key(sketch, start, queries->width);
        if ((~queries->words[key & queries->mask] & fl_filter_bits(key)) == 0)
            return true;
    }
    return !queries->words;
}

/* What some rows add to the disk. */
typedef struct {
    fl_buf texts, classes, keys;
} additions;

typedef struct {
    fl_key key;
    uint64_t row; /* with IS_EXACT */
} later_key;

#define IS_EXACT ((uint64_t)1 << 32)

static uint32_t number_key(fl_text_index *index, fl_key key, bool is_exact, fl_buf *later)
{
    fl_key_set *set = is_exact ? &index->exact : &index->normalized;
    uint32_t *count = is_exact ? &index->exact_count : &index->class_count;
    size_t number = index->later_keys ? fl_key_set_find(set, key) : fl_key_set_add(set, key);
    if (number < *count)
        return (uint32_t)number;
    if (index->later_keys)
        fl_buf_add(later, &(later_key){key, index->rows.count + is_exact * IS_EXACT},
                   sizeof(later_key));
    return (*count)++;
}

static void add_row(fl_text_index *index, const prepared_row *row, const char *text, additions *out)
{
    if (!index->later_keys && index->exact_count >= index->most_held)
        index->later_keys = fl_sorter_new(sizeof(later_key) / sizeof(uint64_t));
    uint32_t known = index->class_count, exact = number_key(index, row->exact, true, &out->keys),
             class = number_key(index, row->normalized, false, &out->keys);
    FL_PUSH(index->rows, (fl_indexed_row){exact, class});
    if (class < known)
        return;
    fl_text_class made = {index->texts.size + out->texts.len, .len = row->len};
    memcpy(made.sketch, row->sketch, FL_SKETCH_SIZE);
    fl_buf_add(&out->texts, text, row->len);
    if (index->later_keys)
        fl_buf_add(&out->classes, &made, sizeof made);
    else
        FL_PUSH(index->first_classes, made);
}

bool fl_text_index_add(fl_text_index *index, fl_str prepared, fl_error *err)
{
    if (!fill_sieve(index, err))
        return false;
    additions new = {0};
    fl_buf_reserve(&new.texts, prepared.len);
    for (prepared_row row; prepared.len > 0;
         prepared = fl_str_from(prepared, sizeof row + row.len)) {
        memcpy(&row, prepared.ptr, sizeof row);
        if (row.len > 0 && may_be_needed(&index->queries, row.sketch))
            add_row(index, &row, prepared.ptr + sizeof row, &new);
        else
            FL_PUSH(index->rows, (fl_indexed_row){.class = FL_NO_ROW});
    }
    bool ok = fl_spool_append(&index->texts, fl_buf_view(&new.texts), err) &&
              fl_spool_append(&index->later_classes, fl_buf_view(&new.classes), err) &&
              (!index->later_keys || fl_sorter_add(index->later_keys, fl_buf_view(&new.keys), err));
    fl_buf_free(&new.texts);
    fl_buf_free(&new.classes);
    fl_buf_free(&new.keys);
    return ok &&
           (index->rows.count < UINT32_MAX / 2 ||
            fl_fail(err, FL_BAD_INPUT, "duplicates are found among at most 2,147,483,647 rows"));
}

static bool number_later_keys(fl_text_index *index, fl_job *job, fl_error *err)
{
    later_key first = {0}, next;
    for (uint64_t seen = 0;; seen++) {
        const uint64_t *record;
        if (!fl_sorter_next(index->later_keys, &record, err) ||
            (seen % 65536 == 0 && !fl_job_check(job, err)))
            return false;
        if (!record)
            return true;
        memcpy(&next, record, sizeof next);
        fl_indexed_row *rows = index->rows.items;
        if (seen == 0 || !fl_key_equal(next.key, first.key) || (next.row ^ first.row) & IS_EXACT)
            first = next;
        else if (next.row & IS_EXACT)
            rows[next.row - IS_EXACT].exact = rows[first.row - IS_EXACT].exact;
        else
            rows[next.row].class = rows[first.row].class;
    }
}

bool fl_text_index_finish(fl_text_index *index, fl_job *job, fl_error *err)
{
    if (index->is_finished)
        return true;
    fl_key_set_free(&index->exact);
    fl_key_set_free(&index->normalized);
    index->exact = index->normalized = (fl_key_set){0};
    index->is_finished = !index->later_keys || number_later_keys(index, job, err);
    fl_sorter_free(index->later_keys);
    index->later_keys = NULL;
    return index->is_finished;
}

uint32_t fl_text_index_rows(const fl_text_index *index)
{
    return (uint32_t)index->rows.count;
}

bool fl_text_index_is_empty(const fl_text_index *index, uint32_t row)
{
    return index->rows.items[row].class == FL_NO_ROW;
}

uint32_t fl_text_index_class(const fl_text_index *index, uint32_t row)
{
    return index->rows.items[row].class;
}

uint64_t fl_text_index_comparisons(const fl_text_index *index)
{
    return index->comparisons;
}
