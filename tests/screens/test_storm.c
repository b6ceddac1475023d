/* The screens without a terminal: seeded storms of keys, pastes, clicks and resizes, of which
 * $STORM_SEEDS asks for more; and what a key has to wait for. */
#include <locale.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/number.h"
#include "base/utf8.h"
#include "formats/writer.h"
#include "io/file.h"
#include "io/output.h"
#include "io/staging.h"
#include "pipeline/catalog.h"
#include "recipe/recipe.h"
#include "tests/unit/pictures.h"
#include "tests/unit/unit.h"
#include "ui/controllers/app.h"
#include "ui/controllers/dialogs/diff.h"
#include "ui/term/canvas.h"
#include "ui/term/event.h"
#include "ui/term/palette.h"

enum { USUAL_SEEDS = 12, EVENTS = 700 };

#define PICTURES "pictures.arrow"
#define PAIRS                                                                   \
    "{\"prompt\": [{\"role\": \"user\", \"content\": \"tent?\"}], "             \
    "\"chosen\": \"\\na\\nb\\ngood\", \"rejected\": \"a\\nb\\n茶🙂\\nc\"}\n" \
    "{\"prompt\": \"so \", \"chosen\": \"\", \"rejected\": \"\\n\\n\\n\"}\n"    \
    "{\"prompt\": null, \"chosen\": \"a\", \"rejected\": []}\n"

static const char *const keys[] = {"Enter", "Enter",     "Enter",  "Esc", "Esc",  "Tab",  "Tab",
                                   "Space", "Backspace", "Delete", "Up",  "Down", "Down", "Left",
                                   "Right", "Right",     "Home",   "End", "PgUp", "PgDn", "^N",
                                   "^P",    "^R",        "^_",     "^W",  "^K",   "^Y",   "^D",
                                   "F1",    "^L",        "é",      "^G",  "^U"};
static const char *const pastes[] = {"{{ text }} ||| {{ label }}",
                                     "{% for m in messages %}{{ m.role }}",
                                     "label",
                                     "text",
                                     "0.2",
                                     "3",
                                     "16",
                                     "stars > 3",
                                     "\033[31m\n\t茶🙂",
                                     "--head 5",
                                     "--sort id",
                                     "--chat chat.jinja",
                                     "prompts.yaml",
                                     "--stride 2 --max-length 12",
                                     "--pack 64",
                                     "--pack-strategy bfd --pack-window 7 --token-budget 900",
                                     "--field context --spans answers",
                                     "--causal",
                                     "task.yaml",
                                     "--eval-task task.yaml --shots 2",
                                     "--folds 3",
                                     "--decontaminate chats.jsonl --ngram 3",
                                     "--join reviews.csv --on id",
                                     "--dedupe-near text",
                                     "--temperature 2 --mix-size 90",
                                     "--templates prompts.yaml --all-templates",
                                     "--to megatron --shard-size 9kB --left-out left.jsonl",
                                     "--drop-faulty all --to-messages"};

static ui_event draw_event(fl_random *random, const ui_canvas *canvas)
{
    static const char letters[] = "iiII##VVPxxmdtttvLZ|H+*=\\jjjkkhlllgG123456wsSTLuC:?/"
                                  "nN&F[]mxX-reE()<>yYctdDfMoapv{}KbZJizK%FF225A5bb5moUW0";
    uint64_t kind = fl_random_below(random, 20);
    if (kind < 2)
        return (ui_event){UI_PASTE,
                          .text = fl_cstr(pastes[fl_random_below(random, FL_COUNT(pastes))])};
    if (kind < 4)
        return (ui_event){UI_CLICK + (ui_event_kind)fl_random_below(random, 3),
                          .x = (int)fl_random_below(random, (uint64_t)canvas->width),
                          .y = (int)fl_random_below(random, (uint64_t)canvas->height)};
    return ui_key_event(kind < 12
                            ? fl_cstr(keys[fl_random_below(random, FL_COUNT(keys))])
                            : (fl_str){&letters[fl_random_below(random, sizeof letters - 1)], 1});
}

