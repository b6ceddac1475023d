/* What screen 3 asks for. */
#ifndef UI_STATE_SCREENS_TEMPLATE_H
#define UI_STATE_SCREENS_TEMPLATE_H

#include "ui/state/queries/dry_run.h"
#include "ui/state/queries/previews.h"
#include "ui/state/rival.h"
#include "ui/state/screens/template_files.h"

typedef struct {
    ui_query preview, tokens, dry_run;
    const ui_prompt_result *last_good; /* kept while the text is incomplete */
    ui_template_files files;
    ui_rival rival;
    ui_query rival_preview, rival_tokens, rival_dry_run;
} ui_template_state;

#endif
