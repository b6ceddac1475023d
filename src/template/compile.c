/* Makes an fl_template, and answers questions about it. */
#include <stdlib.h>

#include "base/utf8.h"
#include "template/parser.h"

#define MOST_SOURCE ((size_t)16 << 20)

fl_name_use j_locate(const fl_template *template, uint32_t offset)
{
    size_t unit = template->units.count - 1;
    while (template->units.items[unit]->start > offset)
        unit--;
    fl_name_use place = {.line = 1, .column = 1, .file = template->units.items[unit]->name};
    fl_str source = template->units.items[unit]->source;
    offset -= template->units.items[unit]->start;
    for (size_t at = 0; at < FL_MIN(offset, source.len); at++) {
        if (template->dialect == FL_JINJA_PROMPT &&
            fl_str_starts(fl_str_from(source, at), FL_STR(J_PROMPT_CUT "}}")))
            at += sizeof J_PROMPT_CUT - 2;
        else if (source.ptr[at] == '\n')
            place = (fl_name_use){.line = place.line + 1, .column = 1, .file = place.file};
        else
            place.column += !fl_utf8_continues(source.ptr[at]);
    }
    return place;
}

void j_blame(const fl_template *template, uint32_t offset, fl_error *err)
{
    fl_name_use place = j_locate(template, offset);
    if (template->dialect == FL_JINJA_EXPRESSION && place.line == 1)
        fl_error_prepend(err, "column %" PRIu32, place.column);
    else
        fl_error_prepend(err, "line %" PRIu32 ", column %" PRIu32, place.line, place.column);
    if (place.file)
        fl_error_prepend(err, "%s", place.file);
    err->line = place.file ? 0 : place.line;
    err->column = place.file ? 0 : place.column;
}

/* Jinja makes every line end LF, and drops one at the very end. */
static fl_str prepare_source(fl_str typed, fl_dialect dialect, fl_arena *arena)
{
    fl_buf source = {0};
    for (size_t at = 0; at < typed.len; at++) {
        char c = typed.ptr[at], next = (char)(at + 1 < typed.len ? typed.ptr[at + 1] : '\0');
        if (c == '}' && next == '}' && dialect == FL_JINJA_PROMPT)
            fl_buf_text(&source, J_PROMPT_CUT "}}");
        else
            fl_buf_char(&source, (char)(c == '\r' ? '\n' : c));
        at +=
            (c == '\r' && next == '\n') || (c == '}' && next == '}' && dialect == FL_JINJA_PROMPT);
    }
    source.len -= dialect != FL_JINJA_TASK && fl_str_ends(fl_buf_view(&source), FL_STR("\n"));
    return fl_arena_take(arena, &source);
}

j_unit *j_add_unit(fl_template *template, const char *name, fl_str typed, fl_error *err)
{
    const j_unit *last =
        template->units.count ? template->units.items[template->units.count - 1] : NULL;
    size_t start = last ? last->start + last->source.len + 1 : 0;
    if (start + typed.len > MOST_SOURCE || !fl_utf8_valid(typed)) {
        fl_error_set(err, FL_BAD_INPUT, "a template must be UTF-8 text of at most 16 MiB%s",
                     last ? ", with all that it includes" : "");
        return NULL;
    }
    j_unit *unit = FL_ARENA_NEW(&template->arena, j_unit);
    *unit = (j_unit){name, prepare_source(typed, template->dialect, &template->arena),
                     (uint32_t)start, .is_being_parsed = true};
    FL_ARENA_PUSH(&template->arena, template->units, unit);
    return unit;
}

static bool parse(j_parser *p)
{
    if (setjmp(p->escape))
        return false;
    fl_template *template = p->template;
    j_start_parser(p);
    template->root = p->unit->root =
        template->dialect == FL_JINJA_EXPRESSION ? j_parse_expression(p) : j_parse_statements(p);
    if (p->token->kind != FL_LEX_END)
        j_expected(p, j_looks_at(p, "=") ? "`==` to compare" : "the end of the expression");
    return true;
}

static fl_template *compile(fl_str source, fl_dialect dialect, fl_includes *files, fl_error *err)
{
    fl_template *template = FL_NEW(fl_template);
    template->dialect = dialect;
    j_unit *unit = j_add_unit(template, NULL, source, err);
    if (!unit) {
        fl_template_free(template);
        return NULL;
    }
    template->source = unit->source;
    fl_str special = FL_STR("loop caller varargs kwargs"), name;
    while (fl_str_next(&special, ' ', &name)) {
        uint32_t index = j_intern_name(template, name);
        template->names.items[index].assigned = true;
    }
    if (!parse(&(j_parser){template, files, unit, .err = err})) {
        fl_template_free(template);
        return NULL;
    }
    for (size_t i = 0; i < template->names.count; i++) {
        template->names.items[i].is_scoped =
            template->names.items[i].assigned || template->hides_row;
        if (!template->names.items[i].read)
            continue;
        /* Places are for people, who never look at this many. */
        fl_name_use use = j_locate(template, i < 1000 ? template->names.items[i].first_read : 0);
        use.name = template->spellings.keys.items[i];
        FL_ARENA_PUSH(&template->arena, template->uses, use);
    }
    return template;
}

fl_template *fl_template_compile(fl_str source, fl_dialect dialect, fl_error *err)
{
    return compile(source, dialect, NULL, err);
}

fl_template *fl_template_compile_among(fl_str source, fl_includes *files, fl_error *err)
{
    return compile(source, FL_JINJA, files, err);
}

void fl_template_free(fl_template *template)
{
    if (!template)
        return;
    fl_intern_free(&template->spellings);
    fl_arena_free(&template->arena);
    free(template);
}

const fl_name_use *fl_template_name(const fl_template *template, size_t index)
{
    return index < template->uses.count ? &template->uses.items[index] : NULL;
}

bool fl_template_defines(const fl_template *template, fl_str name)
{
    size_t index = fl_intern_find(&template->spellings, name);
    return index != FL_NONE &&
           (template->names.items[index].assigned || template->names.items[index].global);
}

bool fl_template_marks_generation(const fl_template *template)
{
    return template->marks_generation;
}
