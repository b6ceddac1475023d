#include "stream/exact_schema.h"

#include <stdlib.h>

#include "formats/json/unparsed.h"
#include "stream/rounds/shared_pass.h"
#include "stream/stream_internal.h"
#include "value/infer.h"
#include "value/serial_type.h"

static void free_type(void *kept)
{
    fl_arena_free(&((fl_kept_type *)kept)->arena);
    free(kept);
}

static bool save_type(void *kept, fl_buf *out)
{
    fl_type_save(((fl_kept_type *)kept)->type, out);
    return true;
}

static void *load_type(void *context, fl_loader *from, fl_error *err)
{
    (void)context, (void)err;
    fl_kept_type *kept = FL_NEW(fl_kept_type);
    kept->type = fl_type_load(from, &kept->arena);
    return kept;
}

const fl_result_type fl_type_result = {"type", 256, free_type, save_type, .load = load_type};

fl_kept_type *fl_keep_type(const fl_type *type)
{
    fl_kept_type *kept = FL_NEW(fl_kept_type);
    kept->type = fl_type_copy(type, &kept->arena);
    return kept;
}

static bool same_shape(const fl_type *a, const fl_type *b)
{
    bool same = a->kind == b->kind && a->bits == b->bits && a->is_unsigned == b->is_unsigned &&
                a->unit == b->unit && a->scale == b->scale && a->field_count == b->field_count &&
                a->length == b->length && (!a->item || same_shape(a->item, b->item));
    for (size_t i = 0; same && i < a->field_count; i++)
        same = fl_str_eq(a->fields[i].name, b->fields[i].name) &&
               same_shape(a->fields[i].type, b->fields[i].type);
    return same;
}

static void *open_inference(void *context)
{
    (void)context;
    return fl_inference_new();
}

static bool observe(void *context, void *partial, const fl_row *row, fl_arena *arena, fl_error *err)
{
    (void)context, (void)arena, (void)err;
    fl_inference_observe(partial, &row->value);
    return true;
}

static bool check_and_observe(void *context, void *partial, const fl_row *row, fl_arena *arena,
                              fl_error *err)
{
    if (row->json.len == 0 || row->value.len > 0)
        return observe(context, partial, row, arena, err);
    return fl_inference_check_json(partial, row->json, arena) ||
           fl_fail(err, FL_BAD_ROW, "this is no object of JSON");
}

static bool join_inferences(void *context, void *partial, bool *enough, fl_error *err)
{
    (void)enough, (void)err;
    fl_inference_merge(context, partial);
    return true;
}

static bool save_inference(void *context, void *partial, fl_buf *out, fl_error *err)
{
    (void)context, (void)err;
    fl_inference_save(partial, out);
    return true;
}

static bool take_inference(void *context, fl_str bytes, fl_error *err)
{
    (void)err;
    fl_inference_merge_saved(context, bytes);
    return true;
}

static void close_inference(void *context, void *partial)
{
    (void)context;
    fl_inference_free(partial);
}

/* Whether only the values can say how the type is stored. */
static bool is_open(const fl_type *type)
{
    return type->kind == FL_TYPE_MIXED || (type->traits & FL_FROM_INT96) ||
           (type->is_unsigned && type->bits == 64);
}

/* Only a file that stores its types vouches that its objects all have the same keys. */
static bool may_lack_keys(const fl_stream *stream)
{
    fl_source *source = fl_stream_source(stream);
    const fl_schema *schema = fl_stream_schema(stream);
    fl_field_finder stored = {
        .schema = source && fl_source_stores_types(source) ? fl_source_schema(source) : NULL};
    bool may = false;
    for (size_t i = 0; !may && i < schema->field_count; i++)
        may = fl_type_holds(schema->fields[i].type, FL_TYPE_STRUCT) &&
              fl_finder_field(&stored, schema->fields[i].name, i) != schema->fields[i].type;
    fl_finder_free(&stored);
    return may;
}

/* Footers cost less than rows, unless a step such as --head has left most files unopened. */
static bool is_exact(fl_stream *stream, fl_job *job)
{
    fl_source *source = fl_stream_source(stream);
    bool is_counted;
    fl_stream_known_rows(fl_stream_before_operators(stream), &is_counted);
    return fl_stream_schema_is_exact(stream) ||
           (source && (!is_counted || fl_source_state(source).indexed) &&
            fl_source_keeps_schema(source, job));
}

static bool fits_all(fl_stream *const *streams, size_t count)
{
    const fl_schema *declared = fl_stream_schema(streams[0]);
    for (size_t i = 0; i < count; i++)
        if (!same_shape(declared, fl_stream_schema(streams[i])) ||
            fl_type_has(fl_stream_schema(streams[i]), is_open) || may_lack_keys(streams[i]))
            return false;
    return true;
}

bool fl_schema_is_known(fl_stream *const *streams, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (!fl_stream_schema_is_exact(streams[i]))
            return false;
    return fits_all(streams, count);
}

bool fl_schema_is_stated(fl_stream *const *streams, size_t count, fl_job *job)
{
    bool is_stated = fits_all(streams, count);
    for (size_t i = 0; is_stated && i < count; i++)
        is_stated = is_exact(streams[i], job);
    return is_stated;
}

typedef struct {
    fl_stream *const *streams;
    size_t count;
    fl_job *job;
} inferring;

/* Lines of JSON are observed as they are checked, which is quicker than making their values. After
 * a bad one, the reader is left to say what is wrong. */
static bool observe_stream(fl_stream *stream, fl_inference *seen, fl_job *job, fl_error *err)
{
    fl_pass pass = {"finding types",
                    FL_ALL_FIELDS,
                    seen,
                    .open = open_inference,
                    observe,
                    join_inferences,
                    close_inference,
                    .takes_arrays = true},
            quick = pass;
    if (!fl_link_is_plain_source(stream) || fl_stream_rounds(stream))
        return fl_pass_share(stream, &pass, (fl_sharing){.save = save_inference, take_inference},
                             job, err);
    quick.reads = (fl_projection){.or_written = FL_UNCHECKED};
    quick.add = check_and_observe;
    if (fl_pass_run(stream, &quick, job, err))
        return true;
    fl_error told;
    if (err->status == FL_BAD_ROW && !fl_pass_run(stream, &pass, job, &told))
        *err = told;
    return false;
}

static void *infer(void *context, fl_error *err)
{
    const inferring *all = context;
    const fl_schema *declared = fl_stream_schema(all->streams[0]);
    if (fl_schema_is_stated(all->streams, all->count, all->job))
        return fl_keep_type(declared);
    fl_inference *seen = fl_inference_new();
    bool ok = true;
    const fl_rounds *rounds = fl_cache_rounds(fl_stream_cache(all->streams[0]));
    for (size_t i = 0; i < all->count && (ok || fl_rounds_have_stopped(rounds, all->job, err)); i++)
        ok &= observe_stream(all->streams[i], seen, all->job, err);
    fl_arena arena = {0};
    fl_kept_type *kept = ok ? fl_keep_type(fl_inference_schema(seen, declared, &arena)) : NULL;
    fl_arena_free(&arena);
    fl_inference_free(seen);
    return kept;
}

fl_result *fl_exact_schema(fl_stream *const *streams, size_t count, fl_job *job, fl_error *err)
{
    fl_key key = fl_key_of(FL_STR("exact"));
    for (size_t i = 0; i < count; i++)
        key = fl_key_join(key, fl_stream_key(streams[i]));
    return fl_cache_get(fl_stream_cache(streams[0]), &fl_type_result, key, infer,
                        &(inferring){streams, count, job}, err);
}
