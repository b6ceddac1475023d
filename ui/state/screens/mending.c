#include "ui/state/screens/mending.h"

static bool run_tag_names(const ui_run *run, void *result, fl_error *err)
{
    ui_tag_names_result *out = result;
    const ui_tag_names_args *args = run->question.args;
    fl_stream *rows = fl_pipeline_steps(run->pipeline, FL_ALL_STEPS, err);
    return rows && fl_list_tag_names(rows, fl_cstr(args->path), args->are_spans, run->job,
                                     &out->base.arena, &out->names, err);
}

const ui_query_type ui_tag_names_query = {
    sizeof(ui_tag_names_result), run_tag_names, .is_quick = true,
    UI_ARGS(tag_names, UI_ARG(tag_names, path), UI_ARG(tag_names, are_spans)), .scans = true};

ui_subject ui_mended_subject(const ui_mending_state *state, const ui_session *session)
{
    ui_subject subject = ui_subject_at_hand(session);
    subject.path = fl_cstr(state->path);
    const fl_example *example = fl_example_at(&subject.examples, subject.path);
    subject.examples =
        fl_example_is_labelled(example) ? (fl_examples){{*example}, 1} : (fl_examples){0};
    return subject;
}

fl_value ui_mended_kinds(const ui_mending_state *state)
{
    const ui_tag_names_result *result = ui_latest(&state->names);
    return result ? result->names.kinds : fl_list(NULL, 0);
}
