#include "ui/views/tensors.h"

#include <stdio.h>

#include "ui/views/absence.h"
#include "ui/views/labels.h"
#include "ui/views/tokens/grid.h"
#include "ui/views/values.h"
#include "ui/widgets/frame.h"
#include "value/roles.h"

#define FORM_WIDTH 30
#define SHARE_WIDTH 23 /* a mark, a label and a percentage */

static void draw_shapes(const ui_tensors_view *view, const ui_output_result *result, ui_area area)
{
    fl_buf text = {0};
    size_t count = result->row.value.len, current = view->tensor % FL_MAX(count, 1),
           first = current - FL_MIN(current, (size_t)FL_MAX(area.height - 1, 0));
    int column = 21;
    for (size_t i = 0; i < count; i++)
        column =
            FL_MAX(column, ui_text_width(result->row.value.members[i].key, area.width / 2) + 2);
    for (size_t i = first; i < count; i++) {
        const fl_member *tensor = &result->row.value.members[i];
        const fl_type *type = fl_schema_field(result->row.schema, tensor->key, i);
        text.len = 0;
        fl_type_dtype(type ? type : &fl_type_mixed, &text);
        fl_buf_repeat(&text, ' ', 8 - FL_MIN(text.len, 7));
        fl_buf_char(&text, '[');
        for (const fl_value *level = &tensor->value; level && level->kind == FL_LIST;
             level = level->len ? level->items : NULL)
            fl_buf_printf(&text, level == &tensor->value ? "%" PRIu32 : ", %" PRIu32, level->len);
        ui_put(area, 1, (int)(i - first), i == current ? UI_ACCENT | UI_BOLD : UI_PLAIN,
               tensor->key);
        ui_print(area, column, (int)(i - first), UI_DIM, "%s]", fl_buf_cstr(&text));
    }
    ui_frame_more(area, first > 0, first + (size_t)area.height < count);
    fl_buf_free(&text);
}

/* The share in use has a star. */
static void draw_share(ui_area area, int y, const char *label, double share, bool is_used)
{
    ui_put(area, 0, y, UI_ACCENT | UI_BOLD, fl_cstr(is_used ? "*" : ""));
    ui_put(area, 1, y, is_used ? UI_BOLD : UI_PLAIN, fl_cstr(label));
    ui_print_right(area, SHARE_WIDTH, y, UI_NUMBER, "%.1f%%", share);
    if (area.width > SHARE_WIDTH + 6)
        ui_bar(area, SHARE_WIDTH + 1, y, FL_MIN(area.width - SHARE_WIDTH - 2, 40), share / 100,
               share < 25 ? UI_GOOD : UI_WARN);
}

/* Takes its lines from the bottom of `area`: one column if the shapes leave room, else two. */
static void draw_padding(const ui_tensors_state *state, const fl_value *batch, bool can_pack,
                         ui_area *area)
{
    bool is_tall = area->height >= (int)batch->len + 5 || area->width < 2 * SHARE_WIDTH;
    ui_area packed = ui_take_bottom(area, is_tall ? 5 : 3),
            batched = is_tall ? ui_take_top(&packed, 2) : ui_take_left(&packed, packed.width / 2);
    const ui_padding_result *padding = state->padding.is_wanted ? ui_answer(&state->padding) : NULL;
    if (!padding)
        return;
    char in_order[32];
    snprintf(in_order, sizeof in_order, "packed in %" PRIu32, padding->pack);
    const char *const labels[] = {
        [FL_IN_ORDER] = in_order, [FL_BEST_FIT] = "  by best fit", [FL_WRAPPED] = "  wrapped"};
    draw_share(batched, 0, padding->strategy ? "padding unpacked" : "padding as it is",
               padding->shares.as_is, !padding->strategy);
    draw_share(batched, 1, "sorted by length", padding->shares.sorted, false);
    for (fl_pack_strategy each = FL_IN_ORDER; can_pack && each <= FL_WRAPPED; each++)
        draw_share(packed, (int)each - FL_IN_ORDER, labels[each], padding->shares.packed[each],
                   each == padding->strategy);
}

