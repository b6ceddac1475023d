/* What a Jinja template or an evaluation task is made of, and which rows a task is about. */
#ifndef UI_STATE_QUERIES_TEMPLATE_FILES_H
#define UI_STATE_QUERIES_TEMPLATE_FILES_H

#include "inspect/previews/template_texts.h"
#include "ui/state/query.h"

typedef struct {
    ui_result base;
    fl_template_texts texts;
} ui_template_texts_result;

/* The recipe's --config and --split once the task has chosen; each may be NULL. */
typedef struct {
    ui_result base;
    const char *subset, *split;
} ui_task_rows_result;

extern const ui_query_type ui_template_texts_query, ui_task_rows_query;

#endif
