#include "tabular/fit.h"

#include <math.h>
#include <stdlib.h>

#include "base/number.h"
#include "base/serial.h"
#include "tabular/cells.h"
#include "value/lookalike.h"
#include "value/row.h"
#include "value/twins.h"

typedef struct {
    fl_value value;
    uint64_t count;
    size_t order; /* of first appearance */
} category;

typedef struct {
    double least, most;
    bool has_text, has_missing_word, has_fraction;
    fl_intern texts;
    FL_VEC(category) categories; /* by text; they stop just past the limit */
} evidence;

struct fl_table_fit {
    const fl_table_encoder *encoder;
    const fl_schema *suited;
    fl_buf scratch;
    evidence columns[];
};

static void forget(evidence *column)
{
    fl_intern_free(&column->texts);
    free(column->categories.items);
    *column = (evidence){INFINITY, .most = -INFINITY};
}

fl_table_fit *fl_table_fit_new(const fl_table_encoder *encoder)
{
    fl_table_fit *fit = fl_calloc(1, sizeof *fit + encoder->columns.count * sizeof(evidence));
    fit->encoder = encoder;
    for (size_t i = 0; i < encoder->columns.count; i++)
        forget(&fit->columns[i]);
    return fit;
}

static inline void count(evidence *column, fl_str text, fl_value value, uint64_t times)
{
    if (text.len == 0 || column->categories.count > FL_MAX_CATEGORIES)
        return;
    size_t at = fl_intern_add(&column->texts, text);
    bool is_scalar = value.kind <= FL_DOUBLE && value.kind != FL_BIGINT;
    if (at == column->categories.count)
        FL_PUSH(column->categories,
                (category){is_scalar ? value : fl_text(column->texts.keys.items[at]), 0, at});
    column->categories.items[at].count += times;
}

static inline void widen(evidence *seen, double number, bool has_fraction)
{
    seen->least = FL_MIN(seen->least, number);
    seen->most = FL_MAX(seen->most, number);
    seen->has_fraction |= has_fraction;
}

static bool observe_cell(fl_table_fit *fit, size_t index, const fl_member *cell, fl_error *err)
{
    const fl_encoded_column *column = &fit->encoder->columns.items[index];
    evidence *seen = &fit->columns[index];
    double number;
    if (!cell || cell->value.kind == FL_NULL)
        return true;
    if ((seen->has_text && cell->value.kind == FL_TEXT) || !fl_cell_number(&cell->value, &number)) {
        if (column->role == FL_CONTINUOUS)
            return fl_fail_not_number(err, column, fl_cell_text(cell, &fit->scratch));
        seen->has_text = true;
    } else if (isnan(number)) {
        seen->has_missing_word |= cell->value.kind != FL_TEXT || cell->value.len > 0;
    } else {
        widen(seen, number,
              cell->value.kind == FL_DOUBLE ||
                  (cell->value.kind == FL_TEXT && number != floor(number)));
    }
    if (column->role != FL_CONTINUOUS)
        count(seen,
              fl_cell_text(cell->value.kind == FL_BOOL ? &(fl_member){.value = cell->value} : cell,
                           &fit->scratch),
              cell->value, 1);
    return true;
}

static bool observe_cells(fl_table_fit *fit, const fl_cells *cells, fl_arena *arena, fl_error *err)
{
    for (size_t i = 0; i < fit->encoder->columns.count; i++) {
        const fl_encoded_column *column = &fit->encoder->columns.items[i];
        evidence *seen = &fit->columns[i];
        fl_str text;
        double plain = 0;
        fl_kind kind = fl_read_plain_cell(cells, column->place, &text, &plain);
        if (kind == FL_TEXT && seen->has_text) {
            count(seen, text, fl_text(text), 1);
        } else if ((kind == FL_INT || kind == FL_DOUBLE) && column->role == FL_CONTINUOUS) {
            widen(seen, plain, kind == FL_DOUBLE);
        } else if (!observe_cell(
                       fit, i,
                       fl_cells_read(cells, &(uint32_t){(uint32_t)column->place}, 1, arena).members,
                       err)) {
            return false;
        }
    }
    return true;
}

bool fl_table_fit_observe(fl_table_fit *fit, const fl_row *row, fl_arena *arena, fl_error *err)
{
    if (row->cells && fl_cells_suit(fit->encoder, row->cells, &fit->suited))
        return observe_cells(fit, row->cells, arena, err);
    fl_value map = fl_whole_row(row, arena);
    for (size_t i = 0; i < fit->encoder->columns.count; i++)
        if (!observe_cell(fit, i, fl_table_cell(&map, &fit->encoder->columns.items[i]), err))
            return false;
    return true;
}

void fl_table_fit_merge(fl_table_fit *fit, fl_table_fit *later)
{
    for (size_t i = 0; i < fit->encoder->columns.count; i++) {
        evidence *to = &fit->columns[i], *from = &later->columns[i];
        to->least = FL_MIN(to->least, from->least);
        to->most = FL_MAX(to->most, from->most);
        to->has_text |= from->has_text;
        to->has_missing_word |= from->has_missing_word;
        to->has_fraction |= from->has_fraction;
        for (size_t k = 0; k < from->categories.count; k++)
            count(to, from->texts.keys.items[k], from->categories.items[k].value,
                  from->categories.items[k].count);
        forget(from);
    }
}

