/* Writes JSON Lines, and a JSON array with one row on each line. */
#include <stdlib.h>

#include "base/alloc.h"
#include "formats/columnar/text_features.h"
#include "formats/csv/to_json.h"
#include "formats/writing.h"
#include "value/json.h"

static bool check_schema(const fl_write_options *options, fl_error *err)
{
    (void)err;
    fl_warn_of_binary(options);
    return true;
}

static void *open_row_writer(const fl_write_options *options)
{
    (void)options;
    return FL_NEW(fl_cells_printer);
}

static void close_row_writer(void *printer)
{
    fl_cells_printer_free(printer);
    free(printer);
}

static void add_row(fl_cells_printer *printer, const fl_row *row, fl_buf *out)
{
    if (row->json.len > 0)
        fl_buf_str(out, row->json);
    else if (row->cells)
        fl_cells_to_json(printer, row->cells, out);
    else
        fl_json_write(&row->value, out);
}

static bool write_line(void *row_writer, const fl_row *row, fl_buf *out, fl_error *err)
{
    (void)err;
    add_row(row_writer, row, out);
    fl_buf_char(out, '\n');
    return true;
}

const fl_writer_type fl_jsonl_writer = {
    .name = "jsonl",
    .takes_arrays = true,
    .takes = FL_AS_JSON | FL_AS_CELLS,
    .check_schema = check_schema,
    .declare = fl_json_lines_declare,
    .open_row_writer = open_row_writer,
    .write_row = write_line,
    .close_row_writer = close_row_writer,
    .open = fl_plain_open,
    .append = fl_plain_append,
    .finish = fl_plain_finish,
    .close = fl_plain_close,
};

typedef struct {
    fl_output *output;
    bool has_rows;
} array_writer;

/* No thread knows whether its row is the first, so each gets a comma, and the file drops one. */
static bool write_item(void *row_writer, const fl_row *row, fl_buf *out, fl_error *err)
{
    (void)err;
    fl_buf_text(out, ",\n");
    add_row(row_writer, row, out);
    return true;
}

static void *open_array(fl_output *output, const fl_write_options *options, fl_error *err)
{
    (void)options;
    if (!fl_output_write(output, FL_STR("["), err))
        return NULL;
    array_writer *writer = FL_NEW(array_writer);
    writer->output = output;
    return writer;
}

static bool append_items(void *self, fl_str encoded, fl_error *err)
{
    array_writer *writer = self;
    if (!writer->has_rows && encoded.len > 0) {
        encoded = fl_str_slice(encoded, 1, encoded.len);
        writer->has_rows = true;
    }
    return fl_output_write(writer->output, encoded, err);
}

static bool finish_array(void *self, fl_error *err)
{
    array_writer *writer = self;
    return fl_output_write(writer->output, fl_cstr(writer->has_rows ? "\n]\n" : "]\n"), err);
}

const fl_writer_type fl_json_writer = {
    .name = "json",
    .takes_arrays = true,
    .takes = FL_AS_JSON | FL_AS_CELLS,
    .check_schema = check_schema,
    .declare = fl_json_array_declare,
    .open_row_writer = open_row_writer,
    .write_row = write_item,
    .close_row_writer = close_row_writer,
    .open = open_array,
    .append = append_items,
    .finish = finish_array,
    .close = free,
};
