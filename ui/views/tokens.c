#include "ui/views/tokens.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/number.h"
#include "base/utf8.h"
#include "io/file.h"
#include "ui/term/glyph.h"
#include "ui/views/absence.h"
#include "ui/widgets/frame.h"

#define LABEL_WIDTH 12

static const char *const unit_names[] = {"code points", "UTF-8 bytes", "UTF-16 units"};

/* The text in which the token lies, or else the nearest token before it. */
static size_t sequence_at(const fl_token_map *map, size_t index)
{
    for (size_t i = index + 1; i-- > 0;)
        if (i < map->tokens.count && map->tokens.items[i].token.sequence != FL_ADDED)
            return (size_t)map->tokens.items[i].token.sequence;
    return 0;
}

static ui_style style_at(const fl_token_map *map, size_t sequence, const fl_mapped_token *current,
                         size_t at, bool is_trained)
{
    bool is_cut = at >= map->cuts[sequence].from && at < map->cuts[sequence].to;
    ui_style style = is_cut ? UI_DIM : is_trained ? UI_GOOD | UI_UNDERLINE : UI_PLAIN;
    for (size_t i = 0; sequence == map->marked_sequence && i < map->spans.count; i++)
        style = at >= map->spans.items[i].from && at < map->spans.items[i].to
                    ? UI_GOOD | UI_UNDERLINE
                    : style;
    return current && at >= current->from && at < current->to ? UI_ACCENT | UI_REVERSE : style;
}

static void draw_source(ui_tokens_view *view, const fl_token_map *map, ui_area area)
{
    const fl_mapped_token *current =
        view->list.count ? &map->tokens.items[view->list.cursor] : NULL;
    size_t sequence = sequence_at(map, view->list.cursor);
    fl_str text = map->texts[sequence];
    ui_put(ui_inside(ui_take_left(&area, LABEL_WIDTH), 1, 0, LABEL_WIDTH - 2, 1), 0, 0, UI_BOLD,
           map->names[sequence]);
    ui_pager_fit(&view->pager, text, area);
    if (current && current->token.sequence != FL_ADDED)
        ui_pager_reveal(&view->pager, text, current->from);
    ui_spans spans = {0};
    const fl_mapped_token *token = map->tokens.items,
                          *last = token + (map->has_loss ? map->kept : 0);
    for (size_t at = view->pager.top,
                end = FL_MIN(text.len, at + 4 * (size_t)(area.width * area.height));
         at < end; at++) {
        while (token < last && token->to <= at)
            token++;
        ui_style style = style_at(map, sequence, current, at,
                                  token < last && token->is_trained && token->from <= at);
        if (spans.count == 0 || spans.items[spans.count - 1].style != style)
            FL_PUSH(spans, (ui_span){at, at, style});
        spans.items[spans.count - 1].end++;
    }
    ui_pager_draw(&view->pager, area, (ui_text){text, spans.items, spans.count});
    free(spans.items);
}

static void draw_strip(const fl_token_map *map, size_t centre, bool has_cursor, ui_area area)
{
    size_t first = FL_MIN(centre, map->tokens.count);
    for (int width = 0;
         first > 0 && (width += ui_text_width(map->tokens.items[first - 1].text, area.width) + 1) <
                          area.width / 2;)
        first--;
    int x = ui_put(area, 0, 0, UI_DIM, fl_cstr(first ? "…" : ""));
    for (size_t i = first; i < map->tokens.count && x < area.width; i++) {
        const fl_mapped_token *token = &map->tokens.items[i];
        bool at_cut = i == map->kept;
        int start = ui_put(area, x, 0, at_cut ? UI_WARN | UI_BOLD : UI_DIM,
                           fl_cstr(at_cut ? " ×cut× " : "│"));
        x = ui_put(area, start, 0,
                   has_cursor && i == centre           ? UI_ACCENT | UI_REVERSE
                   : token->is_cut                     ? UI_DIM
                   : token->is_trained                 ? UI_GOOD | UI_UNDERLINE
                   : token->token.sequence == FL_ADDED ? UI_KEYWORD
                   : token->is_marked                  ? UI_GOOD | UI_UNDERLINE
                                                       : UI_PLAIN,
                   token->text);
        for (int at = start; has_cursor && i == centre && at < x; at++)
            ui_put(area, at, 1, UI_ACCENT, FL_STR("^"));
        if (x >= area.width && (i + 1 < map->tokens.count || start == area.width))
            ui_put(area, area.width - 1, 0, UI_DIM, FL_STR("…"));
    }
}

static ui_area take_line(ui_area *area, const char *label, int height)
{
    ui_area line = ui_take_bottom(area, height);
    ui_put(ui_take_left(&line, LABEL_WIDTH), 1, 0, UI_BOLD, fl_cstr(label));
    return line;
}

