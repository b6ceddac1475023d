/* A selection whose report names the rows that it leaves out. */
#ifndef FL_STAGE_SELECTING_H
#define FL_STAGE_SELECTING_H

#include "stage/binding.h"

/* As fl_bind_selection, for an ascending selection of all the input. The rows go through a filter,
 * so counting them takes another pass. */
FL_MUST_USE bool fl_bind_naming_selection(fl_binding *binding, fl_selector *select,
                                          const void *config, fl_error *err);

#endif
