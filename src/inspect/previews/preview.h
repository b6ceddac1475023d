/* One row through the template, with all that an editor shows of it. Results live in `arena`. */
#ifndef FL_INSPECT_PREVIEWS_PREVIEW_H
#define FL_INSPECT_PREVIEWS_PREVIEW_H

#include "pipeline/pipeline.h"
#include "stage/model/prompt_renderer.h"
#include "template/evaluation/request.h"

typedef struct {
    fl_request request;
    fl_request_type type;
    size_t shot_count;
    const char *pool_name; /* if there are shots */
} fl_request_preview;

typedef struct {
    fl_template_mode mode;
    fl_str source; /* of a chat template; also set after a failure */
    fl_rendered made;
    fl_request_preview asked;   /* of an evaluation task, whose context is `made.result.input` */
    FL_VEC(const char *) hints; /* about names that are no field */
    bool lacks_choices;         /* it reads answer_choices, and has none */
} fl_prompt_preview;

FL_MUST_USE bool fl_preview_prompt(fl_pipeline *pipeline, fl_stream *rows, const fl_row *row,
                                   fl_arena *arena, fl_prompt_preview *out, fl_error *err);

#endif
