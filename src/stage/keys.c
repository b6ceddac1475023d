#include "stage/keys.h"

#include "base/number.h"
#include "base/tables/numbering.h"
#include "stream/pass.h"
#include "value/json.h"

/* Enough to name the labels of any ordinary field. */
#define FEW_VALUES 1000
/* The size of a cache of the hashes whose values have been taken. */
#define KNOWN 1024

typedef struct {
    fl_field_list fields;
    bool all_values;
    fl_numbering numbers;
    fl_categories *column;
    atomic_bool has_enough_values;
    _Atomic uint64_t known[KNOWN];
    fl_arena scratch;
    fl_text_index *index;
} reading;

static bool add_key(void *context, const fl_row *row, fl_arena *arena, fl_buf *out, fl_error *err)
{
    (void)err;
    reading *read = context;
    size_t start = out->len;
    fl_fields_key(&read->fields, &row->value, out);
    uint64_t hash = fl_hash_bytes(out->data + start, out->len - start, 0);
    out->len = start;
    fl_put_word(out, hash);
    /* A value is needed just the first time, so most go unsent. A hash is remembered only by the
     * thread that merges, once it has the value. */
    bool is_known = read->has_enough_values ||
                    atomic_load_explicit(&read->known[hash % KNOWN], memory_order_relaxed) == hash;
    fl_buf_char(out, (char)!is_known);
    if (!is_known)
        fl_put_value(out, fl_fields_value(&read->fields, &row->value, arena));
    return true;
}

static bool take_keys(void *context, fl_str bytes, fl_error *err)
{
    reading *read = context;
    fl_categories *column = read->column;
    enum { BARE = sizeof(uint64_t) + 1 };
    for (bool has_value = false; bytes.len > 0;) {
        if (has_value)
            fl_arena_reset(&read->scratch);
        else if (bytes.len > 17 * BARE)
            fl_numbering_prefetch(&read->numbers,
                                  fl_take_word(&(fl_str){bytes.ptr + 16 * BARE, BARE}),
                                  fl_take_word(&(fl_str){bytes.ptr + 8 * BARE, BARE}));
        if (column->ids.count == FL_SPLIT_MAX_ROWS)
            return fl_fail_too_many_rows(err);
        uint64_t hash = fl_take_word(&bytes);
        uint32_t id = fl_numbering_add(&read->numbers, hash);
        fl_value value = (has_value = fl_take_number(&bytes))
                             ? fl_take_value(&bytes, &read->scratch)
                             : fl_null();
        FL_PUSH(column->ids, id);
        if (id < column->distinct)
            continue;
        atomic_store_explicit(&read->known[hash % KNOWN], hash, memory_order_relaxed);
        if (column->distinct++ < FEW_VALUES || read->all_values)
            FL_PUSH(column->values, fl_value_copy(&value, &column->arena));
        else
            read->has_enough_values = true;
    }
    return true;
}

static void ref_column(void *column)
{
    fl_categories_ref(column);
}

static void unref_column(void *column)
{
    fl_categories_unref(column);
}

static fl_str cache_key(const fl_binding *binding, const char *fields, bool variant)
{
    return fl_cstr(fl_arena_format(binding->arena, "%" PRIu64 " %d %s",
                                   fl_stream_id(binding->input), variant, fields));
}

fl_categories *fl_read_categories(fl_binding *binding, const char *fields, bool all_values,
                                  fl_error *err)
{
    static const fl_cache_type cache = {ref_column, unref_column, 8};
    fl_str key = cache_key(binding, fields, all_values);
    reading read = {.all_values = all_values,
                    .column = fl_workspace_find(binding->workspace, &cache, key)};
    if (read.column)
        return read.column;
    read.column = fl_categories_new();
    binding->reads = (fl_projection){0};
    bool ok =
        fl_bind_fields(binding, fields, &read.fields, err) &&
        fl_byte_pass_run(binding->input,
                         &(fl_byte_pass){"reading keys", binding->reads, &read, add_key, take_keys},
                         binding->job, err);
    fl_numbering_free(&read.numbers);
    fl_arena_free(&read.scratch);
    if (!ok) {
        fl_categories_unref(read.column);
        return NULL;
    }
    fl_workspace_store(binding->workspace, &cache, key, read.column);
    return read.column;
}

