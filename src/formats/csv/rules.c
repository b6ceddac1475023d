#include "formats/csv/rules.h"

#include "base/utf8.h"

#define NUMBER (FL_CELL_INT | FL_CELL_LONG_INT | FL_CELL_FLOAT)

/* A number as JSON would spell it. */
typedef struct {
    char bytes[128];
} respelt;

static const fl_str wide_spaces[] = {{"\u00A0", 2}, {"\u202F", 3}, {"\u2009", 3}, {"\u3000", 3}};

static const fl_type *type_named(fl_str name)
{
    static const struct {
        const char *names;
        const fl_type *type;
    } types[] = {{"int integer int64", &fl_type_int64},
                 {"float double float64", &fl_type_float64},
                 {"bool boolean", &fl_type_bool},
                 {"text str string", &fl_type_string}};
    for (size_t i = 0; name.len > 0 && i < FL_COUNT(types); i++)
        if (fl_str_word_index(types[i].names, name) != FL_NONE)
            return types[i].type;
    return NULL;
}

static bool take_mark(const char *typed, const char *flag, fl_str *out, fl_error *err)
{
    if (!typed)
        return true;
    *out = fl_str_is_nocase(fl_cstr(typed), "space") ? FL_STR(" ") : fl_cstr(typed);
    return (fl_utf8_length(*out) == 1 && !fl_is_digit(*out->ptr) && !strchr("+-eE", *out->ptr)) ||
           fl_fail(err, FL_BAD_USAGE, "--%s takes one character, such as , or ., not `%s`", flag,
                   typed);
}

bool fl_cell_rules_init(fl_cell_rules *rules, const fl_read_options *options, fl_error *err)
{
    const fl_cell_options *cells = &options->cells;
    *rules = (fl_cell_rules){
        cells, {FL_STR("."), FL_STR("")}, .keeps_empty = options->no_infer || cells->keeps_empty};
    if (!take_mark(cells->decimal, "decimal", &rules->marks.decimal, err) ||
        !take_mark(cells->thousands, "thousands", &rules->marks.thousands, err))
        return false;
    if (fl_str_eq(rules->marks.decimal, rules->marks.thousands))
        return fl_fail(err, FL_BAD_USAGE,
                       "`%.*s` cannot mark both thousands and decimals; give --decimal another",
                       FL_STR_ARG(rules->marks.decimal));
    for (size_t i = 0; i < cells->types.count; i++) {
        fl_given_type given = fl_cell_type_at(cells, i);
        if (given.field.len == 0 || !type_named(given.type))
            return fl_fail(err, FL_BAD_USAGE,
                           "--type takes a field, =, and int, float, bool or text, not `%s`",
                           cells->types.items[i]);
    }
    for (size_t i = 0; i < cells->nulls.count; i++)
        rules->null_lengths |= (uint64_t)1 << strlen(cells->nulls.items[i]) % 64;
    rules->has_marks = rules->marks.thousands.len > 0 || !fl_str_is(rules->marks.decimal, ".");
    rules->is_plain = !rules->has_marks && !cells->trim && !cells->keeps_empty &&
                      cells->nulls.count + cells->trues.count + cells->falses.count == 0;
    return true;
}

static const fl_type *type_declared(const fl_type *declared)
{
    if (declared->labels)
        return &fl_type_string;
    switch (declared->kind) {
    case FL_TYPE_BOOL:
        return &fl_type_bool;
    case FL_TYPE_INT:
        return &fl_type_int64;
    case FL_TYPE_FLOAT:
        return &fl_type_float64;
    case FL_TYPE_NULL:
    case FL_TYPE_DURATION:
        return NULL;
    default:
        return declared->kind == FL_TYPE_MIXED && !declared->feature ? NULL : &fl_type_string;
    }
}

