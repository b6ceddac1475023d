#include "ui/views/labels.h"

#include "base/tables/hash.h"

enum { FIELDS = 256 };

/* Which label has taken each of a field's colours, by hash. Only the screens' thread draws. */
static uint64_t taken[FIELDS][UI_CLASSES];

ui_style ui_label_style(fl_str field, fl_str label)
{
    uint64_t *colours = taken[fl_hash_bytes(field.ptr, field.len, 0) % FIELDS];
    uint64_t hash = fl_hash_bytes(label.ptr, label.len, 0) | 1;
    /* In the palette's order, since its first colours are the furthest apart. */
    for (size_t i = 0; i < UI_CLASSES; i++) {
        if (colours[i] == 0 || colours[i] == hash) {
            colours[i] = hash;
            return ui_class_style(i);
        }
    }
    return ui_class_style(hash >> 1);
}

ui_style ui_tag_style(fl_str tag)
{
    if (tag.len == 1 && tag.ptr[0] == 'O')
        return UI_DIM;
    return ui_label_style(FL_STR(""), tag.len > 2 && tag.ptr[1] == '-' ? fl_str_from(tag, 2) : tag);
}

ui_style ui_label_tint(ui_style style)
{
    return style >= UI_CLASS ? ui_class_tint(style - UI_CLASS) : UI_TINT_ODD;
}

ui_style ui_answer_style(const char *name)
{
    return UI_BOLD | (strcmp(name, "chosen") == 0     ? UI_GOOD
                      : strcmp(name, "rejected") == 0 ? UI_BAD
                                                      : UI_ACCENT);
}
