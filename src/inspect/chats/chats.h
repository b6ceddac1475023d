/* Checks chats and pairs for training. The rows go once through the very operators that an export
 * runs, up to those that gather them. */
#ifndef FL_INSPECT_CHATS_CHATS_H
#define FL_INSPECT_CHATS_CHATS_H

#include "inspect/chats/layout.h"
#include "inspect/findings.h"

/* Whether the check of chats counts tokens, and so finds the long rows. A bare template has no
 * tokenizer but the one that the recipe names. */
bool fl_counts_chat_tokens(const fl_recipe *recipe);

/* Adds the findings, notes and figures of each split. `chats` must live as long as `out`; without
 * fields it adds nothing. */
FL_MUST_USE bool fl_check_chats(fl_pipeline *pipeline, const fl_parts *parts, fl_chat_fields chats,
                                fl_findings *out, fl_error *err);

#endif
