/* Decides the types that only whole files can tell, and hands them to other processes. */
#include <stdlib.h>

#include "dataset/source_internal.h"
#include "value/serial_type.h"

static bool revise_readers(fl_source *source)
{
    bool revised = false;
    for (size_t i = 0, opened = fl_files_opened(&source->files); i < opened; i++) {
        const fl_data_file *file = &source->files.items[i];
        revised |= file->type->deciding && file->type->deciding->revise &&
                   file->type->deciding->revise(file->reader);
    }
    if (revised) {
        fl_files_forget(&source->files);
        source->revision++;
    }
    return revised;
}

typedef FL_VEC(void *) reader_list;

/* Adds the readers that join their evidence, and gives their operations or NULL. */
static const fl_deciding_ops *list_readers(const fl_source *source, reader_list *readers)
{
    const fl_deciding_ops *ops = NULL;
    for (size_t i = 0; i < source->files.count; i++) {
        const fl_data_file *file = &source->files.items[i];
        if (file->type->deciding && file->type->deciding->conclude) {
            ops = file->type->deciding;
            FL_PUSH(*readers, file->reader);
        }
    }
    return ops;
}

/* `others` are readers of the other splits. */
static void conclude(fl_source *source, reader_list others)
{
    reader_list readers = {0};
    const fl_deciding_ops *ops = list_readers(source, &readers);
    if (ops)
        ops->conclude(readers.items, readers.count, others.items, others.count);
    free(readers.items);
    const fl_schema *schema = fl_source_stated_schema(source, source->files.count);
    fl_source_publish(source, schema ? schema : source->schema);
    source->exact = schema != NULL;
    source->is_observed = source->has_types = true;
}

bool fl_source_can_be_confirmed(fl_source *source)
{
    const fl_data_file *file = source->files.items;
    const fl_deciding_ops *ops = file->type->deciding;
    return !source->has_types && source->files.count == 1 && !source->cast &&
           source->peers.count == 0 && !fl_source_skips_bad_rows(source) && ops &&
           ops->doubts_only_types && ops->doubts_only_types(file->reader);
}

static void conclude_and_explain(fl_source *source, reader_list others, fl_job *job)
{
    conclude(source, others);
    for (const fl_data_file *file = source->files.items;
         file < source->files.items + source->files.count; file++)
        if (file->type->explain)
            file->type->explain(file->reader, job);
}

void fl_source_confirm(fl_source *source, fl_job *job)
{
    conclude_and_explain(source, (reader_list){0}, job);
}

static bool gather_evidence(fl_source *source, fl_job *job, fl_error *err)
{
    if (source->is_observed)
        return true;
    if (!fl_job_lock(job, &source->passing, err))
        return false;
    const fl_data_file *first = source->files.items;
    const fl_deciding_ops *ops = first->type->deciding;
    if (source->files.count == 1 && ops && ops->needs_no_rows && ops->needs_no_rows(first->reader))
        source->is_observed = true;
    while (!source->is_observed && fl_source_observe(source, NULL, job, err))
        source->is_observed = !revise_readers(source);
    bool ok = source->is_observed;
    pthread_mutex_unlock(&source->passing);
    return ok;
}

/* A split that cannot be read has no say; whoever reads it is told why. */
static bool gather_from_peers(const fl_source *source, reader_list *others, fl_job *job,
                              fl_error *err)
{
    for (size_t i = 0; i < source->peers.count; i++) {
        fl_source *peer = source->peers.open(source->peers.context, i);
        fl_error ignored;
        if (peer && peer != source && gather_evidence(peer, job, &ignored))
            list_readers(peer, others);
        if (!fl_job_check(job, err))
            return false;
    }
    return true;
}

bool fl_source_decide_types(fl_source *source, fl_job *job, fl_error *err)
{
    if (source->has_types)
        return true;
    reader_list others = {0};
    bool ok = gather_evidence(source, job, err) && gather_from_peers(source, &others, job, err) &&
              fl_job_lock(job, &source->passing, err);
    if (ok) {
        if (!source->has_types)
            conclude_and_explain(source, others, job);
        pthread_mutex_unlock(&source->passing);
    }
    free(others.items);
    return ok;
}

static bool infer_schema(fl_source *source, fl_job *job, fl_error *err)
{
    if (fl_source_stated_schema(source, 1) && !fl_source_index(source, job, err))
        return false;
    const fl_schema *schema = fl_source_stated_schema(source, 1)
                                  ? fl_source_stated_schema(source, source->files.count)
                                  : NULL;
    if (!schema) {
        fl_inference *seen = fl_inference_new();
        if (fl_source_observe(source, seen, job, err))
            schema = fl_inference_schema(seen, NULL, &source->arena);
        fl_inference_free(seen);
        fl_source_explain(source, job);
    }
    if (schema)
        fl_source_publish(source, schema);
    source->exact = schema != NULL;
    return schema != NULL;
}

bool fl_source_infer_schema(fl_source *source, fl_job *job, fl_error *err)
{
    if (!fl_source_decide_types(source, job, err) || !fl_job_lock(job, &source->passing, err))
        return false;
    bool ok = source->exact || infer_schema(source, job, err);
    pthread_mutex_unlock(&source->passing);
    return ok;
}

bool fl_source_keeps_schema(fl_source *source, fl_job *job)
{
    fl_error told_when_read;
    if (!fl_source_stores_types(source) || !fl_source_index(source, job, &told_when_read) ||
        !fl_job_lock(job, &source->passing, &told_when_read))
        return false;
    bool keeps =
        fl_source_stated_schema(source, source->files.count) == fl_source_stated_schema(source, 1);
    pthread_mutex_unlock(&source->passing);
    return keeps;
}

bool fl_source_save(fl_source *source, fl_buf *out)
{
    const fl_data_file *first = source->files.items, *end = first + source->files.count;
    if (!source->files.complete || !source->has_types)
        return false;
    for (const fl_data_file *file = first; file < end; file++)
        if (file->type->stores_types)
            return false;
    fl_files_save(&source->files, out);
    for (const fl_data_file *file = first; file < end; file++)
        if (file->type->deciding && file->type->deciding->save)
            file->type->deciding->save(file->reader, out);
    fl_buf_varint(out, source->exact);
    fl_type_save(source->schema, out);
    return true;
}

bool fl_source_load(fl_source *source, fl_loader *from, fl_error *err)
{
    if (!fl_files_load(&source->files, from, err))
        return false;
    for (const fl_data_file *file = source->files.items;
         file < source->files.items + source->files.count; file++)
        if (file->type->deciding && file->type->deciding->load)
            file->type->deciding->load(file->reader, from);
    conclude(source, (reader_list){0});
    source->exact = fl_load_number(from, 1);
    source->schema = fl_type_load(from, &source->arena);
    return true;
}
