/* The queries that write a patch, and those that prepare an edit. */
#ifndef UI_STATE_EDITING_EDIT_QUERIES_H
#define UI_STATE_EDITING_EDIT_QUERIES_H

#include "inspect/editing/edit.h"
#include "ui/state/queries/browsing.h"

/* An edit and the rows that it is for. It is made on the screen's thread. */
typedef struct {
    ui_result base;
    fl_edit edit;
    const ui_shown_rows *rows; /* NULL for all */
    fl_key stamp;  /* of the files that those were chosen from; zero if none are shown */
    bool moves_on; /* to the next row, once it is made */
} ui_intent;

/* Copies the edit, and takes a reference to the rows. Returns a new reference. */
FL_RETURNS_NONNULL ui_intent *ui_intent_new(const fl_edit *edit, const ui_shown_rows *rows,
                                            fl_key stamp, bool moves_on);

/* The recipe is that of the rows as they are shown, and need not have the patch yet. */
typedef struct {
    const ui_intent *intent;
    const char *path;
} ui_edit_args;

/* Lines that were added to a patch, or taken out of it. */
typedef struct {
    ui_result base;
    fl_edit edit;
    fl_row_ids ids; /* sorted */
    const char *path;
    fl_str lines;
    size_t line_count;
    bool were_removed;
    size_t removed_at; /* an offset, so that undo keeps the order of the lines */
    bool is_path_bad;  /* it failed since the patch cannot be kept there */
    bool found_more;   /* the file had edits that the rows shown lack */
} ui_edit_result;

/* For a line that is to be taken out. Returns a new reference. */
FL_RETURNS_NONNULL ui_edit_result *ui_removal_new(const char *path, fl_str line, size_t at);

/* Does an edit again, or undoes it. */
typedef struct {
    const ui_edit_result *made;
    bool forwards;
} ui_redo_args;

typedef struct {
    const char *path;
} ui_choices_args, ui_patch_lines_args;

typedef struct {
    ui_result base;
    fl_value list; /* see fl_list_choices */
} ui_choices_result;

/* The lines of a patch's file, whatever is wrong with them. */
typedef struct {
    ui_result base;
    FL_VEC(fl_str) lines;
} ui_patch_lines_result;

/* Where rows that are known by their ids are now. */
typedef struct {
    const ui_shown_rows *rows;
} ui_positions_args;

typedef ui_shown_rows ui_positions_result;
/* It only fills the cache, so that the first edit need not wait. */
typedef ui_result ui_identities_result;

extern const ui_query_type ui_edit_query, ui_redo_query, ui_choices_query, ui_patch_lines_query,
    ui_positions_query, ui_identities_query;

#endif
