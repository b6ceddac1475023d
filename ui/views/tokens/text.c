#include "ui/views/tokens/text.h"

#include "base/number.h"
#include "ui/views/labels.h"
#include "ui/widgets/frame.h"

ui_style ui_fit_style(fl_fit fit)
{
    return fit == FL_FITS ? UI_GOOD : fit == FL_MISPLACED ? UI_BAD : UI_WARN;
}

ui_style ui_token_style(const fl_token_map *map, const fl_mapped_token *token)
{
    return token->is_unknown                     ? UI_BAD
           : token->is_cut                       ? UI_WARN
           : token->is_special                   ? UI_KEYWORD | UI_BOLD
           : map->has_loss && !token->is_trained ? UI_DIM
                                                 : UI_PLAIN;
}

static ui_style style_in_text(const fl_token_map *map, size_t index)
{
    const fl_mapped_token *token = &map->tokens.items[index];
    ui_style ink = ui_token_style(map, token), neutral = index % 2 ? UI_TINT_ODD : UI_TINT_EVEN,
             tag = token->tag.len ? ui_tag_style(token->tag) : UI_DIM;
    if (token->is_marked && token->fit != FL_FITS)
        return ui_fit_style(token->fit) | UI_BOLD | UI_UNDERLINE | neutral;
    if (token->is_trained || token->is_marked)
        return ink | (index % 2 ? UI_TINT_LOSS_ODD : UI_TINT_LOSS_EVEN);
    return ink | (tag == UI_DIM ? neutral : ui_class_tint(tag - UI_CLASS));
}

static bool marks_newline(fl_str rest)
{
    return fl_str_starts(rest, FL_STR("$\n")) || fl_str_starts(rest, FL_STR("$" UI_TOKEN_BAR "\n"));
}

/* A space at which the line broke is drawn too, since it may be a token. */
static void draw_line(const ui_tokens_result *result, ui_line line, size_t cursor,
                      ui_style cursor_style, ui_area area)
{
    const ui_token_text *text = &result->text;
    size_t token = ui_token_at(text, line.start);
    int x = 0;
    for (size_t at = line.start; at < line.next && text->text.ptr[at] != '\n';) {
        while (token + 1 < text->count && text->places[token].end <= at)
            token++;
        ui_token_place place = text->places[token];
        ui_glyph glyph = ui_glyph_at(text->text, at);
        /* A token may lie inside a glyph, as an accent does. */
        bool is_cursor =
            cursor_style && text->places[cursor].start < glyph.end && text->places[cursor].end > at;
        ui_style style =
            at >= place.start && at < place.end ? style_in_text(&result->map, token) : UI_DIM;
        if (marks_newline(fl_str_from(text->text, at)))
            style = (style & UI_TINT_MASK) | UI_MARK;
        ui_put_glyph(area, x, 0, is_cursor ? cursor_style : style, text->text, at);
        x += glyph.width;
        at = glyph.end;
    }
}

static void draw_answer_rule(const ui_rule *rule, ui_area line)
{
    for (int x = 0; x < line.width; x++)
        ui_put(line, x, 0, UI_DIM, FL_STR("╌"));
    int x = ui_print(line, 2, 0, ui_answer_style(rule->answer), " %s ", rule->answer);
    ui_print(line, x, 0, UI_DIM, "%s token%s ", fl_grouped(rule->count).text,
             fl_plural(rule->count));
}

static void draw_rule(const fl_token_map *map, const ui_rule *rule, ui_area line)
{
    if (rule->answer) {
        draw_answer_rule(rule, line);
        return;
    }
    fl_str name =
        map->names[1].len ? map->names[map->tokens.items[rule->first].token.sequence] : FL_STR("");
    for (int x = 0; x < line.width; x++)
        ui_put(line, x, 0, UI_WARN, FL_STR("╌"));
    ui_print(line, 2, 0, UI_WARN | UI_BOLD, " × %s token%s%s%.*s %s %s ",
             fl_grouped(rule->count).text, fl_plural(rule->count), name.len ? " of " : "",
             FL_STR_ARG(name), rule->count == 1 ? "is" : "are",
             map->window_count > 1 ? "in later windows"
             : map->cuts_start     ? "cut from the start"
                                   : "cut");
}

static ui_sections answers_after(const ui_token_text *text, size_t cursor, ui_area area)
{
    ui_sections all = {0}, later = {0};
    for (size_t i = 0; i < text->rule_count; i++)
        if (text->rules[i].answer)
            all.items[all.count++].start = text->rules[i].at;
    ui_sections_pass_shared(&all, text->text, area);
    for (size_t i = 0; i < all.count; i++)
        if (all.items[i].start > text->places[cursor].start)
            later.items[later.count++] = all.items[i];
    return later;
}

