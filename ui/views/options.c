#include "ui/views/options.h"

#include "pipeline/catalog.h"
#include "ui/widgets/form.h"
#include "ui/widgets/frame.h"

void ui_option_value(const fl_recipe *recipe, const fl_option *option, fl_buf *out)
{
    const char *separator = option == FL_OPT(source, null) ? "," : " ";
    for (size_t i = 0; fl_recipe_get_nth(recipe, option, i); i++)
        fl_buf_printf(out, "%s%s", i ? separator : "", fl_recipe_get_nth(recipe, option, i));
}

void ui_note_chat_settings(ui_area pane, const fl_recipe *recipe)
{
    const fl_option *options[] = {FL_OPT(template, chat_template), FL_OPT(template, chat_var),
                                  FL_OPT(tokenize, train_on)};
    static const char *const openings[] = {"template ", "", "train on "};
    fl_buf note = {0};
    for (size_t i = 0; fl_template_mode_of(recipe) == FL_CHAT && i < FL_COUNT(options); i++) {
        if (!fl_recipe_get(recipe, options[i]))
            continue;
        fl_buf_printf(&note, "%s%s", note.len ? ", " : "", openings[i]);
        ui_option_value(recipe, options[i], &note);
    }
    if (note.len > 0)
        ui_frame_note(pane, "%s", fl_buf_cstr(&note));
    fl_buf_free(&note);
}

void ui_option_form_describe(const ui_option_form *form, fl_buf *out)
{
    const fl_option *option = fl_option_of(form->lines[form->list.cursor].option);
    fl_buf_printf(out, "--%s: %s", option->name, option->help);
}

void ui_option_form_draw(ui_option_form *form, const fl_recipe *recipe, ui_area area, bool focused)
{
    fl_arena arena = {0};
    ui_form_line *lines = FL_ARENA_ARRAY(&arena, ui_form_line, form->count);
    for (size_t i = 0; i < form->count; i++) {
        const ui_option_line *line = &form->lines[i];
        fl_buf value = {0};
        ui_option_value(recipe, fl_option_of(line->option), &value);
        fl_str shown = fl_arena_take(&arena, &value);
        bool is_flag = fl_option_of(line->option)->kind == FL_OPTION_FLAG;
        lines[i] = (ui_form_line){is_flag ? UI_FORM_TICK : UI_FORM_CHOICE,
                                  line->label,
                                  is_flag     ? NULL
                                  : shown.len ? shown.ptr
                                              : line->unset,
                                  NULL,
                                  shown.len > 0,
                                  shown.len ? UI_BOLD : UI_DIM};
    }
    form->area = area;
    ui_list_fit(&form->list, form->count, area.height);
    ui_form_draw(area, lines, &form->list, focused);
    fl_arena_free(&arena);
}
