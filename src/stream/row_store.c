#include "stream/row_store.h"

#include "value/json.h"

static bool move_window(fl_store_window *window, fl_spool *spool, fl_stored_row to, fl_error *err)
{
    /* Reading ahead pays only while the rows are close together. */
    bool is_near = to.offset - window->offset <= window->bytes.len + window->ahead / 4;
    size_t size =
        is_near ? FL_MIN(FL_MAX(to.size, window->ahead), spool->size - to.offset) : to.size;
    window->offset = to.offset;
    window->bytes.len = 0;
    if (!fl_spool_read(spool, to.offset, fl_buf_reserve(&window->bytes, size), size, err))
        return false;
    window->bytes.len = size;
    return true;
}

bool fl_store_read(fl_row_store *store, uint64_t position, const fl_projection *wanted,
                   fl_store_window *window, fl_arena *arena, fl_row *out, fl_error *err)
{
    if (!fl_store_has(store, position))
        return fl_fail(err, FL_BAD_INPUT,
                       "the rows have changed since they were counted; open the source again");
    fl_stored_row place = store->places[position];
    if ((place.offset < window->offset ||
         place.offset + place.size > window->offset + window->bytes.len) &&
        !move_window(window, &store->spool, place, err))
        return false;
    *out = fl_row_load(&(fl_str){window->bytes.data + (place.offset - window->offset), place.size},
                       arena);
    /* Its JSON was checked before it was stored. */
    if (out->json.len > 0 && wanted->or_written & FL_AS_JSON && !wanted->all &&
        wanted->count == 0) {
        out->value = fl_map(NULL, 0);
        return true;
    }
    if (wanted->or_written && !(wanted->or_written & FL_AS_JSON))
        wanted = NULL;
    return out->json.len == 0 ||
           fl_json_parse_fields(out->json, wanted, arena, &out->value, NULL, err);
}
