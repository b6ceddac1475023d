/* The weights of a mixture's inputs. */
#ifndef FL_STAGE_SOURCE_MIX_WEIGHTS_H
#define FL_STAGE_SOURCE_MIX_WEIGHTS_H

#include "stage/source/mix_config.h"
#include "stream/mixture.h"

bool fl_parse_weight(fl_str text, double *out);
/* Reads --weights, which is set, into one number for each source. */
FL_MUST_USE bool fl_read_weights(const fl_mix_config *config, double *weights, fl_error *err);
/* Finds the mistakes that show without a row being read. */
FL_MUST_USE bool fl_check_weights(const fl_mix_config *config, fl_error *err);
/* Sets each input's weight; one without rows gets 0. With `takes_turns`, the others get 1. */
FL_MUST_USE bool fl_weigh_inputs(const fl_mix_config *config, bool takes_turns, fl_mixture *mixture,
                                 fl_job *job, fl_error *err);
/* Divides rows or tokens among the inputs, by their weights. On the heap. */
FL_RETURNS_NONNULL uint64_t *fl_share_out(const fl_mix_config *config, const fl_mixture *mixture,
                                          uint64_t total);

#endif
