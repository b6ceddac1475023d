/* Global functions, such as range() and namespace(). */
#include <time.h>

#include "template/builtins/builtins.h"

j_value j_argument_tuple(j_machine *m, const j_arguments *args)
{
    j_value tuple = j_collection(m, J_TUPLE, args->count);
    for (size_t i = 0; i < args->count; i++)
        j_append(m, tuple, args->values[i]);
    return tuple;
}

static j_value range(j_machine *m, const j_invocation *call)
{
    bool has_start = call->a[1].kind != J_UNSET;
    if (call->a[0].kind == J_NONE || call->a[1].kind == J_NONE)
        j_fail(m, "`range` takes integers, not None");
    int64_t start = has_start ? j_as_int(m, call->a[0], 0) : 0,
            stop = j_as_int(m, call->a[has_start], 0), step = j_as_int(m, call->a[2], 1);
    if (step == 0)
        j_fail(m, "the step of a range cannot be zero");
    __int128 count = ((__int128)stop - start + step - (step > 0 ? 1 : -1)) / step;
    j_value numbers = j_collection(m, J_RANGE, (size_t)FL_MAX(count, 0));
    for (__int128 i = 0; i < count; i++)
        j_append(m, numbers, j_int((int64_t)(start + i * step)));
    size_t mark = m->text.len;
    fl_buf_printf(&m->text, "range(%" PRId64 ", %" PRId64, start, stop);
    fl_buf_printf(&m->text, step == 1 ? ")" : ", %" PRId64 ")", step);
    numbers.list->label = j_take_text(m, mark).text;
    return numbers;
}

static j_value make_dict(j_machine *m, const j_invocation *call)
{
    j_value dict = j_collection(m, (j_kind)call->variant, 8);
    j_update_from(m, dict, call->all);
    return dict;
}

static j_value make_cycler(j_machine *m, const j_invocation *call)
{
    j_value cycler = j_argument_tuple(m, call->all);
    if (call->variant == J_JOINER && cycler.list->count == 0)
        j_append(m, cycler, call->a[0].kind ? call->a[0] : j_str(FL_STR(", ")));
    cycler.kind = (uint8_t)call->variant;
    return cycler;
}

static j_value zip(j_machine *m, const j_invocation *call)
{
    size_t width = call->all->count, shortest = width ? SIZE_MAX : 0;
    j_list *columns = FL_ARENA_ARRAY(&m->arena, j_list, width);
    for (size_t k = 0; k < width; k++) {
        columns[k] = j_items(m, call->all->values[k]);
        shortest = FL_MIN(shortest, columns[k].count);
    }
    j_value rows = j_collection(m, J_GENERATOR, shortest);
    for (size_t i = 0; i < shortest; i++) {
        j_value row = j_collection(m, J_TUPLE, width);
        for (size_t k = 0; k < width; k++)
            j_append(m, row, columns[k].items[i]);
        j_append(m, rows, row);
    }
    return rows;
}

static j_value raise_exception(j_machine *m, const j_invocation *call)
{
    j_fail(m, "the template raised: %.*s", FL_STR_ARG(j_text(j_stringify(m, call->a[0]))));
}

static j_value strftime_now(j_machine *m, const j_invocation *call)
{
    const char *format = fl_arena_str(&m->arena, j_as_text(m, call->a[0])).ptr;
    size_t room = 256 + 32 * strlen(format), start = m->text.len;
    struct tm parts;
    j_need_room(m, room, 1);
    gmtime_r(&(time_t){m->input->now}, &parts);
    char *text = fl_buf_reserve(&m->text, room);
    m->text.len += strftime(text, room, format, &parts);
    return j_take_text(m, start);
}

const j_builtin j_globals[] = {
    {"range", range, "start stop step", .required = 1},
    {"dict", make_dict, .variant = J_DICT},
    {"namespace", make_dict, .variant = J_NAMESPACE},
    {"cycler", make_cycler, .required = 1, .variant = J_CYCLER},
    {"joiner", make_cycler, "sep", .variant = J_JOINER},
    {"zip", zip, .dialects = J_IN_PROMPTS},
    {"raise_exception", raise_exception, "message", 1, .dialects = J_IN_CHATS},
    {"strftime_now", strftime_now, "format", 1, .dialects = J_IN_CHATS},
    {0},
};
