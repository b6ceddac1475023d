/* What screen 4 asks for. */
#ifndef UI_STATE_SCREENS_TOKENS_H
#define UI_STATE_SCREENS_TOKENS_H

#include "ui/state/queries/dry_run.h"
#include "ui/state/queries/previews.h"
#include "ui/state/rival.h"

typedef struct {
    ui_query tokens, dry_run;
    bool shows_field; /* though there is a template */
    bool is_spelt;
    size_t window;
    char *rival;                /* the tokenizer to compare with, or NULL */
    const char *rival_template; /* the name of screen 3's, until the next update; or NULL */
    ui_query rival_tokens, rival_dry_run;
} ui_tokens_state;

#endif
