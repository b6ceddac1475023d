#include "formats/parquet/categories.h"

#include "base/serial.h"
#include "formats/parquet/pages.h"

/* A larger dictionary is a way to save room, and would slow the opening of the file. */
#define MOST_BYTES ((size_t)1 << 20)

typedef struct {
    pq_file *file;
    pq_items chunks; /* of the leaves that are still to come */
} category_reader;

static bool is_dictionary(const fl_type *type)
{
    return type->index_bits;
}

static fl_str categories_of(pq_file *file, const pq_node *leaf, pq_thrift chunk)
{
    pq_column column = {.input = file->input, .leaf = leaf, .shared = &file->shared};
    fl_error ignored;
    fl_buf saved = {0};
    if (pq_column_start(&column, chunk, &ignored) &&
        pq_column_load_dictionary(&column, MOST_BYTES, &ignored))
        for (size_t i = 0; i < column.dictionary.count; i++)
            fl_save_text(&saved, fl_value_str(&column.dictionary.items[i]));
    pq_column_free(&column);
    return fl_arena_take(&file->arena, &saved);
}

static const fl_type *with_categories(category_reader *in, const pq_node *node, const fl_type *type)
{
    fl_arena *arena = &in->file->arena;
    fl_type *copy = fl_type_new(*type, arena);
    if (node->child_count == 0) {
        pq_thrift chunk = pq_next(&in->chunks);
        if (is_dictionary(type))
            copy->categories = categories_of(in->file, node, chunk);
    }
    fl_field *fields = FL_ARENA_ARRAY(arena, fl_field, type->field_count);
    for (size_t i = 0; i < type->field_count; i++)
        fields[i] = (fl_field){type->fields[i].name,
                               with_categories(in, &node->children[i], type->fields[i].type)};
    copy->fields = fields;
    copy->item = type->item ? with_categories(in, node->children, type->item) : NULL;
    return copy;
}

void pq_categories_read(pq_file *file)
{
    if (file->groups.count > 0 && fl_type_has(file->schema, is_dictionary))
        file->schema =
            with_categories(&(category_reader){file, pq_list(file->groups.items[0].columns)},
                            &file->root, file->schema);
}
