#include "ui/state/queries/previews.h"

#include "stage/model/chat_model.h"
#include "tabular/encoder_file.h"

/* A row that cannot be read fails with its problem. */
static const fl_row *asked_row(const ui_run *run, fl_stream **rows, fl_error *err)
{
    const ui_row_args *args = run->question.args;
    const fl_page_row *row = &args->page->rows[args->index];
    *rows = args->page->all;
    if (row->problem)
        fl_error_set(err, FL_BAD_INPUT, "%s", row->problem);
    return row->problem ? NULL : &row->row;
}

static bool run_prompt(const ui_run *run, void *result, fl_error *err)
{
    ui_prompt_result *out = result;
    fl_stream *rows;
    const fl_row *row = asked_row(run, &rows, err);
    return row && fl_preview_prompt(run->pipeline, rows, row, &out->base.arena, &out->preview, err);
}

static bool run_chat_names(const ui_run *run, void *result, fl_error *err)
{
    ui_chat_names_result *out = result;
    const fl_recipe *recipe = run->question.recipe;
    return fl_recipe_chat_names(recipe, run->job, &out->base.arena, &out->names, err) &&
           (fl_recipe_chat_variables(recipe, run->job, &out->base.arena, &out->variables, err) ||
            out->names.count > 0);
}

static bool run_tokens(const ui_run *run, void *result, fl_error *err)
{
    ui_tokens_result *out = result;
    const ui_tokens_args *args = run->question.args;
    fl_stream *rows;
    const fl_row *row = asked_row(run, &rows, err);
    bool ok = row && fl_map_tokens(run->pipeline, rows, row, args->window, &out->base.arena,
                                   &out->map, err);
    if (ok && args->makes_text)
        out->text = ui_token_text_make(&out->map, args->form, &out->base.arena);
    return ok;
}

static bool run_output(const ui_run *run, void *result, fl_error *err)
{
    ui_output_result *out = result;
    const ui_output_args *args = run->question.args;
    return fl_read_output_row(run->pipeline, args->index, &out->base.arena, &out->row, err);
}

/* It goes through its saved form, which outlives the stage. */
static bool run_encoder(const ui_run *run, void *result, fl_error *err)
{
    fl_stream *rows = fl_pipeline_steps(run->pipeline, FL_ALL_STEPS, err),
              *encoded = rows
                             ? fl_pipeline_apply(run->pipeline, rows, -1, FL_ENCODE, FL_ENCODE, err)
                             : NULL;
    bool ok = encoded && fl_encoder_parse(fl_stream_fitted(encoded)->text,
                                          &((ui_encoder_result *)result)->encoder, err);
    fl_stream_unref(encoded);
    return ok;
}

static void release_encoder(void *result)
{
    fl_encoder_free(&((ui_encoder_result *)result)->encoder);
}

static bool run_encoded(const ui_run *run, void *result, fl_error *err)
{
    ui_encoded_result *out = result;
    const ui_encoder_result *fitted = ((const ui_encoded_args *)run->question.args)->fitted;
    fl_stream *rows;
    const fl_row *row = asked_row(run, &rows, err);
    if (!row)
        return false;
    fl_buf scratch = {0};
    out->row = fl_value_copy(&row->value, &out->base.arena);
    bool ok = fl_encode_table_row(&fitted->encoder, &row->value, &scratch, &out->base.arena,
                                  &out->encoded, err);
    fl_buf_free(&scratch);
    return ok;
}

const ui_query_type ui_prompt_query = {sizeof(ui_prompt_result), run_prompt, .is_quick = true,
                                       UI_ARGS(prompt, UI_ROW_ARGS(prompt))};
const ui_query_type ui_chat_names_query = {sizeof(ui_chat_names_result), .run = run_chat_names};
const ui_query_type ui_tokens_query = {sizeof(ui_tokens_result), run_tokens, .is_quick = true,
                                       UI_ARGS(tokens, UI_ROW_ARGS(tokens), UI_ARG(tokens, window),
                                               UI_ARG(tokens, makes_text), UI_ARG(tokens, form))};
const ui_query_type ui_output_query = {sizeof(ui_output_result), run_output, .is_quick = true,
                                       UI_ARGS(output, UI_ARG(output, index)), .scans = true};
const ui_query_type ui_encoder_query = {sizeof(ui_encoder_result), run_encoder,
                                        .release = release_encoder, .scans = true};
const ui_query_type ui_encoded_query = {
    sizeof(ui_encoded_result), run_encoded, .is_quick = true,
    UI_ARGS(encoded, UI_ROW_ARGS(encoded), UI_INPUT(encoded, fitted)), .scans = true};
