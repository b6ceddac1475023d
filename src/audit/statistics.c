#include "audit/statistics.h"

#include <math.h>
#include <stdlib.h>

#include "audit/paths.h"
#include "base/unicode.h"
#include "base/utf8.h"
#include "formats/csv/written.h"
#include "value/compare.h"

/* Distinct values that are counted exactly: in one field at most, and in all fields together. */
#define FIELD_VALUES 65536
#define ALL_VALUES 400000

typedef fl_path_figures path;

fl_statistics *fl_statistics_new(const fl_statistics_options *options)
{
    fl_statistics *statistics = FL_NEW(fl_statistics);
    statistics->options = options;
    return statistics;
}

/* NULL past the limit on paths. */
static path *find_field(fl_statistics *statistics, path *parent, fl_str key)
{
    size_t at = statistics->paths < FL_MOST_PATHS ? fl_intern_add(&parent->keys, key)
                                                  : fl_intern_find(&parent->keys, key);
    if (at == parent->fields.count) {
        FL_PUSH(parent->fields, FL_NEW(path));
        statistics->paths++;
    }
    return at == FL_NONE ? NULL : parent->fields.items[at];
}

/* Rows mostly repeat their keys' order, which `guess` is. */
FL_INLINE path *field_of(fl_statistics *statistics, path *parent, fl_str key, size_t guess)
{
    return guess < parent->fields.count && fl_str_eq(parent->keys.keys.items[guess], key)
               ? parent->fields.items[guess]
               : find_field(statistics, parent, key);
}

static path *item_of(path *list)
{
    return list->item = list->item ? list->item : FL_NEW(path);
}

static void widen(path *to, fl_value least, fl_value most)
{
    bool first = to->least.kind == FL_NULL;
    if (first || fl_value_compare(&least, &to->least) < 0)
        to->least = least;
    if (first || fl_value_compare(&to->most, &most) < 0)
        to->most = most;
}

FL_INLINE void widen_to(path *at, fl_value number)
{
    if (FL_UNLIKELY(at->least.kind != number.kind || at->most.kind != number.kind ||
                    number.kind == FL_UINT)) {
        widen(at, number, number);
    } else if (number.kind == FL_INT) {
        at->least.integer = FL_MIN(at->least.integer, number.integer);
        at->most.integer = FL_MAX(at->most.integer, number.integer);
    } else {
        at->least.real = number.real < at->least.real ? number.real : at->least.real;
        at->most.real = number.real > at->most.real ? number.real : at->most.real;
    }
}

bool fl_measure_text(fl_statistics *part, fl_str text, fl_measure measure, uint64_t *out,
                     fl_error *err)
{
    *out = measure == FL_CHARACTERS ? fl_utf8_length(text) : 0;
    bool in_word = false;
    for (size_t at = 0; measure == FL_WORDS && at < text.len;) {
        bool was_in_word = in_word;
        in_word = !fl_code_is_space(fl_utf8_next(text, &at));
        *out += in_word && !was_in_word;
    }
    if (measure != FL_TOKENS_LONG)
        return true;
    part->encoder = part->encoder ? part->encoder : fl_text_encoder_new(part->options->tokenizer);
    fl_text_encoder_reset(part->encoder);
    part->tokens.count = 0;
    bool ok = fl_encode_text(part->encoder, text, &part->tokens, err);
    *out = part->tokens.count + fl_tokenizer_special_count(part->options->tokenizer, false);
    return ok;
}

static bool count_words_and_tokens(fl_statistics *part, path *at, fl_str text, fl_error *err)
{
    const bool wanted[] = {true, part->options->counts_words, part->options->tokenizer};
    for (fl_measure measure = FL_WORDS; measure < FL_MEASURES; measure++) {
        uint64_t length;
        if (!wanted[measure])
            continue;
        if (!fl_measure_text(part, text, measure, &length, err))
            return false;
        fl_lengths_add(&at->lengths[measure], length);
    }
    return true;
}

FL_INLINE void sight(path *at, uint64_t hash, fl_value value)
{
    at->kinds |= 1U << value.kind;
    FL_PUSH(at->sightings, (fl_sighting){hash, value});
}

FL_INLINE void observe_bool(path *at, bool truth)
{
    sight(at, fl_hash_mix(FL_GOLDEN_GAMMA + truth), fl_bool(truth));
}

