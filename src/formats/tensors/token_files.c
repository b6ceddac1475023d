#include "formats/tensors/token_files.h"

#include <stdlib.h>

#include "formats/columnar/bytes.h"

static const fl_type id_type = {.kind = FL_TYPE_INT, .bits = 64},
                     ids_type = {.kind = FL_TYPE_LIST, .item = &id_type, .role = FL_TOKEN_IDS};
static const fl_field ids_field = {{FL_IDS_FIELD, sizeof FL_IDS_FIELD - 1}, &ids_type};
const fl_schema fl_ids_schema = {.kind = FL_TYPE_STRUCT, .fields = &ids_field, .field_count = 1};

bool fl_names_token_file(const char *path)
{
    return fl_str_is_nocase(fl_path_format(path), "bin") ||
           fl_str_is_nocase(fl_path_format(path), "ds");
}

bool fl_holds_ids(fl_str start)
{
    enum { SURELY_TEXT = 64 };
    const fl_reader_type *other = fl_reader_for_content(start);
    bool is_text = true;
    for (size_t i = 0; i < start.len; i++) {
        char c = start.ptr[i];
        is_text = is_text && ((unsigned char)c >= ' ' || c == '\t' || c == '\n' || c == '\r');
    }
    if (!other)
        return !is_text || start.len < SURELY_TEXT;
    return fl_reads_json(other) && !is_text;
}

char *fl_index_path(const char *path)
{
    bool is_bin = fl_str_ends(fl_cstr(path), FL_STR(".bin"));
    return fl_format("%.*s.idx", (int)(strlen(path) - (is_bin ? strlen(".bin") : 0)), path);
}

const fl_reader_type *fl_token_reader_for(const char *path)
{
    char *index = fl_index_path(path);
    fl_stamp stamp;
    fl_error absent;
    bool has_index = fl_path_stamp(index, &stamp, &absent);
    free(index);
    return has_index ? &fl_megatron_reader : &fl_bin_reader;
}

fl_value fl_row_of_ids(fl_str bytes, size_t width, bool is_signed, fl_arena *arena)
{
    size_t count = bytes.len / width;
    fl_value *ids = FL_ARENA_ARRAY(arena, fl_value, count);
    for (size_t i = 0; i < count; i++) {
        const char *id = bytes.ptr + i * width;
        ids[i] =
            fl_int(is_signed ? fl_little_signed(id, width) : (int64_t)fl_little_endian(id, width));
    }
    fl_member *member = FL_ARENA_ARRAY(arena, fl_member, 1);
    *member = (fl_member){.key = ids_field.name, .value = fl_list(ids, count)};
    return fl_map(member, 1);
}

bool fl_read_exactly(fl_input *input, uint64_t offset, size_t len, fl_buf *out, fl_error *err)
{
    out->len = 0;
    return fl_input_read(input, offset, fl_buf_reserve(out, len), len, &out->len, err) &&
           (out->len == len || fl_fail(err, FL_BAD_INPUT, "the file is cut short"));
}
