#include "ui/views/tokens.h"

#include "base/number.h"
#include "base/utf8.h"
#include "io/file.h"
#include "ui/views/absence.h"
#include "ui/views/options.h"
#include "ui/views/tokens/table.h"
#include "ui/widgets/frame.h"

#define LABEL_WIDTH 12
#define LEAST_TABLE 5 /* lines, with its heading and a border */
#define WIDE 150      /* columns, from which two tables or a table and a text fit side by side */

static const char *const unit_names[] = {"code points", "UTF-8 bytes", "UTF-16 units"};

static ui_area take_line(ui_area *area, const char *label)
{
    ui_area line = ui_take_bottom(area, 1);
    ui_put(ui_take_left(&line, LABEL_WIDTH), 1, 0, UI_BOLD, fl_cstr(label));
    return line;
}

/* Shows about the part of a text that the cursor is in. */
static void draw_beside(ui_area line, fl_str text, double fraction)
{
    size_t at =
        ui_text_width(text, line.width) > line.width ? (size_t)((double)text.len * fraction) : 0;
    for (int before = line.width / 4; before > 0 && at > 0; before--)
        at = fl_utf8_previous(text, at);
    ui_put(line, 0, 0, UI_PLAIN, fl_str_from(text, at));
}

static void draw_span_note(const fl_token_map *map, ui_area line)
{
    const fl_mapped_span *worst = map->spans.items;
    for (size_t i = 1; i < map->spans.count; i++)
        worst = map->spans.items[i].fit > worst->fit ? &map->spans.items[i] : worst;
    const char *fit = fl_fit_name(worst->fit);
    ui_style style = ui_fit_style(worst->fit);
    fl_str text =
        fl_str_slice(map->texts[map->marked_sequence], worst->from, FL_MAX(worst->from, worst->to));
    /* A long answer gives way to the verdict. */
    int x = ui_print(ui_inside(line, 0, 0, FL_MAX(line.width - (int)strlen(fit) - 10, 8), 1), 0, 0,
                     style, "%s\"%.*s\"", worst->fit ? "! " : "", FL_STR_ARG(text));
    x = ui_print(line, x, 0, style, ": %s", fit);
    if (worst->fit <= FL_INSIDE_TOKEN)
        ui_print(line, x, 0, UI_DIM, " (%zu-%zu)", worst->first, worst->last);
}

static void draw_text(ui_token_pane *pane, const ui_tokens_result *result, size_t cursor,
                      ui_style cursor_style, ui_area area)
{
    const fl_token_map *map = &result->map;
    double fraction = (double)cursor / (double)FL_MAX(map->tokens.count, 1);
    if (map->spans.count > 0)
        draw_span_note(map, take_line(&area, "span"));
    if (map->mismatch && area.height > 2)
        ui_print(take_line(&area, "no prefix"), 0, 0, UI_WARN, "! %s", map->mismatch);
    if (map->morphemes.len > 0)
        draw_beside(take_line(&area, "morphemes"), map->morphemes, fraction);
    if (area.height > 2 && !fl_str_eq(map->normalized, map->texts[0]))
        draw_beside(take_line(&area, "normalized"), map->normalized, fraction);
    if (area.height > 2 && (map->has_loss || map->kept < map->tokens.count)) {
        ui_area line = take_line(&area, map->has_loss ? "loss" : "cut");
        ui_draw_token_overview(result, cursor, ui_inside(line, 0, 0, line.width - 1, 1));
    }
    ui_token_pane_draw(pane, result, cursor, cursor_style, area);
}

static void describe_counts(const fl_token_map *map, fl_buf *out)
{
    bool is_preference = map->part_count == 3;
    for (size_t i = 0; is_preference && i < map->part_count; i++)
        fl_buf_printf(out, "%s%s %s", i ? ", " : "", map->parts[i].name,
                      fl_grouped(map->parts[i].kept).text);
    if (is_preference)
        fl_buf_text(out, map->is_left_out ? " tokens, so left out" : " tokens");
    else
        fl_buf_printf(out, "%s token%s", fl_grouped(map->kept).text, fl_plural(map->kept));
    if (map->has_loss && !is_preference)
        fl_buf_printf(out, ", %s in the loss%s", fl_grouped(map->trained).text,
                      map->is_left_out ? ", so left out" : "");
    if (map->kept < map->tokens.count)
        fl_buf_printf(out, ", %s more cut", fl_grouped(map->tokens.count - map->kept).text);
    if (map->window_count > 1)
        fl_buf_printf(out, ", window %zu/%zu", map->window + 1, map->window_count);
}

static ui_area frame_text(ui_area pane, const char *name, bool names_fields,
                          const ui_tokens_result *result)
{
    fl_buf title = {0};
    fl_buf_printf(&title, result ? "%s: " : "%s", name);
    if (result && names_fields && result->map.part_count == 0)
        fl_buf_printf(&title, "%.*s%s%.*s, ", FL_STR_ARG(result->map.names[0]),
                      result->map.names[1].len ? " + " : "", FL_STR_ARG(result->map.names[1]));
    if (result)
        describe_counts(&result->map, &title);
    ui_area area = ui_frame(pane, false, "%s", fl_buf_cstr(&title));
    fl_buf_free(&title);
    return area;
}

/* One of the two things that may be compared. */
typedef struct {
    const char *name;
    const ui_query *tokens, *dry_run;
    const ui_tokens_result *result;
} side;

