#include "template/dialects/omissions.h"

#include "base/unicode.h"
#include "template/dialects/remarks.h"

typedef enum {
    SYSTEM,
    USER,
    ASSISTANT,
    TOOL,
    OTHER,
    SPEAKER,
    REASONING,
    CALL,
    ARGUMENTS,
    PARTS
} part_kind;

static const char *const left_out[] = {
    [SYSTEM] = "the template leaves out a system turn",
    [USER] = "the template leaves out the text of a user's turn",
    [ASSISTANT] = "the template leaves out the text of an assistant's turn",
    [TOOL] = "the template leaves out a tool's result",
    [OTHER] = "the template leaves out a turn whose role it does not know",
    [SPEAKER] = "the template leaves out a turn's `name`",
    [REASONING] = "the template leaves out a turn's reasoning",
    [CALL] = "the template leaves out some or all of a turn's `tool_calls`",
    [ARGUMENTS] = "the template leaves out a call's `arguments`",
    [PARTS] = "the template prints a list of content parts as Python would, not as its text"};

typedef struct {
    const fl_transcriber *chat;
    const fl_transcript *whole;
    fl_str text, source;
    fl_remarks *remarks;
    unsigned found; /* a bit for each part_kind; each is sought in vain only once */
    size_t reached; /* where the last part was found, among turns without a passage */
} inspector;

static void remark(inspector *in, const char *text)
{
    fl_remark(in->remarks, in->chat->arena, text);
}

static void remark_on(inspector *in, const char *before, fl_str name, const char *after)
{
    name = fl_brief_name(name);
    remark(in, fl_arena_format(in->chat->arena, "%s`%.*s`%s", before, FL_STR_ARG(name), after));
}

static void report(inspector *in, part_kind kind)
{
    in->found |= 1U << kind;
    remark(in, left_out[kind]);
}

/* The longest stretch that no escaping changes, as JSON's or HTML's would the rest. Only some
 * escape what is not ASCII. */
static fl_str plainest(fl_str part, bool is_ascii)
{
    fl_str best = FL_STR("");
    for (size_t start = 0, at = 0; at <= part.len; at++) {
        if (at < part.len &&
            (fl_is_letter(part.ptr[at]) || fl_is_digit(part.ptr[at]) || part.ptr[at] == ' ' ||
             part.ptr[at] == '_' || (!is_ascii && (unsigned char)part.ptr[at] >= 0x80)))
            continue;
        best = at - start > best.len ? fl_str_slice(part, start, at) : best;
        start = at + 1;
    }
    return fl_str_trim(best);
}

/* A part mostly stands just after its turn's opening, where a few tries find it in less time than
 * a search takes to prepare. */
static size_t find_early(fl_str text, fl_str part, size_t from)
{
    enum { TRIES = 8 };
    for (size_t i = 0; i < TRIES && part.len > 0; i++, from++) {
        from = fl_str_find(text, (fl_str){part.ptr, 1}, from);
        if (from == FL_NONE || fl_str_starts(fl_str_from(text, from), part))
            return from;
    }
    return fl_str_find(text, part, from);
}

static size_t find_part(fl_str text, fl_str part, size_t from)
{
    size_t at = find_early(text, part, from);
    if (at != FL_NONE)
        return at;
    fl_str plain = plainest(part, fl_str_find(text, FL_STR("\\u"), from) != FL_NONE);
    if (plain.len == 0)
        return fl_str_find(text, FL_STR("\\"), from);
    return plain.len < part.len ? fl_str_find(text, plain, from) : FL_NONE;
}

static bool has_part(fl_str text, fl_str part)
{
    return find_part(text, fl_strip(part), 0) != FL_NONE;
}

/* A template may move a turn, as the system's into a user's, so only an assistant's is known to be
 * in its own passage. */
static void seek(inspector *in, size_t turn, fl_str part, part_kind kind)
{
    part = fl_strip(part);
    if (part.len == 0 || in->found >> kind & 1)
        return;
    bool has_passage = fl_has_passage(in->whole, turn);
    if (has_passage && has_part(fl_turn_text(in->whole, turn), part))
        return;
    if (has_passage && fl_is_turn_of(&in->chat->turns[turn], "assistant")) {
        report(in, kind);
        return;
    }
    size_t at = find_part(in->text, part, in->reached);
    if (at != FL_NONE)
        in->reached = at;
    else if (!has_part(in->text, part))
        report(in, kind);
}

/* Content that is data, as a tool's result often is, is sought by its first key or its digits. */
static void inspect_data(inspector *in, size_t turn, const fl_value *data, part_kind role)
{
    if (data->kind == FL_MAP && data->len > 0) {
        fl_str text = fl_message_text(data, "text");
        seek(in, turn, text.len ? text : data->members->key, role);
    } else if (data->kind == FL_INT) {
        seek(in, turn, fl_cstr(fl_arena_format(in->chat->arena, "%" PRId64, data->integer)), role);
    }
}