/* For FL_INT, FL_UINT and FL_DOUBLE. */
FL_INLINE void observe_number(path *at, fl_value number)
{
    sight(at, fl_number_hash(number), number);
    if (number.kind == FL_DOUBLE && isnan(number.real))
        return;
    at->numbers++;
    at->sum += number.kind == FL_INT      ? (double)number.integer
               : number.kind == FL_DOUBLE ? number.real
                                          : (double)number.natural;
    widen_to(at, number);
}

/* For the kinds that have bytes. */
static void sight_bytes(fl_statistics *part, path *at, fl_value value)
{
    uint64_t hash = fl_bytes_hash(fl_value_str(&value)) + value.kind;
    value.text = at->needs_only_hashes || value.len == 0
                     ? ""
                     : fl_arena_copy(&part->texts, value.text, FL_MIN(value.len, FL_KEPT_TEXT));
    sight(at, hash, value);
}

FL_INLINE bool observe_text(fl_statistics *part, path *at, fl_str text, fl_error *err)
{
    uint64_t word = text.len <= sizeof word ? fl_str_word(text) : FL_HIGH_BITS;
    if (text.len <= sizeof word) {
        char *copy = memcpy(fl_arena_alloc(&part->texts, sizeof word), &(uint64_t){htole64(word)},
                            sizeof word);
        sight(at, fl_word_hash(word, text.len), fl_text((fl_str){copy, text.len}));
    } else {
        sight_bytes(part, at, fl_text(text));
    }
    fl_lengths_add(&at->lengths[FL_CHARACTERS],
                   word & FL_HIGH_BITS ? fl_utf8_length(text) : text.len);
    return !(part->options->counts_words || part->options->tokenizer) ||
           count_words_and_tokens(part, at, text, err);
}

static bool observe_children(fl_statistics *part, path *at, fl_value value, fl_error *err);

FL_INLINE bool observe(fl_statistics *part, path *at, fl_value value, fl_error *err)
{
    if (!at || value.kind == FL_NULL)
        return true;
    if (value.kind == FL_TEXT)
        return observe_text(part, at, fl_value_str(&value), err);
    if (value.kind == FL_INT || value.kind == FL_DOUBLE || value.kind == FL_UINT)
        observe_number(at, value);
    else if (value.kind == FL_BOOL)
        observe_bool(at, value.boolean);
    else if (value.kind == FL_MAP || value.kind == FL_LIST)
        return observe_children(part, at, value, err);
    else
        sight_bytes(part, at, value);
    return true;
}

static bool observe_children(fl_statistics *part, path *at, fl_value value, fl_error *err)
{
    bool ok = true;
    at->present++;
    at->kinds |= 1U << value.kind;
    if (value.kind == FL_MAP) {
        at->maps++;
        for (size_t i = 0; ok && i < value.len; i++)
            ok = observe(part, field_of(part, at, value.members[i].key, i), value.members[i].value,
                         err);
        return ok;
    }
    at->items += value.len;
    fl_lengths_add(&at->lengths[FL_CHARACTERS], value.len);
    for (size_t i = 0; ok && i < value.len; i++)
        ok = observe(part, item_of(at), value.items[i], err);
    return ok;
}

static bool observe_odd_cell(fl_statistics *part, const fl_cells *cells, size_t column,
                             fl_arena *arena, fl_error *err)
{
    fl_member member;
    fl_cell_read_slowly(cells, column, arena, &member);
    return observe(part, part->columns.items[column], member.value, err);
}

FL_INLINE bool observe_cell(fl_statistics *part, const fl_cells *cells, size_t column,
                            fl_arena *arena, fl_error *err)
{
    path *at = part->columns.items[column];
    fl_str cell = fl_cell_unless_escaped(cells, column);
    fl_type_kind kind =
        at && cell.len > 0 ? cells->schema->fields[column].type->kind : FL_TYPE_NULL;
    int64_t integer;
    double real;
    if (kind == FL_TYPE_STRING)
        return observe_text(part, at, cell, err);
    if (kind == FL_TYPE_INT && fl_csv_read_plain_int(cell, &integer))
        observe_number(at, fl_int(integer));
    else if (kind == FL_TYPE_FLOAT && fl_csv_read_plain_double(cell, &real))
        observe_number(at, fl_double(real));
    else if (kind == FL_TYPE_BOOL && fl_csv_is_plain_bool(cell))
        observe_bool(at, cell.len == 4);
    else
        return observe_odd_cell(part, cells, column, arena, err);
    return true;
}

