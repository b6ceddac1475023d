/* Reads Parquet: cuts row groups into chunks, and assembles nested values from their leaves. */
#include <stdlib.h>

#include "formats/columnar/file_types.h"
#include "formats/features.h"
#include "formats/parquet/ahead.h"
#include "formats/parquet/categories.h"
#include "formats/parquet/metadata.h"
#include "formats/parquet/pages.h"
#include "formats/reader.h"

#define CHUNK_BYTES ((uint64_t)4 << 20)
#define CHUNK_ROWS 32768
#define VALUES_AHEAD 4096 /* of all columns */

typedef struct {
    const pq_file *file;
    const fl_projection *wanted;
    bool has_json;
    FL_VEC(size_t) fields; /* that are wanted */
    pq_column *columns;    /* by leaf; an unwanted one has no `leaf` */
    pq_ahead *ahead;       /* by leaf: what a flat column has given past `row` */
    fl_arena arena;
    uint64_t group, row;          /* where the columns stand */
    FL_VEC(fl_value) items;       /* of the lists that are open */
    uint64_t values, most_values; /* in this row: so far, and before the next check */
} parquet_decoder;

static void close_reader(void *file)
{
    pq_file_free(file);
    free(file);
}

/* Leaves the root just these fields. They keep the file's order, as in `datasets`. */
static bool choose_columns(pq_file *file, const fl_names *columns, fl_error *err)
{
    bool *is_chosen = fl_arena_zero(&file->arena, file->schema->field_count, sizeof *is_chosen);
    for (size_t i = 0; i < columns->count; i++) {
        size_t place = fl_schema_find(file->schema, fl_cstr(columns->items[i]));
        if (place == FL_NONE)
            return fl_fail(err, FL_BAD_INPUT,
                           "the card's `columns` names `%s`, which is no column of this file",
                           columns->items[i]);
        is_chosen[place] = true;
    }
    pq_node *children = FL_ARENA_ARRAY(&file->arena, pq_node, columns->count);
    fl_field *fields = FL_ARENA_ARRAY(&file->arena, fl_field, columns->count);
    size_t count = 0;
    for (size_t i = 0; i < file->schema->field_count; i++) {
        if (is_chosen[i]) {
            children[count] = file->root.children[i];
            fields[count++] = file->schema->fields[i];
        }
    }
    file->root.children = children;
    file->root.child_count = count;
    file->schema = fl_type_struct(fields, count, &file->arena);
    return true;
}

static void *open_reader(fl_input *input, const fl_read_options *options, fl_error *err)
{
    pq_file *file = FL_NEW(pq_file);
    if (pq_file_open(file, input, err)) {
        pq_categories_read(file);
        if (options->columns.count == 0 || choose_columns(file, &options->columns, err))
            return file;
    }
    close_reader(file);
    return NULL;
}

static const fl_schema *schema_of(void *file)
{
    return ((pq_file *)file)->schema;
}

static void explain(void *file, fl_job *job)
{
    fl_features_explain(((pq_file *)file)->declared, job);
}

/* A chunk's `offset` is its row group, and `first_mark` its first row there. */
static bool next_chunk(void *reader, const fl_chunk *previous, fl_chunk *next, bool *found,
                       fl_error *err)
{
    (void)err;
    const pq_file *file = reader;
    *next = previous ? (fl_chunk){previous->first_row + previous->rows, .offset = previous->offset,
                                  .first_mark = previous->first_mark + previous->rows}
                     : (fl_chunk){0};
    if (previous && next->first_mark == file->groups.items[next->offset].rows) {
        next->offset++;
        next->first_mark = 0;
    }
    if (!(*found = next->offset < file->groups.count))
        return true;
    const pq_group *group = &file->groups.items[next->offset];
    uint64_t rows = FL_MIN(group->rows * CHUNK_BYTES / FL_MAX(group->size, 1) + 1, CHUNK_ROWS);
    next->rows = (uint32_t)FL_MIN(rows, group->rows - next->first_mark);
    next->fraction = (float)(((double)next->offset +
                              (double)(next->first_mark + next->rows) / (double)group->rows) /
                             (double)file->groups.count);
    return true;
}

/* As the reader's `find_bytes`, for that part of a row group, from 0 to 1. */
static uint64_t find_part(const pq_file *file, uint64_t group, double from, double to,
                          const fl_projection *wanted, fl_byte_ranges *out)
{
    pq_items chunks = pq_list(file->groups.items[group].columns);
    double size = 0;
    size_t leaf = 0;
    for (const pq_node *field = file->root.children;
         field < file->root.children + file->root.child_count; field++) {
        bool is_wanted = fl_projection_has(wanted, field->name);
        for (; leaf < field->first_leaf + field->leaf_count; leaf++) {
            pq_thrift chunk = pq_next(&chunks);
            pq_column column = {0};
            fl_error told_when_read;
            if (!is_wanted || leaf < field->first_leaf ||
                !pq_column_start(&column, chunk, &told_when_read))
                continue;
            FL_PUSH(*out, pq_column_bytes(&column, from, to));
            size += (to - from) * (double)(column.end - column.start);
        }
    }
    return (uint64_t)FL_MIN(size, 0x1p53);
}

