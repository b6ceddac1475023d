/* 1. Signing: a shard saves its rows' texts, and sends each row's buckets to their shards.
 * 2. Matching: a shard sorts its range of buckets, and tells each other one which texts it needs.
 *    Those are its own that have an earlier one in a bucket, and the first ones of such buckets.
 * 3. Confirming: a shard reads those texts, in the rows' order, and makes an ordinary search for
 *    its own. Each of their buckets starts as it would among all the rows, so the same is found. */
#include "stage/shared_duplicates.h"

#include <stdlib.h>

#include "audit/duplicates.h"
#include "audit/minhash.h"
#include "base/tables/sets.h"
#include "io/spill/sorter.h"
#include "stage/fields.h"
#include "stream/rounds/shared_pass.h"

/* The sections that signing saves. From BUCKETS on there is one for each shard. */
enum { TEXTS, ROW_COUNT, LINK_COUNTS, BUCKETS };

/* A place is a shard above the offset of a text in what it saved, so places are in the rows' order.
 */
#define OFFSET_BITS 39
#define PLACE_BITS 56
/* Stands for a band in which texts share a bucket if they are equal. */
#define WHOLE_TEXT ((uint64_t)255)
#define BLOCK_SIZE ((size_t)64 << 10)

typedef struct {
    uint64_t bucket;
    uint64_t band_and_place;
    uint64_t text; /* tells the texts of a bucket apart */
} member;

/* A row as one shard's. */
typedef struct {
    uint32_t shard, row;
} row_name;

typedef struct {
    row_name row, like;
} like_pair;

typedef struct {
    fl_shared_search asked;
    bool links; /* every like pair counts, and not just whether a row has one */
    fl_rounds *rounds;
    fl_key signed_key, matched_key, confirmed_key;
} sharing;

static uint64_t low_bits(uint64_t word, int count)
{
    return word & (((uint64_t)1 << count) - 1);
}

static uint64_t shard_of(uint64_t place)
{
    return place >> OFFSET_BITS;
}

static bool add_to_sorter(void *sorter, fl_str records, fl_error *err)
{
    return fl_sorter_add(sorter, records, err);
}

/* The section of a record, which rises with the record. */
typedef size_t section_finder(const sharing *s, const uint64_t *record);

/* Of each record, saves the `kept` words that follow the `skipped`. */
static bool save_sorted(const sharing *s, fl_sorter *sorter, size_t skipped, size_t kept,
                        section_finder *find, fl_partial_writer *out, fl_error *err)
{
    fl_buf block = {0};
    const uint64_t *record;
    bool ok;
    for (size_t section = 0; (ok = fl_sorter_next(sorter, &record, err));) {
        size_t next = record ? find(s, record) : FL_NONE;
        if (block.len > 0 && (next != section || block.len >= BLOCK_SIZE)) {
            ok = fl_partial_add(out, section, fl_buf_view(&block), err) &&
                 fl_job_check(s->asked.job, err);
            block.len = 0;
        }
        if (!ok || !record)
            break;
        section = next;
        fl_buf_add(&block, record + skipped, kept * sizeof *record);
    }
    fl_buf_free(&block);
    return ok;
}

typedef struct {
    const sharing *shared;
    fl_field_list fields;
    size_t width;
    fl_partial_writer *out;
    fl_sorter *members;
    uint64_t rows;
    fl_buf block;
} signing;

static bool add_text(void *context, const fl_row *row, fl_arena *arena, fl_buf *out, fl_error *err)
{
    (void)err;
    fl_text_index_prepare(fl_fields_text(&((signing *)context)->fields, &row->value, arena), out);
    return true;
}

static bool save_text(signing *s, fl_str prepared, const fl_text_buckets *buckets, fl_error *err)
{
    uint64_t offset = fl_partial_offset(s->out),
             place = s->shared->rounds->shard << OFFSET_BITS | offset;
    if (offset >> OFFSET_BITS)
        return fl_fail(err, FL_BAD_INPUT, "a shard has over 512 GiB of text; plan more shards");
    member members[FL_COUNT(buckets->buckets) + 1];
    size_t count = 0;
    for (; count < buckets->band_count; count++)
        members[count] =
            (member){buckets->buckets[count], count << PLACE_BITS | place, buckets->key.high};
    members[count++] =
        (member){buckets->key.low, WHOLE_TEXT << PLACE_BITS | place, buckets->key.high};
    s->block.len = 0;
    fl_put_word(&s->block, s->rows);
    fl_buf_str(&s->block, prepared);
    return fl_partial_add(s->out, TEXTS, fl_buf_view(&s->block), err) &&
           fl_sorter_add(s->members, (fl_str){(const char *)members, count * sizeof *members}, err);
}

