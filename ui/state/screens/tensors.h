/* What screen 6 asks for. */
#ifndef UI_STATE_SCREENS_TENSORS_H
#define UI_STATE_SCREENS_TENSORS_H

#include "ui/state/queries/dry_run.h"
#include "ui/state/queries/previews.h"

typedef struct {
    ui_query output, padding, dry_run, id_lengths, encoder, encoded;
    enum { UI_EITHER, UI_AS_TEXT, UI_AS_TABLE } chosen;
    bool is_table;
    bool is_tokenized; /* in the source, so the rows are batched as they are */
    uint64_t batch;
} ui_tensors_state;

#endif
