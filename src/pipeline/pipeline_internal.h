/* What the files of the pipeline share. */
#ifndef FL_PIPELINE_PIPELINE_INTERNAL_H
#define FL_PIPELINE_PIPELINE_INTERNAL_H

#include "pipeline/pipeline.h"
#include "stage/binder.h"

/* Another input, opened beside the pipeline that reads it. */
typedef struct {
    const fl_setting *setting; /* NULL for one that a command has opened */
    fl_pipeline *pipeline;
    fl_input_variants variants; /* empty until asked for */
    fl_arena arena;
} fl_other;

static inline void fl_forget_variants(fl_other *other)
{
    for (size_t i = 0; i < other->variants.all.count; i++)
        fl_stream_unref(other->variants.all.items[i].rows);
    fl_stream_unref(other->variants.before);
    fl_arena_free(&other->arena);
    *other = (fl_other){other->setting, .pipeline = other->pipeline};
}

struct fl_pipeline {
    fl_binder binder; /* first, so that its callbacks find the rest */
    uint64_t sample;  /* rows of each split; 0 for all */
    fl_dataset *dataset;
    size_t chosen;
    fl_stream *stand_in; /* for the source's rows, or NULL; borrowed */
    /* By split, and then by how many steps they follow; NULL until asked for. */
    fl_stream **streams;
    size_t stream_count;
    fl_parts *parts[2];      /* by `all_splits` */
    FL_VEC(fl_other) others; /* the recipe's own come first, in its order */
};

#endif
