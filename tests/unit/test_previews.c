/* What screens 3, 4 and 6 ask of src/inspect, against the file that an export writes, on random
 * pipelines. One cache serves all the screens' questions, as in a session, so a key that lacks
 * something gives a stale answer here. FIELDLENS_PIPELINES says how many to try. */
#include <stdlib.h>
#include <unistd.h>

#include "export/export.h"
#include "inspect/previews/output_row.h"
#include "inspect/previews/preview.h"
#include "inspect/previews/token_map.h"
#include "io/file.h"
#include "io/output.h"
#include "pipeline/catalog.h"
#include "tests/unit/unit.h"
#include "value/json.h"

#define FILES 5
#define FILE_ROWS 14

/* A | separates the words of a command line, and ¦ stands for a template's bar. */
#define PROMPT \
    "--template-text|{% if id % 11 %}{{ text }} {{ [1, 2] ¦ random }} ¦¦¦ {{ label }}{% endif %}"
#define TOKENS "--tokenizer|builtin"
static const char *const steps[] = {"",
                                    "--where|id % 3",
                                    "--where|id % 4",
                                    "--shuffle",
                                    "--sort|text",
                                    "--sample|50",
                                    "--head|40",
                                    "--explode|items",
                                    "--dedupe|text",
                                    "--class-label|label",
                                    "--set|text=text ~ ' box'"};
static const char *const splits[] = {"--seed|1", "--seed|2", "--test-size|0.3|--only|train",
                                     "--test-size|0.3|--only|test|--seed|3",
                                     "--test-size|0.4|--no-shuffle|--only|train"};
static const char *const models[] = {
    PROMPT,
    PROMPT "|--shots|1",
    PROMPT "|" TOKENS,
    PROMPT "|--causal|" TOKENS,
    "--jinja-text|{{ text }}!|" TOKENS,
    "--chat|chat.jinja|" TOKENS,
    "--chat|chat.jinja|--train-on|all|--max-length|9|" TOKENS,
    TOKENS "|--field|text",
    TOKENS "|--field|text|--no-special|--max-length|3",
    TOKENS "|--field|text|--max-length|6|--stride|1",
};
static const char *const batches[] = {"--batch-size|1", "--batch-size|4",
                                      "--batch-size|5|--pad|left", "--pack|16|--too-long|truncate",
                                      "--pack|24|--too-long|drop|--batch-size|2|--pad|right"};

static fl_error err;
static fl_arena arena;
static fl_job *job;
static fl_cache *session;

static void require(bool ok)
{
    if (!ok)
        fail_msg("%s", err.message);
}

static void write_sources(fl_random *random)
{
    static const char *const words[] = {"tent ", "arrived ", "early ", "good ", "unboxed "};
    fl_buf text = {0}, rows = {0};
    for (size_t id = 0; id < (size_t)FILES * FILE_ROWS; id++) {
        draw_text(random, words, FL_COUNT(words), 9, &text);
        fl_buf_printf(&rows,
                      "{\"id\":%zu,\"text\":\"%sok\",\"label\":\"%s\",\"items\":[%s],\"messages\":"
                      "[{\"role\":\"user\",\"content\":\"%s\"},{\"role\":\"%s\",\"content\":"
                      "\"fine\"}]}\n",
                      id, fl_buf_cstr(&text), id % 2 ? "pos" : "neg", id % 5 ? "1,2" : "",
                      fl_buf_cstr(&text), id % 9 ? "assistant" : "user");
        if ((id + 1) % FILE_ROWS == 0) {
            require(fl_file_write(fl_arena_format(&arena, "%zu.jsonl", id / FILE_ROWS),
                                  fl_buf_view(&rows), true, &err));
            rows.len = 0;
        }
    }
    require(fl_file_write(
        "chat.jinja", FL_STR("{% for m in messages %}{{ m.role }}: {{ m.content }}. {% endfor %}"),
        true, &err));
    fl_buf_free(&text);
    fl_buf_free(&rows);
}

static void add_flags(fl_recipe **recipe, const char *line)
{
    FL_VEC(char *) words = {0};
    for (fl_str rest = fl_cstr(line), word; *line && fl_str_next(&rest, '|', &word);) {
        fl_buf plain = {0};
        for (size_t i = 0; i < word.len; i++) {
            bool is_bar = fl_str_starts(fl_str_from(word, i), FL_STR("¦"));
            fl_buf_char(&plain, (char)(is_bar ? '|' : word.ptr[i]));
            i += is_bar;
        }
        FL_ARENA_PUSH(&arena, words, (char *)fl_arena_take(&arena, &plain).ptr);
    }
    FL_ARENA_PUSH(&arena, words, NULL);
    require(fl_recipe_add_flags(recipe, words.items, &err));
}

