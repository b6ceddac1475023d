#include "formats/columnar/columns.h"

#include <stdlib.h>

#include "formats/columnar/bytes.h"
#include "formats/columnar/store.h"
#include "value/array.h"
#include "value/lookup.h"

static void start_offsets(fl_column *column)
{
    fl_buf_repeat(&column->offsets, '\0', column->offset_width);
}

/* The lists of an ArrayND feature have offsets, whatever its shape. */
static void init(fl_column *column, const fl_type *type, bool in_array, bool is_wide)
{
    *column =
        (fl_column){type, fl_stored_width(type), .child_count = type->item ? 1 : type->field_count};
    in_array |= type->item && type->feature;
    column->list_size = type->item && !in_array ? type->length : 0;
    if (type->item ? !column->list_size : fl_stored_varies(type))
        column->offset_width =
            is_wide || fl_str_starts(fl_cstr(type->dtype), FL_STR("large_")) ? 8 : 4;
    start_offsets(column);
    column->children = fl_calloc(column->child_count, sizeof *column->children);
    for (size_t i = 0; i < column->child_count; i++)
        init(&column->children[i], type->item ? type->item : type->fields[i].type, in_array,
             is_wide);
}

void fl_columns_init(fl_column *root, const fl_schema *schema)
{
    init(root, schema, false, false);
}

void fl_columns_init_wide(fl_column *root, const fl_schema *schema)
{
    init(root, schema, false, true);
}

void fl_columns_clear(fl_column *root)
{
    root->length = root->nulls = root->valid.len = root->offsets.len = root->data.len = 0;
    start_offsets(root);
    for (size_t i = 0; i < root->child_count; i++)
        fl_columns_clear(&root->children[i]);
}

void fl_columns_free(fl_column *root)
{
    for (size_t i = 0; i < root->child_count; i++)
        fl_columns_free(&root->children[i]);
    free(root->children);
    fl_buf_free(&root->valid);
    fl_buf_free(&root->offsets);
    fl_buf_free(&root->data);
}

static void add_bit(fl_buf *bits, uint64_t index, bool bit)
{
    if (index % 8 == 0)
        fl_buf_char(bits, 0);
    bits->data[index / 8] = (char)(bits->data[index / 8] | bit << index % 8);
}

static bool bit_at(const fl_buf *bits, uint64_t index)
{
    return bits->data[index / 8] >> index % 8 & 1;
}

/* Counts values that are not null. */
static void add_present(fl_column *column, uint64_t count)
{
    uint64_t end = column->length + count;
    while (column->length < end && column->length % 8 != 0)
        add_bit(&column->valid, column->length++, true);
    fl_buf_repeat(&column->valid, (char)-1, (end - column->length) / 8);
    column->length += (end - column->length) / 8 * 8;
    while (column->length < end)
        add_bit(&column->valid, column->length++, true);
}

static uint64_t last_offset(const fl_column *column)
{
    return column->type->item ? column->children->length : column->data.len;
}

typedef struct {
    size_t size; /* of the row so far */
    bool lacks_key;
} adder;

static bool add_value(adder *a, fl_column *column, const fl_value *value);

static bool add_list(adder *a, fl_column *column, const fl_value *value)
{
    fl_column *items = column->children;
    size_t count = value ? value->len : column->list_size;
    if (value && !fl_list_fits(column->type, value))
        return false;
    if (value && fl_holds_whole_array(items->type, value)) {
        fl_store_array(value, items->width, &items->data);
        add_present(items, count);
        a->size += count * (1 + items->width);
        return true;
    }
    for (size_t i = 0; i < count; i++) {
        fl_value item = value ? fl_item(value, i) : fl_null();
        if (!add_value(a, items, &item))
            return false;
    }
    return true;
}

