/* How much of a remote source the screens may read unasked: the rows that have been in sight. */
#ifndef UI_STATE_FETCHING_H
#define UI_STATE_FETCHING_H

#include "ui/state/queries/browsing.h"

typedef struct {
    bool reads_all;     /* the user has asked for that */
    uint64_t unfetched; /* bytes, when the latest page was read */
    uint64_t shown;     /* rows after the steps, from the first on with no gap */
    uint64_t read_rows; /* of the source, for those */
    size_t warnings;    /* of fl_remote_job, that the pool has been given */
} ui_fetching;

/* Passes over the warnings of earlier sessions. */
void ui_fetching_start(ui_fetching *fetching);
/* Sets the pool's sample, and gives it the fetchers' warnings. `page` is fresh, or NULL. */
void ui_fetching_update(ui_fetching *fetching, ui_pool *pool, const fl_recipe *recipe,
                        const ui_page *page);
/* For other rows than before. */
void ui_fetching_rewind(ui_fetching *fetching);

#endif
