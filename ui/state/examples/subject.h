/* What the row at hand is an example of. */
#ifndef UI_STATE_EXAMPLES_SUBJECT_H
#define UI_STATE_EXAMPLES_SUBJECT_H

#include "example/example.h"
#include "ui/state/examples/picture.h"
#include "ui/state/session.h"

/* A row as it is to be drawn. It borrows from the session's results. */
typedef struct {
    const fl_schema *schema;
    const fl_page_row *row; /* NULL if there is none */
    fl_str path;            /* that has the focus */
    fl_examples examples;
    const ui_picture *picture; /* perhaps of another image, or NULL */
} ui_subject;

ui_subject ui_subject_at_hand(const ui_session *session);
/* Asks for the picture, if the row at hand has an image. */
void ui_want_picture(ui_session *session);

#endif
