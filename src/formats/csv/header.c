#include "formats/csv/header.h"

#include <stdlib.h>

#include "formats/csv/rules.h"

enum { MOST_TITLES = 4, MOST_PREAMBLE = 12 };

fl_row_shape fl_shape_of(const fl_str *cells, size_t count, uint64_t line)
{
    fl_row_shape shape = {.width = count, .line = line};
    for (size_t i = 0; i < count; i++) {
        fl_value value;
        if (cells[i].len == 0)
            continue;
        shape.filled++;
        shape.words += fl_csv_classify(cells[i], &value) & (FL_CELL_TEXT | FL_CELL_NOT_FINITE) &&
                       cells[i].ptr[0] != ' ';
        shape.years += value.kind == FL_INT && value.integer >= 1800 && value.integer <= 2200;
        shape.is_phrase |= memchr(cells[i].ptr, ' ', cells[i].len) != NULL;
    }
    return shape;
}

double fl_rows_agreement(const fl_row_shape *rows, size_t count, size_t header)
{
    size_t agreeing = 0, below = count - header - 1;
    for (size_t i = header + 1; i < count; i++)
        agreeing += rows[i].width == rows[header].width;
    return below ? (double)agreeing / (double)below : 1;
}

static bool could_be_header(const fl_row_shape *rows, size_t count, size_t at)
{
    return at + 1 < count && rows[at].width >= 2 && fl_rows_agreement(rows, count, at) >= 0.9;
}

/* Sparse rows, such as `Exported on,2024-05-01`, then a blank line, then a fuller row of names. */
static size_t count_preamble(const fl_row_shape *rows, size_t count)
{
    size_t most_filled = 0;
    for (size_t at = 1; at < FL_MIN(count, MOST_PREAMBLE + 1); at++) {
        most_filled = FL_MAX(most_filled, rows[at - 1].filled);
        const fl_row_shape *header = &rows[at];
        if (most_filled > 2)
            break;
        /* Names may be years, and an index may have none. */
        if (header->line > rows[at - 1].line + 1 && header->filled > most_filled &&
            header->filled + 1 >= header->width && header->words > 0 &&
            (header->words == header->filled || most_filled == 1) &&
            could_be_header(rows, count, at))
            return at;
    }
    return 0;
}

/* Below a phrase, a run of years will do for names, and an index may have none. */
static bool is_full_of_names(const fl_row_shape *row, bool is_below_phrase)
{
    return row->words == row->width ||
           (is_below_phrase && row->width > 2 && row->filled + 1 >= row->width &&
            row->words + (row->years > 1 ? row->years : 0) == row->filled);
}

/* Lines of one cell above a row of names that the rest agree with. A single word there is more
 * likely a column's name, unless it is set off by a blank line or padded far. */
size_t fl_count_titles(const fl_row_shape *rows, size_t count, bool is_usual)
{
    size_t titles = 0;
    while (titles < MOST_TITLES && titles < count && rows[titles].filled == 1)
        titles++;
    if (titles == 0 || !could_be_header(rows, count, titles) ||
        !is_full_of_names(&rows[titles], rows->is_phrase))
        return count_preamble(rows, count);
    bool set_off = rows[titles].line > rows->line + titles;
    return set_off || rows->is_phrase || rows[titles].width > 2 || (is_usual && rows->width == 1)
               ? titles
               : 0;
}

/* A card's features know a column by the name that pandas made for it. */
static fl_str declared_name(const fl_intern *declared, fl_str given, size_t index, size_t repeats,
                            fl_arena *arena)
{
    fl_str name = fl_cstr(given.len ? fl_arena_format(arena, "%.*s.%zu", FL_STR_ARG(given), repeats)
                                    : fl_arena_format(arena, "Unnamed: %zu", index));
    return fl_intern_find(declared, name) != FL_NONE ? name : FL_STR("");
}

fl_str *fl_name_columns(const fl_str *header, size_t width, const fl_read_options *options,
                        fl_arena *arena)
{
    fl_str *names = FL_ARENA_ARRAY(arena, fl_str, width);
    fl_intern taken = {0}, declared = {0};
    size_t *uses = fl_calloc(width, sizeof *uses);
    for (size_t i = 0; options->declared && i < options->declared->field_count; i++)
        fl_intern_add(&declared, options->declared->fields[i].name);
    for (size_t i = 0; i < width; i++) {
        names[i] = options->csv.names.count ? fl_cstr(options->csv.names.items[i])
                   : !header                ? FL_STR("")
                   : options->cells.trim    ? fl_cell_trim(header[i])
                                            : header[i];
        fl_intern_add(&taken, names[i]);
    }
    for (size_t i = 0; i < width; i++) {
        fl_str given = names[i];
        const char *stem =
            given.len ? fl_arena_str(arena, given).ptr
                      : fl_arena_format(arena, "%s%zu", options->csv.numbers_columns ? "" : "c", i);
        size_t unnamed_uses = 0,
               *repeats = given.len ? &uses[fl_intern_find(&taken, given)] : &unnamed_uses;
        /* A name that the file spells out keeps it; a made one steps aside. */
        bool own = given.len > 0 && *repeats == 0;
        fl_str name = own || !options->declared
                          ? FL_STR("")
                          : declared_name(&declared, given, i, *repeats, arena);
        if (name.len > 0)
            ++*repeats;
        else
            name = (fl_str){stem, given.len ? given.len : strlen(stem)};
        for (; !own && fl_intern_find(&taken, name) != FL_NONE; ++*repeats)
            name = fl_cstr(fl_arena_format(arena, "%s_%zu", stem, *repeats = FL_MAX(*repeats, 1)));
        *repeats = FL_MAX(*repeats, 1);
        fl_intern_add(&taken, names[i] = name);
    }
    free(uses);
    fl_intern_free(&taken);
    fl_intern_free(&declared);
    return names;
}

bool fl_is_total(const fl_str *cells, size_t count)
{
    fl_str heading = {0}, word;
    for (size_t i = 0; i + 1 < count && heading.len == 0; i++)
        heading = fl_str_trim(cells[i]);
    heading.len -= heading.len > 0 && heading.ptr[heading.len - 1] == ':';
    fl_str rest = heading;
    if (fl_str_next(&rest, ' ', &word) && fl_str_word_index("grand", word) != FL_NONE)
        heading = rest;
    return heading.len > 0 && fl_str_word_index("total totals sum", heading) != FL_NONE;
}
