/* The tests and filters that act as Python's re.search, re.match, re.sub and re.findall. */
#include <stdlib.h>

#include "base/oniguruma.h"
#include "base/utf8.h"
#include "template/builtins/builtins.h"
#include "template/builtins/regex_syntax.h"

#define MOST_PATTERNS 256 /* that a renderer keeps compiled */
#define MOST_PATTERN_BYTES (1 << 20)
#define MOST_RETRIES 200000000 /* in one search */
#define MOST_CHOICES (1 << 25) /* that a search may hold open */

typedef struct {
    j_pattern pattern;
    regex_t *anywhere;
    regex_t *advancing; /* never ends where the search starts; made when it is first needed */
} compiled;

struct j_regexes {
    fl_intern sources;
    FL_VEC(compiled) items; /* by source */
    OnigRegion *match;      /* the last one */
    OnigMatchParam *limits;
};

static void free_compiled(compiled *regex)
{
    j_pattern_free(&regex->pattern);
    onig_free(regex->anywhere);
    onig_free(regex->advancing);
}

void j_regexes_free(j_regexes *regexes)
{
    if (!regexes)
        return;
    for (size_t i = 0; i < regexes->items.count; i++)
        free_compiled(&regexes->items.items[i]);
    free(regexes->items.items);
    fl_intern_free(&regexes->sources);
    onig_region_free(regexes->match, 1);
    onig_free_match_param(regexes->limits);
    free(regexes);
}

static j_regexes *new_regexes(void)
{
    fl_start_oniguruma();
    j_regexes *regexes = FL_NEW(j_regexes);
    regexes->match = onig_region_new();
    regexes->limits = onig_new_match_param();
    if (!regexes->match || !regexes->limits)
        fl_out_of_memory();
    onig_set_retry_limit_in_match_of_match_param(regexes->limits, MOST_RETRIES);
    onig_set_retry_limit_in_search_of_match_param(regexes->limits, MOST_RETRIES);
    onig_set_match_stack_limit_size_of_match_param(regexes->limits, MOST_CHOICES);
    return regexes;
}

/* It lasts until the next call. */
static compiled *compiled_for(j_machine *m, j_value pattern)
{
    fl_str source = j_as_text(m, pattern);
    size_t known = m->regexes ? fl_intern_find(&m->regexes->sources, source) : FL_NONE;
    if (known != FL_NONE)
        return &m->regexes->items.items[known];
    if (source.len > MOST_PATTERN_BYTES)
        j_fail(m, "the pattern is longer than the limit of 1 MiB");
    j_spend(m, source.len);
    if (!m->regexes || m->regexes->items.count == MOST_PATTERNS) {
        j_regexes_free(m->regexes);
        m->regexes = new_regexes();
    }
    compiled made = {0};
    fl_error err;
    if (!j_pattern_translate(source, &made.pattern, &err) ||
        !fl_compile_regex(fl_buf_cstr(&made.pattern.source), &made.anywhere, &err)) {
        free_compiled(&made);
        j_fail(m, "the pattern `%.*s` is not valid: %s", (int)fl_utf8_offset(source, 200),
               source.ptr, err.message);
    }
    FL_PUSH(m->regexes->items, made);
    return &m->regexes->items.items[fl_intern_add(&m->regexes->sources, source)];
}

static bool search(j_machine *m, regex_t *regex, fl_str text, size_t from, bool is_anchored)
{
    const OnigUChar *first = (const OnigUChar *)(text.len ? text.ptr : ""),
                    *last = first + text.len;
    const j_regexes *all = m->regexes;
    int found = is_anchored ? onig_match_with_param(regex, first, last, first + from, all->match,
                                                    ONIG_OPTION_NONE, all->limits)
                            : onig_search_with_param(regex, first, last, first + from, last,
                                                     all->match, ONIG_OPTION_NONE, all->limits);
    if (found < ONIG_MISMATCH)
        j_fail(m, FL_TOO_MANY_WAYS);
    j_spend(m, 1);
    return found >= 0;
}

