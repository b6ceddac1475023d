/* The colour of a class label, which is the same on every screen. */
#ifndef UI_VIEWS_LABELS_H
#define UI_VIEWS_LABELS_H

#include "base/str.h"
#include "ui/term/style.h"

/* `label` is the class's name, not its id. A field's first UI_CLASSES labels all differ. */
ui_style ui_label_style(fl_str field, fl_str label);
/* That of a tag's kind of entity, so B-ORG is as I-ORG and ORG. The tag O is dim. */
ui_style ui_tag_style(fl_str tag);

/* The background in the hue of a label's style. */
ui_style ui_label_tint(ui_style style);

/* For the name of a pair's prompt or answer. */
ui_style ui_answer_style(const char *name);

#endif
