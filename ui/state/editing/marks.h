/* The rows that are marked. A mark holds a row's identity, so it outlasts sorts and filters. */
#ifndef UI_STATE_EDITING_MARKS_H
#define UI_STATE_EDITING_MARKS_H

#include "base/tables/intern.h"
#include "ui/state/queries/browsing.h"

/* Zero has none. */
typedef struct {
    fl_intern ids;       /* of every row that has been marked, ... */
    FL_VEC(bool) are_on; /* ... and whether it still is */
    size_t count;
} ui_marks;

bool ui_is_marked(const ui_marks *marks, const fl_row *row);
void ui_toggle_mark(ui_marks *marks, const fl_row *row);
/* Unmarks all that --explode made of that row of the source. */
void ui_unmark_items(ui_marks *marks, uint64_t number);
/* In the source's order. Returns a new reference. */
FL_RETURNS_NONNULL ui_shown_rows *ui_marked_rows(const ui_marks *marks);
/* Leaves none. */
void ui_marks_free(ui_marks *marks);

#endif
