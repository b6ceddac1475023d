#include "formats/parquet/arrow_schema.h"

#include "base/base64.h"
#include "formats/arrow/numbers.h"
#include "formats/arrow/schema.h"
#include "formats/arrow/write_schema.h"

static void restore_scalar(fl_type *type, const fl_type *original)
{
    bool is_bytes = type->kind == FL_TYPE_STRING || type->kind == FL_TYPE_BINARY;
    if (type->kind == FL_TYPE_TIMESTAMP && type->zone && original->zone)
        type->zone = original->zone;
    if (is_bytes ? !type->dtype && !original->length && !fl_type_is(original, "uuid")
                 : type->kind == FL_TYPE_DECIMAL && type->scale == original->scale &&
                       type->precision == original->precision)
        type->dtype = original->dtype;
    if (is_bytes) {
        type->index_bits = original->index_bits;
        type->is_ordered = original->is_ordered;
    }
}

static const fl_type *restore(const fl_type *stored, const fl_type *original, fl_arena *arena)
{
    if (original->kind == FL_TYPE_DURATION && stored->kind == FL_TYPE_INT && stored->bits == 64 &&
        !stored->is_unsigned)
        return original;
    if (original->kind != stored->kind || original->field_count != stored->field_count)
        return stored;
    fl_type *type = fl_type_new(*stored, arena);
    if (original->extension) {
        type->extension = original->extension;
        type->extension_data = original->extension_data;
    }
    restore_scalar(type, original);
    if (stored->item) {
        type->item = restore(stored->item, original->item, arena);
        if (!stored->dtype && !fl_type_is(original, "map")) {
            type->dtype = original->dtype;
            type->length = original->length;
        }
    }
    fl_field *fields = FL_ARENA_ARRAY(arena, fl_field, stored->field_count);
    for (size_t i = 0; i < stored->field_count; i++)
        fields[i] = (fl_field){stored->fields[i].name,
                               restore(stored->fields[i].type, original->fields[i].type, arena)};
    type->fields = fields;
    return type;
}

void pq_arrow_schema_read(fl_str base64, const fl_schema **stored, const fl_schema **declared,
                          fl_arena *arena)
{
    ar_schema schema = {0};
    fl_str bytes;
    bool damaged = false;
    fl_error ignored;
    if (fl_base64_decode(base64, &schema.arena, &bytes) && bytes.len >= 8) {
        /* Old writers put no marker before the length. */
        size_t start = memcmp(bytes.ptr, "\xFF\xFF\xFF\xFF", 4) == 0 ? 8 : 4;
        ar_table message = ar_root(fl_str_from(bytes, start), &damaged);
        if (ar_int(message, AR_MESSAGE_KIND, 1, AR_END) == AR_SCHEMA &&
            ar_schema_read(ar_child(message, AR_MESSAGE_HEADER), &schema, &ignored)) {
            *stored = restore(*stored, fl_type_copy(schema.root.type, arena), arena);
            *declared = schema.declared ? fl_type_copy(schema.declared, arena) : NULL;
        }
    }
    fl_arena_free(&schema.arena);
}

static bool is_beyond_parquet(const fl_type *type)
{
    return type->dtype || type->length || type->zone || type->extension || type->index_bits ||
           type->kind == FL_TYPE_DURATION || type->kind == FL_TYPE_MIXED ||
           (type->item && type->feature);
}

void pq_arrow_schema_write(const fl_schema *schema, fl_buf *out)
{
    if (!fl_type_has(schema, is_beyond_parquet))
        return;
    fl_column root;
    fl_buf message = {0};
    fl_columns_init(&root, schema);
    ar_schema_write(&root, true, &message);
    fl_base64_encode(fl_buf_view(&message), out);
    fl_buf_free(&message);
    fl_columns_free(&root);
}
