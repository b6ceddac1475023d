#include "export/card.h"

#include "base/number.h"
#include "base/tables/intern.h"
#include "base/unicode.h"
#include "base/utf8.h"
#include "export/mixture.h"
#include "formats/features.h"
#include "formats/writer.h"
#include "recipe/export_files.h"

static void add_quoted(fl_buf *out, const char *before, fl_str text)
{
    fl_buf_text(out, before);
    fl_card_write_text(text, out);
}

static fl_str config_of(const fl_export_file *file, fl_arena *arena)
{
    if (file->fold < 0)
        return fl_cstr(file->template_folder ? file->template_folder : "default");
    return fl_cstr(fl_arena_format(arena, "%s%sfold-%d",
                                   file->template_folder ? file->template_folder : "",
                                   file->template_folder ? "-" : "", file->fold));
}

/* `datasets` takes words with dots between them, and keeps "all" for itself. */
static fl_str split_name(const char *split, fl_arena *arena)
{
    fl_str text = fl_cstr(split);
    fl_buf name = {0};
    for (size_t at = 0; at < text.len;) {
        uint32_t code = fl_utf8_next(text, &at);
        bool joins = code == '.' && name.len > 0 && name.data[name.len - 1] != '.' && at < text.len;
        fl_buf_code_point(&name,
                          joins || fl_code_is_letter(code) || fl_code_is_number(code) ? code : '_');
    }
    if (text.len == 0 || fl_str_is(text, "all"))
        fl_buf_char(&name, '_');
    return fl_arena_take(arena, &name);
}

/* The files that `datasets` is to read. It refuses a split without rows. */
typedef struct {
    FL_VEC(const fl_export_file *) files;
} config_files;

/* A name that had to change gives way to one that did not. */
static void add_splits(const config_files *config, fl_job *job, fl_arena *arena, fl_buf *out)
{
    fl_intern splits = {0};
    for (size_t i = 0; i < config->files.count; i++)
        fl_intern_add(&splits, fl_cstr(config->files.items[i]->split));
    for (size_t i = 0, count = splits.keys.count; i < count; i++) {
        const char *split = fl_arena_str(arena, splits.keys.items[i]).ptr;
        fl_str name = split_name(split, arena);
        while (!fl_str_is(name, split) && fl_intern_find(&splits, name) != FL_NONE)
            name = fl_cstr(fl_arena_format(arena, "%s_", name.ptr));
        if (fl_intern_add(&splits, name) != i && job)
            fl_job_warn(job, "load_dataset takes no split named `%s`, so the card calls it `%s`",
                        split, name.ptr);
        add_quoted(out, "\n  - split: ", name);
        fl_buf_text(out, "\n    path:");
        for (size_t k = 0; k < config->files.count; k++)
            if (strcmp(config->files.items[k]->split, split) == 0)
                add_quoted(out, "\n    - ", fl_cstr(config->files.items[k]->path));
    }
    fl_intern_free(&splits);
}

static void add_front_matter(const fl_export_report *report, fl_job *job, fl_arena *arena,
                             fl_buf *out)
{
    fl_intern names = {0};
    config_files *configs = fl_arena_zero(arena, report->files.count, sizeof *configs);
    for (size_t i = 0; i < report->files.count; i++) {
        const fl_export_file *file = &report->files.items[i];
        if (!file->split || file->rows == 0)
            continue;
        config_files *config = &configs[fl_intern_add(&names, config_of(file, arena))];
        FL_ARENA_PUSH(arena, config->files, file);
    }
    fl_buf info = {0};
    fl_buf_text(out, "configs:");
    for (size_t i = 0; i < names.keys.count; i++) {
        const fl_export_file *first = configs[i].files.items[0];
        const fl_writer_type *writer = fl_writer_for_path(first->path);
        const fl_schema *features = fl_export_features_of(report, first->template_folder);
        add_quoted(out, "\n- config_name: ", names.keys.items[i]);
        fl_buf_text(out, "\n  data_files:");
        add_splits(&configs[i], job, arena, out);
        if (!features)
            continue;
        if (writer && writer->configure)
            writer->configure(features, out);
        add_quoted(&info, "\n- config_name: ", names.keys.items[i]);
        fl_buf_text(&info, "\n  features:");
        fl_features_write_card(features, 2, &info);
    }
    fl_buf_text(out, info.len ? "\ndataset_info:" : "");
    fl_buf_str(out, fl_buf_view(&info));
    fl_buf_free(&info);
    fl_intern_free(&names);
}

void fl_card_write(const fl_export_report *report, fl_job *job, fl_arena *arena, fl_buf *out)
{
    const fl_export_file *files = report->files.items, *end = files + report->files.count;
    fl_buf_text(out, "---\n");
    add_front_matter(report, job, arena, out);
    fl_buf_printf(out, "\n---\n\n# Dataset\n\nWritten by fieldlens %s from %s source rows.\n\n",
                  PACKAGE_VERSION, fl_grouped(report->source_rows).text);
    for (const fl_export_file *file = files; file < end; file++) {
        fl_buf_printf(out, "    %12s rows  ", fl_grouped(file->rows).text);
        fl_buf_printable(out, fl_cstr(file->path));
        fl_buf_char(out, '\n');
    }
    fl_mixture_to_card(&report->mixture, out);
    fl_buf_text(out, "\n`" FL_MANIFEST_FILE
                     "` has each file's SHA-256, and the rows that were left out, by reason.\nTo "
                     "make these files again, run this here:\n\n    fieldlens run " FL_RECIPE_FILE
                     " -o ../again\n");
}
