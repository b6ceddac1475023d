#include "inspect/crosstab.h"

#include <stdlib.h>

#include "audit/describe.h"
#include "base/tables/numbering.h"
#include "base/utf8.h"
#include "split/categories.h"
#include "stage/fields.h"
#include "stream/pass.h"
#include "value/compare.h"
#include "value/json.h"

/* The pairs of one chunk, or of all. Everything is numbered in order of first appearance. */
typedef struct {
    fl_intern keys[2];
    FL_VEC(fl_value) values[2];
    fl_numbering numbers; /* of the pairs; mixing two places loses nothing, so this is exact */
    FL_VEC(fl_value_pair) pairs;
    fl_arena arena;
    fl_buf key;
} pair_counts;

typedef struct {
    const fl_str *paths;
    pair_counts whole;
    fl_arena *arena; /* for the whole's values */
} crossing;

static uint32_t place_of(pair_counts *t, size_t side, fl_str key, const fl_value *value,
                         fl_arena *arena)
{
    size_t place = fl_intern_add(&t->keys[side], key);
    if (place == t->values[side].count)
        FL_PUSH(t->values[side], value ? fl_value_copy(value, arena) : fl_null());
    return (uint32_t)place;
}

static void add_pair(pair_counts *t, fl_value_pair pair)
{
    size_t number =
        fl_numbering_add(&t->numbers, fl_hash_mix((uint64_t)pair.places[0] << 32 | pair.places[1]));
    if (number == t->pairs.count)
        FL_PUSH(t->pairs, pair);
    else
        t->pairs.items[number].count += pair.count;
}

static void free_counts(pair_counts *t)
{
    for (size_t side = 0; side < 2; side++) {
        fl_intern_free(&t->keys[side]);
        free(t->values[side].items);
    }
    fl_numbering_free(&t->numbers);
    free(t->pairs.items);
    fl_arena_free(&t->arena);
    fl_buf_free(&t->key);
}

static void *open_partial(void *context)
{
    (void)context;
    return FL_NEW(pair_counts);
}

static void close_partial(void *context, void *partial)
{
    (void)context;
    free_counts(partial);
    free(partial);
}

static bool add_row(void *context, void *local, const fl_row *row, fl_arena *arena, fl_error *err)
{
    (void)arena, (void)err;
    pair_counts *partial = local;
    fl_value_pair pair = {.count = 1};
    for (size_t side = 0; side < 2; side++) {
        const fl_value *value = fl_value_at(&row->value, ((crossing *)context)->paths[side]);
        partial->key.len = 0;
        fl_value_key(value, &partial->key);
        pair.places[side] =
            place_of(partial, side, fl_buf_view(&partial->key), value, &partial->arena);
    }
    add_pair(partial, pair);
    return true;
}

static bool merge(void *context, void *local, bool *enough, fl_error *err)
{
    (void)enough;
    crossing *c = context;
    pair_counts *partial = local;
    if (c->whole.pairs.count + partial->pairs.count >= UINT32_MAX)
        return fl_fail(err, FL_BAD_INPUT, "a cross table holds at most 4 billion distinct pairs");
    uint32_t *places[2];
    for (size_t side = 0; side < 2; side++) {
        places[side] = FL_ARENA_ARRAY(&partial->arena, uint32_t, partial->values[side].count);
        for (size_t i = 0; i < partial->values[side].count; i++)
            places[side][i] = place_of(&c->whole, side, partial->keys[side].keys.items[i],
                                       &partial->values[side].items[i], c->arena);
        fl_intern_clear(&partial->keys[side]);
        partial->values[side].count = 0;
    }
    for (size_t i = 0; i < partial->pairs.count; i++) {
        fl_value_pair pair = partial->pairs.items[i];
        add_pair(&c->whole, (fl_value_pair){{places[0][pair.places[0]], places[1][pair.places[1]]},
                                            pair.count});
    }
    fl_numbering_clear(&partial->numbers);
    partial->pairs.count = 0;
    fl_arena_reset(&partial->arena);
    return true;
}

typedef struct {
    uint64_t count;
    size_t number;
} ranked;

static int commonest_first(const void *left, const void *right)
{
    const ranked *a = left, *b = right;
    if (a->count != b->count)
        return a->count > b->count ? -1 : 1;
    return (a->number > b->number) - (a->number < b->number);
}

static bool is_mixed(const fl_value *values, size_t count)
{
    unsigned kinds = 0;
    for (size_t i = 0; i < count; i++)
        if (values[i].kind != FL_NULL)
            kinds |= 1U << (fl_is_number(&values[i]) ? FL_INT : values[i].kind);
    return __builtin_popcount(kinds) > 1;
}

/* Also gives the pairs their places in the margin. */
static void make_margin(pair_counts *whole, size_t side, fl_arena *arena, fl_margin *out)
{
    out->count = whole->values[side].count;
    out->is_mixed = is_mixed(whole->values[side].items, out->count);
    out->values = FL_ARENA_ARRAY(arena, fl_frequency, out->count);
    ranked *order = fl_calloc(out->count, sizeof *order);
    uint32_t *places = fl_calloc(out->count, sizeof *places);
    for (size_t i = 0; i < whole->pairs.count; i++) {
        size_t number = whole->pairs.items[i].places[side];
        order[number] = (ranked){order[number].count + whole->pairs.items[i].count, number};
    }
    qsort(order, out->count, sizeof *order, commonest_first);
    for (size_t i = 0; i < out->count; i++) {
        out->values[i] =
            (fl_frequency){whole->values[side].items[order[i].number], .count = order[i].count};
        places[order[i].number] = (uint32_t)i;
    }
    for (size_t i = 0; i < whole->pairs.count; i++)
        whole->pairs.items[i].places[side] = places[whole->pairs.items[i].places[side]];
    free(order);
    free(places);
}

