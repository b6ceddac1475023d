/* Screen 3's actions on the file of templates. */
#ifndef UI_CONTROLLERS_SCREENS_TEMPLATE_FILES_H
#define UI_CONTROLLERS_SCREENS_TEMPLATE_FILES_H

#include "ui/controllers/app.h"

/* Keeps the file at hand the recipe's, and opens its first template if the recipe names none. */
void ui_follow_templates(ui_app *app);
void ui_open_templates(ui_app *app);
void ui_open_chat(ui_app *app);
void ui_list_templates(ui_app *app);
void ui_new_template(ui_app *app);
void ui_copy_template(ui_app *app);
void ui_rename_template(ui_app *app);
void ui_delete_template(ui_app *app);
void ui_edit_metadata(ui_app *app);
void ui_save_templates(ui_app *app);
/* For promptsource templates. It asks again if other work is unsaved. */
void ui_save_templates_and_quit(ui_app *app);
void ui_compare_templates(ui_app *app);
#define UI_COMPARE_TEMPLATES_ACTION                                                           \
    {                                                                                         \
        "v", "versus", "Set another template beside this one, or stop", ui_compare_templates, \
            "versus"                                                                          \
    }

#endif
