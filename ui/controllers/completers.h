/* What could follow in a line or a template. Each takes the app as its context. */
#ifndef UI_CONTROLLERS_COMPLETERS_H
#define UI_CONTROLLERS_COMPLETERS_H

#include "recipe/option.h"
#include "ui/widgets/completion.h"

/* The last of a list of fields. */
ui_completer ui_complete_field;
/* A field or a filter in an expression. */
ui_completer ui_complete_expression;
/* The same, inside a template's braces alone. */
ui_completer ui_complete_template;
/* The same in an evaluation task, and its keys. */
ui_completer ui_complete_task;
/* Whichever suits the option's value, or NULL. */
ui_completer *ui_completer_for(const fl_option *option);

#endif
