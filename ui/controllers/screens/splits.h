/* Screen 5, as far as others need it. */
#ifndef UI_CONTROLLERS_SCREENS_SPLITS_H
#define UI_CONTROLLERS_SCREENS_SPLITS_H

#include "ui/controllers/app.h"

/* Goes back from browsing one of the source's own splits. False if none is being browsed. */
bool ui_leave_own_split(ui_app *app);

#endif
