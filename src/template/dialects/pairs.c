#include "template/dialects/pairs.h"

#include "base/tables/among.h"
#include "base/utf8.h"
#include "value/compare.h"

static bool has_field(const fl_schema *schema, const char *name)
{
    return fl_schema_field(schema, fl_cstr(name), 0);
}

/* A column of nulls alone holds no chats. */
static bool has_values(const fl_schema *schema, const char *name)
{
    const fl_type *type = fl_schema_field(schema, fl_cstr(name), 0);
    return type && type->kind != FL_TYPE_NULL;
}

fl_row_form fl_form_of(const fl_schema *schema, const char *field)
{
    bool has_messages = has_values(schema, "messages"),
         has_completion = has_field(schema, "prompt") && has_values(schema, "completion"),
         has_preference = has_field(schema, "chosen") && has_field(schema, "rejected") &&
                          (has_values(schema, "chosen") || has_values(schema, "rejected"));
    if (field)
        return has_completion && strcmp(field, "completion") == 0               ? FL_COMPLETION_ROWS
               : has_preference && has_messages && strcmp(field, "chosen") == 0 ? FL_PREFERENCE_ROWS
                                                                                : FL_CHAT_ROWS;
    if (has_messages)
        return FL_CHAT_ROWS;
    if (has_preference)
        return FL_PREFERENCE_ROWS;
    return has_completion && !has_values(schema, "conversations") &&
                   !has_values(schema, "conversation") &&
                   !(has_values(schema, "instruction") && has_values(schema, "output"))
               ? FL_COMPLETION_ROWS
               : FL_CHAT_ROWS;
}

const char *fl_answer_field(fl_row_form form, size_t answer)
{
    static const char *const names[][2] = {
        [FL_COMPLETION_ROWS] = {"completion"}, [FL_PREFERENCE_ROWS] = {"chosen", "rejected"}};
    return names[form][answer];
}

size_t fl_shared_start(fl_str a, fl_str b)
{
    size_t at = 0;
    while (at < a.len && at < b.len && a.ptr[at] == b.ptr[at])
        at++;
    while (at > 0 && at < a.len && fl_utf8_continues(a.ptr[at]))
        at--;
    return at;
}

fl_value fl_without_fields(const fl_value *row, const char *names, fl_arena *arena)
{
    fl_member *members = FL_ARENA_ARRAY(arena, fl_member, row->len);
    size_t count = 0;
    for (size_t i = 0; i < row->len; i++)
        if (!fl_is_among(names, row->members[i].key))
            members[count++] = row->members[i];
    return fl_map(members, count);
}

static bool is_turn(const fl_value *value)
{
    return fl_message_text(value, "role").len > 0 || fl_message_text(value, "from").len > 0;
}

static fl_value one_turn(fl_value turn, fl_arena *arena)
{
    return fl_list(fl_arena_copy(arena, &turn, sizeof turn), 1);
}

/* Null, text or a list. Text stays text unless it is JSON for turns, which with `keeps_text` it
 * does too. */
static bool read_part(const fl_value *row, const char *field, bool keeps_text, fl_arena *arena,
                      fl_value *out, fl_error *err)
{
    *out = fl_content_at(row, field, arena);
    fl_str text = out->kind == FL_TEXT && !keeps_text ? fl_value_str(out) : FL_STR("");
    if (fl_str_starts(text, FL_STR("[{'role': ")) || fl_str_starts(text, FL_STR("[{'from': ")) ||
        (fl_str_starts(text, FL_STR("[{'content': ")) &&
         fl_str_find(text, FL_STR("'role': "), 0) != FL_NONE))
        return fl_turns_read(*out, field, arena, out, err);
    fl_value spelt = fl_str_starts(fl_str_trim(text), FL_STR("[")) ? fl_unpack(out, arena) : *out;
    if (spelt.kind == FL_LIST && spelt.len > 0 && is_turn(spelt.items))
        *out = spelt;
    else if (is_turn(out))
        *out = one_turn(*out, arena);
    return out->kind == FL_NULL || out->kind == FL_TEXT || out->kind == FL_LIST ||
           fl_fail(err, FL_BAD_INPUT, "`%s` is %s, not text or a list of messages", field,
                   fl_kind_name(out->kind));
}

static bool fail_to_find(const fl_value *row, const char *field, fl_error *err)
{
    return fl_fail(err, FL_BAD_INPUT, "`%s` is %s; leave such rows out with --where", field,
                   fl_map_get(row, fl_cstr(field)) ? "null" : "absent");
}

static bool are_equal(const fl_value *a, const fl_value *b)
{
    fl_buf keys[2] = {{0}};
    fl_value_key(a, &keys[0]);
    fl_value_key(b, &keys[1]);
    bool are = fl_str_eq(fl_buf_view(&keys[0]), fl_buf_view(&keys[1]));
    fl_buf_free(&keys[0]);
    fl_buf_free(&keys[1]);
    return are;
}

/* Up to the first character that differs, or else the last of the shorter. A space just before a
 * difference goes to the answers. */
static void take_shared_text(fl_pair *pair)
{
    fl_str chosen = fl_value_str(&pair->answers[0]), rejected = fl_value_str(&pair->answers[1]);
    size_t cut = fl_shared_start(chosen, rejected);
    if (cut > 0 && (cut == chosen.len || cut == rejected.len || chosen.ptr[cut - 1] == ' '))
        cut = fl_utf8_previous(chosen, cut);
    pair->prompt.messages = fl_text(fl_str_slice(chosen, 0, cut));
    pair->answers[0] = fl_text(fl_str_from(chosen, cut));
    pair->answers[1] = fl_text(fl_str_from(rejected, cut));
}

