/* Places whole groups so that sizes and strata come out in proportion.
 *
 * The fault of a placement is a chi-square: over each part's strata and its size, the sum of
 * (rows - target)^2 / target. Groups start in random parts where they fit, large ones first, and
 * then move or swap while that lowers the fault. All arithmetic is in integers. */
#include <stdlib.h>

#include "base/tables/sets.h"
#include "split/division.h"

typedef __int128 fault;

enum {
    ROW = 256,        /* targets are kept to this fraction of a row */
    SIZE_WEIGHT = 16, /* a part's size against one of its strata */
    MAX_ROUNDS = 16,
    SWAP_EFFORT = 1 << 20, /* partners times pieces, in one round */
    RETRY_PIECES = 4096,   /* a problem this small is tried several times */
    ATTEMPTS = 8,
    AHEAD = 16, /* turns of a loop between fetching from a large table and using it */
};

#define WEIGHT_SCALE ((int64_t)1 << 44)

/* A group's rows in one stratum. */
typedef struct {
    uint32_t stratum, rows;
} piece;

typedef struct {
    int64_t excess; /* over the target, in units of ROW */
    int64_t weight;
} cell;

typedef struct {
    const fl_division *division;
    uint32_t strata;
    uint32_t count;   /* groups to place, numbered in the order in which they are taken */
    uint32_t *number; /* by the group's id */
    uint32_t *starts; /* by number: its pieces */
    piece *pieces;
    fl_place *homes; /* by number */
    cell *cells;     /* by part: each stratum, then the size */
    int64_t *spare;  /* by part: groups beyond the least that it must have */
    fault good_enough;
    fl_random random;
} balancer;

static uint32_t group_of(const fl_division *division, uint32_t row)
{
    return division->groups ? division->groups->ids.items[row] : row;
}

static cell *cells_of(const balancer *b, size_t part)
{
    return b->cells + part * ((size_t)b->strata + 1);
}

/* Numbers the groups that have rows to place: by the bit length of their size, largest first,
 * and at random within each length. Leaves in `starts` where each one's rows would begin. */
static void number_groups(balancer *b)
{
    const fl_division *division = b->division;
    uint32_t ids = division->groups ? division->groups->distinct : division->rows;
    uint32_t *sizes = fl_calloc(ids, sizeof *sizes);
    for (uint32_t row = 0; row < division->rows; row++)
        sizes[group_of(division, row)] += division->places[row] == FL_UNPLACED;

    uint32_t *order = fl_sequence(ids);
    fl_shuffler shuffler = {.like = FL_LIKE_OURS, .ours = b->random};
    fl_shuffle(&shuffler, order, ids);
    b->random = shuffler.ours;

    uint32_t next[33] = {0}; /* by leading zeros of the size */
    for (uint32_t id = 0; id < ids; id++)
        if (sizes[id])
            next[__builtin_clz(sizes[id]) + 1]++;
    for (size_t zeros = 1; zeros < FL_COUNT(next); zeros++)
        next[zeros] += next[zeros - 1];
    b->count = next[32];
    b->starts = fl_calloc((size_t)b->count + 2, sizeof *b->starts);
    b->number = sizes;
    for (uint32_t i = 0; i < ids; i++) {
        if (ids - i > AHEAD)
            __builtin_prefetch(&sizes[order[i + AHEAD]]);
        uint32_t size = sizes[order[i]];
        if (size) {
            b->number[order[i]] = next[__builtin_clz(size)]++;
            b->starts[(size_t)b->number[order[i]] + 2] = size;
        }
    }
    for (size_t g = 2; g < (size_t)b->count + 2; g++)
        b->starts[g] += b->starts[g - 1];
    free(order);
}

/* Each row takes three look-ups in tables of groups, of which each needs the one before. Made a
 * batch at a time, they wait for memory together. */
static uint32_t *strata_by_group(balancer *b, uint32_t total)
{
    enum { BATCH = 256 };
    const fl_division *division = b->division;
    uint32_t *strata = fl_calloc(total, sizeof *strata);
    for (uint32_t row = 0; row < division->rows;) {
        uint32_t rows[BATCH], places[BATCH], count = 0;
        for (; row < division->rows && count < BATCH; row++) {
            rows[count] = row;
            count += division->places[row] == FL_UNPLACED;
        }
        for (uint32_t i = 0; i < count; i++)
            places[i] = b->number[group_of(division, rows[i])] + 1;
        for (uint32_t i = 0; i < count; i++)
            __builtin_prefetch(&b->starts[places[i]], 1);
        for (uint32_t i = 0; i < count; i++)
            __builtin_prefetch(&strata[places[i] = b->starts[places[i]]++], 1);
        for (uint32_t i = 0; i < count; i++)
            strata[places[i]] = fl_categories_id(division->strata, rows[i]);
    }
    return strata;
}

