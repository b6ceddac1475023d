#include "formats/columnar/columns.h"

#include <stdlib.h>

#include "formats/columnar/bytes.h"
#include "formats/columnar/store.h"
#include "value/lookup.h"

static void start_offsets(fl_column *column)
{
    fl_buf_repeat(&column->offsets, '\0', column->offset_width);
}

/* The lists of an ArrayND feature have offsets, whatever its shape. */
static void init(fl_column *column, const fl_type *type, bool in_array)
{
    *column =
        (fl_column){type, fl_stored_width(type), .child_count = type->item ? 1 : type->field_count};
    in_array |= type->item && type->feature;
    column->list_size = type->item && !in_array ? type->length : 0;
    if (type->item ? !column->list_size : fl_stored_varies(type))
        column->offset_width = fl_str_starts(fl_cstr(type->dtype), FL_STR("large_")) ? 8 : 4;
    start_offsets(column);
    column->children = fl_calloc(column->child_count, sizeof *column->children);
    for (size_t i = 0; i < column->child_count; i++)
        init(&column->children[i], type->item ? type->item : type->fields[i].type, in_array);
}

void fl_columns_init(fl_column *root, const fl_schema *schema)
{
    init(root, schema, false);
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

/* An encoded value is a byte that says whether it is there, then a count of 4 bytes if its column
 * has offsets, then its bytes or children. A null takes the room that it will have in the column.
 */
typedef struct {
    fl_buf *out;
    size_t limit; /* on its length */
    bool lacks_key;
} encoder;

static bool encode(encoder *e, const fl_column *column, const fl_value *value);

static bool encode_list(encoder *e, const fl_column *column, const fl_value *value)
{
    size_t count = value ? value->len : column->list_size;
    if (value && !fl_list_fits(column->type, value))
        return false;
    if (column->offset_width)
        fl_buf_little(e->out, count, 4);
    for (size_t i = 0; i < count; i++)
        if (!encode(e, column->children, value ? &value->items[i] : NULL))
            return false;
    return true;
}

static bool encode_struct(encoder *e, const fl_column *column, const fl_value *value)
{
    fl_lookup members = {.map = value};
    bool ok = !value || value->kind == FL_MAP;
    for (size_t i = 0; ok && i < column->child_count; i++) {
        const fl_value *member = fl_look_up(&members, column->type->fields[i].name);
        e->lacks_key |= value && !member;
        ok = encode(e, &column->children[i], member);
    }
    fl_lookup_free(&members);
    return ok;
}

static bool encode(encoder *e, const fl_column *column, const fl_value *value)
{
    fl_buf *out = e->out;
    value = value && value->kind != FL_NULL ? value : NULL;
    if (out->len > e->limit)
        return false;
    fl_buf_char(out, (char)(value != NULL));
    if (column->child_count)
        return (column->type->item ? encode_list : encode_struct)(e, column, value);
    if (value)
        return fl_store(column->type, value, out);
    fl_buf_repeat(out, '\0', column->offset_width ? 4 : column->width);
    return true;
}

bool fl_columns_encode(const fl_column *root, const fl_value *row, atomic_uint *notes, fl_buf *out,
                       fl_error *err)
{
    encoder e = {out, .limit = out->len + FL_MAX_ENCODED_ROW};
    fl_lookup members = {.map = row};
    bool ok = true;
    fl_buf_char(out, 1);
    for (size_t i = 0; ok && i < root->child_count; i++) {
        const fl_field *field = &root->type->fields[i];
        const fl_value *member = fl_look_up(&members, field->name);
        e.lacks_key = !member;
        ok = encode(&e, &root->children[i], member);
        if (out->len > e.limit)
            ok = fl_fail(err, FL_BAD_INPUT, "the row is larger than the limit of 2,000 MiB");
        else if (!ok)
            fl_fail_to_store(field->name, err);
        if (e.lacks_key && !notes[i])
            notes[i] = 1;
    }
    fl_lookup_free(&members);
    return ok;
}

static void add_bit(fl_buf *bits, uint64_t index, bool bit)
{
    if (index % 8 == 0)
        fl_buf_char(bits, 0);
    bits->data[index / 8] = (char)(bits->data[index / 8] | bit << index % 8);
}

static const char *take(fl_str *encoded, size_t len)
{
    *encoded = fl_str_from(*encoded, len);
    return encoded->ptr - len;
}

void fl_columns_add(fl_column *root, fl_str *encoded)
{
    bool is_there = *take(encoded, 1);
    size_t count = root->offset_width ? fl_little_endian(take(encoded, 4), 4)
                   : root->list_size  ? root->list_size
                                      : root->width;
    add_bit(&root->valid, root->length, is_there);
    if (root->type->kind == FL_TYPE_BOOL)
        add_bit(&root->data, root->length, is_there && *take(encoded, 1));
    else if (root->child_count == 0)
        fl_buf_add(&root->data, take(encoded, count), count);
    else if (root->type->item)
        while (count-- > 0)
            fl_columns_add(root->children, encoded);
    else
        for (size_t i = 0; i < root->child_count; i++)
            fl_columns_add(&root->children[i], encoded);
    if (root->offset_width)
        fl_buf_little(&root->offsets, root->type->item ? root->children->length : root->data.len,
                      root->offset_width);
    root->nulls += !is_there;
    root->length++;
}
