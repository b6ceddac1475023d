/* Reads JSON Lines, and JSON in the layouts that layout.c tells apart. */
#include "base/alloc.h"
#include "base/utf8.h"
#include "formats/json/advice.h"
#include "formats/json/layout.h"
#include "formats/json/shape.h"
#include "formats/json/unparsed.h"

#define FRAME_CHUNK_ROWS 1024

typedef struct {
    fl_text_walk walk;
    fl_json_shape shape;
} json_decoder;

static void close_file(void *self)
{
    fl_json_file *reader = self;
    fl_buf_free(&reader->text);
    fl_arena_free(&reader->arena);
    fl_text_close(reader);
}

static void *open_file(fl_input *input, const fl_read_options *options, bool is_lines,
                       fl_error *err)
{
    fl_json_file *reader = FL_NEW(fl_json_file);
    reader->file = (fl_text_file){.input = input, .options = options, .cut = fl_json_cut};
    if (!fl_json_find_layout(reader, is_lines, err)) {
        close_file(reader);
        return NULL;
    }
    reader->file.cut_run = reader->file.dialect == FL_JSON_LINES ? fl_cut_regular_lines : NULL;
    return reader;
}

static void *open_lines(fl_input *input, const fl_read_options *options, fl_error *err)
{
    return open_file(input, options, true, err);
}

static void *open_any(fl_input *input, const fl_read_options *options, fl_error *err)
{
    return open_file(input, options, false, err);
}

static void explain(void *self, fl_job *job)
{
    const fl_json_file *reader = self;
    if (reader->doubt)
        fl_job_warn(job, "%s: %s", fl_input_path(reader->file.input), reader->doubt);
}

static bool next_chunk(void *self, const fl_chunk *previous, fl_chunk *next, bool *found,
                       fl_error *err)
{
    const fl_value *frame = &((fl_json_file *)self)->frame;
    if (frame->kind == FL_NULL)
        return fl_text_next_chunk(self, previous, next, found, err);
    uint64_t first = previous ? previous->first_row + previous->rows : 0;
    uint32_t rows = (uint32_t)FL_MIN(FRAME_CHUNK_ROWS, frame->len - first);
    *next = (fl_chunk){.first_row = first,
                       .offset = first,
                       .size = rows,
                       .rows = rows,
                       .fraction = rows ? (float)(first + rows) / (float)frame->len : 1};
    *found = rows > 0;
    return true;
}

/* Says where the record went wrong, and what to do if the cause is a common one. */
static bool locate(const fl_json_file *reader, fl_str record, uint32_t layout, uint64_t line,
                   size_t fault, fl_error *err)
{
    fl_str text = fl_str_trim(record), before = {record.ptr, FL_MIN(fault, text.len)};
    fl_str last = fl_str_trim(before), rest = fl_str_from(record, FL_MIN(fault, record.len));
    bool is_whole = fl_json_value_size(last) == last.len;
    if (layout < FL_JSON_ARRAY && fl_str_starts(rest, FL_STR(",")) && (is_whole || last.len == 0))
        fl_error_append(err, "remove the commas between rows, or put [ and ] around them");
    else if (layout == FL_JSON_LINES &&
             (fl_str_is(text, "{") || (is_whole && fl_str_starts(rest, FL_STR("{")))))
        fl_error_append(err, "for objects that are not one a line, add --orient records");
    else if (reader->look != FL_LOOKS_PLAIN)
        fl_error_append(err, "%s", fl_look_advice(reader->look));
    else
        fl_json_advise((char)(last.len > 0 ? last.ptr[last.len - 1] : '\0'), rest, err);
    if (layout == FL_JSON_LINES)
        return fl_context(err, "line %" PRIu64 ", column %zu", line, fl_utf8_length(before) + 1);
    return fl_context(err, "line %" PRIu64, line + fl_count_lines(before));
}

/* The fields are named 0, 1 and so on, as pandas and `datasets` name them. */
static fl_value name_cells(const fl_value *cells, fl_arena *arena)
{
    fl_member *members = FL_ARENA_ARRAY(arena, fl_member, cells->len);
    for (uint32_t i = 0; i < cells->len; i++)
        members[i] = (fl_member){.key = fl_cstr(fl_arena_format(arena, "%" PRIu32, i)),
                                 .value = cells->items[i]};
    return fl_map(members, cells->len);
}

