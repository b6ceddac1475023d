#include "tabular/encoder.h"

#include <math.h>
#include <stdlib.h>

#include "base/number.h"
#include "tabular/cells.h"
#include "value/array.h"
#include "value/compare.h"
#include "value/json.h"

const fl_member *fl_table_search(const fl_value *row, fl_str name)
{
    for (size_t i = 0; i < row->len; i++)
        if (fl_str_eq(row->members[i].key, name))
            return &row->members[i];
    return NULL;
}

bool fl_cell_number(const fl_value *cell, double *out)
{
    if (cell->kind == FL_INT || cell->kind == FL_DOUBLE)
        return !isinf(*out = cell->kind == FL_INT ? (double)cell->integer : cell->real);
    *out = fl_is_number(cell) ? fl_value_real(cell) : NAN;
    if (cell->kind != FL_TEXT)
        return cell->kind == FL_NULL || (fl_is_number(cell) && !isinf(*out));
    fl_str text = fl_str_trim(fl_value_str(cell));
    return (fl_parse_double(text, out) && !isinf(*out)) || text.len == 0 ||
           fl_str_word_index("na nan", text) != FL_NONE;
}

fl_str fl_cell_text(const fl_member *cell, fl_buf *scratch)
{
    if (!cell || cell->spelling || cell->value.kind == FL_NULL)
        return fl_cstr(cell ? cell->spelling : NULL);
    if (cell->value.kind == FL_TEXT)
        return fl_value_str(&cell->value);
    scratch->len = 0;
    fl_value_print(&cell->value, scratch);
    return fl_buf_view(scratch);
}

fl_str fl_category_key(const fl_encoded_column *column, const fl_member *cell, fl_buf *scratch)
{
    double number;
    if (!column->is_numeric || !cell)
        return fl_cell_text(cell, scratch);
    scratch->len = 0;
    if (fl_cell_number(&cell->value, &number) && !isnan(number))
        fl_value_key(cell->value.kind == FL_TEXT ? &(fl_value){FL_DOUBLE, .real = number}
                                                 : &cell->value,
                     scratch);
    return fl_buf_view(scratch);
}

static int by_place(const void *a, const void *b)
{
    size_t x = (*(fl_encoded_column *const *)a)->place, y = (*(fl_encoded_column *const *)b)->place;
    return (x > y) - (x < y);
}

void fl_encoder_finish(fl_table_encoder *encoder)
{
    size_t count = encoder->columns.count, placed = 0;
    const fl_encoded_column *given =
        fl_arena_copy(&encoder->arena, encoder->columns.items, count * sizeof *given);
    fl_buf scratch = {0};
    for (size_t i = 0; count > 0 && i < 2 * count; i++) {
        if (given[i % count].role != (i < count ? FL_CONTINUOUS : FL_DISCRETE))
            continue;
        fl_encoded_column *column = &encoder->columns.items[placed++];
        *column = given[i % count];
        column->width = i < count ? 1 : column->width;
        column->start = encoder->width;
        encoder->width += column->is_target ? 0 : column->width;
        for (size_t k = 0; i >= count && k < column->width; k++)
            fl_intern_add(
                &column->keys,
                fl_category_key(column, &(fl_member){.value = column->categories[k]}, &scratch));
    }
    encoder->columns.count = placed;
    fl_encoded_column **sorted = FL_ARENA_ARRAY(&encoder->arena, fl_encoded_column *, placed);
    for (size_t i = 0; i < placed; i++)
        sorted[i] = &encoder->columns.items[i];
    qsort(sorted, placed, sizeof *sorted, by_place);
    for (size_t i = 0; i < placed; i++)
        sorted[i]->rank = i;
    fl_buf_free(&scratch);
}

void fl_encoder_free(fl_table_encoder *encoder)
{
    for (size_t i = 0; i < encoder->columns.count; i++)
        fl_intern_free(&encoder->columns.items[i].keys);
    fl_arena_free(&encoder->arena);
}

const fl_encoded_column *fl_encoder_target(const fl_table_encoder *encoder)
{
    for (size_t i = 0; i < encoder->columns.count; i++)
        if (encoder->columns.items[i].is_target)
            return &encoder->columns.items[i];
    return NULL;
}

