#include "ui/term/palette.h"

#include <stdbool.h>

enum { OWN = -1, RED = 1, MAGENTA = 5, BASIC_COLOURS = 8, INDEXED_COLOURS = 256 };

/* The background is unknown, so each colour must read on both black and white. Of 256, these are
 * the tones halfway between. Of the basic ones, green, yellow and cyan fade on white, and blue
 * on black.
 */
static struct {
    short indexed, basic;
    bool is_chosen;
    short chosen;
} roles[UI_ROLE_COUNT] = {
    [UI_PLAIN] = {OWN, .basic = OWN},     [UI_DIM] = {OWN, .basic = OWN},
    [UI_ACCENT] = {32, .basic = MAGENTA}, [UI_GOOD] = {28, .basic = OWN},
    [UI_WARN] = {166, .basic = RED},      [UI_BAD] = {196, .basic = RED},
    [UI_NUMBER] = {30, .basic = OWN},     [UI_KEYWORD] = {133, .basic = MAGENTA},
    [UI_STRING] = {64, .basic = OWN},     [UI_MARK] = {133, .basic = MAGENTA},
    [UI_CLASS + 0] = {33, .basic = OWN},  [UI_CLASS + 1] = {166, .basic = OWN},
    [UI_CLASS + 2] = {35, .basic = OWN},  [UI_CLASS + 3] = {170, .basic = OWN},
    [UI_CLASS + 4] = {136, .basic = OWN}, [UI_CLASS + 5] = {37, .basic = OWN},
    [UI_CLASS + 6] = {99, .basic = OWN},  [UI_CLASS + 7] = {161, .basic = OWN},
};

void ui_palette_choose(ui_style role, int colour)
{
    roles[role].is_chosen = true;
    roles[role].chosen = (short)colour;
}

short ui_palette_colour(ui_style role, int colours)
{
    /* A terminal of more takes a number past the basic ones for red, green and blue. */
    int numbered = colours > INDEXED_COLOURS ? BASIC_COLOURS : colours;
    if (roles[role].is_chosen && roles[role].chosen < numbered)
        return roles[role].chosen;
    return (short)(numbered == INDEXED_COLOURS ? roles[role].indexed : roles[role].basic);
}
