/* Rows as the patch's file has them by now, which may be ahead of the patch that the cache holds.
 */
#ifndef FL_INSPECT_EDITING_LATEST_H
#define FL_INSPECT_EDITING_LATEST_H

#include "base/tables/intern.h"
#include "inspect/editing/patched.h"

/* Zero has read nothing. */
typedef struct {
    fl_patch *added;
    bool is_whole;                 /* the file was rewritten, so those are all its lines */
    fl_intern names;               /* of their rows */
    FL_VEC(fl_placed_line) placed; /* each by its place in `names` */
} fl_latest_lines;

/* A row of the source, which `named` names, after every `set`. It lasts as long as the arena and
 * the lines do. */
FL_MUST_USE bool fl_latest_row(fl_latest_lines *latest, const fl_patched_source *source,
                               const fl_row *row, const fl_patch_line *named, fl_arena *arena,
                               fl_value *out, fl_error *err);
void fl_latest_lines_free(fl_latest_lines *latest);

#endif
