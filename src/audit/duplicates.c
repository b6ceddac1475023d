#include "audit/duplicates.h"

#include <assert.h>
#include <math.h>
#include <stdatomic.h>

#include "audit/minhash.h"
#include "audit/parity.h"
#include "base/tables/key_set.h"
#include "base/tables/sets.h"
#include "base/unicode.h"
#include "io/spill/hash_index.h"
#include "io/spool.h"

typedef struct {
    uint64_t end; /* of its text in the spool */
    char sketch[FL_SKETCH_SIZE];
} text_class;

typedef struct {
    uint32_t exact, class; /* the class is FL_NO_ROW for an empty text */
} indexed_row;

/* A Bloom filter of the bands of the first classes. */
typedef struct {
    size_t classes, width; /* the width is 0 while any row may be a query */
    uint64_t *words, mask; /* NULL until the later classes outnumber those */
} sieve;

struct fl_text_index {
    atomic_uint references;
    sieve queries;
    fl_key_set exact, normalized;
    FL_VEC(indexed_row) rows;
    FL_VEC(text_class) classes;
    fl_spool texts;
    _Atomic uint64_t comparisons;
};

/* Stands before the normalized text. */
typedef struct {
    fl_key exact, normalized;
    size_t len;
    char sketch[FL_SKETCH_SIZE];
} prepared_row;

fl_text_index *fl_text_index_new(void)
{
    fl_text_index *index = FL_NEW(fl_text_index);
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
    free(index->classes.items);
    free(index->queries.words);
    free(index);
}

void fl_text_index_prepare(fl_str text, fl_buf *out)
{
    prepared_row row = {.exact = fl_key_of(text)};
    size_t start = out->len;
    fl_buf_add(out, &row, sizeof row);
    fl_normalize_text(text, out);
    fl_str normalized = fl_str_from(fl_buf_view(out), start + sizeof row);
    fl_shingles shingles = {0};
    fl_shingle(normalized, &shingles);
    fl_sketch(&shingles, row.sketch);
    free(shingles.items);
    row.normalized = fl_key_of(normalized);
    row.len = normalized.len;
    memcpy(out->data + start, &row, sizeof row);
}

static uint64_t band_key(const char *sketch, size_t start, size_t width)
{
    uint64_t key = 0;
    memcpy(&key, sketch + start, width);
    return fl_hash_mix(key);
}

fl_str fl_take_prepared(fl_str *prepared, size_t width, fl_text_buckets *out)
{
    static_assert(FL_COUNT(out->buckets) == FL_SKETCH_SIZE, "a band may be one byte");
    prepared_row row;
    memcpy(&row, prepared->ptr, sizeof row);
    out->key = row.normalized;
    out->band_count = row.len ? FL_SKETCH_SIZE / width : 0;
    for (size_t band = 0; band < out->band_count; band++)
        out->buckets[band] = band_key(row.sketch, band * width, width);
    fl_str bytes = {prepared->ptr, sizeof row + row.len};
    *prepared = fl_str_from(*prepared, bytes.len);
    return bytes;
}

static uint64_t placed_band_key(const char *sketch, size_t start, size_t width)
{
    return fl_hash_mix(band_key(sketch, start, width) + start);
}

void fl_text_index_close_queries(fl_text_index *index, double similarity)
{
    index->queries = (sieve){index->classes.count, .width = fl_band_width(similarity)};
}

static void fill_sieve(sieve *queries, const text_class *classes)
{
    /* With two bands a word at most, about one row in a hundred passes by chance. */
    while (queries->mask < queries->classes * (FL_SKETCH_SIZE / queries->width) / 2)
        queries->mask = 2 * queries->mask + 1;
    queries->words = fl_calloc(queries->mask + 1, sizeof *queries->words);
    for (size_t i = 0; i < queries->classes; i++) {
        for (size_t start = 0; start + queries->width <= FL_SKETCH_SIZE; start += queries->width) {
            uint64_t key = placed_band_key(classes[i].sketch, start, queries->width);
            queries->words[key & queries->mask] |= fl_filter_bits(key);
        }
    }
}

static bool may_be_needed(fl_text_index *index, const char *sketch)
{
    sieve *queries = &index->queries;
    if (queries->width == 0 || index->classes.count < 2 * queries->classes)
        return true;
    if (!queries->words)
        fill_sieve(queries, index->classes.items);
    for (size_t start = 0; start + queries->width <= FL_SKETCH_SIZE; start += queries->width) {
        uint64_t key = placed_band_key(sketch, start, queries->width);
        if ((~queries->words[key & queries->mask] & fl_filter_bits(key)) == 0)
            return true;
    }
    return false;
}

