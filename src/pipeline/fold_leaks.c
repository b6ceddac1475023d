#include "pipeline/fold_leaks.h"

bool fl_check_folds(const fl_request *request, const fl_layout *layout, fl_findings *findings,
                    fl_error *err)
{
    bool ok = true;
    for (size_t fold = 0; ok && fold < layout->partition.folds; fold++) {
        fl_layout_part sides[2];
        for (size_t i = 0; i < FL_COUNT(sides); i++) {
            sides[i] = layout->parts.items[layout->partition.split_count + 2 * fold + i];
            sides[i].name = fl_arena_format(&findings->arena, "fold-%zu/%s", fold, sides[i].name);
            sides[i].fold = -1;
        }
        /* It borrows all that it holds. */
        fl_layout pair = {.streams = {layout->streams.items, 1, 1}, .parts = {sides, 2, 2}};
        ok = fl_check(request, &pair, (fl_check_options){findings->field, .finds_leaks = true},
                      findings, err);
    }
    return ok;
}
