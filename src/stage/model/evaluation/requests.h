/* The template stage under --eval-task: each row becomes the harness's requests. */
#ifndef FL_STAGE_MODEL_EVALUATION_REQUESTS_H
#define FL_STAGE_MODEL_EVALUATION_REQUESTS_H

#include "stage/model/template_config.h"

FL_MUST_USE bool fl_bind_requests(const fl_template_config *config, fl_binding *binding,
                                  fl_error *err);

#endif
