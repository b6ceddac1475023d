#include "template/dialects/loss_mask.h"

#include "base/unicode.h"
#include "template/dialects/remarks.h"

#define MARK_IT "{% generation %} in the template would make it certain"
#define NO_END                                                                                \
    "the template puts no end token after an assistant's turn, so nothing there teaches the " \
    "model to stop"

/* A piece of the template's own text, once it has been rendered for this chat. */
typedef struct {
    fl_str text;
    bool is_known;
} known_text;

typedef struct {
    fl_transcriber *chat;
    fl_transcript *whole;
    fl_str text;
    const fl_mask_options *options;
    fl_remarks *remarks;
    known_text after_user, after_tool;
    known_text after_call;      /* what ends the text of a chat that stops at a call */
    FL_VEC(fl_passage) answers; /* the bytes that the assistant generates, in order */
} masker;

static void remark(masker *m, const char *text)
{
    fl_remark(m->remarks, m->chat->arena, text);
}

static bool is_role(const masker *m, size_t turn, const char *role)
{
    return turn < m->chat->count && fl_is_turn_of(&m->chat->turns[turn], role);
}

/* How much of `part` opens `text`. Short of the whole, it stops between words or markers: the
 * `<t` that <think> shares with <tool_call> is no match. */
static size_t shared_length(fl_str part, fl_str text)
{
    size_t length = 0;
    while (length < part.len && length < text.len && part.ptr[length] == text.ptr[length])
        length++;
    while (length > 0 && length < part.len && !fl_is_space(part.ptr[length - 1]) &&
           !strchr(">]:", part.ptr[length - 1]) && !fl_is_space(part.ptr[length]) &&
           !strchr("<[", part.ptr[length]))
        length--;
    return length;
}

static size_t skip_space(fl_str text, size_t at)
{
    while (at < text.len && fl_is_space(text.ptr[at]))
        at++;
    return at;
}

/* The end of a marker such as <|user|> that only white space parts from `from`; else `from`. */
static size_t skip_marker(fl_str text, size_t from)
{
    size_t at = skip_space(text, from);
    if (at == text.len || text.ptr[at] != '<')
        return from;
    while (at < text.len && text.ptr[at] != '>' && !fl_is_space(text.ptr[at]))
        at++;
    return at < text.len && text.ptr[at] == '>' ? at + 1 : from;
}

/* The marker that ends the text; empty if none does. */
static fl_str last_marker(fl_str text)
{
    const char *start = memrchr(text.ptr, '<', text.len);
    size_t at = start ? (size_t)(start - text.ptr) : text.len;
    return fl_str_from(text, skip_marker(text, at) == text.len ? at : text.len);
}

/* A template may refuse a part of a conversation, which is no fault of the row. */
static bool try_turns(fl_transcriber *chat, size_t count, bool generation_prompt,
                      fl_transcript *out)
{
    fl_error refused;
    return count > 0 && fl_transcribe(chat, count, generation_prompt, out, &refused);
}

/* What follows the last turn that the template's loop printed; empty if it printed none. */
static fl_str after_turns(const fl_transcript *transcript)
{
    for (size_t i = transcript->passages.count; i-- > 0;)
        if (transcript->passages.items[i].turn != FL_NONE)
            return fl_str_from(transcript->rendering.text, transcript->passages.items[i].end);
    return FL_STR("");
}

static bool study_sample(fl_transcriber *chat, fl_str word, fl_turn_form *out)
{
    fl_transcript sample;
    if (!try_turns(chat, 3, false, &sample))
        return false;
    fl_str answer = fl_turn_text(&sample, 1);
    if (fl_str_find(answer, word, 0) == FL_NONE)
        return false;
    if (fl_str_ends(fl_strip_end(answer), word)) {
        fl_str next = fl_arena_str(chat->arena, fl_turn_text(&sample, 2));
        next.len = skip_marker(next, 0);
        out->ending = next.len && try_turns(chat, 2, false, &sample) &&
                              fl_str_starts(after_turns(&sample), next)
                          ? FL_ENDS_LATE
                          : FL_ENDS_AT_MARKER;
    }
    if (try_turns(chat, 1, true, &sample))
        out->prompt = fl_arena_str(chat->arena, after_turns(&sample));
    return true;
}

