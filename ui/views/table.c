#include "ui/views/table.h"

#include <stdio.h>
#include <stdlib.h>

#include "ui/views/edits.h"
#include "ui/views/values.h"
#include "ui/widgets/list.h"

enum { GAP = 2, NARROWEST = 3, USUAL_WIDEST = 28 };

typedef struct {
    ui_table *table;
    const ui_session *session;
    const fl_schema *schema;
    int room, rows;
    fl_buf text;
} drawing;

static ui_style cell_text(drawing *d, const fl_page_row *row, size_t column)
{
    const fl_field *field = &d->schema->fields[column];
    const fl_value *value = fl_map_near(&row->row.value, field->name, column);
    d->text.len = 0;
    return value ? ui_value_brief(value, field->type, 4 * (size_t)d->room + 8, &d->text) : UI_PLAIN;
}

/* What the column's cells would take, if there were room. */
static int measure(drawing *d, size_t column)
{
    int *width = &d->table->widths.items[column];
    *width =
        FL_MAX(*width, FL_MAX(ui_text_width(d->schema->fields[column].name, d->room), NARROWEST));
    for (int y = 0; y < d->rows && *width < d->room; y++) {
        const fl_page_row *row = ui_row_at(d->session, d->session->top + (uint64_t)y);
        if (row) {
            cell_text(d, row, column);
            *width = FL_MAX(*width, ui_text_width(fl_buf_view(&d->text), d->room));
        }
    }
    return *width;
}

static int usual_width(drawing *d, size_t column)
{
    int chosen = d->table->chosen.items[column], needed = measure(d, column);
    return FL_MIN(chosen ? chosen : FL_MIN(needed, USUAL_WIDEST), d->room);
}

/* Scrolls to the focused column, and shares what room is left among those that were cut. */
static void place_columns(drawing *d, int start)
{
    ui_table *table = d->table;
    size_t first = table->column, cut = 0;
    int needed = usual_width(d, first);
    for (int used = table->chosen.items[first] ? needed : FL_MIN(needed, USUAL_WIDEST / 2);
         first > FL_MIN(table->left, table->column) &&
         (used += usual_width(d, first - 1) + GAP) <= d->room;)
        first--;
    int tail = 0;
    for (size_t i = d->schema->field_count; tail <= d->room && i-- > 0;)
        if ((tail += (i == table->column ? FL_MIN(needed, USUAL_WIDEST / 2) : usual_width(d, i)) +
                     GAP) <= d->room)
            first = FL_MIN(first, i);
    table->left = first;
    int used = 0;
    for (size_t i = first; i < d->schema->field_count && used < d->room; i++) {
        int width = usual_width(d, i);
        cut += !table->chosen.items[i] && table->widths.items[i] > width;
        used += width + GAP;
        FL_PUSH(table->edges, width);
    }
    int spare = FL_MAX(d->room + GAP - used, 0);
    for (size_t i = 0; i < table->edges.count; i++) {
        int *edge = &table->edges.items[i],
            lacking = table->chosen.items[first + i] ? 0 : table->widths.items[first + i] - *edge;
        int more = lacking > 0 && cut > 0 ? FL_MIN(lacking, spare / (int)cut) : 0;
        cut -= lacking > 0 && cut > 0;
        spare -= more;
        *edge += start + more;
        start = *edge + GAP;
    }
}

static void draw_row(drawing *d, const fl_page_row *row, ui_area line, int start)
{
    uint64_t place = d->session->top + (uint64_t)(line.y - d->table->area.y - 1);
    ui_draw_row_mark(d->session, place, line, 1, 0);
    ui_print_right(line, start - GAP, 0, UI_DIM, "%" PRIu64, row->row.number);
    if (row->problem) {
        ui_put(line, start, 0, UI_BAD, fl_cstr(row->problem));
        return;
    }
    for (size_t i = 0; i < d->table->edges.count; start = d->table->edges.items[i++] + GAP) {
        ui_area cell = ui_inside(line, start, 0, d->table->edges.items[i] - start, 1);
        ui_style style = cell_text(d, row, d->table->left + i);
        bool is_number = style == UI_NUMBER && !d->schema->fields[d->table->left + i].type->labels;
        ui_put(
            cell,
            is_number ? FL_MAX(cell.width - ui_text_width(fl_buf_view(&d->text), cell.width), 0)
                      : 0,
            0,
            ui_edited_style(d->session, place, d->schema->fields[d->table->left + i].name, style),
            fl_buf_view(&d->text));
    }
}