static void draw_figures(side of, ui_area line)
{
    const ui_dry_run_result *all = ui_answer(of.dry_run);
    int x =
        ui_put(ui_inside(line, 0, 0, line.width * 2 / 5, 1), 1, 0, UI_BOLD, fl_cstr(of.name)) + 2;
    if (all && all->dry_run.characters > 0) {
        x = ui_print(line, x, 0, UI_PLAIN, "%.3f tokens a char",
                     (double)all->dry_run.tokens.total / (double)all->dry_run.characters);
        x = ui_print(line, x + 2, 0, all->dry_run.unknown ? UI_WARN : UI_PLAIN, "%.2f%% unknown",
                     fl_percent(all->dry_run.unknown, all->dry_run.tokens.total));
    }
    if (of.result)
        ui_print(line, x + 2, 0, UI_PLAIN, "%zu in this row", of.result->map.tokens.count);
}

static void draw_all_rows(ui_tokens_view *view, side own, side rival, const ui_tokenizer *loaded,
                          ui_area pane)
{
    ui_area area = ui_dry_run_frame(own.dry_run, pane, view->in_dry_run),
            line = ui_take_top(&area, 1);
    if (loaded) {
        draw_figures(own, line);
        ui_frame_note(pane, "%s", fl_tokenizer_about(loaded->tokenizer)->model);
    }
    if (rival.name)
        draw_figures(rival, ui_take_top(&area, 1));
    ui_dry_run_draw(&view->check_lines, own.dry_run, area, view->in_dry_run, "tokenized");
}

static void draw_tables(ui_tokens_view *view, side own, side rival, ui_area pane)
{
    ui_area left = rival.result && pane.width >= WIDE ? ui_pane_left(&pane, pane.width / 2) : pane,
            area = ui_frame(left, true, "offsets in %s", unit_names[view->unit]);
    if (own.result)
        view->table_area =
            ui_draw_token_table(&view->list, &own.result->map, view->unit, true, area);
    if (rival.result && left.x != pane.x)
        ui_draw_token_table(&view->rival_list, &rival.result->map, view->unit, false,
                            ui_frame(pane, false, "%s", rival.name));
}

static void draw_texts(ui_tokens_view *view, side own, side rival, const ui_session *session,
                       ui_area pane)
{
    const fl_page_row *row = ui_row_at(session, session->row);
    fl_arena arena = {0};
    const char *title = fl_arena_format(&arena, rival.name ? "row %" PRIu64 ", %s" : "row %" PRIu64,
                                        row ? ui_row_number(row) : 0, own.name);
    ui_area left = rival.name ? ui_pane_left(&pane, pane.width / 2) : pane,
            area = frame_text(left, title, !rival.name, own.result);
    if (own.result && own.result->map.has_loss)
        ui_note_chat_settings(left, ui_recipe(session));
    fl_arena_free(&arena);
    if (own.result)
        draw_text(&view->text, own.result, view->list.cursor, UI_ACCENT | UI_REVERSE, area);
    else
        ui_draw_absent_tokens(area, session, own.tokens);
    if (!rival.name)
        return;
    area = frame_text(pane, rival.name, false, rival.result);
    if (rival.result)
        draw_text(&view->rival_text, rival.result, view->rival_list.cursor,
                  own.result && fl_str_eq(own.result->map.texts[0], rival.result->map.texts[0])
                      ? UI_TINT_CELL
                      : 0,
                  area);
    else
        ui_draw_absence(area, rival.tokens);
}

/* What tells a side from the other: its tokenizer, its template, or both. */
static const char *name_of(const char *tokenizer, const char *template, fl_arena *arena)
{
    return fl_arena_format(arena, "%s%s%.*s", template ? template : "",
                           template && tokenizer ? ", " : "",
                           FL_STR_ARG(fl_path_name(tokenizer ? tokenizer : "")));
}

static void place_cursors(ui_tokens_view *view, side own, side rival)
{
    if (own.result)
        ui_list_fit(&view->list, own.result->map.tokens.count, view->list.height);
    view->rival_list.cursor =
        own.result && rival.result
            ? fl_matching_token(&own.result->map, view->list.cursor, &rival.result->map)
            : 0;
    view->table_area = view->text.area = (ui_area){0};
}

void ui_tokens_draw(ui_tokens_view *view, const ui_tokens_state *state, const ui_session *session,
                    ui_area area)
{
    const ui_tokenizer *loaded = ui_answer(&session->tokenizer);
    bool is_ready = loaded && ui_row_at(session, session->row),
         has_rival = state->rival || state->rival_template;
    fl_arena arena = {0};
    side own = {name_of(loaded && (state->rival || !has_rival) ? loaded->name : NULL,
                        state->rival_template ? ui_template_name(ui_recipe(session), &arena) : NULL,
                        &arena),
                &state->tokens, &state->dry_run, is_ready ? ui_latest(&state->tokens) : NULL},
         rival = {has_rival ? name_of(state->rival, state->rival_template, &arena) : NULL,
                  &state->rival_tokens, &state->rival_dry_run,
                  is_ready && has_rival ? ui_latest(&state->rival_tokens) : NULL};
    place_cursors(view, own, rival);
    ui_area text = area;
    if (view->in_dry_run || !view->is_zoomed) {
        int below = (has_rival ? 2 : 1) +
                    ui_dry_run_height(&state->dry_run, area.width, FL_MAX(area.height / 4, 2)),
            half = area.height / 2 + 1;
        ui_area table = ui_pane_top(&area, view->in_dry_run ? half : area.height - below - 1);
        text = view->in_dry_run ? table
               : area.width >= WIDE && !has_rival
                   ? ui_pane_left(&table, table.width * 3 / 5)
                   : ui_pane_top(&table, FL_MIN(half, table.height - LEAST_TABLE));
        if (!view->in_dry_run)
            draw_tables(view, own, rival, table);
        draw_all_rows(view, own, rival, loaded, area);
    }
    draw_texts(view, own, rival, session, text);
    fl_arena_free(&arena);
}