/* Empty for a group that took no part. */
static fl_str group_of(const j_machine *m, fl_str text, size_t group)
{
    const OnigRegion *match = m->regexes->match;
    return match->beg[group] < 0 || match->end[group] < match->beg[group]
               ? FL_STR("")
               : fl_str_slice(text, (size_t)match->beg[group], (size_t)match->end[group]);
}

/* The matches of a pattern in a text, one after another. */
typedef struct {
    compiled *regex;
    fl_str text;
    size_t start, end; /* of the last one */
    bool was_empty;
} scan;

/* After an empty match, Python looks for a longer one at the same place. */
static bool next_match(j_machine *m, scan *s)
{
    fl_error err;
    if (s->was_empty && !s->regex->advancing &&
        !fl_compile_regex(
            fl_arena_format(&m->arena, "(?:%s)(?!\\G)", fl_buf_cstr(&s->regex->pattern.source)),
            &s->regex->advancing, &err))
        j_fail(m, "%s", err.message);
    size_t from = s->end;
    bool found = s->was_empty && search(m, s->regex->advancing, s->text, from, true);
    if (!found && s->was_empty) {
        if (from == s->text.len)
            return false;
        fl_utf8_next(s->text, &from);
    }
    if (!found && !search(m, s->regex->anywhere, s->text, from, false))
        return false;
    s->start = (size_t)m->regexes->match->beg[0];
    s->end = (size_t)m->regexes->match->end[0];
    s->was_empty = s->start == s->end;
    return true;
}

/* Where Python would raise, a missing text matches nothing, so that one null stops no filter. */
static bool is_missing(j_value value)
{
    return value.kind == J_NONE || value.kind == J_UNDEFINED;
}

static fl_str subject_of(j_machine *m, j_value value)
{
    j_use_undefined(m, value);
    if (value.kind != J_STR)
        j_fail(m, "a pattern needs text, but this is %s; `| string` makes text of it",
               j_type_name(value));
    return j_text(value);
}

bool j_matches(j_machine *m, const char *pattern, fl_str text)
{
    regex_t *regex = compiled_for(m, j_str(fl_cstr(pattern)))->anywhere;
    return search(m, regex, text, 0, true);
}

static j_value matches(j_machine *m, const j_invocation *call)
{
    const compiled *regex = compiled_for(m, call->a[0]);
    return j_bool(!is_missing(call->self) &&
                  search(m, regex->anywhere, subject_of(m, call->self), 0, call->variant));
}

/* Numbers and truth values are read as JSON writes them. */
static bool matches_within(j_machine *m, regex_t *regex, j_value value)
{
    if (value.kind == J_BOOL)
        return search(m, regex, fl_cstr(value.integer ? "true" : "false"), 0, false);
    if (value.kind >= J_INT && value.kind <= J_STR)
        return search(m, regex, j_text(value.kind == J_STR ? value : j_stringify(m, value)), 0,
                      false);
    if (value.kind < J_LIST || value.kind > J_DICT)
        return false;
    j_enter(m);
    j_list items = j_items(m, value.kind == J_DICT ? j_view(m, value, J_VALUES) : value);
    bool found = false;
    for (size_t i = 0; !found && i < items.count; i++)
        found = matches_within(m, regex, items.items[i]);
    m->depth--;
    return found;
}

static j_value search_within(j_machine *m, const j_invocation *call)
{
    return j_bool(matches_within(m, compiled_for(m, call->a[0])->anywhere, call->self));
}

static j_value find_all(j_machine *m, const j_invocation *call)
{
    scan s = {.regex = compiled_for(m, call->a[0])};
    j_value found = j_collection(m, J_LIST, 0);
    if (is_missing(call->self))
        return found;
    s.text = subject_of(m, call->self);
    for (size_t groups = s.regex->pattern.group_count; next_match(m, &s);) {
        j_value item =
            groups > 1 ? j_collection(m, J_TUPLE, groups) : j_str(group_of(m, s.text, groups));
        for (size_t i = 1; groups > 1 && i <= groups; i++)
            j_append(m, item, j_str(group_of(m, s.text, i)));
        j_append(m, found, item);
    }
    return found;
}

