/* One row through the template, with all that an editor shows of it. Results live in `arena`. */
#ifndef FL_INSPECT_PREVIEWS_PREVIEW_H
#define FL_INSPECT_PREVIEWS_PREVIEW_H

#include "pipeline/pipeline.h"
#include "stage/model/prompt_renderer.h"

typedef struct {
    fl_template_mode mode;
    fl_str source; /* of a Jinja or chat template; also set after a failure */
    fl_rendered made;
    FL_VEC(const char *) hints; /* about names that are no field */
    bool lacks_choices;         /* it reads answer_choices, and has none */
} fl_prompt_preview;

FL_MUST_USE bool fl_preview_prompt(fl_pipeline *pipeline, fl_stream *rows, const fl_row *row,
                                   fl_arena *arena, fl_prompt_preview *out, fl_error *err);

#endif
