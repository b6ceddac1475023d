/* Searches an index. The bands of all its classes are sorted, which brings each bucket together. */
#include "audit/duplicates.h"

#include <math.h>

#include "audit/parity.h"
#include "audit/text_index.h"
#include "base/tables/budget.h"
#include "base/tables/sets.h"

/* Of a class that was read. */
typedef struct {
    uint64_t offset;   /* of its parity map in the spool */
    uint32_t shingles; /* 0 until the map is made */
    bool was_refused;  /* as a target */
} class_notes;

/* A class that is being compared. */
typedef struct {
    uint32_t class; /* or FL_NO_ROW */
    bool was_refused, has_parity;
    fl_text_class about;
    fl_parity parity;
} held_class;

/* A search among classes. With `parents` every like pair is joined; else each query gets one. */
typedef struct {
    fl_text_index *index;
    double similarity;
    const uint32_t *query_rows, *target_rows; /* by class: its first such row, or FL_NO_ROW */
    bool earlier;
    uint32_t *found, *parents;

    double least_agreement; /* of two sketches */
    fl_class_reader reader;
    fl_buf texts[2];
    held_class *held; /* by place among the bucket's targets; the last is the query */

    /* These only save work, and start afresh when they outgrow their share of the budget. */
    fl_numbering refused; /* pairs that were read and are not alike */
    fl_numbering noted;   /* classes */
    FL_VEC(class_notes) notes;
    fl_spool parities;
    size_t most_notes;
} search;

static void forget(search *s)
{
    fl_numbering_free(&s->refused);
    fl_numbering_free(&s->noted);
    s->notes.count = 0;
    fl_spool_free(&s->parities);
    s->parities = (fl_spool){0};
}

static class_notes *notes_of(search *s, uint32_t class)
{
    uint32_t number = fl_numbering_add(&s->noted, fl_hash_mix(class));
    if (number == s->notes.count)
        FL_PUSH(s->notes, (class_notes){0});
    return &s->notes.items[number];
}

static inline bool hold(search *s, uint32_t class, held_class *held, fl_error *err)
{
    if (held->class == class)
        return true;
    const fl_text_class *about = fl_read_class(s->index, class, false, &s->reader, err);
    if (!about)
        return false;
    size_t noted = fl_numbering_find(&s->noted, fl_hash_mix(class));
    *held = (held_class){class, noted != FL_NONE && s->notes.items[noted].was_refused, false,
                         *about, held->parity};
    return true;
}

static bool read_text(search *s, const held_class *held, fl_buf *out, fl_error *err)
{
    size_t len = held->about.len;
    out->len = 0;
    bool ok =
        fl_spool_read(&s->index->texts, held->about.start, fl_buf_reserve(out, len), len, err);
    out->len = len;
    return ok;
}

/* The map of a class is made once, and then kept on disk. */
static bool hold_parity(search *s, held_class *held, fl_error *err)
{
    if (held->has_parity)
        return true;
    fl_parity *parity = &held->parity;
    class_notes *notes = notes_of(s, held->class);
    held->has_parity = true;
    if (notes->shingles > 0) {
        char *bytes = fl_parity_reserve(parity, notes->shingles);
        if (!fl_spool_read(&s->parities, notes->offset, bytes, fl_parity_bytes(parity).len, err))
            return false;
        fl_parity_fold(parity);
        return true;
    }
    if (!read_text(s, held, &s->texts[0], err))
        return false;
    fl_parity_make(fl_buf_view(&s->texts[0]), parity);
    notes->offset = s->parities.size;
    notes->shingles = (uint32_t)parity->shingles;
    return fl_spool_append(&s->parities, fl_parity_bytes(parity), err);
}

static bool compare_texts(search *s, const held_class *query, held_class *target, fl_error *err)
{
    uint64_t pair = fl_hash_mix((uint64_t)query->class << 32 | target->class);
    if (fl_numbering_find(&s->refused, pair) != FL_NONE)
        return true;
    if (!read_text(s, query, &s->texts[0], err) || !read_text(s, target, &s->texts[1], err))
        return false;
    s->index->comparisons++;
    if (fl_similarity(fl_buf_view(&s->texts[0]), fl_buf_view(&s->texts[1])) < s->similarity) {
        fl_numbering_add(&s->refused, pair);
        notes_of(s, target->class)->was_refused = target->was_refused = true;
    } else if (s->parents) {
        fl_sets_join(s->parents, query->class, target->class);
    } else {
        s->found[query->class] = target->class;
    }
    return true;
}