typedef FL_VEC(fl_value) values;

static values exported_with(fl_cache *cache, const fl_recipe *shown)
{
    fl_recipe *recipe = fl_recipe_ref(shown);
    add_flags(&recipe, "--output|out.jsonl");
    fl_pipeline *pipeline = fl_pipeline_open(cache, recipe, job, false);
    fl_export_report report = {0};
    fl_buf text = {0};
    require(fl_export(pipeline, (fl_export_options){.force = true}, &report, &err) &&
            fl_file_read("out.jsonl", &text, &err));
    values rows = {0};
    fl_value row;
    for (fl_str rest = fl_arena_take(&arena, &text), line;
         fl_str_next(&rest, '\n', &line) && line.len > 0;) {
        require(fl_json_parse(line, &arena, &row, NULL, &err));
        FL_ARENA_PUSH(&arena, rows, row);
    }
    fl_export_report_free(&report);
    fl_pipeline_close(pipeline);
    fl_recipe_unref(recipe);
    return rows;
}

/* As the command line does it, with a cache of its own. */
static values exported(const fl_recipe *recipe)
{
    fl_cache *cache = fl_cache_new();
    values rows = exported_with(cache, recipe);
    fl_cache_free(cache);
    return rows;
}

static fl_recipe *recipe_of(const char *flags)
{
    fl_recipe *recipe = fl_recipe_new(fl_stage_catalog);
    for (size_t i = 0; i < FILES; i++)
        add_flags(&recipe, fl_arena_format(&arena, "--input|%zu.jsonl", i));
    add_flags(&recipe, flags);
    return recipe;
}

static const char *json_of(const fl_value *value)
{
    fl_buf text = {0};
    fl_json_write(value, &text);
    return fl_arena_take(&arena, &text).ptr;
}

/* These two check the exported rows from `at` on that one row makes, and return their count. */

static size_t check_prompt(fl_pipeline *screen, fl_stream *rows, const fl_row *row, values written,
                           size_t at)
{
    fl_prompt_preview preview;
    require(fl_preview_prompt(screen, rows, row, &arena, &preview, &err));
    if (preview.made.result.dropped)
        return 0;
    assert_true(at < written.count);
    fl_value input = fl_text(preview.made.result.input);
    assert_string_equal(json_of(&input), json_of(&written.items[at].members->value));
    return 1;
}

static size_t check_tokens(fl_pipeline *screen, fl_stream *rows, const fl_row *row, values written,
                           size_t at)
{
    fl_prompt_preview preview;
    if (FL_HAS_STAGE(fl_pipeline_recipe(screen), template)) {
        require(fl_preview_prompt(screen, rows, row, &arena, &preview, &err));
        if (preview.made.result.dropped)
            return 0;
    }
    size_t count = 0;
    fl_token_map map = {.window_count = 1};
    for (size_t window = 0; window < map.window_count; window++) {
        require(fl_map_tokens(screen, rows, row, window, &arena, &map, &err));
        if (map.is_left_out)
            continue;
        assert_true(at + count < written.count);
        const fl_value *out = &written.items[at + count++],
                       *ids = fl_map_get(out, FL_STR("input_ids")),
                       *labels = fl_map_get(out, FL_STR("labels"));
        size_t kept = 0;
        for (size_t i = 0; i < map.tokens.count; i++) {
            const fl_mapped_token *token = &map.tokens.items[i];
            if (token->is_cut)
                continue;
            assert_true(kept < ids->len);
            assert_int_equal(token->token.id, ids->items[kept].integer);
            if (map.has_loss)
                assert_int_equal(token->is_trained, labels->items[kept].integer >= 0);
            kept++;
        }
        assert_int_equal(kept, ids->len);
    }
    return count;
}

static void check_each_row(const fl_recipe *recipe)
{
    values written = exported(recipe);
    fl_pipeline *screen = fl_pipeline_open(session, recipe, job, true);
    const fl_parts *parts = fl_pipeline_parts(screen, true, &err);
    require(parts);
    fl_stream *all = fl_pipeline_steps(screen, FL_ALL_STEPS, &err),
              *part = fl_part_stream(fl_first_wanted_part(parts));
    fl_page_row page[8];
    size_t got;
    require(fl_stream_page(part, 0, FL_COUNT(page), job, &arena, page, &got, &err));
    for (size_t i = 0, at = 0; i < got; i++)
        at += (FL_HAS_STAGE(recipe, tokenize) ? check_tokens : check_prompt)(
            screen, all, &page[i].row, written, at);
    fl_stream_unref(part);
    fl_pipeline_close(screen);
}

