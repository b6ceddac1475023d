/* Unigram: the cut of a word whose tokens' scores have the greatest sum. */
#include <float.h>
#include <math.h>
#include <stdlib.h>

#include "base/utf8.h"
#include "tokenize/models/model.h"
#include "tokenize/tokenizer.h"

#define UNKNOWN_PENALTY 10
/* Past this, SentencePiece counts its floats from 0 again, which changes how ties round. */
#define LARGEST_SUM 100000

/* The best path to a byte. */
typedef struct {
    double score, runner_up;
    uint64_t last; /* where its last token starts, and below that the token's id */
} path;

static uint32_t last_id(const path *to)
{
    return (uint32_t)to->last;
}

static inline uint64_t bits_of(double number)
{
    uint64_t bits;
    memcpy(&bits, &number, sizeof bits);
    return bits;
}

/* Of equal paths the first stays. Which is better cannot be predicted, and a second comparison of
 * the same two numbers would make the compiler branch. */
FL_INLINE void offer(path *best, double score, uint32_t id, size_t start, bool in_floats)
{
    score = in_floats ? (float)score : score;
    double before = best->score, after = FL_MAX(score, before);
    uint64_t wins = -(uint64_t)(bits_of(after) != bits_of(before));
    best->score = after;
    best->last ^= (best->last ^ ((uint64_t)start << 32 | id)) & wins;
    if (in_floats) {
        double second = FL_MAX(score, best->runner_up);
        best->runner_up = FL_MIN(second, before);
    }
}

static void count_from_zero(path *first, const path *last)
{
    double offset = first->score;
    for (; first <= last; first++)
        first->score = (float)(first->score - offset);
}

FL_INLINE void find_paths(const tk_model *self, fl_str word, double score, path *paths,
                          bool in_floats)
{
    const tk_cell *cells = self->trie.cells;
    const double *scores = self->scores_by_value;
    for (size_t i = 0; i <= word.len; i++)
        paths[i] = (path){-INFINITY, -INFINITY, self->unknown_id};
    paths[0].score = score;
    for (size_t start = 0, next = 0, furthest = 0; start < word.len; start = next) {
        while (++next < word.len && fl_utf8_continues(word.ptr[next]))
            continue;
        if (in_floats && FL_UNLIKELY(fabs(paths[start].score) > LARGEST_SUM))
            count_from_zero(&paths[start], &paths[FL_MAX(start, furthest)]);
        double before = paths[start].score;
        uint32_t node = TK_ROOT, character = 0;
        size_t end = start;
        while (end < word.len && tk_trie_step(cells, &node, word.ptr[end++])) {
            uint32_t value = cells[node].value;
            offer(&paths[end], before + scores[value], value - 1, start, in_floats);
            character |= end == next ? value : 0;
        }
        furthest = FL_MAX(furthest, end);
        if (!character)
            offer(&paths[next], before + self->unknown_score, self->unknown_id, start, in_floats);
    }
}

/* Two paths lose less than a float's last bit for each byte, both now and when the cut is used
 * again. That must not add up to the lead, and the sum must not be counted from 0 on the way. */
static float reach_of(const tk_model *self, double lead, size_t len, float before)
{
    double reach = FL_MIN(lead / (2 * FLT_EPSILON * (double)len), LARGEST_SUM - 1) -
                   (double)len * self->largest_score;
    return fabsf(before) < reach ? (float)reach : 0;
}

static bool run(const tk_model *self, fl_str word, tk_scratch *scratch)
{
    path *paths = (void *)fl_buf_reserve(&scratch->nodes, (word.len + 1) * sizeof *paths);
    uint32_t *ends = (void *)fl_buf_reserve(&scratch->queue, word.len * sizeof *ends);
    size_t count = 0;
    double lead = INFINITY;
    if (self->sums_in_floats)
        find_paths(self, word, scratch->score, paths, true);
    else
        find_paths(self, word, 0, paths, false);
    for (uint32_t end = (uint32_t)word.len; end > 0; end = (uint32_t)(paths[end].last >> 32)) {
        lead = FL_MIN(lead, paths[end].score - paths[end].runner_up);
        if (count == 0 || last_id(&paths[end]) != self->unknown_id ||
            last_id(&paths[ends[count - 1]]) != self->unknown_id)
            ends[count++] = end;
    }
    if (self->sums_in_floats) {
        scratch->reach = reach_of(self, lead, word.len, scratch->score);
        scratch->score = (float)paths[word.len].score;
    }
    for (uint32_t start = 0; count-- > 0; start = ends[count]) {
        uint32_t id = last_id(&paths[ends[count]]);
        fl_str text = fl_str_slice(word, start, ends[count]);
        bool unknown = id == self->unknown_id &&
                       (id == FL_NO_TOKEN || !fl_str_eq(text, self->spellings.items[id]));
        if (id == FL_NO_TOKEN)
            return false;
        /* The score of such a word is not the sum of its tokens'. */
        if (self->sums_in_floats && id == self->unknown_id && (!unknown || self->byte_fallback))
            scratch->reach = 0;
        if (!unknown || !tk_fall_back(self, text, start, true, scratch))
            FL_PUSH(scratch->parts, (tk_part){id, start, ends[count], unknown});
    }
    return true;
}

/* A token without a finite score is never given. */
void tk_make_unigram(tk_model *model)
{
    model->run = run;
    model->name = "Unigram";
    tk_find_byte_tokens(model);
    tk_key *keys = fl_malloc(model->scores.count * sizeof *keys);
    size_t count = 0;
    double least = INFINITY, most = 0;
    model->scores_by_value = fl_calloc(model->scores.count + 1, sizeof(double));
    model->scores_by_value[0] = -INFINITY;
    for (uint32_t id = 0; id < model->scores.count; id++) {
        double score = model->scores_by_value[id + 1] = model->scores.items[id];
        if (!isfinite(score))
            continue;
        least = FL_MIN(least, score);
        most = FL_MAX(most, score);
        fl_str token = model->spellings.items[id];
        keys[count++] = (tk_key){token.ptr, (uint32_t)token.len, id};
    }
    model->trie = tk_trie_build(keys, count);
    model->unknown_score = least - UNKNOWN_PENALTY;
    model->largest_score = FL_MAX(most, fabs(model->unknown_score));
    free(keys);
}