/* A CSV's bool keeps its spelling, and a saved one has JSON's. */
static size_t find_category(const fl_encoded_column *column, const fl_member *cell, fl_buf *scratch)
{
    bool is_text = cell && cell->value.kind == FL_TEXT && !column->is_numeric;
    fl_str key = is_text ? fl_value_str(&cell->value) : fl_category_key(column, cell, scratch);
    size_t found = key.len ? fl_intern_find(&column->keys, key) : FL_NONE;
    return found == FL_NONE && cell && cell->spelling
               ? find_category(column, &(fl_member){.value = cell->value}, scratch)
               : found;
}

/* An array cannot hold a null, so the values become a list at the first that is missing. */
static void set_value(fl_value *values, size_t index, fl_value value, fl_arena *arena)
{
    if (value.kind == FL_NULL && fl_is_array(values))
        *values = fl_expand_arrays(values, arena);
    fl_set_item(values->kind, (void *)values->numbers, index, value);
}

static inline double scaled(const fl_encoded_column *column, double number)
{
    double range = column->most - column->least;
    return (number - column->least) / (range > 0 ? range : 1) * 2 - 1;
}

bool fl_encode_table_array(const fl_table_encoder *encoder, const fl_value *row, fl_buf *scratch,
                           fl_arena *arena, fl_encoded_row *out, fl_error *err)
{
    const double *zeros = fl_arena_zero(arena, encoder->width, sizeof *zeros);
    *out = (fl_encoded_row){.values = fl_array(FL_DOUBLE_ARRAY, zeros, encoder->width)};
    for (const fl_encoded_column *column = encoder->columns.items;
         column < encoder->columns.items + encoder->columns.count; column++) {
        const fl_member *cell = fl_table_cell(row, column);
        double number = NAN;
        if (column->role == FL_DISCRETE) {
            size_t found = find_category(column, cell, scratch);
            if (found == FL_NONE)
                FL_ARENA_PUSH(arena, out->unseen, column);
            out->label = column->is_target ? fl_int((int64_t)found) : out->label;
            if (!column->is_target && found != FL_NONE)
                set_value(&out->values, column->start + found, fl_double(1), arena);
        } else if (cell && !fl_cell_number(&cell->value, &number)) {
            return fl_fail_not_number(err, column, fl_cell_text(cell, scratch));
        } else if (column->is_target) {
            out->label = isnan(number) ? fl_null() : fl_double(number);
        } else {
            set_value(&out->values, column->start,
                      isnan(number) ? fl_null() : fl_double(scaled(column, number)), arena);
        }
    }
    return true;
}

bool fl_encode_table_cells(const fl_table_encoder *encoder, const fl_cells *cells, fl_buf *scratch,
                           fl_arena *arena, fl_encoded_row *out)
{
    double *values = fl_arena_zero(arena, encoder->width, sizeof *values);
    out->values = fl_array(FL_DOUBLE_ARRAY, values, encoder->width);
    for (const fl_encoded_column *column = encoder->columns.items;
         column < encoder->columns.items + encoder->columns.count; column++) {
        fl_str text;
        double plain = 0;
        fl_kind kind = fl_read_plain_cell(cells, column->place, &text, &plain);
        bool is_plain = column->role == FL_DISCRETE ? kind == FL_TEXT && !column->is_numeric
                                                    : kind == FL_INT || kind == FL_DOUBLE;
        const fl_member *cell =
            is_plain ? NULL
                     : fl_cells_read(cells, &(uint32_t){(uint32_t)column->place}, 1, arena).members;
        if (column->role == FL_DISCRETE) {
            size_t found =
                cell ? find_category(column, cell, scratch) : fl_intern_find(&column->keys, text);
            if (found == FL_NONE)
                return false;
            if (column->is_target)
                out->label = fl_int((int64_t)found);
            else
                values[column->start + found] = 1;
            continue;
        }
        double slow, number = !cell ? plain : fl_cell_number(&cell->value, &slow) ? slow : NAN;
        if (isnan(number))
            return false;
        if (column->is_target)
            out->label = fl_double(number);
        else
            values[column->start] = scaled(column, number);
    }
    return true;
}

