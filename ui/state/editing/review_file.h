/* A review's rows and its place among them, kept under $XDG_STATE_HOME so that it can be resumed.
 * What it has decided is in the patch. */
#ifndef UI_STATE_EDITING_REVIEW_FILE_H
#define UI_STATE_EDITING_REVIEW_FILE_H

#include "ui/state/queries/browsing.h"

#define UI_LONGEST_REVIEW 100000

/* Lists the rows of a new review, and keeps the list. */
typedef struct {
    const ui_shown_rows *rows; /* NULL for all */
    uint64_t sample;           /* how many of them at random; or 0 for all, ... */
    uint64_t first;            /* ... from this one on */
    const char *title;
} ui_new_review_args;

typedef struct {
    ui_shown_rows rows; /* none if there is no review to resume */
    uint64_t place;
    bool is_outdated; /* there was one, of a source that has changed since */
} ui_new_review_result, ui_old_review_result;

extern const ui_query_type ui_new_review_query, ui_old_review_query;

bool ui_has_old_review(const fl_recipe *recipe);
/* It does not wait for the disk, so only a power cut loses it. */
void ui_keep_review_place(const fl_recipe *recipe, uint64_t place);
void ui_forget_review(const fl_recipe *recipe);

#endif
