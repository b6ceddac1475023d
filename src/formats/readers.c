/* The table of readers. A new one is a line in it. */
#include "base/suggest.h"
#include "base/utf8.h"
#include "formats/reader.h"
#include "io/file.h"

/* Each is fl_NAME_reader. */
/* clang-format off */
#define EACH_READER(X) \
    X(csv) \
    X(tsv) \
    X(jsonl) \
    X(json) \
    X(text) \
    X(conll) \
    X(conllu) \
    X(parquet) \
    X(arrow) \
    X(xlsx) \
    X(bin) \
    X(megatron)
/* clang-format on */

#define DECLARE(name) extern const fl_reader_type fl_##name##_reader;
#define ENTRY(name) &fl_##name##_reader,
EACH_READER(DECLARE)
static const fl_reader_type *const readers[] = {EACH_READER(ENTRY) NULL};

static bool is_among(fl_str word, const char *words)
{
    return word.len > 0 && fl_str_word_index(words, word) != FL_NONE;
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

/* A folder's .bin is more often a model's weights, so a token file is told by more than its name.
 */
const fl_reader_type *fl_reader_for_path(const char *path)
{
    const fl_reader_type *type = find_reader(fl_path_format(path));
    return type && type != &fl_bin_reader && type != &fl_megatron_reader ? type : NULL;
}

const fl_reader_type *fl_reader_for_content(fl_str start)
{
    static const struct {
        const char *start, *format;
    } signs[] = {
        {"PAR1", "parquet"}, {"ARROW1", "arrow"}, {"\xFF\xFF\xFF\xFF", "arrow"}, {"{", "json"},
        {"[", "json"},       {"PK\3\4", "xlsx"},  {"\xD0\xCF\x11\xE0", "xlsx"},
    };
    start = fl_without_bom(start);
    for (size_t i = 0; i < FL_COUNT(signs); i++)
        if (fl_str_starts(fl_str_trim(start), fl_cstr(signs[i].start)))
            return find_reader(fl_cstr(signs[i].format));
    return NULL;
}