fl_column_rule fl_column_rule_for(const fl_read_options *options, fl_str name,
                                  const fl_type *declared)
{
    const fl_type *flagged = type_named(fl_cell_type_of(&options->cells, name));
    if (flagged || options->no_infer)
        return (fl_column_rule){.given = flagged ? flagged : &fl_type_string};
    return (fl_column_rule){.given = declared ? type_declared(declared) : NULL,
                            .is_declared = declared,
                            .is_unsigned = declared && declared->is_unsigned};
}

fl_str fl_cell_trim(fl_str cell)
{
    for (size_t len = FL_NONE; cell.len < len;) {
        len = (cell = fl_str_trim(cell)).len;
        if (len == 0 || !((cell.ptr[0] | cell.ptr[len - 1]) & 0x80))
            break;
        for (size_t i = 0; i < FL_COUNT(wide_spaces); i++) {
            if (fl_str_starts(cell, wide_spaces[i]))
                cell = fl_str_from(cell, wide_spaces[i].len);
            if (fl_str_ends(cell, wide_spaces[i]))
                cell.len -= wide_spaces[i].len;
        }
    }
    return cell;
}

static bool is_among(fl_str cell, const fl_names *words)
{
    for (size_t i = 0; i < words->count; i++)
        if (fl_str_is(cell, words->items[i]))
            return true;
    return false;
}

static inline bool is_null(const fl_cell_rules *rules, fl_str cell)
{
    return rules->null_lengths >> cell.len % 64 & 1 && is_among(cell, &rules->options->nulls);
}

bool fl_cell_is_usual_null(fl_str cell)
{
    for (const char *const *word = fl_usual_nulls; cell.len <= 8 && *word; word++)
        if ((cell.len == 0 || **word == *cell.ptr) && fl_str_is(cell, *word))
            return true;
    return false;
}

/* The length of the mark at the start of `text`, or 0. A space stands for any kind of space. */
static size_t mark_at(fl_str text, fl_str mark)
{
    if (text.len == 0 || mark.len == 0)
        return 0;
    for (size_t i = 0; *mark.ptr == ' ' && i < FL_COUNT(wide_spaces); i++)
        if (fl_str_starts(text, wide_spaces[i]))
            return wide_spaces[i].len;
    return *text.ptr == *mark.ptr && fl_str_starts(text, mark) ? mark.len : 0;
}

static size_t move_digits(fl_str *from, char **to)
{
    size_t count = 0;
    while (count < from->len && fl_is_digit(from->ptr[count]))
        *(*to)++ = from->ptr[count++];
    *from = fl_str_from(*from, count);
    return count;
}

/* The cell with a decimal point and no other mark; empty if a mark is out of place. */
static fl_str respell(fl_str cell, fl_number_marks marks, respelt *out)
{
    if (cell.len == 0 || cell.len > sizeof out->bytes)
        return FL_STR("");
    char *to = out->bytes;
    if (*cell.ptr == '-' || *cell.ptr == '+') {
        *to++ = *cell.ptr;
        cell = fl_str_from(cell, 1);
    }
    bool groups = cell.len > 0 && *cell.ptr != '0';
    groups &= move_digits(&cell, &to) - 1 < 3;
    for (size_t len; (len = mark_at(cell, marks.thousands));) {
        cell = fl_str_from(cell, len);
        if (!groups || move_digits(&cell, &to) != 3)
            return FL_STR("");
    }
    size_t len = mark_at(cell, marks.decimal);
    if (len > 0) {
        *to++ = '.';
        cell = fl_str_from(cell, len);
        if (move_digits(&cell, &to) == 0 && *marks.decimal.ptr != '.')
            return FL_STR("");
    }
    if (cell.len > 0 && (*cell.ptr | 0x20) != 'e')
        return FL_STR("");
    return (fl_str){out->bytes, (size_t)((char *)mempcpy(to, cell.ptr, cell.len) - out->bytes)};
}

unsigned fl_cell_marked_kind(fl_str cell, fl_number_marks marks)
{
    respelt number;
    fl_value value;
    return fl_csv_classify(respell(cell, marks, &number), &value) & NUMBER;
}

