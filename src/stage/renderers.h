/* For the fl_map_ops of a stage whose threads each need just a renderer. */
#ifndef FL_STAGE_RENDERERS_H
#define FL_STAGE_RENDERERS_H

#include "template/template.h"

static inline void *fl_open_renderer(const void *state)
{
    (void)state;
    return fl_renderer_new();
}

static inline void fl_close_renderer(void *renderer)
{
    fl_renderer_free(renderer);
}

#endif
