#include "audit/statistics.h"

#include <math.h>
#include <stdlib.h>

#include "base/intern.h"
#include "base/unicode.h"
#include "base/utf8.h"
#include "tokenize/encoder.h"
#include "value/compare.h"

/* Distinct values that are counted exactly: in one field at most, and in all fields together. */
#define FIELD_VALUES 65536
#define ALL_VALUES 400000
#define MOST_PATHS 100000

typedef FL_VEC(fl_sighting) sighting_list;
typedef struct path path;
struct path {
    uint64_t present, maps, items, numbers;
    unsigned kinds;
    double sum;
    fl_value least, most;
    fl_lengths lengths[FL_MEASURES];
    sighting_list sightings; /* in a part */
    fl_frequencies values;   /* in the whole */
    path *item;
    fl_intern keys;
    FL_VEC(path *) fields;
};

struct fl_statistics {
    const fl_statistics_options *options;
    path root;
    size_t paths;
    fl_arena texts; /* of the sightings */
    /* Lists that the last chunk's paths had, so that this one's need not grow again. */
    sighting_list spare[32];
    size_t spare_count;
    fl_text_encoder *encoder;
    fl_tokens tokens;
};

fl_statistics *fl_statistics_new(const fl_statistics_options *options)
{
    fl_statistics *statistics = FL_NEW(fl_statistics);
    statistics->options = options;
    return statistics;
}

