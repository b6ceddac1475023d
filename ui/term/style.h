/* A style is one role, which the terminal gives a colour, and any attributes: UI_BAD | UI_BOLD.
 * Colour may be off, so it only ever adds to a mark or an attribute. */
#ifndef UI_TERM_STYLE_H
#define UI_TERM_STYLE_H

#include <stddef.h>

typedef unsigned ui_style;

enum {
    UI_PLAIN,
    UI_DIM, /* borders, notes, null */
    UI_ACCENT,
    UI_GOOD,
    UI_WARN,
    UI_BAD,
    UI_NUMBER,
    UI_KEYWORD,
    UI_STRING,
    UI_MARK,  /* what stands for an invisible character */
    UI_CLASS, /* the first of UI_CLASSES, which tell labels, tags and speakers apart */
    UI_CLASSES = 8,
    UI_ROLE_COUNT = UI_CLASS + UI_CLASSES,
    UI_ROLE_MASK = 0xFF,

    UI_BOLD = 1 << 8,
    UI_UNDERLINE = 1 << 9,
    UI_REVERSE = 1 << 10,
};

/* The role of the class with that number. */
static inline ui_style ui_class_style(size_t number)
{
    return UI_CLASS + (ui_style)(number % UI_CLASSES);
}

#endif