static unsigned comma_kind(const fl_cell_rules *rules, fl_str cell)
{
    if (!memchr(cell.ptr, ',', cell.len) ||
        !fl_cell_marked_kind(cell, (fl_number_marks){FL_STR(","), rules->marks.thousands}))
        return FL_CELL_TEXT;
    return fl_cell_marked_kind(cell, (fl_number_marks){FL_STR("."), FL_STR(",")}) &
                   (FL_CELL_INT | FL_CELL_LONG_INT)
               ? FL_CELL_GROUPED
               : FL_CELL_COMMA;
}

unsigned fl_cell_kind(const fl_cell_rules *rules, fl_str *cell, fl_cell_form form)
{
    if (rules->options->trim)
        *cell = fl_cell_trim(*cell);
    if (is_null(rules, *cell))
        return 0;
    if (cell->len == 0)
        return rules->keeps_empty ? FL_CELL_TEXT : 0;
    fl_value value;
    unsigned kind = fl_csv_classify(*cell, &value);
    if (form == FL_STORED_VALUE)
        return kind == FL_CELL_LONG_INT ? FL_CELL_INT : kind;
    if (rules->has_marks && kind & (FL_CELL_FLOAT | FL_CELL_TEXT)) {
        unsigned marked = fl_cell_marked_kind(*cell, rules->marks);
        bool is_changed = kind == FL_CELL_TEXT || marked != FL_CELL_FLOAT;
        if (marked && is_changed && form == FL_STORED_TEXT)
            return marked | FL_CELL_MARKED;
        kind = marked ? marked : FL_CELL_TEXT;
    }
    if (kind != FL_CELL_TEXT)
        return form == FL_STORED_TEXT && kind != FL_CELL_NOT_FINITE ? kind | FL_CELL_AS_TEXT : kind;
    if (is_among(*cell, &rules->options->trues) || is_among(*cell, &rules->options->falses))
        return FL_CELL_BOOL;
    return rules->guesses_commas ? comma_kind(rules, *cell) : FL_CELL_TEXT;
}

/* Takes 007, +7 and 7.0. */
static bool read_given_int(fl_str text, bool is_unsigned, fl_value *out)
{
    text = fl_str_from(text, text.len > 1 && text.ptr[0] == '+' && fl_is_digit(text.ptr[1]));
    size_t point = fl_str_find(text, FL_STR("."), 0);
    fl_str whole = text;
    while (point != FL_NONE && whole.len > point &&
           whole.ptr[whole.len - 1] == (whole.len - 1 == point ? '.' : '0'))
        whole.len--;
    *out = fl_int(0);
    uint64_t natural;
    double real;
    if (fl_parse_int(whole, &out->integer))
        return true;
    if (is_unsigned && fl_parse_uint(whole, &natural))
        *out = fl_uint(natural);
    else if (memchr(text.ptr, 'e', text.len) || memchr(text.ptr, 'E', text.len)) {
        if (!fl_parse_double(text, &real) || real != trunc(real) ||
            fabs(real) > (double)FL_EXACT_IN_DOUBLE)
            return false;
        *out = fl_int((int64_t)real);
    } else
        return false;
    return true;
}

static bool read_bool(const fl_cell_rules *rules, fl_str cell, bool is_given, fl_value *out)
{
    *out = fl_bool(is_among(cell, &rules->options->trues) ||
                   (is_given && fl_str_word_index("true 1", cell) != FL_NONE));
    return out->boolean || is_among(cell, &rules->options->falses) ||
           (is_given && fl_str_word_index("false 0", cell) != FL_NONE);
}

/* For a cell that was not read as a value of its column's given type. */
static bool read_given(const fl_column_rule *column, fl_str number, fl_value *out)
{
    double real;
    if (column->given->kind == FL_TYPE_INT)
        return read_given_int(number, column->is_unsigned, out);
    if (column->given->kind != FL_TYPE_FLOAT || !fl_parse_double(number, &real) || isinf(real))
        return false;
    *out = fl_double(real);
    return true;
}

