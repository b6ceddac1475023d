#include "formats/csv/census.h"

#include <stdlib.h>

#include "base/alloc.h"
#include "base/utf8.h"

enum { MOST_WORDS = 3, WORD_SIZE = 40 };

/* Why a cell is no number. */
typedef enum {
    WORD,
    SPACED,
    MARKED,  /* it would be one under other marks */
    AS_TEXT, /* +5, or a sheet's text that holds a number */
    GUESSED, /* it has a comma, which the column may yet take for its decimal mark */
    CODE,    /* 007, or too many digits */
    BLANK,   /* nothing but spaces */
    CAUSES,
} cause;

/* The start of a cell. */
typedef struct {
    char bytes[WORD_SIZE];
    size_t len;
    bool is_cut;
} word;

typedef struct {
    fl_place place; /* its line is 0 if there is none */
    cause why;
    word text;
} misfit;

struct fl_misfits {
    uint64_t counts[CAUSES];
    uint64_t usual_nulls; /* among the words */
    uint64_t last_row;
    misfit first, first_guessed;
    word words[MOST_WORDS]; /* distinct and sorted */
    size_t word_count;      /* one more than fit, if there are more */
};

static const struct {
    fl_number_marks marks;
    const char *flags;
} spellings[] = {
    {{{".", 1}, {",", 1}}, "--thousands ,"},
    {{{",", 1}, {"", 0}}, "--decimal ,"},
    {{{",", 1}, {".", 1}}, "--decimal , --thousands ."},
    {{{".", 1}, {" ", 1}}, "--thousands ' '"},
    {{{",", 1}, {" ", 1}}, "--decimal , --thousands ' '"},
    {{{".", 1}, {"'", 1}}, "--thousands \"'\""},
};

static word word_of(fl_str cell)
{
    word kept = {.len = FL_MIN(cell.len, WORD_SIZE), .is_cut = cell.len > WORD_SIZE};
    while (kept.is_cut && kept.len > 0 && fl_utf8_continues(cell.ptr[kept.len]))
        kept.len--;
    memcpy(kept.bytes, cell.ptr, kept.len);
    return kept;
}

static fl_str text_of(const word *kept)
{
    return (fl_str){kept->bytes, kept->len};
}

/* The first of the spellings, from `from` on, that makes a number of the cell; or FL_NONE. */
static size_t find_spelling(fl_str cell, size_t from)
{
    for (size_t i = from; i < FL_COUNT(spellings); i++)
        if (fl_cell_marked_kind(cell, spellings[i].marks))
            return i;
    return FL_NONE;
}

static cause find_cause(const fl_cell_rules *rules, fl_str cell, unsigned kind)
{
    if (kind != FL_CELL_TEXT)
        return kind & FL_CELL_AS_TEXT ? AS_TEXT : GUESSED;
    fl_str bare = fl_cell_trim(cell);
    if (bare.len == 0)
        return cell.len ? BLANK : CODE;
    if (bare.len < cell.len && fl_cell_kind(rules, &bare, FL_WRITTEN) != FL_CELL_TEXT)
        return SPACED;
    if (!fl_is_digit(*bare.ptr) && *bare.ptr != '-' && *bare.ptr != '+')
        return WORD;
    if (find_spelling(bare, 0) != FL_NONE)
        return MARKED;
    double number;
    return !fl_parse_double(bare, &number) || isinf(number) ? WORD
           : *bare.ptr == '+'                               ? AS_TEXT
                                                            : CODE;
}

static void add_word(fl_misfits *misfits, fl_str text)
{
    size_t at = 0;
    while (at < misfits->word_count && at < MOST_WORDS &&
           fl_str_compare(text_of(&misfits->words[at]), text) < 0)
        at++;
    if (misfits->word_count > MOST_WORDS ||
        (at < misfits->word_count && fl_str_eq(text_of(&misfits->words[at]), text)))
        return;
    if (text.len > WORD_SIZE || misfits->word_count == MOST_WORDS) {
        misfits->word_count = MOST_WORDS + 1;
        return;
    }
    memmove(&misfits->words[at + 1], &misfits->words[at],
            (misfits->word_count++ - at) * sizeof(word));
    misfits->words[at] = word_of(text);
}

