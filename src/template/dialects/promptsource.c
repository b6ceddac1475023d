#include "template/dialects/promptsource.h"

#include <stdlib.h>

#include "base/unicode.h"
#include "base/utf8.h"
#include "template/syntax.h"

#define SEPARATOR FL_STR("|||")
/* What stands for ||| in a row's text while it is rendered. */
#define PROTECTOR FL_STR("3ed2dface8203c4c9dfb1a5dc58e41e0")

static fl_value split_choices(fl_str text, fl_arena *arena);

bool fl_prompt_compile(const char *body, const char *choices, fl_prompt *out, fl_error *err)
{
    *out = (fl_prompt){0};
    if (choices && !(out->choices = fl_template_compile(fl_cstr(choices), FL_JINJA_CHOICES, err))) {
        err->line = err->column = 0;
        return fl_context(err, "answer choices");
    }
    const j_node *only = out->choices ? out->choices->root : NULL;
    out->fixed_choices = only && only->kind == J_DATA && !only->next
                             ? split_choices(j_text(only->constant), &out->choices->arena)
                             : fl_null();
    return (out->body = fl_template_compile(fl_cstr(body), FL_JINJA_PROMPT, err)) != NULL;
}

void fl_prompt_free(fl_prompt *prompt)
{
    fl_template_free(prompt->body);
    fl_template_free(prompt->choices);
}

bool fl_prompt_names_field(fl_str name, fl_str field)
{
    for (size_t i = 0; name.len == field.len && i < name.len; i++)
        if (name.ptr[i] != (field.ptr[i] == '-' ? '_' : field.ptr[i]))
            return false;
    return name.len == field.len;
}

static __attribute__((noinline)) fl_str swap_all(fl_str text, fl_str old, fl_str new,
                                                 fl_arena *arena)
{
    size_t at = fl_str_find(text, old, 0);
    if (at == FL_NONE)
        return text;
    fl_buf out = {0};
    for (; at != FL_NONE; at = fl_str_find(text, old, 0)) {
        fl_buf_add(&out, text.ptr, at);
        fl_buf_str(&out, new);
        text = fl_str_from(text, at + old.len);
    }
    fl_buf_str(&out, text);
    return fl_arena_take(arena, &out);
}

static inline fl_str swap(fl_str text, fl_str old, fl_str new, fl_arena *arena)
{
    return text.len >= old.len && memchr(text.ptr, old.ptr[0], text.len - old.len + 1)
               ? swap_all(text, old, new, arena)
               : text;
}

static inline size_t find_separator(fl_str text, size_t from)
{
    const char *bar = from < text.len ? memchr(text.ptr + from, '|', text.len - from) : NULL;
    if (!bar)
        return FL_NONE;
    size_t at = (size_t)(bar - text.ptr);
    return text.len - at >= SEPARATOR.len && bar[1] == '|' && bar[2] == '|'
               ? at
               : fl_str_find(text, SEPARATOR, at);
}

/* The variables come in reverse, so that of two keys that become one the later is found. The
 * first place is kept for the choices. */
static fl_member *variables_of(const fl_value *row, fl_arena *arena, fl_error *err)
{
    fl_member *members = FL_ARENA_ARRAY(arena, fl_member, row->len + 1);
    members[0] = (fl_member){.key = FL_STR("answer_choices")};
    for (size_t i = 0; i < row->len; i++) {
        fl_member *member = &members[row->len - i];
        *member = row->members[i];
        member->key = swap(member->key, FL_STR("-"), FL_STR("_"), arena);
        if (member->value.kind == FL_TEXT)
            member->value =
                fl_text(swap(fl_value_str(&member->value), SEPARATOR, PROTECTOR, arena));
        if (fl_str_eq(member->key, members[0].key)) {
            fl_error_set(err, FL_BAD_INPUT,
                         "promptsource keeps the name `answer_choices` for itself; give the field "
                         "another with --rename");
            return NULL;
        }
    }
    return members;
}

/* The row under its own keys, with the variables' values. */
static fl_value whole_row_of(const fl_value *row, const fl_member *variables, fl_arena *arena)
{
    fl_member *members = FL_ARENA_ARRAY(arena, fl_member, row->len);
    for (size_t i = 0; i < row->len; i++)
        members[i] = (fl_member){row->members[i].key, variables[row->len - i].value, NULL};
    return fl_map(members, row->len);
}

static fl_value split_choices(fl_str text, fl_arena *arena)
{
    FL_VEC(fl_value) choices = {0};
    text = fl_arena_str(arena, text);
    for (size_t start = 0, end = 0; end < text.len || choices.count == 0;
         start = end + SEPARATOR.len) {
        end = FL_MIN(find_separator(text, start), text.len);
        FL_ARENA_PUSH(
            arena, choices,
            fl_text(swap(fl_strip(fl_str_slice(text, start, end)), PROTECTOR, SEPARATOR, arena)));
    }
    return fl_list(choices.items, choices.count);
}

bool fl_prompt_apply(fl_renderer *renderer, const fl_prompt *prompt, const fl_render_input *input,
                     fl_arena *arena, fl_prompted *out, fl_error *err)
{
    fl_member *members = variables_of(input->row, arena, err);
    if (!members)
        return false;
    fl_value variables = fl_map(members + 1, input->row->len);
    fl_render_input own = *input;
    own.row = &variables;
    fl_value whole_row;
    if (input->whole_row) {
        whole_row = whole_row_of(input->row, members, arena);
        own.whole_row = &whole_row;
    }
    out->choices = members[0].value = prompt->fixed_choices;
    if (prompt->choices && out->choices.kind == FL_NULL) {
        if (!fl_render(renderer, prompt->choices, &own, &out->rendering, err)) {
            err->line = err->column = 0;
            return fl_context(err, "answer choices");
        }
        out->choices = members[0].value = split_choices(out->rendering.text, arena);
    }
    variables = fl_map(members, input->row->len + 1);
    if (!fl_render(renderer, prompt->body, &own, &out->rendering, err))
        return false;

    fl_str text = out->rendering.text;
    size_t cut = FL_MIN(find_separator(text, 0), text.len),
           after = FL_MIN(cut + SEPARATOR.len, text.len);
    fl_str before = fl_strip((fl_str){text.ptr, cut}), target = fl_strip(fl_str_from(text, after));
    out->input_at = (size_t)(before.ptr - text.ptr);
    out->target_at = (size_t)(target.ptr - text.ptr);
    out->input = swap(before, PROTECTOR, SEPARATOR, arena);
    out->target = target.len ? swap(target, PROTECTOR, SEPARATOR, arena) : FL_STR(FL_NO_LABEL);
    out->dropped = before.len == 0   ? "the template gives a blank input"
                   : cut == text.len ? "the template gives no ||| between input and target"
                   : find_separator(text, after) != FL_NONE ? "the template gives more than one |||"
                                                            : NULL;
    return true;
}

void fl_task_name(const char *dataset, const char *subset, const char *template, fl_buf *out)
{
    char *joined =
        fl_format("%s%s%s_%s", dataset, subset ? "_" : "", subset ? subset : "", template);
    fl_str text = fl_cstr(joined);
    bool in_run = false;
    for (size_t at = 0; at < text.len;) {
        uint32_t code = fl_utf8_next(text, &at);
        bool stays =
            code == '.' || code == '_' || fl_code_is_letter(code) || fl_code_is_number(code);
        if (stays || !in_run)
            fl_buf_code_point(out, stays ? code : '_');
        in_run = !stays;
    }
    free(joined);
}