/* The same for turns. Returns how many it took. */
static size_t take_shared_turns(fl_value answers[2])
{
    size_t cut = 0;
    while (cut + 1 < FL_MIN(answers[0].len, answers[1].len) &&
           are_equal(&answers[0].items[cut], &answers[1].items[cut]))
        cut++;
    for (size_t i = 0; i < 2; i++)
        answers[i] = fl_list(answers[i].items + cut, answers[i].len - cut);
    return cut;
}

static void read_plain(const fl_value *row, fl_value prompt, fl_arena *arena, fl_pair *out)
{
    out->is_plain = true;
    out->prompt.messages = prompt;
    if (prompt.kind == FL_NULL)
        take_shared_text(out);
    if (prompt.kind == FL_NULL && out->prompt.messages.len == 0)
        fl_remark(&out->prompt.remarks, arena,
                  "there is no `prompt`, and the answers start with nothing in common; --rename "
                  "FIELD=prompt gives one");
    for (const fl_member *member = row->members; member < row->members + row->len; member++)
        if (fl_str_word_index("system history tools documents chat_template_kwargs question",
                              member->key) != FL_NONE &&
            fl_holds_something(&member->value) &&
            !(prompt.kind == FL_TEXT && fl_str_is(member->key, "question")))
            fl_remark(&out->prompt.remarks, arena,
                      fl_arena_format(arena,
                                      "plain text gets no template, so the field `%.*s` is no "
                                      "part of it",
                                      FL_STR_ARG(member->key)));
}

/* `given` are the answers as the row has them, and `prompt` may be null or text. */
static bool read_turns(const fl_value *row, fl_row_form form, fl_value prompt,
                       const fl_value given[2], fl_arena *arena, fl_pair *out, fl_error *err)
{
    for (size_t i = 0; i < out->count; i++) {
        if (given[i].kind == FL_TEXT)
            out->answers[i] = one_turn(fl_message(FL_STR("assistant"), given[i], arena), arena);
        else if (!fl_turns_read(given[i], fl_answer_field(form, i), arena, &out->answers[i], err))
            return false;
    }
    size_t shared = prompt.kind != FL_LIST && out->count == 2 ? take_shared_turns(out->answers) : 0;
    fl_value rest = fl_without_fields(
        row, out->count == 2 ? "messages chosen rejected" : "messages completion", arena);
    /* A text `prompt` stays beside shared turns, so that it is remarked on unless one says it. */
    const char *field = shared ? "chosen" : prompt.kind != FL_NULL ? "prompt" : NULL;
    if (shared)
        prompt = fl_list(given[0].items, shared);
    else if (prompt.kind == FL_TEXT)
        prompt = one_turn(fl_message(FL_STR("user"), prompt, arena), arena);
    if (field)
        rest = fl_map_with(&rest, fl_cstr(field), prompt, arena);
    else if (!fl_turns_field(&rest) && !fl_is_alpaca(&rest))
        return fl_fail(err, FL_BAD_INPUT,
                       "there is no `prompt`, and `chosen` and `rejected` start with no turn in "
                       "common; --rename FIELD=prompt gives one");
    if (!fl_conversation_read(&rest, field, arena, &out->prompt, err))
        return false;
    out->prompt.tools = out->prompt.tools.len ? out->prompt.tools : fl_null();
    return true;
}

bool fl_pair_read(const fl_value *row, fl_row_form form, fl_arena *arena, fl_pair *out,
                  fl_error *err)
{
    *out = (fl_pair){.count = form == FL_PREFERENCE_ROWS ? 2 : 1};
    fl_value prompt, given[2] = {{0}};
    if (!read_part(row, "prompt", false, arena, &prompt, err))
        return false;
    if (out->count == 1 && prompt.kind == FL_NULL)
        return fail_to_find(row, "prompt", err);
    /* LlamaFactory keeps a preference's prompt as it keeps a chat. */
    const char *turns = fl_turns_field(row);
    bool is_plain = prompt.kind == FL_TEXT || (prompt.kind == FL_NULL && !fl_is_alpaca(row) &&
                                               (!turns || strcmp(turns, "messages") == 0));
    for (size_t i = 0; i < out->count; i++) {
        const char *field = fl_answer_field(form, i);
        if (!read_part(row, field, is_plain && out->count == 1, arena, &given[i], err))
            return false;
        if (given[i].kind == FL_NULL)
            return fail_to_find(row, field, err);
        is_plain &= given[i].kind == FL_TEXT;
        out->answers[i] = given[i];
    }
    if (is_plain)
        read_plain(row, prompt, arena, out);
    return is_plain || read_turns(row, form, prompt, given, arena, out, err);
}

fl_conversation fl_pair_conversation(const fl_pair *pair, size_t answer, fl_arena *arena)
{
    fl_conversation whole = pair->prompt;
    const fl_value *parts[] = {&pair->prompt.messages, &pair->answers[answer]};
    fl_value *turns =
        FL_ARENA_ARRAY(arena, fl_value, pair->is_plain ? 2 : parts[0]->len + parts[1]->len);
    size_t count = 0;
    for (size_t i = 0; i < 2; i++) {
        if (pair->is_plain)
            turns[count++] = fl_message(fl_cstr(i ? "assistant" : "user"), *parts[i], arena);
        for (size_t k = 0; !pair->is_plain && k < parts[i]->len; k++)
            turns[count++] = parts[i]->items[k];
    }
    whole.messages = fl_list(turns, count);
    /* So that a remark on one answer does not overwrite one on the other. */
    whole.remarks.capacity = whole.remarks.count;
    return whole;
}

bool fl_pair_is_identical(const fl_pair *pair)
{
    return pair->count == 2 && are_equal(&pair->answers[0], &pair->answers[1]);
}
