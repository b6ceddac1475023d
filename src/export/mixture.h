/* What a manifest and a card say of a mixture's sources. */
#ifndef FL_EXPORT_MIXTURE_H
#define FL_EXPORT_MIXTURE_H

#include "io/document.h"
#include "pipeline/shares.h"

/* Each does nothing where there is no mixture. A shard hands the exact weights to the merge. */
void fl_mixture_to_manifest(const fl_shares *mixture, bool is_shard, cJSON *manifest);
void fl_mixture_from_manifest(const cJSON *manifest, fl_arena *arena, fl_shares *out);
void fl_mixture_to_card(const fl_shares *mixture, fl_buf *out);

#endif
