/* A libFuzzer harness for every parser of ours. $FUZZ_TARGET names the one to run. */
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>
#include <zlib.h>

#include "base/str.h"
#include "base/utf8.h"
#include "dataset/dataset.h"
#include "export/export.h"
#include "formats/csv/to_json.h"
#include "formats/features.h"
#include "formats/reader.h"
#include "io/child.h"
#include "io/decoder.h"
#include "io/file.h"
#include "io/partial_file.h"
#include "io/staging.h"
#include "patch/edits.h"
#include "pipeline/catalog.h"
#include "recipe/recipe.h"
#include "recipe/recipe_file.h"
#include "rows.h"
#include "servers.h"
#include "split/categories.h"
#include "tabular/encoder.h"
#include "tabular/encoder_file.h"
#include "template/dialects/prompt_file.h"
#include "template/evaluation/literal.h"
#include "template/evaluation/request.h"
#include "template/template.h"
#include "tokenize/encoder.h"
#include "tokenize/models/decoder.h"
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

static void read_source(fl_source *source)
{
    bool settles = source && (!strcmp(target, "parquet") || !strcmp(target, "arrow") ||
                              fl_source_infer_schema(source, NULL, &err));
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
}

static void read_dataset(const char *path, fl_read_options read)
{
    fl_job *job = fl_job_new(1);
    fl_dataset *dataset = fl_dataset_open(&(fl_dataset_options){&path, 1, .read = read}, job, &err);
    for (size_t i = 0; dataset && i < fl_dataset_split_count(dataset); i++)
        read_source(fl_dataset_source(dataset, i, job, &err));
    if (dataset)
        fl_dataset_close(dataset);
    fl_job_free(job);
}

/* The length chooses among the flags that change how a format is parsed. */
static void read_rows(fl_str bytes)
{
    static const fl_read_options flags[] = {
        {0},
        {.doc_field = "doc", .keep_linebreaks = true},
        {.json_key = "data", .sample_by = FL_BY_PARAGRAPH},
        {.json_key = "a.b", .hash_lines = "comments", .sample_by = FL_BY_DOCUMENT},
        {.orient = "records", .hash_lines = "tokens", .cells = {.decimal = ",", .trim = true}},
        {.orient = "columns", .cells = {.thousands = ",", .skip_rows = 1}},
        {.orient = "index", .no_header = true},
        {.orient = "values", .no_infer = true},
    };
    read_dataset(as_file(bytes), flags[0]);
    if (strcmp(target, "parquet") != 0 && strcmp(target, "arrow") != 0)
        read_dataset(as_file(bytes), flags[1 + bytes.len % (FL_COUNT(flags) - 1)]);
}

static void put(fl_buf *out, uint64_t number, size_t size)
{
    for (size_t i = 0; i < size; i++)
        fl_buf_char(out, (char)(i < sizeof number ? number >> 8 * i : 0));
}

/* The bytes are names and contents in turn, with a zero after each. They are zipped here, since a
 * changed archive fails its checksums before any XML is parsed. */
static void read_workbook(fl_str bytes)
{
    fl_buf zip = {0}, directory = {0};
    size_t count = 0;
    for (fl_str name, content;
         fl_str_next(&bytes, '\0', &name) && fl_str_next(&bytes, '\0', &content); count++) {
        size_t start = zip.len;
        fl_buf_text(&zip, "PK\3\4");
        put(&zip, 10, 10); /* the version; no flags, method or time */
        put(&zip, crc32(0, (const Bytef *)content.ptr, (uInt)content.len), 4);
        put(&zip, content.len, 4);
        put(&zip, content.len, 4);
        put(&zip, name.len, 4);
        fl_buf_str(&directory, FL_STR("PK\1\2\12\0"));
        fl_buf_str(&directory, fl_str_from(fl_buf_view(&zip), start + 4));
        put(&directory, 0, 10);
        put(&directory, start, 4);
        fl_buf_str(&directory, name);
        fl_buf_str(&zip, name);
        fl_buf_str(&zip, content);
    }
    size_t members_size = zip.len;
    fl_buf_str(&zip, fl_buf_view(&directory));
    fl_buf_str(&zip, FL_STR("PK\5\6\0\0\0\0"));
    put(&zip, count, 2);
    put(&zip, count, 2);
    put(&zip, directory.len, 4);
    put(&zip, members_size, 6);
    read_rows(fl_buf_view(&zip));
    fl_buf_free(&zip);
    fl_buf_free(&directory);
}