static void list_pairs(const pair_counts *whole, fl_arena *arena, fl_crosstab *out)
{
    out->pair_count = whole->pairs.count;
    out->pairs = FL_ARENA_ARRAY(arena, fl_value_pair, out->pair_count);
    ranked *order = fl_calloc(out->pair_count, sizeof *order);
    for (size_t i = 0; i < out->pair_count; i++)
        order[i] = (ranked){whole->pairs.items[i].count, i};
    qsort(order, out->pair_count, sizeof *order, commonest_first);
    for (size_t i = 0; i < out->pair_count; i++) {
        out->pairs[i] = whole->pairs.items[order[i].number];
        out->rows += order[i].count;
    }
    free(order);
}

static const fl_type *require_one_value(const fl_schema *schema, fl_str path, fl_error *err)
{
    if (fl_str_find(path, FL_STR("[]"), 0) == FL_NONE || fl_schema_find(schema, path) != FL_NONE)
        return fl_require_field(schema, path, err);
    fl_error_set(err, FL_BAD_USAGE,
                 "`%.*s` has several values in a row; --explode gives each item a row of its own",
                 FL_STR_ARG(path));
    return NULL;
}

bool fl_cross_fields(fl_stream *rows, const fl_str paths[2], fl_job *job, fl_arena *arena,
                     fl_crosstab *out, fl_error *err)
{
    const fl_schema *schema = fl_stream_schema(rows);
    fl_str roots[2];
    *out = (fl_crosstab){0};
    for (size_t side = 0; side < 2; side++) {
        const fl_type *type = require_one_value(schema, paths[side], err);
        if (!type)
            return false;
        out->margins[side] =
            (fl_margin){fl_arena_str(arena, paths[side]).ptr, .type = fl_type_copy(type, arena)};
        roots[side] = fl_schema_root(schema, paths[side]);
    }
    crossing c = {paths, .arena = arena};
    fl_projection reads = {roots, .count = fl_str_eq(roots[0], roots[1]) ? 1 : 2};
    bool ok = fl_pass_run(rows,
                          &(fl_pass){"counting pairs", reads, &c, .open = open_partial, add_row,
                                     merge, close_partial},
                          job, err);
    if (ok) {
        make_margin(&c.whole, 0, arena, &out->margins[0]);
        make_margin(&c.whole, 1, arena, &out->margins[1]);
        list_pairs(&c.whole, arena, out);
    }
    free_counts(&c.whole);
    return ok;
}

void fl_crosstab_order_numbers(fl_crosstab *table, size_t side, size_t most)
{
    fl_margin *margin = &table->margins[side];
    if (margin->count == 0 || margin->count > most || margin->is_mixed)
        return;
    fl_value *values = fl_calloc(margin->count, sizeof *values);
    bool has_numbers = false;
    for (size_t i = 0; i < margin->count; i++) {
        values[i] = margin->values[i].value;
        has_numbers |= fl_is_number(&values[i]);
    }
    if (has_numbers) {
        uint32_t *places = fl_calloc(margin->count, sizeof *places);
        fl_rank_values(values, (uint32_t)margin->count, places);
        for (size_t i = 0; i < margin->count; i++)
            margin->values[places[i]] = (fl_frequency){.value = values[i]};
        for (fl_value_pair *pair = table->pairs; pair < table->pairs + table->pair_count; pair++) {
            pair->places[side] = places[pair->places[side]];
            margin->values[pair->places[side]].count += pair->count;
        }
        free(places);
    }
    free(values);
}

uint64_t *fl_crosstab_grid(const fl_crosstab *table, size_t height, size_t width, fl_arena *arena)
{
    uint64_t *grid = fl_arena_zero(arena, height * width, sizeof *grid);
    for (size_t i = 0; i < table->pair_count; i++) {
        const fl_value_pair *pair = &table->pairs[i];
        if (pair->places[0] < height && pair->places[1] < width)
            grid[pair->places[0] * width + pair->places[1]] = pair->count;
    }
    return grid;
}

fl_probe fl_margin_probe(const fl_margin *margin, size_t place)
{
    const fl_frequency *value = &margin->values[place];
    return (fl_probe){margin->path, value->value.kind == FL_NULL ? FL_IS_NULL : FL_IS_VALUE, *value,
                      .is_mixed = margin->is_mixed};
}

void fl_margin_describe(const fl_margin *margin, size_t place, fl_buf *out)
{
    fl_frequency shown = margin->values[place];
    if (shown.value.kind == FL_TEXT)
        shown.value.len = (uint32_t)fl_utf8_offset(fl_value_str(&shown.value), FL_KEPT_TEXT);
    if (shown.value.kind == FL_NULL)
        fl_buf_text(out, "(null)");
    else if (margin->is_mixed)
        fl_json_write(&shown.value, out);
    else
        fl_frequency_describe(&(fl_field_summary){.type = margin->type}, &shown, out);
}