static void check_output_rows(const fl_recipe *recipe, fl_random *random)
{
    values written = exported(recipe);
    for (size_t i = 0; written.count > 0 && i < 3; i++) {
        fl_pipeline *screen = fl_pipeline_open(session, recipe, job, true);
        uint64_t index = i == 1 ? UINT64_MAX : fl_random_below(random, written.count);
        fl_output_row shown;
        require(fl_read_output_row(screen, index, &arena, &shown, &err));
        assert_int_equal(shown.index, FL_MIN(index, written.count - 1));
        assert_string_equal(json_of(&shown.value), json_of(&written.items[shown.index]));
        fl_pipeline_close(screen);
    }
}

#define DRAW(random, table) (table)[fl_random_below(random, FL_COUNT(table))]

static void check_export_from_session(const fl_recipe *recipe)
{
    values expected = exported(recipe), got = exported_with(session, recipe);
    assert_int_equal(got.count, expected.count);
    for (size_t i = 0; i < got.count; i++)
        assert_string_equal(json_of(&got.items[i]), json_of(&expected.items[i]));
}

TEST(the_screens_show_what_an_export_writes)
{
    const char *wanted = getenv("FIELDLENS_PIPELINES");
    fl_random random = {1};
    for (long left = wanted ? strtol(wanted, NULL, 10) : 100; left > 0; left--) {
        size_t first = fl_random_below(&random, FL_COUNT(steps)),
               second = fl_random_below(&random, FL_COUNT(steps));
        fl_recipe *recipe = recipe_of(steps[first]);
        add_flags(&recipe, steps[second == first ? 0 : second]);
        add_flags(&recipe, DRAW(&random, splits));
        add_flags(&recipe, DRAW(&random, models));
        check_each_row(recipe);
        if (FL_HAS_STAGE(recipe, tokenize) &&
            (!fl_recipe_get(recipe, FL_OPT(template, template_text)) ||
             FL_CONFIG(recipe, tokenize).causal))
            add_flags(&recipe, DRAW(&random, batches));
        check_output_rows(recipe, &random);
        check_export_from_session(recipe);
        fl_recipe_unref(recipe);
        fl_arena_free(&arena);
    }
}

/* Binds the steps as a screen does, and reads nothing more. */
static void glance_at(const char *flags)
{
    fl_recipe *recipe = recipe_of(flags);
    fl_pipeline *screen = fl_pipeline_open(session, recipe, job, true);
    require(fl_pipeline_parts(screen, true, &err));
    fl_pipeline_close(screen);
    fl_recipe_unref(recipe);
}

static void check_export_of(const char *flags)
{
    fl_recipe *recipe = recipe_of(flags);
    check_export_from_session(recipe);
    fl_recipe_unref(recipe);
}

TEST(a_result_may_stay_in_the_cache_when_the_counts_behind_it_have_gone)
{
    glance_at("--where|id % 6|--test-size|0.5");
    glance_at("--where|id % 7|--dedupe-near|text");
    for (int typed = 0; typed < 300; typed++)
        glance_at(fl_arena_format(&arena, "--where|id > %d", typed));
    check_export_of("--where|id % 6|--test-size|0.5|--only|test");
    check_export_of("--where|id % 7|--dedupe-near|text|--similarity|0.9");
}

TEST(an_export_takes_nothing_that_a_screen_made_before_the_types_were_known)
{
    const char *flags = "--set|t=[label] if id % 4 else none|--class-label|t|--shuffle";
    glance_at(flags);
    check_export_of(flags);
}

TEST(a_batch_on_the_screen_has_the_ids_of_tags_that_a_step_made)
{
    fl_recipe *recipe = recipe_of("--set|w=text.split()|--set|t=text.upper().split()|--field|w|"
                                  "--tags|t|--batch-size|2|" TOKENS);
    check_output_rows(recipe, &(fl_random){1});
    fl_recipe_unref(recipe);
}

static char folder[] = "/tmp/fieldlens-previews-XXXXXX";

static int open_session(void **state)
{
    (void)state;
    assert_true(mkdtemp(folder) && chdir(folder) == 0);
    job = fl_job_new(3);
    session = fl_cache_new();
    write_sources(&(fl_random){1});
    return 0;
}

static int close_session(void **state)
{
    (void)state;
    fl_cache_free(session);
    fl_job_free(job);
    fl_arena_free(&arena);
    fl_folder_remove(folder);
    return 0;
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_screens_show_what_an_export_writes),
        cmocka_unit_test(a_result_may_stay_in_the_cache_when_the_counts_behind_it_have_gone),
        cmocka_unit_test(an_export_takes_nothing_that_a_screen_made_before_the_types_were_known),
        cmocka_unit_test(a_batch_on_the_screen_has_the_ids_of_tags_that_a_step_made)};
    return cmocka_run_group_tests(tests, open_session, close_session);
}