/* The bytes are the card of the seeds' folder. */
static void read_card(fl_str bytes)
{
    FILE *card = fopen("inputs/folder/README.md", "w");
    if (!card || fwrite(bytes.ptr, 1, bytes.len, card) < bytes.len || fclose(card) != 0)
        abort();
    read_dataset("inputs/folder", (fl_read_options){0});
}

static void read_ids(fl_str bytes)
{
    const char *type = bytes.len % 4 ? "input_ids=uint16" : "input_ids=uint32";
    read_dataset(as_file(bytes), (fl_read_options){.format = "bin",
                                                   .delimiter = bytes.len % 3 ? "3" : NULL,
                                                   .cells.types = {.items = &type, .count = 1}});
}

/* The bytes are the index of the seeds' ids. */
static void read_index(fl_str bytes)
{
    FILE *index = fopen("inputs/ids.idx", "w");
    if (!index || fwrite(bytes.ptr, 1, bytes.len, index) < bytes.len || fclose(index) != 0)
        abort();
    read_dataset("inputs/ids.bin", (fl_read_options){.format = "megatron"});
}

/* False if the stream is damaged, or gives more than is worth comparing. */
static bool unpack(fl_str bytes, size_t piece, fl_buf *out)
{
    fl_decoder *decoder = fl_decoder_for(bytes);
    bool ok = decoder, moves = true;
    while (ok && moves) {
        fl_str in = {bytes.ptr, FL_MIN(bytes.len, piece)};
        size_t offered = in.len, made = out->len;
        ok = fl_decoder_run(decoder, &in, out, &err) && out->len < 1 << 20;
        bytes = fl_str_from(bytes, offered - in.len);
        moves = in.len < offered || out->len > made;
    }
    ok = ok && fl_decoder_finish(decoder, bytes.len, &err);
    fl_decoder_free(decoder);
    return ok;
}

/* How a stream arrives must not change what it gives. */
static void unpack_both_ways(fl_str bytes)
{
    fl_buf whole = {0}, pieces = {0};
    if (fl_check_packing(bytes, &err) && unpack(bytes, bytes.len, &whole) &&
        unpack(bytes, 7, &pieces) && !fl_str_eq(fl_buf_view(&whole), fl_buf_view(&pieces)))
        abort();
    fl_buf_free(&whole);
    fl_buf_free(&pieces);
}

static void render_row(fl_str source, fl_dialect dialect, const fl_value *row)
{
    /* A cancelled job stops a long render at its first look at the limits. */
    fl_job *job = fl_job_new(1);
    fl_job_cancel(job);
    fl_renderer *renderer = fl_renderer_new();
    fl_template *template = fl_template_compile(source, dialect, &err);
    fl_rendering rendering;
    if (template &&
        fl_render(renderer, template,
                  &(fl_render_input){row, .wants_substitutions = true, .job = job}, &rendering,
                  &err) &&
        !fl_utf8_valid(rendering.text))
        abort();
    fl_template_free(template);
    fl_renderer_free(renderer);
    fl_job_free(job);
}

static void render(fl_str bytes)
{
    fl_value row;
    if (fl_utf8_valid(bytes) &&
        fl_json_parse(
            FL_STR("{\"a\":\"Tea é "
                   "茶\",\"n\":3,\"x\":1.5,\"l\":[1,\"b\",null],\"m\":{\"k\":[{\"r\":true}]}}"),
            &arena, &row, NULL, &err))
        render_row(bytes, bytes.len % 2 ? FL_JINJA_CHAT : FL_JINJA_PROMPT, &row);
}

/* The bytes are a pattern, and after a zero its replacement. */
static void match(fl_str bytes)
{
    fl_str pattern = FL_STR(""), replacement = FL_STR("");
    if (!fl_utf8_valid(bytes) || !fl_str_next(&bytes, '\0', &pattern))
        return;
    fl_str_next(&bytes, '\0', &replacement);
    fl_member members[] = {{.key = FL_STR("p"), .value = fl_text(pattern)},
                           {.key = FL_STR("r"), .value = fl_text(replacement)},
                           {.key = FL_STR("t"), .value = fl_text(FL_STR("Tea, ß 茶\n12 aab"))}};
    fl_value row = fl_map(members, FL_COUNT(members));
    render_row(FL_STR("{{ t is search(p) }}{{ t is match(p) }}{{ t | regex_findall(p) }}"
                      "{{ t | regex_replace(p, r) }}"),
               FL_JINJA_PROMPT, &row);
}