fl_turn_form fl_find_turn_form(fl_transcriber *transcriber, fl_value defaults)
{
    const fl_str word = FL_STR("Sample");
    const fl_member members[] = {{FL_STR("type"), fl_text(FL_STR("text")), NULL},
                                 {FL_STR("text"), fl_text(word), NULL}};
    /* Some templates take only a list of parts. */
    const fl_value part = fl_map(members, FL_COUNT(members)),
                   contents[] = {fl_text(word), fl_list(&part, 1)};
    fl_turn_form form = {FL_STR(""), FL_ENDS_ITSELF};
    for (size_t i = 0; i < FL_COUNT(contents); i++) {
        fl_value turns[3];
        for (size_t k = 0; k < FL_COUNT(turns); k++)
            turns[k] =
                fl_message(fl_cstr(k == 1 ? "assistant" : "user"), contents[i], transcriber->arena);
        fl_transcriber_load(transcriber, &(fl_conversation){.messages = fl_list(turns, 3)},
                            defaults);
        if (study_sample(transcriber, word, &form))
            break;
    }
    return form;
}

/* The generation prompt for the turn that starts at `start`. It is rendered once after a user and
 * once after a tool, so that time grows no faster than the chat. */
static fl_str prompt_for(masker *m, size_t turn, size_t start)
{
    bool follows_tool = is_role(m, turn - 1, "tool");
    known_text once = {0}, *prompt = follows_tool ? &m->after_tool : &m->after_user;
    if (!follows_tool && !is_role(m, turn - 1, "user"))
        return prompt->is_known ? prompt->text : m->options->form.prompt;
    /* The question may have been held back, to be printed with its answer. */
    if (!follows_tool && !fl_has_passage(m->whole, turn - 1))
        prompt = &once;
    if (prompt->is_known)
        return prompt->text;
    fl_transcript opening;
    if (!try_turns(m->chat, turn, true, &opening))
        return m->options->form.prompt;
    fl_str text = fl_str_starts(opening.rendering.text, fl_str_slice(m->text, 0, start))
                      ? fl_str_from(opening.rendering.text, start)
                      : after_turns(&opening);
    *prompt = (known_text){fl_arena_str(m->chat->arena, text), true};
    return prompt->text;
}

/* How much of a turn is the prompt. They may be indented differently. As in TRL's templates, a
 * thought that opens otherwise than the prompt's is the assistant's own. */
static size_t opening_of(fl_str turn, fl_str prompt)
{
    const fl_str thought = FL_STR("<think>"), wanted = fl_strip_start(prompt);
    size_t spaces = skip_space(turn, 0), words = shared_length(wanted, fl_str_from(turn, spaces));
    if (words < wanted.len && fl_str_ends(fl_str_slice(wanted, 0, words), thought))
        return spaces + words - thought.len;
    return words ? spaces + words : shared_length(prompt, turn);
}

static size_t answer_start(masker *m, size_t turn, fl_str *prompt)
{
    size_t start = m->whole->extents[turn].start;
    *prompt = prompt_for(m, turn, start);
    fl_str own = fl_turn_text(m->whole, turn), usual = m->options->form.prompt;
    size_t length = opening_of(own, *prompt);
    if (length == 0 && fl_str_starts(own, usual))
        length = usual.len;
    if (length == 0 && fl_strip(*prompt).len > 0 && is_role(m, turn - 1, "user"))
        remark(m, "an assistant's turn does not open as the generation prompt does, so the "
                  "loss mask takes in its opening too; " MARK_IT);
    return start + length;
}

/* A call may end with the token that opens its result: some templates print that while the result
 * is still to come, and the model stops there. */
static size_t call_end(masker *m, fl_passage passage)
{
    known_text *stop = &m->after_call;
    fl_transcript opening;
    if (!stop->is_known && try_turns(m->chat, passage.turn + 1, false, &opening))
        stop->text = fl_arena_str(m->chat->arena, last_marker(opening.rendering.text));
    stop->is_known = true;
    bool follows =
        stop->text.len > 0 && fl_str_starts(fl_str_from(m->text, passage.end), stop->text);
    return passage.end + (follows ? stop->text.len : 0);
}

