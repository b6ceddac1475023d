/* Reads plain text: one row a line, in a field named `text`. */

#include "base/alloc.h"
#include "formats/text/records.h"

static void *open_lines(fl_input *input, const fl_read_options *options, fl_error *err)
{
    fl_text_file *file = FL_NEW(fl_text_file);
    *file = (fl_text_file){
        .input = input, .options = options, .cut = fl_cut_line, .cut_run = fl_cut_regular_lines};
    fl_buf sample = {0};
    fl_ending ending;
    bool ok = fl_text_sample(file, 8, &sample, &ending, err);
    fl_buf_free(&sample);
    if (ok)
        return file;
    fl_text_close(file);
    return NULL;
}

static const fl_schema *schema_of_lines(void *reader)
{
    static const fl_field text = {{"text", 4}, &fl_type_string};
    static const fl_schema schema = {.kind = FL_TYPE_STRUCT, .fields = &text, .field_count = 1};
    (void)reader;
    return &schema;
}

static bool decode_line(void *walk, const fl_chunk *chunk, uint32_t index, fl_arena *arena,
                        fl_row *out, fl_error *err)
{
    const fl_record *record = fl_text_walk_to(walk, chunk, index, &out->line, err);
    if (!record || !fl_text_walk_check(walk, record, out->line, err))
        return false;
    fl_member *member = FL_ARENA_ARRAY(arena, fl_member, 1);
    *member = (fl_member){.key = FL_STR("text"), .value = fl_text(record->text)};
    out->value = fl_map(member, 1);
    return true;
}

const fl_reader_type fl_text_reader = {
    .name = "text",
    .extensions = "txt",

    .open = open_lines,
    .schema = schema_of_lines,
    .next_chunk = fl_text_next_chunk,
    .close = fl_text_close,
    .open_decoder = fl_text_walk_open,
    .decode = decode_line,
    .close_decoder = fl_text_walk_close,
};