static bool make_row(const fl_json_file *reader, fl_arena *arena, fl_row *row, fl_error *err)
{
    if (reader->item == FL_ITEM_IS_FIELD) {
        fl_member *member = FL_ARENA_ARRAY(arena, fl_member, 1);
        *member = (fl_member){.key = fl_text_field_name(&reader->file), .value = row->value};
        row->value = fl_map(member, 1);
        return true;
    }
    if (reader->item == FL_ITEM_IS_CELLS && row->value.kind == FL_LIST) {
        row->value = name_cells(&row->value, arena);
        return true;
    }
    fl_error_set(err, FL_BAD_ROW, "line %" PRIu64 ": a row must be %s, but this is %s", row->line,
                 reader->item == FL_ITEM_IS_CELLS ? "a list of cells"
                                                  : "an object such as {\"text\": ...}",
                 fl_kind_name(row->value.kind));
    if (row->value.kind == FL_LIST && reader->file.dialect == FL_JSON_LINES)
        fl_error_append(err, "if every line is a list of cells, add --orient values");
    else if (row->value.kind == FL_TEXT &&
             fl_content_look(fl_value_str(&row->value)) == FL_LOOKS_JSON)
        fl_error_append(err, "it holds JSON, so json.dumps was called twice on it");
    else if (row->value.kind == FL_TEXT && reader->file.dialect == FL_JSON_LINES)
        fl_error_append(err, "if every line is a text, add --orient records");
    return false;
}

static void *open_decoder(void *reader, const fl_projection *wanted)
{
    json_decoder *decoder = FL_NEW(json_decoder);
    decoder->walk = (fl_text_walk){.file = reader, .wanted = wanted};
    return decoder;
}

static void close_decoder(void *decoder)
{
    fl_json_shape_free(&((json_decoder *)decoder)->shape);
    fl_text_walk_close(decoder);
}

static bool decode(void *self, const fl_chunk *chunk, uint32_t index, fl_arena *arena, fl_row *out,
                   fl_error *err)
{
    json_decoder *decoder = self;
    fl_text_walk *walk = &decoder->walk;
    const fl_json_file *reader = (fl_json_file *)walk->file;
    if (reader->frame.kind != FL_NULL) {
        if (chunk->first_row + index >= reader->frame.len)
            return fl_fail(err, FL_BAD_INPUT, "the file has changed since it was planned");
        out->value = reader->frame.items[chunk->first_row + index];
        out->line = 0;
        return true;
    }
    const fl_record *record = fl_text_walk_to(walk, chunk, index, &out->line, err);
    if (!record)
        return false;
    bool one_line = chunk->dialect == FL_JSON_LINES || fl_count_lines(record->text) == 0,
         is_row = reader->item == FL_ITEM_IS_ROW;
    const fl_projection *wanted =
        is_row && (one_line || !walk->wanted->or_written) ? walk->wanted : &FL_ALL_FIELDS;
    /* Files that were joined with `cat` keep their byte order marks. */
    fl_str text = fl_without_bom(record->text);
    if (is_row && one_line &&
        (fl_needs_no_parsing(wanted) ||
         fl_json_parse_shaped(&decoder->shape, text, wanted, arena, &out->value))) {
        out->json = fl_str_trim(text);
        return true;
    }
    size_t fault = 0;
    if (!fl_json_parse_fields(text, wanted, arena, &out->value, &fault, err))
        return locate(reader, text, chunk->dialect, out->line, fault, err);
    if (!is_row || out->value.kind != FL_MAP)
        return make_row(reader, arena, out, err);
    if (one_line)
        out->json = fl_str_trim(text);
    return true;
}

#define JSON                                                                                \
    .gives = FL_AS_JSON, .next_chunk = next_chunk, .explain = explain, .close = close_file, \
    .open_decoder = open_decoder, .decode = decode, .close_decoder = close_decoder

const fl_reader_type fl_jsonl_reader = {
    .name = "jsonl", .extensions = "ndjson jsonlines", .open = open_lines, JSON};
const fl_reader_type fl_json_reader = {
    .name = "json", .extensions = "json", .open = open_any, JSON};
