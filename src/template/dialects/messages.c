#include "template/dialects/messages.h"

#include "base/number.h"
#include "template/dialects/remarks.h"
#include "value/json.h"

/* One row with very many odd keys or roles does not get a remark for each. */
#define MOST_REMARKS 32

typedef FL_VEC(fl_value) value_list;

void fl_remark(fl_remarks *remarks, fl_arena *arena, const char *text)
{
    for (size_t i = 0; i < remarks->count; i++)
        if (strcmp(remarks->items[i], text) == 0)
            return;
    if (remarks->count < MOST_REMARKS)
        FL_ARENA_PUSH(arena, *remarks, text);
}

const fl_value *fl_function_of(const fl_value *tool)
{
    const fl_value *function = fl_map_get(tool, FL_STR("function"));
    return function && function->kind == FL_MAP ? function : tool;
}

bool fl_holds_something(const fl_value *value)
{
    return value && value->kind != FL_NULL && (value->kind < FL_TEXT || value->len > 0);
}

double fl_turn_weight(const fl_value *turn)
{
    const fl_value *given = fl_map_get(turn, FL_STR("weight"));
    if (!given || !fl_holds_something(given))
        return 1;
    double weight = given->kind <= FL_DOUBLE ? fl_value_real(given) : -1;
    return given->kind == FL_TEXT && !fl_parse_double(fl_value_str(given), &weight) ? -1 : weight;
}

static fl_value pair(fl_str key, fl_value value, fl_str second_key, fl_value second,
                     fl_arena *arena)
{
    fl_member members[] = {{key, value, NULL}, {second_key, second, NULL}};
    return fl_map(fl_arena_copy(arena, members, sizeof members), 2);
}

fl_value fl_message(fl_str role, fl_value content, fl_arena *arena)
{
    return pair(FL_STR("role"), fl_text(role), FL_STR("content"), content, arena);
}

/* NULL for null too, which is what a table holds where a row has nothing. */
static const fl_value *present(const fl_value *map, const char *key)
{
    const fl_value *value = fl_map_get(map, fl_cstr(key));
    return value && value->kind != FL_NULL ? value : NULL;
}

fl_value fl_unpack(const fl_value *value, fl_arena *arena)
{
    fl_value parsed;
    fl_error ignored;
    return value->kind == FL_TEXT &&
                   fl_json_parse(fl_value_str(value), arena, &parsed, NULL, &ignored) &&
                   (parsed.kind >= FL_LIST || parsed.kind == FL_NULL)
               ? parsed
               : *value;
}

/* A reader of cells takes the answer 48 for a number. */
static fl_value as_content(const fl_value *value, const char *spelling, fl_arena *arena)
{
    if (value->kind == FL_NULL || value->kind >= FL_TEXT)
        return *value;
    fl_buf text = {0};
    if (spelling)
        fl_buf_text(&text, spelling);
    else
        fl_value_print(value, &text);
    return fl_text(fl_arena_take(arena, &text));
}

fl_value fl_content_at(const fl_value *map, const char *key, fl_arena *arena)
{
    for (size_t i = 0; i < map->len; i++)
        if (fl_str_is(map->members[i].key, key))
            return as_content(&map->members[i].value, map->members[i].spelling, arena);
    return fl_null();
}

static fl_value wrapped(const fl_value *function, fl_arena *arena)
{
    return present(function, "name") && !present(function, "function")
               ? pair(FL_STR("type"), fl_text(FL_STR("function")), FL_STR("function"), *function,
                      arena)
               : *function;
}

static fl_value all_wrapped(fl_value functions, fl_arena *arena)
{
    fl_value *items = FL_ARENA_ARRAY(arena, fl_value, functions.len);
    for (size_t i = 0; i < functions.len; i++)
        items[i] = wrapped(&functions.items[i], arena);
    return fl_list(items, functions.len);
}

void fl_wrap_tools(fl_conversation *conversation, fl_arena *arena)
{
    conversation->tools =
        conversation->tools.len ? all_wrapped(conversation->tools, arena) : fl_null();
}

static fl_value *copy_items(fl_value list, fl_arena *arena)
{
    return fl_arena_copy(arena, list.items, list.len * sizeof *list.items);
}

static bool parse_call(fl_value *call, fl_arena *arena)
{
    const fl_value *function = fl_function_of(call), *text = present(function, "arguments");
    if (!text || text->kind != FL_TEXT)
        return false;
    fl_value arguments = text->len ? fl_unpack(text, arena) : fl_map(NULL, 0);
    if (arguments.kind != FL_MAP)
        return false;
    fl_value parsed = fl_map_with(function, FL_STR("arguments"), arguments, arena);
    *call = function == call ? parsed : fl_map_with(call, FL_STR("function"), parsed, arena);
    return true;
}

