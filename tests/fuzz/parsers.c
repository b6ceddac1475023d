/* A libFuzzer harness for every parser of ours. $FUZZ_TARGET names the one to run. */
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/str.h"
#include "base/utf8.h"
#include "dataset/source.h"
#include "formats/csv/to_json.h"
#include "formats/features.h"
#include "formats/reader.h"
#include "io/child.h"
#include "io/file.h"
#include "io/staging.h"
#include "pipeline/catalog.h"
#include "pipeline/export.h"
#include "recipe/recipe.h"
#include "recipe/recipe_file.h"
#include "split/column.h"
#include "tabular/encoder.h"
#include "tabular/encoder_file.h"
#include "template/dialects/prompt_file.h"
#include "template/template.h"
#include "tokenize/encoder.h"
#include "tokenize/tokenizer.h"
#include "tokenize/windows.h"
#include "value/json.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static fl_arena arena;
static fl_error err;
static const char *target;

/* A file with these bytes, whose name ends in the target's. */
static const char *as_file(fl_str bytes)
{
    static char path[256];
    static int descriptor = -1;
    if (descriptor < 0) {
        char own[64];
        descriptor = memfd_create("input", 0);
        snprintf(own, sizeof own, "/proc/self/fd/%d", descriptor);
        snprintf(path, sizeof path, "input-%d.%s", getpid(), target);
        if (symlink(own, path) != 0)
            abort();
    }
    if (ftruncate(descriptor, 0) != 0 || pwrite(descriptor, bytes.ptr, bytes.len, 0) < 0)
        abort();
    return path;
}

/* A record's cells must print as its values do. */
static void print_row(const fl_row *row, fl_buf *text)
{
    fl_json_write(&row->value, text);
    if (!row->cells)
        return;
    fl_cells_printer printer = {0};
    size_t len = text->len;
    fl_cells_to_json(&printer, row->cells, text);
    if (!fl_str_eq((fl_str){text->data, len}, fl_str_from(fl_buf_view(text), len)))
        abort();
    fl_cells_printer_free(&printer);
}

static void read_rows(fl_str bytes)
{
    const char *path = as_file(bytes);
    fl_read_options options = {0};
    fl_source *source = fl_source_open(&path, 1, &options, NULL, NULL, &err);
    bool settles = source && (!strcmp(target, "parquet") || !strcmp(target, "arrow") ||
                              fl_source_survey(source, NULL, &err));
    fl_cursor *cursor =
        settles ? fl_cursor_open(source, (fl_projection){.all = true, .or_written = FL_AS_CELLS})
                : NULL;
    fl_buf text = {0};
    bool found = true;
    /* Forwards, then in leaps, so that seeking is tried too. */
    for (uint64_t i = 0; cursor && i < 48; i++, text.len = 0) {
        fl_row row;
        fl_arena_reset(&arena);
        if (fl_cursor_read(cursor, i < 40 ? i : i * 37 % 101, &arena, &row, &found, &err))
            print_row(&row, &text);
        else if (err.status != FL_BAD_ROW)
            break;
    }
    fl_buf_free(&text);
    fl_cursor_close(cursor);
    fl_source_close(source);
}

static void render(fl_str bytes)
{
    fl_value row;
    if (!fl_utf8_valid(bytes) ||
        !fl_json_parse(
            FL_STR("{\"a\":\"Tea é "
                   "茶\",\"n\":3,\"x\":1.5,\"l\":[1,\"b\",null],\"m\":{\"k\":[{\"r\":true}]}}"),
            &arena, &row, NULL, &err))
        return;
    /* A cancelled job stops a long render at its first look at the limits. */
    fl_job *job = fl_job_new(1);
    fl_job_cancel(job);
    fl_renderer *renderer = fl_renderer_new();
    fl_template *template =
        fl_template_compile(bytes, bytes.len % 2 ? FL_JINJA_CHAT : FL_JINJA_PROMPT, &err);
    fl_rendering rendering;
    if (template &&
        fl_render(renderer, template,
                  &(fl_render_input){&row, .wants_substitutions = true, .job = job}, &rendering,
                  &err) &&
        !fl_utf8_valid(rendering.text))
        abort();
    fl_template_free(template);
    fl_renderer_free(renderer);
    fl_job_free(job);
}

