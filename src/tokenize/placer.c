#include "tokenize/placer.h"

#include <stdlib.h>

/* Tokens may share characters or have none, and nothing promises that their offsets rise. These
 * two always rise, so they can be searched. */
typedef struct {
    uint32_t start, end;
    uint32_t reach; /* the highest end up to this token */
    uint32_t floor; /* the lowest start from this token on */
    size_t place;   /* among the tokens that it was taken from */
} bounded_token;

typedef struct {
    fl_mark mark;
    uint32_t lowest_end, highest_start; /* of the text's tokens that overlap it */
    size_t window;                      /* the last that held it, from 1 */
    size_t first, last;                 /* in that window */
    fl_fit fit, best_fit;
} placed_mark;

typedef struct {
    uint32_t start;
    uint32_t reach; /* the highest `lowest_end` up to this mark */
    size_t mark;
} sorted_mark;

struct fl_placer {
    FL_VEC(bounded_token) tokens; /* of the text, and then of each window */
    FL_VEC(placed_mark) marks;
    FL_VEC(sorted_mark) sorted; /* by start; only those that overlap a token */
    size_t window;
};

fl_placer *fl_placer_new(void)
{
    return FL_NEW(fl_placer);
}

void fl_placer_free(fl_placer *placer)
{
    if (!placer)
        return;
    free(placer->tokens.items);
    free(placer->marks.items);
    free(placer->sorted.items);
    free(placer);
}

static void take_tokens(fl_placer *placer, const fl_tokens *tokens, int32_t sequence)
{
    uint32_t reach = 0, floor = UINT32_MAX;
    placer->tokens.count = 0;
    for (size_t i = 0; i < tokens->count; i++) {
        const fl_token *token = &tokens->items[i];
        if (token->sequence != sequence)
            continue;
        reach = FL_MAX(reach, token->end);
        FL_PUSH(placer->tokens, (bounded_token){token->start, token->end, reach, .place = i});
    }
    for (size_t i = placer->tokens.count; i-- > 0;)
        placer->tokens.items[i].floor = floor = FL_MIN(floor, placer->tokens.items[i].start);
}

static bool overlaps(const bounded_token *token, fl_mark mark)
{
    return token->end > mark.start && token->start < mark.end;
}

/* The first and last of the tokens that overlap the mark, or false if none does. */
static bool find_overlap(const fl_placer *placer, fl_mark mark, const bounded_token **first,
                         const bounded_token **last)
{
    const bounded_token *tokens = placer->tokens.items;
    size_t from = 0, to = placer->tokens.count;
    for (size_t high = to; from < high;) {
        size_t middle = from + (high - from) / 2;
        if (tokens[middle].reach > mark.start)
            high = middle;
        else
            from = middle + 1;
    }
    for (size_t low = from; low < to;) {
        size_t middle = low + (to - low) / 2;
        if (tokens[middle].floor >= mark.end)
            to = middle;
        else
            low = middle + 1;
    }
    while (from < to && !overlaps(&tokens[from], mark))
        from++;
    while (from < to && !overlaps(&tokens[to - 1], mark))
        to--;
    if (from == to)
        return false;
    *first = &tokens[from];
    *last = &tokens[to - 1];
    return true;
}

/* Finds what a window must show to hold the mark. False if no token overlaps it. */
static bool measure_mark(const fl_placer *placer, placed_mark *placed)
{
    const bounded_token *first, *last;
    if (!find_overlap(placer, placed->mark, &first, &last))
        return false;
    placed->lowest_end = first->end;
    for (const bounded_token *at = first; at < last && at[1].floor < placed->lowest_end;)
        if (overlaps(++at, placed->mark))
            placed->lowest_end = FL_MIN(placed->lowest_end, at->end);
    placed->highest_start = last->start;
    for (const bounded_token *at = last; at > first && at[-1].reach > placed->highest_start;)
        if (overlaps(--at, placed->mark))
            placed->highest_start = FL_MAX(placed->highest_start, at->start);
    return true;
}

static fl_fit fit_outside(fl_mark mark)
{
    return mark.misplaced ? FL_MISPLACED : FL_CUT_OFF;
}

static int compare_starts(const void *a, const void *b)
{
    uint32_t x = ((const sorted_mark *)a)->start, y = ((const sorted_mark *)b)->start;
    return (x > y) - (x < y);
}

void fl_placer_set_text(fl_placer *placer, const fl_marks *marks, const fl_tokens *all)
{
    placer->marks.count = placer->sorted.count = placer->window = 0;
    take_tokens(placer, all, 0); /* only a window numbers the two texts of a pair */
    for (size_t i = 0; i < marks->count; i++) {
        placed_mark placed = {marks->items[i], .best_fit = fit_outside(marks->items[i])};
        if (measure_mark(placer, &placed))
            FL_PUSH(placer->sorted, (sorted_mark){placed.mark.start, placed.lowest_end, i});
        FL_PUSH(placer->marks, placed);
    }
    sorted_mark *sorted = placer->sorted.items;
    if (placer->sorted.count > 1)
        qsort(sorted, placer->sorted.count, sizeof *sorted, compare_starts);
    for (size_t i = 1; i < placer->sorted.count; i++)
        sorted[i].reach = FL_MAX(sorted[i].reach, sorted[i - 1].reach);
}

static void place_mark(const fl_placer *placer, placed_mark *placed)
{
    const bounded_token *first, *last;
    if (!find_overlap(placer, placed->mark, &first, &last))
        return;
    placed->window = placer->window;
    placed->first = first->place;
    placed->last = last->place;
    placed->fit = placed->mark.misplaced ? FL_MISPLACED
                  : first->start < placed->mark.start || last->end > placed->mark.end
                      ? FL_INSIDE_TOKEN
                      : FL_FITS;
    placed->best_fit = FL_MIN(placed->best_fit, placed->fit);
}

void fl_placer_set_window(fl_placer *placer, const fl_tokens *window, int32_t sequence)
{
    placer->window++;
    take_tokens(placer, window, sequence);
    uint32_t lowest_end = UINT32_MAX, highest_end = 0;
    for (size_t i = 0; i < placer->tokens.count; i++) {
        lowest_end = FL_MIN(lowest_end, placer->tokens.items[i].end);
        highest_end = placer->tokens.items[i].reach;
    }
    const sorted_mark *sorted = placer->sorted.items;
    size_t at = 0;
    for (size_t high = placer->sorted.count; at < high;) {
        size_t middle = at + (high - at) / 2;
        if (sorted[middle].reach >= lowest_end)
            high = middle;
        else
            at = middle + 1;
    }
    for (; at < placer->sorted.count && sorted[at].start < highest_end; at++) {
        placed_mark *placed = &placer->marks.items[sorted[at].mark];
        if (lowest_end <= placed->lowest_end && highest_end > placed->highest_start)
            place_mark(placer, placed);
    }
}

fl_fit fl_placer_find(const fl_placer *placer, size_t mark, size_t *first, size_t *last)
{
    const placed_mark *placed = &placer->marks.items[mark];
    if (placed->window != placer->window)
        return fit_outside(placed->mark);
    *first = placed->first;
    *last = placed->last;
    return placed->fit;
}

fl_fit fl_placer_best_fit(const fl_placer *placer, size_t mark)
{
    return placer->marks.items[mark].best_fit;
}
