/* The event loop, on the real terminal. */
#ifndef UI_CONTROLLERS_LOOP_H
#define UI_CONTROLLERS_LOOP_H

#include "inspect/diff/versions.h"

/* An fl_screens. */
bool ui_run_screens(const fl_recipe *recipe, const char *recipe_path, const char *save_on_quit,
                    const fl_comparison *comparison, unsigned threads, fl_error *err);

#endif