static uint64_t find_bytes(void *reader, const fl_chunk *chunk, const fl_projection *wanted,
                           fl_byte_ranges *out)
{
    const pq_file *file = reader;
    double rows = (double)file->groups.items[chunk->offset].rows;
    return find_part(file, chunk->offset, (double)chunk->first_mark / rows,
                     (double)(chunk->first_mark + chunk->rows) / rows, wanted, out);
}

static bool is_flat(const pq_node *field)
{
    return field->child_count == 0 && field->repetition == 0;
}

static void *open_decoder(void *reader, const fl_projection *wanted)
{
    pq_file *file = reader;
    parquet_decoder *decoder = FL_NEW(parquet_decoder);
    *decoder = (parquet_decoder){file, wanted, fl_type_holds(file->schema, FL_TYPE_MIXED),
                                 .columns = fl_calloc(file->leaves.count, sizeof(pq_column)),
                                 .group = UINT64_MAX};
    for (size_t i = 0; i < file->root.child_count; i++) {
        const pq_node *field = &file->root.children[i];
        if (!fl_projection_has(wanted, field->name))
            continue;
        FL_PUSH(decoder->fields, i);
        for (size_t leaf = field->first_leaf; leaf < field->first_leaf + field->leaf_count; leaf++)
            decoder->columns[leaf] = (pq_column){
                .input = file->input, .leaf = file->leaves.items[leaf], .shared = &file->shared};
    }
    decoder->ahead = fl_arena_zero(&decoder->arena, file->leaves.count, sizeof(pq_ahead));
    for (size_t i = 0; i < decoder->fields.count; i++) {
        size_t room = FL_MIN(VALUES_AHEAD / decoder->fields.count, PQ_MOST_AHEAD);
        const pq_node *field = &file->root.children[decoder->fields.items[i]];
        if (is_flat(field))
            decoder->ahead[field->first_leaf] =
                (pq_ahead){FL_ARENA_ARRAY(&decoder->arena, fl_value, room), .room = room};
    }
    return decoder;
}

static void close_decoder(void *self)
{
    parquet_decoder *decoder = self;
    for (size_t i = 0; i < decoder->file->leaves.count; i++)
        pq_column_free(&decoder->columns[i]);
    free(decoder->columns);
    fl_arena_free(&decoder->arena);
    free(decoder->fields.items);
    free(decoder->items.items);
    free(decoder);
}

/* A few bytes can state more values than memory holds, so the rest of a long row is counted. */
static bool check_values(parquet_decoder *decoder, fl_error *err)
{
    uint64_t count = decoder->values;
    for (size_t i = 0; i < decoder->file->leaves.count; i++) {
        const pq_column *column = &decoder->columns[i];
        if (column->leaf && column->leaf->repetition &&
            !pq_column_count_ahead(column, decoder->row, &count, err))
            return false;
    }
    decoder->most_values = FL_MAX_ROW_VALUES;
    return count <= FL_MAX_ROW_VALUES || fl_fail_too_many_values(err);
}

static bool assemble(parquet_decoder *decoder, const pq_node *node, fl_arena *arena, fl_value *out,
                     fl_error *err);

static bool assemble_list(parquet_decoder *decoder, const pq_node *node, fl_arena *arena,
                          fl_value *out, fl_error *err)
{
    pq_column *first = &decoder->columns[node->first_leaf];
    size_t start = decoder->items.count;
    do {
        fl_value item;
        if (!assemble(decoder, node->children, arena, &item, err) || !pq_column_peek(first, err) ||
            (++decoder->values > decoder->most_values && !check_values(decoder, err)))
            return false;
        FL_PUSH(decoder->items, item);
    } while (first->has_entry && first->repetition == node->repetition);
    size_t count = decoder->items.count - start;
    *out = fl_list(fl_arena_copy(arena, decoder->items.items + start, count * sizeof(fl_value)),
                   count);
    decoder->items.count = start;
    return true;
}

