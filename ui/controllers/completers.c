#include "ui/controllers/completers.h"

#include "base/unicode.h"
#include "template/evaluation/task_file.h"
#include "template/field_names.h"
#include "ui/controllers/app.h"
#include "ui/views/template.h"
#include "ui/views/values.h"

#define MOST_CANDIDATES 200

static bool is_in_name(char c)
{
    return fl_is_letter(c) || fl_is_digit(c) || c == '_' || (unsigned char)c >= 0x80;
}

/* The members of what `parent` names in the row at hand, or of the row itself. Without a dialect to
 * spell them in, names are offered as they are. */
static void offer_fields(const ui_app *app, fl_str parent, fl_str typed, const fl_dialect *spelt_in,
                         ui_completion *out)
{
    const fl_page_row *row = ui_row_at(app->session, app->session->row);
    const fl_value *map = !row         ? NULL
                          : parent.len ? fl_value_at(&row->row.value, parent)
                                       : &row->row.value;
    fl_buf name = {0}, detail = {0};
    for (size_t i = 0;
         map && map->kind == FL_MAP && i < map->len && out->candidates.count < MOST_CANDIDATES;
         i++) {
        name.len = detail.len = 0;
        fl_str key = map->members[i].key;
        /* The harness has no `row`. */
        if (spelt_in && *spelt_in == FL_JINJA_TASK && !fl_is_bare_name(*spelt_in, key))
            continue;
        if (spelt_in)
            fl_spell_field(*spelt_in, key, &name);
        else
            fl_buf_str(&name, key);
        if (!fl_str_starts(key, typed) && !fl_str_starts(fl_buf_view(&name), typed))
            continue;
        ui_value_brief(&map->members[i].value, NULL, 120, &detail);
        ui_completion_offer(out, fl_buf_view(&name), fl_buf_view(&detail));
    }
    fl_buf_free(&name);
    fl_buf_free(&detail);
}

void ui_complete_field(void *context, fl_str before, ui_completion *out)
{
    for (out->start = before.len; out->start > 0 && before.ptr[out->start - 1] != ',';)
        out->start--;
    offer_fields(context, FL_STR(""), fl_str_from(before, out->start), NULL, out);
}

static void complete_name(const ui_app *app, fl_str before, fl_dialect dialect, ui_completion *out)
{
    for (out->start = before.len; out->start > 0 && is_in_name(before.ptr[out->start - 1]);)
        out->start--;
    fl_str typed = fl_str_from(before, out->start),
           lead = fl_str_trim((fl_str){before.ptr, out->start}), parent = FL_STR("");
    const char *filter;
    if (fl_str_ends(lead, FL_STR("|"))) {
        for (size_t i = 0; (filter = fl_filter_name(dialect, i)); i++)
            if (fl_str_starts(fl_cstr(filter), typed))
                ui_completion_offer(out, fl_cstr(filter), FL_STR("filter"));
        return;
    }
    if (fl_str_ends(lead, FL_STR("."))) {
        size_t start = lead.len - 1;
        while (start > 0 && (is_in_name(lead.ptr[start - 1]) || strchr(".[]", lead.ptr[start - 1])))
            start--;
        parent = fl_str_slice(lead, start, lead.len - 1);
    }
    offer_fields(app, parent, typed, parent.len > 0 || dialect == FL_JINJA_CHAT ? NULL : &dialect,
                 out);
    if (dialect == FL_JINJA_PROMPT && parent.len == 0 &&
        fl_str_starts(FL_STR("answer_choices"), typed) && ui_option(app, FL_OPT(template, choices)))
        ui_completion_offer(out, FL_STR("answer_choices"),
                            fl_cstr(ui_option(app, FL_OPT(template, choices))));
}

void ui_complete_expression(void *context, fl_str before, ui_completion *out)
{
    complete_name(context, before, FL_JINJA_EXPRESSION, out);
}

void ui_complete_template(void *context, fl_str before, ui_completion *out)
{
    size_t quotes = 0;
    for (size_t at = before.len; at >= 2; at--) {
        fl_str pair = fl_str_slice(before, at - 2, at);
        quotes += pair.ptr[1] == '"' || pair.ptr[1] == '\'';
        if (fl_str_is(pair, "}}") || fl_str_is(pair, "%}"))
            return;
        if (fl_str_is(pair, "{{") || fl_str_is(pair, "{%")) {
            /* A statement starts with a keyword, not a field. */
            if (quotes % 2 == 0 &&
                (pair.ptr[1] == '{' ||
                 fl_str_find(fl_strip_start(fl_str_from(before, at)), FL_STR(" "), 0) != FL_NONE))
                complete_name(context, before,
                              ui_template_dialect(ui_recipe(((ui_app *)context)->session)), out);
            return;
        }
    }
}

/* A key at the start of a line, a field as the whole value of a doc_to_ key, or else Jinja. */
void ui_complete_task(void *context, fl_str before, ui_completion *out)
{
    size_t start = before.len, word = before.len;
    while (start > 0 && before.ptr[start - 1] != '\n')
        start--;
    while (word > start && is_in_name(before.ptr[word - 1]))
        word--;
    fl_str lead = fl_str_trim(fl_str_slice(before, start, word)), typed = fl_str_from(before, word);
    out->start = word;
    if (word == start && typed.len > 0) {
        for (fl_str rest = fl_cstr(fl_task_keys), key; fl_str_next(&rest, ' ', &key);)
            if (fl_str_starts(key, typed))
                ui_completion_offer(out, key, FL_STR("key"));
    } else if (typed.len > 0 &&
               fl_str_word_index("doc_to_text: doc_to_target: doc_to_choice:", lead) != FL_NONE) {
        offer_fields(context, FL_STR(""), typed, NULL, out);
    }
    if (out->candidates.count == 0)
        ui_complete_template(context, before, out);
}

ui_completer *ui_completer_for(const fl_option *option)
{
    fl_str value = fl_cstr(option->value);
    return option->kind >= FL_OPTION_PATH       ? ui_complete_path
           : fl_str_ends(value, FL_STR("EXPR")) ? ui_complete_expression
           : fl_str_starts(value, FL_STR("FIELD")) || fl_str_is(value, "A,B") ||
                   fl_str_is(value, "OLD=NEW")
               ? ui_complete_field
               : NULL;
}