/* Shows about the part of a text that the cursor is in. */
static void draw_beside(ui_area line, fl_str text, double fraction)
{
    size_t points = fl_utf8_length(text), at = (size_t)((double)points * fraction),
           before = (size_t)line.width / 4;
    ui_put(line, 0, 0, UI_PLAIN,
           fl_str_from(text, ui_text_width(text, line.width) > line.width && at > before
                                 ? fl_utf8_offset(text, at - before)
                                 : 0));
}

static void draw_span_note(const fl_token_map *map, ui_area line)
{
    const fl_mapped_span *worst = map->spans.items;
    for (size_t i = 1; i < map->spans.count; i++)
        worst = map->spans.items[i].fit > worst->fit ? &map->spans.items[i] : worst;
    fl_str text = map->texts[map->marked_sequence];
    int x = ui_print(line, 0, 0, worst->fit ? UI_WARN : UI_GOOD, "%s\"%.*s\": %s",
                     worst->fit ? "! " : "",
                     FL_STR_ARG(fl_str_slice(text, worst->from, FL_MAX(worst->from, worst->to))),
                     fl_fit_name(worst->fit));
    if (worst->fit <= FL_INSIDE_TOKEN)
        ui_print(line, x, 0, UI_DIM, " (%zu-%zu)", worst->first, worst->last);
}

static void draw_text(ui_tokens_view *view, const ui_tokens_state *state, const fl_token_map *map,
                      ui_area area)
{
    const ui_tokens_result *rival = state->rival ? ui_latest(&state->rival_tokens) : NULL;
    double fraction = (double)view->list.cursor / (double)FL_MAX(map->tokens.count, 1);
    if (map->spans.count > 0)
        draw_span_note(map, take_line(&area, "span", 1));
    if (rival) {
        size_t from = view->list.count ? map->tokens.items[view->list.cursor].from : 0, centre = 0;
        for (size_t i = 0; i < rival->map.tokens.count; i++)
            centre = rival->map.tokens.items[i].token.sequence ==
                                 (int32_t)sequence_at(map, view->list.cursor) &&
                             rival->map.tokens.items[i].from <= from
                         ? i
                         : centre;
        draw_strip(&rival->map, centre, false, take_line(&area, "compared", 1));
    } else if (state->rival) {
        ui_draw_absence(take_line(&area, "compared", 1), &state->rival_tokens);
    }
    draw_strip(map, view->list.cursor, true, take_line(&area, "tokens", 2));
    if (map->morphemes.len > 0)
        draw_beside(take_line(&area, "morphemes", 1), map->morphemes, fraction);
    if (area.height > 1 && !fl_str_eq(map->normalized, map->texts[0]))
        draw_beside(take_line(&area, "normalized", 1), map->normalized, fraction);
    draw_source(view, map, area);
}

static void draw_label(const fl_token_map *map, const fl_mapped_token *token, ui_area cell)
{
    if (token->is_cut || token->is_marked)
        ui_put(cell, 0, 0, token->is_cut ? UI_WARN : UI_GOOD,
               fl_cstr(token->is_cut ? "cut" : "span"));
    else if (token->tag.len > 0)
        ui_put(cell, 0, 0, UI_GOOD, token->tag);
    else if (map->label_title && (token->label == FL_IGNORED || map->label_title[0] == 'l'))
        ui_put(cell, 0, 0, token->label == FL_IGNORED ? UI_DIM : UI_GOOD,
               fl_cstr(token->label == FL_IGNORED ? "-" : "yes"));
    else if (map->label_title)
        ui_print(cell, 0, 0, UI_GOOD, "%" PRId64, token->label);
}

static void draw_table(ui_tokens_view *view, const fl_token_map *map, ui_area area)
{
    bool has_labels = map->label_title || map->spans.count || map->kept < map->tokens.count;
    int spelling = area.width < 64 ? 10 : 18, offsets = 14 + spelling, words = offsets + 12,
        label = words + (map->names[1].len ? 8 : 6), source = label + (has_labels ? 7 : 0);
    ui_area heading = ui_take_top(&area, 1);
    ui_print(heading, 0, 0, UI_BOLD, "%5s%7s  %-*s%11s %*s  %-*ssource", "#", "id", spelling,
             "token", "start-end", label - words - 2, map->names[1].len ? "s.word" : "word",
             source - label, has_labels && map->label_title ? map->label_title : "");
    view->table_area = area;
    ui_list_fit(&view->list, map->tokens.count, area.height);
    for (size_t i = view->list.top; i < ui_list_end(&view->list); i++) {
        const fl_mapped_token *token = &map->tokens.items[i];
        int y = (int)(i - view->list.top);
        ui_print(area, 0, y, UI_DIM, "%5zu", i);
        ui_print(area, 5, y, UI_NUMBER, "%7" PRIu32, token->token.id);
        ui_put(ui_inside(area, 14, y, spelling, 1), 0, 0,
               token->token.sequence == FL_ADDED ? UI_KEYWORD : UI_PLAIN, token->text);
        ui_print_right(area, words - 1, y, UI_PLAIN, "%" PRIu32 "-%" PRIu32,
                       token->starts[view->unit], token->ends[view->unit]);
        draw_label(map, token, ui_inside(area, label, y, source - label - 1, 1));
        if (token->token.sequence != FL_ADDED) {
            ui_print_right(area, label - 2, y, UI_DIM, "%s%" PRId32,
                           !map->names[1].len      ? ""
                           : token->token.sequence ? "1."
                                                   : "0.",
                           token->token.word);
            ui_print(area, source, y, UI_PLAIN, "\"%.*s\"",
                     FL_STR_ARG(fl_str_slice(map->texts[token->token.sequence], token->from,
                                             FL_MAX(token->from, token->to))));
        }
        if (i == view->list.cursor)
            ui_draw_cursor(area, y, true);
    }
    ui_list_more(&view->list, area);
}