fl_str fl_fields_text(const fl_field_list *fields, const fl_value *row, fl_arena *arena)
{
    fl_buf text = {0};
    for (size_t i = 0; i < fields->count; i++) {
        const fl_value *value = fl_value_at(row, fields->paths[i]);
        if (fields->count == 1 && value && value->kind == FL_TEXT)
            return fl_value_str(value);
        fl_buf_text(&text, i ? "\n" : "");
        if (value && value->kind != FL_NULL)
            fl_value_print(value, &text);
    }
    return fl_arena_take(arena, &text);
}

static bool add_text(void *context, const fl_row *row, fl_arena *arena, fl_buf *out, fl_error *err)
{
    (void)err;
    fl_text_index_prepare(fl_fields_text(&((reading *)context)->fields, &row->value, arena), out);
    return true;
}

static bool take_texts(void *context, fl_str bytes, fl_error *err)
{
    return fl_text_index_add(((reading *)context)->index, bytes, err);
}

bool fl_add_texts(fl_binding *binding, const char *fields, fl_text_index *index, fl_error *err)
{
    reading read = {.index = index};
    binding->reads = (fl_projection){0};
    return fl_bind_fields(binding, fields, &read.fields, err) &&
           fl_byte_pass_run(
               binding->input,
               &(fl_byte_pass){"reading texts", binding->reads, &read, add_text, take_texts},
               binding->job, err);
}

fl_text_index *fl_read_texts(fl_binding *binding, const char *fields, fl_error *err)
{
    static const fl_cache_type cache = {fl_text_index_ref, fl_text_index_unref, 2};
    fl_str key = cache_key(binding, fields, false);
    fl_text_index *index = fl_workspace_find(binding->workspace, &cache, key);
    if (index)
        return index;
    if (!fl_add_texts(binding, fields, index = fl_text_index_new(), err)) {
        fl_text_index_unref(index);
        return NULL;
    }
    fl_workspace_store(binding->workspace, &cache, key, index);
    return index;
}

/* The field whose name comes first among `names`. */
static const fl_field *usual_field(const fl_schema *schema, const char *names)
{
    const fl_field *best = NULL;
    size_t best_rank = FL_NONE;
    for (size_t i = 0; i < schema->field_count; i++) {
        size_t rank = fl_str_word_index(names, schema->fields[i].name);
        best = rank < best_rank ? &schema->fields[i] : best;
        best_rank = FL_MIN(rank, best_rank);
    }
    return best;
}

const char *fl_guess_text_field(const fl_schema *schema, fl_arena *arena)
{
    const fl_field *field = usual_field(
        schema, "text sentence content review document body prompt question context instruction "
                "sentence1 premise messages conversations tokens word form");
    size_t texts = 0, only = 0;
    for (size_t i = 0; i < schema->field_count; i++)
        if (schema->fields[i].type->kind == FL_TYPE_STRING && texts++ == 0)
            only = i;
    field = field ? field : texts == 1 ? &schema->fields[only] : NULL;
    return field ? fl_arena_str(arena, field->name).ptr : NULL;
}

const char *fl_guess_label_field(const fl_schema *schema, fl_arena *arena)
{
    const fl_field *field = usual_field(schema, "label class target category");
    for (size_t i = 0; !field && i < schema->field_count; i++)
        field = schema->fields[i].type->labels ? &schema->fields[i] : NULL;
    return field ? fl_arena_str(arena, field->name).ptr : NULL;
}

bool fl_recipe_similarity(const fl_recipe *recipe, double *out, fl_error *err)
{
    const char *typed = fl_recipe_get(recipe, "similarity");
    *out = FL_DEFAULT_SIMILARITY;
    return !typed || (fl_parse_double(fl_cstr(typed), out) && *out >= 0.1 && *out <= 1) ||
           fl_fail(err, FL_BAD_USAGE, "--similarity takes a number from 0.1 to 1, not `%s`", typed);
}
