#include "ui/term/palette.h"

#include "base/common.h"

enum { OWN = -1, RED = 1, MAGENTA = 5, BASIC_COLOURS = 8, INDEXED_COLOURS = 256 };
enum { CUBE = 16, GREYS = 232, BLACK = 16, TINT_COUNT = UI_TINT_CLASS / UI_TINT_ONE + UI_CLASSES };

/* The background may be unknown, so each colour must read on both black and white. Of 256, these
 * are the tones halfway between. Of the basic ones, green, yellow and cyan fade on white, and blue
 * on black. On a tint the background is known, and the tones are further from it.
 */
static const struct {
    short indexed, basic, on_dark, on_light;
} roles[UI_ROLE_COUNT] = {
    [UI_PLAIN] = {OWN, OWN, 255, BLACK},  [UI_DIM] = {OWN, OWN, 248, 240},
    [UI_ACCENT] = {32, MAGENTA, 117, 25}, [UI_GOOD] = {28, OWN, 114, 22},
    [UI_WARN] = {166, RED, 215, 130},     [UI_BAD] = {196, RED, 210, 160},
    [UI_NUMBER] = {30, OWN, 80, 23},      [UI_KEYWORD] = {133, MAGENTA, 183, 90},
    [UI_STRING] = {64, OWN, 150, 58},     [UI_MARK] = {133, MAGENTA, 183, 90},
    [UI_CLASS + 0] = {33, OWN, 111, 26},  [UI_CLASS + 1] = {166, OWN, 215, 130},
    [UI_CLASS + 2] = {28, OWN, 114, 22},  [UI_CLASS + 3] = {164, OWN, 219, 127},
    [UI_CLASS + 4] = {100, OWN, 186, 94}, [UI_CLASS + 5] = {30, OWN, 80, 23},
    [UI_CLASS + 6] = {99, OWN, 147, 56},  [UI_CLASS + 7] = {161, OWN, 211, 125},
};

/* In the order of the tints' numbers. `instead` serves a terminal that shows no tints. */
static const struct {
    short dark, light;
    ui_style instead;
} tints[TINT_COUNT] = {
    {OWN, OWN, 0},           {235, 255, 0},
    {238, 252, 0},           {220, 220, UI_BOLD | UI_UNDERLINE},
    {25, 117, UI_REVERSE},   {22, 194, UI_UNDERLINE},
    {28, 151, UI_UNDERLINE}, {24, 153, UI_UNDERLINE},
    {94, 223, UI_UNDERLINE}, {22, 157, UI_UNDERLINE},
    {90, 225, UI_UNDERLINE}, {58, 229, UI_UNDERLINE},
    {23, 159, UI_UNDERLINE}, {55, 183, UI_UNDERLINE},
    {88, 217, UI_UNDERLINE},
};

typedef struct {
    bool is_made;
    int colour;
} choice;

static struct {
    int colours;
    bool knows_background, is_light;
    choice roles[UI_ROLE_COUNT], tints[TINT_COUNT];
} palette;

static size_t tint_number(ui_style style)
{
    return (style & UI_TINT_MASK) / UI_TINT_ONE;
}

void ui_palette_choose(ui_style style, int colour)
{
    *(style & UI_TINT_MASK ? &palette.tints[tint_number(style)] : &palette.roles[style]) =
        (choice){true, colour};
}

void ui_palette_set_background(bool is_light)
{
    if (!palette.knows_background)
        palette.is_light = is_light;
    palette.knows_background = true;
}

void ui_palette_start(int colours)
{
    /* A terminal of more takes a number past the basic ones for red, green and blue. */
    palette.colours = colours > INDEXED_COLOURS ? BASIC_COLOURS : colours;
}

bool ui_has_colour(void)
{
    return palette.colours > 0;
}

bool ui_has_tints(void)
{
    return palette.colours == INDEXED_COLOURS;
}

static int chosen_or(choice user, int usual)
{
    return user.is_made && user.colour < palette.colours ? user.colour : usual;
}

static bool is_light(int colour)
{
    if (colour < CUBE)
        return colour == 2 || colour == 3 || colour == 6 || colour == 7 || colour > 9;
    if (colour >= GREYS)
        return colour > 243;
    int place = colour - CUBE;
    return 3 * (place / 36) + 6 * (place / 6 % 6) + place % 6 > 21;
}

ui_style ui_shade_style(double share)
{
    static const uint8_t dark[] = {233, 17, 18, 19, 20, 26, 27, 33},
                         light[] = {255, 195, 189, 153, 117, 111, 75, 33};
    size_t steps = FL_COUNT(dark), step = FL_MIN((size_t)(share * (double)steps), steps - 1);
    uint8_t paper = palette.is_light ? light[step] : dark[step];
    return ui_pixel_style(is_light(paper) ? BLACK : 255, paper);
}

ui_look ui_palette_look(ui_style style)
{
    ui_style role = style & UI_ROLE_MASK;
    ui_look look = {OWN, OWN, style & (UI_BOLD | UI_UNDERLINE | UI_REVERSE), false};
    if (role == UI_PIXELS)
        return ui_has_tints() ? (ui_look){(int)(style >> 16 & 0xFF), (int)(style >> 24), 0, false}
                              : look;

    size_t tint = tint_number(style);
    if (ui_has_tints())
        look.paper =
            chosen_or(palette.tints[tint], palette.is_light ? tints[tint].light : tints[tint].dark);
    if (look.paper != OWN) {
        /* The two colours that are neutral leave room for the user's choice of ink. */
        bool is_neutral = tint <= tint_number(UI_TINT_ODD);
        look.ink = is_light(look.paper) ? roles[role].on_light : roles[role].on_dark;
        if (is_neutral && chosen_or(palette.roles[role], OWN) != OWN)
            look.ink = palette.roles[role].colour;
        look.attributes &= ~(ui_style)UI_REVERSE;
        return look;
    }
    if (ui_has_colour())
        look.ink = chosen_or(palette.roles[role],
                             ui_has_tints() ? roles[role].indexed : roles[role].basic);
    look.attributes ^= tints[tint].instead & UI_REVERSE;
    look.attributes |= tints[tint].instead & ~(ui_style)UI_REVERSE;
    look.is_faint = role == UI_DIM && look.ink == OWN;
    return look;
}
