/* What each source of a mixture gives, for screen 5. */
#ifndef UI_STATE_QUERIES_MIXTURE_H
#define UI_STATE_QUERIES_MIXTURE_H

#include "pipeline/shares.h"
#include "ui/state/query.h"

typedef struct {
    fl_share_detail detail;
} ui_mixture_args;

typedef struct {
    ui_result base;
    fl_shares shares;
} ui_mixture_result;

extern const ui_query_type ui_mixture_query;

/* The inputs of the source at that place, if the result has such a source; else `*count` is 0.
 * `result` may be NULL. */
const fl_share *ui_shares_of(const ui_mixture_result *result, size_t source, const char *name,
                             size_t *count);

#endif
