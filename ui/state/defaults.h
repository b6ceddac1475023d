/* What the screens supply where the recipe is silent. Previews and exports get their recipes here,
 * so an export writes what was shown. */
#ifndef UI_STATE_DEFAULTS_H
#define UI_STATE_DEFAULTS_H

#include "ui/state/session.h"

#define UI_USUAL_BATCH "8"

/* The stages after the split. */
enum { UI_TEMPLATE = 1, UI_TOKENIZER = 2, UI_ENCODER = 4, UI_BATCHES = 8 };

/* The recipe through just those stages, whether or not it asks for them, and with no output. The
 * tokenizer reads the field at hand, unless the recipe names one or has a template. */
FL_RETURNS_NONNULL fl_recipe *ui_recipe_through(const ui_session *session, unsigned stages);
/* Whether the recipe makes ids. For a token file, a tokenizer alone does not. */
bool ui_tokenizes(const ui_session *session);

#endif
