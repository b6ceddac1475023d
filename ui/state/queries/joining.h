/* The keys that the recipe's last step, a --join, could take. */
#ifndef UI_STATE_QUERIES_JOINING_H
#define UI_STATE_QUERIES_JOINING_H

#include "inspect/previews/join_keys.h"
#include "ui/state/query.h"

typedef struct {
    size_t step; /* its place in the session's recipe; past the last for a new one */
} ui_join_keys_args;

typedef struct {
    ui_result base;
    fl_join_key_offers offers;
} ui_join_keys_result;

extern const ui_query_type ui_join_keys_query;

#endif
