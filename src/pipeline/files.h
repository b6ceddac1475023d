/* The files that a recipe reads, and the guard that no output replaces one. */
#ifndef FL_PIPELINE_FILES_H
#define FL_PIPELINE_FILES_H

#include "pipeline/pipeline.h"

typedef struct {
    const char *path;
    bool is_data;   /* of the source, or of another input */
    unsigned flags; /* of the option that names it, if one does */
    bool is_nested; /* it is read for another input */
} fl_read_file;

typedef FL_VEC(fl_read_file) fl_read_files;

/* With those of its other inputs. The list lives in `arena`. Some may be folders, or not exist. */
FL_MUST_USE bool fl_pipeline_files(fl_pipeline *pipeline, fl_arena *arena, fl_read_files *out,
                                   fl_error *err);
/* Fails if writing `path` would replace one of them, by any name. */
FL_MUST_USE bool fl_pipeline_guard(fl_pipeline *pipeline, const char *path, bool is_folder,
                                   fl_error *err);

#endif
