#include "template/dialects/faults.h"

#include "base/unicode.h"
#include "template/dialects/remarks.h"
#include "value/json.h"

/* The name, and the meaning for several rows and for one. */
static const char *const kinds[FL_FAULT_KINDS][3] = {
    {"chat-malformed", "cannot be read as chats", "cannot be read as a chat"},
    {"chat-unknown-role", "have an unknown role", "has an unknown role"},
    {"chat-role-order", "have turns out of order", "has turns out of order"},
    {"chat-no-assistant", "have no assistant's turn", "has no assistant's turn"},
    {"chat-empty-turn", "have a blank turn", "has a blank turn"},
    {"chat-bad-tool-call", "have a bad tool call", "has a bad tool call"},
    {"pair-identical", "have two equal answers", "has two equal answers"},
};

typedef enum { USER, ASSISTANT, SYSTEM, TOOL, DEVELOPER, UNKNOWN } speaker;

typedef struct {
    fl_examined_chat *out;
    fl_arena *arena;
    size_t side;
    const char *answer;
} examiner;

/* What the turns before the one at hand have been. */
typedef struct {
    speaker last;
    bool last_calls, has_user;
    enum { NO_CALL, CALLED, ANSWERED } call;
} history;

const char *fl_fault_name(fl_fault_kind kind)
{
    return kinds[kind][0];
}

const char *fl_fault_meaning(fl_fault_kind kind, uint64_t rows)
{
    return kinds[kind][rows == 1 ? 2 : 1];
}

const char *fl_fault_describe(const fl_fault *fault, fl_arena *arena)
{
    if (fault->turn == FL_NONE)
        return fault->why;
    return fault->answer ? fl_arena_format(arena, "turn %zu, in `%s`: %s", fault->turn,
                                           fault->answer, fault->why)
                         : fl_arena_format(arena, "turn %zu: %s", fault->turn, fault->why);
}

static void add_fault(examiner *e, fl_fault_kind kind, size_t turn, const char *why)
{
    if (turn < fl_first_own_turn(e->out, e->side))
        return;
    e->out->kinds |= 1U << kind;
    FL_ARENA_PUSH(e->arena, e->out->faults,
                  (fl_fault){kind, turn, turn >= e->out->prompt_turns ? e->answer : NULL, why});
}

static const char *with_name(examiner *e, const char *before, fl_str name, const char *after)
{
    name = fl_brief_name(name);
    return fl_arena_format(e->arena, "%s`%.*s`%s", before, FL_STR_ARG(name), after);
}

static speaker speaker_of(fl_str role)
{
    static const char *const roles[] = {"user", "assistant", "system", "tool", "developer"};
    speaker who = USER;
    while (who < UNKNOWN && !fl_str_is(role, roles[who]))
        who++;
    return who == UNKNOWN && fl_str_is(role, "ipython") ? TOOL : who;
}

/* A part that is no text, such as an image, says something. */
static bool is_blank(const fl_value *content)
{
    if (!content || content->kind == FL_NULL)
        return true;
    if (content->kind == FL_TEXT)
        return fl_strip(fl_value_str(content)).len == 0;
    for (size_t i = 0; content->kind == FL_LIST && i < content->len; i++) {
        const fl_value *part = &content->items[i], *text = fl_map_get(part, FL_STR("text"));
        fl_str type = fl_message_text(part, "type");
        bool is_text = type.len ? fl_str_is(type, "text") : text != NULL;
        if (!is_blank(is_text ? text : part))
            return false;
    }
    return content->kind == FL_LIST;
}

static bool has_calls(const fl_value *turn)
{
    return !fl_is_plain_turn(turn) &&
           (fl_holds_something(fl_map_get(turn, FL_STR("tool_calls"))) ||
            fl_holds_something(fl_map_get(turn, FL_STR("function_call"))));
}

/* Many datasets write a call into the turn's text, as their model would. */
static bool spells_call(const fl_value *turn)
{
    static const char *const marks[] = {"<tool_call>", "<functioncall>",
                                        "<function=", "[TOOL_CALLS]", "<|python_tag|>"};
    fl_str text = fl_message_text(turn, "content");
    for (size_t i = 0; i < FL_COUNT(marks); i++)
        if (fl_str_find(text, fl_cstr(marks[i]), 0) != FL_NONE)
            return true;
    return false;
}

/* A row without `tools` may describe them in its system turn. */
static bool is_offered(fl_value tools, fl_str name)
{
    for (size_t i = 0; i < tools.len; i++)
        if (fl_str_eq(name, fl_message_text(fl_function_of(&tools.items[i]), "name")))
            return true;
    return tools.len == 0;
}

static const char *fault_of_call(examiner *e, const fl_value *call, fl_value tools)
{
    const fl_value *function = fl_function_of(call),
                   *text = fl_message_get(function, "arguments", FL_TEXT);
    fl_str name = fl_message_text(function, "name");
    fl_value parsed;
    fl_error ignored;
    if (name.len == 0)
        return "a call names no function";
    if (text && !fl_json_parse(fl_value_str(text), e->arena, &parsed, NULL, &ignored))
        return with_name(e, "the arguments of ", name, " are not JSON");
    return is_offered(tools, name) ? NULL
                                   : with_name(e, "", name, " is not among the row's `tools`");
}

static void examine_calls(examiner *e, const fl_conversation *chat, size_t turn)
{
    const fl_value *calls = fl_map_get(&chat->messages.items[turn], FL_STR("tool_calls"));
    if (!fl_holds_something(calls))
        return;
    const char *why = calls->kind == FL_LIST ? NULL : "`tool_calls` is no list";
    for (size_t i = 0; !why && i < calls->len; i++)
        why = fault_of_call(e, &calls->items[i], chat->tools);
    if (why)
        add_fault(e, FL_BAD_TOOL_CALL, turn, why);
}

