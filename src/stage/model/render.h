/* The operator that renders each row through the template. */
#ifndef FL_STAGE_MODEL_RENDER_H
#define FL_STAGE_MODEL_RENDER_H

#include "stage/model/template_config.h"

FL_MUST_USE bool fl_bind_render(const void *config, fl_binding *binding, fl_error *err);

#endif
