/* A style is one role, which the terminal gives a colour, at most one tint behind it, and any
 * attributes: UI_BAD | UI_TINT_ODD | UI_BOLD.
 * Colour may be off, so it only ever adds to a mark or an attribute. */
#ifndef UI_TERM_STYLE_H
#define UI_TERM_STYLE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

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
    UI_PIXELS = UI_ROLE_COUNT, /* see ui_pixel_style */
    UI_ROLE_MASK = 0xFF,

    UI_BOLD = 1 << 8,
    UI_UNDERLINE = 1 << 9,
    UI_REVERSE = 1 << 10,

    /* Backgrounds. Where one is shown it overrides UI_REVERSE. */
    UI_TINT_ONE = 1 << 11,
    UI_TINT_EVEN = 1 * UI_TINT_ONE, /* these two alternate; without tints they are nothing */
    UI_TINT_ODD = 2 * UI_TINT_ONE,
    UI_TINT_MATCH = 3 * UI_TINT_ONE,     /* without tints, bold and underlined */
    UI_TINT_CELL = 4 * UI_TINT_ONE,      /* the cursor's; without tints, it flips UI_REVERSE */
    UI_TINT_LOSS_EVEN = 5 * UI_TINT_ONE, /* what a model trains on; without tints, underlined */
    UI_TINT_LOSS_ODD = 6 * UI_TINT_ONE,
    UI_TINT_CLASS = 7 * UI_TINT_ONE, /* the first of UI_CLASSES; without tints, underlined */
    UI_TINT_MASK = 31 * UI_TINT_ONE,
};

/* The role of the class with that number. */
static inline ui_style ui_class_style(size_t number)
{
    return UI_CLASS + (ui_style)(number % UI_CLASSES);
}

/* The background of that class, in the same hue. */
static inline ui_style ui_class_tint(size_t number)
{
    return UI_TINT_CLASS + UI_TINT_ONE * (ui_style)(number % UI_CLASSES);
}

/* Any two of the 256 colours, for a picture. It needs ui_has_tints, and takes no additions. */
static inline ui_style ui_pixel_style(uint8_t ink, uint8_t paper)
{
    return UI_PIXELS | (ui_style)ink << 16 | (ui_style)paper << 24;
}

/* A background that deepens with a share from 0 to 1, and its ink. As ui_pixel_style. */
ui_style ui_shade_style(double share);

bool ui_has_colour(void);
/* False under NO_COLOR and with fewer than 256 colours: views then draw brackets or bars. */
bool ui_has_tints(void);

#endif
