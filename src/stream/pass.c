#include "stream/pass.h"

#include <stdlib.h>

#include "value/infer.h"

static void *open_buffer(void *context)
{
    (void)context;
    return FL_NEW(fl_buf);
}

static bool add_row(void *context, void *part, const fl_row *row, fl_arena *arena, fl_error *err)
{
    const fl_byte_pass *collector = context;
    return collector->add(collector->context, row, arena, part, err);
}

static bool take_buffer(void *context, void *part, bool *enough, fl_error *err)
{
    (void)enough;
    const fl_byte_pass *collector = context;
    fl_str bytes = fl_buf_view(part);
    ((fl_buf *)part)->len = 0;
    return collector->take(collector->context, bytes, err);
}

static void close_buffer(void *context, void *part)
{
    (void)context;
    fl_buf_free(part);
    free(part);
}

bool fl_byte_pass_run(fl_stream *stream, const fl_byte_pass *collector, fl_job *job, fl_error *err)
{
    return fl_pass_run(stream,
                       &(fl_pass){collector->activity, collector->fields, (void *)collector,
                                  .open_partial = open_buffer, add_row, take_buffer, close_buffer},
                       job, err);
}

void fl_put_value(fl_buf *out, fl_value value)
{
    fl_row_save(&(fl_row){.value = value}, out);
}

fl_value fl_take_value(fl_str *bytes, fl_arena *arena)
{
    return fl_row_load(bytes, arena).value;
}

static bool add_number(void *context, const fl_row *row, fl_arena *arena, fl_buf *out,
                       fl_error *err)
{
    (void)context, (void)arena, (void)err;
    fl_put_word(out, row->number);
    return true;
}

static bool keep_bytes(void *context, fl_str bytes, fl_error *err)
{
    (void)err;
    fl_buf_str(context, bytes);
    return true;
}

uint64_t *fl_source_numbers(fl_stream *stream, fl_job *job, fl_error *err)
{
    fl_buf numbers = {0};
    if (fl_byte_pass_run(stream,
                         &(fl_byte_pass){"numbering", .context = &numbers, add_number, keep_bytes},
                         job, err))
        return (void *)fl_buf_take(&numbers);
    fl_buf_free(&numbers);
    return NULL;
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

static bool observe(void *context, void *part, const fl_row *row, fl_arena *arena, fl_error *err)
{
    (void)context, (void)arena, (void)err;
    fl_inference_observe(part, &row->value);
    return true;
}

static bool join_inferences(void *context, void *part, bool *enough, fl_error *err)
{
    (void)enough, (void)err;
    fl_inference_merge(context, part);
    return true;
}

static void close_inference(void *context, void *part)
{
    (void)context;
    fl_inference_free(part);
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
    fl_field_finder stored = {.schema =
                                  fl_source_stores_types(source) ? fl_source_schema(source) : NULL};
    bool may = false;
    for (size_t i = 0; !may && i < schema->field_count; i++)
        may = fl_type_holds(schema->fields[i].type, FL_TYPE_STRUCT) &&
              fl_finder_field(&stored, schema->fields[i].name, i) != schema->fields[i].type;
    fl_finder_free(&stored);
    return may;
}

bool fl_schema_is_known(fl_stream *const *streams, size_t count)
{
    const fl_schema *declared = fl_stream_schema(streams[0]);
    for (size_t i = 0; i < count; i++)
        if (!fl_stream_schema_is_exact(streams[i]) ||
            !same_shape(declared, fl_stream_schema(streams[i])) ||
            fl_type_has(fl_stream_schema(streams[i]), is_open) || may_lack_keys(streams[i]))
            return false;
    return true;
}

const fl_schema *fl_exact_schema(fl_stream *const *streams, size_t count, fl_job *job,
                                 fl_arena *arena, fl_error *err)
{
    const fl_schema *declared = fl_stream_schema(streams[0]);
    if (fl_schema_is_known(streams, count))
        return declared;
    bool ok = true;
    fl_inference *seen = fl_inference_new();
    for (size_t i = 0; ok && i < count; i++)
        ok = fl_pass_run(streams[i],
                         &(fl_pass){"finding types", FL_ALL_FIELDS, seen,
                                    .open_partial = open_inference, observe, join_inferences,
                                    close_inference},
                         job, err);
    const fl_schema *schema = ok ? fl_inference_schema(seen, declared, arena) : NULL;
    fl_inference_free(seen);
    return schema;
}
