/* The table of writers. A new one is a line in it. */
#include <stdlib.h>

#include "base/suggest.h"
#include "formats/reader.h"
#include "formats/writer.h"
#include "io/file.h"

/* Each is fl_NAME_writer. The first is the default. */
/* clang-format off */
#define EACH_WRITER(X) \
    X(jsonl) \
    X(json) \
    X(csv) \
    X(tsv) \
    X(parquet) \
    X(arrow) \
    X(conll) \
    X(npy) \
    X(paddle) \
    X(bin) \
    X(megatron)
/* clang-format on */

#define DECLARE(name) extern const fl_writer_type fl_##name##_writer;
#define ENTRY(name) &fl_##name##_writer,
EACH_WRITER(DECLARE)
static const fl_writer_type *const writers[] = {EACH_WRITER(ENTRY) NULL};

static const fl_writer_type *find_writer(fl_str word)
{
    for (size_t i = 0; writers[i]; i++)
        if (fl_str_is_nocase(word, writers[i]->name))
            return writers[i];
    return NULL;
}

const fl_writer_type *fl_writer_at(size_t index)
{
    return index < FL_COUNT(writers) ? writers[index] : NULL;
}

const fl_writer_type *fl_writer_named(const char *name, fl_error *err)
{
    const fl_writer_type *type = find_writer(fl_cstr(name));
    if (type)
        return type;
    fl_suggestion suggestion = {.typed = fl_cstr(name)};
    for (size_t i = 0; writers[i]; i++)
        fl_suggest_offer(&suggestion, fl_cstr(writers[i]->name));
    fl_suggest_error(&suggestion, FL_BAD_USAGE, "output format", err);
    return NULL;
}

const fl_writer_type *fl_writer_for_path(const char *path)
{
    return find_writer(fl_path_format(path));
}

bool fl_check_output_packing(const char *path, fl_error *err)
{
    fl_str name = fl_path_name(path), packing = fl_path_packing(path);
    if (fl_compression_of(path)) {
        char *inner = fl_str_dup((fl_str){name.ptr, name.len - packing.len - 1});
        fl_str inner_packing = fl_path_packing(inner);
        packing = (fl_str){packing.ptr - 1 - inner_packing.len, inner_packing.len};
        free(inner);
    }
    return packing.len == 0 ||
           fl_fail(err, FL_BAD_USAGE, "a .%.*s file cannot be written; use .gz or .zst alone",
                   FL_STR_ARG(packing));
}

static bool names_unwritten_format(const char *path)
{
    static const char others[] = "xlsx xls ods npz h5 hdf5 pkl pickle pt safetensors tfrecord avro "
                                 "orc db sqlite xml html yaml yml";
    const fl_reader_type *reader = fl_reader_for_path(path);
    fl_str format = fl_path_format(path);
    return !find_writer(format) && reader != fl_reader_for_path(".jsonl") &&
           (reader || (format.len > 0 && fl_str_word_index(others, format) != FL_NONE));
}

bool fl_check_output_name(const char *path, bool has_format, fl_error *err)
{
    if (fl_str_ends(fl_cstr(path), FL_STR("/")))
        return true;
    if (!fl_check_output_packing(path, err))
        return fl_context(err, "%s", path);
    return has_format || !names_unwritten_format(path) ||
           fl_fail(err, FL_BAD_USAGE,
                   "%s: that format is not written; end the name in .jsonl, .json, .csv, .tsv, "
                   ".parquet, .arrow or .conll, or choose a format with --to",
                   path);
}