static void fit_schema(ui_table *table, const fl_schema *schema, fl_str field)
{
    if (schema != table->schema)
        table->widths.count = 0;
    if (table->chosen.count != schema->field_count)
        table->chosen.count = table->widths.count = 0;
    while (table->widths.count < schema->field_count)
        FL_PUSH(table->widths, 0);
    while (table->chosen.count < schema->field_count)
        FL_PUSH(table->chosen, 0);
    table->schema = schema;
    size_t column = fl_schema_find(schema, fl_schema_root(schema, field));
    table->column = column == FL_NONE ? 0 : column;
    table->edges.count = 0;
}

void ui_table_draw(ui_table *table, const ui_session *session, ui_area area, bool focused)
{
    const ui_page *page = ui_latest(&session->page);
    uint64_t largest = 100;
    for (size_t i = 0; i < page->count; i++)
        largest = FL_MAX(largest, page->rows[i].row.number);
    int start = 2 + snprintf(NULL, 0, "%" PRIu64, largest) + GAP;
    drawing d = {table, session, page->schema, FL_MAX(area.width - start, 1),
                 .rows = area.height - 1};
    table->area = area;
    fit_schema(table, page->schema, fl_buf_view(&session->field));
    if (page->schema->field_count > 0)
        place_columns(&d, start);
    ui_print_right(area, start - GAP, 0, UI_DIM, "row");
    ui_put(area, start - 1, 0, UI_ACCENT, fl_cstr(table->left ? "‹" : ""));
    for (size_t i = 0, x = (size_t)start; i < table->edges.count;
         x = (size_t)table->edges.items[i++] + GAP)
        ui_put(ui_inside(area, (int)x, 0, table->edges.items[i] - (int)x, 1), 0, 0,
               UI_BOLD | (table->left + i == table->column ? UI_ACCENT | UI_UNDERLINE : 0U),
               page->schema->fields[table->left + i].name);
    if (table->left + table->edges.count < page->schema->field_count)
        ui_put(area, area.width - 1, 0, UI_ACCENT, FL_STR("›"));
    for (int y = 0; y < d.rows; y++) {
        const fl_page_row *row = ui_row_at(session, session->top + (uint64_t)y);
        if (row)
            draw_row(&d, row, ui_inside(area, 0, y + 1, area.width, 1), start);
        if (row && session->top + (uint64_t)y == session->row)
            ui_draw_cursor(area, y + 1, focused);
    }
    if (page->count == 0 && page->first == 0)
        ui_put(area, 2, 1, UI_DIM, FL_STR("no rows"));
    fl_buf_free(&d.text);
}

void ui_table_widen(ui_table *table, int columns)
{
    if (table->column >= table->chosen.count)
        return;
    int *chosen = &table->chosen.items[table->column];
    *chosen = FL_MAX(
        NARROWEST,
        FL_MIN((*chosen ? *chosen : FL_MIN(table->widths.items[table->column], USUAL_WIDEST)) +
                   columns,
               table->area.width));
}

size_t ui_table_column_at(const ui_table *table, int x)
{
    for (size_t i = 0; i < table->edges.count; i++)
        if (x - table->area.x < table->edges.items[i] + GAP)
            return table->left + i;
    return FL_NONE;
}

void ui_table_free(ui_table *table)
{
    free(table->widths.items);
    free(table->chosen.items);
    free(table->edges.items);
}
