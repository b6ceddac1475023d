/* Unigram: the cut of a word whose tokens' scores have the greatest sum. */
#include <math.h>

#include "base/utf8.h"
#include "tokenize/model.h"
#include "tokenize/tokenizer.h"

#define UNKNOWN_PENALTY 10
/* More than floats can lose, above TK_STEADY_SCORE, over two cuts of a word that the cache holds.
 */
#define SAFE_LEAD 0.1
#define UNREACHED UINT32_MAX

/* The best path to a byte, by its last token. */
typedef struct {
    double score, runner_up;
    uint32_t id, start;
} path;

static inline void offer(const tk_model *self, path *best, double score, uint32_t id, size_t start)
{
    score = self->sums_in_floats ? (float)score : score;
    if (best->start == UNREACHED || score > best->score)
        *best = (path){score, best->score, id, (uint32_t)start};
    else
        best->runner_up = FL_MAX(best->runner_up, score);
}

static void find_paths(const tk_model *self, fl_str word, double score, path *paths)
{
    for (size_t i = 0; i <= word.len; i++)
        paths[i] = (path){i ? -INFINITY : score, .start = UNREACHED};
    for (size_t start = 0, next = 0; start < word.len; start = next) {
        fl_utf8_next(word, &next);
        bool has_character = false;
        const tk_entry *edge;
        uint32_t node = TK_ROOT;
        for (size_t end = start;
             end < word.len && (edge = tk_find(&self->table, node, (unsigned char)word.ptr[end++]));
             node = edge->first) {
            if (edge->second) {
                offer(self, &paths[end], self->scores.items[edge->second - 1] + paths[start].score,
                      edge->second - 1, start);
                has_character |= end == next;
            }
        }
        if (!has_character)
            offer(self, &paths[next], self->unknown_score + paths[start].score, self->unknown_id,
                  start);
    }
}

static bool run(const tk_model *self, fl_str word, tk_scratch *scratch)
{
    path *paths = (void *)fl_buf_reserve(&scratch->nodes, (word.len + 1) * sizeof *paths);
    uint32_t *ends = (void *)fl_buf_reserve(&scratch->queue, word.len * sizeof *ends);
    size_t count = 0;
    find_paths(self, word, self->sums_in_floats ? scratch->score : 0, paths);
    scratch->score = (float)paths[word.len].score;
    for (uint32_t end = (uint32_t)word.len; end > 0; end = paths[end].start) {
        scratch->is_fragile |=
            self->sums_in_floats && (paths[end].score - paths[end].runner_up < SAFE_LEAD ||
                                     paths[end].id == self->unknown_id);
        if (count == 0 || paths[end].id != self->unknown_id ||
            paths[ends[count - 1]].id != self->unknown_id)
            ends[count++] = end;
    }
    for (uint32_t start = 0; count-- > 0; start = ends[count]) {
        uint32_t id = paths[ends[count]].id;
        fl_str text = fl_str_slice(word, start, ends[count]);
        bool unknown = id == self->unknown_id &&
                       (id == FL_NO_TOKEN || !fl_str_eq(text, self->spellings.items[id]));
        if (id == FL_NO_TOKEN)
            return false;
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
    tk_table_reserve(&model->table, 2 * model->ids.count);
    double least = INFINITY;
    for (uint32_t id = 0; id < model->scores.count; id++) {
        if (!isfinite(model->scores.items[id]))
            continue;
        least = FL_MIN(least, model->scores.items[id]);
        tk_trie_add(&model->table, TK_ROOT, model->spellings.items[id], id);
    }
    model->unknown_score = least - UNKNOWN_PENALTY;
}