/* Whatever the tokens are, their text is UTF-8. */
static void decode(const fl_tokenizer *tokenizer)
{
    fl_value ids[64];
    size_t count = FL_MIN(fl_tokenizer_about(tokenizer)->id_count, FL_COUNT(ids));
    for (size_t i = 0; i < count; i++)
        ids[i] = fl_int((int64_t)i);
    fl_value list = fl_list(ids, count);
    fl_id_decoder decoder = fl_id_decoder_of(tokenizer);
    fl_buf text = {0};
    if (!fl_decode_ids(&decoder, &list, &text, &err) || !fl_utf8_valid(fl_buf_view(&text)))
        abort();
    fl_buf_free(&text);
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
        fl_cut_windows(tokenizer, &tokens, &tokens, &(fl_window_options){.max_length = 20},
                       &windows, &err))
        fl_window_tokens(&windows, 0, &window);
    free(tokens.items);
    free(window.items);
    decode(tokenizer);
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
    fl_categories *column = fl_categories_new();
    uint32_t row;
    FL_PUSH(column->ids, column->distinct++);
    FL_PUSH(column->values, fl_text(bytes));
    fl_categories_unref(fl_categories_times(column, 0, &row, &err));
    fl_categories_unref(column);
    fl_command_words(fl_arena_str(&arena, bytes).ptr, &arena);
}

/* Runs a shard of the seeds' plan on these bytes as its saved passes. */
static void run_shard(fl_str bytes)
{
    fl_buf saved = {0};
    fl_buf_str(&saved, bytes);
    fl_cache *cache = fl_cache_new();
    fl_recipe *recipe = fl_recipe_load("inputs/plan/recipe.fieldlens", fl_stage_catalog, &err);
    if (!recipe || !fl_recipe_set(&recipe, FL_OPT(output, output), "shard", &err))
        abort();
    fl_export_report report = {0};
    fl_export_options options = {.shard = bytes.len % 2, .shard_count = 2};
    fl_job *job = fl_job_new(1);
    fl_pipeline *pipeline = fl_pipeline_open(cache, recipe, job, false);
    if (fl_cache_load(cache, &saved, &err) && fl_export(pipeline, options, &report, &err))
        fl_folder_remove("shard");
    fl_export_report_free(&report);
    fl_pipeline_close(pipeline);
    fl_job_free(job);
    fl_recipe_unref(recipe);
    fl_cache_free(cache);
}

static bool copy_block(void *context, fl_str block, fl_error *failure)
{
    (void)context, (void)failure;
    fl_arena_str(&arena, block); /* so that ASan checks every byte */
    return true;
}

/* The bytes are what a shard has saved in a round. */
static void read_partial(fl_str bytes)
{
    fl_partial_reader *reader = fl_partial_open(as_file(bytes), &err);
    fl_job *job = fl_job_new(1);
    for (size_t section = 0; reader && section < 3; section++)
        if (!fl_partial_read_section(reader, section, copy_block, NULL, job, &err) &&
            err.status != FL_BAD_INPUT)
            abort();
    fl_job_free(job);
    fl_partial_reader_close(reader);
}

/* A line that is written again must read as a line. */
static void rewrite_line(const fl_patch_line *line)
{
    fl_buf text = {0};
    fl_value value;
    fl_patch_line_write(line, &text);
    if (!fl_json_parse(fl_arena_take(&arena, &text), &arena, &value, NULL, &err) ||
        !fl_patch_line_read(&value, &(fl_patch_line){0}, &err))
        abort();
}

