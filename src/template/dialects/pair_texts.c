#include "template/dialects/pair_texts.h"

#include "template/dialects/remarks.h"

static void join_plain(const fl_pair *pair, fl_arena *arena, fl_pair_texts *out, fl_chatted *first)
{
    out->prompt = fl_value_str(&pair->prompt.messages);
    out->shared = out->prompt.len;
    for (size_t i = 0; i < pair->count; i++) {
        fl_buf whole = {0};
        fl_buf_str(&whole, out->prompt);
        fl_buf_str(&whole, fl_value_str(&pair->answers[i]));
        out->wholes[i] = fl_arena_take(arena, &whole);
    }
    *first = (fl_chatted){out->wholes[0], .remarks = pair->prompt.remarks};
    FL_ARENA_PUSH(arena, first->trained, (fl_span){0, (uint32_t)first->text.len});
}

static bool check_last_role(const fl_value *last, fl_error *err)
{
    fl_str role = fl_brief_name(fl_message_text(last, "role"));
    return fl_is_turn_of(last, "user") || fl_is_turn_of(last, "tool") ||
           fl_is_turn_of(last, "assistant") ||
           fl_fail(err, FL_BAD_INPUT,
                   "the prompt ends in a turn of the role `%.*s`, not of user, tool or assistant",
                   FL_STR_ARG(role));
}

static bool has_weightless_turn(const fl_value *turns)
{
    for (size_t i = 0; i < turns->len; i++)
        if (fl_turn_weight(&turns->items[i]) == 0)
            return true;
    return false;
}

bool fl_chat_apply_pair(fl_renderer *renderer, const fl_chat *chat, const fl_pair *pair,
                        const fl_chat_input *options, const fl_render_input *settings,
                        fl_arena *arena, fl_pair_texts *out, fl_chatted *first, fl_error *err)
{
    *out = (fl_pair_texts){pair->is_plain, .count = pair->count};
    if (pair->is_plain) {
        join_plain(pair, arena, out, first);
        return true;
    }
    const fl_value *last = &pair->prompt.messages.items[pair->prompt.messages.len - 1];
    if (!options->wants_mask && !check_last_role(last, err))
        return false;
    fl_chat_input input = *options;
    input.generation_prompt = false;
    input.wants_mask &= pair->count == 1;
    for (size_t i = 0; i < pair->count; i++) {
        input.conversation = fl_pair_conversation(pair, i, arena);
        if (i > 0)
            input.conversation.remarks = first->remarks;
        if (!fl_chat_apply(renderer, chat, &input, settings, arena, first, err))
            return pair->count == 2 &&
                   fl_context(err, "`%s`", fl_answer_field(FL_PREFERENCE_ROWS, i));
        out->wholes[i] = input.wants_mask ? first->text : fl_arena_str(arena, first->text);
        if (options->wants_mask && pair->count == 2 && has_weightless_turn(&pair->answers[i]))
            fl_remark(&first->remarks, arena,
                      "a `weight` of 0 has no effect in a preference, whose answers have no mask");
    }
    first->text = out->wholes[0];
    if (!fl_chat_open(renderer, chat, &pair->prompt,
                      !options->wants_mask && fl_is_turn_of(last, "assistant"), settings, arena,
                      &out->prompt, err))
        return fl_context(err, "the prompt alone");
    out->shared = out->prompt.len;
    for (size_t i = 0; i < pair->count; i++)
        out->shared = fl_shared_start(fl_str_slice(out->prompt, 0, out->shared), out->wholes[i]);
    return true;
}
