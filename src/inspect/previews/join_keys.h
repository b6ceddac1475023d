/* The keys by which a join could be made. */
#ifndef FL_INSPECT_PREVIEWS_JOIN_KEYS_H
#define FL_INSPECT_PREVIEWS_JOIN_KEYS_H

#include "pipeline/pipeline.h"

typedef struct {
    const char *on;    /* as --on takes it */
    const char *types; /* "int64", or "int64 here, string there" */
} fl_join_key_offer;

typedef FL_VEC(fl_join_key_offer) fl_join_key_offers;

/* For the recipe's last step, which is a --join. The likeliest come first. */
FL_MUST_USE bool fl_offer_join_keys(fl_pipeline *pipeline, fl_arena *arena, fl_join_key_offers *out,
                                    fl_error *err);

#endif