/* Applies every line to one row, whichever it names. */
static void apply_patch(fl_str bytes)
{
    static const char sample[] = "{\"id\":1,\"a.b\":null,\"m\":[{\"t\":\"x\"},[1,2],{}],\"c\":0}";
    const fl_schema *schema = fl_type_struct(&(fl_field){FL_STR("m"), &fl_type_mixed}, 1, &arena);
    fl_patch *patch = fl_patch_load(as_file(bytes), &err);
    fl_value row;
    FL_VEC(fl_placed_line) placed = {0};
    if (!fl_json_parse(fl_cstr(sample), &arena, &row, NULL, &err))
        abort();
    for (size_t i = 0; patch && i < patch->lines.count; i++) {
        rewrite_line(&patch->lines.items[i]);
        if (fl_check_was(&patch->lines.items[i], schema, &row, &arena, &err))
            FL_ARENA_PUSH(&arena, placed, (fl_placed_line){0, &patch->lines.items[i]});
    }
    fl_edits edits = {placed.items, placed.count};
    fl_buf digest = {0};
    fl_edited_schema(edits, schema, &arena);
    if (fl_edits_set(edits, schema, &row, &arena, &err) &&
        fl_edits_remove(edits, &row, &arena, &err))
        fl_write_digest(&row, &digest);
    fl_buf_free(&digest);
    fl_patch_free(patch);
}

static void ask(const fl_eval_task *task, fl_asking asking)
{
    fl_request request;
    asking.task = task;
    if (fl_row_has_contexts(&asking, &asking.has_contexts, &err) &&
        fl_make_request(&asking, &(fl_task_shot){*asking.input.row, 0}, 1, &request, &err) &&
        !fl_utf8_valid(request.text))
        abort();
}

/* The text is read as a task, as Jinja and as a literal. After a zero comes the file `b`. */
static void include_files(fl_str bytes)
{
    const fl_field fields[] = {{FL_STR("a"), &fl_type_mixed},
                               {FL_STR("n"), &fl_type_mixed},
                               {FL_STR("l"), &fl_type_mixed}};
    fl_value row, literal;
    fl_str first = FL_STR("");
    fl_includes includes;
    if (!fl_utf8_valid(bytes) || !fl_includes_open(NULL, NULL, &includes, &err) ||
        !fl_json_parse(FL_STR("{\"a\":\"<b>Tea</b> www.é.com\",\"n\":1,\"l\":[\"x\",\"y\"]}"),
                       &arena, &row, NULL, &err))
        return;
    fl_str_next(&bytes, '\0', &first);
    fl_includes_put(&includes, "b", fl_arena_str(&arena, bytes).ptr);
    fl_parse_literal(first, &arena, &literal);
    fl_job *job = fl_job_new(1);
    fl_job_cancel(job);
    fl_asking asking = {.renderer = fl_renderer_new(),
                        {&row, .schema = fl_type_struct(fields, FL_COUNT(fields), &arena),
                         .wants_substitutions = true, .job = job},
                        &arena};
    fl_eval_task task;
    if (fl_eval_task_load(first, &includes, &task, &err))
        ask(&task, asking);
    fl_eval_task_free(&task);
    fl_template *template = fl_template_compile_among(first, &includes, &err);
    fl_rendering made;
    if (template && fl_render(asking.renderer, template, &asking.input, &made, &err) &&
        !fl_utf8_valid(made.text))
        abort();
    fl_template_free(template);
    fl_renderer_free(asking.renderer);
    fl_job_free(job);
    fl_includes_free(&includes);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const struct {
        const char *name;
        void (*run)(fl_str bytes);
    } targets[] = {
        {"jinja", render},
        {"task", include_files},
        {"regex", match},
        {"tokenizer.json", tokenize},
        {"model", tokenize},
        {"settings", read_settings},
        {"passes", run_shard},
        {"partial", read_partial},
        {"xlsx", read_workbook},
        {"card", read_card},
        {"bin", read_ids},
        {"megatron", read_index},
        {"patch", apply_patch},
        {"remote", list_remote},
        {"codecs", unpack_both_ways},
        {"chat", apply_chat},
        {"example", find_examples},
    };
    void (*run)(fl_str bytes) = read_rows; /* any other target is a format's extension */
    target = fl_cstr(getenv("FUZZ_TARGET")).ptr;
    for (size_t i = 0; i < FL_COUNT(targets); i++)
        if (strcmp(target, targets[i].name) == 0)
            run = targets[i].run;
    run((fl_str){(const char *)data, size});
    fl_arena_free(&arena);
    return 0;
}