/* `place` is the target's in its bucket. */
static bool try_pair(search *s, uint32_t query, uint32_t target, size_t place, fl_error *err)
{
    if (s->parents
            ? fl_sets_find(s->parents, query) == fl_sets_find(s->parents, target)
            : query == target || (s->earlier && s->target_rows[target] > s->query_rows[query]))
        return true;
    held_class *own = &s->held[FL_MOST_TRIES], *other = &s->held[place];
    if (!hold(s, query, own, err) || !hold(s, target, other, err))
        return false;
    if (fl_sketch_agreement(own->about.sketch, other->about.sketch) < s->least_agreement)
        return true;
    /* Maps pay only where sketches mislead, as when rows share a preamble. */
    if (other->was_refused) {
        if (!hold_parity(s, own, err) || !hold_parity(s, other, err))
            return false;
        if (fl_parity_refutes(&own->parity, &other->parity, s->similarity))
            return true;
    }
    return compare_texts(s, own, other, err);
}

/* The members ascend. No result depends on the order of the queries. */
static bool search_bucket(search *s, const uint32_t *members, size_t count, fl_job *job,
                          fl_error *err)
{
    size_t places = 0;
    uint32_t targets[FL_MOST_TRIES];
    for (size_t i = 0; i < count && places < FL_MOST_TRIES; i++)
        if (s->target_rows[members[i]] != FL_NO_ROW)
            targets[places++] = members[i];
    for (size_t i = 0; i < count; i++) {
        uint32_t query = members[i];
        if (s->query_rows[query] == FL_NO_ROW)
            continue;
        if (s->notes.count + s->refused.hashes.count > s->most_notes)
            forget(s);
        for (size_t place = 0; place < places && (!s->found || s->found[query] == FL_NO_ROW);
             place++)
            if (!try_pair(s, query, targets[place], place, err))
                return false;
        if (!fl_job_check(job, err))
            return false;
    }
    return true;
}

/* A class in one band. All but its last 32 bits name the bucket, and begin with the band. */
typedef struct {
    uint64_t high, low;
} membership;

static bool sort_bands(search *s, fl_sorter *sorter, fl_job *job, fl_error *err)
{
    size_t width = fl_band_width(s->similarity), bands = FL_SKETCH_SIZE / width;
    int band_bits = 64 - __builtin_clzll(bands - 1);
    for (uint32_t class = 0; class < s->index->class_count; class ++) {
        if (class % 4096 == 0) {
            fl_job_report(job, "comparing", 0.5 * class / s->index->class_count, class);
            if (!fl_job_check(job, err))
                return false;
        }
        if (s->query_rows[class] == FL_NO_ROW && s->target_rows[class] == FL_NO_ROW)
            continue;
        const fl_text_class *about = fl_read_class(s->index, class, true, &s->reader, err);
        if (!about)
            return false;
        membership all[FL_SKETCH_SIZE];
        for (uint64_t band = 0; band < bands; band++) {
            uint64_t key = fl_band_key(about->sketch, band * width, width);
            all[band] = (membership){band << (64 - band_bits) | key >> band_bits,
                                     key << (64 - band_bits) | class};
        }
        if (!fl_sorter_add(sorter, (fl_str){(const char *)all, bands * sizeof *all}, err))
            return false;
    }
    return true;
}

static bool search_buckets(search *s, fl_sorter *sorter, fl_job *job, fl_error *err)
{
    FL_VEC(uint32_t) members = {0};
    membership last = {0};
    const uint64_t *record;
    bool ok;
    for (uint64_t seen = 0; (ok = fl_sorter_next(sorter, &record, err)); seen++) {
        if (!record || record[0] != last.high || (record[1] ^ last.low) >> 32) {
            ok = members.count < 2 || search_bucket(s, members.items, members.count, job, err);
            members.count = 0;
        }
        if (ok && record && seen % 65536 == 0) {
            fl_job_report(job, "comparing",
                          0.5 + 0.5 * (double)seen / (double)fl_sorter_count(sorter),
                          s->index->class_count);
            ok = fl_job_check(job, err);
        }
        if (!ok || !record)
            break;
        last = (membership){record[0], record[1]};
        FL_PUSH(members, (uint32_t)last.low);
    }
    free(members.items);
    return ok;
}

