/* A form whose lines are options of the recipe. */
#ifndef UI_VIEWS_OPTIONS_H
#define UI_VIEWS_OPTIONS_H

#include "recipe/option.h"
#include "recipe/recipe.h"
#include "ui/widgets/list.h"

typedef struct {
    fl_option_id option;
    const char *label;
    const char *unset;   /* what stands for no value */
    const char *presets; /* that Left and Right go through, with spaces between; NULL: its choices,
                            or the fields */
} ui_option_line;

typedef struct {
    const ui_option_line *lines;
    size_t count;
    ui_list list;
    ui_area area;
} ui_option_form;

/* Appends all of an option's values, with spaces between. */
void ui_option_value(const fl_recipe *recipe, const fl_option *option, fl_buf *out);
/* On the pane's lower border: the chat template's name and variables, and --train-on, if set. */
void ui_note_chat_settings(ui_area pane, const fl_recipe *recipe);
/* Appends the flag and the help of the line under the cursor. */
void ui_option_form_describe(const ui_option_form *form, fl_buf *out);
void ui_option_form_draw(ui_option_form *form, const fl_recipe *recipe, ui_area area, bool focused);

#endif
