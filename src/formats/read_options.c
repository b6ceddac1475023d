#include "formats/read_options.h"

const char *const fl_usual_nulls[] = {
    "",     "NA",  "N/A", "n/a",  "<NA>", "#N/A",   "#NA",     "#N/A N/A", "NULL",     "null",
    "None", "NaN", "nan", "-NaN", "-nan", "1.#IND", "-1.#IND", "1.#QNAN",  "-1.#QNAN", NULL};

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
