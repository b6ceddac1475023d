/* Parts that are written in one pass, and the streams that they come from. */
#ifndef FL_EXPORT_WRITE_GROUP_H
#define FL_EXPORT_WRITE_GROUP_H

#include "pipeline/pipeline.h"

typedef struct {
    const fl_part *const *parts;
    size_t count;

    /* fl_write_group_open makes these. */
    fl_stream *rows;   /* of all its parts, as far as a budget keeps them */
    fl_stream *output; /* after the stages */
} fl_write_group;

typedef FL_VEC(fl_write_group) fl_write_groups;

/* Puts each wanted part in a group of at most `most`. Parts of one stream share a group if they
 * keep its order, and if what the stages learn is the same for them. */
fl_write_groups fl_group_parts(const fl_parts *parts, bool learns, size_t most, fl_arena *arena);

/* The rows of all its parts, which are those of a partition. The caller frees them. */
fl_selection fl_write_group_rows(const fl_write_group *group);
/* Binds the stages before the batches. With `is_numbered`, each row has its position among the
 * group's rows; else, in a group of several parts, its position in the divided stream. The rows
 * that a budget leaves out are added to `over_budget`, which may be NULL. */
FL_MUST_USE bool fl_write_group_open(fl_write_group *group, fl_pipeline *pipeline, bool is_numbered,
                                     fl_row_counts *over_budget, fl_error *err);
/* Call it after a failure too. */
void fl_write_group_close(fl_write_group *group);

#endif