static bool take_texts(void *context, fl_str prepared, fl_error *err)
{
    signing *s = context;
    for (fl_text_buckets buckets; prepared.len > 0; s->rows++) {
        fl_str row = fl_take_prepared(&prepared, s->width, &buckets);
        if (buckets.band_count > 0 && !save_text(s, row, &buckets, err))
            return false;
    }
    return true;
}

static size_t section_of_member(const sharing *s, const uint64_t *record)
{
    return BUCKETS + (size_t)((unsigned __int128)*record * s->rounds->shards >> 64);
}

static bool sign(void *context, fl_partial_writer *out, fl_error *err)
{
    const sharing *shared = context;
    const fl_shared_search *asked = &shared->asked;
    signing s = {shared, .width = fl_band_width(asked->similarity), out, fl_sorter_new(3)};
    fl_byte_pass pass = {"reading texts", .context = &s, add_text, take_texts};
    fl_arena arena = {0};
    fl_buf counts = {0};
    bool ok = fl_require_fields(fl_stream_schema(asked->rows), asked->fields, &arena, &s.fields,
                                &pass.reads, err) &&
              fl_byte_pass_run_own(asked->rows, &pass, shared->rounds, &counts, asked->job, err) &&
              fl_partial_add(out, ROW_COUNT, (fl_str){(const char *)&s.rows, sizeof s.rows}, err) &&
              fl_partial_add(out, LINK_COUNTS, fl_buf_view(&counts), err) &&
              save_sorted(shared, s.members, 0, 3, section_of_member, out, err);
    fl_buf_free(&counts);
    fl_buf_free(&s.block);
    fl_sorter_free(s.members);
    fl_arena_free(&arena);
    return ok;
}

/* The bucket at hand, with the first row of each of its first texts. */
typedef struct {
    uint64_t bucket, band;
    uint64_t places[FL_MOST_TRIES], texts[FL_MOST_TRIES];
    size_t count;
    uint64_t shard; /* of the latest row, which has been told of the first `told` */
    size_t told;
} bucket_start;

static bool add_need(fl_sorter *needs, uint64_t shard, uint64_t place, fl_error *err)
{
    /* The sorter is quickest if records differ in their top bits. */
    const uint64_t record[] = {shard << 47 | place >> 9, place};
    return fl_sorter_add(needs, (fl_str){(const char *)record, sizeof record}, err);
}

static size_t section_of_need(const sharing *s, const uint64_t *record)
{
    (void)s;
    return *record >> 47;
}

static bool match_member(bucket_start *start, member next, fl_sorter *needs, fl_error *err)
{
    uint64_t band = next.band_and_place >> PLACE_BITS,
             place = low_bits(next.band_and_place, PLACE_BITS), shard = shard_of(place);
    if (next.bucket != start->bucket || band != start->band)
        start->count = start->told = 0;
    if (shard != start->shard)
        start->told = 0;
    start->bucket = next.bucket;
    start->band = band;
    start->shard = shard;
    size_t same = 0;
    while (same < start->count && start->texts[same] != next.text)
        same++;
    /* A copy needs only the row that it copies. */
    if (same < start->count && band != WHOLE_TEXT)
        return true;
    bool ok = start->count == 0 || add_need(needs, shard, place, err);
    for (; ok && start->told < start->count; start->told++)
        ok = add_need(needs, shard, start->places[start->told], err);
    if (same == start->count && same < FL_MOST_TRIES) {
        start->places[same] = place;
        start->texts[start->count++] = next.text;
    }
    return ok;
}

