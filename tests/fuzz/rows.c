#include "rows.h"

#include <stdlib.h>

#include "base/utf8.h"
#include "example/flaws.h"
#include "example/media.h"
#include "example/picking.h"
#include "template/dialects/pair_texts.h"
#include "value/infer.h"
#include "value/json.h"

static fl_arena arena;
static fl_error err;

static bool parse_row(fl_str bytes, fl_value *row, const fl_schema **schema)
{
    if (!fl_utf8_valid(bytes) || !fl_json_parse(bytes, &arena, row, NULL, &err) ||
        row->kind != FL_MAP)
        return false;
    fl_inference *inference = fl_inference_new();
    fl_inference_observe(inference, row);
    *schema = fl_inference_schema(inference, NULL, &arena);
    fl_inference_free(inference);
    return true;
}

/* What carries loss is whole characters of the text, in order. */
static void check_mask(const fl_chatted *made)
{
    size_t end = 0;
    for (size_t i = 0; i < made->trained.count; i++) {
        fl_span span = made->trained.items[i];
        if (span.start < end || span.end < span.start || span.end > made->text.len ||
            !fl_utf8_valid(fl_str_slice(made->text, span.start, span.end)))
            abort();
        end = span.end;
    }
}

static void render_chat(const fl_chat *chat, const fl_value *row, fl_row_form form,
                        fl_chat_input input, const fl_job *job)
{
    fl_renderer *renderer = fl_renderer_new();
    fl_render_input settings = {.job = job};
    fl_chatted made = {0};
    fl_pair pair;
    fl_pair_texts texts;
    if (form != FL_CHAT_ROWS && fl_pair_read(row, form, &arena, &pair, &err) &&
        fl_chat_apply_pair(renderer, chat, &pair, &input, &settings, &arena, &texts, &made, &err))
        check_mask(&made);
    if (fl_conversation_read(row, NULL, &arena, &input.conversation, &err) &&
        fl_chat_apply(renderer, chat, &input, &settings, &arena, &made, &err))
        check_mask(&made);
    if (fl_conversation_convert(row, NULL, &arena, &input.conversation, &err))
        (void)!fl_chat_open(renderer, chat, &input.conversation, !input.generation_prompt,
                            &settings, &arena, &made.text, &err);
    fl_renderer_free(renderer);
}

void apply_chat(fl_str bytes)
{
    /* The length chooses the options. */
    fl_chat_input input = {.generation_prompt = bytes.len % 2,
                           .adds_end = bytes.len % 5 == 0,
                           .wants_mask = bytes.len % 7 > 0,
                           .train_on = (fl_train_on)(bytes.len % 3)};
    fl_str json = FL_STR("");
    fl_value row;
    const fl_schema *schema;
    if (fl_utf8_valid(bytes) && fl_str_next(&bytes, '\0', &json) &&
        parse_row(json, &row, &schema)) {
        fl_row_form form = fl_form_of(schema, NULL);
        fl_examined_chat examined = fl_examine_chat(&row, (fl_chat_layout){.form = form}, &arena);
        for (size_t i = 0; i < examined.faults.count; i++)
            fl_fault_describe(&examined.faults.items[i], &arena);
        /* A cancelled job stops a long render at its first look at the limits. */
        fl_job *job = fl_job_new(1);
        fl_job_cancel(job);
        fl_chat *chat = fl_chat_compile(FL_STR("{\"eos_token\":\"</s>\"}"),
                                        fl_arena_str(&arena, bytes).ptr, &err);
        if (chat) {
            fl_chat_prepare_masks(chat, job);
            render_chat(chat, &row, form, input, job);
        }
        fl_chat_free(chat);
        fl_job_free(job);
    }
    fl_arena_free(&arena);
}

static void mend(const fl_example *example, const fl_value *row)
{
    fl_picking picking = fl_picking_of(example, row, &arena);
    fl_value known = fl_list(NULL, 0);
    fl_changes changes;
    fl_buf text = {0};
    fl_mend_flaws(example, row, &arena);
    for (size_t i = 0; i < picking.marked.count; i++) {
        fl_stretch picked = fl_word_beside(&picking, picking.marked.items[i], (int64_t)i - 1);
        fl_describe_pick(&picking, picked, &text);
        (void)!fl_label_words(&picking, picked, i % 2 ? FL_STR("") : FL_STR("X"), &known, &arena,
                              &changes, &err);
    }
    fl_buf_free(&text);
}

static void draw(fl_str bytes)
{
    enum { MOST_PIXELS = 1 << 16 };
    fl_value file = fl_text_or_bytes(bytes);
    fl_media media = fl_media_of(&file);
    fl_picture picture;
    if ((uint64_t)media.width * media.height <= MOST_PIXELS && media.width > 0 &&
        fl_decode_picture(bytes, 16, &arena, &picture, &err))
        fl_resize_picture(picture, 7, 30, &arena);
}

void find_examples(fl_str bytes)
{
    fl_value row;
    const fl_schema *schema;
    fl_examples found = {0};
    if (parse_row(bytes, &row, &schema))
        found = fl_examples_in(schema, &row, NULL);
    else
        draw(bytes);
    for (const fl_example *example = found.items; example < found.items + found.count; example++) {
        fl_example_flaws(example, &row);
        fl_examine_example(example, schema, &row, &arena);
        if (fl_example_is_labelled(example))
            mend(example, &row);
    }
    fl_arena_free(&arena);
}