bool fl_parse_arguments(fl_conversation *conversation, fl_arena *arena)
{
    fl_value *turns = copy_items(conversation->messages, arena);
    bool found = false;
    for (size_t i = 0; i < conversation->messages.len; i++) {
        fl_value given = fl_message_list(&turns[i], "tool_calls");
        if (given.len == 0)
            continue;
        fl_value *calls = copy_items(given, arena);
        for (size_t k = 0; k < given.len; k++)
            found |= parse_call(&calls[k], arena);
        turns[i] = fl_map_with(&turns[i], FL_STR("tool_calls"), fl_list(calls, given.len), arena);
    }
    conversation->messages.items = turns;
    return found;
}

static fl_str sharegpt_role(fl_str from)
{
    static const char *const roles[][2] = {
        {"user", "human user"},
        {"assistant", "gpt assistant chatgpt bard bing model function_call"},
        {"tool", "observation function tool"},
        {"system", "system"}};
    for (size_t i = 0; i < FL_COUNT(roles); i++)
        if (fl_str_word_index(roles[i][1], from) != FL_NONE)
            return fl_cstr(roles[i][0]);
    return from;
}

static bool read_calls(const fl_value *value, fl_arena *arena, fl_value *out, fl_error *err)
{
    fl_value given = fl_unpack(value, arena),
             calls = given.kind == FL_LIST ? given : fl_list(&given, 1);
    bool ok = calls.len > 0;
    for (size_t i = 0; i < calls.len; i++)
        ok &= fl_message_text(fl_function_of(&calls.items[i]), "name").len > 0;
    *out = all_wrapped(calls, arena);
    return ok || fl_fail(err, FL_BAD_INPUT,
                         FL_NO_CALL_IN_VALUE ", as "
                                             "{\"name\": ..., \"arguments\": {...}}");
}

/* Its other keys, such as `weight`, stay. */
static bool read_sharegpt_turn(const fl_value *turn, fl_arena *arena, fl_value *out, fl_error *err)
{
    fl_str from = fl_message_text(turn, "from");
    fl_value content = fl_content_at(turn, "value", arena), calls;
    if (content.kind == FL_NULL && !present(turn, "tool_calls"))
        return fl_fail(err, FL_BAD_INPUT, FL_NO_VALUE);
    bool is_call = fl_str_is_nocase(from, "function_call");
    if (is_call && !read_calls(&content, arena, &calls, err))
        return false;
    fl_member *members = FL_ARENA_ARRAY(arena, fl_member, turn->len + 3);
    size_t count = 0;
    members[count++] = (fl_member){FL_STR("role"), fl_text(sharegpt_role(from)), NULL};
    members[count++] =
        (fl_member){FL_STR("content"),
                    is_call || content.kind == FL_NULL ? fl_text(FL_STR("")) : content, NULL};
    if (is_call)
        members[count++] = (fl_member){FL_STR("tool_calls"), calls, NULL};
    fl_value made = fl_map(members, count);
    for (const fl_member *member = turn->members; member < turn->members + turn->len; member++)
        if (member->value.kind != FL_NULL && !fl_str_is(member->key, "from") &&
            !fl_str_is(member->key, "value") && !fl_map_get(&made, member->key))
            members[count++] = *member;
    *out = fl_map(members, count);
    return true;
}

static bool is_sharegpt(const fl_value *turn)
{
    return !present(turn, "role") && fl_message_text(turn, "from").len > 0;
}

static bool read_sharegpt(fl_value given, fl_arena *arena, value_list *turns, fl_error *err)
{
    for (size_t i = 0; i < given.len; i++) {
        fl_value turn = given.items[i];
        if (is_sharegpt(&turn) ? !read_sharegpt_turn(&given.items[i], arena, &turn, err)
                               : !present(&turn, "role") &&
                                     !fl_fail(err, FL_BAD_INPUT, "it has no `role` or `from`"))
            return fl_context(err, "turn %zu", i);
        FL_ARENA_PUSH(arena, *turns, turn);
    }
    return true;
}

static bool read_alpaca(const fl_value *row, fl_arena *arena, value_list *turns, fl_error *err)
{
    static const char *const parts[] = {"instruction", "input"};
    fl_buf request = {0};
    for (size_t i = 0; i < FL_COUNT(parts); i++) {
        fl_value part = fl_content_at(row, parts[i], arena);
        if (!fl_holds_something(&part))
            continue;
        if (part.kind != FL_TEXT) {
            fl_buf_free(&request);
            return fl_fail(err, FL_BAD_INPUT, "`%s` is %s, not text; make it text with --set",
                           parts[i], fl_kind_name(part.kind));
        }
        fl_buf_text(&request, request.len ? "\n\n" : "");
        fl_buf_str(&request, fl_value_str(&part));
    }
    FL_ARENA_PUSH(arena, *turns,
                  fl_message(FL_STR("user"), fl_text(fl_arena_take(arena, &request)), arena));
    if (present(row, "output"))
        FL_ARENA_PUSH(arena, *turns,
                      fl_message(FL_STR("assistant"), fl_content_at(row, "output", arena), arena));
    return true;
}

