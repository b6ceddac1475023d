/* What the files of the pipeline share. */
#ifndef FL_SRC_PIPELINE_PIPELINE_INTERNAL_H
#define FL_SRC_PIPELINE_PIPELINE_INTERNAL_H

#include "pipeline/pipeline.h"
#include "stage/binder.h"

/* Another input, opened beside the pipeline that reads it. */
typedef struct {
    const fl_setting *setting; /* NULL for one that a command has opened */
    fl_pipeline *pipeline;
    fl_stream *rows; /* NULL until asked for */
} fl_other;

struct fl_pipeline {
    fl_binder binder; /* first, so that its callbacks find the rest */
    fl_dataset *dataset;
    size_t chosen;
    /* By split, and then by how many steps they follow; NULL until asked for. */
    fl_stream **streams;
    size_t stream_count;
    fl_parts *parts[2];      /* by `all_splits` */
    FL_VEC(fl_other) others; /* the recipe's own come first, in its order */
};

#endif
