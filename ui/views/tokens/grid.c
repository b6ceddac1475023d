#include "ui/views/tokens/grid.h"

#include "ui/views/labels.h"
#include "ui/views/values.h"
#include "ui/widgets/frame.h"
#include "value/roles.h"

enum { PARTS = 3, MARGIN = 6, WIDEST = 12, MEASURED = 4096 /* cells of a line */ };

static const fl_value *item_of(const fl_value *list, size_t index)
{
    return list && list->kind == FL_LIST && index < list->len ? &list->items[index] : NULL;
}

/* Which of a preference's three lists of ids is shown, or FL_NONE. */
static size_t shown_part(const ui_grid *grid)
{
    for (size_t i = 0; i < PARTS; i++)
        if (grid->batch->parts[i] == &grid->tensor->value)
            return i;
    return FL_NONE;
}

bool ui_grid_shows_answers(const ui_grid *grid)
{
    for (size_t i = 0; i < PARTS; i++)
        if (!grid->batch->parts[i] || grid->batch->parts[i]->kind != FL_LIST ||
            grid->batch->parts[i]->len != grid->tensor->value.len)
            return false;
    return shown_part(grid) == 0;
}

static size_t part_at(const ui_grid *grid, size_t line)
{
    return ui_grid_shows_answers(grid) ? line % PARTS : shown_part(grid);
}

/* A packed sequence is drawn as a batch of one. */
static bool is_sequence(const ui_grid *grid)
{
    const fl_value *first =
        item_of(grid->batch->positions ? grid->batch->positions : grid->batch->ids, 0);
    return first && first->kind != FL_LIST;
}

static const fl_value *line_of(const ui_grid *grid, const fl_value *tensor, size_t line)
{
    if (ui_grid_shows_answers(grid))
        return item_of(tensor == &grid->tensor->value ? grid->batch->parts[line % PARTS] : tensor,
                       line / PARTS);
    return is_sequence(grid) ? tensor : item_of(tensor, line);
}

static size_t length_of(const fl_value *line)
{
    return line->kind == FL_LIST ? line->len : 1;
}

static const fl_value *cell_of(const ui_grid *grid, size_t line, size_t index)
{
    const fl_value *cells = line_of(grid, &grid->tensor->value, line);
    return cells->kind == FL_LIST ? item_of(cells, index) : index == 0 ? cells : NULL;
}

/* What another tensor has for the same token, if the one that is shown has an item for each. */
static const fl_value *beside(const ui_grid *grid, const fl_value *other, size_t line, size_t index)
{
    const fl_value *own = line_of(grid, &grid->tensor->value, line),
                   *cells = line_of(grid, other, line);
    return own->kind == FL_LIST && cells && cells->len == own->len ? item_of(cells, index) : NULL;
}

static bool is_token(const ui_grid *grid, const fl_value *cell)
{
    const fl_value *shown = &grid->tensor->value;
    return grid->tokenizer && cell->kind == FL_INT && cell->natural < FL_NO_TOKEN &&
           (shown == grid->batch->ids || shown_part(grid) != FL_NONE ||
            (shown == grid->batch->labels && !grid->batch->tags));
}

/* The type whose classes the tensor holds, or NULL. */
static const fl_type *classes_of(const ui_grid *grid)
{
    const fl_type *type = &grid->tensor->value == grid->batch->labels
                              ? grid->batch->tags
                              : fl_schema_field(grid->batch->schema, grid->tensor->key, 0);
    while (type && type->item)
        type = type->item;
    return type && type->labels ? type : NULL;
}

static ui_style class_style(const ui_grid *grid, const fl_type *type, fl_str name)
{
    bool is_class = type->role == FL_CLASS && grid->batch->class_field;
    return type == grid->batch->tags
               ? ui_tag_style(name)
               : ui_label_style(is_class ? fl_cstr(grid->batch->class_field) : grid->tensor->key,
                                name);
}

static void spell(const ui_grid *grid, const fl_value *cell, fl_buf *out)
{
    fl_str name = !grid->is_spelt    ? FL_STR("")
                  : classes_of(grid) ? fl_type_label(classes_of(grid), cell)
                  : is_token(grid, cell)
                      ? fl_tokenizer_spelling(grid->tokenizer, (uint32_t)cell->natural)
                      : FL_STR("");
    out->len = 0;
    if (name.len > 0)
        fl_buf_str(out, name);
    else
        ui_value_brief(cell, NULL, 64, out);
}

static ui_style ink_of(const ui_grid *grid, const fl_value *cell, const fl_value *label)
{
    const fl_type *type = classes_of(grid) ? classes_of(grid) : label ? grid->batch->tags : NULL;
    fl_str name = type ? fl_type_label(type, classes_of(grid) ? cell : label) : FL_STR("");
    ui_style class = name.len > 0 ? class_style(grid, type, name) : UI_DIM;
    if (is_token(grid, cell) && cell->natural == fl_tokenizer_about(grid->tokenizer)->unknown_id &&
        cell->natural != fl_tokenizer_about(grid->tokenizer)->end_id)
        return UI_BAD | UI_BOLD;
    if (is_token(grid, cell) && fl_tokenizer_is_special(grid->tokenizer, (uint32_t)cell->natural))
        return UI_KEYWORD | UI_BOLD;
    return class == UI_DIM ? UI_PLAIN : class | UI_BOLD;
}

