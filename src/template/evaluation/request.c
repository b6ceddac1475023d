#include "template/evaluation/request.h"

#include "base/number.h"
#include "base/unicode.h"
#include "base/utf8.h"
#include "template/evaluation/literal.h"

/* What the harness scores against where the target is no choice. */
#define NO_CHOICE (-100)
#define MOST_TEXT ((size_t)256 << 20)

/* A row or a shot, as its format gives it. An unset part is null. */
typedef struct {
    const fl_task_format *format;
    fl_value text, choices, target;
    fl_str prefix;
    fl_spans substitutions;
} turn;

typedef struct {
    FL_VEC(fl_str) pieces;
    size_t len;
    fl_arena *arena;
} rope;

#define REFUSE(asking, part, err, ...)                                                             \
    (fl_error_set(err, FL_BAD_INPUT, __VA_ARGS__), (void)fl_blame_part((asking)->task, part, err), \
     fl_false())

static void add(rope *text, fl_str piece)
{
    FL_ARENA_PUSH(text->arena, text->pieces, piece);
    text->len += piece.len;
}

static fl_value joined(const rope *text)
{
    char *bytes = fl_arena_alloc(text->arena, text->len), *at = bytes;
    for (size_t i = 0; i < text->pieces.count; i++)
        if (text->pieces.items[i].len > 0)
            at = mempcpy(at, text->pieces.items[i].ptr, text->pieces.items[i].len);
    return fl_text((fl_str){bytes, text->len});
}

static bool is_index(const fl_value *value)
{
    return value->kind == FL_INT || value->kind == FL_BOOL;
}

static int64_t index_in(const fl_value *value)
{
    return value->kind == FL_BOOL ? value->boolean : value->integer;
}

/* As Python's list[index]; NULL if there is none. */
static const fl_value *item_at(const fl_value *list, const fl_value *index)
{
    int64_t at = index_in(index) + (index_in(index) < 0 ? list->len : 0);
    return list->kind == FL_LIST && at >= 0 && at < list->len ? &list->items[at] : NULL;
}

static bool is_digits(fl_str text)
{
    for (size_t i = 0; i < text.len; i++)
        if (!fl_is_digit(text.ptr[i]))
            return false;
    return text.len > 0;
}

static int brief(fl_str text)
{
    return (int)fl_utf8_offset(text, 200);
}

/* A field, a constant, or the text of a template, for which it sets `*is_rendered`. */
static bool resolve(const fl_asking *a, const fl_task_part *part, bool *is_rendered,
                    fl_spans *spans, fl_value *out, fl_error *err)
{
    *is_rendered = false;
    *out = part->given ? part->given->value : fl_null();
    if (!part->template)
        return true;
    fl_str source = fl_value_str(out);
    if (fl_schema_find(a->input.schema, source) != FL_NONE) {
        const fl_value *field = fl_map_get(a->input.row, source);
        if (!field)
            return REFUSE(a, part, err, "there is no field `%.*s`", FL_STR_ARG(source));
        *out = *field;
        if (spans && out->kind == FL_TEXT)
            FL_ARENA_PUSH(a->arena, *spans, (fl_span){0, out->len});
        return true;
    }
    fl_rendering made;
    if (!fl_render(a->renderer, part->template, &a->input, &made, err))
        return err->status != FL_CANCELLED && fl_blame_part(a->task, part, err);
    for (size_t i = 0; spans && i < made.substitutions.count; i++)
        FL_ARENA_PUSH(a->arena, *spans, made.substitutions.items[i]);
    *out = fl_text(fl_arena_str(a->arena, made.text));
    return *is_rendered = true;
}

/* The text or the target. */
static bool resolve_answer(const fl_asking *a, const fl_task_part *part, bool may_be_list,
                           fl_spans *spans, fl_value *out, fl_error *err)
{
    bool is_rendered;
    fl_value literal;
    if (!resolve(a, part, &is_rendered, spans, out, err))
        return false;
    fl_str text = is_rendered ? fl_value_str(out) : FL_STR("");
    if (a->task->row.parts[FL_TASK_CHOICES].given && is_digits(text))
        return fl_parse_literal(text, a->arena, out) ||
               REFUSE(a, part, err,
                      "the harness reads `%.*s` as a number, and fails on its leading zero",
                      brief(text), text.ptr);
    if (may_be_list && fl_str_starts(text, FL_STR("[")) && fl_str_ends(text, FL_STR("]")) &&
        fl_parse_literal(text, a->arena, &literal))
        *out = literal;
    return true;
}

