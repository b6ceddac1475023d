#include "inspect/previews/left_out_rows.h"

#include "stream/accounting/left_out.h"

typedef struct {
    size_t most;
    fl_arena *arena;
    fl_rows_left_out *out;
} collecting;

static void put_row(const fl_left_row *left, fl_buf *out)
{
    fl_put_word(out, left->row->number);
    fl_put_value(out, left->row->value);
    fl_put_value(out, fl_text(fl_cstr(left->problem ? left->problem : left->reason)));
}

/* It stops the reading once there are more than were asked for. */
static bool take_rows(void *context, fl_str bytes, fl_error *err)
{
    collecting *c = context;
    fl_arena scratch = {0};
    while (bytes.len > 0 && !(c->out->has_more = c->out->rows.count == c->most)) {
        uint64_t number = fl_take_word(&bytes);
        fl_value value = fl_take_value(&bytes, &scratch), reason = fl_take_value(&bytes, &scratch);
        fl_row_left_out row = {number, fl_value_copy(&value, c->arena),
                               fl_arena_str(c->arena, fl_value_str(&reason))};
        FL_ARENA_PUSH(c->arena, c->out->rows, row);
    }
    fl_arena_free(&scratch);
    return !c->out->has_more || fl_fail(err, FL_CANCELLED, "there are enough rows");
}

bool fl_rows_left_out_by(fl_pipeline *pipeline, size_t step, size_t most, fl_arena *arena,
                         fl_rows_left_out *out, fl_error *err)
{
    fl_stream *before = fl_pipeline_steps(pipeline, step, err),
              *after = before ? fl_pipeline_steps(pipeline, step + 1, err) : NULL;
    fl_left_out_reader reader = {&(collecting){most, arena, out}, put_row, take_rows,
                                 fl_pipeline_job(pipeline)};
    *out =
        (fl_rows_left_out){.schema = after ? fl_type_copy(fl_stream_schema(before), arena) : NULL};
    return after && (fl_read_left_out(after, before, &reader, err) || out->has_more);
}
