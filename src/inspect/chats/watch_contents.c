/* What a chat's own values show: faults, roles, special tokens, arguments and null keys. */
#include "inspect/chats/watcher.h"

static const char *at_turn(fl_chat_watcher *watcher, size_t side, size_t turn, const char *why)
{
    const char *answer = turn >= watcher->row.chat.prompt_turns
                             ? fl_answer_field(watcher->setting->chats.layout.form, side)
                             : NULL;
    return fl_fault_describe(&(fl_fault){.turn = turn, answer, why}, &watcher->arena);
}

/* Counts each special token in the value, and returns the first, or the empty text. */
static fl_str find_specials(fl_chat_watcher *watcher, const fl_value *value)
{
    fl_str first = FL_STR(""), found;
    for (size_t at = 0;
         value->kind == FL_TEXT &&
         (found = fl_specials_find(watcher->setting->specials, fl_value_str(value), &at)).len;) {
        fl_tally_name(&watcher->tally, FL_SPECIAL_NAMES, found, 1);
        first = first.len ? first : found;
    }
    for (size_t i = 0; (value->kind == FL_LIST || value->kind == FL_MAP) && i < value->len; i++) {
        found = find_specials(watcher,
                              value->kind == FL_LIST ? &value->items[i] : &value->members[i].value);
        first = first.len ? first : found;
    }
    return first;
}

static void watch_specials(fl_chat_watcher *watcher, size_t side, size_t turn,
                           const fl_value *message)
{
    fl_str token = find_specials(watcher, message);
    fl_tally_line *first = token.len ? fl_watch_topic(watcher, FL_SPECIAL_TOKEN) : NULL;
    if (first)
        fl_give_example(
            watcher, first,
            at_turn(watcher, side, turn,
                    fl_arena_format(&watcher->arena, "it holds `%.*s`", FL_STR_ARG(token))));
}

/* With a template, what that makes of the text decides. */
static void watch_arguments(fl_chat_watcher *watcher, size_t side, size_t turn, fl_value calls)
{
    for (size_t i = 0; i < calls.len; i++) {
        const fl_value *text =
            fl_message_get(fl_function_of(&calls.items[i]), "arguments", FL_TEXT);
        fl_tally_line *first = NULL;
        if (text && fl_str_starts(fl_value_str(text), FL_STR("\"{")))
            first = fl_watch_topic(watcher, FL_STORED_TWICE);
        else if (text && !watcher->setting->renders &&
                 fl_unpack(text, &watcher->arena).kind == FL_MAP)
            fl_watch_topic(watcher, FL_TEXT_ARGUMENTS);
        if (first)
            fl_give_example(
                watcher, first,
                at_turn(watcher, side, turn, "they are JSON for a text, not an object"));
    }
}

static void watch_null_keys(fl_chat_watcher *watcher, fl_str field, const fl_value *function,
                            const char *path)
{
    const fl_value *map = fl_value_at(function, fl_cstr(path));
    for (size_t i = 0; map && map->kind == FL_MAP && i < map->len; i++) {
        if (map->members[i].value.kind != FL_NULL)
            continue;
        fl_tally_name(&watcher->tally, FL_NULL_FIELDS, field, 1);
        fl_tally_line *first = fl_watch_topic(watcher, FL_NULL_KEYS);
        if (first)
            fl_give_example(watcher, first,
                            fl_arena_format(&watcher->arena, "`%.*s` is null in the %s of `%.*s`",
                                            FL_STR_ARG(map->members[i].key),
                                            path[0] == 'a' ? "arguments" : "parameters",
                                            FL_STR_ARG(fl_message_text(function, "name"))));
        return;
    }
}

/* In the row as it was read, since a null inside JSON text is its author's own. */
static void watch_lists(fl_chat_watcher *watcher, const fl_member *field)
{
    for (size_t i = 0; field->value.kind == FL_LIST && i < field->value.len; i++) {
        const fl_value *item = &field->value.items[i];
        if (item->kind != FL_MAP)
            return;
        fl_value calls = fl_message_list(item, "tool_calls");
        if (fl_str_is(field->key, "tools"))
            watch_null_keys(watcher, field->key, fl_function_of(item), "parameters.properties");
        for (size_t k = 0; k < calls.len; k++)
            watch_null_keys(watcher, field->key, fl_function_of(&calls.items[k]), "arguments");
    }
}

void fl_watch_contents(fl_chat_watcher *watcher)
{
    const fl_examined_chat *chat = &watcher->row.chat;
    for (size_t i = 0; i < chat->faults.count; i++) {
        fl_tally_line *first = fl_watch_topic(watcher, (fl_topic)chat->faults.items[i].kind);
        if (first)
            fl_give_example(watcher, first,
                            fl_fault_describe(&chat->faults.items[i], &watcher->arena));
    }
    /* Plain text has no roles, and may well be a template's output. */
    for (size_t side = 0; !chat->is_plain && side < chat->side_count; side++) {
        fl_value turns = chat->sides[side].messages;
        for (size_t turn = fl_first_own_turn(chat, side); turn < turns.len; turn++) {
            const fl_value *message = &turns.items[turn];
            fl_tally_name(&watcher->tally, FL_ROLE_NAMES, fl_message_text(message, "role"), 1);
            if (watcher->setting->specials)
                watch_specials(watcher, side, turn, message);
            watch_arguments(watcher, side, turn, fl_message_list(message, "tool_calls"));
        }
    }
    for (size_t i = 0; chat->side_count > 0 && i < watcher->row.value.len; i++)
        watch_lists(watcher, &watcher->row.value.members[i]);
}
