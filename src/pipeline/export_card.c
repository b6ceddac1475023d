/* The README.md of an export: a dataset card by which `datasets` finds its files. */
#include "base/intern.h"
#include "base/number.h"
#include "base/utf8.h"
#include "pipeline/export_folder.h"
#include "value/json.h"

/* A string of JSON is one of YAML, once the characters that YAML forbids or folds are escaped. */
static void add_quoted(fl_buf *out, const char *before, const char *text)
{
    fl_buf json = {0};
    fl_json_write_text(fl_cstr(text), &json);
    fl_buf_text(out, before);
    for (size_t at = 0; at < json.len;) {
        uint32_t code = fl_utf8_next(fl_buf_view(&json), &at);
        if ((code >= 0x7F && code < 0xA0) || code == 0x2028 || code == 0x2029 || code == 0xFFFE ||
            code == 0xFFFF)
            fl_buf_printf(out, "\\u%04x", code);
        else
            fl_buf_code_point(out, code);
    }
    fl_buf_char(out, '\n');
    fl_buf_free(&json);
}

static const char *config_of(const fl_export_file *file, fl_arena *arena)
{
    return file->fold >= 0 ? fl_arena_format(arena, "%s%sfold-%d", file->task ? file->task : "",
                                             file->task ? "-" : "", file->fold)
           : file->task    ? file->task
                           : "default";
}

/* Lists the files of one config's split, from `first`, the first of them. */
static void add_split(const fl_export_file *first, const fl_export_file *end, bool *listed,
                      fl_arena *arena, fl_buf *out)
{
    const char *config = config_of(first, arena);
    add_quoted(out, "  - split: ", first->split);
    fl_buf_text(out, "    path:\n");
    for (const fl_export_file *file = first; file < end; file++) {
        if (file->split && file->rows > 0 && strcmp(file->split, first->split) == 0 &&
            strcmp(config_of(file, arena), config) == 0) {
            add_quoted(out, "    - ", file->path);
            listed[file - first] = true;
        }
    }
}

/* `datasets` refuses a split without rows, so the card leaves those out. */
void fl_card_write(const fl_export_report *report, fl_arena *arena, fl_buf *out)
{
    const fl_export_file *files = report->files.items, *end = files + report->files.count;
    fl_intern configs = {0};
    bool *listed = fl_arena_zero(arena, report->files.count, sizeof *listed);
    for (const fl_export_file *file = files; file < end; file++)
        if (file->split && file->rows > 0)
            fl_intern_add(&configs, fl_cstr(config_of(file, arena)));
    fl_buf_text(out, "---\nconfigs:\n");
    for (size_t i = 0; i < configs.keys.count; i++) {
        add_quoted(out, "- config_name: ", fl_arena_str(arena, configs.keys.items[i]).ptr);
        fl_buf_text(out, "  data_files:\n");
        for (const fl_export_file *file = files; file < end; file++)
            if (file->split && file->rows > 0 && !listed[file - files] &&
                fl_str_is(configs.keys.items[i], config_of(file, arena)))
                add_split(file, end, listed + (file - files), arena, out);
    }
    fl_intern_free(&configs);
    fl_buf_printf(out, "---\n\n# Dataset\n\nWritten by fieldlens %s from %s source rows.\n\n",
                  PACKAGE_VERSION, fl_grouped(report->source_rows).text);
    for (const fl_export_file *file = files; file < end; file++) {
        fl_buf_printf(out, "    %12s rows  ", fl_grouped(file->rows).text);
        fl_buf_printable(out, fl_cstr(file->path));
        fl_buf_char(out, '\n');
    }
    fl_buf_text(out, "\n`" FL_MANIFEST_FILE
                     "` has each file's SHA-256, and the rows that were left out, by reason.\nTo "
                     "make these files again, run this here:\n\n    fieldlens run " FL_RECIPE_FILE
                     " -o ../again\n");
}
