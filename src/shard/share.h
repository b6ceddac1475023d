/* One share of an export. */
#ifndef FL_SHARD_SHARE_H
#define FL_SHARD_SHARE_H

#include "export/export.h"

FL_MUST_USE bool fl_export_shard(fl_pipeline *pipeline, fl_export_options options,
                                 const char *folder, fl_error *err);

#endif
