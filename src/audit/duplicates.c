#include "audit/duplicates.h"

#include <math.h>
#include <stdatomic.h>

#include "audit/minhash.h"
#include "base/tables/key_set.h"
#include "base/tables/sets.h"
#include "base/unicode.h"
#include "io/spool.h"

/* In one bucket, a text is held against no more than this many others. */
#define MOST_TRIES 200

typedef struct {
    uint64_t end; /* of its text in the spool */
    char sketch[FL_SKETCH_SIZE];
} text_class;

typedef struct {
    uint32_t exact, class; /* the class is FL_NO_ROW for an empty text */
} indexed_row;

struct fl_text_index {
    atomic_uint references;
    fl_key_set exact, normalized;
    FL_VEC(indexed_row) rows;
    FL_VEC(text_class) classes;
    fl_spool texts;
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

bool fl_text_index_add(fl_text_index *index, fl_str prepared, fl_error *err)
{
    fl_buf texts = {0};
    for (prepared_row row; prepared.len > 0;
         prepared = fl_str_from(prepared, sizeof row + row.len)) {
        memcpy(&row, prepared.ptr, sizeof row);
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

/* A search among classes. With `parents` every like pair is joined; else each query gets one. */
typedef struct {
    fl_text_index *index;
    double similarity;
    const uint32_t *query_rows, *target_rows; /* by class: its first such row, or FL_NO_ROW */
    bool earlier;
    uint32_t *found, *parents;
    fl_numbering refused; /* pairs that were read and are not alike */
    fl_buf texts[2];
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

static bool try_pair(search *s, uint32_t query, uint32_t target, fl_error *err)
{
    const text_class *classes = s->index->classes.items;
    /* Four standard deviations below what a pair at the threshold would show. */
    double least = FL_SKETCH_SIZE * s->similarity -
                   4 * sqrt(FL_SKETCH_SIZE * s->similarity * (1 - s->similarity));
    uint64_t pair = fl_hash_mix((uint64_t)query << 32 | target);
    bool is_settled =
        s->parents
            ? fl_sets_find(s->parents, query) == fl_sets_find(s->parents, target)
            : query == target || (s->earlier && s->target_rows[target] > s->query_rows[query]);
    if (is_settled || fl_sketch_agreement(classes[query].sketch, classes[target].sketch) < least ||
        fl_numbering_find(&s->refused, pair) != FL_NONE)
        return true;
    if (!read_text(s, query, &s->texts[0], err) || !read_text(s, target, &s->texts[1], err))
        return false;
    if (fl_similarity(fl_buf_view(&s->texts[0]), fl_buf_view(&s->texts[1])) < s->similarity)
        fl_numbering_add(&s->refused, pair);
    else if (s->parents)
        fl_sets_join(s->parents, query, target);
    else
        s->found[query] = target;
    return true;
}

static uint64_t band_key(const search *s, uint32_t class, size_t start, size_t width)
{
    uint64_t key = 0;
    memcpy(&key, s->index->classes.items[class].sketch + start, width);
    return fl_hash_mix(key);
}

static bool run_search(search *s, fl_job *job, fl_error *err)
{
    uint32_t count = (uint32_t)s->index->classes.count, *next = fl_calloc(count, sizeof *next),
             *heads = fl_calloc(count, sizeof *heads);
    size_t width = fl_band_width(s->similarity);
    fl_numbering buckets = {0};
    bool ok = true;
    for (size_t start = 0; ok && start + width <= FL_SKETCH_SIZE; start += width) {
        fl_job_report(job, "comparing", (double)start / FL_SKETCH_SIZE, count);
        fl_numbering_clear(&buckets);
        for (uint32_t target = count; target-- > 0;) {
            if (s->target_rows && s->target_rows[target] == FL_NO_ROW)
                continue;
            size_t known = buckets.hashes.count,
                   bucket = fl_numbering_add(&buckets, band_key(s, target, start, width));
            next[target] = bucket == known ? FL_NO_ROW : heads[bucket];
            heads[bucket] = target;
        }
        for (uint32_t query = 0; ok && query < count; query++) {
            if (s->query_rows &&
                (s->query_rows[query] == FL_NO_ROW || s->found[query] != FL_NO_ROW))
                continue;
            size_t bucket = fl_numbering_find(&buckets, band_key(s, query, start, width)),
                   tries = 0;
            for (uint32_t other = bucket == FL_NONE ? FL_NO_ROW : heads[bucket];
                 ok && other != FL_NO_ROW && tries++ < MOST_TRIES &&
                 (!s->found || s->found[query] == FL_NO_ROW);
                 other = next[other])
                ok = try_pair(s, query, other, err);
            ok = ok && fl_job_check(job, err);
        }
    }
    free(next);
    free(heads);
    fl_numbering_free(&buckets);
    fl_numbering_free(&s->refused);
    fl_buf_free(&s->texts[0]);
    fl_buf_free(&s->texts[1]);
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

uint32_t *fl_link_duplicates(fl_text_index *index, double similarity, fl_job *job, fl_error *err)
{
    uint32_t unused = (uint32_t)index->classes.count;
    search s = {index, similarity, .parents = fl_sequence(unused)};
    uint32_t *links = run_search(&s, job, err) ? fl_calloc(index->rows.count, sizeof *links) : NULL;
    for (uint32_t row = 0; links && row < index->rows.count; row++)
        links[row] = fl_text_index_is_empty(index, row)
                         ? unused++
                         : fl_sets_find(s.parents, index->rows.items[row].class);
    free(s.parents);
    return links;
}
