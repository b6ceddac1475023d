#include "formats/read_options.h"

const char *const fl_usual_nulls[] = {
    "",     "NA",  "N/A", "n/a",  "<NA>", "#N/A",   "#NA",     "#N/A N/A", "NULL",     "null",
    "None", "NaN", "nan", "-NaN", "-nan", "1.#IND", "-1.#IND", "1.#QNAN",  "-1.#QNAN", NULL};

fl_given_type fl_cell_type_at(const fl_cell_options *cells, size_t index)
{
    const char *typed = cells->types.items[index], *sign = strrchr(typed, '=');
    return (fl_given_type){{typed, sign ? (size_t)(sign - typed) : 0},
                           fl_str_trim(fl_cstr(sign ? sign + 1 : typed))};
}

fl_str fl_cell_type_of(const fl_cell_options *cells, fl_str field)
{
    for (size_t i = cells->types.count; i-- > 0;) {
        fl_given_type given = fl_cell_type_at(cells, i);
        if (fl_str_eq(given.field, field) || fl_str_eq(fl_str_trim(given.field), field))
            return given.type;
    }
    return FL_STR("");
}

static const char *keep(const char *text, fl_arena *arena)
{
    return text ? fl_arena_str(arena, fl_cstr(text)).ptr : NULL;
}

static fl_names keep_all(fl_names names, fl_arena *arena)
{
    fl_names copy = {0};
    for (size_t i = 0; i < names.count; i++)
        FL_ARENA_PUSH(arena, copy, keep(names.items[i], arena));
    return copy;
}

fl_read_options fl_read_options_copy(const fl_read_options *options, fl_arena *arena)
{
    fl_read_options copy = *options;
    copy.format = keep(options->format, arena);
    copy.encoding = keep(options->encoding, arena);
    copy.delimiter = keep(options->delimiter, arena);
    copy.doc_field = keep(options->doc_field, arena);
    copy.hash_lines = keep(options->hash_lines, arena);
    copy.json_key = keep(options->json_key, arena);
    copy.orient = keep(options->orient, arena);
    copy.sheet = keep(options->sheet, arena);
    copy.cells.decimal = keep(options->cells.decimal, arena);
    copy.cells.thousands = keep(options->cells.thousands, arena);
    copy.columns = keep_all(options->columns, arena);
    copy.cells.nulls = keep_all(options->cells.nulls, arena);
    copy.cells.types = keep_all(options->cells.types, arena);
    copy.cells.trues = keep_all(options->cells.trues, arena);
    copy.cells.falses = keep_all(options->cells.falses, arena);
    copy.csv.names = keep_all(options->csv.names, arena);
    copy.csv.used = keep_all(options->csv.used, arena);
    return copy;
}

void fl_read_options_explain(const fl_read_options *options, const char *format, fl_job *job)
{
    static const char tables[] = FL_TABLE_FORMATS;
    const fl_cell_options *cells = &options->cells;
    const struct {
        bool is_given;
        const char *flag, *formats;
    } flags[] = {
        {options->encoding, "encoding", "csv tsv jsonl json text conll conllu"},
        {options->delimiter, "delimiter", "csv tsv conll conllu bin"},
        {options->no_quotes, "no-quotes", "csv tsv"},
        {options->no_header, "no-header", tables},
        {options->header_line > 0, "header-line", tables},
        {options->no_infer, "no-infer", tables},
        {cells->nulls.count > 0, "null", tables},
        {cells->decimal, "decimal", tables},
        {cells->thousands, "thousands", tables},
        {cells->types.count > 0, "type", FL_TABLE_FORMATS " bin"},
        {cells->skip_rows > 0, "skip-rows", tables},
        {cells->trim, "trim", tables},
        {options->sheet, "sheet", "xlsx"},
        {options->json_key, "json-key", "json jsonl"},
        {options->orient, "orient", "json jsonl"},
        {options->doc_field, "doc-field", "conll conllu"},
        {options->hash_lines, "hash-lines", "conll"},
        {options->has_sample_by, "sample-by", "text"},
        {options->keep_linebreaks, "keep-linebreaks", "text"},
    };
    for (size_t i = 0; i < FL_COUNT(flags); i++)
        if (flags[i].is_given && fl_str_word_index(flags[i].formats, fl_cstr(format)) == FL_NONE)
            fl_job_warn(job, "--%s has no effect on %s files", flags[i].flag, format);
}
