/* Finds a conversation in a row, in any of the usual layouts. */
#ifndef FL_TEMPLATE_DIALECTS_MESSAGES_H
#define FL_TEMPLATE_DIALECTS_MESSAGES_H

#include "base/alloc.h"
#include "base/error.h"
#include "value/value.h"

/* What the user should know of one row. Each reads after "12 rows: ". */
typedef FL_VEC(const char *) fl_remarks;

/* Adds a remark, unless it is there already. */
void fl_remark(fl_remarks *remarks, fl_arena *arena, const char *text);

/* It borrows from the row and lives in an arena. What the row lacks is null. */
typedef struct {
    fl_value messages;         /* a list of maps */
    fl_value tools, documents; /* lists */
    fl_value variables;        /* a map, from `chat_template_kwargs` */
    fl_remarks remarks;        /* on what the row holds and the conversation does not */
} fl_conversation;

/* From `field`, or for NULL from `messages`, ShareGPT's `conversations`, or Alpaca's
 * `instruction`, `input` and `output`. The last two come out in OpenAI's form. Turns that have a
 * `role` are left as they are, as `transformers` leaves them. */
FL_MUST_USE bool fl_conversation_read(const fl_value *row, const char *field, fl_arena *arena,
                                      fl_conversation *out, fl_error *err);

/* The same, but every layout comes out in OpenAI's form, after the row's `system` and `history`. */
FL_MUST_USE bool fl_conversation_convert(const fl_value *row, const char *field, fl_arena *arena,
                                         fl_conversation *out, fl_error *err);
/* The first of the usual fields of turns that the row has, or NULL. */
const char *fl_turns_field(const fl_value *row);
bool fl_is_alpaca(const fl_value *row);
/* A list of turns alone, of which ShareGPT's are converted. `field` is for messages. */
FL_MUST_USE bool fl_turns_read(fl_value given, const char *field, fl_arena *arena, fl_value *out,
                               fl_error *err);
/* The member as a turn's content: a number becomes the text that spelt it. Null if it is absent. */
fl_value fl_content_at(const fl_value *map, const char *key, fl_arena *arena);
/* Tables often hold lists and maps as JSON text: what such a text spells, else the value itself. */
fl_value fl_unpack(const fl_value *value, fl_arena *arena);

/* The fields that it turns into a conversation, and those that it only remarks on. */
#define FL_CHAT_FIELDS                                                                   \
    "messages conversations conversation instruction input output system history tools " \
    "documents chat_template_kwargs"
#define FL_UNUSED_CHAT_FIELDS                                                                 \
    "prompt completion chosen rejected response context functions image images video videos " \
    "audio audios reasoning reasoning_content thinking weight system_prompt"

/* These two give OpenAI's form. The first is false if no call had JSON text for arguments. */
bool fl_parse_arguments(fl_conversation *conversation, fl_arena *arena);
void fl_wrap_tools(fl_conversation *conversation, fl_arena *arena);

fl_value fl_message(fl_str role, fl_value content, fl_arena *arena);
/* The map with the name of a tool or a call, which OpenAI's form keeps under `function`. */
const fl_value *fl_function_of(const fl_value *tool);
/* 1 if it has none, and -1 if it is no number. */
double fl_turn_weight(const fl_value *turn);
/* False for NULL, null, and an empty text, list or map. */
bool fl_holds_something(const fl_value *value);

/* These are inline because every turn meets them several times, with literal keys. */
FL_INLINE const fl_value *fl_message_get(const fl_value *map, const char *key, fl_kind kind)
{
    for (size_t i = 0; map && map->kind == FL_MAP && i < map->len; i++)
        if (fl_str_is(map->members[i].key, key))
            return map->members[i].value.kind == kind ? &map->members[i].value : NULL;
    return NULL;
}

/* Empty unless `map` has text under `key`. */
FL_INLINE fl_str fl_message_text(const fl_value *map, const char *key)
{
    const fl_value *value = fl_message_get(map, key, FL_TEXT);
    return value ? fl_value_str(value) : FL_STR("");
}

/* Empty unless `map` has a list under `key`. */
static inline fl_value fl_message_list(const fl_value *map, const char *key)
{
    const fl_value *value = fl_message_get(map, key, FL_LIST);
    return value ? *value : fl_list(NULL, 0);
}

FL_INLINE bool fl_is_turn_of(const fl_value *message, const char *role)
{
    return fl_str_is(fl_message_text(message, "role"), role);
}

/* Whether it has a `role` and a `content` that are texts, and nothing else, as most turns do. */
static inline bool fl_is_plain_turn(const fl_value *turn)
{
    return turn->len == 2 && fl_message_get(turn, "role", FL_TEXT) &&
           fl_message_get(turn, "content", FL_TEXT);
}

#endif