static void gather_pieces(balancer *b)
{
    uint32_t total = b->starts[(size_t)b->count + 1], *strata = strata_by_group(b, total);
    b->pieces = fl_calloc(FL_MIN(total, (size_t)b->count * b->strata), sizeof *b->pieces);
    uint32_t *latest = fl_calloc(b->strata, sizeof *latest); /* its last piece + 1 */
    uint32_t made = 0, at = 0;
    for (uint32_t g = 0; g < b->count; g++) {
        uint32_t first = made;
        for (; at < b->starts[g + 1]; at++) {
            if (latest[strata[at]] <= first) {
                b->pieces[made].stratum = strata[at];
                latest[strata[at]] = ++made;
            }
            b->pieces[latest[strata[at]] - 1].rows++;
        }
        b->starts[g] = first;
    }
    b->starts[b->count] = made;
    free(latest);
    free(strata);
}

static void aim(cell *at, int64_t target, int64_t weight)
{
    at->excess -= target;
    at->weight = WEIGHT_SCALE / FL_MAX(target, ROW) * weight;
}

/* Sets the targets, and counts the rows that are placed already. */
static void empty_parts(balancer *b)
{
    const fl_division *division = b->division;
    memset(b->cells, 0, division->parts * ((size_t)b->strata + 1) * sizeof *b->cells);
    uint32_t *totals = fl_calloc(b->strata, sizeof *totals);
    uint32_t total = 0;
    for (uint32_t row = 0; row < division->rows; row++) {
        fl_place place = division->places[row];
        if (place == FL_NOWHERE)
            continue;
        totals[fl_categories_id(division->strata, row)]++;
        total++;
        if (place != FL_UNPLACED) {
            cells_of(b, place)[fl_categories_id(division->strata, row)].excess += ROW;
            cells_of(b, place)[b->strata].excess += ROW;
        }
    }
    for (size_t part = 0; part < division->parts; part++) {
        cell *cells = cells_of(b, part);
        int64_t least = division->least_groups ? division->least_groups[part] : 1;
        b->spare[part] = cells[b->strata].excess > 0 ? 0 : -least;
        int64_t size = (int64_t)division->sizes[part] * ROW;
        for (uint32_t s = 0; s < b->strata; s++)
            aim(&cells[s], (int64_t)((fault)size * totals[s] / FL_MAX(total, 1)), 1);
        aim(&cells[b->strata], size, SIZE_WEIGHT);
    }
    b->good_enough = (fault)total * ROW * WEIGHT_SCALE >> 20;
    free(totals);
}

static fault total_fault(const balancer *b)
{
    fault sum = 0;
    for (const cell *at = b->cells; at < cells_of(b, b->division->parts); at++)
        sum += (fault)at->excess * at->excess * at->weight;
    return sum;
}

static fault cell_change(const cell *at, int64_t added)
{
    return (fault)added * (2 * at->excess + added) * at->weight;
}

/* What the fault gains if the group joins the part (`sign` 1) or leaves it (-1). */
static fault change(const balancer *b, uint32_t group, size_t part, int64_t sign)
{
    const cell *cells = cells_of(b, part);
    fault sum = 0;
    int64_t size = 0;
    for (uint32_t i = b->starts[group]; i < b->starts[group + 1]; i++) {
        int64_t added = sign * ROW * b->pieces[i].rows;
        sum += cell_change(&cells[b->pieces[i].stratum], added);
        size += added;
    }
    return sum + cell_change(&cells[b->strata], size);
}

static void count_in(balancer *b, uint32_t group, size_t part, int64_t sign)
{
    cell *cells = cells_of(b, part);
    for (uint32_t i = b->starts[group]; i < b->starts[group + 1]; i++) {
        int64_t added = sign * ROW * b->pieces[i].rows;
        cells[b->pieces[i].stratum].excess += added;
        cells[b->strata].excess += added;
    }
    b->spare[part] += sign;
}

static void move(balancer *b, uint32_t group, size_t part)
{
    count_in(b, group, b->homes[group], -1);
    count_in(b, group, part, 1);
    b->homes[group] = (fl_place)part;
}

static fault move_change(const balancer *b, uint32_t group, size_t part)
{
    return change(b, group, b->homes[group], -1) + change(b, group, part, 1);
}

/* What the part still lacks, or 0 if the group would take it or a stratum past its target. */
static uint64_t room_for(const balancer *b, uint32_t group, size_t part)
{
    const cell *cells = cells_of(b, part);
    int64_t size = 0;
    for (uint32_t i = b->starts[group]; i < b->starts[group + 1]; i++) {
        int64_t added = (int64_t)ROW * b->pieces[i].rows;
        if (cells[b->pieces[i].stratum].excess + added > 0)
            return 0;
        size += added;
    }
    return cells[b->strata].excess + size > 0 ? 0 : (uint64_t)-cells[b->strata].excess;
}