/* `example` counts those of a packed sequence. */
static ui_style style_of(const ui_grid *grid, size_t line, size_t index, size_t example)
{
    const fl_output_row *batch = grid->batch;
    size_t part = part_at(grid, line);
    const fl_value *cell = cell_of(grid, line, index),
                   *real =
                       beside(grid, part == FL_NONE ? batch->padding_mask : batch->part_masks[part],
                              line, index),
                   *label = beside(grid, batch->labels, line, index);
    bool is_odd = example % 2;
    if (real && real->integer == 0)
        return UI_DIM;
    ui_style ink =
        cell->kind == FL_INT && cell->integer == FL_IGNORED ? UI_DIM : ink_of(grid, cell, label);
    if ((grid->has_loss && label && label->integer != FL_IGNORED) || (part != FL_NONE && part > 0))
        return ink | UI_UNDERLINE | (is_odd ? UI_TINT_LOSS_ODD : UI_TINT_LOSS_EVEN);
    if (!beside(grid, batch->ids, line, index) && !real)
        return ink;
    return ink | (ui_has_tints()  ? (is_odd ? UI_TINT_ODD : UI_TINT_EVEN)
                  : ink == UI_DIM ? 0
                                  : UI_BOLD);
}

static void draw_line(const ui_grid *grid, size_t line, size_t left, size_t end, int width,
                      ui_area area)
{
    fl_buf text = {0};
    size_t example = 0;
    for (size_t i = grid->batch->positions ? 0 : left; i < end && cell_of(grid, line, i); i++) {
        const fl_value *position = beside(grid, grid->batch->positions, line, i);
        example += i > 0 && position && position->integer == 0;
        if (i < left)
            continue;
        ui_style style = style_of(grid, line, i, example);
        ui_area place =
            ui_inside(area, MARGIN - 1 + (int)(i - left) * (width + 1), 0, width + 1, 1);
        if (ui_has_tints())
            ui_restyle(place, style & UI_TINT_MASK);
        spell(grid, cell_of(grid, line, i), &text);
        ui_put(place, 1 + FL_MAX(width - ui_text_width(fl_buf_view(&text), width), 0), 0, style,
               fl_buf_view(&text));
    }
    fl_buf_free(&text);
}

static void draw_legend(const ui_grid *grid, const fl_type *type, ui_area line)
{
    int x = 1;
    for (size_t i = 0; i < type->label_count && x < line.width; i++)
        x = ui_print(line, x, 0, class_style(grid, type, type->labels[i]), "%zu %.*s", i,
                     FL_STR_ARG(type->labels[i])) +
            2;
}

/* Returns the width of a cell. */
static int measure(const ui_grid *grid, const ui_list *lines, size_t *longest)
{
    fl_buf text = {0};
    int width = 3;
    *longest = 1;
    for (size_t line = lines->top; line < ui_list_end(lines); line++) {
        size_t length = length_of(line_of(grid, &grid->tensor->value, line));
        *longest = FL_MAX(*longest, length);
        for (size_t i = 0; i < FL_MIN(length, MEASURED); i++) {
            spell(grid, cell_of(grid, line, i), &text);
            width = FL_MAX(width, FL_MIN(ui_text_width(fl_buf_view(&text), WIDEST), WIDEST));
        }
    }
    fl_buf_free(&text);
    return width;
}

ui_area ui_grid_draw(const ui_grid *grid, ui_list *lines, size_t *left, bool focused, ui_area area)
{
    const fl_value *tensor = &grid->tensor->value;
    const fl_type *classes = classes_of(grid) ? classes_of(grid) : grid->batch->tags;
    size_t per_row = ui_grid_shows_answers(grid) ? PARTS : 1;
    ui_area heading = ui_take_top(&area, 1);
    if (classes && classes->labels && area.height > 2)
        draw_legend(grid, classes, ui_take_bottom(&area, 1));
    ui_list_fit(lines,
                is_sequence(grid)         ? 1
                : tensor->kind == FL_LIST ? tensor->len * per_row
                                          : 0,
                area.height);
    size_t longest;
    int width = measure(grid, lines, &longest), fitting = (area.width - MARGIN) / (width + 1);
    *left = FL_MIN(*left, longest - FL_MIN(longest, (size_t)FL_MAX(fitting, 1)));
    size_t end = FL_MIN(longest, *left + (size_t)FL_MAX(fitting, 0));
    ui_put(heading, 4, 0, UI_ACCENT, fl_cstr(*left > 0 ? "‹" : ""));
    ui_put(heading, heading.width - 1, 0, UI_ACCENT, fl_cstr(end < longest ? "›" : ""));
    ui_list_more(lines, area);
    for (size_t i = *left; i < end; i++)
        ui_print_right(heading, MARGIN + (int)(i - *left) * (width + 1) + width, 0, UI_DIM, "%zu",
                       i);
    for (size_t line = lines->top; line < ui_list_end(lines); line++) {
        int y = (int)(line - lines->top);
        draw_line(grid, line, *left, end, width, ui_inside(area, 0, y, area.width, 1));
        if (line % per_row == 0)
            ui_print_right(area, MARGIN - 2, y, UI_DIM, "%zu", line / per_row);
        else
            ui_put(area, MARGIN - 3, y,
                   ui_answer_style(line % per_row == 1 ? "chosen" : "rejected"),
                   fl_cstr(line % per_row == 1 ? "+" : "-"));
        if (focused && line == lines->cursor)
            ui_put(area, 0, y, UI_ACCENT, FL_STR(">"));
    }
    return area;
}
