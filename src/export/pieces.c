#include "export/pieces.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "export/files.h"
#include "pipeline/files.h"

static const char *beside_output(const fl_exporter *e, const char *name)
{
    return fl_arena_format(&e->report->arena, "%.*s%s", (int)(fl_path_name(e->path).ptr - e->path),
                           e->path, name);
}

/* Whether this export could write a file of that name. */
static bool is_piece(const fl_exporter *e, fl_str name)
{
    if (!fl_str_starts(name, fl_cstr(e->stem)))
        return false;
    name = fl_str_from(name, strlen(e->stem));
    if (e->piece_size > 0) {
        size_t digits = fl_str_starts(name, FL_STR("-")) ? strspn(name.ptr + 1, "0123456789") : 0;
        if (digits < FL_PIECE_DIGITS)
            return false;
        name = fl_str_from(name, 1 + digits);
    }
    return fl_str_is(name, e->ending) ||
           (e->writer->side_extension && fl_str_starts(name, FL_STR(".")) &&
            fl_str_is(fl_str_from(name, 1), e->writer->side_extension));
}

static bool find_earlier(const fl_exporter *e, fl_names *out, fl_error *err)
{
    fl_names names = {0};
    char *parent = fl_path_parent(e->path);
    bool ok = !fl_path_exists(parent) || fl_folder_list(parent, &e->report->arena, &names, err);
    free(parent);
    for (size_t i = 0; i < names.count; i++)
        if (is_piece(e, fl_cstr(names.items[i])))
            FL_ARENA_PUSH(&e->report->arena, *out, beside_output(e, names.items[i]));
    return ok && (out->count == 0 || e->options.force ||
                  fl_fail(err, FL_BAD_INPUT, "%s exists; add --force to replace it", *out->items));
}

/* Megatron's name is a prefix, which may have dots of its own. */
static void part_name(fl_exporter *e)
{
    fl_arena *arena = &e->report->arena;
    fl_str name = fl_path_name(e->path), format = fl_path_format(e->path);
    bool has_ending = e->writer->extension ? fl_str_is(format, e->writer->extension) ||
                                                 fl_str_is(format, e->writer->side_extension) ||
                                                 fl_str_is(format, e->writer->name)
                                           : format.len > 0;
    size_t len = has_ending ? (size_t)(format.ptr - 1 - name.ptr) : name.len;
    e->stem = fl_arena_str(arena, (fl_str){name.ptr, len}).ptr;
    e->ending =
        e->writer->extension ? fl_arena_format(arena, ".%s", e->writer->extension) : name.ptr + len;
}

bool fl_pieces_begin(fl_exporter *e, fl_pipeline *unpinned, fl_error *err)
{
    fl_names earlier = {0};
    part_name(e);
    const char *left_out = e->config.left_out;
    if (left_out && is_piece(e, fl_path_name(left_out)) &&
        fl_path_same_place(left_out, beside_output(e, fl_path_name(left_out).ptr)))
        return fl_fail(err, FL_BAD_USAGE, "--left-out names a file that -o may write");
    bool ok = find_earlier(e, &earlier, err);
    for (size_t i = 0; ok && i < earlier.count; i++)
        ok = fl_pipeline_guard(unpinned, earlier.items[i], false, err);
    return ok && (e->staging = fl_staging_open(
                      fl_arena_format(&e->report->arena, "%s.pieces", e->path), true, true, err));
}

bool fl_pieces_finish(fl_exporter *e, fl_error *err)
{
    fl_names earlier = {0};
    bool ok = find_earlier(e, &earlier, err);
    for (size_t i = 0; ok && i < earlier.count; i++)
        ok = unlink(earlier.items[i]) == 0 || fl_fail_errno(err, "%s", earlier.items[i]);
    for (size_t i = 0; ok && i < e->report->files.count; i++) {
        fl_export_file *file = &e->report->files.items[i];
        const char *from = fl_path_in(&e->report->arena, fl_staging_path(e->staging), file->path);
        file->path = beside_output(e, file->path);
        ok = rename(from, file->path) == 0 || fl_fail_errno(err, "%s", file->path);
    }
    return ok;
}
