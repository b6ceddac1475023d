#include "inspect/steps.h"

#include "pipeline/catalog.h"
#include "stream/pass.h"

static bool is_step(const fl_section *step, const fl_option *option)
{
    return !step->off && fl_section_get(step, option);
}

/* How many steps must be read for their failures to show, or 0. Counting does not run --set, which
 * gives a row for each. A reordering at the end changes no outcome, and is costly to read. */
static size_t steps_to_read(const fl_recipe *recipe, size_t steps)
{
    steps = FL_MIN(steps, fl_recipe_step_count(recipe));
    while (steps > 0 && (is_step(fl_recipe_step(recipe, steps - 1), FL_OPT(sort, sort)) ||
                         is_step(fl_recipe_step(recipe, steps - 1), FL_STEP_OPT(shuffle))))
        steps--;
    for (size_t i = 0; i < steps; i++)
        if (is_step(fl_recipe_step(recipe, i), FL_STEP_OPT(set)))
            return steps;
    return 0;
}

static bool has_reason(const fl_row_counts *counts, const char *reason)
{
    for (size_t i = 0; i < counts->lines.count; i++)
        if (strcmp(counts->lines.items[i].reason, reason) == 0)
            return true;
    return false;
}

static void add_note(fl_stream *rows, fl_stream *source, fl_buf *note)
{
    fl_row_counts counts = {0}, of_source = {0};
    fl_stream_row_counts(rows, NULL, &counts);
    fl_stream_row_counts(source, NULL, &of_source);
    size_t count = 0;
    for (size_t i = 0; i < counts.lines.count; i++)
        if (counts.lines.items[i].outcome == FL_NOTED &&
            !has_reason(&of_source, counts.lines.items[i].reason))
            counts.lines.items[count++] = counts.lines.items[i];
    /* Several share one line, so they name no rows. */
    for (size_t i = 0; i < count; i++) {
        counts.lines.items[i].example_count *= count == 1;
        fl_buf_text(note, i ? "; " : "");
        fl_row_count_describe(&counts.lines.items[i], note);
    }
    fl_row_counts_free(&counts);
    fl_row_counts_free(&of_source);
}

bool fl_try_steps(fl_pipeline *pipeline, size_t steps, uint64_t *count, fl_buf *note, fl_error *err)
{
    fl_job *job = fl_pipeline_job(pipeline);
    fl_stream *rows = fl_pipeline_steps(pipeline, steps, err),
              *source = rows ? fl_pipeline_steps(pipeline, 0, err) : NULL;
    if (!source || !fl_stream_count(rows, job, count, err))
        return false;
    if (note)
        add_note(rows, source, note);
    if ((steps = steps_to_read(fl_pipeline_recipe(pipeline), steps)) == 0)
        return true;
    rows = fl_pipeline_steps(pipeline, steps, err);
    return rows &&
           fl_pass_run(rows, &(fl_pass){"trying the steps", .reads = FL_ALL_FIELDS}, job, err);
}
