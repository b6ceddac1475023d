/* Finds a conversation in a row, in any of the usual layouts. */
#ifndef FL_TEMPLATE_DIALECTS_MESSAGES_H
#define FL_TEMPLATE_DIALECTS_MESSAGES_H

#include "base/error.h"
#include "value/value.h"

/* The row's messages as {role, content} objects: those in `field`, or for NULL in `messages`,
 * ShareGPT's `conversations`, or Alpaca's `instruction`, `input` and `output`. */
FL_MUST_USE bool fl_chat_messages(const fl_value *row, const char *field, fl_arena *arena,
                                  fl_value *out, fl_error *err);
/* The fields that those may come from, and `tools`. */
#define FL_CHAT_FIELDS "messages conversations conversation instruction input output system tools"
bool fl_is_turn_of(const fl_value *message, const char *role);
/* Empty unless `map` has text under `key`. */
fl_str fl_message_text(const fl_value *map, const char *key);
/* Tables often hold messages and tools as JSON text: the list that such a text spells, else the
 * value itself. NULL gives null. */
fl_value fl_unpack_list(const fl_value *value, fl_arena *arena);

#endif
