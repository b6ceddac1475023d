#include "cli/info_files.h"

#include "base/number.h"
#include "base/utf8.h"
#include "value/json.h"

#define SHOWN_FILES 10

static void write_line(const char *indent, const char *text, const char *end, fl_buf *out)
{
    fl_buf_text(out, indent);
    fl_buf_printable(out, fl_cstr(text));
    fl_buf_printf(out, "%s\n", end);
}

void fl_write_subsets(const fl_dataset *dataset, fl_buf *out)
{
    const char *name;
    for (size_t i = 0; (name = fl_dataset_config_name(dataset, i)); i++)
        write_line(i ? "  " : "subsets\n  ", name,
                   name == fl_dataset_config(dataset) ? " (this one)" : "", out);
}

void fl_write_files(const fl_dataset *dataset, bool all, fl_buf *out)
{
    const fl_folder *folder = fl_dataset_folder(dataset);
    for (size_t i = 0;
         (all || folder->root) && fl_dataset_has_files(dataset) && i < folder->splits.count; i++) {
        const fl_names *files = &folder->splits.items[i].files;
        size_t shown = all || files->count <= 2 * SHOWN_FILES ? files->count : SHOWN_FILES;
        write_line(i ? "  " : "files\n  ", folder->splits.items[i].name, "", out);
        for (size_t k = 0; k < shown; k++)
            write_line("    ", fl_folder_relative(folder, files->items[k]), "", out);
        if (shown < files->count)
            fl_buf_printf(out, "    and %s more, which --files lists\n",
                          fl_grouped(files->count - shown).text);
    }
    const fl_names *others = fl_dataset_passed_over(dataset);
    for (size_t i = 0; i < others->count; i++)
        write_line(i ? "  " : "passed over\n  ", fl_folder_relative(folder, others->items[i]), "",
                   out);
}

/* A name that is not UTF-8 comes out as base64, as bytes do. */
static void write_json_name(const char *name, fl_buf *out)
{
    fl_value value = fl_text_or_bytes(fl_cstr(name));
    fl_json_write(&value, out);
}

static void write_json_names(const fl_folder *folder, const fl_names *names, fl_buf *out)
{
    fl_buf_char(out, '[');
    for (size_t i = 0; i < names->count; i++) {
        fl_buf_text(out, i ? "," : "");
        write_json_name(fl_folder_relative(folder, names->items[i]), out);
    }
    fl_buf_char(out, ']');
}

void fl_write_files_json(const fl_dataset *dataset, fl_buf *out)
{
    const fl_folder *folder = fl_dataset_folder(dataset);
    for (size_t i = 0; i < folder->splits.count; i++) {
        fl_buf_text(out, i ? "," : ",\"files\":{");
        write_json_name(folder->splits.items[i].name, out);
        fl_buf_char(out, ':');
        write_json_names(folder, &folder->splits.items[i].files, out);
    }
    fl_buf_text(out, "},\"passed_over\":");
    write_json_names(folder, fl_dataset_passed_over(dataset), out);
}
