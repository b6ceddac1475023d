#include "ui/state/examples/subject.h"

#include <stdlib.h>

#include "inspect/misfits.h"

ui_subject ui_subject_at_hand(const ui_session *session)
{
    const ui_page *page = ui_latest(&session->page);
    ui_subject subject = {page ? page->schema : NULL, ui_row_at(session, session->row),
                          fl_buf_view(&session->field), .picture = ui_latest(&session->picture)};
    fl_named_fields named = fl_recipe_named_fields(ui_recipe(session));
    if (subject.row && !subject.row->problem)
        subject.examples = fl_examples_in(subject.schema, &subject.row->row.value, &named);
    return subject;
}

void ui_want_picture(ui_session *session)
{
    ui_subject subject = ui_subject_at_hand(session);
    const fl_example *image = fl_example_at(&subject.examples, subject.path);
    if (!image && subject.examples.count > 0)
        image = subject.examples.items;
    if (!image || image->kind != FL_IMAGE_EXAMPLE)
        return;
    char *path = fl_str_dup(image->body);
    UI_WANT_FOR_ROW(session, &session->picture, picture, fl_recipe_ref(session->rows_recipe),
                    .path = path);
    /* Holding a key down passes over the pictures. */
    session->picture.can_lag = true;
    free(path);
}
