/* What several steps share. */
#ifndef FL_STAGE_STEPS_STEPS_INTERNAL_H
#define FL_STAGE_STEPS_STEPS_INTERNAL_H

#include "stage/binding.h"

static inline bool fl_fail_name_taken(fl_str name, fl_error *err)
{
    return fl_fail(err, FL_BAD_INPUT, "there is already a field `%.*s`; drop or rename it first",
                   FL_STR_ARG(name));
}

/* The `move_values` of a step after which every value has the path that it had. */
static inline bool fl_move_no_values(const void *config, fl_binding *binding, fl_error *err)
{
    (void)config, (void)binding, (void)err;
    return true;
}

#endif
