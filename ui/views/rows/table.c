#include "ui/views/rows/table.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/number.h"
#include "ui/views/edits.h"
#include "ui/views/examples/cells.h"
#include "ui/views/labels.h"
#include "ui/views/rows/matches.h"
#include "value/roles.h"

enum { GAP = 2, NARROWEST = 3, USUAL_WIDEST = 28 };

typedef struct {
    ui_table *table;
    const ui_session *session;
    const fl_schema *schema;
    ui_lighting lighting;
    int room, rows;
    const char *label_field; /* or NULL */
    fl_buf text;
} drawing;

static const fl_value *cell_value(const drawing *d, const fl_page_row *row, size_t field)
{
    return fl_map_near(&row->row.value, d->schema->fields[field].name, field);
}

static ui_style cell_text(drawing *d, const fl_page_row *row, size_t column)
{
    d->text.len = 0;
    return cell_value(d, row, column) ? ui_cell_brief(d->schema, &row->row.value, column,
                                                      4 * (size_t)d->room + 8, &d->text)
                                      : UI_PLAIN;
}

static int chosen_width(const drawing *d, size_t field)
{
    return ui_column_choice_of(&d->table->columns, d->schema->fields[field].name).width;
}

/* What the column's cells would take, if there were room. */
static int measure(drawing *d, size_t field)
{
    int *width = &d->table->widths.items[field];
    *width =
        FL_MAX(*width, FL_MAX(ui_text_width(d->schema->fields[field].name, d->room), NARROWEST));
    for (int y = 0; y < d->rows && *width < d->room; y++) {
        const fl_page_row *row = ui_row_at(d->session, d->session->top + (uint64_t)y);
        if (row) {
            cell_text(d, row, field);
            *width = FL_MAX(*width, ui_text_width(fl_buf_view(&d->text), d->room));
        }
    }
    return *width;
}

/* Of the column at that place in the order. */
static int usual_width(drawing *d, size_t place)
{
    size_t field = d->table->columns.order.items[place];
    int chosen = chosen_width(d, field), needed = measure(d, field);
    return FL_MIN(chosen ? chosen : FL_MIN(needed, USUAL_WIDEST), d->room);
}

static void add_slot(drawing *d, size_t place, int width)
{
    size_t field = d->table->columns.order.items[place];
    const fl_field *own = &d->schema->fields[field];
    bool may_be_class =
        fl_role_of(d->schema, own->name).role == FL_CLASS || fl_str_is(own->name, d->label_field);
    /* A `target` may as well be a sentence. */
    bool is_class =
        own->type->labels || (may_be_class && d->table->widths.items[field] <= USUAL_WIDEST);
    FL_PUSH(d->table->slots, (ui_slot){field, .width = width, .is_class = is_class});
}

/* Frozen columns get two thirds of the room at most, and those that do not fit scroll. Returns the
 * room that is left. */
static int place_frozen(drawing *d)
{
    ui_table *table = d->table;
    int room = d->room;
    for (table->still = 0; table->still < table->columns.frozen; table->still++) {
        int usual = usual_width(d, table->still), width = FL_MIN(usual, room - d->room / 3 - GAP);
        if (width < FL_MIN(usual, USUAL_WIDEST / 4))
            break;
        add_slot(d, table->still, width);
        room -= width + GAP;
    }
    return room;
}

/* The first place to show, so that the focused one is in sight and no room is wasted at the end. */
static size_t scroll(drawing *d, int room)
{
    const ui_table *table = d->table;
    size_t count = table->columns.order.count,
           left = FL_MAX(FL_MIN(table->left, count - 1), table->still),
           focus = ui_columns_place(&table->columns, table->field);
    focus = focus < table->still ? left : focus;
    size_t first = focus;
    int needed = usual_width(d, focus), tail = 0;
    if (!chosen_width(d, table->columns.order.items[focus]))
        needed = FL_MIN(needed, USUAL_WIDEST / 2);
    for (int used = needed; first > left && (used += usual_width(d, first - 1) + GAP) <= room;)
        first--;
    for (size_t i = count; tail <= room && i-- > table->still;)
        if ((tail += (i == focus ? needed : usual_width(d, i)) + GAP) <= room)
            first = FL_MIN(first, i);
    return first;
}

