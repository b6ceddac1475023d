/* Reads JSON Lines, an array of objects, or an object whose `data` array holds the rows. */
#include "base/alloc.h"
#include "base/utf8.h"
#include "formats/json/cut.h"

#define SAMPLE_SIZE ((size_t)64 << 10)
/* An object with a `data` array that is still open this far in is taken for a wrapper. */
#define LONGEST_FIRST_ROW ((size_t)4 << 20)

/* Just past the bracket of the object's `data` array of objects, or FL_NONE. */
static size_t find_data(fl_str object)
{
    for (size_t at = 0; at < object.len && (at == 0 || object.ptr[at] == ',');) {
        at = fl_json_skip_space(object, at + 1);
        size_t key = fl_json_value_size(fl_str_from(object, at));
        if (key == FL_NONE)
            break;
        bool is_data = fl_str_is((fl_str){object.ptr + at, key}, "\"data\"");
        at = fl_json_skip_space(object, at + key);
        if (at == object.len || object.ptr[at] != ':')
            break;
        at = fl_json_skip_space(object, at + 1);
        size_t first = fl_json_skip_space(object, at + 1);
        if (is_data && first < object.len && object.ptr[at] == '[' &&
            (object.ptr[first] == '{' || object.ptr[first] == ']'))
            return at + 1;
        size_t value = fl_json_value_size(fl_str_from(object, at));
        at = value == FL_NONE ? object.len : fl_json_skip_space(object, at + value);
    }
    return FL_NONE;
}

/* Sets the layout, and `*start` to where rows begin. False if a longer sample is needed. */
static bool find_layout(fl_text_file *file, fl_str sample, bool whole, bool is_lines, size_t *start)
{
    size_t first = fl_json_skip_space(sample, 0);
    fl_str text = fl_str_from(sample, first);
    size_t second = fl_json_skip_space(text, 1);
    if (second >= text.len)
        return whole || sample.len >= LONGEST_FIRST_ROW;
    if (text.ptr[0] == '[' && (!is_lines || text.ptr[second] == '{')) {
        file->dialect = FL_JSON_ARRAY;
        *start = first + 1;
        return true;
    }
    bool indented = fl_count_lines((fl_str){text.ptr, second}) > 0;
    if (text.ptr[0] != '{' || (is_lines && !indented))
        return true;
    size_t size = fl_json_value_size(text), data = find_data(text);
    bool alone = size == FL_NONE || fl_json_skip_space(text, size) == text.len;
    if (alone && !whole && (data == FL_NONE || sample.len < LONGEST_FIRST_ROW))
        return false;
    if (alone && data != FL_NONE) {
        file->dialect = FL_JSON_WRAPPED;
        *start = first + data;
    } else if (indented || (size != FL_NONE && fl_count_lines((fl_str){text.ptr, size}) > 0)) {
        file->dialect = FL_JSON_VALUES;
    }
    return true;
}

static void *open_file(fl_input *input, const fl_read_options *options, bool is_lines,
                       fl_error *err)
{
    fl_text_file *file = FL_NEW(fl_text_file);
    *file = (fl_text_file){.input = input, .options = options, .cut = fl_json_cut};
    fl_buf sample = {0};
    fl_ending ending;
    size_t start = 0, size = SAMPLE_SIZE;
    bool ok;
    while ((ok = fl_text_sample(file, size, &sample, &ending, err)) &&
           !find_layout(file, fl_buf_view(&sample),
                        sample.len + file->start < size || size >= FL_MAX_LENGTH, is_lines, &start))
        size *= 4;
    file->start += start;
    file->start_line += fl_count_lines((fl_str){fl_buf_view(&sample).ptr, start});
    file->cut_run = file->dialect == FL_JSON_LINES ? fl_cut_regular_lines : NULL;
    if (file->dialect >= FL_JSON_ARRAY)
        file->unended = "the file ends before its array is closed; it may have been cut short";
    fl_buf_free(&sample);
    if (ok)
        return file;
    fl_text_close(file);
    return NULL;
}

static void *open_lines(fl_input *input, const fl_read_options *options, fl_error *err)
{
    return open_file(input, options, true, err);
}

static void *open_any(fl_input *input, const fl_read_options *options, fl_error *err)
{
    return open_file(input, options, false, err);
}

static bool decode(void *decoder, const fl_chunk *chunk, uint32_t index, fl_arena *arena,
                   fl_row *out, fl_error *err)
{
    fl_text_walk *walk = decoder;
    const fl_record *record = fl_text_walk_to(walk, chunk, index, &out->line, err);
    if (!record)
        return false;
    bool one_line = chunk->dialect == FL_JSON_LINES || fl_count_lines(record->text) == 0;
    const fl_projection *wanted =
        one_line || !walk->wanted->or_written ? walk->wanted : &FL_ALL_FIELDS;
    size_t fault = 0;
    if (!fl_json_parse_fields(record->text, wanted, arena, &out->value, &fault, err)) {
        fl_str before = {record->text.ptr, FL_MIN(fault, fl_str_trim(record->text).len)};
        if (chunk->dialect == FL_JSON_LINES)
            return fl_context(err, "line %" PRIu64 ", column %zu", out->line,
                              fl_utf8_length(before) + 1);
        return fl_context(err, "line %" PRIu64, out->line + fl_count_lines(before));
    }
    if (out->value.kind != FL_MAP)
        return fl_fail(err, FL_BAD_ROW,
                       "line %" PRIu64
                       ": a row must be an object such as {\"text\": ...}, but this is %s",
                       out->line, fl_kind_name(out->value.kind));
    if (one_line)
        out->json = fl_str_trim(record->text);
    return true;
}

const fl_reader_type fl_jsonl_reader = {
    .name = "jsonl",
    .extensions = "ndjson jsonlines",
    .open = open_lines,
    .gives = FL_AS_JSON,
    .next_chunk = fl_text_next_chunk,
    .close = fl_text_close,
    .open_decoder = fl_text_walk_open,
    .decode = decode,
    .close_decoder = fl_text_walk_close,
};

const fl_reader_type fl_json_reader = {
    .name = "json",
    .extensions = "json",
    .open = open_any,
    .gives = FL_AS_JSON,
    .next_chunk = fl_text_next_chunk,
    .close = fl_text_close,
    .open_decoder = fl_text_walk_open,
    .decode = decode,
    .close_decoder = fl_text_walk_close,
};
