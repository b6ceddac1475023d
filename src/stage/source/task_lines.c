#include "stage/source/task_lines.h"

typedef struct {
    const fl_task *task;
    const fl_schema *schema;
} task_lines;

static bool read_line(const void *state, void *local, const fl_row *row, fl_emitter *out,
                      fl_error *err)
{
    (void)local;
    const task_lines *lines = state;
    fl_row example = fl_row_with(row, fl_null());
    const char *skipped;
    if (!fl_task_example(lines->task, lines->schema, fl_value_str(&row->value.members->value),
                         row->line, out->arena, &example.value, &skipped, err))
        return false;
    if (skipped)
        fl_count_row(out->counts, FL_LEFT_OUT, skipped, row->number);
    return skipped || fl_emit(out, &example, err);
}

bool fl_bind_task_lines(fl_binding *binding, const fl_task *task, fl_error *err)
{
    static const fl_map_ops ops = {.map = read_line};
    task_lines *lines = FL_ARENA_NEW(binding->arena, task_lines);
    *lines = (task_lines){task, binding->out = fl_task_schema(task, binding->arena)};
    binding->reads = FL_ALL_FIELDS;
    binding->traits = FL_REPLACES_ROW | FL_FIXED_SCHEMA;
    uint64_t rows;
    return fl_bind_map(binding, &ops, lines, err) &&
           fl_stream_count_up_to(binding->input, 1, binding->job, &rows, err) &&
           (rows > 0 ||
            fl_fail(err, FL_BAD_INPUT, "%s has no examples of %s", task->file, task->task));
}