static void storm(uint64_t seed, const char *sample)
{
    fl_random random = {seed};
    fl_recipe *recipe = fl_recipe_new(fl_stage_catalog);
    ui_app *app = FL_NEW(ui_app);
    fl_buf screen = {0};
    fl_error err;
    ui_palette_start(seed % 3 ? 256 : 0);
    bool mixes = seed % 12 == 1 || seed % 12 == 10;
    ui_recipe_put(&recipe, mixes ? FL_OPT(mix, mix) : FL_OPT(source, input), sample);
    if (mixes)
        ui_recipe_put(&recipe, FL_OPT(mix, mix), "answers.jsonl");
    if (strcmp(sample, "pairs.jsonl") == 0)
        ui_recipe_put(&recipe, FL_OPT(template, chat), "chat.jinja");
    /* Half of the storms edit without being asked where. */
    char *patch = seed / 4 % 2 ? fl_format("%" PRIu64 ".patch.jsonl", seed) : NULL;
    ui_recipe_put(&recipe, FL_OPT(patch, patch), patch);
    ui_recipe_put(&recipe, FL_OPT(template, eval_task), seed % 12 == 8 ? "task.yaml" : NULL);
    assert_true(ui_app_open(app, recipe, NULL, 2, &err));
    /* Some start among the differences from a version with fewer rows and another field. */
    fl_recipe *older = fl_recipe_ref(recipe);
    assert_true(
        fl_recipe_add_flags(&older, (char *[]){"--sample", "30", "--set", "text=id", NULL}, &err));
    if (seed % 6 == 0 || seed == 1)
        ui_open_comparison(app, &(fl_comparison){{{"old", older}, {sample, recipe}}, .id = "id"});
    fl_recipe_unref(older);
    /* Only screen 1 and a review draw pictures, so their storms keep going back there. */
    static const char *const way_back[] = {"Esc", "Esc", "1", "r"};
    bool has_pictures = strcmp(sample, PICTURES) == 0;
    for (int i = 0; i < EVENTS; i++, screen.len = 0) {
        bool is_tiny = fl_random_below(&random, 3) == 0;
        if (i % 25 == 0)
            ui_app_resize(app, 1 + (int)fl_random_below(&random, is_tiny ? 8 : 200),
                          1 + (int)fl_random_below(&random, is_tiny ? 8 : 50));
        ui_app_update(app, is_tiny ? 0 : 0.05, i % 40 == 0);
        ui_app_draw(app);
        ui_canvas_print(&app->canvas, &screen);
        assert_true(fl_utf8_valid(fl_buf_view(&screen)));
        assert_null(strchr(fl_buf_cstr(&screen), '\033'));
        ui_event event;
        if (!ui_app_next_held(app, &event))
            event = has_pictures && (size_t)i % 40 < FL_COUNT(way_back)
                        ? ui_key_event(fl_cstr(way_back[i % 40]))
                        : draw_event(&random, &app->canvas);
        ui_app_handle(app, &event);
    }
    ui_app_close(app);
    free(patch);
    fl_recipe_unref(recipe);
    fl_buf_free(&screen);
    free(app);
}

/* Each row has two images: of either format and of odd shapes, and some cut short or null. */
static void write_pictures(const char *path, fl_arena *arena)
{
    fl_str whole = png_flag(64, 32, arena), photo = jpeg_flag(300, 280, arena);
    const fl_str files[] = {whole,
                            photo,
                            png_flag(1, 1, arena),
                            jpeg_flag(1, 700, arena),
                            png_flag(900, 1, arena),
                            {whole.ptr, whole.len / 2},
                            {photo.ptr, photo.len / 2},
                            FL_STR("")};
    const fl_field fields[] = {{FL_STR("image"), &fl_type_binary},
                               {FL_STR("mask"), &fl_type_binary},
                               {FL_STR("label"), &fl_type_int64},
                               {FL_STR("caption"), &fl_type_string}};
    fl_error err;
    fl_write_options options = {.schema = fl_type_struct(fields, FL_COUNT(fields), arena)};
    const fl_writer_type *format = fl_writer_for_path(path);
    fl_output *output = fl_output_open(path, (fl_output_options){0}, &err);
    assert_non_null(output);
    void *writer = format->open(output, &options, &err),
         *chunk = format->chunks->open(writer, &options);
    for (size_t i = 0; i < 2 * FL_COUNT(files); i++) {
        fl_member row[] = {{fields[0].name, fl_null(), NULL},
                           {fields[1].name, fl_null(), NULL},
                           {fields[2].name, fl_int((int64_t)i % 3), NULL},
                           {fields[3].name, fl_text(FL_STR("red beside blue 茶")), NULL}};
        for (size_t side = 0; side < 2; side++) {
            fl_str file = files[(i + side) % FL_COUNT(files)];
            if (file.len > 0)
                row[side].value = (fl_value){FL_BYTES, (uint32_t)file.len, .text = file.ptr};
        }
        fl_value value = fl_map(row, FL_COUNT(row));
        assert_true(format->chunks->add_row(chunk, &value, &err));
    }
    assert_true(format->chunks->append(writer, chunk, &err) && format->finish(writer, &err) &&
                fl_output_commit(output, &err));
    format->chunks->close(chunk);
    format->close(writer);
    fl_output_close(output);
}

