/* A partition as a plan saves it. */
#include <stdlib.h>

#include "stage/split/partition.h"

static void save_places(const fl_place *places, uint32_t rows, fl_buf *out)
{
    for (uint32_t row = 0; row < rows; row++)
        fl_buf_varint(out, (fl_place)(places[row] + 1)); /* so that FL_NOWHERE is short */
}

void fl_partition_save(const fl_partition *partition, fl_buf *out)
{
    const fl_growth *growth = &partition->growth;
    const uint32_t *order = partition->places.order;
    const uint64_t numbers[] = {partition->rows, partition->split_count, partition->folds,
                                growth->kept,    growth->added,          growth->removed,
                                growth->moved,   partition->has_growth,  partition->is_in_time,
                                order != NULL};
    for (size_t i = 0; i < FL_COUNT(numbers); i++)
        fl_buf_varint(out, numbers[i]);
    for (size_t i = 0; i < partition->split_count; i++)
        fl_save_text(out, fl_cstr(partition->names[i]));
    fl_save_cstr(out, partition->key_fields);
    fl_row_counts_save(&partition->counts, out);
    save_places(partition->places.splits, partition->rows, out);
    save_places(partition->places.folds, partition->folds ? partition->rows : 0, out);
    for (uint32_t i = 0; order && i < partition->rows; i++)
        fl_buf_varint(out, order[i]);
}

static fl_place *load_places(fl_loader *from, uint32_t rows, size_t count)
{
    fl_place *places = fl_calloc(rows, sizeof *places);
    for (uint32_t row = 0; row < rows; row++)
        places[row] = (fl_place)(fl_load_number(from, count) - 1);
    return places;
}

static void load_rows(fl_loader *from, bool has_order, fl_partition *out)
{
    out->places.splits = load_places(from, out->rows, out->split_count);
    out->places.folds = out->folds ? load_places(from, out->rows, out->folds) : NULL;
    out->places.order = has_order ? fl_calloc(out->rows, sizeof *out->places.order) : NULL;
    for (uint32_t i = 0; has_order && i < out->rows; i++)
        out->places.order[i] = (uint32_t)fl_load_number(from, out->rows - 1);
}

fl_partition *fl_partition_load(fl_loader *from, uint64_t rows)
{
    fl_partition *out = FL_NEW(fl_partition);
    out->rows = (uint32_t)fl_load_number(from, FL_SPLIT_MAX_ROWS);
    out->split_count = fl_load_number(from, FL_MAX_SPLITS);
    out->folds = (uint32_t)fl_load_number(from, FL_MAX_FOLDS);
    uint64_t *counts[] = {&out->growth.kept, &out->growth.added, &out->growth.removed,
                          &out->growth.moved};
    for (size_t i = 0; i < FL_COUNT(counts); i++)
        *counts[i] = fl_load_number(from, UINT64_MAX);
    out->has_growth = fl_load_number(from, 1);
    out->is_in_time = fl_load_number(from, 1);
    bool has_order = fl_load_number(from, 1);
    for (size_t i = 0; i < out->split_count; i++)
        out->names[i] = fl_arena_str(&out->arena, fl_load_text(from)).ptr;
    out->key_fields = fl_load_cstr(from, &out->arena);
    fl_row_counts_load(from, &out->counts);
    if (fl_load_require(from, out->rows == rows && out->split_count > 0 && rows <= from->rest.len))
        load_rows(from, has_order, out);
    if (from->failed) {
        fl_partition_free(out);
        return NULL;
    }
    fl_partition_finish(out);
    return out;
}
