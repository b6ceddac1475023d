#include "formats/conll/layout.h"

#include "formats/csv/layout.h"
#include "formats/text/content.h"

#define UNIVERSAL_COLUMNS "id form lemma upos xpos feats head deprel deps misc"
#define UNIVERSAL_WIDTH 10
#define PLUS_HEADER "# global.columns ="

/* What the sample shows when its lines that start with # are set aside. */
typedef struct {
    fl_str first;       /* line; empty if there is none */
    size_t first_lines; /* in the first sentence */
    bool first_is_even; /* all of those are split alike */
    size_t sentences;
    size_t commented; /* sentences whose first line starts with a lone # */
    bool second_is_commented;
    bool has_keyed_comments;
} outline;

static bool has_tab(fl_str line)
{
    return memchr(line.ptr, '\t', line.len);
}

static char separator_of(fl_str line)
{
    return has_tab(line) ? '\t' : ' ';
}

static size_t width_of(fl_str line)
{
    return fl_conll_count_cells(line, separator_of(line));
}

static outline draw_outline(fl_str sample)
{
    outline seen = {.first = FL_STR(""), .first_is_even = true};
    bool is_commented = false;
    for (size_t lines = 0, tokens = 0; sample.len > 0;) {
        fl_str line = fl_conll_take_line(&sample);
        if (fl_conll_is_blank(FL_CONLL_PLAIN, line) || fl_str_starts(line, FL_STR("-DOCSTART-"))) {
            lines = tokens = 0;
            continue;
        }
        if (lines++ == 0)
            is_commented = fl_conll_has_lone_hash(line);
        if (line.ptr[0] == '#') {
            seen.has_keyed_comments |= tokens == 0 && fl_conll_is_keyed(line);
            continue;
        }
        if (tokens++ == 0) {
            seen.second_is_commented |= ++seen.sentences == 2 && is_commented;
            seen.commented += is_commented;
        }
        if (seen.sentences == 1 && seen.first_lines++ == 0)
            seen.first = line;
        else if (seen.sentences == 1)
            seen.first_is_even &= separator_of(line) == separator_of(seen.first) &&
                                  width_of(line) == width_of(seen.first);
    }
    return seen;
}

/* Whether these lines have spaces between cells, so that "# O" before them is a word and its tag.
 * The last may be cut short. */
static bool has_spaced_columns(fl_str lines)
{
    bool any = false;
    while (lines.len > 0) {
        fl_str line = fl_str_trim(fl_conll_take_line(&lines));
        if (line.len > 0 && memchr(line.ptr, ' ', line.len))
            any = true;
        else if (line.len > 0 && (lines.len > 0 || line.ptr + line.len < lines.ptr))
            return false;
    }
    return any;
}

/* A comment above plain CoNLL can look like the header, so the first sentence decides. */
static bool is_labelled(fl_str header, fl_str rest, const outline *seen)
{
    if (!fl_str_starts(header, FL_STR("# ")))
        return false;
    fl_str names = fl_str_from(header, 2), after = rest, second = fl_conll_take_line(&after);
    if (!has_tab(names) && (memchr(names.ptr, ' ', names.len) || has_spaced_columns(rest)))
        return false;
    if (!seen->first_is_even || width_of(seen->first) < 2)
        return true;
    if (separator_of(seen->first) == ' ')
        return !seen->second_is_commented && (seen->first_lines < 2 || !has_tab(names));
    /* Then the label starts with #, or it is missing, which its line will say. */
    return width_of(seen->first) == fl_conll_count_cells(names, '\t') &&
           (!has_tab(second) || !seen->second_is_commented);
}

static fl_conll_comments comments_of(const fl_read_options *options, const outline *seen)
{
    if (options->hash_lines)
        return strcmp(options->hash_lines, "tokens") == 0 ? FL_COMMENTS_NONE : FL_COMMENTS_ALL;
    return seen->sentences > 1 && seen->commented == seen->sentences ? FL_COMMENTS_OPEN_EACH
                                                                     : FL_COMMENTS_UNLIKE_TOKENS;
}

/* Counts the marks up to the first sentence, and gives that. */
static fl_str pass_opening(fl_str sample, fl_conll_layout *layout)
{
    layout->opening_marks = 0;
    for (fl_record record; sample.len > 0; sample = fl_str_from(sample, record.size)) {
        record = (fl_record){0};
        fl_cut cut =
            fl_conll_cut(fl_conll_dialect_save(layout->dialect), sample, FL_FILE_ENDS, &record);
        layout->opening_marks += record.marks;
        if (cut == FL_CUT_RECORD)
            return record.text;
    }
    return FL_STR("");
}

bool fl_conll_find_layout(fl_str sample, bool is_universal, const fl_read_options *options,
                          fl_conll_layout *out, fl_error *err)
{
    fl_look look = options->format ? FL_LOOKS_PLAIN : fl_content_look(sample);
    if (look == FL_LOOKS_JSON || look == FL_LOOKS_HTML)
        return fl_fail(err, FL_BAD_INPUT, "its name says CoNLL, but %s", fl_look_advice(look));
    fl_str rest = sample, top = fl_conll_take_line(&rest);
    outline seen = draw_outline(sample);
    bool is_plus = fl_str_starts(top, FL_STR(PLUS_HEADER)),
         is_keyed = fl_conll_is_keyed(top) || fl_str_starts(top, FL_STR("# newdoc")),
         is_stated_plain = options->hash_lines || options->csv.names.count > 0;
    *out = (fl_conll_layout){.dialect.separator = '\t', .names_separator = ' '};
    fl_conll_dialect *dialect = &out->dialect;
    if (is_universal || is_plus ||
        (is_keyed && !is_stated_plain && separator_of(seen.first) == '\t' &&
         width_of(seen.first) == UNIVERSAL_WIDTH)) {
        dialect->kind = FL_CONLL_UNIVERSAL;
        out->has_keyed_comments = true;
        out->names = is_plus ? fl_str_from(top, strlen(PLUS_HEADER)) : FL_STR(UNIVERSAL_COLUMNS);
        out->header_size = is_plus ? sample.len - rest.len : 0;
    } else if (!is_stated_plain && is_labelled(top, rest, &seen)) {
        dialect->kind = FL_CONLL_LABELLED;
        out->names = fl_str_from(top, 2);
        out->names_separator = '\t';
        out->header_size = sample.len - rest.len;
    } else {
        dialect->kind = FL_CONLL_PLAIN;
        fl_str sentence = pass_opening(sample, out),
               first = seen.first.len > 0 ? seen.first : fl_conll_take_line(&sentence);
        dialect->comments = comments_of(options, &seen);
        dialect->separator = separator_of(first);
        out->has_keyed_comments = seen.has_keyed_comments && dialect->comments != FL_COMMENTS_NONE;
        seen.first = first;
    }
    if ((options->delimiter &&
         !fl_csv_parse_delimiter(options->delimiter, &dialect->separator, err)) ||
        (out->header_size > 0 && !fl_text_check(top, 1, err)))
        return false;
    size_t width = dialect->kind == FL_CONLL_PLAIN
                       ? fl_conll_count_cells(seen.first, dialect->separator)
                       : fl_conll_count_cells(out->names, out->names_separator);
    if (width > FL_CONLL_MAX_COLUMNS)
        return fl_fail(err, FL_BAD_INPUT,
                       "line 1: more than the limit of 1,000 columns; is this CoNLL?");
    dialect->width = (uint16_t)width;
    pass_opening(fl_str_from(sample, out->header_size), out);
    return true;
}