static size_t answer_end(masker *m, fl_passage passage, fl_str prompt)
{
    const fl_mask_options *options = m->options;
    size_t end = passage.end;
    bool is_interrupted =
        end < m->whole->extents[passage.turn].end ||
        (is_role(m, passage.turn + 1, "tool") && fl_has_passage(m->whole, passage.turn + 1) &&
         m->whole->extents[passage.turn + 1].start < end);
    if (is_interrupted ||
        (is_role(m, passage.turn + 1, "tool") && options->form.ending == FL_ENDS_ITSELF))
        return call_end(m, passage);
    bool is_last = passage.turn + 1 == m->chat->count && !options->generation_prompt;
    if (is_last) {
        /* Some templates add the generation prompt unasked. */
        fl_str rest = fl_str_from(m->text, end);
        end = m->text.len - (fl_str_ends(rest, prompt) ? prompt.len : 0);
    } else if (options->form.ending != FL_ENDS_ITSELF) {
        end = skip_marker(m->text, end);
        if (options->form.ending == FL_ENDS_LATE && end > passage.end)
            end = skip_space(m->text, end);
    }
    if (options->form.ending != FL_ENDS_ITSELF && !(is_last && options->adds_end) &&
        fl_strip(fl_str_slice(m->text, passage.end, end)).len == 0)
        remark(m, is_last ? NO_END "; --add-eos adds one" : NO_END);
    return end;
}

static void add_answer(masker *m, size_t start, size_t end, size_t turn)
{
    size_t done = m->answers.count ? m->answers.items[m->answers.count - 1].end : 0;
    if (FL_MAX(start, done) < end)
        FL_ARENA_PUSH(m->chat->arena, m->answers,
                      (fl_passage){(uint32_t)FL_MAX(start, done), (uint32_t)end, turn});
}

/* Whether a tool's result that has no passage is printed by the turn before it. */
static bool holds_result(const masker *m, size_t turn)
{
    fl_str unused, result = is_role(m, turn + 1, "tool") && !fl_has_passage(m->whole, turn + 1)
                                ? fl_turn_answer(&m->chat->turns[turn + 1], &unused)
                                : FL_STR("");
    return result.len > 0 && fl_str_find(fl_turn_text(m->whole, turn), result, 0) != FL_NONE;
}

static void follow_passages(masker *m)
{
    fl_str prompt = FL_STR("");
    for (size_t i = 0; i < m->whole->passages.count; i++) {
        fl_passage passage = m->whole->passages.items[i];
        if (!is_role(m, passage.turn, "assistant"))
            continue;
        bool is_first = passage.start == m->whole->extents[passage.turn].start;
        size_t start = is_first ? answer_start(m, passage.turn, &prompt) : passage.start;
        add_answer(m, start, answer_end(m, passage, prompt), passage.turn);
        if (is_first && holds_result(m, passage.turn))
            remark(m, "the template seems to print a tool's result inside the assistant's turn, "
                      "and the loss mask takes it in; " MARK_IT);
    }
}

/* Where the turn ends, when the text up to it is not how the whole chat starts. */
static bool search_for_end(masker *m, size_t turn, size_t from, size_t *start, size_t *end)
{
    fl_str unused, answer = fl_turn_answer(&m->chat->turns[turn], &unused),
                   asked = turn ? fl_turn_answer(&m->chat->turns[turn - 1], &unused) : FL_STR("");
    size_t question = *start == FL_NONE ? fl_str_find(m->text, asked, from) : FL_NONE,
           found = fl_str_find(m->text, answer,
                               *start != FL_NONE     ? *start
                               : question != FL_NONE ? question + asked.len
                                                     : from);
    if (answer.len == 0 || found == FL_NONE ||
        fl_message_list(&m->chat->turns[turn], "tool_calls").len > 0)
        return false;
    *start = *start == FL_NONE ? found : *start;
    *end = skip_space(m->text, skip_marker(m->text, found + answer.len));
    remark(m, "the template rewrites earlier turns, so the loss mask was placed by finding each "
              "answer's text; " MARK_IT);
    return true;
}

