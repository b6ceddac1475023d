/* Warnings about flags that have no effect. */
#ifndef FL_CLI_IDLE_H
#define FL_CLI_IDLE_H

#include "cli/commands.h"

/* Looks only at what was typed, since a recipe's file keeps options that a pinned text or a later
 * edit has overridden. `command` is NULL for the screens. */
void fl_warn_of_idle_flags(const fl_command *command, const fl_arguments *arguments);

#endif
