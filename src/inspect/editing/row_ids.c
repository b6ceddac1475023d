#include "inspect/editing/row_ids.h"

#include <stdlib.h>

#include "stream/pass.h"

static bool add_id(void *context, const fl_row *row, fl_arena *arena, fl_buf *out, fl_error *err)
{
    (void)context, (void)arena, (void)err;
    fl_put_word(out, row->number);
    fl_put_word(out, row->item);
    return true;
}

static fl_row_id take_id(fl_str *bytes)
{
    uint64_t number = fl_take_word(bytes);
    return (fl_row_id){number, fl_take_word(bytes)};
}

static bool take_ids(void *context, fl_str bytes, fl_error *err)
{
    (void)err;
    while (bytes.len > 0)
        FL_PUSH(*(fl_row_ids *)context, take_id(&bytes));
    return true;
}

bool fl_read_row_ids(fl_stream *rows, const fl_selection *chosen, fl_job *job, fl_row_ids *out,
                     fl_error *err)
{
    uint64_t total = 0;
    if (chosen && !fl_stream_count_up_to(rows, chosen->total, job, &total, err))
        return false;
    fl_selection ascending = fl_selection_none(total);
    for (uint64_t state = 0, position; chosen && fl_selection_next(chosen, &state, &position);) {
        if (position >= total) {
            fl_selection_free(&ascending);
            return fl_fail(err, FL_BAD_INPUT, "those rows are gone");
        }
        fl_selection_add(&ascending, position);
    }
    /* Reading them in another order would store them all first. */
    fl_row_ids found = {0};
    FL_VEC(fl_row_id) places = {0}; /* each as {position, 0} */
    for (uint64_t state = 0, position;
         chosen && chosen->order && fl_selection_next(&ascending, &state, &position);)
        FL_PUSH(places, (fl_row_id){position, 0});
    fl_stream *read = chosen ? fl_stream_select(rows, &ascending, NULL) : fl_stream_ref(rows);
    bool ok = fl_byte_pass_run(
        read,
        &(fl_byte_pass){"listing the rows", {0}, places.count ? &found : out, add_id, take_ids},
        job, err);
    for (uint64_t i = 0; ok && found.count == places.count && found.count > 0 && i < chosen->count;
         i++)
        FL_PUSH(*out, found.items[fl_find_row_id(places.items, places.count,
                                                 (fl_row_id){chosen->order[i], 0})]);
    fl_stream_unref(read);
    fl_selection_free(&ascending);
    free(found.items);
    free(places.items);
    return ok;
}

void fl_sort_row_ids(fl_row_ids *ids)
{
    size_t kept = 0;
    if (ids->count > 1)
        qsort(ids->items, ids->count, sizeof *ids->items, fl_compare_row_ids);
    for (size_t i = 0; i < ids->count; i++)
        if (kept == 0 || fl_compare_row_ids(&ids->items[kept - 1], &ids->items[i]) != 0)
            ids->items[kept++] = ids->items[i];
    ids->count = kept;
}

size_t fl_find_row_id(const fl_row_id *sorted, size_t count, fl_row_id id)
{
    const fl_row_id *found =
        count ? bsearch(&id, sorted, count, sizeof id, fl_compare_row_ids) : NULL;
    return found ? (size_t)(found - sorted) : FL_NONE;
}

typedef struct {
    const fl_row_ids *wanted;
    fl_selection *found;
    uint64_t position;
} finding;

static bool take_positions(void *context, fl_str bytes, fl_error *err)
{
    (void)err;
    finding *f = context;
    for (; bytes.len > 0; f->position++)
        if (fl_find_row_id(f->wanted->items, f->wanted->count, take_id(&bytes)) != FL_NONE)
            fl_selection_add(f->found, f->position);
    return true;
}

bool fl_find_positions(fl_stream *rows, const fl_row_ids *sorted, fl_job *job, fl_selection *out,
                       fl_error *err)
{
    uint64_t total;
    if (!fl_stream_count(rows, job, &total, err))
        return false;
    *out = fl_selection_none(total);
    return fl_byte_pass_run(
        rows,
        &(fl_byte_pass){
            "finding the rows", {0}, &(finding){sorted, out, 0}, add_id, take_positions},
        job, err);
}