static const char *fault_of_order(const history *past, size_t turn, speaker who, bool calls)
{
    if (who == SYSTEM && turn > 0)
        return "a system turn is not the first";
    if (who == DEVELOPER && past->has_user)
        return "a developer's turn comes after a user's";
    if (who == ASSISTANT && !past->has_user)
        return "the assistant speaks before any user";
    if (who == ASSISTANT && past->last == ASSISTANT && !calls && !past->last_calls)
        return "the assistant speaks twice in a row";
    return who == USER && past->last == USER ? "the user speaks twice in a row" : NULL;
}

static void examine_turn(examiner *e, const fl_conversation *chat, size_t turn, history *past)
{
    const fl_value *message = &chat->messages.items[turn];
    fl_str role = fl_message_text(message, "role");
    speaker who = speaker_of(role);
    bool calls = has_calls(message);
    const char *disorder = fault_of_order(past, turn, who, calls);
    if (who == UNKNOWN)
        add_fault(e, FL_UNKNOWN_ROLE, turn,
                  role.len ? with_name(e, "the role ", role, " " FL_NO_KNOWN_ROLE)
                           : "it has no `role`");
    if (disorder)
        add_fault(e, FL_ROLE_ORDER, turn, disorder);
    if (!calls && is_blank(fl_map_get(message, FL_STR("content"))))
        add_fault(e, FL_EMPTY_TURN, turn, "it is blank");
    if (calls)
        examine_calls(e, chat, turn);
    if (calls || (who == TOOL && past->last == ASSISTANT && spells_call(message - 1)))
        past->call = CALLED;
    if (who == TOOL && past->call == NO_CALL)
        add_fault(e, FL_BAD_TOOL_CALL, turn, "a tool's result has no call before it");
    else if (who == TOOL)
        past->call = ANSWERED;
    else if (who == USER && past->call == ANSWERED)
        past->call = NO_CALL;
    past->has_user |= who == USER;
    past->last = who;
    past->last_calls = calls;
}

static void examine_side(examiner *e, bool needs_answer)
{
    const fl_conversation *chat = &e->out->sides[e->side];
    history past = {.last = UNKNOWN};
    for (size_t turn = 0; turn < chat->messages.len; turn++) {
        examine_turn(e, chat, turn, &past);
        needs_answer &= past.last != ASSISTANT || turn < e->out->prompt_turns;
    }
    if (needs_answer)
        add_fault(e, FL_NO_ASSISTANT, FL_NONE,
                  e->answer ? with_name(e, "no turn of ", fl_cstr(e->answer), " is the assistant's")
                            : "no turn is the assistant's");
}

/* Where the answers hold the prompt, their cut is no concern of the row's. */
static void examine_plain(examiner *e, const fl_value *row, fl_row_form form)
{
    const char *fields[] = {"prompt", fl_answer_field(form, 0), fl_answer_field(form, 1)};
    for (size_t i = 0; i < FL_COUNT(fields) && fields[i]; i++) {
        const fl_value *text = fl_message_get(row, fields[i], FL_TEXT);
        if (text && is_blank(text))
            add_fault(e, FL_EMPTY_TURN, FL_NONE, with_name(e, "", fl_cstr(fields[i]), " is blank"));
    }
}

/* The reader refuses some rows for a fault that has a kind of its own. */
static void add_refusal(examiner *e, const fl_error *err)
{
    fl_fault_kind kind = strstr(err->message, FL_NO_CALL_IN_VALUE) ? FL_BAD_TOOL_CALL
                         : strstr(err->message, "` " FL_NO_TURNS)  ? FL_NO_ASSISTANT
                         : strstr(err->message, FL_NO_VALUE)       ? FL_EMPTY_TURN
                                                                   : FL_CHAT_MALFORMED;
    add_fault(e, kind, FL_NONE, fl_arena_str(e->arena, fl_cstr(err->message)).ptr);
}

static void examine_pair(examiner *e, const fl_value *row, const fl_pair *pair, fl_row_form form)
{
    fl_examined_chat *out = e->out;
    out->side_count = pair->count;
    out->is_plain = pair->is_plain;
    out->prompt_turns = pair->is_plain ? 1 : pair->prompt.messages.len;
    for (; e->side < pair->count; e->side++) {
        out->sides[e->side] = fl_pair_conversation(pair, e->side, e->arena);
        e->answer = fl_answer_field(form, e->side);
        if (!pair->is_plain)
            examine_side(e, true);
    }
    if (pair->is_plain)
        examine_plain(e, row, form);
    if (fl_pair_is_identical(pair))
        add_fault(e, FL_PAIR_IDENTICAL, FL_NONE, "`chosen` and `rejected` are the same");
}

fl_examined_chat fl_examine_chat(const fl_value *row, fl_chat_layout layout, fl_arena *arena)
{
    fl_examined_chat out = {0};
    examiner e = {&out, .arena = arena};
    fl_error err;
    fl_pair pair;
    bool is_chat = layout.form == FL_CHAT_ROWS;
    if (is_chat ? !fl_conversation_read(row, layout.field, arena, out.sides, &err)
                : !fl_pair_read(row, layout.form, arena, &pair, &err)) {
        add_refusal(&e, &err);
    } else if (is_chat) {
        out.side_count = 1;
        examine_side(&e, !layout.are_prompts);
    } else {
        examine_pair(&e, row, &pair, layout.form);
    }
    return out;
}