static bool resolve_choices(const fl_asking *a, const fl_task_part *part, fl_value *out,
                            fl_error *err)
{
    bool is_rendered;
    if (!resolve(a, part, &is_rendered, NULL, out, err))
        return false;
    if (!part->given)
        return true;
    fl_str text = is_rendered ? fl_value_str(out) : FL_STR("");
    if (is_rendered && !fl_parse_literal(text, a->arena, out))
        return REFUSE(a, part, err,
                      "`%.*s` is neither a field's name nor a Python list; {{ [a, b] }} makes one, "
                      "whatever quotes a and b hold",
                      brief(text), text.ptr);
    if (!part->template && out->kind == FL_MAP) {
        fl_value *values = FL_ARENA_ARRAY(a->arena, fl_value, out->len);
        for (size_t i = 0; i < out->len; i++)
            values[i] = out->members[i].value;
        *out = fl_list(values, out->len);
    }
    if (out->kind != FL_LIST)
        return REFUSE(a, part, err, "expected a list of choices, but this is %s",
                      fl_kind_name(out->kind));
    for (size_t i = 0; i < out->len; i++)
        if (out->items[i].kind != FL_TEXT)
            return REFUSE(a, part, err, "choice %zu is %s, and the harness needs text; %s", i,
                          fl_kind_name(out->items[i].kind),
                          part->template ? "convert it with `| string`" : "put it in quotes");
    return true;
}

/* The description or the prefix. */
static bool resolve_text(const fl_asking *a, const fl_task_part *part, fl_str *out, fl_error *err)
{
    bool is_rendered;
    fl_value value;
    if (!resolve(a, part, &is_rendered, NULL, &value, err))
        return false;
    *out = value.kind == FL_TEXT ? fl_value_str(&value) : FL_STR("");
    return value.kind == FL_TEXT || value.kind == FL_NULL ||
           REFUSE(a, part, err, "expected text, but this is %s", fl_kind_name(value.kind));
}

static bool read_turn(const fl_asking *a, const fl_task_format *format, turn *out, fl_error *err)
{
    const fl_task_part *parts = format->parts;
    *out = (turn){.format = format};
    if (!(resolve_answer(a, &parts[FL_TASK_TEXT], false,
                         a->input.wants_substitutions ? &out->substitutions : NULL, &out->text,
                         err) &&
          resolve_choices(a, &parts[FL_TASK_CHOICES], &out->choices, err) &&
          resolve_answer(a, &parts[FL_TASK_TARGET], true, NULL, &out->target, err) &&
          resolve_text(a, &parts[FL_TASK_PREFIX], &out->prefix, err)))
        return false;
    if (a->has_contexts)
        return is_index(&out->text) ||
               REFUSE(a, &parts[FL_TASK_TEXT], err,
                      "the first row gave the index of a context, but this gives %s",
                      fl_kind_name(out->text.kind));
    return out->text.kind == FL_TEXT ||
           REFUSE(a, &parts[FL_TASK_TEXT], err, "the harness needs text, but this is %s%s",
                  fl_kind_name(out->text.kind),
                  out->choices.kind == FL_LIST && is_index(&out->text)
                      ? ", as digits alone are where a task has choices"
                      : "");
}

/* Neither side of the join is white space. */
static bool needs_delimiter(fl_str before, fl_str after)
{
    return before.len > 0 && after.len > 0 && fl_strip_end(before).len == before.len &&
           fl_strip_start(after).len == after.len;
}

/* `answer` is NULL for the row itself, and for a shot that has none. */
static void add_turn(rope *out, fl_str text, fl_str delimiter, const turn *own,
                     const fl_value *answer)
{
    add(out, text);
    if (own->prefix.len > 0 ? needs_delimiter(text, own->prefix) : answer != NULL)
        add(out, delimiter);
    add(out, own->prefix);
    if (!answer)
        return;
    add(out, needs_delimiter(own->prefix, fl_value_str(answer)) ? FL_STR(" ") : FL_STR(""));
    add(out, fl_value_str(answer));
    add(out, own->format->fewshot_delimiter);
}

