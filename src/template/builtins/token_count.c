/* The filter `token_count`. Whoever renders brings the tokenizer. */
#include "template/builtins/builtins.h"

#define NAME "token_count"

/* It follows a bar, or is named to `map` or to a filter block. */
bool fl_may_count_tokens(fl_str source)
{
    const char *end = source.ptr + source.len;
    for (const char *at = source.ptr; (at = memmem(at, (size_t)(end - at), NAME, strlen(NAME)));
         at++) {
        fl_str before = {source.ptr, (size_t)(at - source.ptr)};
        while (before.len > 0 && strchr(" \t\r\n'\"(", before.ptr[before.len - 1]))
            before.len--;
        if (fl_str_ends(before, FL_STR("|")) || fl_str_ends(before, FL_STR("map")) ||
            fl_str_ends(before, FL_STR("filter")))
            return true;
    }
    return false;
}

bool fl_template_may_count_tokens(const fl_template *template)
{
    for (size_t i = 0; template && i < template->units.count; i++)
        if (fl_may_count_tokens(template->units.items[i]->source))
            return true;
    return false;
}

static j_value token_count(j_machine *m, const j_invocation *call)
{
    const fl_token_counter *counter = m->input->counter;
    if (call->self.kind == J_NONE)
        j_fail(m, "NoneType has no tokens to count; test `is not none` first");
    fl_str text = j_as_text(m, call->self);
    if (!counter)
        j_fail(m, NAME " has no tokenizer here; write it as `TEXT | " NAME
                       "` in a step or a template");
    if (m->counter.model != counter->model) {
        if (m->counting)
            m->counter.close(m->counting);
        m->counter = *counter;
        m->counting = counter->open(counter->model);
    }
    size_t count;
    fl_error failure;
    j_spend(m, text.len / 4);
    if (!counter->count(m->counting, text, &count, &failure))
        j_fail(m, NAME ": %s", failure.message);
    return j_int((int64_t)count);
}

const j_builtin j_token_filters[] = {
    {NAME, token_count, "", .dialects = (uint8_t) ~(1U << FL_JINJA_TASK)},
    {0},
};