static int lacking_width(const drawing *d, const ui_slot *slot)
{
    return chosen_width(d, slot->field) ? 0 : d->table->widths.items[slot->field] - slot->width;
}

/* What room is left is shared among the columns that were cut. */
static void place_columns(drawing *d, int start)
{
    ui_table *table = d->table;
    size_t count = table->columns.order.count;
    int room = place_frozen(d), cut = 0;
    table->left = table->still < count ? scroll(d, room) : count;
    for (size_t place = table->left; place < count && room > 0; place++) {
        int width = usual_width(d, place);
        add_slot(d, place, FL_MIN(width, room));
        room -= width + GAP;
    }
    for (size_t i = 0; i < table->slots.count; i++)
        cut += lacking_width(d, &table->slots.items[i]) > 0;
    int spare = FL_MAX(room + GAP, 0);
    for (size_t i = 0; i < table->slots.count; i++) {
        ui_slot *slot = &table->slots.items[i];
        int lacking = lacking_width(d, slot),
            more = lacking > 0 && cut > 0 ? FL_MIN(lacking, spare / cut) : 0;
        cut -= lacking > 0;
        spare -= more;
        slot->x = start;
        slot->width += more;
        start += slot->width + GAP;
    }
}

static void draw_cell(drawing *d, uint64_t place, const ui_slot *slot, ui_area cell)
{
    const fl_page_row *row = ui_row_at(d->session, place);
    const fl_field *field = &d->schema->fields[slot->field];
    const fl_value *value = cell_value(d, row, slot->field);
    ui_style style = cell_text(d, row, slot->field);
    fl_str text = fl_buf_view(&d->text);
    int x = style == UI_NUMBER && !field->type->labels
                ? FL_MAX(cell.width - ui_text_width(text, cell.width), 0)
                : 0;
    if (slot->is_class && value && style != UI_DIM &&
        (value->kind == FL_TEXT || value->kind == FL_INT || value->kind == FL_BOOL)) {
        fl_str label = fl_type_label(field->type, value);
        style = ui_label_style(field->name, label.ptr ? label : text);
    }
    style = ui_edited_style(d->session, place, field->name, style);
    ui_put_lit(cell, x, style, text, value, ui_pattern_in(d->lighting, field->name));
}

static void draw_row(drawing *d, uint64_t place, ui_area line, int start)
{
    const fl_page_row *row = ui_row_at(d->session, place);
    ui_draw_row_mark(d->session, place, line, 1, 0);
    ui_print_right(line, start - GAP, 0, UI_DIM, "%" PRIu64, ui_row_number(row));
    if (row->problem) {
        ui_put(line, start, 0, UI_BAD, fl_cstr(row->problem));
        return;
    }
    for (size_t i = 0; i < d->table->slots.count; i++) {
        const ui_slot *slot = &d->table->slots.items[i];
        draw_cell(d, place, slot, ui_inside(line, slot->x, 0, slot->width, 1));
    }
}

/* The row keeps its colours. Its number and its focused cell are reversed. */
static void draw_cursor(const ui_table *table, ui_area line, int start, bool focused)
{
    ui_put(line, 0, 0, UI_ACCENT, FL_STR(">"));
    ui_restyle(line, UI_BOLD);
    if (focused)
        ui_restyle(ui_inside(line, 0, 0, start - GAP, 1), UI_ACCENT | UI_BOLD | UI_REVERSE);
    for (size_t i = 0; i < table->slots.count; i++) {
        const ui_slot *slot = &table->slots.items[i];
        for (int x = slot->x; slot->field == table->field && x < slot->x + slot->width; x++) {
            ui_cell *cell = ui_cell_at(line, x, 0);
            if (!cell || cell->style & UI_TINT_MASK)
                continue;
            if (focused && !slot->is_class)
                cell->style = (cell->style & ~(ui_style)UI_ROLE_MASK) | UI_ACCENT;
            cell->style |= focused ? UI_REVERSE : UI_UNDERLINE;
        }
    }
}