static bool refuse_index(const fl_asking *a, const turn *own, size_t part, fl_error *err)
{
    uint32_t count = own->choices.kind == FL_LIST ? own->choices.len : 0;
    return REFUSE(
        a, &own->format->parts[part], err, "%" PRId64 " is no index of the %" PRIu32 " choice%s",
        index_in(part == FL_TASK_TEXT ? &own->text : &own->target), count, fl_plural(count));
}

static bool add_shot(const fl_asking *a, rope *out, fl_error *err)
{
    turn shot;
    if (!read_turn(a, &a->task->shot, &shot, err))
        return false;
    const fl_value *text = a->has_contexts ? item_at(&shot.choices, &shot.text) : &shot.text,
                   *answer = &shot.target;
    if (!text)
        return refuse_index(a, &shot, FL_TASK_TEXT, err);
    if (answer->kind == FL_NULL || (answer->kind == FL_TEXT && answer->len == 0)) {
        answer = NULL;
    } else if (is_index(answer) && shot.choices.kind == FL_LIST && shot.choices.len > 0 &&
               !a->has_contexts) {
        if (!(answer = item_at(&shot.choices, answer)))
            return refuse_index(a, &shot, FL_TASK_TARGET, err);
    } else if (answer->kind == FL_LIST && answer->len > 0) {
        answer = answer->items;
    }
    if (answer && answer->kind != FL_TEXT)
        return REFUSE(a, &shot.format->parts[FL_TASK_TARGET], err,
                      "the harness needs a shot's answer as text, but this is %s; a template such "
                      "as \"{{ label }}\" gives text",
                      fl_kind_name(answer->kind));
    add_turn(out, fl_value_str(text), shot.format->target_delimiter, &shot, answer);
    return true;
}

/* Python's str(). */
static bool print(const fl_asking *a, fl_value *value, fl_error *err)
{
    if (value->kind == FL_TEXT)
        return true;
    fl_member member = {FL_STR("value"), *value, NULL};
    fl_value row = fl_map(&member, 1);
    fl_rendering made;
    if (!fl_render(a->renderer, a->task->printer,
                   &(fl_render_input){.row = &row, .job = a->input.job}, &made, err))
        return false;
    *value = fl_text(fl_arena_str(a->arena, made.text));
    return true;
}

static fl_value scored_index(const fl_value *target, const fl_value *choices, fl_request *out)
{
    int64_t index = is_index(target) ? index_in(target) : NO_CHOICE;
    for (size_t i = choices->len; target->kind == FL_TEXT && i-- > 0;)
        index =
            fl_str_eq(fl_value_str(&choices->items[i]), fl_value_str(target)) ? (int64_t)i : index;
    out->is_unlabelled |= target->kind == FL_NULL || (is_index(target) && index < 0);
    if (target->kind == FL_NULL || target->kind == FL_DOUBLE)
        return *target;
    if (index >= choices->len || (index == NO_CHOICE && !is_index(target))) {
        out->remark = "the target is not among the choices, so the harness scores against -100";
        index = NO_CHOICE;
    }
    return fl_int(index);
}

static bool ask_choice(const fl_asking *a, const turn *own, fl_request *out, fl_error *err)
{
    size_t count = own->choices.len;
    fl_value *continuations = FL_ARENA_ARRAY(a->arena, fl_value, count), ending = own->target;
    if (a->has_contexts && !print(a, &ending, err))
        return false;
    for (size_t i = 0; i < count; i++) {
        fl_str pieces[] = {own->format->target_delimiter,
                           fl_value_str(a->has_contexts ? &ending : &own->choices.items[i])};
        continuations[i] = joined(&(rope){{pieces, 2, 2}, pieces[0].len + pieces[1].len, a->arena});
    }
    out->continuations = fl_list(continuations, count);
    const fl_value *right = a->has_contexts ? &own->text : &own->target;
    if (right->kind != FL_LIST) {
        out->target = scored_index(right, &own->choices, out);
        return true;
    }
    fl_value *items = FL_ARENA_ARRAY(a->arena, fl_value, right->len);
    for (size_t i = 0; i < right->len; i++)
        items[i] = is_index(&right->items[i]) ? scored_index(&right->items[i], &own->choices, out)
                                              : right->items[i];
    out->target = fl_list(items, right->len);
    return true;
}

