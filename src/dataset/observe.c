/* The pass that gathers evidence for the types of a source, or infers its schema. */
#include <stdlib.h>

#include "base/parallel.h"
#include "dataset/source_internal.h"

typedef struct {
    fl_source *source;
    fl_job *job;
    fl_inference *seen;
} source_pass;

typedef struct {
    fl_cursor *cursor;
    fl_inference *seen;
    fl_arena arena;
    bool enough;
} pass_worker;

static void *open_worker(void *context)
{
    pass_worker *worker = FL_NEW(pass_worker);
    worker->cursor = fl_cursor_open(((source_pass *)context)->source, FL_ALL_FIELDS);
    worker->seen = fl_inference_new();
    return worker;
}

static bool work(void *context, void *local, size_t index, bool *past_end, fl_error *err)
{
    source_pass *pass = context;
    pass_worker *worker = local;
    fl_file_chunk *at = &worker->cursor->at;
    if (!fl_files_chunk(&pass->source->files, index, at, err))
        return false;
    if ((*past_end = at->chunk.rows == 0))
        return true;
    if (!pass->seen) {
        const fl_data_file *file = fl_cursor_enter(worker->cursor);
        return !file->type->deciding ||
               file->type->deciding->observe(worker->cursor->decoder, &at->chunk, &worker->enough,
                                             err) ||
               fl_context(err, "%s", file->path);
    }
    for (uint64_t i = at->first_row, end = i + at->chunk.rows; i < end; i++) {
        fl_row row;
        bool found;
        fl_arena_reset(&worker->arena);
        if (fl_cursor_read(worker->cursor, i, &worker->arena, &row, &found, err))
            fl_inference_observe(worker->seen, &row.value);
        else if (err->status != FL_BAD_ROW)
            return false;
    }
    return true;
}

static bool merge(void *context, void *local, size_t index, bool *enough, fl_error *err)
{
    (void)index, (void)err;
    source_pass *pass = context;
    pass_worker *worker = local;
    const fl_file_chunk *at = &worker->cursor->at;
    if (pass->seen)
        fl_inference_merge(pass->seen, worker->seen);
    fl_job_report(pass->job, "finding types", at->fraction, at->first_row + at->chunk.rows);
    *enough = worker->enough;
    return true;
}

static void close_worker(void *context, void *local)
{
    (void)context;
    pass_worker *worker = local;
    fl_cursor_close(worker->cursor);
    fl_inference_free(worker->seen);
    fl_arena_free(&worker->arena);
    free(worker);
}

static bool seems_last(const void *local)
{
    return ((const pass_worker *)local)->cursor->at.fraction >= 1;
}

bool fl_source_observe(fl_source *source, fl_inference *seen, fl_job *job, fl_error *err)
{
    source_pass pass = {source, job, seen};
    fl_parallel pieces = {&pass, open_worker, work, merge, close_worker, .seems_last = seems_last};
    return fl_parallel_run(&pieces, job, err);
}
