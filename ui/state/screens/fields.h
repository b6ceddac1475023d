/* What screen 2 asks for. */
#ifndef UI_STATE_SCREENS_FIELDS_H
#define UI_STATE_SCREENS_FIELDS_H

#include "ui/state/queries/check.h"
#include "ui/state/queries/stats.h"

/* What is to become of the rows behind a figure. */
typedef enum { UI_TO_SHOW, UI_TO_NARROW, UI_TO_LEAVE_OUT } ui_aim;

typedef struct {
    ui_query probe;
    ui_probe *asked; /* whose rows are being found, or NULL */
    ui_aim aim;
    fl_intern steps; /* the expressions that narrowing has added, which Esc takes off again */
} ui_drilling;

/* Problems are sought in the shape of chats, in the rows' text, and in the field at hand if that is
 * another text. */
enum { UI_CHAT_CHECK, UI_FIELD_CHECK, UI_TEXT_CHECK, UI_CHECKS };

typedef struct {
    ui_query stats, crosstab, checks[UI_CHECKS];
    fl_measure measure;
    uint64_t limit; /* on tokens, or 0 */
    char *counted;  /* the field that F was last pressed on, or NULL */
    bool crosses;   /* that field with the one at hand */
    ui_drilling drilling;
} ui_fields_state;

/* The class by which a finding's rows conflict, if the screen chose that; else NULL. */
static inline const char *ui_conflict_label(const ui_fields_state *state, const fl_finding *found)
{
    const ui_check_args *asked = state->checks[UI_TEXT_CHECK].wanted.args;
    return found->grouped.count > 0 ? asked->label : NULL;
}

#endif
