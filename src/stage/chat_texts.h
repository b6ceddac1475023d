/* What is particular to chats and pairs when rows are compared by their text. */
#ifndef FL_STAGE_CHAT_TEXTS_H
#define FL_STAGE_CHAT_TEXTS_H

#include "stream/stream.h"

/* The fields of every layout of chats and pairs that the schema has, as "a,b"; or NULL. */
const char *fl_chat_text_fields(const fl_schema *schema, fl_arena *arena);
/* For when near duplicates were found: one long system turn makes any two chats alike. */
FL_MUST_USE bool fl_warn_of_shared_system(fl_stream *rows, const char *fields, fl_job *job,
                                          fl_error *err);

#endif