/* After a backslash in a replacement. Gives the group that it names, or writes its character. */
static size_t read_reference(j_machine *m, const j_pattern *pattern, fl_str *rest)
{
    uint32_t code;
    fl_str name = *rest;
    if (j_take_character_escape(rest, false, &code)) {
        fl_buf_code_point(&m->text, code);
        return FL_NONE;
    }
    if (fl_str_starts(*rest, FL_STR("g<")) && memchr(rest->ptr, '>', rest->len)) {
        *rest = fl_str_from(*rest, 2);
        fl_str_next(rest, '>', &name);
    } else if (rest->len > 0 && fl_is_digit(rest->ptr[0])) {
        j_take_group_number(rest);
        name.len -= rest->len;
    } else if (rest->len == 0 || fl_is_letter(rest->ptr[0])) {
        j_fail(m, "the replacement has the escape `\\%.*s`, which Python lacks",
               (int)FL_MIN(rest->len, 1), rest->ptr);
    } else {
        fl_buf_char(&m->text, '\\');
        return FL_NONE;
    }
    size_t group = j_pattern_group(pattern, name);
    if (group == FL_NONE)
        j_fail(m, "the replacement names the group `%.*s`, which the pattern lacks",
               FL_STR_ARG(name));
    return group;
}

/* A list of texts to write, and of the numbers of groups to copy. */
static j_list parse_replacement(j_machine *m, const j_pattern *pattern, fl_str rest)
{
    j_value parts = j_collection(m, J_LIST, 0);
    size_t start = m->text.len;
    while (rest.len > 0) {
        char c = rest.ptr[0];
        rest = fl_str_from(rest, 1);
        if (c > 0 && c < '\a' && (size_t)c <= pattern->group_count)
            j_fail(m, "in quotes '\\%d' is a control character; for the group, write '\\\\%d'", c,
                   c);
        size_t group = c == '\\' ? read_reference(m, pattern, &rest) : FL_NONE;
        if (c != '\\')
            fl_buf_char(&m->text, c);
        if (group != FL_NONE) {
            j_append(m, parts, j_take_text(m, start));
            j_append(m, parts, j_int((int64_t)group));
        }
    }
    j_append(m, parts, j_take_text(m, start));
    return *parts.list;
}

static j_value replace_all(j_machine *m, const j_invocation *call)
{
    scan s = {.regex = compiled_for(m, call->a[0])};
    j_list parts = parse_replacement(m, &s.regex->pattern, j_as_text(m, call->a[1]));
    int64_t most = j_as_int(m, call->a[2], 0);
    if (is_missing(call->self) && m->template->dialect != FL_JINJA_TASK)
        return call->self;
    s.text = subject_of(m, call->self);
    size_t start = m->text.len, copied = 0;
    for (int64_t count = 0; (most == 0 || count < most) && next_match(m, &s); count++) {
        j_write(m, fl_str_slice(s.text, copied, s.start));
        for (const j_value *part = parts.items; part < parts.items + parts.count; part++)
            j_write(m, part->kind == J_STR ? j_text(*part)
                                           : group_of(m, s.text, (size_t)part->integer));
        copied = s.end;
    }
    j_write(m, fl_str_from(s.text, copied));
    return j_take_text(m, start);
}

const j_builtin j_regex_tests[] = {
    {"search", matches, "pattern", .required = 1},
    {"search_within", search_within, "pattern", .required = 1},
    {"match", matches, "pattern", 1, .variant = true},
    {0},
};

const j_builtin j_regex_filters[] = {
    {"regex_replace", replace_all, "pattern new count", .required = 2},
    {"regex_findall", find_all, "pattern", .required = 1},
    {0},
};
