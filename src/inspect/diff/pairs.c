#include "inspect/diff/pairs.h"

static bool has_side(const fl_difference *difference, fl_age age)
{
    return difference->kind != (age == FL_OLDER ? FL_ADDED : FL_REMOVED);
}

/* All at once, so that a chunk is read just once. */
static bool read_side(const fl_diff *diff, fl_age age, fl_job *job, fl_arena *arena,
                      fl_diff_pairs pairs, fl_error *err)
{
    fl_selection wanted = fl_selection_none(diff->rows[age]);
    for (size_t i = 0; i < pairs.count; i++)
        if (has_side(&pairs.items[i].difference, age))
            fl_selection_add(&wanted, pairs.items[i].difference.positions[age]);
    fl_page_row *rows = FL_ARENA_ARRAY(arena, fl_page_row, wanted.count);
    fl_stream *stream =
        wanted.count ? fl_stream_among(diff->streams[age], &wanted, job, err) : NULL;
    size_t got = 0;
    bool ok = wanted.count == 0 ||
              (stream && fl_stream_page(stream, 0, wanted.count, job, arena, rows, &got, err));
    for (uint64_t place = 0, state = 0, position = 0; place < got; place++) {
        fl_selection_next(&wanted, &state, &position);
        for (fl_diff_pair *pair = pairs.items; pair < pairs.items + pairs.count; pair++)
            if (has_side(&pair->difference, age) && pair->difference.positions[age] == position)
                pair->rows[age] = &rows[place].row.value;
    }
    fl_stream_unref(stream);
    fl_selection_free(&wanted);
    return ok;
}

bool fl_read_diff_pairs(const fl_diff *diff, const fl_selection *chosen, uint64_t first,
                        size_t count, fl_job *job, fl_arena *arena, fl_diff_pairs *out,
                        fl_error *err)
{
    enum { STRIDE = 4096 };
    uint64_t state = 0, index, passed;
    for (; state < chosen->total &&
           (passed = fl_selection_count_in(chosen, state, state + STRIDE)) <= first;
         state += STRIDE)
        first -= passed;
    for (uint64_t place = 0; out->count < count && fl_selection_next(chosen, &state, &index);
         place++) {
        if (place < first)
            continue;
        FL_ARENA_PUSH(arena, *out, (fl_diff_pair){0});
        if (!fl_read_differences(diff, index, 1, &out->items[out->count - 1].difference, err))
            return false;
    }
    return read_side(diff, FL_OLDER, job, arena, *out, err) &&
           read_side(diff, FL_NEWER, job, arena, *out, err);
}

bool fl_field_has_changed(const fl_diff *diff, const fl_difference *difference, fl_str name)
{
    for (fl_str names = fl_changed_fields(diff, difference); names.len > 0;)
        if (fl_str_eq(fl_take_piece(&names), name))
            return true;
    return false;
}

static bool passes(const fl_diff *diff, fl_diff_filter filter, const fl_difference *difference)
{
    if (filter.by != FL_OF_FIELD)
        return filter.by == FL_ANY_ROW ||
               filter.which == (filter.by == FL_OF_KIND ? difference->kind : difference->move);
    return fl_field_has_changed(diff, difference, diff->fields.items[filter.which].name);
}

bool fl_filter_differences(const fl_diff *diff, fl_diff_filter filter, fl_job *job,
                           fl_selection *out, fl_selection *new_rows, fl_error *err)
{
    fl_difference some[512];
    *new_rows = fl_selection_none(diff->rows[FL_NEWER]);
    *out = fl_selection_none(fl_difference_count(diff));
    for (uint64_t first = 0; first < out->total; first += FL_COUNT(some)) {
        size_t count = FL_MIN(out->total - first, FL_COUNT(some));
        if (!fl_job_check(job, err) || !fl_read_differences(diff, first, count, some, err))
            return false;
        for (size_t i = 0; i < count; i++) {
            if (!passes(diff, filter, &some[i]))
                continue;
            fl_selection_add(out, first + i);
            if (some[i].kind != FL_REMOVED)
                fl_selection_add(new_rows, some[i].positions[FL_NEWER]);
        }
    }
    return true;
}