static bool draws_picture(ui_app *app, const char *key)
{
    fl_buf screen = {0};
    ui_event event = ui_key_event(fl_cstr(key));
    ui_app_handle(app, &event);
    ui_app_update(app, 60, true);
    ui_app_draw(app);
    ui_canvas_print(&app->canvas, &screen);
    bool draws = strstr(fl_buf_cstr(&screen), "▀");
    fl_buf_free(&screen);
    return draws;
}

/* So the storms on these rows do draw pictures. */
static void review_the_second_picture(const char *path)
{
    fl_recipe *recipe = fl_recipe_new(fl_stage_catalog);
    ui_app *app = FL_NEW(ui_app);
    fl_error err;
    ui_palette_start(256);
    ui_recipe_put(&recipe, FL_OPT(source, input), path);
    assert_true(ui_app_open(app, recipe, NULL, 2, &err));
    ui_app_resize(app, 80, 24);
    ui_app_update(app, 60, true);
    ui_set_field(app->session, FL_STR("image"));
    assert_true(draws_picture(app, "l"));
    draws_picture(app, "V");
    assert_true(draws_picture(app, "Enter"));
    assert_ptr_equal(app->dialog, &ui_review_dialog);
    ui_app_close(app);
    fl_recipe_unref(recipe);
    free(app);
}

TEST(no_storm_breaks_a_screen)
{
    static const char *const files[] = {"reviews.csv",    "chats.jsonl",  "answers.jsonl",
                                        "entities.conll", "prompts.yaml", "chat.jinja",
                                        "task.yaml"};
    fl_arena arena = {0};
    fl_error err;
    uint64_t seeds;
    /* A storm may export and save, so it has a folder of its own, and no network. */
    fl_staging *folder = fl_staging_open(
        fl_path_in(&arena, fl_temporary_folder(), "fieldlens-storm"), true, false, &err);
    assert_non_null(folder);
    assert_int_equal(chdir(fl_staging_path(folder)), 0);
    setenv("XDG_STATE_HOME", fl_staging_path(folder), true);
    setenv("HF_HOME", fl_staging_path(folder), true);
    setenv("HF_HUB_OFFLINE", "1", true);
    setlocale(LC_CTYPE, "C.UTF-8");
    for (size_t i = 0; i < FL_COUNT(files); i++) {
        fl_buf text = {0};
        assert_true(fl_file_read(fl_path_in(&arena, FL_SOURCE_DATA_DIR, files[i]), &text, &err) &&
                    fl_file_write(files[i], fl_buf_view(&text), false, &err));
        fl_buf_free(&text);
    }
    if (!fl_parse_uint(fl_cstr(getenv("STORM_SEEDS")), &seeds))
        seeds = USUAL_SEEDS;
    for (uint64_t seed = 0; seed < seeds; seed++)
        storm(seed, files[seed % 4]);
    assert_true(fl_file_write("pairs.jsonl", FL_STR(PAIRS), false, &err));
    for (uint64_t seed = 0; seed < seeds; seed += 6)
        storm(seeds + seed, "pairs.jsonl");
    write_pictures(PICTURES, &arena);
    review_the_second_picture(PICTURES);
    for (uint64_t seed = 4; seed < seeds; seed += 5)
        storm(2 * seeds + seed, PICTURES);
    fl_staging_close(folder);
    fl_arena_free(&arena);
}

static bool frame_waits_after_moving(ui_app *app, int64_t rows)
{
    ui_app_update(app, 60, true);
    ui_move_row(app->session, rows);
    ui_app_update(app, 0, false);
    assert_true(app->session->page.is_running);
    return ui_pool_busy(&app->session->pool, true);
}

/* Reading a page of very wide rows takes longer than a frame. */
TEST(a_frame_waits_only_for_rows_in_sight)
{
    fl_recipe *recipe = fl_recipe_new(fl_stage_catalog);
    ui_app *app = FL_NEW(ui_app);
    fl_error err;
    setenv("XDG_STATE_HOME", "/dev/null", true);
    ui_recipe_put(&recipe, FL_OPT(source, input), FL_SOURCE_DATA_DIR "/reviews.csv");
    assert_true(ui_app_open(app, recipe, NULL, 2, &err));
    ui_app_resize(app, 80, 24);
    assert_false(frame_waits_after_moving(app, 25));
    assert_true(frame_waits_after_moving(app, 300));
    ui_app_close(app);
    fl_recipe_unref(recipe);
    free(app);
}

RUN_TESTS(cmocka_unit_test(a_frame_waits_only_for_rows_in_sight),
          cmocka_unit_test(no_storm_breaks_a_screen))