static void tokenize(fl_str bytes)
{
    fl_tokenizer *tokenizer =
        fl_tokenizer_load(&(fl_tokenizer_options){as_file(bytes), .segmenter = "none"}, NULL, &err);
    if (!tokenizer)
        return;
    fl_text_encoder *encoder = fl_text_encoder_new(tokenizer);
    fl_tokens tokens = {0}, window = {0};
    fl_windows windows;
    if (fl_encode_text(encoder, FL_STR(" The Tea's  café, 茶 [SEP] 12\n<s>ﬁ🙂"), &tokens,
                       &err) &&
        fl_plan_windows(tokenizer, &tokens, &tokens, &(fl_window_options){.max_length = 20},
                        &windows, &err))
        fl_window_tokens(&windows, 0, &window);
    free(tokens.items);
    free(window.items);
    fl_text_encoder_free(encoder);
    fl_tokenizer_unref(tokenizer);
}

/* The small files and texts: each parser gets the same bytes. */
static void read_settings(fl_str bytes)
{
    fl_recipe_unref(fl_recipe_load(as_file(bytes), fl_stage_catalog, &err));
    fl_features_parse(bytes, &arena);
    if (!fl_utf8_valid(bytes))
        return;
    fl_table_encoder encoder = {0};
    if (fl_encoder_parse(bytes, &encoder, &err))
        fl_decoded_schema(&encoder, &arena);
    fl_encoder_free(&encoder);
    fl_buf text = {0};
    fl_prompt_file *prompts = fl_prompt_file_parse(bytes, "templates", &err);
    if (prompts)
        fl_prompt_file_write(prompts, &text);
    fl_prompt_file_free(prompts);
    fl_buf_free(&text);
    cJSON *card = fl_document_parse_yaml(bytes, "card", &err);
    fl_features_of_card(card, &arena);
    cJSON_Delete(card);
    fl_selection rows;
    if (fl_selection_parse(bytes, 100, &rows, &err))
        fl_selection_free(&rows);
    fl_column *column = fl_column_new();
    uint32_t row;
    FL_PUSH(column->ids, column->distinct++);
    FL_PUSH(column->values, fl_text(bytes));
    fl_column_unref(fl_column_times(column, 0, &row, &err));
    fl_column_unref(column);
    fl_command_words(fl_arena_str(&arena, bytes).ptr, &arena);
}

/* Runs a shard of the seeds' plan on these bytes as its groundwork. */
static void run_shard(fl_str bytes)
{
    fl_buf packed = {0};
    fl_buf_str(&packed, bytes);
    fl_workspace *workspace = fl_workspace_new();
    fl_workspace_set_groundwork(workspace, fl_groundwork_open(&packed, &err));
    fl_recipe *recipe = fl_recipe_load("inputs/plan/recipe.fieldlens", fl_stage_catalog, &err);
    if (!recipe || !fl_recipe_set(&recipe, "output", "shard", &err))
        abort();
    fl_export_report report = {0};
    fl_job *job = fl_job_new(1);
    if (fl_workspace_groundwork(workspace) &&
        fl_export(&(fl_request){workspace, recipe, job, .shard = bytes.len % 2, .shard_count = 2},
                  false, &report, &err))
        fl_folder_remove("shard");
    fl_export_report_free(&report);
    fl_job_free(job);
    fl_recipe_unref(recipe);
    fl_workspace_free(workspace);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    fl_str bytes = {(const char *)data, size};
    target = fl_cstr(getenv("FUZZ_TARGET")).ptr;
    if (strcmp(target, "jinja") == 0)
        render(bytes);
    else if (strcmp(target, "tokenizer.json") == 0 || strcmp(target, "model") == 0)
        tokenize(bytes);
    else if (strcmp(target, "settings") == 0)
        read_settings(bytes);
    else if (strcmp(target, "groundwork") == 0)
        run_shard(bytes);
    else
        read_rows(bytes);
    fl_arena_free(&arena);
    return 0;
}