bool fl_encode_table_row(const fl_table_encoder *encoder, const fl_value *row, fl_buf *scratch,
                         fl_arena *arena, fl_encoded_row *out, fl_error *err)
{
    bool ok = fl_encode_table_array(encoder, row, scratch, arena, out, err);
    out->values = fl_expand_arrays(&out->values, arena);
    return ok;
}

/* A block of zeros is an unseen category's, and is null. */
static fl_value decode_column(const fl_encoded_column *column, const fl_value *values)
{
    if (column->role == FL_DISCRETE) {
        size_t best = 0;
        bool any = false;
        for (size_t i = 0; i < column->width; i++) {
            best = fl_value_real(&values[i]) > fl_value_real(&values[best]) ? i : best;
            any |= fl_value_real(&values[i]) != 0;
        }
        return any ? column->categories[best] : fl_null();
    }
    double number = values->kind == FL_NULL ? NAN : fl_value_real(values);
    if (isnan(number))
        return fl_null();
    if (!column->is_target)
        number =
            FL_MAX(0, FL_MIN(1, (number + 1) / 2)) * (column->most - column->least) + column->least;
    return column->is_integer && fabs(number) < 9e18 ? fl_int(llround(number)) : fl_double(number);
}

static bool check_numbers(const fl_value *values, size_t count, fl_error *err)
{
    for (size_t i = 0; i < count; i++)
        if (!fl_is_number(&values[i]) && values[i].kind != FL_NULL)
            return fl_fail(err, FL_BAD_INPUT, "value %zu is %s, and an encoded row holds numbers",
                           i, fl_kind_name(values[i].kind));
    return true;
}

bool fl_decode_table_row(const fl_table_encoder *encoder, const fl_value *row, fl_arena *arena,
                         fl_value *out, fl_error *err)
{
    const fl_value *list = fl_map_get(row, FL_STR("values")),
                   *label = fl_map_get(row, FL_STR("labels"));
    FL_VEC(fl_value) values = {0};
    for (size_t i = 0; list && list->kind == FL_LIST && i < list->len; i++)
        FL_ARENA_PUSH(arena, values, list->items[i]);
    for (size_t i = 0; !list && i < row->len; i++)
        if (&row->members[i].value != label)
            FL_ARENA_PUSH(arena, values, row->members[i].value);
    if (values.count != encoder->width)
        return fl_fail(err, FL_BAD_INPUT,
                       "the row has %zu values, but this encoder makes %zu; give the encoder that "
                       "made the rows",
                       values.count, encoder->width);
    FL_ARENA_PUSH(arena, values, label ? *label : fl_null());
    if (!check_numbers(values.items, values.count, err))
        return false;
    label = &values.items[encoder->width];
    fl_member *members = fl_arena_zero(arena, encoder->columns.count, sizeof *members);
    for (const fl_encoded_column *column = encoder->columns.items;
         column < encoder->columns.items + encoder->columns.count; column++) {
        fl_member *member = &members[column->rank];
        member->key = column->name;
        if (!column->is_target || column->role == FL_CONTINUOUS)
            member->value =
                decode_column(column, column->is_target ? label : values.items + column->start);
        else if (label->kind == FL_INT && label->natural < column->width)
            member->value = column->categories[label->natural];
    }
    *out = fl_map(members, encoder->columns.count);
    return true;
}

const fl_schema *fl_decoded_schema(const fl_table_encoder *encoder, fl_arena *arena)
{
    fl_field *fields = FL_ARENA_ARRAY(arena, fl_field, encoder->columns.count);
    for (const fl_encoded_column *column = encoder->columns.items;
         column < encoder->columns.items + encoder->columns.count; column++)
        fields[column->rank] = (fl_field){column->name, column->role == FL_DISCRETE ? &fl_type_mixed
                                                        : column->is_integer        ? &fl_type_int64
                                                                             : &fl_type_float64};
    return fl_type_struct(fields, encoder->columns.count, arena);
}