static void draw_batch(ui_tensors_view *view, const ui_tensors_state *state,
                       const ui_session *session, ui_area side, ui_area pane)
{
    const ui_output_result *result =
        state->is_tokenized || ui_answer(&session->tokenizer) ? ui_latest(&state->output) : NULL;
    ui_area about = ui_frame(side, false, "tensors");
    if (!result || result->row.value.kind != FL_MAP || result->row.value.len == 0) {
        ui_area area = ui_frame(pane, view->pane == UI_GRID_PANE, result ? "no rows" : "batch");
        if (!result && state->is_tokenized)
            ui_draw_absence(area, &state->output);
        else if (!result)
            ui_draw_absent_tokens(area, session, &state->output);
        return;
    }
    const fl_member *tensor = &result->row.value.members[view->tensor % result->row.value.len];
    if (result->row.failure) {
        ui_area note = ui_frame(ui_pane_top(&pane, 4), false, "the export would stop");
        ui_put_wrapped(ui_inside(note, 1, 0, note.width - 2, note.height), 0, UI_BAD,
                       fl_cstr(result->row.failure));
    }
    draw_padding(state, &result->row.value, fl_find_id_fields(result->row.schema).answer_count == 0,
                 &about);
    draw_shapes(view, result, about);
    const ui_dry_run_result *all = state->dry_run.is_wanted ? ui_latest(&state->dry_run) : NULL;
    const ui_tokenizer *loaded = ui_answer(&session->tokenizer);
    /* Neither a task's vocabulary nor the source's need be this tokenizer's. */
    bool knows_ids = !state->is_tokenized && !FL_HAS_STAGE(ui_recipe(session), task),
         has_loss = state->is_tokenized || (all && all->dry_run.labelled > 0);
    const fl_value *labels = result->row.labels;
    bool labels_tokens = labels && labels->kind == FL_LIST && labels->len > 0 &&
                         (labels->items->kind == FL_LIST || result->row.positions);
    ui_grid grid = {&result->row, tensor, has_loss && labels_tokens && !result->row.tags,
                    knows_ids ? loaded->tokenizer : NULL, view->is_spelt};
    view->list_area = ui_grid_draw(
        &grid, &view->list, &view->left, view->pane == UI_GRID_PANE,
        ui_frame(pane, view->pane == UI_GRID_PANE, "%s%sbatch %" PRIu64 ": %.*s%s",
                 result->row.part ? result->row.part : "", result->row.part ? ", " : "",
                 result->row.index, FL_STR_ARG(tensor->key),
                 ui_grid_shows_answers(&grid) ? ", then + chosen_ids and - rejected_ids"
                 : grid.has_loss              ? ", underlined in the loss"
                                              : ""));
    ui_note_chat_settings(pane, ui_recipe(session));
}

static void describe_fit(const fl_encoded_column *column, fl_buf *out)
{
    if (column->role == FL_CONTINUOUS)
        fl_buf_printf(out, "%.6g to %.6g", column->least, column->most);
    else
        fl_buf_printf(out, "%zu: ", column->width);
    for (size_t i = 0; column->role == FL_DISCRETE && i < FL_MIN(column->width, 100); i++) {
        fl_buf_text(out, i ? ", " : "");
        ui_value_brief(&column->categories[i], NULL, 400, out);
    }
}

/* Categories that are too many for the width are given by the place of their 1. */
static void describe_encoding(const fl_encoded_column *column, const fl_encoded_row *row, int width,
                              fl_buf *out)
{
    const fl_value *values = column->is_target ? &row->label : row->values.items + column->start;
    size_t count = column->is_target ? 1 : column->width, hot = 0;
    if (count > 1 && 2 * count > (size_t)FL_MAX(width, 0) + 1) {
        while (hot < count && fl_value_real(&values[hot]) == 0)
            hot++;
        fl_buf_printf(out, hot < count ? "1 at %zu, else 0" : "all 0", hot);
        return;
    }
    for (size_t i = 0; i < count; i++) {
        fl_buf_text(out, i ? " " : "");
        fl_buf_printf(out, values[i].kind == FL_NULL ? "null" : "%.4g",
                      values[i].kind == FL_NULL ? 0 : fl_value_real(&values[i]));
    }
}

