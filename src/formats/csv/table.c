#include "formats/csv/table.h"

#include <stdlib.h>

#include "base/suggest.h"
#include "base/utf8.h"
#include "formats/csv/header.h"

/* So that a few words in a small file do not decide for the other files of its split. */
enum { SMALL_FILE_MARGIN = 8 };

bool fl_table_open(fl_table *table, fl_input *input, const fl_read_options *options, fl_error *err)
{
    table->file.input = input;
    table->file.options = options;
    return fl_cell_rules_init(&table->rules, options, err);
}

void fl_table_close(void *reader)
{
    fl_table *table = reader;
    for (size_t i = 0; i < table->count; i++)
        fl_census_clear(&table->columns[i].census);
    fl_intern_free(&table->observed);
    fl_arena_free(&table->arena);
    fl_text_close(reader);
}

const fl_schema *fl_table_schema(void *reader)
{
    return ((fl_table *)reader)->types->schema;
}

/* Borrows both arrays. */
static void publish(fl_table *table, const fl_field *fields, const fl_column_rule *rules)
{
    fl_table_types *types = FL_ARENA_NEW(&table->arena, fl_table_types);
    fl_type row = {.kind = FL_TYPE_STRUCT, .fields = fields, .field_count = table->count};
    *types = (fl_table_types){fl_type_new(row, &table->arena), rules, table->rules.is_plain};
    for (size_t i = 0; i < table->count; i++)
        if (rules[i].has_commas || (rules[i].given && rules[i].given != &fl_type_string))
            types->is_plain = false;
    table->types = types;
}

/* Marks the columns that a card's `usecols` names or numbers. */
static bool find_used(const fl_names *used, const fl_str *names, size_t width, bool *is_used,
                      fl_error *err)
{
    fl_intern known = {0};
    for (size_t i = 0; used->count > 0 && i < width; i++)
        fl_intern_add(&known, names[i]);
    bool ok = true;
    for (size_t i = 0; ok && width > 0 && i < used->count; i++) {
        fl_suggestion suggestion = {.typed = fl_cstr(used->items[i])};
        uint64_t column = fl_intern_find(&known, suggestion.typed);
        ok = column != FL_NONE || (fl_parse_uint(suggestion.typed, &column) && column < width);
        if (ok) {
            is_used[column] = true;
            continue;
        }
        for (size_t k = 0; k < width; k++)
            fl_suggest_offer(&suggestion, names[k]);
        fl_suggest_error(&suggestion, FL_BAD_INPUT, "column", err);
    }
    fl_intern_free(&known);
    return ok || fl_context(err, "the card's `usecols`");
}

static void describe_header(fl_table *table, const fl_str *header)
{
    /* Years, and the numbers that pandas gives for names, ascend. */
    size_t integers = 0;
    bool ascends = true;
    for (size_t i = 0; i < table->width; i++) {
        fl_value value, before;
        table->unnamed += header[i].len == 0;
        table->spaced += !table->rules.options->trim && fl_str_starts(header[i], FL_STR(" "));
        table->padded += !table->rules.options->trim && fl_cell_trim(header[i]).len < header[i].len;
        unsigned kind = fl_csv_classify(header[i], &value);
        table->numeric_names += kind == FL_CELL_FLOAT;
        integers += kind == FL_CELL_INT;
        if (kind == FL_CELL_INT && i > 0 && fl_csv_classify(header[i - 1], &before) == FL_CELL_INT)
            ascends &= before.integer < value.integer;
    }
    if (!ascends && integers + table->numeric_names == table->width)
        table->numeric_names = table->width;
}

bool fl_table_name(fl_table *table, const fl_str *header, size_t width, fl_error *err)
{
    const fl_read_options *options = table->file.options;
    size_t listed = options->csv.names.count;
    if (listed > 0 && width > 0 && listed != width)
        return fl_fail(err, FL_BAD_INPUT,
                       "the card's `names` are for %zu column%s, but there %s %zu", listed,
                       fl_plural(listed), width == 1 ? "is" : "are", width);
    table->width = width;
    if (header && listed == 0)
        describe_header(table, header);
    fl_arena *arena = &table->arena;
    const fl_str *names = fl_name_columns(header, width, options, arena);
    bool *is_used = fl_arena_zero(arena, width, sizeof *is_used);
    if (!find_used(&options->csv.used, names, width, is_used, err))
        return false;
    fl_field *fields = FL_ARENA_ARRAY(arena, fl_field, width);
    fl_column_rule *rules = FL_ARENA_ARRAY(arena, fl_column_rule, width);
    table->columns = FL_ARENA_ARRAY(arena, fl_table_column, width);
    fl_field_finder declared = {.schema = options->declared};
    for (size_t i = 0; i < width; i++) {
        if (options->csv.used.count > 0 && !is_used[i])
            continue;
        size_t field = table->count++;
        rules[field] = fl_column_rule_for(
            options, names[i], declared.schema ? fl_finder_field(&declared, names[i], i) : NULL);
        fields[field] =
            (fl_field){names[i], rules[field].given ? rules[field].given : &fl_type_null};
        table->columns[field] = (fl_table_column){i, .is_open = !rules[field].given};
    }
    fl_finder_free(&declared);
    publish(table, fields, rules);
    return true;
}