static bool is_earlier(fl_place place, const misfit *than)
{
    return place.line > 0 && (than->place.line == 0 || place.line < than->place.line);
}

void fl_census_add(fl_census *census, const fl_cell_rules *rules, fl_str cell, fl_cell_form form,
                   fl_place place)
{
    unsigned kind = fl_cell_kind(rules, &cell, form);
    census->kinds |= kind;
    if (kind == FL_CELL_FLOAT && rules->guesses_commas && !census->has_fraction) {
        census->grouped = true;
        census->has_fraction =
            fl_cell_marked_kind(cell, (fl_number_marks){FL_STR(","), FL_STR(".")}) != FL_CELL_INT;
    }
    if (!(kind & (FL_CELL_TEXT | FL_CELL_AS_TEXT | FL_CELL_COMMA | FL_CELL_GROUPED))) {
        census->fits += kind != 0;
        return;
    }
    if (!census->misfits)
        census->misfits = FL_NEW(fl_misfits);
    fl_misfits *misfits = census->misfits;
    cause why = find_cause(rules, cell, kind);
    misfits->counts[why]++;
    misfit *first = why == GUESSED ? &misfits->first_guessed : &misfits->first;
    if (is_earlier(place, first))
        *first = (misfit){place, why, word_of(cell)};
    if (why == WORD) {
        misfits->last_row = FL_MAX(misfits->last_row, place.row);
        misfits->usual_nulls += fl_cell_is_usual_null(cell);
        add_word(misfits, cell);
    }
}

void fl_census_merge(fl_census *to, const fl_census *from, bool is_later)
{
    to->kinds |= from->kinds;
    to->fits += from->fits;
    const fl_misfits *more = from->misfits;
    if (!more)
        return;
    bool keeps_first = to->misfits && is_later;
    if (!to->misfits)
        to->misfits = FL_NEW(fl_misfits);
    fl_misfits *misfits = to->misfits;
    for (size_t i = 0; i < CAUSES; i++)
        misfits->counts[i] += more->counts[i];
    misfits->usual_nulls += more->usual_nulls;
    misfits->last_row = FL_MAX(misfits->last_row, more->last_row);
    if (!keeps_first && is_earlier(more->first.place, &misfits->first))
        misfits->first = more->first;
    if (!keeps_first && is_earlier(more->first_guessed.place, &misfits->first_guessed))
        misfits->first_guessed = more->first_guessed;
    if (more->word_count > MOST_WORDS)
        misfits->word_count = more->word_count;
    for (size_t i = 0; more->word_count <= MOST_WORDS && i < more->word_count; i++)
        add_word(misfits, text_of(&more->words[i]));
}

/* The cells that are numbers, or would be but for their spelling. */
static uint64_t count_numbers(const fl_census *census)
{
    const uint64_t *counts = census->misfits->counts;
    return census->fits + counts[SPACED] + counts[MARKED] + counts[GUESSED] + counts[AS_TEXT];
}

bool fl_census_is_prose(const fl_census *census, uint64_t margin)
{
    const fl_misfits *misfits = census->misfits;
    return misfits && (misfits->counts[CODE] > 0 || misfits->counts[WORD] - misfits->usual_nulls >
                                                        count_numbers(census) + margin);
}

static bool is_worth_telling(const fl_census *census)
{
    const fl_misfits *misfits = census->misfits;
    if (!misfits || misfits->counts[CODE] > 0 || fl_csv_type(census->kinds) != &fl_type_string)
        return false;
    uint64_t numbers = count_numbers(census), words = misfits->counts[WORD];
    /* Plus signs alone are more likely phone numbers. */
    return (numbers > misfits->counts[AS_TEXT] || census->kinds & FL_CELL_AS_TEXT) &&
           (words == misfits->usual_nulls || words <= numbers / 10 ||
            (words < numbers && misfits->word_count <= MOST_WORDS));
}

