#include "formats/conll/lines.h"

uint32_t fl_conll_dialect_save(fl_conll_dialect dialect)
{
    return (uint32_t)dialect.kind | (uint32_t)dialect.comments << 4 |
           (uint32_t)(unsigned char)dialect.separator << 8 | (uint32_t)dialect.width << 16;
}

fl_conll_dialect fl_conll_dialect_load(uint32_t saved)
{
    fl_conll_dialect dialect = {(fl_conll_kind)(saved & 3), (fl_conll_comments)(saved >> 4 & 3),
                                (char)(saved >> 8), (uint16_t)(saved >> 16)};
    if (dialect.kind == FL_CONLL_UNIVERSAL)
        dialect.comments = FL_COMMENTS_ALL;
    return dialect;
}

fl_str fl_conll_take_line(fl_str *rest)
{
    fl_record line = {.text = *rest};
    if (rest->len > 0)
        fl_cut_line(0, *rest, FL_FILE_ENDS, &line);
    *rest = fl_str_from(*rest, line.size);
    size_t len = line.text.len;
    while (len > 0 && line.text.ptr[len - 1] == ' ')
        len--;
    /* Spaces after the last cell are no part of it, unless they are all that it has. */
    fl_str kept = {line.text.ptr, len};
    return len == 0 || fl_str_is(kept, "#") || fl_str_ends(kept, FL_STR("\t")) ? line.text : kept;
}

size_t fl_conll_count_cells(fl_str line, char separator)
{
    size_t count = 0;
    for (fl_str cell; fl_conll_take_cell(&line, separator, &cell);)
        count++;
    return count;
}

bool fl_conll_has_lone_hash(fl_str line)
{
    return line.len > 0 && line.ptr[0] == '#' && (line.len == 1 || fl_conll_is_gap(line.ptr[1]));
}

bool fl_conll_is_keyed(fl_str line)
{
    size_t equals = fl_str_find(line, FL_STR(" ="), 0);
    return fl_str_starts(line, FL_STR("# ")) && equals != FL_NONE && equals > 2 &&
           !memchr(line.ptr, '\t', equals) &&
           (equals + 2 == line.len || line.ptr[equals + 2] == ' ');
}

/* Such as "# text: Good morning". A tag may be a colon, but does not end a word with one. */
static bool has_heading(fl_str line)
{
    fl_str rest = fl_str_from(line, 1), word;
    return fl_str_starts(line, FL_STR("# ")) && fl_conll_take_cell(&rest, ' ', &word) &&
           fl_is_letter(word.ptr[0]) && fl_str_ends(word, FL_STR(":"));
}

/* As CoNLL-U and OntoNotes mark it. */
static bool begins_document(fl_str line)
{
    return fl_str_starts(line, FL_STR("# newdoc")) ||
           fl_str_starts(line, FL_STR("#begin document"));
}

static bool is_like_token(const fl_conll_dialect *dialect, fl_str line)
{
    line = fl_conll_take_line(&line);
    return fl_conll_count_cells(line, dialect->separator) == dialect->width &&
           !(dialect->separator == ' ' && memchr(line.ptr, '\t', line.len)) &&
           !(dialect->separator == '\t' && line.len > 2 && line.ptr[1] == ' ' &&
             line.ptr[2] != '\t') &&
           !fl_conll_is_keyed(line) && !has_heading(line) && !begins_document(line) &&
           !fl_str_is(line, "#end document");
}

bool fl_conll_is_comment(const fl_conll_dialect *dialect, fl_str line, size_t comments,
                         size_t tokens)
{
    if (dialect->comments == FL_COMMENTS_NONE)
        return false;
    if (dialect->comments == FL_COMMENTS_ALL)
        return true;
    if (tokens > 0)
        return fl_str_is(fl_str_trim(line), "#end document");
    return (dialect->comments == FL_COMMENTS_OPEN_EACH && comments == 0 &&
            fl_conll_has_lone_hash(line)) ||
           !is_like_token(dialect, line);
}

fl_cut fl_conll_cut(uint32_t saved, fl_str text, fl_ending ending, fl_record *out)
{
    fl_conll_dialect dialect = fl_conll_dialect_load(saved);
    /* In plain CoNLL, comments that stand alone go with the next sentence. */
    size_t comments = 0, tokens = 0, fewest_tokens = dialect.kind == FL_CONLL_PLAIN;
    out->text.ptr = text.ptr;
    while (out->size < text.len) {
        fl_record line = {0};
        if (fl_cut_line(0, fl_str_from(text, out->size), ending, &line) == FL_CUT_SHORT)
            return FL_CUT_SHORT;
        bool is_docstart = dialect.kind == FL_CONLL_PLAIN && text.ptr[out->size] == '-' &&
                           fl_str_starts(line.text, FL_STR("-DOCSTART-"));
        bool is_blank = fl_conll_is_blank(dialect.kind, line.text);
        if ((is_docstart || is_blank) && out->size == 0) {
            *out = line;
            out->marks = is_docstart;
            return FL_CUT_GAP;
        }
        if (is_docstart || (is_blank && tokens >= fewest_tokens))
            return tokens >= fewest_tokens ? FL_CUT_RECORD : FL_CUT_GAP;
        if (!is_blank && line.text.ptr[0] == '#' &&
            fl_conll_is_comment(&dialect, line.text, comments, tokens)) {
            comments++;
            out->marks |= begins_document(line.text);
        } else {
            tokens += !is_blank;
        }
        out->text.len = out->size + line.text.len;
        out->size += line.size;
        out->lines += line.lines;
    }
    return ending == FL_MORE_FOLLOWS ? FL_CUT_SHORT
           : tokens >= fewest_tokens ? FL_CUT_RECORD
                                     : FL_CUT_GAP;
}
