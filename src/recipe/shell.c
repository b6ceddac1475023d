#include "recipe/shell.h"

#include "base/utf8.h"

void fl_buf_shell_word(fl_buf *out, fl_str word)
{
    fl_buf printable = {0};
    fl_buf_printable(&printable, word);
    bool has_controls = !fl_str_eq(fl_buf_view(&printable), word),
         plain = word.len > 0 && word.ptr[0] != '=';
    fl_buf_free(&printable);
    for (size_t i = 0; i < word.len; i++)
        plain &= fl_is_letter(word.ptr[i]) || fl_is_digit(word.ptr[i]) ||
                 memchr("_-+=.,/:@%", word.ptr[i], 10);
    if (plain) {
        fl_buf_str(out, word);
        return;
    }
    fl_buf_text(out, has_controls ? "$'" : "'");
    for (size_t at = 0, start = 0; at < word.len; start = at) {
        uint32_t code = fl_utf8_next(word, &at);
        fl_str character = fl_str_slice(word, start, at);
        size_t before = out->len;
        if (code == '\'' || (code == '\\' && has_controls)) {
            fl_buf_text(out, !has_controls ? "'\\''" : code == '\'' ? "\\'" : "\\\\");
            continue;
        }
        fl_buf_printable(out, character);
        if (code != '\n' && !fl_str_eq(fl_str_from(fl_buf_view(out), before), character)) {
            out->len = before;
            for (size_t i = 0; i < character.len; i++)
                fl_buf_printf(out, "\\%03o", (unsigned char)character.ptr[i]);
        }
    }
    fl_buf_char(out, '\'');
}

static void print_section(const fl_section *section, bool as_typed, fl_buf *out)
{
    for (size_t i = 0; i < section->count; i++) {
        const fl_option *option = section->settings[i].option;
        const char *name = section->settings[i].name,
                   *value = as_typed && name ? name : section->settings[i].value;
        bool is_operand = option->flags & FL_IS_OPERAND && (value[0] != '-' || !value[1]);
        if (!is_operand)
            fl_buf_printf(out, option->alias && option->alias[1] != '-' ? " %s" : " --%s",
                          option->alias && option->alias[1] != '-' ? option->alias : option->name);
        if (option->kind != FL_OPTION_FLAG) {
            fl_buf_char(out, ' ');
            fl_buf_shell_word(out, fl_cstr(value));
        }
    }
}

fl_typed_sections fl_sections_as_typed(const fl_recipe *recipe)
{
    fl_typed_sections typed = {0};
    /* Such a step would take an option that came straight after it for its own. */
    bool steps_go_last = false;
    const fl_section *section;
    for (size_t i = 0; (section = fl_recipe_step(recipe, i)); i++)
        steps_go_last = section->off ? steps_go_last
                                     : fl_step_shadows(fl_recipe_catalog(recipe), section->group);
    for (size_t i = 0; (section = fl_recipe_section_at(recipe, i)); i++)
        if (!section->off && !(steps_go_last && section->group->is_step))
            FL_PUSH(typed, section);
    for (size_t i = 0; steps_go_last && (section = fl_recipe_step(recipe, i)); i++)
        if (!section->off)
            FL_PUSH(typed, section);
    return typed;
}

void fl_section_print(const fl_section *section, fl_buf *out)
{
    print_section(section, false, out);
}

void fl_section_label(const fl_section *section, fl_buf *out)
{
    print_section(section, true, out);
}