static bool run_search(search *s, fl_job *job, fl_error *err)
{
    enum { BYTES_A_NOTE = 48, FEWEST_NOTES = 1 << 14 };
    /* Four standard deviations below what a pair at the threshold would show. */
    s->least_agreement = FL_SKETCH_SIZE * s->similarity -
                         4 * sqrt(FL_SKETCH_SIZE * s->similarity * (1 - s->similarity));
    s->most_notes = FL_MAX(fl_memory_budget() / 8 / BYTES_A_NOTE, FEWEST_NOTES);
    s->held = fl_calloc(FL_MOST_TRIES + 1, sizeof *s->held);
    for (size_t i = 0; i <= FL_MOST_TRIES; i++)
        s->held[i].class = FL_NO_ROW;
    fl_sorter *sorter = fl_sorter_new(sizeof(membership) / sizeof(uint64_t));
    bool ok = sort_bands(s, sorter, job, err) && search_buckets(s, sorter, job, err);
    fl_sorter_free(sorter);
    forget(s);
    free(s->notes.items);
    fl_buf_free(&s->reader.read);
    fl_buf_free(&s->texts[0]);
    fl_buf_free(&s->texts[1]);
    for (size_t i = 0; i <= FL_MOST_TRIES; i++)
        free(s->held[i].parity.words.items);
    free(s->held);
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
        const fl_indexed_row *text = &index->rows.items[row];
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
    if (!fl_text_index_finish(index, job, err))
        return NULL;
    uint32_t *asked = first_rows(index, queries, false),
             *by_class = first_rows(index, targets, false);
    search s = {index, similarity, asked, by_class, earlier, .found = no_rows(index->class_count)};
    fl_match *matches =
        run_search(&s, job, err) ? fl_calloc(index->rows.count, sizeof *matches) : NULL;
    free(asked);
    uint32_t *by_text = first_rows(index, targets, true);
    for (uint64_t state = 0, row; matches && fl_selection_next(queries, &state, &row);) {
        const fl_indexed_row *text = &index->rows.items[row];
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
    free(by_class);
    free(by_text);
    free(s.found);
    return matches;
}

bool fl_find_unlike(fl_text_index *index, double similarity, fl_job *job, fl_selection *out,
                    fl_error *err)
{
    if (!fl_text_index_finish(index, job, err))
        return false;
    *out = fl_selection_all(index->rows.count);
    uint32_t *firsts = first_rows(index, out, false);
    search s = {index, similarity, firsts, firsts, true, .found = no_rows(index->class_count)};
    bool ok = run_search(&s, job, err);
    for (uint32_t row = 0; ok && row < index->rows.count; row++) {
        uint32_t class = index->rows.items[row].class;
        if (class != FL_NO_ROW && (firsts[class] < row || s.found[class] != FL_NO_ROW))
            fl_selection_remove(out, row);
    }
    if (!ok)
        fl_selection_free(out);
    free(firsts);
    free(s.found);
    return ok;
}

/* Without `queries`, every row is one. */
static uint32_t *link_classes(fl_text_index *index, const fl_selection *queries, double similarity,
                              fl_job *job, fl_error *err)
{
    if (!fl_text_index_finish(index, job, err))
        return NULL;
    fl_selection all = fl_selection_all(index->rows.count);
    uint32_t unused = index->class_count, *firsts = first_rows(index, &all, false),
             *asked = queries ? first_rows(index, queries, false) : NULL;
    search s = {index, similarity, asked ? asked : firsts, firsts, .parents = fl_sequence(unused)};
    uint32_t *links = run_search(&s, job, err) ? fl_calloc(index->rows.count, sizeof *links) : NULL;
    for (uint32_t row = 0; links && row < index->rows.count; row++)
        links[row] = fl_text_index_is_empty(index, row)
                         ? unused++
                         : fl_sets_find(s.parents, index->rows.items[row].class);
    fl_selection_free(&all);
    free(firsts);
    free(asked);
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
    return link_classes(index, queries, similarity, job, err);
}