static void inspect_parts(inspector *in, size_t turn, fl_value parts, part_kind role)
{
    for (size_t i = 0; i < parts.len; i++) {
        const fl_value *part = &parts.items[i];
        fl_str type = fl_message_text(part, "type"), text = fl_message_text(part, "text");
        if (fl_str_word_index("thinking reasoning", type) != FL_NONE)
            seek(in, turn, text.len ? text : fl_message_text(part, "thinking"), REASONING);
        else if (type.len > 0 && text.len == 0 && !fl_str_is(type, "text"))
            remark_on(in, "a content part of the type ", type,
                      " is not text, and gives at most a placeholder");
        else if (part->kind != FL_TEXT && type.len == 0 && text.len == 0)
            inspect_data(in, turn, part, role);
        else if (i + 1 < parts.len || part->kind == FL_TEXT)
            seek(in, turn, part->kind == FL_TEXT ? fl_value_str(part) : text, role);
    }
    if (parts.len > 0 && role != TOOL &&
        fl_str_find(fl_turn_text(in->whole, turn), FL_STR("'type': '"), 0) != FL_NONE)
        report(in, PARTS);
}

static bool has_null_member(const fl_value *map)
{
    for (size_t i = 0; map && map->kind == FL_MAP && i < map->len; i++)
        if (map->members[i].value.kind == FL_NULL)
            return true;
    return false;
}

static void inspect_arguments(inspector *in, size_t turn, const fl_value *arguments)
{
    if (arguments->kind == FL_TEXT) {
        fl_str given = fl_value_str(arguments), own = fl_turn_text(in->whole, turn);
        if (fl_str_find(own, given, 0) == FL_NONE &&
            fl_str_find(own, FL_STR("{\\\""), 0) != FL_NONE)
            remark(in, FL_ENCODED_AGAIN);
        else if (plainest(given, false).len > 0)
            seek(in, turn, given, ARGUMENTS);
    }
    if (has_null_member(arguments))
        remark(in, "a call's `arguments` have null keys, " FL_ADDED_BY_ARROW " for other "
                   "calls' keys; the template is given them");
    if (arguments->kind == FL_MAP && arguments->members->value.kind != FL_NULL)
        seek(in, turn, arguments->members->key, ARGUMENTS);
}

static void inspect_calls(inspector *in, size_t turn, const fl_value *calls)
{
    fl_str text = fl_has_passage(in->whole, turn) ? fl_turn_text(in->whole, turn) : in->text;
    for (size_t i = 0, at = 0; i < calls->len && !(in->found >> CALL & 1); i++) {
        const fl_value *function = calls->kind == FL_LIST ? fl_function_of(&calls->items[i]) : NULL,
                       *arguments = fl_map_get(function, FL_STR("arguments"));
        fl_str name = fl_message_text(function, "name");
        if (!function || (at = find_part(text, name, at)) == FL_NONE) {
            report(in, CALL);
            return;
        }
        at += name.len > 0;
        if (fl_holds_something(arguments))
            inspect_arguments(in, turn, arguments);
    }
}

/* Whether the template spells the name as an attribute or a key. */
static bool mentions(fl_str source, fl_str key)
{
    for (size_t at = 1; key.len && (at = fl_str_find(source, key, at)) != FL_NONE; at++) {
        size_t end = at + key.len;
        if (strchr(".'\"", source.ptr[at - 1]) && end < source.len &&
            !fl_is_letter(source.ptr[end]) && source.ptr[end] != '_')
            return true;
    }
    return false;
}

static void inspect_key(inspector *in, size_t turn, const fl_member *member, part_kind role)
{
    fl_str key = member->key;
    if (fl_str_is(key, "role") || !fl_holds_something(&member->value))
        return;
    bool is_text = member->value.kind == FL_TEXT;
    if (fl_str_is(key, "content"))
        inspect_data(in, turn, &member->value, role);
    else if (fl_str_is(key, "tool_calls") && member->value.kind >= FL_TEXT)
        inspect_calls(in, turn, &member->value);
    else if (fl_str_word_index("reasoning_content thinking reasoning", key) != FL_NONE && is_text)
        seek(in, turn, fl_value_str(&member->value), REASONING);
    /* Most templates mention `name`, but for a function's. */
    else if (fl_str_is(key, "name") && is_text && role != TOOL)
        seek(in, turn, fl_value_str(&member->value), SPEAKER);
    /* A result's place among the turns says which call it answers. */
    else if (fl_str_word_index("weight thinking reasoning tool_call_id", key) == FL_NONE &&
             !(role == TOOL && fl_str_is(key, "name")) && !mentions(in->source, key))
        remark_on(in, "a turn's key ", key,
                  member->value.kind < FL_TEXT
                      ? " changes neither the text nor the loss; `weight: 0` keeps a turn out of "
                        "the loss"
                      : " changes neither the text nor the loss");
}

