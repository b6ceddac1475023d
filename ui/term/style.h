/* A style is one role, which the terminal gives a colour, and any attributes: UI_BAD | UI_BOLD.
 * Colour may be off, so it only ever adds to a mark or an attribute. */
#ifndef UI_TERM_STYLE_H
#define UI_TERM_STYLE_H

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
    UI_MARK, /* what stands for an invisible character */
    UI_ROLE_COUNT,
    UI_ROLE_MASK = 0xFF,

    UI_BOLD = 1 << 8,
    UI_UNDERLINE = 1 << 9,
    UI_REVERSE = 1 << 10,
};

#endif
