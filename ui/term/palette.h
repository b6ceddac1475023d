/* How each style looks on the terminal. Colours go by the terminal's numbers, and -1 is its own. */
#ifndef UI_TERM_PALETTE_H
#define UI_TERM_PALETTE_H

#include "ui/term/style.h"

typedef struct {
    int ink, paper;
    ui_style attributes;
    bool is_faint;
} ui_look;

/* The user's choice for a role or a tint, which holds on a terminal that has that colour. */
void ui_palette_choose(ui_style style, int colour);
/* Tints read on any background, and are gentler on the right one. The first call holds. */
void ui_palette_set_background(bool is_light);
/* For a terminal of that many colours; 0 if colour is off. */
void ui_palette_start(int colours);
ui_look ui_palette_look(ui_style style);

#endif
