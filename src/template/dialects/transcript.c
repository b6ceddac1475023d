#include "template/dialects/transcript.h"

#include "base/unicode.h"

/* As `transformers` does: no null keys, and the reasoning under both of its usual names. The role
 * is copied to `*roles`, since its address is how a rendering tells the turn. */
static fl_value prepare_turn(const fl_value *turn, char **roles, fl_arena *arena)
{
    static const char *const reasoning_keys[] = {"reasoning_content", "thinking", "reasoning"};
    fl_member *members = FL_ARENA_ARRAY(arena, fl_member, turn->len + 1);
    if (fl_is_plain_turn(turn)) {
        memcpy(members, turn->members, 2 * sizeof *members);
        fl_value *role = &members[!fl_str_is(members->key, "role")].value;
        role->text = memcpy(*roles, role->text, role->len);
        *roles += role->len + 1;
        return fl_map(members, 2);
    }
    size_t count = 1;
    for (size_t i = 0; i < turn->len; i++) {
        fl_member member = turn->members[i];
        if (member.value.kind == FL_TEXT && fl_str_is(member.key, "role"))
            member.value.text = memcpy(*roles, member.value.text, member.value.len);
        if (member.value.kind != FL_NULL)
            members[count++] = member;
    }
    *roles += fl_message_text(turn, "role").len + 1;
    fl_value prepared = fl_map(members + 1, count - 1);
    const fl_value *reasoning = NULL;
    for (size_t i = 0; !reasoning && i < FL_COUNT(reasoning_keys); i++)
        reasoning = fl_map_get(&prepared, fl_cstr(reasoning_keys[i]));
    if (!reasoning)
        return prepared;
    /* `thinking` comes first, which shows where a template prints the whole turn. */
    const fl_value *thinking = fl_map_get(&prepared, FL_STR("thinking"));
    fl_value first = *reasoning;
    members[0] = (fl_member){FL_STR("thinking"), thinking ? *thinking : first, NULL};
    size_t kept = 1;
    for (size_t i = 1; i < count; i++)
        if (!fl_str_is(members[i].key, "thinking"))
            members[kept++] = members[i];
    prepared = fl_map(members, kept);
    return fl_map_with(&prepared, FL_STR("reasoning_content"), first, arena);
}

static void add_variables(fl_transcriber *transcriber, fl_value map)
{
    for (size_t i = 0; i < map.len; i++)
        transcriber->variables[transcriber->variable_count++] = map.members[i];
}

void fl_transcriber_load(fl_transcriber *transcriber, const fl_conversation *conversation,
                         fl_value defaults)
{
    fl_arena *arena = transcriber->arena;
    const fl_value *given = conversation->messages.items;
    size_t count = transcriber->count = conversation->messages.len, bytes = count;
    for (size_t i = 0; i < count; i++)
        bytes += fl_message_text(&given[i], "role").len;
    char *roles = fl_arena_alloc(arena, bytes);
    fl_value *turns = FL_ARENA_ARRAY(arena, fl_value, count);
    transcriber->turns = turns;
    transcriber->roles = FL_ARENA_ARRAY(arena, const char *, count);
    for (size_t i = 0; i < count; i++) {
        transcriber->roles[i] = roles;
        turns[i] = prepare_turn(&given[i], &roles, arena);
    }
    fl_member fixed[] = {{.key = FL_STR("messages")},
                         {.key = FL_STR("add_generation_prompt")},
                         {FL_STR("tools"), conversation->tools, NULL},
                         {FL_STR("documents"), conversation->documents, NULL}};
    transcriber->variable_count = 0;
    transcriber->variables = FL_ARENA_ARRAY(
        arena, fl_member, FL_COUNT(fixed) + conversation->variables.len + defaults.len);
    /* Of two with one name, the first counts. */
    add_variables(transcriber, fl_map(fixed, FL_COUNT(fixed)));
    add_variables(transcriber, conversation->variables);
    add_variables(transcriber, defaults);
}

/* FL_NONE for a turn that the template made up. */
static size_t turn_with(const fl_transcriber *transcriber, size_t count, const char *role)
{
    size_t low = 0;
    for (size_t high = count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if ((uintptr_t)transcriber->roles[middle] < (uintptr_t)role)
            low = middle + 1;
        else
            high = middle;
    }
    return low < count && transcriber->roles[low] == role ? low : FL_NONE;
}

bool fl_transcribe(fl_transcriber *transcriber, size_t count, bool generation_prompt,
                   fl_transcript *out, fl_error *err)
{
    fl_value variables = fl_map(transcriber->variables, transcriber->variable_count);
    fl_render_input input = transcriber->settings;
    input.row = &variables;
    transcriber->variables[0].value = fl_list(transcriber->turns, count);
    transcriber->variables[1].value = fl_bool(generation_prompt);
    if (!fl_render(transcriber->renderer, transcriber->template, &input, &out->rendering, err))
        return false;
    fl_turn_starts starts = out->rendering.turns;
    out->extents = fl_arena_zero(transcriber->arena, count, sizeof *out->extents);
    out->passages.items = FL_ARENA_ARRAY(transcriber->arena, fl_passage, starts.count + 1);
    out->passages.count = out->passages.capacity = starts.count + 1;
    for (size_t i = 0; i <= starts.count; i++) {
        fl_passage passage = {
            i > 0 ? starts.items[i - 1].start : 0,
            i < starts.count ? starts.items[i].start : (uint32_t)out->rendering.text.len,
            i > 0 ? turn_with(transcriber, count, starts.items[i - 1].role) : FL_NONE};
        out->passages.items[i] = passage;
        if (passage.turn != FL_NONE)
            out->extents[passage.turn] =
                (fl_span){fl_has_passage(out, passage.turn) ? out->extents[passage.turn].start
                                                            : passage.start,
                          passage.end};
    }
    return true;
}

fl_str fl_turn_answer(const fl_value *turn, fl_str *reasoning)
{
    static const char opening[] = "<think>", closing[] = "</think>";
    fl_value parts = fl_message_list(turn, "content");
    fl_str text = fl_strip(parts.len ? fl_message_text(&parts.items[parts.len - 1], "text")
                                     : fl_message_text(turn, "content"));
    size_t end =
        fl_is_turn_of(turn, "assistant") ? fl_str_find(text, fl_cstr(closing), 0) : FL_NONE;
    *reasoning = FL_STR("");
    if (end == FL_NONE)
        return text;
    *reasoning = fl_strip(
        fl_str_slice(text, fl_str_starts(text, fl_cstr(opening)) ? strlen(opening) : 0, end));
    return fl_strip(fl_str_from(text, end + strlen(closing)));
}