static bool refuse_cell(const fl_field *field, const fl_column_rule *rule, fl_str cell,
                        uint64_t line, fl_error *err)
{
    const char *type = rule->given == &fl_type_int64     ? "an int"
                       : rule->given == &fl_type_float64 ? "a float"
                                                         : "a bool";
    return fl_fail(err, FL_BAD_ROW,
                   "line %" PRIu64 ": field `%.*s`: `%.*s` is not %s, as %s; if it means no "
                   "value, list it in --null",
                   line, FL_STR_ARG(field->name), (int)fl_utf8_offset(cell, 40), cell.ptr, type,
                   rule->is_declared ? "the card declares" : "--type asks");
}

bool fl_table_read(const fl_table *table, const fl_table_types *types, const fl_table_row *row,
                   fl_arena *arena, fl_value *out, fl_error *err)
{
    fl_member *members = FL_ARENA_ARRAY(arena, fl_member, table->count);
    for (size_t i = 0; i < table->count; i++) {
        size_t cell = table->columns[i].cell;
        const fl_field *field = &types->schema->fields[i];
        if (!fl_cell_read(&table->rules, &types->rules[i], field, row->cells[cell],
                          row->forms ? row->forms[cell] : FL_WRITTEN, arena, &members[i]))
            return refuse_cell(field, &types->rules[i], row->cells[cell], row->place.line, err);
    }
    *out = fl_map(members, table->count);
    return true;
}

fl_census *fl_table_censuses(const fl_table *table)
{
    return fl_calloc(table->count, sizeof(fl_census));
}

void fl_table_observe(const fl_table *table, const fl_table_row *row, fl_arena *scratch,
                      fl_census *censuses)
{
    /* A row that will be left out says nothing about the other columns. */
    const fl_table_types *types = table->types;
    fl_value value;
    fl_error ignored;
    if (table->file.options->skip_bad_rows && !types->is_plain &&
        !fl_table_read(table, types, row, scratch, &value, &ignored))
        return;
    for (size_t i = 0; i < table->count; i++) {
        size_t cell = table->columns[i].cell;
        if (table->columns[i].is_open)
            fl_census_add(&censuses[i], &table->rules, row->cells[cell],
                          row->forms ? row->forms[cell] : FL_WRITTEN, row->place);
    }
}

void fl_table_sample(fl_table *table, const fl_table_row *row)
{
    const fl_field *fields = table->types->schema->fields;
    size_t alike = 0;
    for (size_t i = 0; i < table->count; i++)
        alike += fl_str_eq(row->cells[table->columns[i].cell], fields[i].name);
    table->sampled++;
    /* Files that were joined repeat the whole header, perhaps after a byte order mark. */
    if (alike == 0 || alike == table->count || fl_str_starts(row->cells[0], FL_STR("\xEF\xBB\xBF")))
        return;
    for (size_t i = 0; i < table->count; i++)
        table->columns[i].echoes += fl_str_eq(row->cells[table->columns[i].cell], fields[i].name);
}

void fl_table_guess(fl_table *table, fl_census *censuses, bool are_all)
{
    for (size_t i = 0; i < table->count; i++) {
        fl_table_column *column = &table->columns[i];
        column->census.kinds = column->is_open ? censuses[i].kinds : FL_CELL_TEXT;
        column->may_be_grouped = censuses[i].grouped && !censuses[i].has_fraction;
        column->is_open &= !fl_census_is_prose(&censuses[i], are_all ? SMALL_FILE_MARGIN : 0);
        if (column->is_open)
            table->open_width = column->cell + 1;
        fl_census_clear(&censuses[i]);
    }
    free(censuses);
    fl_table_conclude(&(void *){table}, 1, NULL, 0);
}

void fl_table_count(fl_table *table, const fl_chunk *chunk, fl_census *censuses)
{
    pthread_mutex_lock(&table->lock);
    /* A pass that was cancelled starts again. */
    size_t known = table->observed.keys.count;
    bool is_new = fl_intern_add(&table->observed, (fl_str){(const char *)&chunk->offset,
                                                           sizeof chunk->offset}) == known;
    for (size_t i = 0; i < table->count; i++) {
        if (is_new)
            fl_census_merge(&table->columns[i].census, &censuses[i], false);
        fl_census_clear(&censuses[i]);
    }
    pthread_mutex_unlock(&table->lock);
    free(censuses);
}