/* The length of the opening turns' text, if the whole starts with it; else FL_NONE. */
static size_t opening_length(masker *m, size_t count, bool generation_prompt)
{
    fl_transcript opening;
    return try_turns(m->chat, count, generation_prompt, &opening) &&
                   fl_str_starts(m->text, opening.rendering.text)
               ? opening.rendering.text.len
               : FL_NONE;
}

/* For a template that gathers its text before printing it: a turn is what it adds to the turns
 * before it and the generation prompt. This takes two renderings for each. */
static bool compare_openings(masker *m, fl_error *err)
{
    for (size_t turn = 0, done = 0; turn < m->chat->count; turn++) {
        if (!is_role(m, turn, "assistant"))
            continue;
        size_t start = opening_length(m, turn, true), end = opening_length(m, turn + 1, false);
        start = start >= done ? start : FL_NONE;
        if ((start == FL_NONE || end == FL_NONE || end < start) &&
            !search_for_end(m, turn, done, &start, &end))
            return fl_fail(err, FL_BAD_INPUT,
                           "the template rewrites earlier turns, and turn %zu cannot be found in "
                           "its output, so no loss mask can be derived; mark the assistant's text "
                           "with {%% generation %%}",
                           turn);
        add_answer(m, start, done = end, turn);
    }
    return true;
}

/* Whether the template's loop printed each of the assistant's turns that says anything. One that
 * follows another may have been joined to it. */
static bool has_all_passages(const masker *m)
{
    for (size_t turn = 0; turn < m->chat->count; turn++) {
        const fl_value *message = &m->chat->turns[turn];
        if (!fl_has_passage(m->whole, turn) && is_role(m, turn, "assistant") &&
            !is_role(m, turn - 1, "assistant") &&
            (fl_holds_something(fl_map_get(message, FL_STR("content"))) ||
             fl_message_list(message, "tool_calls").len > 0))
            return false;
    }
    return true;
}

static size_t next_answer(const masker *m, size_t turn)
{
    while (turn < m->chat->count && !is_role(m, turn, "assistant"))
        turn++;
    return turn;
}

/* Each {% generation %} block is of the turn that printed it, or failing that of the next in order.
 * False if that leaves blocks or turns over. */
static bool follow_generations(masker *m)
{
    fl_spans blocks = m->whole->rendering.generations;
    bool has_passages = has_all_passages(m), is_placed = true;
    size_t at = 0, next = next_answer(m, 0);
    for (size_t i = 0; i < blocks.count; i++) {
        if (has_passages && blocks.items[i].start == blocks.items[i].end)
            continue;
        while (at + 1 < m->whole->passages.count &&
               m->whole->passages.items[at].end <= blocks.items[i].start)
            at++;
        size_t turn = has_passages ? m->whole->passages.items[at].turn : next;
        /* An end token may be marked where the next turn begins. */
        if (!is_role(m, turn, "assistant") && has_passages && m->answers.count > 0)
            turn = m->answers.items[m->answers.count - 1].turn;
        is_placed &= is_role(m, turn, "assistant");
        add_answer(m, blocks.items[i].start, blocks.items[i].end, turn);
        next = next_answer(m, next + 1);
    }
    return is_placed && (has_passages || next >= m->chat->count);
}

/* The template's own marks are followed, even where they stop just short of the end token. */
static void remark_on_unmarked_ends(masker *m)
{
    for (size_t i = 0; i < m->answers.count; i++) {
        fl_passage block = m->answers.items[i];
        if (!is_role(m, block.turn, "assistant") ||
            (i + 1 < m->answers.count && m->answers.items[i + 1].turn == block.turn))
            continue;
        size_t end = skip_marker(m->text, block.end);
        if (end > block.end && end <= m->whole->extents[block.turn].end &&
            last_marker(fl_strip_end(fl_str_slice(m->text, block.start, block.end))).len == 0)
            remark(m, "the template's {% generation %} ends before the token that ends the "
                      "turn, " FL_NO_STOP);
    }
}

static bool is_weightless(masker *m, size_t turn)
{
    double weight = turn < m->chat->count ? fl_turn_weight(&m->chat->turns[turn]) : 1;
    if (weight != 0 && weight != 1)
        remark(m, "a `weight` other than 0 counts as 1, since a label has no weight");
    return weight == 0;
}