static bool has_kind(const fl_value *value, const fl_type *type)
{
    return value->kind == (type->kind == FL_TYPE_INT     ? FL_INT
                           : type->kind == FL_TYPE_FLOAT ? FL_DOUBLE
                                                         : FL_BOOL);
}

/* The text that fl_csv_read_cell is to read in place of a cell that should be a number. */
static fl_str number_in(const fl_cell_rules *rules, const fl_column_rule *column, fl_str cell,
                        respelt *scratch)
{
    fl_value value;
    fl_number_marks marks = rules->marks;
    if (column->has_commas)
        marks.decimal = FL_STR(",");
    fl_str number = respell(cell, marks, scratch);
    return number.len == 0 && fl_csv_classify(cell, &value) == FL_CELL_NOT_FINITE ? cell : number;
}

bool fl_cell_read(const fl_cell_rules *rules, const fl_column_rule *column, const fl_field *field,
                  fl_str cell, fl_cell_form form, fl_arena *arena, fl_member *out)
{
    fl_type_kind kind = field->type->kind;
    bool is_text = kind == FL_TYPE_STRING || kind == FL_TYPE_NULL;
    if (rules->options->trim || (column->given && !is_text))
        cell = fl_cell_trim(cell);
    *out = (fl_member){field->name, fl_null(), NULL};
    if (is_null(rules, cell) || (cell.len == 0 && !(is_text && rules->keeps_empty)))
        return true;
    if (is_text) {
        out->value = fl_text(cell);
        return true;
    }
    if (column->is_declared && column->given && !rules->options->nulls_are_listed &&
        fl_cell_is_usual_null(cell))
        return true;
    respelt scratch;
    fl_str text =
        (rules->has_marks || column->has_commas) && kind != FL_TYPE_BOOL && form != FL_STORED_VALUE
            ? number_in(rules, column, cell, &scratch)
            : cell;
    fl_csv_read_cell(text, field, false, arena, out);
    /* An integer's spelling would not read back as the float that it was asked to be. */
    int64_t integer;
    if (form != FL_WRITTEN ||
        (column->given && kind == FL_TYPE_FLOAT && fl_parse_int(text, &integer)))
        out->spelling = NULL;
    if (has_kind(&out->value, field->type))
        return true;
    fl_value value;
    if (form == FL_STORED_VALUE && kind == FL_TYPE_FLOAT && out->value.kind == FL_INT)
        value = fl_double((double)out->value.integer);
    else if (kind == FL_TYPE_BOOL ? !read_bool(rules, cell, column->given, &value)
                                  : !column->given || !read_given(column, text, &value)) {
        if (out->value.kind == FL_TEXT || out->value.kind == FL_NULL)
            out->value = fl_text(cell);
        return !column->given;
    }
    *out = (fl_member){field->name, value, NULL};
    return true;
}

bool fl_cell_is_as_written(const fl_cell_rules *rules, const fl_column_rule *column,
                           const fl_type *type, fl_str padded)
{
    bool is_text = type->kind == FL_TYPE_STRING || type->kind == FL_TYPE_NULL;
    if (is_null(rules, padded))
        return false;
    if (padded.len == 0)
        return is_text || !rules->keeps_empty;
    if (is_text)
        return !rules->options->trim || fl_cell_trim(padded).len == padded.len;
    if (type->kind == FL_TYPE_BOOL)
        return fl_csv_is_plain_bool(padded);
    size_t point = fl_csv_plain_number(padded);
    if (point == padded.len)
        return type->kind == FL_TYPE_INT || !column->given;
    return point > 0 && type->kind == FL_TYPE_FLOAT && *rules->marks.decimal.ptr == '.' &&
           !column->has_commas;
}
