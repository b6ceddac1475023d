/* The file of --left-out: a line of JSON for each row, with its reason, stage by stage. */
#ifndef FL_EXPORT_LEFT_OUT_FILE_H
#define FL_EXPORT_LEFT_OUT_FILE_H

#include "export/exporter.h"

/* Before any work: refuses a name that is taken, or that `unpinned` reads. */
FL_MUST_USE bool fl_left_out_claim(const fl_exporter *e, fl_pipeline *unpinned, fl_error *err);
/* Inside the folder that is being made, it is listed in the manifest. Any other waits in the
 * exporter's `held_left_out`. */
FL_MUST_USE bool fl_left_out_write(fl_exporter *e, fl_variants variants, fl_error *err);

#endif