/* A field that holds a list or a map, perhaps as JSON text. An empty cell gives null. */
static bool read_nested(const fl_value *row, const char *key, fl_kind kind, fl_arena *arena,
                        fl_value *out, fl_error *err)
{
    const fl_value *value = present(row, key);
    *out = value ? fl_unpack(value, arena) : fl_null();
    if (value && value->kind == FL_TEXT && !fl_holds_something(out))
        *out = fl_null();
    return out->kind == kind || out->kind == FL_NULL ||
           fl_fail(err, FL_BAD_INPUT,
                   "`%s` must be %s, or JSON text of one; if it is no part of the chat, add "
                   "--drop %s",
                   key, fl_kind_name(kind), key);
}

static bool read_history(const fl_value *row, fl_arena *arena, value_list *turns, fl_error *err)
{
    fl_value history;
    if (!read_nested(row, "history", FL_LIST, arena, &history, err))
        return false;
    for (size_t i = 0; i < history.len; i++) {
        const fl_value *exchange = &history.items[i];
        if (exchange->kind != FL_LIST || exchange->len != 2 || exchange->items[0].kind == FL_NULL ||
            exchange->items[1].kind == FL_NULL)
            return fl_fail(err, FL_BAD_INPUT, "item %zu of `history` is no [question, answer] pair",
                           i);
        for (size_t k = 0; k < 2; k++)
            FL_ARENA_PUSH(arena, *turns,
                          fl_message(fl_cstr(k ? "assistant" : "user"),
                                     as_content(&exchange->items[k], NULL, arena), arena));
    }
    return true;
}

/* ShareGPT's turns, or for none of those Alpaca's, after the row's `system` and `history`. */
static bool convert(const fl_value *row, fl_value given, fl_arena *arena, fl_conversation *out,
                    fl_error *err)
{
    value_list own = {0}, turns = {0};
    if (!(given.len ? read_sharegpt(given, arena, &own, err) : read_alpaca(row, arena, &own, err)))
        return false;
    fl_value system = fl_content_at(row, "system", arena);
    size_t next = own.count > 0 && fl_is_turn_of(own.items, "system");
    if (next || fl_holds_something(&system))
        FL_ARENA_PUSH(arena, turns,
                      next ? own.items[0] : fl_message(FL_STR("system"), system, arena));
    if (next && fl_holds_something(&system) &&
        !fl_str_eq(fl_message_text(row, "system"), fl_message_text(own.items, "content")))
        fl_remark(&out->remarks, arena, "the field `system` gives way to the chat's system turn");
    if (!read_history(row, arena, &turns, err))
        return false;
    for (; next < own.count; next++)
        FL_ARENA_PUSH(arena, turns, own.items[next]);
    out->messages = fl_list(turns.items, turns.count);
    fl_parse_arguments(out, arena);
    fl_wrap_tools(out, arena);
    return true;
}

/* Whether the text is what one of the turns says, as where a dataset repeats its prompt. */
static bool is_said(const fl_value *text, fl_value turns)
{
    for (size_t i = 0; text->kind == FL_TEXT && i < turns.len; i++)
        if (fl_str_eq(fl_value_str(text), fl_message_text(&turns.items[i], "content")))
            return true;
    return false;
}

static void remark_on_fields(const fl_value *row, const char *names, const char *field,
                             fl_arena *arena, fl_conversation *out)
{
    for (const fl_member *member = row->members; member < row->members + row->len; member++)
        if (member->value.kind != FL_NULL && !fl_str_is(member->key, field) &&
            fl_str_word_index(names, member->key) != FL_NONE &&
            fl_holds_something(&member->value) && !is_said(&member->value, out->messages))
            fl_remark(&out->remarks, arena,
                      fl_arena_format(arena, "the field `%.*s` is no part of the rendered chat",
                                      FL_STR_ARG(member->key)));
}

