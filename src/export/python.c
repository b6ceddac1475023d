#include "export/python.h"

#include <stdlib.h>

#include "base/utf8.h"
#include "export/export.h"
#include "pipeline/catalog.h"
#include "recipe/shell.h"

/* A byte that is not UTF-8 becomes the surrogate that Python's file names have for it. */
static void print_text(fl_str text, fl_buf *out)
{
    fl_buf_char(out, '"');
    for (size_t at = 0, start = 0; at < text.len; start = at) {
        uint32_t code = fl_utf8_next(text, &at);
        if (code == '"' || code == '\\')
            fl_buf_printf(out, "\\%c", (char)code);
        else if (!fl_utf8_valid(fl_str_slice(text, start, at)))
            fl_buf_printf(out, "\\udc%02x", (unsigned char)text.ptr[start]);
        else
            fl_buf_printable(out, fl_str_slice(text, start, at));
    }
    fl_buf_char(out, '"');
}

/* Whether Python spells the number as it stands: 12 and 0.25, but not 012 or 0.50. */
static bool is_plain_number(fl_str text)
{
    enum { MOST_DIGITS = 20, MOST_DECIMALS = 4 };
    bool is_fraction = fl_str_starts(text, FL_STR("0."));
    fl_str digits = fl_str_from(text, is_fraction ? 2 : 0);
    if (digits.len == 0 || strspn(digits.ptr, "0123456789") < digits.len)
        return false;
    return is_fraction ? digits.len <= MOST_DECIMALS && digits.ptr[digits.len - 1] != '0'
                       : digits.len <= MOST_DIGITS && (digits.len == 1 || digits.ptr[0] != '0');
}

static void print_value(const fl_setting *setting, fl_buf *out)
{
    fl_option_kind kind = setting->option->kind;
    if (kind == FL_OPTION_FLAG)
        fl_buf_text(out, "True");
    else if ((kind == FL_OPTION_TEXT || kind == FL_OPTION_COUNT || kind == FL_OPTION_INT) &&
             is_plain_number(fl_cstr(setting->value)))
        fl_buf_text(out, setting->value);
    else
        print_text(fl_cstr(setting->value), out);
}

/* The call's own `split` chooses among the splits that come out. */
static void print_keyword(const fl_option *option, fl_buf *out)
{
    fl_buf_text(out, option == FL_OPT(source, split) ? "source_" : "");
    for (const char *c = option->name; *c; c++)
        fl_buf_char(out, (char)(*c == '-' ? '_' : *c));
    fl_buf_char(out, '=');
}

static void separate(fl_buf *out)
{
    char last = out->data[out->len - 1];
    fl_buf_text(out, last == '(' || last == '[' ? "" : ", ");
}

/* An option that repeats gets a list. */
static void print_section(const fl_section *section, fl_buf *out)
{
    for (size_t first = 0, end = 0; first < section->count; first = end) {
        const fl_option *option = section->settings[first].option;
        while (end < section->count && section->settings[end].option == option)
            end++;
        separate(out);
        if (option != FL_OPT(source, input))
            print_keyword(option, out);
        fl_buf_text(out, end - first > 1 ? "[" : "");
        for (size_t i = first; i < end; i++) {
            fl_buf_text(out, i > first ? ", " : "");
            print_value(&section->settings[i], out);
        }
        fl_buf_text(out, end - first > 1 ? "]" : "");
    }
}

static bool share_a_name(const fl_section *a, const fl_section *b)
{
    for (size_t i = 0; i < a->count; i++)
        for (size_t k = 0; k < b->count; k++)
            if (strcmp(a->settings[i].option->name, b->settings[k].option->name) == 0)
                return true;
    return false;
}

/* A call takes each keyword once, so the steps then go in a list. */
static bool repeats_a_keyword(fl_typed_sections sections)
{
    for (size_t i = 0; i < sections.count; i++)
        for (size_t k = 0; k < i; k++)
            if (share_a_name(sections.items[i], sections.items[k]))
                return true;
    return false;
}

static void print_arguments(const fl_recipe *recipe, fl_buf *out)
{
    fl_typed_sections sections = fl_sections_as_typed(recipe);
    bool lists_steps = repeats_a_keyword(sections), is_in_list = false;
    for (size_t i = 0; i < sections.count; i++) {
        bool is_listed = lists_steps && sections.items[i]->group->is_step;
        fl_buf_text(out, is_in_list && !is_listed ? "]" : "");
        if (is_listed) {
            separate(out);
            fl_buf_text(out, is_in_list ? "dict(" : "steps=[dict(");
        }
        print_section(sections.items[i], out);
        fl_buf_text(out, is_listed ? ")" : "");
        is_in_list = is_listed;
    }
    fl_buf_text(out, is_in_list ? "]" : "");
    free(sections.items);
}

/* The program refuses a typed option of the split that has no sizes or folds to act on. */
static void drop_idle_split(fl_recipe **recipe)
{
    const fl_option_group *split = &fl_split_stage.options;
    for (size_t i = 0; !FL_HAS_STAGE(*recipe, split) && i < split->count; i++)
        if (split->options[i].shared.type == FL_NO_MEMBER)
            fl_recipe_unset(recipe, &split->options[i]);
}

void fl_recipe_python(const fl_recipe *recipe, fl_buf *out)
{
    bool makes_several = FL_CONFIG(recipe, output).output
                             ? fl_export_is_folder(recipe)
                             : fl_recipe_has_phase(recipe, FL_SPLIT) || fl_recipe_varies(recipe);
    fl_recipe *rows = fl_recipe_ref(recipe);
    fl_recipe_forget_output(&rows);
    drop_idle_split(&rows);
    fl_buf_printf(out, "import fieldlens; data = fieldlens.%s(",
                  makes_several ? "load_dataset" : "read");
    print_arguments(rows, out);
    fl_buf_char(out, ')');
    fl_recipe_unref(rows);
}
