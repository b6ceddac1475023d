#include "pipeline/catalog.h"

#define ENTRY(name) &fl_##name##_stage,

const fl_option_group *fl_stage_catalog(size_t index)
{
    static const fl_stage_type *const stages[] = {FL_EACH_STAGE(ENTRY)};
    return index < FL_COUNT(stages) ? &stages[index]->options : NULL;
}