static void draw_columns(ui_tensors_view *view, const ui_tensors_state *state,
                         const fl_table_encoder *encoder, ui_area area)
{
    static const char *const titles[] = {"column", "role", "fitted on train", "this row",
                                         "encoded"};
    int share = (area.width - 14) / 8, edges[] = {2,
                                                  2 + 2 * share,
                                                  14 + 2 * share,
                                                  14 + 4 * share + share / 2,
                                                  14 + 6 * share,
                                                  area.width + 1};
    fl_buf texts[FL_COUNT(titles)] = {{0}};
    /* Only while it is wanted is it this encoder's. */
    const ui_encoded_result *row = state->encoded.is_wanted ? ui_answer(&state->encoded) : NULL;
    const fl_error *problem = state->encoded.is_wanted ? ui_failure(&state->encoded) : NULL;
    if (problem)
        ui_draw_absence(ui_take_bottom(&area, 2), &state->encoded);
    ui_area heading = ui_take_top(&area, 1);
    ui_list_fit(&view->list, encoder->columns.count, (view->list_area = area).height);
    for (size_t i = view->list.top; i < ui_list_end(&view->list); i++) {
        const fl_encoded_column *column = &encoder->columns.items[i];
        fl_buf_str(&texts[0], column->name);
        fl_buf_text(&texts[1], column->is_target             ? "target"
                               : column->role == FL_DISCRETE ? "discrete"
                                                             : "continuous");
        describe_fit(column, &texts[2]);
        if (row) {
            ui_value_brief(fl_map_get(&row->row, column->name), NULL, 400, &texts[3]);
            describe_encoding(column, &row->encoded, area.width - edges[4], &texts[4]);
        }
        ui_style value = column->role == FL_CONTINUOUS ? UI_NUMBER
                         : column->is_target && row
                             ? ui_label_style(column->name, fl_buf_view(&texts[3]))
                             : UI_STRING,
                 styles[] = {column->is_target ? UI_BOLD : UI_PLAIN,
                             column->is_target ? UI_ACCENT | UI_BOLD : value, UI_DIM, value,
                             UI_PLAIN};
        for (size_t k = 0; k < FL_COUNT(titles); texts[k++].len = 0) {
            ui_put(ui_inside(heading, edges[k], 0, edges[k + 1] - edges[k] - 1, 1), 0, 0, UI_BOLD,
                   fl_cstr(titles[k]));
            ui_put(ui_inside(area, edges[k], (int)(i - view->list.top), edges[k + 1] - edges[k] - 1,
                             1),
                   0, 0, styles[k], fl_buf_view(&texts[k]));
        }
        if (i == view->list.cursor)
            ui_draw_cursor(area, (int)(i - view->list.top), true);
    }
    ui_list_more(&view->list, area);
    for (size_t k = 0; k < FL_COUNT(titles); k++)
        fl_buf_free(&texts[k]);
}

void ui_tensors_draw(ui_tensors_view *view, const ui_tensors_state *state,
                     const ui_session *session, ui_area area)
{
    if (!state->is_table) {
        ui_area top = ui_pane_top(&area, FL_MIN((area.height + 1) / 2, 16));
        ui_option_form_draw(&view->form, ui_recipe(session),
                            ui_frame(ui_pane_left(&top, FL_MAX(FORM_WIDTH, top.width / 4)),
                                     view->pane == UI_RECIPE_PANE, "recipe"),
                            view->pane == UI_RECIPE_PANE);
        if (!state->dry_run.is_wanted) {
            draw_batch(view, state, session, top, area);
            return;
        }
        bool in_dry_run = view->pane == UI_DRY_RUN_PANE;
        int below = ui_dry_run_height(&state->dry_run, area.width,
                                      FL_MAX(in_dry_run ? area.height - 6 : area.height / 3, 2));
        draw_batch(view, state, session, top, ui_pane_top(&area, area.height - below - 1));
        ui_dry_run_draw(&view->check_lines, &state->dry_run,
                        ui_dry_run_frame(&state->dry_run, area, in_dry_run), in_dry_run, "kept");
        return;
    }
    const ui_encoder_result *result = ui_latest(&state->encoder);
    if (result)
        draw_columns(view, state, &result->encoder,
                     ui_frame(area, true, "encoder: values float64 [%zu]", result->encoder.width));
    else
        ui_draw_absence(ui_frame(area, true, "encoder"), &state->encoder);
}