/* A record's cells give the figures that its map would, and no map is made. */
static bool observe_cells(fl_statistics *part, const fl_cells *cells, fl_arena *arena,
                          fl_error *err)
{
    const fl_schema *table = cells->schema;
    if (FL_UNLIKELY(part->table != table)) {
        part->table = table;
        part->columns.count = 0;
        for (size_t i = 0; i < table->field_count; i++)
            FL_PUSH(part->columns, field_of(part, &part->root, table->fields[i].name, i));
    }
    part->root.present++;
    part->root.maps++;
    for (size_t i = 0; i < table->field_count; i++)
        if (!observe_cell(part, cells, i, arena, err))
            return false;
    return true;
}

bool fl_statistics_observe(fl_statistics *part, const fl_row *row, fl_arena *arena, fl_error *err)
{
    return row->cells ? observe_cells(part, row->cells, arena, err)
                      : observe_children(part, &part->root, row->value, err);
}

/* Leaves `from` without figures. `to` is NULL past the limit on paths. `*use` gains 1 for each path
 * that had a value, and loses 1 for each other. */
static void merge(fl_statistics *whole, path *to, path *from, int64_t *use)
{
    if (!to)
        return;
    *use += from->present + from->sightings.count > 0 ? 1 : -1;
    size_t limit = FL_MIN(
        FIELD_VALUES, FL_MAX(ALL_VALUES / FL_MAX(whole->options->field_count, whole->paths), 32));
    if (from->sightings.count > 0)
        fl_frequencies_add(&to->values, from->sightings.items, from->sightings.count, limit);
    from->needs_only_hashes = fl_frequencies_are_estimated(&to->values);
    to->present += from->present + from->sightings.count;
    to->maps += from->maps;
    to->items += from->items;
    to->numbers += from->numbers;
    to->kinds |= from->kinds;
    to->sum += from->sum;
    if (from->numbers > 0)
        widen(to, from->least, from->most);
    if (from->sightings.count < from->sightings.capacity / 8) {
        free(from->sightings.items);
        from->sightings.items = NULL;
        from->sightings.capacity = 0;
    }
    /* The least, the most and the kinds may stay, since to merge them twice does no harm. */
    from->present = from->maps = from->items = from->numbers = from->sightings.count = 0;
    from->sum = 0;
    for (size_t i = 0; i < FL_MEASURES; i++)
        fl_lengths_merge(&to->lengths[i], &from->lengths[i]);
    if (from->item)
        merge(whole, item_of(to), from->item, use);
    for (size_t i = 0; i < from->fields.count; i++)
        merge(whole, field_of(whole, to, from->keys.keys.items[i], i), from->fields.items[i], use);
}

static void forget(path *at)
{
    for (size_t i = 0; i <= at->fields.count; i++) {
        path *child = i < at->fields.count ? at->fields.items[i] : at->item;
        if (child)
            forget(child);
        free(child);
    }
    for (size_t i = 0; i < FL_MEASURES; i++)
        free(at->lengths[i].counts.items);
    free(at->sightings.items);
    free(at->fields.items);
    fl_frequencies_free(&at->values);
    fl_intern_free(&at->keys);
    *at = (path){0};
}

void fl_statistics_merge(fl_statistics *whole, fl_statistics *part)
{
    int64_t use = 0;
    merge(whole, &whole->root, &part->root, &use);
    fl_arena_reset(&part->texts);
    part->table = NULL;
    part->paths = 0;
    /* The next chunk mostly has the same paths. Idle ones would slow every merge. */
    if (use < 0 || whole->paths >= FL_MOST_PATHS)
        forget(&part->root);
}

void fl_statistics_free(fl_statistics *statistics)
{
    forget(&statistics->root);
    fl_arena_free(&statistics->texts);
    fl_text_encoder_free(statistics->encoder);
    free(statistics->columns.items);
    free(statistics->tokens.items);
    free(statistics);
}