static bool add_struct(adder *a, fl_column *column, const fl_value *value)
{
    fl_lookup members = {.map = value};
    bool ok = !value || value->kind == FL_MAP;
    for (size_t i = 0; ok && i < column->child_count; i++) {
        const fl_value *member = fl_look_up(&members, column->type->fields[i].name);
        a->lacks_key |= value && !member;
        ok = add_value(a, &column->children[i], member);
    }
    fl_lookup_free(&members);
    return ok;
}

static bool add_scalar(adder *a, fl_column *column, const fl_value *value)
{
    size_t before = column->data.len;
    if (column->type->kind == FL_TYPE_BOOL) {
        add_bit(&column->data, column->length, value && value->kind == FL_BOOL && value->boolean);
        a->size += value != NULL;
        return !value || value->kind == FL_BOOL;
    }
    if (!value)
        fl_buf_repeat(&column->data, '\0', column->width);
    else if (!(column->offset_width ? fl_store_bytes : fl_store)(column->type, value,
                                                                 &column->data))
        return false;
    a->size += column->data.len - before;
    return true;
}

static bool add_value(adder *a, fl_column *column, const fl_value *value)
{
    value = value && value->kind != FL_NULL ? value : NULL;
    if (a->size > FL_MAX_ROW_SIZE)
        return false;
    a->size += column->offset_width ? 5 : 1;
    if (!(column->child_count == 0 ? add_scalar(a, column, value)
          : column->type->item     ? add_list(a, column, value)
                                   : add_struct(a, column, value)))
        return false;
    if (column->offset_width)
        fl_buf_little(&column->offsets, last_offset(column), column->offset_width);
    add_bit(&column->valid, column->length++, value != NULL);
    column->nulls += !value;
    return true;
}

bool fl_columns_add_row(fl_column *root, const fl_value *row, atomic_uint *notes, size_t *size,
                        fl_error *err)
{
    adder a = {.size = 1};
    fl_lookup members = {.map = row};
    bool ok = true;
    for (size_t i = 0; ok && i < root->child_count; i++) {
        const fl_field *field = &root->type->fields[i];
        const fl_value *member = fl_look_up(&members, field->name);
        a.lacks_key = !member;
        ok = add_value(&a, &root->children[i], member);
        if (a.size > FL_MAX_ROW_SIZE)
            ok = fl_fail(err, FL_BAD_INPUT, "the row is larger than the limit of 2,000 MiB");
        else if (!ok)
            fl_fail_to_store(field->name, err);
        if (a.lacks_key && !notes[i])
            notes[i] = 1;
    }
    fl_lookup_free(&members);
    add_present(root, 1);
    *size = a.size;
    return ok;
}

static uint64_t offset_at(const fl_column *column, uint64_t index)
{
    return column->offset_width
               ? fl_little_endian(column->offsets.data + index * column->offset_width,
                                  column->offset_width)
           : column->child_count == 0 ? index * column->width
           : column->type->item       ? index * column->list_size
                                      : index;
}

void fl_columns_append(fl_column *to, const fl_column *from, uint64_t first, uint64_t end)
{
    uint64_t start = offset_at(from, first), stop = offset_at(from, end), base = last_offset(to);
    for (uint64_t i = first; to->offset_width && i < end; i++)
        fl_buf_little(&to->offsets, base + offset_at(from, i + 1) - start, to->offset_width);
    for (size_t i = 0; i < to->child_count; i++)
        fl_columns_append(&to->children[i], &from->children[i], start, stop);
    for (uint64_t i = first; to->type->kind == FL_TYPE_BOOL && i < end; i++)
        add_bit(&to->data, to->length + i - first, bit_at(&from->data, i));
    if (to->child_count == 0)
        fl_buf_str(&to->data, fl_str_slice(fl_buf_view(&from->data), start, stop));
    if (from->nulls == 0)
        add_present(to, end - first);
    for (uint64_t i = first; from->nulls > 0 && i < end; i++) {
        add_bit(&to->valid, to->length++, bit_at(&from->valid, i));
        to->nulls += !bit_at(&from->valid, i);
    }
}