/* The quick test, which nearly every turn passes: a usual role, and its whole text in its passage.
 * The text is sought from the passage's end, where less of the template's own text stands. */
static bool is_printed_whole(const inspector *in, size_t turn)
{
    enum { LONGEST_ENDING = 32 };
    const fl_value *message = &in->chat->turns[turn];
    if (!fl_is_plain_turn(message) ||
        !(fl_is_turn_of(message, "user") || fl_is_turn_of(message, "assistant") ||
          fl_is_turn_of(message, "system")))
        return false;
    fl_str text = fl_str_trim(fl_message_text(message, "content")),
           passage = fl_turn_text(in->whole, turn);
    if (text.len == 0 || text.len > passage.len)
        return false;
    size_t room = FL_MIN(passage.len - text.len, LONGEST_ENDING) + 1;
    const char *first = passage.ptr + passage.len - room, *last;
    for (; (last = memrchr(first, text.ptr[text.len - 1], room)); room = (size_t)(last - first))
        if (memcmp(last + 1 - text.len, text.ptr, text.len) == 0)
            return true;
    return false;
}

static void inspect_turn(inspector *in, size_t turn)
{
    static const char *const roles[] = {"system", "user", "assistant", "tool"};
    const fl_value *message = &in->chat->turns[turn];
    fl_str name = fl_message_text(message, "role"), reasoning;
    part_kind role = SYSTEM;
    while (role < OTHER && !fl_str_is(name, roles[role]))
        role++;
    if (role == OTHER && name.len == 0)
        remark(in, FL_NO_ROLE);
    else if (role == OTHER && (fl_str_word_index("developer ipython", name) == FL_NONE ||
                               !mentions(in->source, name)))
        remark_on(in, "the role ", name, " " FL_NO_KNOWN_ROLE);
    seek(in, turn, fl_turn_answer(message, &reasoning), role);
    seek(in, turn, reasoning, REASONING);
    inspect_parts(in, turn, fl_message_list(message, "content"), role);
    for (size_t i = 0; i < message->len; i++)
        inspect_key(in, turn, &message->members[i], role);
}

static bool reads_variable(const fl_template *template, fl_str name)
{
    const fl_name_use *use;
    for (size_t i = 0; (use = fl_template_name(template, i)); i++)
        if (fl_str_eq(use->name, name))
            return true;
    return false;
}

/* Whether a text that stands for the tool or the document is in the chat. */
static bool shows(inspector *in, const fl_value *item, const char *key, size_t *from)
{
    fl_str part = fl_strip(fl_message_text(item, key));
    size_t at = find_part(in->text, part, *from);
    *from = at == FL_NONE ? 0 : at;
    return at != FL_NONE || has_part(in->text, part);
}

static void inspect_tools(inspector *in, fl_value tools)
{
    bool are_shown = tools.len == 0 || reads_variable(in->chat->template, FL_STR("tools"));
    for (size_t i = 0, from = 0; are_shown && i < tools.len; i++) {
        const fl_value *function = fl_function_of(&tools.items[i]);
        are_shown = shows(in, function, "name", &from);
        if (has_null_member(fl_value_at(function, FL_STR("parameters.properties"))))
            remark(in, "a tool has null parameters, " FL_ADDED_BY_ARROW " for other tools' "
                       "parameters; store `tools` as JSON text");
    }
    if (!are_shown)
        remark(in, "the template leaves out the row's `tools`");
}

static void inspect_documents(inspector *in, fl_value documents)
{
    bool are_shown = documents.len == 0 || reads_variable(in->chat->template, FL_STR("documents"));
    for (size_t i = 0, from = 0; are_shown && i < documents.len; i++)
        are_shown = shows(in, &documents.items[i], "text", &from);
    if (!are_shown)
        remark(in, "the template leaves out the row's `documents`");
}

void fl_remark_on_omissions(const fl_transcriber *transcriber, const fl_transcript *whole,
                            const fl_conversation *conversation, fl_str source, fl_remarks *remarks)
{
    inspector in = {transcriber, whole, whole->rendering.text, source, .remarks = remarks};
    for (size_t turn = 0; turn < transcriber->count; turn++)
        if (!is_printed_whole(&in, turn))
            inspect_turn(&in, turn);
    inspect_tools(&in, conversation->tools);
    inspect_documents(&in, conversation->documents);
    for (size_t i = 0; i < conversation->variables.len; i++) {
        const fl_member *variable = &conversation->variables.members[i];
        if (variable->value.kind != FL_NULL &&
            (fl_str_is(variable->key, "messages") ||
             fl_str_is(variable->key, "add_generation_prompt") ||
             !reads_variable(transcriber->template, variable->key)))
            remark_on(&in, "", variable->key, " in `chat_template_kwargs` has no effect");
    }
}