static void draw_figures(fl_str name, const ui_query *tokens, const ui_query *dry_run, ui_area line)
{
    const ui_tokens_result *row = ui_latest(tokens);
    const ui_dry_run_result *all = ui_answer(dry_run);
    int x = ui_put(ui_inside(line, 0, 0, line.width * 2 / 5, 1), 1, 0, UI_BOLD, name) + 2;
    if (all && all->dry_run.characters > 0) {
        x = ui_print(line, x, 0, UI_PLAIN, "%.3f tokens a char",
                     (double)all->dry_run.tokens.total / (double)all->dry_run.characters);
        x = ui_print(line, x + 2, 0, all->dry_run.unknown ? UI_WARN : UI_PLAIN, "%.2f%% unknown",
                     fl_percent(all->dry_run.unknown, all->dry_run.tokens.total));
    }
    if (row)
        ui_print(line, x + 2, 0, UI_PLAIN, "%zu in this row", row->map.tokens.count);
}

static void draw_all_rows(ui_tokens_view *view, const ui_tokens_state *state,
                          const ui_session *session, ui_area pane)
{
    const ui_tokenizer *loaded = ui_answer(&session->tokenizer);
    ui_area area = ui_dry_run_frame(&state->dry_run, pane, view->in_dry_run),
            own = ui_take_top(&area, 1);
    if (loaded) {
        draw_figures(fl_path_name(loaded->name), &state->tokens, &state->dry_run, own);
        ui_frame_note(pane, "%s", fl_tokenizer_about(loaded->tokenizer)->model);
    }
    if (state->rival)
        draw_figures(fl_path_name(state->rival), &state->rival_tokens, &state->rival_dry_run,
                     ui_take_top(&area, 1));
    ui_dry_run_draw(&view->check_lines, &state->dry_run, area, view->in_dry_run, "tokenized");
}

void ui_tokens_draw(ui_tokens_view *view, const ui_tokens_state *state, const ui_session *session,
                    ui_area area)
{
    const ui_tokens_result *result =
        ui_answer(&session->tokenizer) && ui_row_at(session, session->row)
            ? ui_latest(&state->tokens)
            : NULL;
    const fl_page_row *row = ui_row_at(session, session->row);
    ui_area top = ui_pane_top(&area, FL_MIN(area.height * 2 / 5 + 1, 14));
    if (!view->in_dry_run) {
        int below = (state->rival ? 2 : 1) +
                    ui_dry_run_height(&state->dry_run, area.width, FL_MAX(area.height / 4, 2));
        ui_area table = ui_frame(ui_pane_top(&area, area.height - below - 1), true, "offsets in %s",
                                 unit_names[view->unit]);
        if (result)
            draw_table(view, &result->map, table);
    }
    draw_all_rows(view, state, session, area);
    if (!result) {
        ui_draw_absent_tokens(ui_frame(top, false, "row %" PRIu64, row ? row->row.number : 0),
                              session, &state->tokens);
        return;
    }
    const fl_token_map *map = &result->map;
    char loss[64] = "", cut[64] = "", window[64] = "";
    if (map->has_loss)
        snprintf(loss, sizeof loss, ", %zu in the loss%s", map->trained,
                 map->is_left_out ? ", so left out" : "");
    if (map->kept < map->tokens.count)
        snprintf(cut, sizeof cut, ", %zu more cut", map->tokens.count - map->kept);
    if (map->window_count > 1)
        snprintf(window, sizeof window, ", window %zu/%zu", map->window + 1, map->window_count);
    ui_list_fit(&view->list, map->tokens.count, view->list.height);
    draw_text(view, state, map,
              ui_frame(top, false, "row %" PRIu64 ": %.*s%s%.*s, %zu tokens%s%s%s",
                       row ? row->row.number : 0, FL_STR_ARG(map->names[0]),
                       map->names[1].len ? " + " : "", FL_STR_ARG(map->names[1]), map->kept, loss,
                       cut, window));
}
