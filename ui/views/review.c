#include "ui/views/review.h"

#include <stdlib.h>

#include "base/number.h"
#include "ui/views/absence.h"
#include "ui/views/edits.h"
#include "ui/views/examples/cells.h"
#include "ui/views/labels.h"
#include "ui/views/values.h"
#include "ui/widgets/frame.h"
#include "value/compare.h"

enum { DIGITS = 9, WIDEST_LABEL = 16 };

static fl_value label_of(const ui_review_state *state, const ui_page *page, const fl_page_row *row)
{
    const fl_value *value = fl_value_at(&row->row.value, fl_cstr(state->label));
    fl_str name = value ? fl_type_label(fl_schema_at(page->schema, fl_cstr(state->label)), value)
                        : (fl_str){0};
    return name.ptr ? fl_text(name) : value ? *value : fl_null();
}

size_t ui_review_label_index(const ui_review_state *state, const ui_session *session)
{
    const ui_choices_result *choices = state->label ? ui_latest(&state->choices) : NULL;
    const fl_page_row *row = ui_row_at(session, session->row);
    fl_value label = choices && row ? label_of(state, ui_latest(&session->page), row) : fl_null();
    for (size_t i = 0; choices && i < choices->list.len; i++)
        if (fl_value_compare(&choices->list.items[i], &label) == 0)
            return i;
    return FL_NONE;
}

/* Returns its style. */
static ui_style spell_label(const ui_review_state *state, fl_value label, fl_buf *out)
{
    out->len = 0;
    ui_choice_brief(&label, 200, out);
    return label.kind == FL_NULL ? UI_DIM : ui_label_style(fl_cstr(state->label), fl_buf_view(out));
}

/* The row's own is in brackets. A line never ends between a digit and its label. */
static void describe_labels(const ui_review_state *state, const ui_session *session, int width,
                            ui_rich *out)
{
    const ui_choices_result *choices = ui_latest(&state->choices);
    size_t own = ui_review_label_index(state, session), count = choices ? choices->list.len : 0;
    fl_buf name = {0};
    ui_rich_print(out, UI_BOLD, "%s ", state->label);
    if (own >= DIGITS) {
        ui_style style = spell_label(
            state, label_of(state, ui_latest(&session->page), ui_row_at(session, session->row)),
            &name);
        ui_rich_print(out, style | UI_BOLD | UI_REVERSE, " [%s]", fl_buf_cstr(&name));
    }
    for (size_t i = 0; i < FL_MIN(count, DIGITS); i++) {
        ui_style style = spell_label(state, choices->list.items[i], &name);
        char *longer =
            fl_format("%s  %zu [%s]", fl_buf_cstr(&out->text), i + 1, fl_buf_cstr(&name));
        if (ui_wrapped_height(fl_cstr(longer), width, DIGITS) >
            ui_wrapped_height(fl_buf_view(&out->text), width, DIGITS))
            ui_rich_print(out, UI_PLAIN, "\n");
        free(longer);
        ui_rich_print(out, UI_ACCENT | UI_BOLD, "  %zu ", i + 1);
        ui_rich_print(out, i == own ? style | UI_BOLD | UI_REVERSE : style,
                      i == own ? "[%s]" : " %s ", fl_buf_cstr(&name));
    }
    if (count > DIGITS)
        ui_rich_print(out, UI_DIM, "  c lists all %zu", count);
    fl_buf_free(&name);
}

static void draw_labels(const ui_review_state *state, const ui_session *session, ui_area *area)
{
    ui_rich line = {0};
    ui_pager pager = {0};
    describe_labels(state, session, area->width, &line);
    ui_area lines = ui_take_top(area, ui_wrapped_height(fl_buf_view(&line.text), area->width, 3));
    ui_take_top(area, 1);
    ui_pager_fit(&pager, fl_buf_view(&line.text), lines);
    ui_pager_draw(&pager, lines, ui_rich_view(&line));
    ui_rich_free(&line);
}

/* The example or else the text comes first, and then the other fields. */
static void lay_out_row(ui_inspector *view, const ui_review_state *state, const ui_subject *subject,
                        ui_area area)
{
    const fl_example *example = ui_inspector_example(view, subject);
    const fl_value *row = &subject->row->row.value,
                   *text = example ? NULL : fl_map_get(row, subject->path);
    ui_rich *out = &view->drawing.body;
    ui_drawing_clear(&view->drawing);
    if (example)
        ui_inspector_lay_out(view, subject, area);
    if (subject->row->problem)
        ui_rich_add(out, UI_BAD, fl_cstr(subject->row->problem));
    if (text)
        ui_value_outline(text, fl_schema_field(subject->schema, subject->path, 0), out);
    if (out->text.len > 0)
        fl_buf_text(&out->text, out->text.data[out->text.len - 1] == '\n' ? "\n" : "\n\n");
    for (size_t i = 0; i < row->len; i++) {
        const fl_member *member = &row->members[i];
        if (&member->value == text || (example && fl_example_has(example, member->key)) ||
            fl_str_is(member->key, state->label))
            continue;
        ui_rich_print(out, UI_DIM, member->value.kind >= FL_LIST ? "%.*s\n" : "%-12.*s ",
                      FL_STR_ARG(member->key));
        ui_value_outline(&member->value, fl_schema_field(subject->schema, member->key, i), out);
    }
}

