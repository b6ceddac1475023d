/* Turns what was gathered of each path into the figures that are shown. */
#include <math.h>

#include "audit/paths.h"

static const fl_type *type_of(const fl_path_figures *at, const fl_type *declared)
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
    bool fits = table->field_count < FL_MOST_PATHS;
    for (size_t i = 0; fits && i < whole->root.fields.count; i++)
        fits = !(whole->root.fields.items[i]->kinds & ~kinds[table->fields[i].type->kind]);
    return fits;
}

/* Past the limit on distinct values, the counted ones stand for all. */
static void draw_bars(const fl_path_figures *at, fl_field_summary *out, fl_arena *arena)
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

static void summarize(const fl_path_figures *at, const char *name, uint64_t rows,
                      const fl_type *declared, fl_arena *arena, fl_summaries *out)
{
    if (name) {
        fl_frequency top[FL_TOP_VALUES];
        fl_field_summary summary = {name,
                                    fl_type_copy(type_of(at, declared), arena),
                                    rows,
                                    rows - at->present,
                                    FL_MIN(fl_frequencies_distinct(&at->values), at->present),
                                    fl_frequencies_are_estimated(&at->values),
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
