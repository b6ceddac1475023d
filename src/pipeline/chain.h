/* The stages that follow the split, bound once and then given row after row, so that one row or
 * batch can be seen as an export would write it. Results live in `arena`. */
#ifndef FL_PIPELINE_CHAIN_H
#define FL_PIPELINE_CHAIN_H

#include "pipeline/pipeline.h"

typedef struct fl_chain fl_chain;

/* `groups` names the stages, with spaces between; those that the recipe lacks are passed over. */
fl_chain *fl_chain_open(const fl_request *request, fl_stream *rows, const char *groups,
                        fl_error *err);
const fl_schema *fl_chain_schema(const fl_chain *chain);
/* The last one, or NULL. */
const fl_stage *fl_chain_stage(const fl_chain *chain);
/* What the row becomes first. A row that is dropped fails with the reason. */
FL_MUST_USE bool fl_chain_row(fl_chain *chain, const fl_row *row, fl_arena *arena, fl_value *out,
                              fl_error *err);
/* Output row `*index` of the whole stream, passing over rows that fail. If there are fewer, it is
 * the last, and `*index` says which; null if there is none. */
FL_MUST_USE bool fl_chain_output(fl_chain *chain, uint64_t *index, fl_job *job, fl_arena *arena,
                                 fl_value *out, fl_error *err);
/* Accepts NULL. */
void fl_chain_close(fl_chain *chain);

#endif
