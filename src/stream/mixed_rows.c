#include "stream/mixed_rows.h"

#include <stdlib.h>

#include "formats/json/unparsed.h"
#include "stream/row_store.h"

/* Of a spool, for each input on each thread. */
#define READ_AHEAD ((size_t)16 << 10)

struct fl_mix_reader {
    fl_mixing *mixing;
    fl_projection wanted;
    struct {
        fl_cursor *cursor;
        fl_store_window window;
    } inputs[];
};

fl_mix_reader *fl_mix_reader_open(fl_mixing *mixing, fl_projection wanted)
{
    fl_mix_reader *reader =
        fl_calloc(1, sizeof *reader + mixing->mixture.count * sizeof *reader->inputs);
    reader->mixing = mixing;
    reader->wanted = wanted;
    for (size_t i = 0; i < mixing->mixture.count; i++)
        reader->inputs[i].window.ahead = READ_AHEAD;
    return reader;
}

/* Gives the row the mixture's fields, in their order. */
static fl_value with_all_fields(const fl_mixing *mixing, size_t input, const fl_value *row,
                                fl_arena *arena)
{
    const fl_schema *schema = mixing->mixture.schema;
    const fl_mixed_input *from = &mixing->mixture.inputs[input];
    fl_member *members = FL_ARENA_ARRAY(arena, fl_member, schema->field_count);
    for (size_t i = 0; i < schema->field_count; i++)
        members[i] = (fl_member){.key = schema->fields[i].name, .value = fl_null()};
    for (size_t i = 0; i < row->len; i++) {
        fl_str key = row->members[i].key;
        size_t place = i < from->schema->field_count && fl_str_eq(key, from->schema->fields[i].name)
                           ? mixing->states[input].places[i]
                           : fl_intern_find(&mixing->names, key);
        if (place != FL_NONE)
            members[place] = row->members[i];
    }
    if (mixing->mixture.source_field.len > 0)
        members[schema->field_count - 1].value = fl_text(fl_cstr(from->name));
    return fl_map(members, schema->field_count);
}

static bool read_in_place(fl_mix_reader *reader, uint64_t draw, const fl_projection *wanted,
                          fl_arena *arena, fl_row *out, fl_error *err)
{
    size_t input = fl_draw_input(draw);
    fl_cursor **cursor = &reader->inputs[input].cursor;
    bool found;
    if (!*cursor) {
        fl_stream *rows = reader->mixing->mixture.inputs[input].rows;
        fl_projection own = *wanted;
        /* Finding its schema has read it whole, unless that was known. */
        own.or_written |= own.or_written && !rows->schema_is_exact ? FL_WAS_PARSED : 0;
        *cursor = fl_cursor_open(rows->source, own);
    }
    return fl_cursor_read(*cursor, fl_draw_position(draw), arena, out, &found, err) &&
           (found || fl_fail(err, FL_BAD_INPUT, "%s has changed since its rows were counted",
                             reader->mixing->mixture.inputs[input].name));
}

bool fl_mix_read(fl_mix_reader *reader, uint64_t position, fl_arena *arena, fl_row *out,
                 fl_error *err)
{
    fl_mixing *mixing = reader->mixing;
    uint64_t draw = mixing->mixture.draws.items[position];
    size_t input = fl_draw_input(draw);
    fl_mixed_state *state = &mixing->states[input];
    const fl_projection *wanted =
        reader->wanted.or_written && !state->is_complete ? &FL_ALL_FIELDS : &reader->wanted;
    if (!(state->is_read_in_place ? read_in_place(reader, draw, wanted, arena, out, err)
                                  : fl_store_read(&state->store, fl_draw_position(draw), wanted,
                                                  &reader->inputs[input].window, arena, out, err)))
        return false;
    if (!state->is_complete &&
        !(state->has_same_fields && out->value.len == mixing->mixture.schema->field_count))
        *out = fl_row_with(out, with_all_fields(mixing, input, &out->value, arena));
    out->number = out->position = position;
    out->item = 0;
    return true;
}

void fl_mix_reader_close(fl_mix_reader *reader)
{
    for (size_t i = 0; reader && i < reader->mixing->mixture.count; i++) {
        fl_cursor_close(reader->inputs[i].cursor);
        fl_buf_free(&reader->inputs[i].window.bytes);
    }
    free(reader);
}

void fl_mix_locate(const fl_mixing *mixing, const fl_row *row, fl_buf *out)
{
    uint64_t draw = mixing->mixture.draws.items[row->number];
    const fl_mixed_input *input = &mixing->mixture.inputs[fl_draw_input(draw)];
    fl_row own = {.number = fl_draw_position(draw), .line = row->line};
    if (fl_link_is_plain_source(input->rows)) {
        fl_source_locate(input->rows->source, &own, out);
        return;
    }
    fl_buf_printf(out, "%s: row %" PRIu64, input->name, own.number);
    if (own.line > 0)
        fl_buf_printf(out, ", from line %" PRIu64 " of its source", own.line);
}
