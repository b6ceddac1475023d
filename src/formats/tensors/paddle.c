/* Writes padded batches as Paddle's BERT demo reads them: ids, positions, segments and mask. */
#include "base/number.h"
#include "formats/writer.h"
#include "formats/writing.h"
#include "value/json.h"

enum { IDS, POSITIONS, SEGMENTS, MASK, SLOTS };

static bool check_schema(const fl_write_options *options, fl_error *err)
{
    for (fl_str rest = FL_STR("input_ids token_type_ids attention_mask"), name;
         fl_str_next(&rest, ' ', &name);) {
        const fl_type *type = fl_schema_field(options->schema, name, 0);
        if (!type || !type->item || !type->item->item)
            return fl_fail(err, FL_BAD_USAGE,
                           "the paddle format takes batches that have `%.*s`; give --task, or a "
                           "tokenizer and --batch-size",
                           FL_STR_ARG(name));
    }
    return true;
}

static bool is_grid(const fl_value *grid, const fl_value *like)
{
    bool ok = grid && grid->kind == FL_LIST && grid->len == like->len && grid->len > 0;
    for (size_t i = 0; ok && i < grid->len; i++)
        ok = grid->items[i].kind == FL_LIST && grid->items[i].len == like->items[0].len;
    return ok;
}

/* Positions and segments are padded with the pad token's id too. */
static bool write_row(void *row_writer, const fl_row *row, fl_buf *out, fl_error *err)
{
    (void)row_writer;
    const fl_value *ids = fl_map_get(&row->value, FL_STR("input_ids")),
                   *segments = fl_map_get(&row->value, FL_STR("token_type_ids")),
                   *mask = fl_map_get(&row->value, FL_STR("attention_mask"));
    if (!is_grid(ids, ids) || !is_grid(segments, ids) || !is_grid(mask, ids))
        return fl_fail(err, FL_BAD_USAGE,
                       "the paddle format takes padded batches; add --pad right");
    for (int slot = 0; slot < SLOTS; slot++) {
        fl_buf_printf(out, "%s%" PRIu32 " %" PRIu32 " 1:", slot ? ";" : "", ids->len,
                      ids->items[0].len);
        for (size_t r = 0; r < ids->len; r++) {
            for (size_t i = 0, position = 0; i < ids->items[0].len; i++) {
                bool is_real = mask->items[r].items[i].integer != 0;
                fl_buf_repeat(out, ' ', r + i > 0);
                if (slot == MASK)
                    fl_buf_text(out, is_real ? "1.0" : "0.0");
                else if (slot == POSITIONS && is_real)
                    fl_buf_uint(out, position++);
                else
                    fl_json_write(
                        &(slot == SEGMENTS && is_real ? segments : ids)->items[r].items[i], out);
            }
        }
    }
    fl_buf_char(out, '\n');
    return true;
}

const fl_writer_type fl_paddle_writer = {
    .name = "paddle",
    .check_schema = check_schema,
    .open_row_writer = fl_plain_row_writer,
    .write_row = write_row,
    .close_row_writer = fl_plain_close,
    .open = fl_plain_open,
    .append = fl_plain_append,
    .finish = fl_plain_finish,
    .close = fl_plain_close,
};
