#include "export/files.h"

#include <sys/stat.h>

#include "io/file.h"
#include "pipeline/inputs.h"

fl_output *fl_export_open_held(const fl_exporter *e, const char *path, fl_compression compression,
                               fl_staging **held, fl_error *err)
{
    fl_output_options options = {.replace = true, .compression = compression, .name = path};
    struct stat status;
    bool exists = stat(path, &status) == 0;
    if (exists && !S_ISREG(status.st_mode))
        return fl_output_open(path, options, err);
    if (!(*held = fl_staging_open(path, false, e->options.force, err)))
        return NULL;
    /* An output takes the mode of the file that it replaces. */
    if (exists)
        chmod(fl_staging_path(*held), status.st_mode & 0777);
    return fl_output_open(fl_staging_path(*held), options, err);
}

fl_output *fl_export_open(fl_exporter *e, const char *inside, fl_compression compression,
                          fl_error *err)
{
    fl_arena *arena = &e->report->arena;
    if (!e->staging && e->path && e->config.left_out)
        return fl_export_open_held(e, e->path, compression, &e->held_rows, err);
    if (!e->staging)
        return fl_output_open(
            e->path, (fl_output_options){.replace = e->options.force, .compression = compression},
            err);
    return fl_output_open(
        fl_path_in(arena, fl_staging_path(e->staging), inside),
        (fl_output_options){.digest = e->is_folder,
                            .compression = compression,
                            .name = e->is_folder ? fl_path_in(arena, e->path, inside) : e->path},
        err);
}

bool fl_export_commit(fl_exporter *e, fl_output *output, fl_export_file file, fl_error *err)
{
    if (!fl_job_check(e->job, err) || (!e->is_folder && !fl_pipeline_unchanged(e->pipeline, err)) ||
        !fl_output_commit(output, err))
        return false;
    file.path = e->staging ? file.path
                : e->path  ? fl_arena_str(&e->report->arena, fl_cstr(e->path)).ptr
                           : NULL;
    file.bytes = fl_output_size(output);
    if (e->is_folder)
        file.sha256 = fl_output_digest(output);
    FL_ARENA_PUSH(&e->report->arena, e->report->files, file);
    return true;
}

static const char *extension_of(const fl_writer_type *writer)
{
    return writer->index_extension ? writer->index_extension
           : writer->extension     ? writer->extension
                                   : writer->name;
}

fl_export_file fl_export_file_of(fl_exporter *e, const char *template_folder, const fl_part *part,
                                 uint64_t piece)
{
    static const char *const suffixes[] = {"", ".gz", ".zst"};
    fl_arena *arena = &e->report->arena;
    const char *split = fl_arena_str(arena, fl_cstr(part->name)).ptr,
               *number = e->piece_size
                             ? fl_arena_format(arena, "-%0*" PRIu64, FL_PIECE_DIGITS, piece)
                             : "";
    if (e->stem)
        return (fl_export_file){fl_arena_format(arena, "%s%s%s", e->stem, number, e->ending),
                                .split = split, .fold = part->fold};
    char *name = fl_arena_format(arena, "%s%s%s.%s%s", part->name,
                                 e->options.shard_count
                                     ? fl_arena_format(arena, "-%05" PRIu64 "-of-%05" PRIu64,
                                                       e->options.shard, e->options.shard_count)
                                     : "",
                                 number, extension_of(e->writer), suffixes[e->compression]);
    /* A source's split may be named anything, and the card's paths are read as patterns. */
    for (char *c = name; *c; c++)
        *c = (char)(strchr("/*?[]\\", *c) || (*c == '.' && c == name) || (unsigned char)*c < ' '
                        ? '_'
                        : *c);
    const char *path =
        part->fold < 0 ? name : fl_arena_format(arena, "fold-%d/%s", part->fold, name);
    return (fl_export_file){template_folder ? fl_path_in(arena, template_folder, path) : path,
                            template_folder, split, .fold = part->fold};
}

static fl_output *open_sibling(void *context, const fl_output *beside, const char *suffix,
                               const char **name, fl_error *err)
{
    fl_exporter *e = context;
    size_t i = 0;
    while (e->sinks[i].output != beside)
        i++;
    const char *path = e->sink_files[i].path;
    e->sibling = (fl_export_file){
        fl_arena_format(&e->report->arena, "%.*s%s",
                        (int)(strlen(path) - strlen(extension_of(e->writer))), path, suffix),
        .fold = e->sink_files[i].fold};
    *name = fl_path_name(e->sibling.path).ptr;
    return fl_export_open(e, e->sibling.path, FL_PLAIN, err);
}

static bool commit_sibling(void *context, fl_output *output, uint64_t rows, fl_error *err)
{
    fl_exporter *e = context;
    e->sibling.rows = rows;
    return fl_export_commit(e, output, e->sibling, err);
}

fl_sibling_files fl_export_siblings(fl_exporter *e)
{
    return (fl_sibling_files){e, open_sibling, commit_sibling};
}
