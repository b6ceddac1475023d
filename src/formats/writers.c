/* The table of writers. A new one is a line in it. */
#include "base/suggest.h"
#include "formats/writer.h"
#include "io/file.h"

extern const fl_writer_type fl_jsonl_writer, fl_json_writer, fl_csv_writer, fl_tsv_writer,
    fl_conll_writer, fl_parquet_writer, fl_arrow_writer, fl_npy_writer, fl_paddle_writer;

static const fl_writer_type *const writers[] = {
    &fl_jsonl_writer, &fl_json_writer,  &fl_csv_writer, &fl_tsv_writer,    &fl_parquet_writer,
    &fl_arrow_writer, &fl_conll_writer, &fl_npy_writer, &fl_paddle_writer, NULL,
};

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