static void draw_header(const drawing *d, ui_area area, int start)
{
    const ui_table *table = d->table;
    ui_print_right(area, start - GAP, 0, UI_DIM, "row");
    for (size_t i = 0; i < table->slots.count; i++) {
        const ui_slot *slot = &table->slots.items[i];
        ui_put(ui_inside(area, slot->x, 0, slot->width, 1), 0, 0,
               UI_BOLD | (slot->field == table->field ? UI_ACCENT | UI_UNDERLINE : 0U),
               d->schema->fields[slot->field].name);
        for (int y = 0; i + 1 == table->still && y < area.height; y++)
            ui_put(area, slot->x + slot->width, y, UI_DIM, FL_STR("│"));
        if (i == table->still && table->left > table->still)
            ui_put(area, slot->x - 1, 0, UI_ACCENT, FL_STR("‹"));
    }
    if (table->left + table->slots.count - table->still < table->columns.order.count)
        ui_put(area, area.width - 1, 0, UI_ACCENT, FL_STR("›"));
}

void ui_table_prepare(ui_table *table, const ui_session *session)
{
    const ui_page *page = ui_latest(&session->page);
    if (!page)
        return;
    const fl_schema *schema = page->schema;
    if (schema != table->schema || table->widths.count != schema->field_count)
        table->widths.count = 0;
    while (table->widths.count < schema->field_count)
        FL_PUSH(table->widths, 0);
    table->schema = schema;
    ui_columns_arrange(&table->columns, schema);
    size_t field = fl_schema_find(schema, fl_schema_root(schema, fl_buf_view(&session->field)));
    table->field = field == FL_NONE ? 0 : field;
}

void ui_table_draw(ui_table *table, const ui_session *session, ui_lighting lighting, ui_area area,
                   bool focused)
{
    const ui_page *page = ui_latest(&session->page);
    uint64_t largest = 100;
    for (size_t i = 0; i < page->count; i++)
        largest = FL_MAX(largest, ui_row_number(&page->rows[i]));
    int start = 2 + snprintf(NULL, 0, "%" PRIu64, largest) + GAP;
    drawing d = {table,
                 session,
                 page->schema,
                 lighting,
                 FL_MAX(area.width - start, 1),
                 .rows = area.height - 1};
    fl_arena arena = {0};
    d.label_field = fl_guess_label_field(page->schema, &arena);
    table->area = area;
    table->slots.count = 0;
    place_columns(&d, start);
    draw_header(&d, area, start);
    for (int y = 0; y < d.rows; y++) {
        const fl_page_row *row = ui_row_at(session, session->top + (uint64_t)y);
        ui_area line = ui_inside(area, 0, y + 1, area.width, 1);
        if (row)
            draw_row(&d, session->top + (uint64_t)y, line, start);
        if (row && session->top + (uint64_t)y == session->row)
            draw_cursor(table, line, start, focused);
    }
    if (page->count == 0 && page->first == 0)
        ui_put(area, 2, 1, UI_DIM, FL_STR("no rows"));
    fl_buf_free(&d.text);
    fl_arena_free(&arena);
}

void ui_table_note(const ui_table *table, fl_buf *out)
{
    const ui_columns *columns = &table->columns;
    if (table->slots.count < columns->order.count)
        fl_buf_printf(out, "column %s/%s",
                      fl_grouped(ui_columns_place(columns, table->field) + 1).text,
                      fl_grouped(columns->order.count).text);
    if (columns->hidden > 0)
        fl_buf_printf(out, "%s%s hidden", out->len ? ", " : "", fl_grouped(columns->hidden).text);
}

void ui_table_widen(ui_table *table, const fl_schema *schema, int columns)
{
    if (table->field >= table->widths.count)
        return;
    int *chosen = &ui_column_choose(&table->columns, schema->fields[table->field].name)->width;
    int width = *chosen ? *chosen : FL_MIN(table->widths.items[table->field], USUAL_WIDEST);
    for (size_t i = 0; !*chosen && i < table->slots.count; i++)
        if (table->slots.items[i].field == table->field)
            width = table->slots.items[i].width;
    *chosen = FL_MAX(NARROWEST, FL_MIN(width + columns, table->area.width));
}

size_t ui_table_column_at(const ui_table *table, int x)
{
    for (size_t i = 0; i < table->slots.count; i++)
        if (x - table->area.x < table->slots.items[i].x + table->slots.items[i].width + GAP)
            return table->slots.items[i].field;
    return FL_NONE;
}

void ui_table_free(ui_table *table)
{
    ui_columns_free(&table->columns);
    free(table->widths.items);
    free(table->slots.items);
}