static bool match(void *context, fl_partial_writer *out, fl_error *err)
{
    const sharing *s = context;
    fl_sorter *members = fl_sorter_new(3), *needs = fl_sorter_new(2);
    bucket_start start = {0};
    bool ok = fl_rounds_read(s->rounds, s->signed_key, BUCKETS + s->rounds->shard, add_to_sorter,
                             members, s->asked.job, err);
    for (const uint64_t *next; ok && (ok = fl_sorter_next(members, &next, err)) && next;)
        ok = match_member(&start, (member){next[0], next[1], next[2]}, needs, err) &&
             fl_job_check(s->asked.job, err);
    ok = ok && save_sorted(s, needs, 1, 1, section_of_need, out, err);
    fl_sorter_free(members);
    fl_sorter_free(needs);
    return ok;
}

typedef FL_VEC(row_name) row_names;

/* Adds the texts at those places to the index, each once, and their rows to `names`. */
static bool read_needed(const sharing *s, fl_sorter *places, fl_text_index *index, row_names *names,
                        fl_error *err)
{
    fl_partial_reader *reader = NULL;
    uint64_t last = UINT64_MAX;
    bool ok = true;
    for (const uint64_t *next; ok && (ok = fl_sorter_next(places, &next, err)) && next;
         last = *next) {
        if (*next == last)
            continue;
        if (shard_of(*next) != shard_of(last)) {
            fl_partial_reader_close(reader);
            reader = fl_rounds_open(s->rounds, s->signed_key, shard_of(*next), err);
        }
        fl_str block;
        ok = reader && fl_partial_read(reader, low_bits(*next, OFFSET_BITS), &block, err) &&
             fl_job_check(s->asked.job, err);
        if (!ok)
            break;
        FL_PUSH(*names, (row_name){(uint32_t)shard_of(*next), (uint32_t)fl_take_word(&block)});
        ok = fl_text_index_add(index, block, err);
    }
    fl_partial_reader_close(reader);
    return ok;
}

static bool find_first_matches(const sharing *s, fl_text_index *index, const fl_selection *own,
                               const row_name *names, fl_buf *pairs, fl_error *err)
{
    fl_selection all = fl_selection_all(own->total);
    fl_match *matches =
        fl_find_matches(index, own, &all, true, s->asked.similarity, s->asked.job, err);
    fl_selection_free(&all);
    if (!matches)
        return false;
    for (uint64_t row = 0; row < own->total; row++)
        if (matches[row].likeness != FL_UNLIKE)
            fl_buf_add(pairs, &(like_pair){names[row], names[matches[row].row]}, sizeof(like_pair));
    free(matches);
    return true;
}

/* Pairs each row with the first that it is linked to. */
static bool find_links(const sharing *s, fl_text_index *index, const fl_selection *own,
                       const row_name *names, fl_buf *pairs, fl_error *err)
{
    uint32_t *links = fl_link_queries(index, own, s->asked.similarity, s->asked.job, err);
    if (!links)
        return false;
    const row_name **firsts = fl_calloc(own->total, sizeof(row_name *));
    for (uint64_t row = 0; row < own->total; row++) {
        if (firsts[links[row]])
            fl_buf_add(pairs, &(like_pair){names[row], *firsts[links[row]]}, sizeof(like_pair));
        else
            firsts[links[row]] = &names[row];
    }
    free((void *)firsts);
    free(links);
    return true;
}

static bool confirm(void *context, fl_partial_writer *out, fl_error *err)
{
    const sharing *s = context;
    fl_sorter *places = fl_sorter_new(1);
    fl_text_index *index = fl_text_index_new();
    row_names names = {0};
    fl_buf pairs = {0};
    bool ok = fl_rounds_read(s->rounds, s->matched_key, s->rounds->shard, add_to_sorter, places,
                             s->asked.job, err) &&
              read_needed(s, places, index, &names, err);
    fl_selection own = fl_selection_none(names.count);
    for (size_t i = 0; i < names.count; i++)
        if (names.items[i].shard == s->rounds->shard)
            fl_selection_add(&own, i);
    ok = ok &&
         (names.count == 0 ||
          ((s->links ? find_links : find_first_matches)(s, index, &own, names.items, &pairs, err) &&
           fl_partial_add(out, 0, fl_buf_view(&pairs), err)));
    fl_selection_free(&own);
    fl_buf_free(&pairs);
    free(names.items);
    fl_text_index_unref(index);
    fl_sorter_free(places);
    return ok;
}

