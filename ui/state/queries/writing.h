/* The queries that write files: an export, a recipe, a template. */
#ifndef UI_STATE_QUERIES_WRITING_H
#define UI_STATE_QUERIES_WRITING_H

#include "export/export.h"
#include "io/sha256.h"
#include "ui/state/query.h"

typedef struct {
    bool replaces; /* an earlier export */
} ui_export_args;

typedef struct {
    ui_result base;
    fl_export_report report;
    FL_VEC(const char *) warnings;
} ui_export_result;

typedef struct {
    const char *path;
    bool replaces;
} ui_save_recipe_args;

/* A Jinja or chat template, or a task. */
typedef struct {
    const char *path, *text;
    bool replaces;
    const char *known; /* the digest that the text which it replaces must have, or NULL */
} ui_save_text_args;

/* The recipe's promptsource templates. They replace a file that still has the digest `known`, and
 * are added to any other. */
typedef struct {
    const char *path, *known;
} ui_save_prompts_args;

typedef struct {
    ui_result base;
    const char *text; /* of the file */
    const char *open; /* the name that the open template has there, or NULL */
    bool was_merged;
} ui_save_prompts_result;

extern const ui_query_type ui_export_query, ui_save_recipe_query, ui_save_text_query,
    ui_save_prompts_query;

#endif
