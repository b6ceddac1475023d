#include "example/weights.h"

#include "template/dialects/transcript.h"

fl_weighted_turns fl_find_weighted_turns(const fl_schema *schema, const fl_value *row,
                                         const char *field, fl_arena *arena)
{
    fl_weighted_turns found = {0};
    fl_row_form form = fl_form_of(schema, field);
    field = form == FL_COMPLETION_ROWS ? fl_answer_field(form, 0)
            : field                    ? field
                                       : fl_turns_field(row);
    const fl_value *given =
        field && form != FL_PREFERENCE_ROWS ? fl_value_at(row, fl_cstr(field)) : NULL;
    fl_value turns;
    fl_error ignored;
    if (!given || !fl_turns_read(*given, field, arena, &turns, &ignored))
        return found;
    for (size_t i = 0; i < turns.len; i++) {
        const fl_value *turn = &turns.items[i];
        if (!fl_is_turn_of(turn, "assistant"))
            continue;
        fl_value calls = fl_message_list(turn, "tool_calls");
        fl_str reasoning, text = fl_turn_answer(turn, &reasoning);
        if (text.len == 0 && calls.len > 0)
            text = fl_message_text(fl_function_of(calls.items), "name");
        FL_ARENA_PUSH(arena, found,
                      (fl_weighted_turn){fl_arena_format(arena, "%s.%zu.weight", field, i), i, text,
                                         fl_turn_weight(turn) == 0});
    }
    return found;
}
