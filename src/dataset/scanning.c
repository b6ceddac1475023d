#include "dataset/scanning.h"

#include "dataset/source_internal.h"

size_t fl_source_unscanned_files(fl_source *source)
{
    const fl_files *files = &source->files;
    const fl_reader_type *type = files->items->type;
    if (files->count == 1 || files->complete || type->stores_types ||
        (type->deciding && !type->deciding->save))
        return 0;
    for (size_t i = 0; !files->options->format && i < files->count; i++)
        if (fl_reader_for_path(files->items[i].path) != type)
            return 0;
    return files->count;
}

bool fl_source_scan_file(fl_source *source, size_t file, fl_buf *out, fl_job *job, fl_error *err)
{
    fl_files *files = &source->files;
    fl_source *alone =
        fl_source_open(&files->items[file].path, 1, files->options, &files->declared, job, err);
    bool ok = alone && fl_source_decide_types(alone, job, err) && fl_source_index(alone, job, err);
    if (ok) {
        const fl_data_file *scanned = alone->files.items;
        fl_buf part = {0};
        for (size_t i = 0; i < alone->files.chunks.count; i++)
            alone->files.chunks.items[i].file = file;
        fl_files_save(&alone->files, &part);
        fl_save_text(out, fl_buf_view(&part));
        part.len = 0;
        if (scanned->type->deciding)
            scanned->type->deciding->save(scanned->reader, &part);
        fl_save_text(out, fl_buf_view(&part));
        fl_buf_free(&part);
    }
    fl_source_close(alone);
    return ok;
}

/* Saved indexes are a count of chunks and then the chunks, so they join into one. */
static bool join_indexes(fl_files *files, fl_str scans, fl_error *err)
{
    fl_buf chunks = {0}, all = {0};
    uint64_t count = 0;
    for (; scans.len > 0; fl_take_piece(&scans)) {
        fl_str index = fl_take_piece(&scans);
        count += fl_take_number(&index);
        fl_buf_str(&chunks, index);
    }
    fl_buf_varint(&all, count);
    fl_buf_str(&all, fl_buf_view(&chunks));
    bool ok = fl_files_load(files, &(fl_loader){.rest = fl_buf_view(&all)}, err);
    fl_buf_free(&chunks);
    fl_buf_free(&all);
    return ok;
}

bool fl_source_join_scans(fl_source *source, fl_str scans, fl_error *err)
{
    if (!join_indexes(&source->files, scans, err))
        return false;
    for (const fl_data_file *file = source->files.items; scans.len > 0; file++) {
        fl_take_piece(&scans);
        fl_loader evidence = {.rest = fl_take_piece(&scans)};
        if (file->type->deciding)
            file->type->deciding->load(file->reader, &evidence);
    }
    source->is_observed = true;
    return true;
}