/* The first of the parts where joining costs least, other than `except`. */
static size_t cheapest(const balancer *b, uint32_t group, size_t except, bool needy_only)
{
    size_t best = FL_NONE;
    fault least = 0;
    for (size_t part = 0; part < b->division->parts; part++) {
        if (part == except || (needy_only && b->spare[part] >= 0))
            continue;
        fault cost = change(b, group, part, 1);
        if (best == FL_NONE || cost < least) {
            best = part;
            least = cost;
        }
    }
    return best;
}

static size_t draw_home(balancer *b, uint32_t group)
{
    uint64_t ends[FL_MAX_FOLDS], total = 0;
    size_t parts = b->division->parts;
    for (size_t part = 0; part < parts; part++)
        ends[part] = total += room_for(b, group, part);
    if (total == 0)
        return cheapest(b, group, FL_NONE, false);
    uint64_t drawn = fl_random_below(&b->random, total);
    size_t part = 0;
    while (part + 1 < parts && ends[part] <= drawn)
        part++;
    return part;
}

static void scatter(balancer *b)
{
    int64_t owed = 0;
    for (size_t part = 0; part < b->division->parts; part++)
        owed -= b->spare[part];
    for (uint32_t group = 0; group < b->count; group++) {
        size_t part =
            b->count - group <= owed ? cheapest(b, group, FL_NONE, true) : draw_home(b, group);
        owed -= b->spare[part] < 0;
        count_in(b, group, part, 1);
        b->homes[group] = (fl_place)part;
    }
}

static bool try_moves(balancer *b)
{
    bool improved = false;
    for (uint32_t group = 0; group < b->count; group++) {
        if (b->spare[b->homes[group]] <= 0)
            continue;
        size_t part = cheapest(b, group, b->homes[group], false);
        if (move_change(b, group, part) < 0) {
            move(b, group, part);
            improved = true;
        }
    }
    return improved;
}

/* Each group meets those that follow it, which are of much the same size. */
static bool try_swaps(balancer *b)
{
    uint32_t partners = FL_MIN(b->count / 2, SWAP_EFFORT / FL_MAX(b->starts[b->count], 1));
    bool improved = false;
    for (uint32_t group = 0; group < b->count; group++) {
        for (uint32_t step = 1; step <= partners; step++) {
            uint32_t other = (group + step) % b->count;
            size_t here = b->homes[group], there = b->homes[other];
            if (here == there)
                continue;
            fault first = move_change(b, group, there);
            move(b, group, there);
            bool better = first + move_change(b, other, here) < 0;
            move(b, better ? other : group, here);
            improved |= better;
        }
    }
    return improved;
}

static bool attempt(balancer *b, fl_job *job, fl_error *err)
{
    empty_parts(b);
    scatter(b);
    bool improved = true;
    for (int round = 0; improved && round < MAX_ROUNDS; round++) {
        if (!fl_job_check(job, err))
            return false;
        improved = try_moves(b);
        if (total_fault(b) <= b->good_enough)
            break;
        improved |= try_swaps(b);
    }
    return true;
}

/* Leaves the best of the attempts in `homes`. */
static bool search(balancer *b, fl_job *job, fl_error *err)
{
    if (!attempt(b, job, err))
        return false;
    if (b->starts[b->count] > RETRY_PIECES)
        return true;
    fl_place best[RETRY_PIECES];
    size_t bytes = b->count * sizeof *best;
    memcpy(best, b->homes, bytes);
    fault least = total_fault(b);
    for (int tried = 1; tried < ATTEMPTS && least > b->good_enough; tried++) {
        if (!attempt(b, job, err))
            return false;
        if (total_fault(b) < least) {
            least = total_fault(b);
            memcpy(best, b->homes, bytes);
        }
    }
    memcpy(b->homes, best, bytes);
    return true;
}

static void place_rows(const balancer *b)
{
    const fl_division *division = b->division;
    uint32_t ids = division->groups ? division->groups->distinct : division->rows;
    /* By id. A group with no row to place has the number 0. */
    fl_place *homes = fl_calloc(ids, sizeof *homes);
    for (uint32_t id = 0; id < ids; id++)
        homes[id] = b->homes[b->number[id]];
    for (uint32_t row = 0; row < division->rows; row++)
        if (division->places[row] == FL_UNPLACED)
            division->places[row] = homes[group_of(division, row)];
    free(homes);
}

bool fl_divide_groups(const fl_division *division, fl_job *job, fl_error *err)
{
    balancer b = {.division = division,
                  .strata = fl_categories_distinct(division->strata),
                  .random = {division->shuffle ? division->seed : 0}};
    number_groups(&b);
    gather_pieces(&b);
    b.homes = fl_calloc(b.count, sizeof *b.homes);
    b.cells = fl_calloc(division->parts * ((size_t)b.strata + 1), sizeof *b.cells);
    b.spare = fl_calloc(division->parts, sizeof *b.spare);

    bool ok = search(&b, job, err);
    if (ok && b.count > 0)
        place_rows(&b);

    free(b.number);
    free(b.starts);
    free(b.pieces);
    free(b.homes);
    free(b.cells);
    free(b.spare);
    return ok;
}