static void name_row(const ui_page *page, const fl_page_row *row, fl_buf *out)
{
    const fl_value *id =
        page->id_field ? fl_value_at(&row->row.value, fl_cstr(page->id_field)) : NULL;
    out->len = 0;
    if (id) {
        fl_buf_printf(out, "%s ", page->id_field);
        ui_value_brief(id, NULL, 40, out);
    } else {
        fl_buf_printf(out, "row %" PRIu64, row->row.number);
    }
}

static void draw_neighbour(const ui_review_state *state, const ui_session *session, uint64_t place,
                           ui_area line)
{
    const ui_page *page = ui_latest(&session->page);
    const fl_page_row *row = ui_row_at(session, place), *own = ui_row_at(session, session->row);
    fl_str path = fl_cstr(session->text_field ? session->text_field : session->field.data);
    const fl_value *value = fl_value_at(&row->row.value, path),
                   *own_value = fl_value_at(&own->row.value, path);
    fl_buf text = {0};
    ui_draw_row_mark(session, place, line, 1, 0);
    name_row(page, row, &text);
    ui_put(ui_inside(line, 3, 0, 15, 1), 0, 0, UI_DIM, fl_buf_view(&text));
    int x = 19;
    if (state->label) {
        ui_style style = spell_label(state, label_of(state, page, row), &text);
        int width = FL_MIN(line.width / 8, WIDEST_LABEL);
        ui_put(ui_inside(line, x, 0, width, 1), 0, 0,
               ui_edited_style(session, place, fl_cstr(state->label), style), fl_buf_view(&text));
        x += width + 1;
    }
    if (row != own && value && own_value && fl_value_compare(value, own_value) == 0)
        x = ui_put(line, x, 0, UI_WARN, FL_STR("the same text: "));
    text.len = 0;
    size_t column = fl_schema_find(page->schema, path), limit = 4 * (size_t)line.width;
    ui_style style = column == FL_NONE
                         ? ui_value_brief(value, NULL, limit, &text)
                         : ui_cell_brief(page->schema, &row->row.value, column, limit, &text);
    ui_put(line, x, 0, ui_edited_style(session, place, path, style), fl_buf_view(&text));
    if (row == own)
        ui_draw_cursor(line, 0, false);
    fl_buf_free(&text);
}

static void draw_neighbours(const ui_review_state *state, const ui_session *session, ui_area pane)
{
    ui_area area = ui_frame(pane, false, "%s", session->shown_rows->title);
    uint64_t first = session->row - FL_MIN(session->row, (uint64_t)FL_MAX(area.height / 2, 0));
    while (!ui_row_at(session, first))
        first++;
    for (int y = 0; y < area.height && ui_row_at(session, first + (uint64_t)y); y++)
        draw_neighbour(state, session, first + (uint64_t)y, ui_inside(area, 0, y, area.width, 1));
}

void ui_review_draw(ui_inspector *view, const ui_review_state *state, const ui_session *session,
                    ui_area area)
{
    const fl_page_row *row = ui_row_at(session, session->row);
    if (!row || !session->shown_rows) {
        ui_draw_absence(ui_frame(area, true, "review"), &session->page);
        return;
    }
    size_t count = session->shown_rows->ids.count;
    fl_buf name = {0};
    name_row(ui_latest(&session->page), row, &name);
    ui_area pane = ui_pane_top(&area, area.height - FL_MIN(area.height / 4 + 1, 12)),
            inner = ui_frame(pane, true, "review %s of %s, %s", fl_grouped(session->row + 1).text,
                             fl_grouped(count).text, fl_buf_cstr(&name));
    fl_buf_free(&name);
    draw_neighbours(state, session, area);
    ui_bar(ui_take_top(&inner, 1), 0, 0, inner.width,
           (double)session->row / (double)FL_MAX(count, 1), UI_ACCENT);
    inner = ui_inside(inner, 1, 0, inner.width - 2, inner.height);
    if (state->label)
        draw_labels(state, session, &inner);
    ui_draw_row_edits(session, FL_STR(""), &inner);
    ui_subject subject = ui_subject_at_hand(session);
    /* Of several images, only the one at hand is decoded. */
    const fl_example *at_hand = fl_example_at(&subject.examples, subject.path);
    if (!at_hand || at_hand->kind != FL_IMAGE_EXAMPLE)
        subject.path = fl_cstr(session->text_field);
    view->is_whole_row = true;
    lay_out_row(view, state, &subject, inner);
    ui_text text = ui_inspector_place(view, &subject, inner);
    inner = view->area;
    size_t shown = ui_pager_draw(&view->pager, inner, text);
    ui_frame_more(ui_inside(ui_whole(inner), inner.x, inner.y, inner.width + 1, inner.height),
                  view->pager.top > 0, shown < text.text.len);
}