static bool check_turns(const fl_value *turns, const char *field, fl_error *err)
{
    if (turns->kind == FL_TEXT && fl_str_starts(fl_value_str(turns), FL_STR("[{")))
        return fl_fail(err, FL_BAD_INPUT,
                       "`%s` is text that is not JSON, as pandas writes a list to CSV; save the "
                       "rows as JSON Lines or Parquet",
                       field);
    if (turns->kind != FL_LIST)
        return fl_fail(err, FL_BAD_INPUT,
                       "the row has no list of messages in `%s`; name the field with --field",
                       field);
    for (size_t i = 0; i < turns->len; i++)
        if (turns->items[i].kind != FL_MAP)
            return fl_fail(err, FL_BAD_INPUT, "turn %zu is %s, and has no `role` and `content`", i,
                           fl_kind_name(turns->items[i].kind)) ||
                   fl_context(err, "`%s`", field);
    return turns->len > 0 ||
           fl_fail(err, FL_BAD_INPUT, "`%s` " FL_NO_TURNS "; leave such rows out with --where",
                   field);
}

static bool has_sharegpt(fl_value turns)
{
    for (size_t i = 0; i < turns.len; i++)
        if (is_sharegpt(&turns.items[i]))
            return true;
    return false;
}

bool fl_turns_read(fl_value given, const char *field, fl_arena *arena, fl_value *out, fl_error *err)
{
    value_list turns = {0};
    *out = given;
    if (!check_turns(&given, field, err))
        return false;
    if (!has_sharegpt(given))
        return true;
    if (!read_sharegpt(given, arena, &turns, err))
        return fl_context(err, "`%s`", field);
    fl_conversation converted = {.messages = fl_list(turns.items, turns.count)};
    fl_parse_arguments(&converted, arena);
    *out = converted.messages;
    return true;
}

const char *fl_turns_field(const fl_value *row)
{
    static const char *const usual[] = {"messages", "conversations", "conversation"};
    for (size_t i = 0; i < FL_COUNT(usual); i++)
        if (present(row, usual[i]))
            return usual[i];
    return NULL;
}

bool fl_is_alpaca(const fl_value *row)
{
    return present(row, "instruction") ||
           (fl_map_get(row, FL_STR("instruction")) && present(row, "input"));
}

/* Pairs are read as such only where the first rows say so; see fl_form_of. */
static bool refuse_pairs(const fl_value *row, bool has_turns, fl_error *err)
{
    if (present(row, "chosen") && present(row, "rejected"))
        return fl_fail(err, FL_BAD_INPUT,
                       "this row has `chosen` and `rejected`, where others are chats; keep one "
                       "kind with --where, and leave out the other's fields with --drop");
    return has_turns || !present(row, "prompt") || !present(row, "completion") ||
           fl_fail(err, FL_BAD_INPUT,
                   "this row has `prompt` and `completion`, where others are chats; make chats of "
                   "all with --to-messages");
}

/* Leaves `*out` null for an Alpaca row. */
static bool find_turns(const fl_value *row, const char **field, fl_arena *arena, fl_value *out,
                       fl_error *err)
{
    bool is_named = *field;
    *field = is_named ? *field : fl_turns_field(row);
    const fl_value *found = *field ? fl_value_at(row, fl_cstr(*field)) : NULL;
    bool is_alpaca = !*field && fl_is_alpaca(row);
    if (!is_named && !fl_str_is(FL_STR("messages"), *field) &&
        !refuse_pairs(row, found || is_alpaca, err))
        return false;
    *out = found ? fl_unpack(found, arena) : fl_null();
    return is_alpaca || check_turns(out, *field ? *field : "messages", err);
}

static bool read_conversation(const fl_value *row, const char *field, bool converts,
                              fl_arena *arena, fl_conversation *out, fl_error *err)
{
    *out = (fl_conversation){0};
    if (!find_turns(row, &field, arena, &out->messages, err) ||
        !read_nested(row, "chat_template_kwargs", FL_MAP, arena, &out->variables, err))
        return false;
    const fl_value *variables = &out->variables;
    if (!read_nested(present(variables, "tools") ? variables : row, "tools", FL_LIST, arena,
                     &out->tools, err) ||
        !read_nested(present(variables, "documents") ? variables : row, "documents", FL_LIST, arena,
                     &out->documents, err))
        return false;
    converts |= out->messages.len == 0 || has_sharegpt(out->messages);
    if (converts && !convert(row, out->messages, arena, out, err))
        return false;
    remark_on_fields(row,
                     converts ? FL_UNUSED_CHAT_FIELDS : FL_UNUSED_CHAT_FIELDS " system history",
                     field, arena, out);
    return true;
}

bool fl_conversation_read(const fl_value *row, const char *field, fl_arena *arena,
                          fl_conversation *out, fl_error *err)
{
    return read_conversation(row, field, false, arena, out, err);
}

bool fl_conversation_convert(const fl_value *row, const char *field, fl_arena *arena,
                             fl_conversation *out, fl_error *err)
{
    return read_conversation(row, field, true, arena, out, err);
}
