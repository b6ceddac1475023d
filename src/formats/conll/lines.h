/* The lines of a CoNLL file: which are comments, and where cells and sentences end. */
#ifndef FL_FORMATS_CONLL_LINES_H
#define FL_FORMATS_CONLL_LINES_H

#include "formats/text/records.h"

typedef enum {
    FL_CONLL_LABELLED,  /* "# " and tab-separated names; each sentence starts with its label */
    FL_CONLL_UNIVERSAL, /* CoNLL-U */
    FL_CONLL_PLAIN,     /* CoNLL-2003 */
} fl_conll_kind;

/* Which of the lines that start with # are comments. In plain CoNLL, # can also be a token. */
typedef enum {
    FL_COMMENTS_NONE,
    FL_COMMENTS_UNLIKE_TOKENS, /* those above a sentence that do not look like a token's line */
    FL_COMMENTS_OPEN_EACH,     /* those, and each sentence's first line */
    FL_COMMENTS_ALL,
} fl_conll_comments;

typedef struct {
    fl_conll_kind kind;
    fl_conll_comments comments;
    char separator; /* a space stands for any run of spaces and tabs */
    uint16_t width;
} fl_conll_dialect;

/* As a chunk holds it. */
uint32_t fl_conll_dialect_save(fl_conll_dialect dialect);
fl_conll_dialect fl_conll_dialect_load(uint32_t saved);

/* A sentence, with the comments above it. The start of a document is a mark. */
fl_cutter fl_conll_cut;

fl_str fl_conll_take_line(fl_str *rest);
size_t fl_conll_count_cells(fl_str line, char separator);
/* Whether its first cell is a # alone. */
bool fl_conll_has_lone_hash(fl_str line);
/* Whether it reads "# key = value". */
bool fl_conll_is_keyed(fl_str line);
/* For a line that starts with #. `comments` and `tokens` count the sentence's lines before it. */
bool fl_conll_is_comment(const fl_conll_dialect *dialect, fl_str line, size_t comments,
                         size_t tokens);

static inline bool fl_conll_is_gap(char c)
{
    return c == ' ' || c == '\t';
}

static inline bool fl_conll_take_cell(fl_str *rest, char separator, fl_str *cell)
{
    if (separator != ' ')
        return fl_str_next(rest, separator, cell);
    size_t start = 0;
    while (start < rest->len && fl_conll_is_gap(rest->ptr[start]))
        start++;
    size_t end = start;
    while (end < rest->len && !fl_conll_is_gap(rest->ptr[end]))
        end++;
    *cell = fl_str_slice(*rest, start, end);
    *rest = fl_str_from(*rest, end);
    return end > start;
}

static inline bool fl_conll_is_blank(fl_conll_kind kind, fl_str line)
{
    return line.len == 0 || (fl_str_trim(line).len == 0 &&
                             (kind != FL_CONLL_LABELLED || !memchr(line.ptr, '\t', line.len)));
}

#endif
