#include "stage/keys.h"

#include "base/number.h"
#include "base/tables/key_set.h"
#include "stage/fields.h"
#include "stream/rounds/shared_pass.h"

/* Enough to name the labels of any ordinary field. */
#define FEW_VALUES 1000
/* The slots in a table of the keys whose values have been taken. */
#define KNOWN 1024

typedef struct {
    fl_stream *rows;
    const char *names;
    fl_job *job;
    fl_field_list fields;
    fl_arena scratch;

    bool all_values;
    fl_key_set keys;
    fl_categories *categories;
    atomic_bool has_enough_values;
    _Atomic uint64_t known[KNOWN]; /* the key's high half, where its low half says */

    fl_text_index *index;
} reading;

static bool read_rows(reading *read, fl_byte_pass pass, fl_error *err)
{
    fl_arena arena = {0};
    pass.context = read;
    bool ok =
        fl_require_fields(fl_stream_schema(read->rows), read->names, &arena, &read->fields,
                          &pass.reads, err) &&
        fl_byte_pass_share(read->rows, &pass,
                           fl_key_add_number(fl_key_of(fl_cstr(read->names)), read->all_values),
                           read->categories != NULL, read->job, err);
    fl_arena_free(&arena);
    return ok;
}

fl_key fl_put_row_key(const fl_field_list *fields, const fl_row *row, fl_buf *out)
{
    size_t start = out->len;
    fl_fields_key(fields, &row->value, out);
    fl_key key = fl_key_of(fl_str_from(fl_buf_view(out), start));
    out->len = start;
    fl_put_word(out, key.low);
    fl_put_word(out, key.high);
    return key;
}

static bool add_key(void *context, const fl_row *row, fl_arena *arena, fl_buf *out, fl_error *err)
{
    (void)err;
    reading *read = context;
    fl_key key = fl_put_row_key(&read->fields, row, out);
    /* A value is needed just the first time, so most go unsent. Only the thread that merges marks
     * a key as known, once it has the value. */
    bool is_known =
        read->has_enough_values ||
        atomic_load_explicit(&read->known[key.low % KNOWN], memory_order_relaxed) == key.high;
    fl_buf_char(out, (char)!is_known);
    if (!is_known)
        fl_put_value(out, fl_fields_value(&read->fields, &row->value, arena));
    return true;
}

/* For the keys that are about 32 and 16 turns away. Unless it is inlined first, gcc finds that it
 * has no effect and drops it. */
static inline __attribute__((always_inline)) void prefetch_keys(const fl_key_set *keys,
                                                                uint64_t far, uint64_t near)
{
    const fl_numbering *lows = &keys->lows;
    if (lows->slot_count < KNOWN)
        return;
    __builtin_prefetch(&lows->slots[far & (lows->slot_count - 1)]);
    for (uint64_t probe = near; probe != near + 2; probe++) {
        uint32_t number = lows->slots[probe & (lows->slot_count - 1)];
        __builtin_prefetch(&lows->hashes.items[number - (number > 0)]);
        __builtin_prefetch(&keys->highs.items[number - (number > 0)]);
    }
}

static bool take_keys(void *context, fl_str bytes, fl_error *err)
{
    reading *read = context;
    fl_categories *categories = read->categories;
    enum { BARE = sizeof(fl_key) + 1 };
    for (bool has_value = false; bytes.len > 0;) {
        if (has_value)
            fl_arena_reset(&read->scratch);
        else if (bytes.len > 33 * BARE)
            prefetch_keys(&read->keys, fl_take_word(&(fl_str){bytes.ptr + 32 * BARE, BARE}),
                          fl_take_word(&(fl_str){bytes.ptr + 16 * BARE, BARE}));
        if (categories->ids.count == FL_SPLIT_MAX_ROWS)
            return fl_fail_too_many_rows(err);
        fl_key key = {.low = fl_take_word(&bytes)};
        key.high = fl_take_word(&bytes);
        uint32_t id = fl_key_set_add(&read->keys, key);
        fl_value value = (has_value = fl_take_number(&bytes))
                             ? fl_take_value(&bytes, &read->scratch)
                             : fl_null();
        FL_PUSH(categories->ids, id);
        if (id < categories->distinct)
            continue;
        atomic_store_explicit(&read->known[key.low % KNOWN], key.high, memory_order_relaxed);
        if (categories->distinct++ < FEW_VALUES || read->all_values)
            FL_PUSH(categories->values, fl_value_copy(&value, &categories->arena));
        else
            read->has_enough_values = true;
    }
    return true;
}

static void free_categories(void *categories)
{
    fl_categories_unref(categories);
}

static void *make_categories(void *context, fl_error *err)
{
    reading *read = context;
    read->categories = fl_categories_new();
    bool ok = read_rows(read, (fl_byte_pass){"reading keys", .add = add_key, take_keys}, err);
    fl_key_set_free(&read->keys);
    fl_arena_free(&read->scratch);
    if (!ok)
        fl_categories_unref(read->categories);
    return ok ? read->categories : NULL;
}

fl_categories *fl_read_categories(fl_stream *rows, const char *fields, bool all_values, fl_job *job,
                                  fl_error *err)
{
    static const fl_result_type type = {"categories", 8, .free = free_categories};
    reading read = {rows, fields, job, .all_values = all_values};
    fl_key key = fl_key_add_number(fl_key_add_text(fl_stream_key(rows), fields), all_values);
    fl_result *result =
        fl_cache_get(fl_stream_cache(rows), &type, key, make_categories, &read, err);
    fl_categories *categories = result ? fl_categories_ref(result->value) : NULL;
    fl_result_unref(result);
    return categories;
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

bool fl_add_texts(fl_stream *rows, const char *fields, fl_text_index *index, fl_job *job,
                  fl_error *err)
{
    return read_rows(&(reading){rows, fields, job, .index = index},
                     (fl_byte_pass){"reading texts", .add = add_text, take_texts}, err);
}

static void *make_texts(void *context, fl_error *err)
{
    const reading *read = context;
    fl_text_index *index = fl_text_index_new();
    if (fl_add_texts(read->rows, read->names, index, read->job, err) &&
        fl_text_index_finish(index, read->job, err))
        return index;
    fl_text_index_unref(index);
    return NULL;
}

fl_text_index *fl_read_texts(fl_stream *rows, const char *fields, fl_job *job, fl_error *err)
{
    static const fl_result_type type = {"texts", 2, .free = fl_text_index_unref};
    fl_result *result =
        fl_cache_get(fl_stream_cache(rows), &type, fl_key_add_text(fl_stream_key(rows), fields),
                     make_texts, &(reading){rows, fields, .job = job}, err);
    fl_text_index *index = result ? result->value : NULL;
    if (index)
        fl_text_index_ref(index);
    fl_result_unref(result);
    return index;
}

bool fl_parse_similarity(const char *typed, double *out, fl_error *err)
{
    *out = FL_DEFAULT_SIMILARITY;
    return !typed || (fl_parse_double(fl_cstr(typed), out) && *out >= 0.1 && *out <= 1) ||
           fl_fail(err, FL_BAD_USAGE, "--similarity takes a number from 0.1 to 1, not `%s`", typed);
}