/* The first leaf's levels say what stands here. A null or an empty list takes one entry of each. */
static bool assemble(parquet_decoder *decoder, const pq_node *node, fl_arena *arena, fl_value *out,
                     fl_error *err)
{
    pq_column *first = &decoder->columns[node->first_leaf];
    if (node->child_count == 0)
        return pq_column_take(first, arena, out, err);
    if (!pq_column_peek(first, err))
        return false;
    bool is_list = node->type->kind == FL_TYPE_LIST, ok = true;
    if (first->definition < node->definition + is_list) {
        *out = first->definition < node->definition ? fl_null() : fl_list(NULL, 0);
        for (size_t i = 0; ok && i < node->leaf_count; i++)
            ok = pq_column_take(first + i, arena, NULL, err);
        return ok;
    }
    if (is_list)
        return assemble_list(decoder, node, arena, out, err);
    decoder->values += node->child_count;
    fl_member *members = FL_ARENA_ARRAY(arena, fl_member, node->child_count);
    for (size_t i = 0; ok && i < node->child_count; i++) {
        members[i] = (fl_member){.key = node->type->fields[i].name};
        ok = assemble(decoder, &node->children[i], arena, &members[i].value, err);
    }
    *out = fl_map(members, node->child_count);
    return ok;
}

static bool go_to(parquet_decoder *decoder, uint64_t group, uint64_t row, fl_error *err)
{
    const pq_file *file = decoder->file;
    /* The first pages of all the columns come at once. */
    if (group != decoder->group && fl_input_is_far(file->input)) {
        fl_byte_ranges ranges = {0};
        find_part(file, group, 0, 0, decoder->wanted, &ranges);
        fl_input_expect(file->input, ranges.items, ranges.count);
        free(ranges.items);
    }
    pq_items chunks =
        group == decoder->group ? (pq_items){0} : pq_list(file->groups.items[group].columns);
    for (pq_column *column = decoder->columns; column < decoder->columns + file->leaves.count;
         column++) {
        pq_thrift chunk = pq_next(&chunks);
        pq_ahead *ahead = &decoder->ahead[column - decoder->columns];
        if (group == decoder->group && row < column->row && column->row - row <= ahead->count) {
            ahead->next = ahead->count - (column->row - row);
            continue;
        }
        ahead->next = ahead->count = 0;
        if (column->leaf && ((group != decoder->group && !pq_column_start(column, chunk, err)) ||
                             !pq_column_seek(column, row, err)))
            return fl_context(err, "column `%.*s`", FL_STR_ARG(column->leaf->name));
    }
    return true;
}

static bool in_step(const parquet_decoder *decoder, const pq_node *field, uint64_t rows,
                    fl_error *err)
{
    for (size_t i = 0; i < field->leaf_count; i++)
        if (decoder->columns[field->first_leaf + i].row != rows)
            return fl_fail_damaged(err, "the columns of a nested field disagree");
    return true;
}

static inline bool take_flat(parquet_decoder *decoder, size_t leaf, fl_arena *arena, fl_value *out,
                             fl_error *err)
{
    pq_ahead *ahead = &decoder->ahead[leaf];
    if (ahead->next == ahead->count) {
        pq_ahead_fill(ahead, &decoder->columns[leaf]);
        if (ahead->count == 0)
            return pq_column_take(&decoder->columns[leaf], arena, out, err);
    }
    *out = ahead->values[ahead->next++];
    return true;
}

static bool decode(void *self, const fl_chunk *chunk, uint32_t index, fl_arena *arena, fl_row *out,
                   fl_error *err)
{
    parquet_decoder *decoder = self;
    uint64_t row = chunk->first_mark + index;
    bool ok = (decoder->group == chunk->offset && decoder->row == row) ||
              go_to(decoder, chunk->offset, row, err);
    fl_member *members = FL_ARENA_ARRAY(arena, fl_member, decoder->fields.count);
    decoder->values = decoder->items.count = 0;
    decoder->most_values = FL_MANY_ROW_VALUES;
    decoder->row = row;
    for (size_t i = 0; ok && i < decoder->fields.count; i++) {
        size_t place = decoder->fields.items[i];
        const pq_node *field = &decoder->file->root.children[place];
        fl_value *value = &members[i].value;
        members[i] = (fl_member){.key = field->name};
        ok = is_flat(field) ? take_flat(decoder, field->first_leaf, arena, value, err)
                            : assemble(decoder, field, arena, value, err) &&
                                  in_step(decoder, field, row + 1, err);
        ok = (ok &&
              (!decoder->has_json || fl_parse_json_within(decoder->file->schema->fields[place].type,
                                                          value, arena, err))) ||
             fl_context(err, "field `%.*s`", FL_STR_ARG(field->name));
    }
    decoder->group = ok ? chunk->offset : UINT64_MAX;
    decoder->row = row + 1;
    out->value = fl_map(members, ok ? decoder->fields.count : 0);
    return ok || fl_context(err, "row %" PRIu64, chunk->first_row + index);
}

const fl_reader_type fl_parquet_reader = {
    .name = "parquet",
    .extensions = "parq pq geoparquet gpq",
    .stores_types = true,
    .open = open_reader,
    .schema = schema_of,
    .next_chunk = next_chunk,
    .explain = explain,
    .close = close_reader,
    .open_decoder = open_decoder,
    .decode = decode,
    .close_decoder = close_decoder,
    .find_bytes = find_bytes,
};