/* By turn, whether the options and its weight let it carry loss. False if that is every answer. */
static bool choose_turns(masker *m, bool *chosen)
{
    const fl_mask_options *options = m->options;
    bool leaves_some = false, is_last = true;
    for (size_t turn = m->chat->count; turn-- > 0;) {
        bool is_answer = is_role(m, turn, "assistant"), is_all = options->train_on == FL_TRAIN_ALL;
        chosen[turn] = (is_all || (is_answer && turn >= options->examples_end &&
                                   (is_last || options->train_on != FL_TRAIN_LAST))) &&
                       !is_weightless(m, turn);
        leaves_some |= !chosen[turn] && (is_answer || is_all);
        is_last &= !is_answer;
        if (is_answer && is_role(m, turn + 1, "assistant") && chosen[turn] != chosen[turn + 1] &&
            fl_has_passage(m->whole, turn) && !fl_has_passage(m->whole, turn + 1))
            remark(m, "the template joins two of the assistant's turns, of which only one should "
                      "carry loss; the first decides for both");
        if (is_all && !is_answer && !chosen[turn] && !fl_has_passage(m->whole, turn))
            remark(m, "a turn with `weight` 0 still carries loss, since the template does not "
                      "print it apart from the rest");
    }
    return leaves_some;
}

/* Takes `gap` out of the last span, which runs to the end of the text. */
static void leave_out(fl_spans *spans, fl_passage gap, fl_arena *arena)
{
    fl_span *last = &spans->items[spans->count - 1],
            rest = {FL_MAX(gap.end, last->start), last->end};
    if (gap.start <= last->start) {
        *last = rest;
        return;
    }
    last->end = gap.start;
    FL_ARENA_PUSH(arena, *spans, rest);
}

static fl_spans all_but_unchosen(const masker *m, const bool *chosen)
{
    fl_spans spans = {0};
    FL_ARENA_PUSH(m->chat->arena, spans, (fl_span){0, (uint32_t)m->text.len});
    size_t answer = 0;
    uint32_t answered = 0;
    for (size_t i = 0; i < m->whole->passages.count; i++) {
        fl_passage passage = m->whole->passages.items[i];
        if (passage.turn != FL_NONE && !chosen[passage.turn] &&
            !is_role(m, passage.turn, "assistant")) {
            passage.start = FL_MIN(FL_MAX(passage.start, answered), passage.end);
            leave_out(&spans, passage, m->chat->arena);
        }
        for (; answer < m->answers.count && m->answers.items[answer].start < passage.end;
             answer++) {
            answered = m->answers.items[answer].end;
            if (!chosen[m->answers.items[answer].turn])
                leave_out(&spans, m->answers.items[answer], m->chat->arena);
        }
    }
    return spans;
}

bool fl_mask_loss(fl_transcriber *transcriber, fl_transcript *whole, const fl_mask_options *options,
                  fl_spans *trained, fl_remarks *remarks, fl_error *err)
{
    masker m = {transcriber, whole, whole->rendering.text, options, .remarks = remarks};
    bool *chosen = FL_ARENA_ARRAY(transcriber->arena, bool, transcriber->count);
    bool leaves_some = choose_turns(&m, chosen), is_all = options->train_on == FL_TRAIN_ALL;
    if (is_all && !leaves_some) {
        *trained = all_but_unchosen(&m, chosen);
        return true;
    }
    if (fl_template_marks_generation(transcriber->template)) {
        if (!follow_generations(&m) && leaves_some)
            return fl_fail(err, FL_BAD_INPUT,
                           "the template's {%% generation %%} blocks cannot be matched to the "
                           "assistant's turns, so none of them can be kept out of the loss");
        remark_on_unmarked_ends(&m);
    } else if (has_all_passages(&m)) {
        follow_passages(&m);
    } else if (!compare_openings(&m, err)) {
        return false;
    }
    *trained = is_all ? all_but_unchosen(&m, chosen) : (fl_spans){0};
    for (size_t i = 0; !is_all && i < m.answers.count; i++)
        if (!leaves_some || chosen[m.answers.items[i].turn])
            FL_ARENA_PUSH(transcriber->arena, *trained,
                          (fl_span){m.answers.items[i].start, m.answers.items[i].end});
    return true;
}
