#include "formats/xlsx/sheet.h"

#include <pthread.h>
#include <stdlib.h>

#include "io/spool.h"

struct fl_sheet {
    const fl_workbook *book;
    fl_spool spool;

    pthread_mutex_t parsing; /* over the next three */
    fl_xml *xml;             /* NULL after the end or a failure */
    fl_sheet_parser parser;
    fl_error failure;

    pthread_mutex_t lock; /* over the rest, so that reading a known row waits for no parsing */
    FL_VEC(fl_sheet_block) blocks;
    uint64_t rows;
    fl_sheet_facts facts;
};

fl_sheet *fl_sheet_open(const fl_workbook *book, const fl_sheet_entry *entry, fl_error *err)
{
    if (entry->member == FL_NONE) {
        fl_error_set(err, FL_BAD_INPUT,
                     "the workbook is damaged: it lists the sheet `%s`, but lacks its cells",
                     entry->name);
        return NULL;
    }
    fl_sheet *sheet = FL_NEW(fl_sheet);
    sheet->book = sheet->parser.book = book;
    pthread_mutex_init(&sheet->parsing, NULL);
    pthread_mutex_init(&sheet->lock, NULL);
    sheet->xml = fl_xml_open(book->zip, entry->member, fl_sheet_handlers(&sheet->parser), err);
    if (sheet->xml)
        return sheet;
    fl_sheet_close(sheet);
    return NULL;
}

/* The rows that end in the next piece of XML become a block. */
static void parse_piece(fl_sheet *sheet)
{
    fl_sheet_parser *parser = &sheet->parser;
    bool has_ended = false;
    fl_sheet_block block = {sheet->blocks.count, sheet->rows, .offset = sheet->spool.size};
    bool ok = fl_xml_step(sheet->xml, &has_ended, &sheet->failure) &&
              fl_spool_append(&sheet->spool, fl_buf_view(&parser->rows), &sheet->failure);
    block.rows = ok ? parser->row_count : 0;
    block.size = (uint32_t)parser->rows.len;
    block.fraction = (float)fl_xml_fraction(sheet->xml);
    parser->rows.len = parser->row_count = 0;

    pthread_mutex_lock(&sheet->lock);
    if (block.rows > 0)
        FL_PUSH(sheet->blocks, block);
    sheet->rows += block.rows;
    sheet->facts = parser->facts;
    sheet->facts.are_final = has_ended;
    pthread_mutex_unlock(&sheet->lock);

    if (has_ended || !ok) {
        fl_xml_close(sheet->xml);
        sheet->xml = NULL;
        fl_sheet_parser_free(parser);
    }
}

static bool look_up(fl_sheet *sheet, uint64_t row, fl_sheet_block *out)
{
    pthread_mutex_lock(&sheet->lock);
    size_t index = 0;
    for (size_t end = sheet->blocks.count; end - index > 1;) {
        size_t middle = index + (end - index) / 2;
        *(sheet->blocks.items[middle].first_row <= row ? &index : &end) = middle;
    }
    *out =
        row < sheet->rows ? sheet->blocks.items[index] : (fl_sheet_block){.first_row = sheet->rows};
    pthread_mutex_unlock(&sheet->lock);
    return out->rows > 0;
}

bool fl_sheet_find(fl_sheet *sheet, uint64_t row, fl_sheet_block *out, fl_error *err)
{
    if (look_up(sheet, row, out))
        return true;
    pthread_mutex_lock(&sheet->parsing);
    while (sheet->xml && row >= sheet->rows)
        parse_piece(sheet);
    bool ok = look_up(sheet, row, out) || sheet->failure.status == FL_OK;
    if (!ok)
        *err = sheet->failure;
    pthread_mutex_unlock(&sheet->parsing);
    return ok;
}

fl_sheet_facts fl_sheet_facts_now(fl_sheet *sheet)
{
    pthread_mutex_lock(&sheet->lock);
    fl_sheet_facts facts = sheet->facts;
    pthread_mutex_unlock(&sheet->lock);
    return facts;
}

void fl_sheet_close(fl_sheet *sheet)
{
    if (!sheet)
        return;
    fl_xml_close(sheet->xml);
    fl_sheet_parser_free(&sheet->parser);
    fl_spool_free(&sheet->spool);
    free(sheet->blocks.items);
    free(sheet);
}

static bool load_block(fl_sheet_cursor *cursor, uint64_t row, fl_error *err)
{
    fl_sheet_block block;
    cursor->block.rows = 0;
    cursor->bytes.len = 0;
    if (!fl_sheet_find(cursor->sheet, row, &block, err) ||
        !fl_spool_read(&cursor->sheet->spool, block.offset,
                       fl_buf_reserve(&cursor->bytes, block.size), block.size, err))
        return false;
    cursor->block = block;
    cursor->bytes.len = block.size;
    cursor->next = UINT64_MAX;
    return true;
}

bool fl_sheet_read(fl_sheet_cursor *cursor, uint64_t row, fl_error *err)
{
    cursor->row.cells.count = 0;
    if (row - cursor->block.first_row >= cursor->block.rows && !load_block(cursor, row, err))
        return false;
    if (cursor->block.rows == 0)
        return true;
    if (row < cursor->next) {
        cursor->rest = fl_buf_view(&cursor->bytes);
        cursor->next = cursor->block.first_row;
    }
    for (; cursor->next <= row; cursor->next++)
        fl_sheet_take_row(cursor->sheet->book, &cursor->rest,
                          cursor->next == row ? &cursor->row : NULL);
    return true;
}

void fl_sheet_cursor_free(fl_sheet_cursor *cursor)
{
    free(cursor->row.cells.items);
    fl_buf_free(&cursor->bytes);
}