bool fl_text_index_add(fl_text_index *index, fl_str prepared, fl_error *err)
{
    fl_buf texts = {0};
    for (prepared_row row; prepared.len > 0;
         prepared = fl_str_from(prepared, sizeof row + row.len)) {
        memcpy(&row, prepared.ptr, sizeof row);
        if (!may_be_needed(index, row.sketch)) {
            FL_PUSH(index->rows, (indexed_row){.class = FL_NO_ROW});
            continue;
        }
        uint32_t class = row.len ? fl_key_set_add(&index->normalized, row.normalized) : FL_NO_ROW;
        FL_PUSH(index->rows, (indexed_row){fl_key_set_add(&index->exact, row.exact), class});
        if (class != index->classes.count)
            continue;
        fl_buf_add(&texts, prepared.ptr + sizeof row, row.len);
        FL_PUSH(index->classes, (text_class){.end = index->texts.size + texts.len});
        memcpy(index->classes.items[class].sketch, row.sketch, FL_SKETCH_SIZE);
    }
    bool ok = fl_spool_append(&index->texts, fl_buf_view(&texts), err);
    fl_buf_free(&texts);
    return ok &&
           (index->rows.count < UINT32_MAX / 2 ||
            fl_fail(err, FL_BAD_INPUT, "duplicates are found among at most 2,147,483,647 rows"));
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

typedef struct {
    uint64_t offset;   /* of its parity map in the spool */
    uint32_t shingles; /* 0 until the map is made */
    bool was_refused;  /* as a target */
} class_notes;

typedef struct {
    uint32_t class;
    fl_parity parity;
} held_parity;

/* A search among classes. With `parents` every like pair is joined; else each query gets one. */
typedef struct {
    fl_text_index *index;
    double similarity;
    const uint32_t *query_rows, *target_rows; /* by class: its first such row, or FL_NO_ROW */
    bool earlier;
    uint32_t *found, *parents;

    double least_agreement; /* of two sketches */
    uint32_t *heads, *next; /* this band's targets: each bucket's first, and by class the next */
    fl_numbering refused;   /* pairs that were read and are not alike */
    fl_buf texts[2];
    class_notes *notes; /* by class */
    fl_spool parities;
    held_parity held[FL_MOST_TRIES + 1]; /* by place in the bucket; the last is the query's */
} search;

static bool read_text(search *s, uint32_t class, fl_buf *out, fl_error *err)
{
    uint64_t start = class ? s->index->classes.items[class - 1].end : 0;
    size_t len = s->index->classes.items[class].end - start;
    out->len = 0;
    bool ok = fl_spool_read(&s->index->texts, start, fl_buf_reserve(out, len), len, err);
    out->len = len;
    return ok;
}

/* Puts the map of a class in `held`. It is made once, and then kept on disk. */
static bool hold_parity(search *s, uint32_t class, held_parity *held, fl_error *err)
{
    fl_parity *parity = &held->parity;
    class_notes *notes = &s->notes[class];
    if (parity->shingles > 0 && held->class == class)
        return true;
    held->class = class;
    if (notes->shingles > 0) {
        char *bytes = fl_parity_reserve(parity, notes->shingles);
        if (!fl_spool_read(&s->parities, notes->offset, bytes, fl_parity_bytes(parity).len, err))
            return false;
        fl_parity_fold(parity);
        return true;
    }
    if (!read_text(s, class, &s->texts[0], err))
        return false;
    fl_parity_make(fl_buf_view(&s->texts[0]), parity);
    notes->offset = s->parities.size;
    notes->shingles = (uint32_t)parity->shingles;
    return fl_spool_append(&s->parities, fl_parity_bytes(parity), err);
}

static bool compare_texts(search *s, uint32_t query, uint32_t target, fl_error *err)
{
    uint64_t pair = fl_hash_mix((uint64_t)query << 32 | target);
    if (fl_numbering_find(&s->refused, pair) != FL_NONE)
        return true;
    if (!read_text(s, query, &s->texts[0], err) || !read_text(s, target, &s->texts[1], err))
        return false;
    s->index->comparisons++;
    if (fl_similarity(fl_buf_view(&s->texts[0]), fl_buf_view(&s->texts[1])) < s->similarity) {
        fl_numbering_add(&s->refused, pair);
        s->notes[target].was_refused = true;
    } else if (s->parents) {
        fl_sets_join(s->parents, query, target);
    } else {
        s->found[query] = target;
    }
    return true;
}

/* `place` is the target's in its bucket. */
static bool try_pair(search *s, uint32_t query, uint32_t target, size_t place, fl_error *err)
{
    const text_class *classes = s->index->classes.items;
    bool is_settled =
        s->parents
            ? fl_sets_find(s->parents, query) == fl_sets_find(s->parents, target)
            : query == target || (s->earlier && s->target_rows[target] > s->query_rows[query]);
    if (is_settled ||
        fl_sketch_agreement(classes[query].sketch, classes[target].sketch) < s->least_agreement)
        return true;
    /* Maps pay only where sketches mislead, as when rows share a preamble. */
    if (s->notes[target].was_refused) {
        held_parity *own = &s->held[FL_MOST_TRIES], *other = &s->held[place];
        if (!hold_parity(s, query, own, err) || !hold_parity(s, target, other, err))
            return false;
        if (fl_parity_refutes(&own->parity, &other->parity, s->similarity))
            return true;
    }
    return compare_texts(s, query, target, err);
}

static bool try_bucket(search *s, uint32_t query, size_t bucket, fl_job *job, fl_error *err)
{
    uint32_t target = s->heads[bucket];
    for (size_t place = 0; target != FL_NO_ROW && place < FL_MOST_TRIES &&
                           (!s->found || s->found[query] == FL_NO_ROW);
         place++, target = s->next[target])
        if (!try_pair(s, query, target, place, err))
            return false;
    return fl_job_check(job, err);
}

static void fill_buckets(search *s, fl_numbering *buckets, size_t start, size_t width)
{
    fl_numbering_clear(buckets);
    for (uint32_t target = (uint32_t)s->index->classes.count; target-- > 0;) {
        if (s->target_rows && s->target_rows[target] == FL_NO_ROW)
            continue;
        size_t known = buckets->hashes.count,
               bucket = fl_numbering_add(
                   buckets, band_key(s->index->classes.items[target].sketch, start, width));
        s->next[target] = bucket == known ? FL_NO_ROW : s->heads[bucket];
        s->heads[bucket] = target;
    }
}

static int compare_numbers(const void *a, const void *b)
{
    uint64_t x = *(const uint64_t *)a, y = *(const uint64_t *)b;
    return (x > y) - (x < y);
}

/* The queries of a bucket with several targets are tried together, so that the targets' maps stay
 * at hand. No result depends on the order of the queries. */
static bool search_band(search *s, const fl_numbering *buckets, size_t start, size_t width,
                        fl_job *job, fl_error *err)
{
    FL_VEC(uint64_t) waiting = {0}; /* the bucket, above the query */
    bool ok = true;
    for (uint32_t query = 0; ok && query < s->index->classes.count; query++) {
        if (s->query_rows &&
            (s->query_rows[query] == FL_NO_ROW || (s->found && s->found[query] != FL_NO_ROW)))
            continue;
        size_t bucket = fl_numbering_find(
            buckets, band_key(s->index->classes.items[query].sketch, start, width));
        if (bucket == FL_NONE)
            continue;
        uint32_t second = s->next[s->heads[bucket]];
        if (second != FL_NO_ROW && s->next[second] != FL_NO_ROW)
            FL_PUSH(waiting, (uint64_t)bucket << 32 | query);
        else
            ok = try_bucket(s, query, bucket, job, err);
    }
    if (waiting.count > 1)
        qsort(waiting.items, waiting.count, sizeof *waiting.items, compare_numbers);
    for (size_t i = 0; ok && i < waiting.count; i++)
        ok = try_bucket(s, (uint32_t)waiting.items[i], waiting.items[i] >> 32, job, err);
    free(waiting.items);
    return ok && fl_job_check(job, err);
}

static bool run_search(search *s, fl_job *job, fl_error *err)
{
    size_t count = s->index->classes.count, width = fl_band_width(s->similarity);
    /* Four standard deviations below what a pair at the threshold would show. */
    s->least_agreement = FL_SKETCH_SIZE * s->similarity -
                         4 * sqrt(FL_SKETCH_SIZE * s->similarity * (1 - s->similarity));
    s->heads = fl_calloc(count, sizeof *s->heads);
    s->next = fl_calloc(count, sizeof *s->next);
    s->notes = fl_calloc(count, sizeof *s->notes);
    fl_numbering buckets = {0};
    bool ok = true;
    for (size_t start = 0; ok && start + width <= FL_SKETCH_SIZE; start += width) {
        fl_job_report(job, "comparing", (double)start / FL_SKETCH_SIZE, count);
        fill_buckets(s, &buckets, start, width);
        ok = search_band(s, &buckets, start, width, job, err);
    }
    free(s->heads);
    free(s->next);
    free(s->notes);
    fl_numbering_free(&buckets);
    fl_numbering_free(&s->refused);
    fl_buf_free(&s->texts[0]);
    fl_buf_free(&s->texts[1]);
    fl_spool_free(&s->parities);
    for (size_t i = 0; i < FL_COUNT(s->held); i++)
        free(s->held[i].parity.words.items);
    return ok;
}

static uint32_t *no_rows(size_t count)
{
    return memset(fl_calloc(count, sizeof(uint32_t)), 0xFF, count * sizeof(uint32_t));
}

/* The first of the rows for each class, or with `exact` for each text. */
static uint32_t *first_rows(const fl_text_index *index, const fl_selection *rows, bool exact)
{
    uint32_t *firsts = no_rows(index->rows.count);
    for (uint64_t state = 0, row; fl_selection_next(rows, &state, &row);) {
        const indexed_row *text = &index->rows.items[row];
        if (text->class != FL_NO_ROW)
            firsts[exact ? text->exact : text->class] =
                FL_MIN(firsts[exact ? text->exact : text->class], (uint32_t)row);
    }
    return firsts;
}

fl_match *fl_find_matches(fl_text_index *index, const fl_selection *queries,
                          const fl_selection *targets, bool earlier, double similarity, fl_job *job,
                          fl_error *err)
{
    uint32_t *asked = first_rows(index, queries, false),
             *by_class = first_rows(index, targets, false),
             *by_text = first_rows(index, targets, true);
    search s = {index,    similarity, asked,
                by_class, earlier,    .found = no_rows(index->classes.count)};
    fl_match *matches =
        run_search(&s, job, err) ? fl_calloc(index->rows.count, sizeof *matches) : NULL;
    for (uint64_t state = 0, row; matches && fl_selection_next(queries, &state, &row);) {
        const indexed_row *text = &index->rows.items[row];
        uint32_t limit = earlier ? (uint32_t)row : FL_NO_ROW;
        if (text->class == FL_NO_ROW)
            continue;
        if (by_text[text->exact] < limit)
            matches[row] = (fl_match){by_text[text->exact], FL_EXACT};
        else if (by_class[text->class] < limit)
            matches[row] = (fl_match){by_class[text->class], FL_NORMALIZED};
        else if (s.found[text->class] != FL_NO_ROW)
            matches[row] = (fl_match){by_class[s.found[text->class]], FL_NEAR};
    }
    free(asked);
    free(by_class);
    free(by_text);
    free(s.found);
    return matches;
}

/* Without `query_rows`, every class is a query. */
static uint32_t *link_classes(fl_text_index *index, const uint32_t *query_rows, double similarity,
                              fl_job *job, fl_error *err)
{
    uint32_t unused = (uint32_t)index->classes.count;
    search s = {index, similarity, query_rows, .parents = fl_sequence(unused)};
    uint32_t *links = run_search(&s, job, err) ? fl_calloc(index->rows.count, sizeof *links) : NULL;
    for (uint32_t row = 0; links && row < index->rows.count; row++)
        links[row] = fl_text_index_is_empty(index, row)
                         ? unused++
                         : fl_sets_find(s.parents, index->rows.items[row].class);
    free(s.parents);
    return links;
}

uint32_t *fl_link_duplicates(fl_text_index *index, double similarity, fl_job *job, fl_error *err)
{
    return link_classes(index, NULL, similarity, job, err);
}

uint32_t *fl_link_queries(fl_text_index *index, const fl_selection *queries, double similarity,
                          fl_job *job, fl_error *err)
{
    uint32_t *asked = first_rows(index, queries, false),
             *links = link_classes(index, asked, similarity, job, err);
    free(asked);
    return links;
}
