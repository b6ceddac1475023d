/* The queries of the dialog of differences. */
#ifndef UI_STATE_QUERIES_DIFF_H
#define UI_STATE_QUERIES_DIFF_H

#include "inspect/diff/pairs.h"
#include "inspect/diff/versions.h"
#include "ui/state/query.h"

/* What the question's recipe is compared with. It is a result so that questions can hold it. */
typedef struct {
    ui_result base;
    const char *names[2];      /* the older is NULL for the recipe's own source */
    const char *split, *label; /* may be NULL */
    fl_recipe *recipe;         /* or NULL, to be made from the older name */
    bool takes_steps;          /* of the question's recipe, beside its source's options */
} ui_older_version;

/* Copies the texts, and takes a reference to the recipe. Returns a new reference. */
FL_RETURNS_NONNULL ui_older_version *ui_older_version_new(ui_older_version model);

static inline const char *ui_version_name(const ui_older_version *older, fl_age age)
{
    return older->names[age] ? older->names[age] : "the source";
}

/* A line of the summary. */
typedef struct {
    const fl_diff *diff;
    fl_diff_filter filter;
    const fl_diff_label *label; /* in place of a filter, or NULL */
} ui_diff_line;

typedef struct {
    const ui_older_version *older;
    const char *id; /* or NULL */
} ui_diff_args;

typedef struct {
    ui_result base;
    fl_diffs diffs;
    FL_VEC(ui_diff_line) lines;
} ui_diff_result;

typedef struct {
    const ui_diff_result *found;
    size_t line;
} ui_diff_choice_args;

/* The differences that a line of the summary counts. */
typedef struct {
    ui_result base;
    const ui_diff_result *found; /* the question holds it, and with it `line` */
    const ui_diff_line *line;
    fl_selection differences, new_rows;
} ui_diff_choice_result;

typedef struct {
    const ui_diff_choice_result *choice;
    size_t first, count;
} ui_diff_pairs_args;

typedef struct {
    ui_result base;
    const ui_diff_choice_result *choice; /* only to be compared */
    size_t first;
    fl_diff_pairs pairs;
} ui_diff_pairs_result;

extern const ui_query_type ui_diff_query, ui_diff_choice_query, ui_diff_pairs_query;

/* The dialog's queries, each of which waits for the one before. Drop `pairs` when `choice` has no
 * answer, since its latest result is shown while the next is read. */
typedef struct {
    ui_older_version *older; /* NULL until one is chosen */
    char *id;                /* or NULL */
    ui_query diff, choice, pairs;
} ui_diff_state;

/* NULL unless it is of the diff that is shown. */
const ui_diff_choice_result *ui_diff_choice(const ui_diff_state *state);
/* The pair at that place in the list, or NULL if it has not been read. */
const fl_diff_pair *ui_diff_pair_at(const ui_diff_state *state, size_t place);

#endif
