#include "formats/xlsx/sheet_rows.h"

#include <stdio.h>

#include "base/serial.h"

/* A saved row is its line and a piece of cells. A cell is a number that holds its column and its
 * tag, and then a piece of text or the index of a shared string. */
enum { TEXT, VALUE, SHARED, TAGS = 4 };

/* What a cell's `t` may say. */
enum {
    NUMBER = 'n',
    SHARED_STRING = 's',
    INLINE = 'i',
    COMPUTED = 'f',
    BOOL = 'b',
    ISO_DATE = 'd'
};

fl_numeral fl_cell_place_name(fl_cell_place place)
{
    char letters[8] = "", *first = letters + sizeof letters - 1;
    for (size_t rest = place.column + 1; rest > 0 && first > letters; rest = (rest - 1) / 26)
        *--first = (char)('A' + (rest - 1) % 26);
    fl_numeral name;
    (void)snprintf(name.text, sizeof name.text, "%s%" PRIu64, first, place.line);
    return name;
}

/* Reads "B12" or "$B$12", up to any ":". */
static bool parse_place(const char *text, fl_cell_place *out)
{
    size_t column = 0;
    for (text += *text == '$'; fl_is_letter(*text) && column <= FL_SHEET_COLUMNS; text++)
        column = column * 26 + (size_t)((*text | 0x20) - 'a' + 1);
    out->column = column - 1;
    out->line = 0;
    for (text += *text == '$'; fl_is_digit(*text) && out->line <= UINT32_MAX; text++)
        out->line = out->line * 10 + (uint64_t)(*text - '0');
    return out->column < FL_SHEET_COLUMNS && (!*text || *text == ':');
}

static void note(fl_sheet_parser *parser, fl_oddity oddity, fl_cell_place place)
{
    if (parser->facts.oddities[oddity].count++ == 0)
        parser->facts.oddities[oddity].first = place;
}

static void stop_at_cell(fl_xml *xml, const fl_sheet_parser *parser, const char *fault)
{
    fl_xml_stop(xml, "cell %s %s; open the workbook in a spreadsheet and save it again",
                fl_cell_place_name(parser->at).text, fault);
}

static void start_cell(fl_xml *xml, fl_sheet_parser *parser, const char **attributes)
{
    fl_cell_place place = {parser->next_column, parser->at.line};
    bool is_placed = place.column < FL_SHEET_COLUMNS;
    uint64_t style = 0;
    parser->type = NUMBER;
    for (; *attributes; attributes += 2) {
        const char *name = attributes[0], *value = attributes[1];
        if (name[1] != '\0')
            continue;
        if (*name == 'r')
            is_placed = parse_place(value, &place);
        else if (*name == 't' && *value)
            parser->type = (char)(*value == 's' && value[1] ? COMPUTED : *value);
        else if (*name == 's' && !fl_parse_uint(fl_cstr(value), &style))
            style = 0;
    }
    if (!is_placed || parser->cell_count == FL_SHEET_COLUMNS) {
        fl_xml_stop(xml, "line %" PRIu64 " has a cell outside the columns A to XFD",
                    parser->at.line);
        return;
    }
    const fl_workbook *book = parser->book;
    parser->shows = style < book->styles.count ? book->styles.items[style] : FL_SHOWS_NUMBER;
    parser->at.column = place.column;
    parser->next_column = place.column + 1;
    parser->text.len = 0;
    parser->in_cell = true;
    parser->has_formula = false;
}

static void start_row(fl_sheet_parser *parser, const char **attributes)
{
    uint64_t line = parser->at.line + 1;
    parser->is_hidden = false;
    for (; *attributes; attributes += 2) {
        if (strcmp(*attributes, "hidden") == 0)
            parser->is_hidden = fl_xml_is_true(attributes[1]);
        else if (strcmp(*attributes, "r") == 0 && !fl_parse_uint(fl_cstr(attributes[1]), &line))
            line = parser->at.line + 1;
    }
    parser->at.line = FL_MIN(FL_MAX(line, 1), UINT32_MAX);
    parser->next_column = parser->cell_count = parser->cells.len = 0;
}

static void start_range(fl_sheet_parser *parser, bool is_merged, const char *range)
{
    fl_cell_place first, last;
    const char *colon = range ? strchr(range, ':') : NULL;
    if (!colon || !parse_place(range, &first) || !parse_place(colon + 1, &last))
        return;
    if (!is_merged) {
        parser->facts.first_column = first.column;
        parser->facts.last_column = last.column;
    } else if (last.line >= parser->first_full_line) {
        note(parser, FL_MERGED, first);
    }
}

static void start(fl_xml *xml, void *context, fl_str name, const char **attributes)
{
    fl_sheet_parser *parser = context;
    if (parser->in_cell) {
        if (parser->type == INLINE)
            fl_xml_collect_string(xml, name, &parser->text);
        else if (fl_str_is(name, "v"))
            fl_xml_collect(xml, &parser->text);
        parser->has_formula |= fl_str_is(name, "f");
    } else if (fl_str_is(name, "c")) {
        start_cell(xml, parser, attributes);
    } else if (fl_str_is(name, "row")) {
        start_row(parser, attributes);
    } else if (fl_str_is(name, "dimension") || fl_str_is(name, "mergeCell")) {
        start_range(parser, *name.ptr == 'm', fl_xml_attribute(attributes, "ref"));
    }
}

