/* A partition in a plan's groundwork. */
#include "stage/split/partition.h"

static void pack_places(const fl_place *places, uint32_t rows, fl_buf *out)
{
    for (uint32_t row = 0; row < rows; row++)
        fl_buf_varint(out, (fl_place)(places[row] + 1)); /* so that FL_NOWHERE is short */
}

/* The places of single rows are needed only beside their keys. */
void fl_partition_save(const fl_partition *partition, fl_buf *out)
{
    const fl_growth *growth = &partition->growth;
    const uint64_t numbers[] = {partition->rows, partition->split_count, partition->folds,
                                growth->kept,    growth->added,          growth->removed,
                                growth->moved,   partition->keys != NULL};
    for (size_t i = 0; i < FL_COUNT(numbers); i++)
        fl_buf_varint(out, numbers[i]);
    for (size_t i = 0; i < partition->parts.count; i++) {
        fl_save_text(out, fl_cstr(partition->parts.items[i].name));
        fl_selection_save(&partition->parts.items[i].rows, out);
    }
    fl_row_counts_save(&partition->counts, out);
    pack_places(partition->places.splits, partition->keys ? partition->rows : 0, out);
    pack_places(partition->places.folds, partition->keys && partition->folds ? partition->rows : 0,
                out);
}

static fl_place *unpack_places(fl_loader *from, uint32_t rows, size_t count)
{
    fl_place *places =
        fl_load_require(from, rows <= from->rest.len) ? fl_calloc(rows, sizeof *places) : NULL;
    for (uint32_t row = 0; places && row < rows; row++)
        places[row] = (fl_place)(fl_load_number(from, count) - 1);
    return places;
}

void fl_partition_load(fl_loader *from, uint64_t rows, fl_partition *out)
{
    out->rows = (uint32_t)fl_load_number(from, FL_SPLIT_MAX_ROWS);
    out->split_count = fl_load_number(from, FL_MAX_SPLITS);
    out->folds = (uint32_t)fl_load_number(from, FL_MAX_FOLDS);
    uint64_t *counts[] = {&out->growth.kept, &out->growth.added, &out->growth.removed,
                          &out->growth.moved};
    for (size_t i = 0; i < FL_COUNT(counts); i++)
        *counts[i] = fl_load_number(from, UINT64_MAX);
    bool has_places = fl_load_number(from, 1);
    fl_load_require(from, out->rows == rows && out->split_count > 0);
    for (size_t i = 0; !from->failed && i < out->split_count + 2 * (size_t)out->folds; i++) {
        fl_part part = {fl_arena_str(&out->arena, fl_load_text(from)).ptr,
                        .fold = i < out->split_count ? -1 : (int)((i - out->split_count) / 2)};
        part.rows = fl_selection_load(from);
        fl_load_require(from, part.rows.total == rows && (part.fold < 0 || part.rows.bits));
        FL_ARENA_PUSH(&out->arena, out->parts, part);
    }
    fl_row_counts_load(from, &out->counts);
    if (has_places)
        out->places.splits = unpack_places(from, out->rows, out->split_count);
    if (has_places && out->folds)
        out->places.folds = unpack_places(from, out->rows, out->folds);
}