/* What fl_table_fit_save writes of a column, before its categories. */
typedef struct {
    double least, most;
    uint32_t has_text, has_missing_word, has_fraction, category_count;
} saved_evidence;

void fl_table_fit_save(fl_table_fit *later, fl_buf *out)
{
    for (evidence *from = later->columns; from < later->columns + later->encoder->columns.count;
         from++) {
        saved_evidence saved = {from->least,        from->most,
                                from->has_text,     from->has_missing_word,
                                from->has_fraction, (uint32_t)from->categories.count};
        fl_buf_add(out, &saved, sizeof saved);
        for (size_t i = 0; i < from->categories.count; i++) {
            fl_save_text(out, from->texts.keys.items[i]);
            fl_row_save(&(fl_row){.value = from->categories.items[i].value}, out);
            fl_buf_varint(out, from->categories.items[i].count);
        }
        forget(from);
    }
}

void fl_table_fit_merge_saved(fl_table_fit *fit, fl_str bytes)
{
    fl_table_fit *later = fl_table_fit_new(fit->encoder);
    fl_arena arena = {0};
    for (evidence *to = later->columns; to < later->columns + fit->encoder->columns.count; to++) {
        saved_evidence saved;
        memcpy(&saved, bytes.ptr, sizeof saved);
        bytes = fl_str_from(bytes, sizeof saved);
        *to = (evidence){saved.least, saved.most, saved.has_text, saved.has_missing_word,
                         .has_fraction = saved.has_fraction};
        for (size_t i = 0; i < saved.category_count; i++) {
            fl_str text = fl_take_piece(&bytes);
            fl_value value = fl_row_load(&bytes, &arena).value;
            count(to, text, value, fl_take_number(&bytes));
        }
    }
    fl_table_fit_merge(fit, later);
    fl_table_fit_free(later);
    fl_arena_free(&arena);
}

static int commonest_first(const void *a, const void *b)
{
    const category *x = a, *y = b;
    return x->count != y->count ? (x->count < y->count ? 1 : -1) : x->order < y->order ? -1 : 1;
}

/* Spellings of one number, such as 1 and 1.0, become one category. */
static void rank_categories(const evidence *seen, fl_encoded_column *column, fl_arena *arena)
{
    category *ranked = FL_ARENA_ARRAY(arena, category, seen->categories.count);
    fl_intern keys = {0};
    fl_buf scratch = {0};
    for (size_t i = 0; i < seen->categories.count; i++) {
        category next = seen->categories.items[i];
        if (!column->is_numeric && fl_is_number(&next.value))
            next.value = fl_text(seen->texts.keys.items[i]);
        size_t at = fl_intern_add(
            &keys, fl_category_key(column, &(fl_member){.value = next.value}, &scratch));
        if (at == column->width)
            ranked[column->width++] = next;
        else
            ranked[at].count += next.count;
    }
    qsort(ranked, column->width, sizeof *ranked, commonest_first);
    fl_value *values = FL_ARENA_ARRAY(arena, fl_value, column->width);
    for (size_t i = 0; i < column->width; i++)
        values[i] = fl_value_copy(&ranked[i].value, arena);
    column->categories = values;
    fl_intern_free(&keys);
    fl_buf_free(&scratch);
}

static void warn_if_numbers(const evidence *seen, fl_str name, fl_job *job)
{
    fl_lookalike field = {0};
    fl_buf cause = {0};
    for (size_t i = 0; i < seen->categories.count; i++)
        fl_lookalike_add(&field, seen->texts.keys.items[i], seen->categories.items[i].count);
    if (fl_lookalike_explain(&field, &cause))
        fl_job_warn(job,
                    "column `%.*s` is taken for categories, since %s, or name it with --discrete",
                    FL_STR_ARG(name), fl_buf_cstr(&cause));
    fl_buf_free(&cause);
}

bool fl_table_fit_apply(const fl_table_fit *fit, fl_table_encoder *encoder, fl_job *job,
                        fl_error *err)
{
    for (size_t i = 0; i < encoder->columns.count; i++) {
        fl_encoded_column *column = &encoder->columns.items[i];
        const evidence *seen = &fit->columns[i];
        if (column->role == FL_UNDECIDED && seen->has_text)
            warn_if_numbers(seen, column->name, job);
        column->role = column->role ? column->role : seen->has_text ? FL_DISCRETE : FL_CONTINUOUS;
        if (column->role == FL_CONTINUOUS) {
            column->least = seen->least <= seen->most ? seen->least : 0;
            column->most = seen->least <= seen->most ? seen->most : 0;
            column->is_integer = !seen->has_fraction;
            continue;
        }
        if (seen->categories.count > FL_MAX_CATEGORIES)
            return fl_fail(
                err, FL_BAD_INPUT,
                "column `%.*s` has more than %s categories; leave it out with --drop or --carry",
                FL_STR_ARG(column->name), fl_grouped(FL_MAX_CATEGORIES).text);
        column->is_numeric = !seen->has_text && !seen->has_missing_word;
        rank_categories(seen, column, &encoder->arena);
        fl_warn_of_twins(job, column->name, column->categories, column->width);
    }
    return true;
}

void fl_table_fit_free(fl_table_fit *fit)
{
    for (size_t i = 0; i < fit->encoder->columns.count; i++)
        forget(&fit->columns[i]);
    fl_buf_free(&fit->scratch);
    free(fit);
}
