/* Repeats are found by 64-bit hashes. Should two collide, a line takes a digest that it does not
 * need, or a copy that does not exist and is then named as stale. It never names another row. */
#include "inspect/editing/identity.h"

#include <stdlib.h>

#include "base/tables/numbering.h"
#include "inspect/editing/row_ids.h"
#include "stream/pass.h"

typedef struct {
    fl_numbering repeated;   /* the hashes that several rows have, ... */
    FL_VEC(uint64_t) counts; /* ... and how many so far */
    fl_row_ids later;        /* each row after the first of its kind, as {number, 0}, ... */
    FL_VEC(uint64_t) copies; /* ... and which copy it is */
} repeat_index;

typedef struct {
    const fl_patched_source *source;
    const char *field; /* NULL for whole rows */
    fl_numbering seen;
    repeat_index *index;
} indexing;

/* Uses the end of the buffer, and leaves it as it was. */
static uint64_t hash_of(const fl_row *row, const char *field, fl_buf *scratch)
{
    size_t start = scratch->len;
    fl_write_canonical(field ? fl_value_at(&row->value, fl_cstr(field)) : &row->value, scratch);
    uint64_t hash = fl_bytes_hash(fl_str_from(fl_buf_view(scratch), start));
    scratch->len = start;
    return hash;
}

static bool add_hash(void *context, const fl_row *row, fl_arena *arena, fl_buf *out, fl_error *err)
{
    (void)arena, (void)err;
    fl_put_word(out, hash_of(row, ((const indexing *)context)->field, out));
    fl_put_word(out, row->number);
    return true;
}

static bool take_hashes(void *context, fl_str bytes, fl_error *err)
{
    indexing *in = context;
    repeat_index *index = in->index;
    while (bytes.len > 0) {
        uint64_t hash = fl_take_word(&bytes), number = fl_take_word(&bytes);
        size_t known = in->seen.hashes.count;
        if (known == UINT32_MAX - 1)
            return fl_fail(err, FL_BAD_INPUT,
                           "the screens edit no split of over 4,294,967,294 rows");
        if (fl_numbering_add(&in->seen, hash) == known)
            continue;
        uint32_t kind = fl_numbering_add(&index->repeated, hash);
        if (kind == index->counts.count)
            FL_PUSH(index->counts, 1);
        FL_PUSH(index->later, (fl_row_id){number, 0});
        FL_PUSH(index->copies, index->counts.items[kind]++);
    }
    return true;
}

static void free_index(void *value)
{
    repeat_index *index = value;
    fl_numbering_free(&index->repeated);
    free(index->counts.items);
    free(index->later.items);
    free(index->copies.items);
    free(index);
}

static void *make_index(void *context, fl_error *err)
{
    indexing *in = context;
    fl_str root = fl_schema_root(fl_stream_schema(in->source->rows), fl_cstr(in->field));
    fl_byte_pass pass = {
        "telling the rows apart", {&root, 1, .all = !in->field}, in, add_hash, take_hashes};
    in->index = FL_NEW(repeat_index);
    bool ok = fl_byte_pass_run(in->source->rows, &pass, fl_pipeline_job(in->source->pipeline), err);
    fl_numbering_free(&in->seen);
    if (ok)
        return in->index;
    free_index(in->index);
    return NULL;
}

static const repeat_index *index_by(fl_repeats *repeats, const fl_patched_source *source,
                                    const char *field, fl_error *err)
{
    static const fl_result_type type = {"repeated rows", 4, .free = free_index};
    fl_result **held = field ? &repeats->of_ids : &repeats->of_digests;
    if (!*held)
        *held = fl_cache_get(fl_pipeline_cache(source->pipeline), &type,
                             fl_key_add_text(fl_stream_source_key(source->rows), field), make_index,
                             &(indexing){source, .field = field}, err);
    return *held ? (*held)->value : NULL;
}

bool fl_repeats_prepare(fl_repeats *repeats, const fl_patched_source *source, fl_error *err)
{
    return index_by(repeats, source, source->id_field, err);
}

static bool is_repeated(const repeat_index *index, const fl_row *row, const char *field)
{
    fl_buf scratch = {0};
    bool is = fl_numbering_find(&index->repeated, hash_of(row, field, &scratch)) != FL_NONE;
    fl_buf_free(&scratch);
    return is;
}

bool fl_identify_row(fl_repeats *repeats, const fl_patched_source *source, const fl_row *row,
                     fl_arena *arena, fl_patch_line *line, fl_error *err)
{
    const fl_value *id =
        source->id_field ? fl_value_at(&row->value, fl_cstr(source->id_field)) : NULL;
    const repeat_index *index;
    line->subset = fl_cstr(source->subset);
    line->split = fl_cstr(source->split);
    if (id && id->kind != FL_NULL) {
        if (!(index = index_by(repeats, source, source->id_field, err)))
            return false;
        if ((line->id = is_repeated(index, row, source->id_field) ? NULL : id))
            return true;
    }
    if (!(index = index_by(repeats, source, NULL, err)))
        return false;
    fl_buf digest = {0};
    fl_write_digest(&row->value, &digest);
    line->digest = fl_arena_take(arena, &digest);
    line->has_copy = is_repeated(index, row, NULL);
    size_t later =
        fl_find_row_id(index->later.items, index->later.count, (fl_row_id){row->number, 0});
    line->copy = later == FL_NONE ? 0 : index->copies.items[later];
    return true;
}

void fl_repeats_free(fl_repeats *repeats)
{
    fl_result_unref(repeats->of_ids);
    fl_result_unref(repeats->of_digests);
}
