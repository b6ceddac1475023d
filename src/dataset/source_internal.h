/* What a source and its cursors are made of. */
#ifndef FL_DATASET_SOURCE_INTERNAL_H
#define FL_DATASET_SOURCE_INTERNAL_H

#include <stdatomic.h>

#include "dataset/files.h"
#include "dataset/source.h"
#include "value/infer.h"

struct fl_source {
    fl_files files;
    fl_cast *cast;            /* to the features; NULL if there are none */
    fl_peers peers;           /* whose cells also decide its columns' types */
    fl_conversion conversion; /* to the types that the splits' files agree on */
    const fl_schema *_Atomic schema;
    atomic_bool is_observed; /* its readers' evidence is complete */
    atomic_bool has_types, exact;
    atomic_uint revision;
    atomic_size_t explained, warned; /* counts of files after the first */
    pthread_mutex_t passing;         /* held for a whole pass, and over `arena` */
    fl_arena arena;
};

struct fl_cursor {
    fl_source *source;
    fl_projection wanted, decoded; /* by the caller, and of this file */
    fl_file_chunk at;
    unsigned revision;
    size_t file; /* of the decoder */
    void *decoder;
    bool casts; /* this file's rows */
};

/* Makes this schema of the files' rows the source's, once it is reshaped as those rows are. */
void fl_source_publish(fl_source *source, const fl_schema *schema);
/* The schema that the first `files` files state, or NULL if one of them states none. */
const fl_schema *fl_source_stated_schema(fl_source *source, size_t files);

/* The file of the cursor's chunk, with the decoder turned to it. */
const fl_data_file *fl_cursor_enter(fl_cursor *cursor);
/* Shows each chunk to its reader or, with `seen`, each row to that. Uses every thread. */
FL_MUST_USE bool fl_source_observe(fl_source *source, fl_inference *seen, fl_job *job,
                                   fl_error *err);

#endif