static bool ask(const fl_shared_search *search, bool links, sharing *s, fl_error *err)
{
    fl_rounds *rounds = fl_stream_rounds(search->rows);
    fl_key key = fl_key_add(fl_key_add_text(fl_stream_key(search->rows), search->fields),
                            (fl_str){(const char *)&search->similarity, sizeof search->similarity});
    *s = (sharing){*search,
                   links,
                   rounds,
                   fl_key_add_text(key, "signed"),
                   fl_key_add_text(key, "matched"),
                   fl_key_add_text(key, links ? "linked" : "confirmed")};
    /* A misspelt field is found before any shard runs. */
    fl_arena arena = {0};
    bool ok = fl_require_fields(fl_stream_schema(search->rows), search->fields, &arena,
                                &(fl_field_list){0}, &(fl_projection){0}, err);
    fl_arena_free(&arena);
    return ok && fl_stream_find_chunks(search->rows, search->job, err) &&
           fl_rounds_ask(rounds, s->signed_key, BUCKETS + rounds->shards, sign, s, err) &&
           fl_rounds_ask(rounds, s->matched_key, rounds->shards, match, s, err) &&
           fl_rounds_ask(rounds, s->confirmed_key, 1, confirm, s, err);
}

bool fl_ask_for_links(const fl_shared_search *search, fl_error *err)
{
    return ask(search, true, &(sharing){0}, err);
}

typedef struct {
    FL_VEC(uint64_t) starts; /* by shard: the position of its first row */
    uint64_t rows;
    fl_selection unlike; /* this, or the next */
    uint32_t *parents;
} joining;

static bool take_row_count(void *context, fl_str block, fl_error *err)
{
    joining *all = context;
    FL_PUSH(all->starts, all->rows);
    return (all->rows += fl_take_word(&block)) < UINT32_MAX / 2 ||
           fl_fail(err, FL_BAD_INPUT, "duplicates are found among at most 2,147,483,647 rows");
}

static uint32_t position_of(const joining *all, row_name name)
{
    return (uint32_t)all->starts.items[name.shard] + name.row;
}

static bool take_pairs(void *context, fl_str block, fl_error *err)
{
    (void)err;
    joining *all = context;
    for (like_pair pair; block.len > 0; block = fl_str_from(block, sizeof pair)) {
        memcpy(&pair, block.ptr, sizeof pair);
        if (all->parents)
            fl_sets_join(all->parents, position_of(all, pair.row), position_of(all, pair.like));
        else
            fl_selection_remove(&all->unlike, position_of(all, pair.row));
    }
    return true;
}

static bool join(const fl_shared_search *search, bool links, joining *all, fl_error *err)
{
    sharing s;
    fl_job *job = search->job;
    bool ok = ask(search, links, &s, err) && fl_rounds_may_join(s.rounds, err) &&
              fl_stream_join_counts(search->rows, s.rounds, s.signed_key, LINK_COUNTS, job, err) &&
              fl_rounds_read(s.rounds, s.signed_key, ROW_COUNT, take_row_count, all, job, err);
    if (ok && links)
        all->parents = fl_sequence((uint32_t)all->rows);
    else if (ok)
        all->unlike = fl_selection_all(all->rows);
    ok = ok && fl_rounds_read(s.rounds, s.confirmed_key, 0, take_pairs, all, job, err);
    free(all->starts.items);
    if (!ok) {
        fl_selection_free(&all->unlike);
        free(all->parents);
    }
    return ok;
}

bool fl_share_unlike(const fl_shared_search *search, fl_selection *out, fl_error *err)
{
    joining all = {0};
    bool ok = join(search, false, &all, err);
    *out = all.unlike;
    return ok;
}

uint32_t *fl_share_links(const fl_shared_search *search, uint32_t *rows, fl_error *err)
{
    joining all = {0};
    if (!join(search, true, &all, err))
        return NULL;
    *rows = (uint32_t)all.rows;
    for (uint32_t row = 0; row < all.rows; row++)
        all.parents[row] = fl_sets_find(all.parents, row);
    return all.parents;
}
