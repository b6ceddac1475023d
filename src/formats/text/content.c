#include "formats/text/content.h"

#include "formats/text/records.h"

#define LINES_COMPARED 20

/* Without a byte order mark, the zeros of a Latin letter tell. */
static const char *wide_encoding(fl_str start)
{
    if (fl_str_starts(start, FL_STR("\xFF\xFE\0\0")) ||
        fl_str_starts(start, FL_STR("\0\0\xFE\xFF")))
        return "utf-32";
    if (fl_str_starts(start, FL_STR("\xFF\xFE")) || fl_str_starts(start, FL_STR("\xFE\xFF")))
        return "utf-16";
    if (start.len < 2 || !start.ptr[0] == !start.ptr[1])
        return NULL;
    return start.ptr[0] ? "utf-16le" : "utf-16be";
}

bool fl_content_check_kind(fl_str start, fl_error *err)
{
    const struct {
        fl_str magic;
        const char *what;
    } signs[] = {
        {FL_STR("PAR1\x15"), "Parquet; add --format parquet"},
        {FL_STR("ARROW1\0"), "Arrow; add --format arrow"},
        {FL_STR("\xFF\xFF\xFF\xFF"), "an Arrow stream; add --format arrow"},
        {FL_STR("PK\3\4"), "a workbook or another Office file; for a workbook, add --format xlsx"},
        {FL_STR("\xD0\xCF\x11\xE0"), "an old or encrypted Office file; save it as .xlsx or CSV"},
        {FL_STR("%PDF-1."), "a PDF document; extract its text first"},
        {FL_STR("{\\rtf1"), "rich text (RTF); save it as plain text"},
        {FL_STR("SQLite format 3\0"), "an SQLite database; export a table as CSV"},
        {FL_STR("\x93NUMPY"), "a NumPy array, which fieldlens does not read"},
        {FL_STR("\x80\x04\x95"), "a Python pickle; load it and save it as JSON Lines or Parquet"},
        {FL_STR("\x80\x05\x95"), "a Python pickle; load it and save it as JSON Lines or Parquet"},
        {FL_STR("\0\0\0\0"), "zeros, as a failed copy leaves; fetch the file again"},
    };
    for (size_t i = 0; i < FL_COUNT(signs); i++)
        if (fl_str_starts(start, signs[i].magic))
            return fl_fail(err, FL_BAD_INPUT, "this is %s", signs[i].what);
    return true;
}

bool fl_content_check_encoding(fl_str start, fl_error *err)
{
    const char *encoding = wide_encoding(start);
    return !encoding || fl_fail(err, FL_BAD_INPUT,
                                "line 1: this is not UTF-8 text; if it was saved as Unicode text, "
                                "add --encoding %s",
                                encoding);
}

/* An object with a key, or a list of such. Prose may start with a bracket too. */
static bool starts_json(fl_str text)
{
    if (fl_str_starts(text, FL_STR("[")))
        text = fl_str_trim(fl_str_from(text, 1));
    if (!fl_str_starts(text, FL_STR("{")))
        return false;
    text = fl_str_trim(fl_str_from(text, 1));
    size_t close =
        text.len > 0 && text.ptr[0] == '"' ? fl_str_find(text, FL_STR("\""), 1) : FL_NONE;
    return close != FL_NONE &&
           fl_str_starts(fl_str_trim(fl_str_from(text, close + 1)), FL_STR(":"));
}

static bool starts_nocase(fl_str text, const char *prefix)
{
    return fl_str_is_nocase(fl_str_slice(text, 0, FL_MIN(text.len, strlen(prefix))), prefix);
}

/* A comma of prose has a space after it. */
static size_t count_delimiters(fl_str line, char delimiter)
{
    size_t count = 0;
    bool is_quoted = false;
    for (size_t i = 0; i < line.len; i++) {
        is_quoted ^= line.ptr[i] == '"' && (delimiter == ',' || delimiter == ';');
        count += line.ptr[i] == delimiter && !is_quoted &&
                 (delimiter == '\t' || i + 1 == line.len || line.ptr[i + 1] != ' ');
    }
    return count;
}

/* Whether the first whole lines have equally many cells. `*has_gaps` says that blank lines part
 * them. */
static bool has_columns(fl_str text, char delimiter, bool *has_gaps)
{
    size_t lines = 0, first = 0;
    bool follows_blank = false;
    *has_gaps = false;
    for (fl_record line = {0}; text.len > 0 && lines < LINES_COMPARED;
         text = fl_str_from(text, line.size)) {
        if (fl_cut_line(0, text, FL_MORE_FOLLOWS, &line) != FL_CUT_RECORD)
            break;
        if (line.text.len > 0) {
            size_t count = count_delimiters(line.text, delimiter);
            if (count == 0 || (lines++ > 0 && count != first))
                return false;
            first = count;
            *has_gaps |= follows_blank;
        }
        follows_blank = line.text.len == 0;
    }
    return lines > (delimiter == ' ' ? LINES_COMPARED / 2 : 1);
}

fl_look fl_content_look(fl_str start)
{
    fl_str text = fl_str_trim(start);
    bool has_gaps;
    if (starts_json(text))
        return FL_LOOKS_JSON;
    if (starts_nocase(text, "<!doctype html") || starts_nocase(text, "<html"))
        return FL_LOOKS_HTML;
    if (fl_str_starts(text, FL_STR("-DOCSTART-")))
        return FL_LOOKS_CONLL;
    if (has_columns(start, '\t', &has_gaps))
        return has_gaps ? FL_LOOKS_CONLL : FL_LOOKS_TSV;
    if (has_columns(start, ' ', &has_gaps) && has_gaps)
        return FL_LOOKS_CONLL;
    return has_columns(start, ',', &has_gaps) || has_columns(start, ';', &has_gaps)
               ? FL_LOOKS_CSV
               : FL_LOOKS_PLAIN;
}

const char *fl_look_advice(fl_look look)
{
    static const char *const advice[] = {
        [FL_LOOKS_JSON] = "this looks like JSON; to read it so, add --format json",
        [FL_LOOKS_HTML] = "this looks like a web page; if data was meant, download the raw file",
        [FL_LOOKS_CONLL] = "this looks like CoNLL; to read it so, add --format conll",
        [FL_LOOKS_TSV] = "this looks like TSV; to read it so, add --format tsv",
        [FL_LOOKS_CSV] = "this looks like CSV; to read it so, add --format csv",
    };
    return advice[look];
}
