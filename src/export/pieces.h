/* An output that is several files side by side, in no folder of its own: Megatron's pair, or the
 * numbered files of --shard-size. They are made in a hidden folder, and moved out when all are
 * whole. */
#ifndef FL_EXPORT_PIECES_H
#define FL_EXPORT_PIECES_H

#include "export/exporter.h"

/* Sets the exporter's `stem`, `ending` and `staging`. No file of `unpinned` may be replaced. */
FL_MUST_USE bool fl_pieces_begin(fl_exporter *e, fl_pipeline *unpinned, fl_error *err);
/* Also removes the pieces of an earlier export that this one has not replaced. */
FL_MUST_USE bool fl_pieces_finish(fl_exporter *e, fl_error *err);

#endif
