#include "inspect/leak_table.h"

#include <stdlib.h>

/* The findings come in the order of the cells, and `*next` is the first that no cell has yet. */
static fl_leak_cell take_cell(const fl_findings *findings, size_t *next, const char *split,
                              const char *against)
{
    fl_leak_cell cell = {.first = *next};
    for (; *next < findings->findings.count; ++*next) {
        const fl_finding *found = &findings->findings.items[*next];
        if (!fl_str_is(fl_cstr(split), found->split) ||
            !fl_str_is(fl_cstr(against), found->against))
            break;
        cell.rows += found->rows.count;
    }
    cell.end = *next;
    return cell;
}

fl_leak_table fl_tabulate_leaks(const fl_parts *parts, const fl_findings *findings, fl_arena *arena)
{
    fl_leak_table table = {0};
    size_t next = 0;
    for (size_t i = 0; i < parts->all.count; i++) {
        if (parts->all.items[i].fold >= 0)
            continue;
        fl_leak_line line = {fl_arena_str(arena, fl_cstr(parts->all.items[i].name)).ptr,
                             FL_ARENA_ARRAY(arena, fl_leak_cell, table.columns.count),
                             table.columns.count};
        for (size_t k = 0; k < line.count; k++)
            line.cells[k] = take_cell(findings, &next, line.name, table.columns.items[k]);
        if (line.count > 0)
            FL_ARENA_PUSH(arena, table.lines, line);
        FL_ARENA_PUSH(arena, table.columns, line.name);
    }
    table.columns.count -= table.columns.count > 1;
    for (size_t fold = 0; parts->partition && fold < parts->partition->folds; fold++) {
        fl_leak_cell cell =
            take_cell(findings, &next, fl_arena_format(arena, "fold-%zu/validation", fold),
                      fl_arena_format(arena, "fold-%zu/train", fold));
        FL_ARENA_PUSH(arena, table.lines,
                      (fl_leak_line){fl_arena_format(arena, "fold %zu", fold),
                                     fl_arena_copy(arena, &cell, sizeof cell), 1});
    }
    return table;
}

typedef struct {
    uint64_t match, row;
} leak;

static int by_match(const void *left, const void *right)
{
    const leak *a = left, *b = right;
    if (a->match != b->match)
        return a->match < b->match ? -1 : 1;
    return (a->row > b->row) - (a->row < b->row);
}

fl_selection fl_leak_cell_rows(const fl_findings *findings, const fl_leak_cell *cell)
{
    const fl_finding *first = &findings->findings.items[cell->first],
                     *end = &findings->findings.items[cell->end];
    bool has_matches = first->stream == first->other;
    leak *leaks = fl_calloc(cell->rows, sizeof *leaks);
    size_t count = 0;
    for (const fl_finding *found = first; found < end; found++)
        for (uint64_t state = 0, row, i = 0; fl_selection_next(&found->rows, &state, &row); i++)
            leaks[count++] = (leak){has_matches ? found->matches[i] : 0, row};
    qsort(leaks, count, sizeof *leaks, by_match);
    uint64_t *order = fl_calloc(2 * count, sizeof *order), listed = 0;
    for (size_t i = 0; i < count; i++) {
        if (has_matches && (i == 0 || leaks[i].match != leaks[i - 1].match))
            order[listed++] = leaks[i].match;
        order[listed++] = leaks[i].row;
    }
    free(leaks);
    return fl_selection_ordered(first->rows.total, order, listed);
}
