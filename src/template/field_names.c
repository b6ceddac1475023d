#include "template/field_names.h"

#include "base/suggest.h"
#include "base/utf8.h"
#include "template/dialects/promptsource.h"
#include "template/lexer.h"
#include "template/syntax.h"
#include "value/json.h"

static bool has_field_named_row(const fl_schema *schema)
{
    return fl_schema_find(schema, FL_STR(FL_WHOLE_ROW)) != FL_NONE;
}

bool fl_template_reads_whole_row(const fl_template *template, const fl_schema *schema)
{
    size_t name = template ? fl_intern_find(&template->spellings, FL_STR(FL_WHOLE_ROW)) : FL_NONE;
    return name != FL_NONE && template->names.items[name].read &&
           !fl_template_defines(template, FL_STR(FL_WHOLE_ROW)) && !has_field_named_row(schema);
}

static bool respells_hyphens(fl_dialect dialect)
{
    return dialect == FL_JINJA_PROMPT || dialect == FL_JINJA_CHOICES;
}

bool fl_is_bare_name(fl_dialect dialect, fl_str field)
{
    size_t end = j_name_length(field);
    while (respells_hyphens(dialect) && end < field.len && field.ptr[end] == '-')
        end += 1 + j_name_length(fl_str_from(field, end + 1));
    return end == field.len && end > 0 && !fl_is_digit(field.ptr[0]) &&
           fl_str_word_index("not true false none True False None", field) == FL_NONE;
}

void fl_spell_field(fl_dialect dialect, fl_str field, fl_buf *out)
{
    if (fl_is_bare_name(dialect, field)) {
        for (size_t i = 0; i < field.len; i++)
            fl_buf_char(out, (char)(field.ptr[i] == '-' ? '_' : field.ptr[i]));
        return;
    }
    fl_buf_text(out, FL_WHOLE_ROW "[");
    fl_json_write_text(field, out);
    fl_buf_char(out, ']');
}

static const char *hint_for(fl_dialect dialect, fl_str field, bool is_row_hidden, fl_buf *out)
{
    fl_buf_text(out, "did you mean `");
    bool is_unreadable =
        (is_row_hidden || dialect == FL_JINJA_TASK) && !fl_is_bare_name(dialect, field);
    if (is_unreadable)
        fl_buf_str(out, field);
    else
        fl_spell_field(dialect, field, out);
    fl_buf_text(out, is_unreadable ? "`? Give it a plain name with --rename" : "`?");
    return fl_buf_cstr(out);
}

fl_str fl_nearest_field(const fl_template *template, const fl_schema *schema, fl_str name)
{
    fl_suggestion suggestion = {.typed = name};
    for (const fl_field *field = schema->fields; field < schema->fields + schema->field_count;
         field++) {
        if (respells_hyphens(template->dialect) ? fl_prompt_names_field(name, field->name)
                                                : fl_str_eq(name, field->name))
            return (fl_str){0};
        fl_suggest_offer(&suggestion, field->name);
    }
    if (template->dialect == FL_JINJA_PROMPT)
        fl_suggest_offer(&suggestion, FL_STR("answer_choices"));
    return suggestion.best;
}

const char *fl_field_hint(const fl_template *template, const fl_schema *schema, fl_str name,
                          fl_arena *arena)
{
    fl_str field = fl_nearest_field(template, schema, name);
    if (!field.ptr)
        return "";
    fl_buf hint = {0};
    fl_buf_text(&hint, "; ");
    hint_for(template->dialect, field,
             has_field_named_row(schema) || fl_template_defines(template, FL_STR(FL_WHOLE_ROW)),
             &hint);
    return fl_arena_take(arena, &hint).ptr;
}

static bool is_typed_across(fl_str line, size_t place, fl_str name)
{
    size_t start = fl_str_find(line, name, place - FL_MIN(place, name.len - 1));
    return start <= place;
}

void fl_advise_on_bare_name(fl_str source, fl_dialect dialect, const fl_schema *schema,
                            fl_error *err)
{
    if (err->line == 0)
        return;
    fl_str line = FL_STR(""), longest = FL_STR("");
    for (uint32_t number = 0; number < err->line; number++)
        if (!fl_str_next(&source, '\n', &line))
            return;
    size_t place = fl_utf8_offset(line, err->column - 1);
    for (const fl_field *field = schema->fields; field < schema->fields + schema->field_count;
         field++)
        if (field->name.len > longest.len && !fl_is_bare_name(dialect, field->name) &&
            is_typed_across(line, place, field->name))
            longest = field->name;
    fl_buf hint = {0};
    if (longest.len > 0)
        fl_error_append(err, "%s", hint_for(dialect, longest, has_field_named_row(schema), &hint));
    fl_buf_free(&hint);
}
