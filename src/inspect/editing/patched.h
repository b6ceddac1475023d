/* The chosen split's rows by their numbers, and what the recipe's patch does to each. */
#ifndef FL_INSPECT_EDITING_PATCHED_H
#define FL_INSPECT_EDITING_PATCHED_H

#include "patch/edits.h"
#include "pipeline/pipeline.h"

/* One thread uses it. */
typedef struct {
    fl_pipeline *pipeline;
    const fl_dataset *dataset;
    const char *subset, *split; /* their names, if the source has several; else NULL */
    const char *id_field;       /* NULL if the rows have none */
    fl_stream *rows;            /* as the files have them */
    fl_edits edits;
    const fl_patch *patch; /* NULL if the recipe has none */
    size_t line_count;     /* in the whole patch */
    fl_result *matches;
    fl_cursor *cursor;
} fl_patched_source;

/* Close it after a failure too. */
FL_MUST_USE bool fl_patched_open(fl_patched_source *source, fl_pipeline *pipeline, fl_error *err);
/* Of the files as they are now, or zero for a pipe. While it is the same, rows keep their numbers.
 */
fl_key fl_patched_stamp(const fl_patched_source *source);
/* The row as the files have it. It lasts until the next read, and as long as the arena. */
FL_MUST_USE bool fl_patched_read(fl_patched_source *source, uint64_t number, fl_arena *arena,
                                 fl_row *out, fl_error *err);
/* The row of that identity after the patch, even if that leaves it out, and after the steps. The
 * recipe must have no step that chooses among rows. A row that is gone has a problem. */
FL_MUST_USE bool fl_patched_row(fl_patched_source *source, fl_row_id id, fl_arena *arena,
                                fl_page_row *out, fl_error *err);
void fl_patched_close(fl_patched_source *source);

typedef struct {
    fl_str path;         /* dotted */
    const fl_value *was; /* NULL if the patch does not say */
} fl_edited_value;

/* What has been done to a row. Zero is nothing. */
typedef struct {
    bool is_left_out;
    fl_str note;
    FL_VEC(fl_edited_value) values;
} fl_row_edits;

/* Adds a value, unless it is listed. Copies both into the arena. */
void fl_row_edits_add(fl_row_edits *edits, fl_str path, const fl_value *was, fl_arena *arena);
/* The first whose path leads to this one or on from it, or NULL. */
const fl_edited_value *fl_row_edits_at(const fl_row_edits *edits, fl_str path);
fl_row_edits fl_patched_edits(const fl_patched_source *source, uint64_t number, fl_arena *arena);

#endif