static bool ask_generation(const fl_asking *a, const turn *own, fl_request *out, fl_error *err)
{
    out->continuations = fl_list(NULL, 0);
    out->target = own->target;
    out->is_unlabelled = own->target.kind == FL_NULL;
    if (own->choices.kind != FL_LIST || !is_index(&own->target))
        return own->target.kind == FL_LIST || print(a, &out->target, err);
    const fl_value *choice = item_at(&own->choices, &own->target);
    if (!choice)
        return refuse_index(a, own, FL_TASK_TARGET, err);
    out->target = *choice;
    out->is_unlabelled = index_in(&own->target) < 0;
    return true;
}

static bool ask_likelihood(const fl_asking *a, fl_value target, fl_request *out, fl_error *err)
{
    out->target = target;
    out->continuations = fl_list(fl_arena_copy(a->arena, &target, sizeof target), 1);
    return target.kind == FL_TEXT ||
           REFUSE(a, &a->task->row.parts[FL_TASK_TARGET], err,
                  "the harness needs text to score, but this is %s", fl_kind_name(target.kind));
}

/* `before` holds the description and the shots. */
static bool write_contexts(const fl_asking *a, rope *before, turn *own, fl_request *out,
                           fl_error *err)
{
    size_t count = a->has_contexts ? own->choices.len : 1, pieces = before->pieces.count,
           len = before->len;
    fl_value *contexts = FL_ARENA_ARRAY(a->arena, fl_value, count);
    for (size_t i = 0, total = 0; i < count; i++) {
        before->pieces.count = pieces;
        before->len = len;
        add_turn(before, fl_value_str(a->has_contexts ? &own->choices.items[i] : &own->text),
                 a->has_contexts ? FL_STR("") : own->format->target_delimiter, own, NULL);
        if ((total += before->len) > MOST_TEXT)
            return fl_fail(err, FL_BAD_INPUT, "the context is longer than the limit of 256 MiB");
        contexts[i] = joined(before);
    }
    out->context = a->has_contexts ? fl_list(contexts, count) : contexts[0];
    const fl_value *right = a->has_contexts ? item_at(&out->context, &own->text) : NULL;
    out->text = right ? fl_value_str(right) : count ? fl_value_str(contexts) : FL_STR("");
    for (size_t i = 0; !a->has_contexts && i < own->substitutions.count; i++) {
        fl_span span = own->substitutions.items[i];
        FL_ARENA_PUSH(a->arena, out->substitutions,
                      (fl_span){(uint32_t)len + span.start, (uint32_t)len + span.end});
    }
    return true;
}

bool fl_make_request(const fl_asking *asking, const fl_task_shot *shots, size_t shot_count,
                     fl_request *out, fl_error *err)
{
    const fl_eval_task *task = asking->task;
    *out = (fl_request){.context = fl_text(FL_STR("")), .text = FL_STR("")};
    turn own;
    if (task->type == FL_LOGLIKELIHOOD_ROLLING)
        return resolve_answer(asking, &task->row.parts[FL_TASK_TARGET], true, NULL, &own.target,
                              err) &&
               ask_likelihood(asking, own.target, out, err);
    rope text = {.arena = asking->arena};
    fl_str description;
    if (!resolve_text(asking, &task->description, &description, err) ||
        !read_turn(asking, &task->row, &own, err))
        return false;
    add(&text, description);
    fl_asking shot = *asking;
    shot.input.wants_substitutions = false;
    for (size_t i = 0; i < shot_count && text.len <= MOST_TEXT; i++) {
        shot.input.row = &shots[i].fields;
        if (!add_shot(&shot, &text, err))
            return fl_context(err, "the shot from row %" PRIu64, shots[i].number);
    }
    out->shots = (fl_span){(uint32_t)description.len, (uint32_t)text.len};
    return write_contexts(asking, &text, &own, out, err) &&
           (task->type == FL_MULTIPLE_CHOICE  ? ask_choice(asking, &own, out, err)
            : task->type == FL_GENERATE_UNTIL ? ask_generation(asking, &own, out, err)
                                              : ask_likelihood(asking, own.target, out, err));
}

bool fl_row_has_contexts(const fl_asking *asking, bool *out, fl_error *err)
{
    fl_value text;
    bool ok =
        resolve_answer(asking, &asking->task->row.parts[FL_TASK_TEXT], false, NULL, &text, err);
    *out = ok && asking->task->type == FL_MULTIPLE_CHOICE && is_index(&text);
    return ok;
}
