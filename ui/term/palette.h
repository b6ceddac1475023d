/* The colour of each role. Colours go by the terminal's numbers, and -1 is its own. */
#ifndef UI_TERM_PALETTE_H
#define UI_TERM_PALETTE_H

#include "ui/term/style.h"

/* The user's choice, which holds on a terminal that has that colour. */
void ui_palette_choose(ui_style role, int colour);
/* On a terminal of that many colours. */
short ui_palette_colour(ui_style role, int colours);

#endif
