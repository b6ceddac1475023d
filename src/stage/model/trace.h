/* What a preview or a dry run is told by the stages as a row goes through them. Each member is
 * optional. The watcher's own struct starts with this one. */
#ifndef FL_STAGE_MODEL_TRACE_H
#define FL_STAGE_MODEL_TRACE_H

#include "stage/model/evaluation/shots.h"
#include "stage/model/prompt_renderer.h"
#include "stage/model/tokenized.h"

struct fl_trace {
    const fl_job *job; /* that may cancel a rendering */
    bool records_spans;
    /* `made` is NULL if the rendering failed. */
    void (*rendered)(fl_trace *self, const fl_prompt_renderer *prompts, const fl_row *row,
                     const fl_rendered *made);

    fl_encoding_trace *encoding;
    /* Before any window is made. False if the watcher needs no windows given. */
    bool (*tokenized)(fl_trace *self, const fl_tokenizing *tokenizing, fl_tokenized *row);
    /* For each window that is given. */
    void (*window)(fl_trace *self, const fl_tokenizing *tokenizing, const fl_tokenized *row);

    /* For each example that --pack admits: its tokens, and those that carry loss. */
    void (*packed)(fl_trace *self, size_t tokens, size_t trained);
    /* In place of each window, which is then not given: its number of ids. */
    void (*measured)(fl_trace *self, size_t length);

    /* In place of `rendered`, for an evaluation task. */
    void (*requested)(fl_trace *self, const fl_asking *asking, const fl_task_shots *shots,
                      const fl_request *request);
};

#endif