/* NULL past the limit on paths. */
static path *find_field(fl_statistics *statistics, path *parent, fl_str key)
{
    size_t at = statistics->paths < MOST_PATHS ? fl_intern_add(&parent->keys, key)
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

static inline bool is_less(const fl_value *a, const fl_value *b)
{
    return a->kind == FL_INT && b->kind == FL_INT         ? a->integer < b->integer
           : a->kind == FL_DOUBLE && b->kind == FL_DOUBLE ? a->real < b->real
                                                          : fl_value_compare(a, b) < 0;
}

static inline void widen(path *to, const fl_value *least, const fl_value *most)
{
    bool first = to->least.kind == FL_NULL;
    if (first || is_less(least, &to->least))
        to->least = *least;
    if (first || is_less(&to->most, most))
        to->most = *most;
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

static inline bool observe_text(fl_statistics *part, path *at, fl_str text, fl_error *err)
{
    const bool wanted[] = {true, part->options->counts_words, part->options->tokenizer};
    uint64_t length;
    fl_lengths_add(&at->lengths[FL_CHARACTERS], fl_utf8_length(text));
    for (fl_measure measure = FL_WORDS; measure < FL_MEASURES; measure++) {
        if (!wanted[measure])
            continue;
        if (!fl_measure_text(part, text, measure, &length, err))
            return false;
        fl_lengths_add(&at->lengths[measure], length);
    }
    return true;
}

static bool observe_children(fl_statistics *part, path *at, const fl_value *value, fl_error *err);

FL_INLINE bool observe(fl_statistics *part, path *at, const fl_value *value, fl_error *err)
{
    if (!at || value->kind == FL_NULL)
        return true;
    at->present++;
    at->kinds |= 1U << value->kind;
    if (value->kind == FL_MAP || value->kind == FL_LIST)
        return observe_children(part, at, value, err);
    if (FL_UNLIKELY(!at->sightings.items && part->spare_count > 0))
        at->sightings = part->spare[--part->spare_count];
    FL_RESERVE(at->sightings, at->sightings.count + 1);
    fl_sighting *seen = &at->sightings.items[at->sightings.count++];
    __builtin_prefetch(
        &at->sightings.items[FL_MIN(at->sightings.count + 4, at->sightings.capacity)], 1);
    seen->value = *value;
    seen->hash = fl_scalar_hash(value);
    if (value->len > 0)
        seen->value.text =
            fl_arena_copy(&part->texts, value->text, FL_MIN(value->len, FL_KEPT_TEXT));
    if (fl_is_number(value) && value->kind != FL_BIGINT &&
        !(value->kind == FL_DOUBLE && isnan(value->real))) {
        at->numbers++;
        at->sum += value->kind == FL_INT ? (double)value->integer : fl_value_real(value);
        widen(at, value, value);
    }
    return value->kind != FL_TEXT || observe_text(part, at, fl_value_str(value), err);
}

static bool observe_children(fl_statistics *part, path *at, const fl_value *value, fl_error *err)
{
    bool ok = true;
    if (value->kind == FL_MAP) {
        at->maps++;
        for (size_t i = 0; ok && i < value->len; i++)
            ok = observe(part, field_of(part, at, value->members[i].key, i),
                         &value->members[i].value, err);
        return ok;
    }
    at->items += value->len;
    fl_lengths_add(&at->lengths[FL_CHARACTERS], value->len);
    for (size_t i = 0; ok && i < value->len; i++)
        ok = observe(part, item_of(at), &value->items[i], err);
    return ok;
}

bool fl_statistics_observe(fl_statistics *part, const fl_value *row, fl_error *err)
{
    return observe(part, &part->root, row, err);
}

/* `to` is NULL past the limit on paths. */
static void merge(fl_statistics *whole, path *to, path *from)
{
    if (!to)
        return;
    size_t limit = FL_MIN(
        FIELD_VALUES, FL_MAX(ALL_VALUES / FL_MAX(whole->options->field_count, whole->paths), 32));
    if (from->sightings.count > 0)
        fl_frequencies_add(&to->values, from->sightings.items, from->sightings.count, limit);
    to->present += from->present;
    to->maps += from->maps;
    to->items += from->items;
    to->numbers += from->numbers;
    to->kinds |= from->kinds;
    to->sum += from->sum;
    if (from->numbers > 0)
        widen(to, &from->least, &from->most);
    for (size_t i = 0; i < FL_MEASURES; i++)
        fl_lengths_merge(&to->lengths[i], &from->lengths[i]);
    if (from->item)
        merge(whole, item_of(to), from->item);
    for (size_t i = 0; i < from->fields.count; i++)
        merge(whole, field_of(whole, to, from->keys.keys.items[i], i), from->fields.items[i]);
}

static void empty(fl_statistics *owner, path *at)
{
    for (size_t i = 0; i <= at->fields.count; i++) {
        path *child = i < at->fields.count ? at->fields.items[i] : at->item;
        if (child)
            empty(owner, child);
        free(child);
    }
    for (size_t i = 0; i < FL_MEASURES; i++)
        free(at->lengths[i].counts.items);
    if (at->sightings.items && owner->spare_count < FL_COUNT(owner->spare))
        owner->spare[owner->spare_count++] =
            (sighting_list){at->sightings.items, 0, at->sightings.capacity};
    else
        free(at->sightings.items);
    free(at->fields.items);
    fl_frequencies_free(&at->values);
    fl_intern_free(&at->keys);
    *at = (path){0};
}

void fl_statistics_merge(fl_statistics *whole, fl_statistics *part)
{
    merge(whole, &whole->root, &part->root);
    empty(part, &part->root);
    part->paths = 0;
    fl_arena_reset(&part->texts);
}

static const fl_type *type_of(const path *at, const fl_type *declared)
{
    static const fl_type list = {FL_TYPE_LIST, .item = &fl_type_mixed},
                         object = {.kind = FL_TYPE_STRUCT};
    enum {
        INTEGERS = 1 << FL_INT | 1 << FL_UINT | 1 << FL_BIGINT,
        TEXTS = 1 << FL_TEXT | 1 << FL_BYTES
    };
    const fl_type *seen = at->kinds == 0                                          ? &fl_type_null
                          : at->kinds == 1 << FL_BOOL                             ? &fl_type_bool
                          : !(at->kinds & ~(unsigned)INTEGERS)                    ? &fl_type_int64
                          : !(at->kinds & ~(unsigned)(INTEGERS | 1 << FL_DOUBLE)) ? &fl_type_float64
                          : at->kinds == 1 << FL_TEXT                             ? &fl_type_string
                          : !(at->kinds & ~(unsigned)TEXTS)                       ? &fl_type_binary
                          : at->kinds == 1 << FL_LIST                             ? &list
                          : at->kinds == 1 << FL_MAP                              ? &object
                                                                                  : &fl_type_mixed;
    bool fits = declared && (declared->kind == seen->kind || at->kinds == 0 ||
                             (seen == &fl_type_string && declared->kind >= FL_TYPE_BINARY &&
                              declared->kind <= FL_TYPE_TIMESTAMP));
    return fits ? declared : seen;
}

bool fl_statistics_fit(const fl_statistics *whole, const fl_schema *table)
{
    static const unsigned kinds[FL_TYPE_MIXED + 1] = {[FL_TYPE_BOOL] = 1 << FL_BOOL,
                                                      [FL_TYPE_INT] = 1 << FL_INT,
                                                      [FL_TYPE_FLOAT] = 1 << FL_DOUBLE,
                                                      [FL_TYPE_STRING] = 1 << FL_TEXT};
    bool fits = table->field_count < MOST_PATHS;
    for (size_t i = 0; fits && i < whole->root.fields.count; i++)
        fits = !(whole->root.fields.items[i]->kinds & ~kinds[table->fields[i].type->kind]);
    return fits;
}

/* Past the limit on distinct values, the counted ones stand for all. */
static void draw_bars(const path *at, fl_field_summary *out, fl_arena *arena)
{
    double least = fl_value_real(&at->least), range = fl_value_real(&at->most) - least,
           step = range / FL_HISTOGRAM_BARS, counted = 0;
    if (!(range > 0) || !isfinite(range))
        return;
    step = out->type->kind == FL_TYPE_INT ? ceil((range + 1) / FL_HISTOGRAM_BARS) : step;
    out->bar_count = (size_t)FL_MIN(FL_HISTOGRAM_BARS, range / step + 1);
    fl_bar *bars = fl_arena_zero(arena, out->bar_count, sizeof *bars);
    for (size_t i = 0; i < out->bar_count; i++)
        bars[i] = (fl_bar){
            least + step * (double)i,
            i + 1 < out->bar_count ? least + step * (double)(i + 1) : fl_value_real(&at->most), 0};
    for (size_t i = 0; i < at->values.values.count; i++) {
        fl_frequency each = fl_frequencies_at(&at->values, i);
        double number = fl_is_number(&each.value) && each.value.kind != FL_BIGINT
                            ? fl_value_real(&each.value)
                            : NAN;
        size_t bar = 0;
        while (bar + 1 < out->bar_count && number >= bars[bar].most)
            bar++;
        bars[bar].count += isnan(number) ? 0 : each.count;
        counted += isnan(number) ? 0 : (double)each.count;
    }
    for (size_t i = 0; out->is_estimated && counted > 0 && i < out->bar_count; i++)
        bars[i].count = (uint64_t)((double)bars[i].count * (double)at->numbers / counted);
    out->bars = bars;
}

static void summarize(const path *at, const char *name, uint64_t rows, const fl_type *declared,
                      fl_arena *arena, fl_summaries *out)
{
    if (name) {
        fl_frequency top[FL_TOP_VALUES];
        fl_field_summary summary = {name,
                                    fl_type_copy(type_of(at, declared), arena),
                                    rows,
                                    rows - at->present,
                                    FL_MIN(fl_frequencies_distinct(&at->values), at->present),
                                    at->values.registers,
                                    at->least,
                                    at->most,
                                    at->numbers ? at->sum / (double)at->numbers : 0,
                                    .top_count =
                                        fl_frequencies_top(&at->values, top, FL_TOP_VALUES)};
        for (size_t i = 0; i < summary.top_count; i++)
            top[i].value = fl_value_copy(&top[i].value, arena);
        summary.top = fl_arena_copy(arena, top, summary.top_count * sizeof *top);
        for (size_t i = 0; i < FL_MEASURES; i++)
            summary.lengths[i] = fl_lengths_copy(&at->lengths[i], arena);
        if (at->numbers > 0)
            draw_bars(at, &summary, arena);
        FL_ARENA_PUSH(arena, *out, summary);
    }
    for (size_t i = 0; i < at->fields.count; i++) {
        fl_str key = at->keys.keys.items[i];
        summarize(
            at->fields.items[i],
            fl_arena_format(arena, "%s%s%.*s", name ? name : "", name ? "." : "", FL_STR_ARG(key)),
            at->maps, fl_schema_field(declared, key, i), arena, out);
    }
    if (at->item)
        summarize(at->item, fl_arena_format(arena, "%s[]", name), at->items,
                  declared ? declared->item : NULL, arena, out);
}

fl_summaries fl_statistics_summarize(const fl_statistics *whole, const fl_schema *declared,
                                     fl_arena *arena)
{
    fl_summaries summaries = {0};
    summarize(&whole->root, NULL, 0, declared, arena, &summaries);
    return summaries;
}

void fl_statistics_free(fl_statistics *statistics)
{
    empty(statistics, &statistics->root);
    while (statistics->spare_count > 0)
        free(statistics->spare[--statistics->spare_count].items);
    fl_arena_free(&statistics->texts);
    fl_text_encoder_free(statistics->encoder);
    free(statistics->tokens.items);
    free(statistics);
}
