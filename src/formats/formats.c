/* The tables of formats. A new one is a line in either or both. */
#include "base/suggest.h"
#include "base/utf8.h"
#include "formats/reader.h"
#include "formats/writer.h"
#include "io/file.h"

extern const fl_reader_type fl_csv_reader, fl_tsv_reader, fl_jsonl_reader, fl_json_reader,
    fl_text_reader, fl_conll_reader, fl_conllu_reader, fl_parquet_reader, fl_arrow_reader;
extern const fl_writer_type fl_jsonl_writer, fl_json_writer, fl_csv_writer, fl_tsv_writer,
    fl_conll_writer, fl_parquet_writer, fl_npy_writer, fl_paddle_writer;

static const fl_reader_type *const readers[] = {
    &fl_csv_reader,   &fl_tsv_reader,    &fl_jsonl_reader,   &fl_json_reader,  &fl_text_reader,
    &fl_conll_reader, &fl_conllu_reader, &fl_parquet_reader, &fl_arrow_reader, NULL,
};

static const fl_writer_type *const writers[] = {
    &fl_jsonl_writer, &fl_json_writer, &fl_csv_writer,    &fl_tsv_writer, &fl_parquet_writer,
    &fl_conll_writer, &fl_npy_writer,  &fl_paddle_writer, NULL,
};

/* What follows the last dot of `*name`, which is cut back to before that dot. */
static fl_str take_extension(fl_str *name)
{
    const char *dot = memrchr(name->ptr, '.', name->len);
    if (!dot)
        return FL_STR("");
    fl_str extension = fl_str_slice(*name, (size_t)(dot - name->ptr) + 1, name->len);
    name->len -= extension.len + 1;
    return extension;
}

static bool is_among(fl_str word, const char *words)
{
    return word.len > 0 && fl_str_word_index(words, word) != FL_NONE;
}

static fl_str format_extension(const char *path)
{
    fl_str name = fl_path_name(path);
    fl_str extension = take_extension(&name);
    return is_among(extension, "gz gzip zst zstd") ? take_extension(&name) : extension;
}

static const fl_reader_type *find_reader(fl_str word)
{
    for (size_t i = 0; readers[i]; i++)
        if (is_among(word, readers[i]->name) || is_among(word, readers[i]->extensions))
            return readers[i];
    return NULL;
}

const fl_reader_type *fl_reader_at(size_t index)
{
    return index < FL_COUNT(readers) ? readers[index] : NULL;
}

const fl_reader_type *fl_reader_named(const char *name, fl_error *err)
{
    const fl_reader_type *type = find_reader(fl_cstr(name));
    if (type)
        return type;
    fl_suggestion suggestion = {.typed = fl_cstr(name)};
    for (size_t i = 0; readers[i]; i++)
        fl_suggest_offer(&suggestion, fl_cstr(readers[i]->name));
    fl_suggest_error(&suggestion, FL_BAD_USAGE, "format", err);
    return NULL;
}

const fl_reader_type *fl_reader_for_path(const char *path)
{
    return find_reader(format_extension(path));
}

const fl_reader_type *fl_reader_for_content(fl_str start)
{
    static const struct {
        const char *start, *format;
    } signs[] = {
        {"PAR1", "parquet"}, {"ARROW1", "arrow"}, {"\xFF\xFF\xFF\xFF", "arrow"},
        {"{", "json"},       {"[", "json"},
    };
    start = fl_without_bom(start);
    for (size_t i = 0; i < FL_COUNT(signs); i++)
        if (fl_str_starts(fl_str_trim(start), fl_cstr(signs[i].start)))
            return find_reader(fl_cstr(signs[i].format));
    return NULL;
}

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
    return find_writer(format_extension(path));
}