static void advise_marks(fl_str cell, fl_buf *out)
{
    size_t found = find_spelling(fl_cell_trim(cell), 0);
    fl_value value;
    if (found == FL_NONE || fl_csv_classify(cell, &value) != FL_CELL_TEXT)
        fl_buf_text(out, "it is not spelt as --decimal and --thousands say");
    else if (found == 0 && find_spelling(fl_cell_trim(cell), 1) == 1)
        fl_buf_text(out, "add --thousands , or --decimal , to say what the comma marks");
    else
        fl_buf_printf(out, "if that is a number, add %s", spellings[found].flags);
}

/* The flag is spelt out only if it can be pasted, and would replace no other. */
static void advise_nulls(const fl_misfits *misfits, const fl_cell_rules *rules, fl_buf *out)
{
    bool pastes = misfits->word_count <= MOST_WORDS && rules->options->nulls.count == 0;
    fl_buf words = {0};
    for (size_t i = 0; pastes && i < misfits->word_count; i++) {
        fl_str text = text_of(&misfits->words[i]);
        for (size_t k = 0; k < text.len; k++)
            pastes &= (unsigned char)text.ptr[k] >= ' ' && !strchr("',", text.ptr[k]);
        fl_buf_printf(&words, "%s%.*s", i ? "," : "", FL_STR_ARG(text));
    }
    if (pastes)
        fl_buf_printf(out, "if that means no value, add --null '%s'", fl_buf_cstr(&words));
    else
        fl_buf_text(out, "if such cells mean no value, list them in --null");
    fl_buf_free(&words);
}

static bool is_unit(const misfit *first)
{
    fl_str text = text_of(&first->text);
    return first->place.row == 0 && !fl_cell_is_usual_null(text) &&
           !(text.len > 1 && *text.ptr == '#');
}

static void advise(const fl_census *census, const misfit *first, const fl_cell_rules *rules,
                   fl_str name, fl_buf *out)
{
    const fl_misfits *misfits = census->misfits;
    fl_str cell = text_of(&first->text);
    const char *type = census->kinds & FL_CELL_BOOL                           ? "bool"
                       : census->kinds & (FL_CELL_FLOAT | FL_CELL_NOT_FINITE) ? "float"
                                                                              : "int";
    if (first->why == SPACED || first->why == BLANK) {
        fl_buf_text(out, "--trim takes the spaces off");
    } else if (first->why == MARKED || first->why == GUESSED) {
        advise_marks(cell, out);
    } else if (first->why == AS_TEXT) {
        fl_buf_printf(out, "%s--type %.*s=%s converts it",
                      census->kinds & FL_CELL_AS_TEXT ? "the sheet stores that as text, and " : "",
                      FL_STR_ARG(name), type);
    } else if (fl_str_eq(cell, name) && first->place.row > 0) {
        fl_buf_printf(out,
                      "if the header is repeated there, add --type %.*s=%s and --skip-bad-rows",
                      FL_STR_ARG(name), type);
    } else if (is_unit(first)) {
        uint64_t words = misfits->counts[WORD];
        bool only_above = misfits->last_row + 1 == words && words <= MOST_WORDS;
        fl_buf_printf(out, "if that line is no data, such as units, add --skip-rows %" PRIu64 "; ",
                      rules->options->skip_rows + (only_above ? words : 1));
        advise_nulls(misfits, rules, out);
    } else {
        advise_nulls(misfits, rules, out);
    }
}

bool fl_census_explain(const fl_census *census, const fl_cell_rules *rules, fl_str name,
                       fl_buf *out)
{
    if (!is_worth_telling(census))
        return false;
    const fl_misfits *misfits = census->misfits;
    const misfit *first = misfits->first.place.line ? &misfits->first : &misfits->first_guessed;
    uint64_t alike = misfits->counts[first->why];
    fl_buf_printf(out, "`%.*s` is text because of `%.*s%s` on line %" PRIu64, FL_STR_ARG(name),
                  FL_STR_ARG(text_of(&first->text)), first->text.is_cut ? "…" : "",
                  first->place.line);
    if (alike > 1)
        fl_buf_printf(out, " and %s more cell%s", fl_grouped(alike - 1).text, fl_plural(alike - 1));
    fl_buf_text(out, "; ");
    advise(census, first, rules, name, out);
    return true;
}

void fl_census_clear(fl_census *census)
{
    free(census->misfits);
    *census = (fl_census){0};
}