static void add_cell(fl_sheet_parser *parser, size_t tag, fl_str text)
{
    parser->cell_count++;
    fl_buf_varint(&parser->cells, parser->at.column * TAGS + tag);
    if (tag != SHARED)
        fl_save_text(&parser->cells, text);
}

static bool add_date(fl_sheet_parser *parser, double days, fl_shows shows)
{
    bool hides = false;
    fl_arena_reset(&parser->scratch);
    fl_str text = fl_days_as_text(days, shows, parser->book->from_1904, &parser->scratch, &hides);
    if (hides)
        note(parser, FL_PART_SHOWN, parser->at);
    if (text.len > 0)
        add_cell(parser, TEXT, text);
    return text.len > 0;
}

/* A sheet has one kind of number, so 3.0 is 3, as in pandas. */
static void add_number(fl_sheet_parser *parser, fl_str text)
{
    char printed[FL_NUMBER_SIZE];
    int64_t integer;
    double real;
    if (parser->shows == FL_SHOWS_NUMBER && fl_parse_int(text, &integer))
        add_cell(parser, VALUE, (fl_str){printed, fl_print_int(integer, printed)});
    else if (!fl_parse_double(text, &real))
        add_cell(parser, TEXT, text);
    else if (parser->shows == FL_SHOWS_NUMBER || !add_date(parser, real, parser->shows))
        add_cell(parser, VALUE,
                 (fl_str){printed, real == trunc(real) && fabs(real) < 0x1p63
                                       ? fl_print_int((int64_t)real, printed)
                                       : fl_print_double(real, printed)});
}

static void add_shared(fl_xml *xml, fl_sheet_parser *parser, fl_str text)
{
    uint64_t index;
    if (!fl_parse_uint(text, &index) || index >= parser->book->string_ends.count) {
        stop_at_cell(xml, parser, "names a string that is missing");
    } else if (fl_workbook_string(parser->book, index).len > 0) {
        add_cell(parser, SHARED, text);
        fl_buf_varint(&parser->cells, index);
    }
}

static void end_cell(fl_xml *xml, fl_sheet_parser *parser)
{
    parser->in_cell = false;
    bool is_text = parser->type == INLINE || parser->type == COMPUTED;
    if (is_text)
        fl_xml_unescape(&parser->text, 0);
    fl_str text = is_text ? fl_buf_view(&parser->text) : fl_str_trim(fl_buf_view(&parser->text));
    double days;
    if (text.len == 0) {
        if (parser->has_formula && !is_text)
            note(parser, FL_UNCOMPUTED, parser->at);
    } else if (parser->cells.len + text.len > FL_MAX_LENGTH) {
        fl_xml_stop(xml, "line %" PRIu64 " is longer than the limit of 1 GiB", parser->at.line);
    } else if (parser->type == NUMBER) {
        add_number(parser, text);
    } else if (parser->type == SHARED_STRING) {
        add_shared(xml, parser, text);
    } else if (parser->type == BOOL) {
        add_cell(parser, VALUE,
                 fl_str_word_index("0 false", text) == FL_NONE ? FL_STR("TRUE") : FL_STR("FALSE"));
    } else if (parser->type != ISO_DATE || !fl_days_of_text(text, parser->book->from_1904, &days) ||
               !add_date(parser, days, parser->shows ? parser->shows : FL_SHOWS_EITHER)) {
        add_cell(parser, TEXT, text);
    }
}

static void end_row(fl_sheet_parser *parser)
{
    if (parser->cell_count == 0)
        return;
    if (parser->cell_count > 1 && parser->first_full_line == 0)
        parser->first_full_line = parser->at.line;
    if (parser->is_hidden)
        note(parser, FL_HIDDEN_ROW, parser->at);
    fl_buf_varint(&parser->rows, parser->at.line);
    fl_save_text(&parser->rows, fl_buf_view(&parser->cells));
    parser->row_count++;
    parser->cell_count = parser->cells.len = 0;
}

static void end(fl_xml *xml, void *context, fl_str name)
{
    fl_sheet_parser *parser = context;
    if (parser->in_cell && fl_str_is(name, "c"))
        end_cell(xml, parser);
    else if (fl_str_is(name, "row"))
        end_row(parser);
}

fl_xml_handlers fl_sheet_handlers(fl_sheet_parser *parser)
{
    return (fl_xml_handlers){start, end, parser};
}

void fl_sheet_parser_free(fl_sheet_parser *parser)
{
    fl_buf_free(&parser->rows);
    fl_buf_free(&parser->cells);
    fl_buf_free(&parser->text);
    fl_arena_free(&parser->scratch);
}

void fl_sheet_take_row(const fl_workbook *book, fl_str *rows, fl_sheet_row *out)
{
    uint64_t line = fl_take_number(rows);
    fl_str cells = fl_take_piece(rows);
    if (!out)
        return;
    out->line = line;
    for (out->cells.count = 0; cells.len > 0;) {
        uint64_t head = fl_take_number(&cells);
        fl_str text = head % TAGS == SHARED ? fl_workbook_string(book, fl_take_number(&cells))
                                            : fl_take_piece(&cells);
        FL_PUSH(out->cells,
                (fl_sheet_cell){head / TAGS,
                                head % TAGS == VALUE ? FL_STORED_VALUE : FL_STORED_TEXT, text});
    }
}
