#include "template/dialects/messages.h"

#include "base/alloc.h"
#include "value/json.h"

fl_str fl_message_text(const fl_value *map, const char *key)
{
    const fl_value *value = fl_map_get(map, fl_cstr(key));
    return value && value->kind == FL_TEXT ? fl_value_str(value) : FL_STR("");
}

bool fl_is_turn_of(const fl_value *message, const char *role)
{
    return fl_str_is(fl_message_text(message, "role"), role);
}

static fl_value turn(fl_str role, fl_value content, fl_arena *arena)
{
    fl_member members[] = {{FL_STR("role"), fl_text(role), NULL},
                           {FL_STR("content"), content, NULL}};
    return fl_map(fl_arena_copy(arena, members, sizeof members), 2);
}

static fl_str sharegpt_role(fl_str from)
{
    static const char *const roles[][2] = {
        {"user", "human user"},
        {"assistant", "gpt assistant chatgpt bard bing model function_call"},
        {"tool", "observation function tool"}};
    for (size_t i = 0; i < FL_COUNT(roles); i++)
        if (fl_str_word_index(roles[i][1], from) != FL_NONE)
            return fl_cstr(roles[i][0]);
    return from;
}

fl_value fl_unpack_list(const fl_value *value, fl_arena *arena)
{
    fl_value parsed;
    fl_error ignored;
    return !value ? fl_null()
           : value->kind == FL_TEXT &&
                   fl_json_parse(fl_value_str(value), arena, &parsed, NULL, &ignored) &&
                   parsed.kind == FL_LIST
               ? parsed
               : *value;
}

bool fl_chat_messages(const fl_value *row, const char *field, fl_arena *arena, fl_value *out,
                      fl_error *err)
{
    static const char *const usual[] = {"messages", "conversations", "conversation"};
    const fl_value *found = field ? fl_value_at(row, fl_cstr(field)) : NULL;
    for (size_t i = 0; !field && !found && i < FL_COUNT(usual); i++)
        found = fl_map_get(row, fl_cstr(usual[i]));
    fl_value given = fl_unpack_list(found, arena);
    fl_str instruction = fl_message_text(row, "instruction"), input = fl_message_text(row, "input");
    bool is_alpaca = !field && !found && fl_map_get(row, FL_STR("instruction"));
    if (!is_alpaca && given.kind != FL_LIST)
        return fl_fail(err, FL_BAD_INPUT,
                       "the row has no list of messages in `%s`; name the field with --field",
                       field ? field : "messages");
    bool is_sharegpt = !is_alpaca && given.len > 0 && !fl_map_get(given.items, FL_STR("role")) &&
                       fl_map_get(given.items, FL_STR("from"));
    *out = given;
    if (!is_alpaca && !is_sharegpt)
        return true;

    FL_VEC(fl_value) turns = {0};
    if (fl_message_text(row, "system").len > 0 &&
        !(is_sharegpt && fl_str_is(fl_message_text(given.items, "from"), "system")))
        FL_ARENA_PUSH(arena, turns,
                      turn(FL_STR("system"), fl_text(fl_message_text(row, "system")), arena));
    for (size_t i = 0; is_sharegpt && i < given.len; i++) {
        const fl_value *value = fl_map_get(&given.items[i], FL_STR("value"));
        if (!value || fl_message_text(&given.items[i], "from").len == 0)
            return fl_fail(err, FL_BAD_INPUT, "turn %zu lacks `from` or `value`", i);
        FL_ARENA_PUSH(arena, turns,
                      turn(sharegpt_role(fl_message_text(&given.items[i], "from")), *value, arena));
    }
    if (is_alpaca) {
        fl_buf request = {0};
        fl_buf_str(&request, instruction);
        fl_buf_text(&request, instruction.len && input.len ? "\n\n" : "");
        fl_buf_str(&request, input);
        FL_ARENA_PUSH(arena, turns,
                      turn(FL_STR("user"), fl_text(fl_arena_take(arena, &request)), arena));
        const fl_value *answer = fl_map_get(row, FL_STR("output"));
        if (answer && answer->kind != FL_NULL)
            FL_ARENA_PUSH(arena, turns, turn(FL_STR("assistant"), *answer, arena));
    }
    *out = fl_list(turns.items, turns.count);
    return true;
}
