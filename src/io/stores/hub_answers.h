/* What the hub's answers mean, for models and datasets alike. */
#ifndef FL_IO_STORES_HUB_ANSWERS_H
#define FL_IO_STORES_HUB_ANSWERS_H

#include "io/stores/http.h"

/* Whether it is a commit's whole id, as against a branch or a tag. Accepts NULL. */
bool fl_is_commit(const char *text);
/* Whether the answer has this `X-Error-Code`. */
bool fl_hub_says(const fl_response *response, const char *code);
/* Whether it says that the repository has no such file. */
bool fl_hub_lacks(const fl_response *response);
/* Fails, with what to do, unless the answer gives what was asked for or the repository lacks it.
 * `kind` is "model" or "dataset". */
FL_MUST_USE bool fl_hub_check_status(const fl_response *response, const char *kind,
                                     const char *revision, fl_error *err);

#endif