void fl_table_forget(fl_table *table)
{
    fl_intern_clear(&table->observed);
    for (size_t i = 0; i < table->count; i++)
        if (table->columns[i].is_open)
            fl_census_clear(&table->columns[i].census);
}

bool fl_table_is_sure(const fl_table *table)
{
    const fl_table_types *types = table->types;
    for (size_t i = 0; i < table->count; i++)
        if (table->columns[i].is_open &&
            (types->schema->fields[i].type == &fl_type_string || types->rules[i].has_commas ||
             table->columns[i].may_be_grouped))
            return false;
    return !table->rules.options->keeps_empty;
}

/* A column over all the files of a split. */
typedef struct {
    fl_census census;
    bool is_closed;
    const fl_table *first_odd;  /* the file of its first misfit */
    unsigned other_kinds;       /* of its cells in the other splits */
    const fl_table *other_text; /* the file there that makes it text, if its own cells do not */
} joined_column;

static const char *find_doubt(fl_table *table, const joined_column *joined, fl_str name)
{
    fl_buf doubt = {0};
    if (joined->other_text)
        return fl_arena_format(&table->arena,
                               "`%.*s` is text in every split because of %s; --null lists cells "
                               "that mean no value, and --type %.*s=text says that text is meant",
                               FL_STR_ARG(name), fl_input_path(joined->other_text->file.input),
                               FL_STR_ARG(name));
    return joined->first_odd == table && !joined->is_closed &&
                   fl_census_explain(&joined->census, &table->rules, name, &doubt)
               ? fl_arena_take(&table->arena, &doubt).ptr
               : NULL;
}

static void decide_types(fl_table *table, const fl_intern *names, joined_column *joined)
{
    const fl_table_types *old = table->types;
    fl_field *fields =
        fl_arena_copy(&table->arena, old->schema->fields, table->count * sizeof *fields);
    fl_column_rule *rules = fl_arena_copy(&table->arena, old->rules, table->count * sizeof *rules);
    for (size_t i = 0; i < table->count; i++) {
        joined_column *column = &joined[fl_intern_find(names, fields[i].name)];
        if (rules[i].given)
            continue;
        unsigned kinds = column->census.kinds | column->other_kinds;
        table->columns[i].other_kinds = column->other_kinds;
        fields[i].type = fl_csv_type(kinds);
        rules[i].has_commas = kinds & FL_CELL_COMMA && fields[i].type == &fl_type_float64;
        if (!rules[i].is_declared)
            table->columns[i].doubt = find_doubt(table, column, fields[i].name);
        column->other_text = NULL; /* the split's first file tells of it */
    }
    publish(table, fields, rules);
}

static void join_other_split(const fl_table *other, const fl_intern *names, joined_column *joined)
{
    for (size_t i = 0; i < other->count; i++) {
        size_t at = fl_intern_find(names, other->types->schema->fields[i].name);
        if (at == FL_NONE)
            continue;
        joined_column *column = &joined[at];
        unsigned own = column->census.kinds;
        bool was_text = fl_csv_type(own | column->other_kinds) == &fl_type_string;
        column->other_kinds |= other->columns[i].census.kinds;
        if (own && !was_text && fl_csv_type(own | column->other_kinds) == &fl_type_string)
            column->other_text = other;
    }
}

/* Files may order their columns differently, so evidence is joined by name. */
void fl_table_conclude(void *const *readers, size_t count, void *const *others, size_t other_count)
{
    fl_intern names = {0};
    FL_VEC(joined_column) joined = {0};
    for (size_t file = 0; file < count; file++) {
        const fl_table *table = readers[file];
        for (size_t i = 0; i < table->count; i++) {
            size_t at = fl_intern_add(&names, table->types->schema->fields[i].name);
            while (at >= joined.count)
                FL_PUSH(joined, (joined_column){0});
            joined_column *column = &joined.items[at];
            fl_census_merge(&column->census, &table->columns[i].census, true);
            column->is_closed |= !table->columns[i].is_open;
            if (!column->first_odd && table->columns[i].census.misfits)
                column->first_odd = table;
        }
    }
    for (size_t file = 0; joined.items && file < other_count; file++)
        join_other_split(others[file], &names, joined.items);
    for (size_t file = 0; joined.items && file < count; file++)
        decide_types(readers[file], &names, joined.items);
    for (size_t i = 0; i < joined.count; i++)
        fl_census_clear(&joined.items[i].census);
    free(joined.items);
    fl_intern_free(&names);
}

void fl_table_save(void *reader, fl_buf *out)
{
    const fl_table *table = reader;
    for (size_t i = 0; i < table->count; i++)
        fl_buf_varint(out, table->columns[i].census.kinds | table->columns[i].other_kinds);
}

void fl_table_load(void *reader, fl_loader *from)
{
    fl_table *table = reader;
    for (size_t i = 0; i < table->count; i++)
        table->columns[i].census.kinds = (unsigned)fl_load_number(from, FL_CELL_ALL);
}