void ui_token_pane_draw(ui_token_pane *pane, const ui_tokens_result *result, size_t cursor,
                        ui_style cursor_style, ui_area area)
{
    const ui_token_text *text = &result->text;
    ui_area lines = ui_inside(area, 1, 0, area.width - 1, area.height);
    pane->area = ui_inside(lines, 0, 0, lines.width - 1, lines.height);
    pane->pager.top = pane->shown == result ? pane->pager.top : 0;
    pane->shown = result;
    if (text->count == 0 || pane->area.width == 0)
        return;
    ui_area whole = pane->area, scrolled = whole;
    pane->answers = answers_after(text, cursor, whole);
    scrolled.height -= ui_sections_height(pane->answers, text->text, 0, whole);
    ui_pager_fit(&pane->pager, text->text, scrolled);
    ui_pager_reveal(&pane->pager, text->text, text->places[cursor].start);
    size_t at = pane->pager.top;
    for (int y = 0; y < lines.height && at < text->text.len; y++) {
        size_t next = ui_sections_skip(pane->answers, text->text, at, whole, y);
        if (next != at)
            ui_put(area, 0, y, UI_ACCENT, FL_STR("⋮"));
        ui_line line = ui_wrap(text->text, at = next, whole.width);
        for (size_t i = 0; i < text->rule_count; i++)
            if (text->rules[i].at == at)
                draw_rule(&result->map, &text->rules[i], ui_inside(whole, 0, y, area.width, 1));
        draw_line(result, line, cursor, cursor_style, ui_inside(lines, 0, y, lines.width, 1));
        at = line.next;
    }
    ui_frame_more(area, pane->pager.top > 0, at < text->text.len);
}

void ui_draw_token_overview(const ui_tokens_result *result, size_t cursor, ui_area line)
{
    const ui_token_text *text = &result->text;
    size_t width = (size_t)line.width;
    for (size_t x = 0; x < width && text->count > 0; x++) {
        size_t from = x * text->count / width, to = FL_MAX((x + 1) * text->count / width, from + 1),
               trained = to < text->count ? text->places[to].trained_before : result->map.trained;
        bool has_loss = trained > text->places[from].trained_before, is_cut = to > result->map.kept;
        ui_put(line, (int)x, 0,
               has_loss ? UI_GOOD
               : is_cut ? UI_WARN
                        : UI_DIM,
               fl_cstr(has_loss ? "═"
                       : is_cut ? "×"
                                : "─"));
    }
    if (text->count > 0)
        ui_put(line, (int)((2 * cursor + 1) * width / (2 * text->count)), 0, UI_ACCENT | UI_BOLD,
               FL_STR("▲"));
}

/* The token at that column of a line, or else the line's last. */
static size_t token_at_column(const ui_token_text *text, ui_line line, int column)
{
    size_t at = line.start;
    for (int x = 0; at < line.end;) {
        ui_glyph glyph = ui_glyph_at(text->text, at);
        if ((x += glyph.width) > column || glyph.end >= line.end)
            break;
        at = glyph.end;
    }
    size_t token = ui_token_at(text, at);
    bool is_on_next_line = token > 0 && text->places[token].start >= line.next &&
                           text->places[token - 1].end > line.start;
    return token - is_on_next_line;
}

size_t ui_token_on_next_line(const ui_token_pane *pane, const ui_token_text *text, size_t cursor,
                             bool downwards)
{
    if (cursor >= text->count || pane->pager.width == 0)
        return cursor;
    size_t offset = text->places[cursor].start;
    ui_pager pager = pane->pager;
    pager.top = FL_MIN(pager.top, text->text.len - 1);
    ui_pager_reveal(&pager, text->text, offset);
    ui_line line = ui_wrap(text->text, pager.top, pager.width);
    while (line.next <= offset)
        line = ui_wrap(text->text, line.next, pager.width);
    int column =
        ui_text_width(fl_str_slice(text->text, FL_MIN(line.start, offset), offset), pager.width);
    pager.height = 1;
    pager.top = line.start;
    /* A line may hold no other token: it is a rule, or blank, or part of a long token. */
    for (int tries = 0; tries < 8; tries++) {
        ui_pager_move(&pager, text->text, downwards ? UI_DOWN : UI_UP);
        if (pager.top == line.start || pager.top >= text->text.len)
            return cursor;
        line = ui_wrap(text->text, pager.top, pager.width);
        size_t token = token_at_column(text, line, column);
        if (text->places[token].start < line.next && text->places[token].end > line.start &&
            (downwards ? token > cursor : token < cursor))
            return token;
    }
    return downwards ? FL_MIN(cursor + 1, text->count - 1) : cursor - (cursor > 0);
}

size_t ui_token_under(const ui_token_pane *pane, const ui_token_text *text, int x, int y)
{
    if (!ui_area_holds(pane->area, x, y))
        return FL_NONE;
    size_t at = pane->pager.top;
    for (int line = 1; line <= y - pane->area.y && at < text->text.len; line++)
        at = ui_sections_skip(pane->answers, text->text,
                              ui_wrap(text->text, at, pane->pager.width).next, pane->area, line);
    return at < text->text.len
               ? token_at_column(text, ui_wrap(text->text, at, pane->pager.width), x - pane->area.x)
               : FL_NONE;
}
