#include "ui/views/tokens/table.h"

#include <stdio.h>

#include "ui/views/labels.h"
#include "ui/views/tokens/text.h"

static void draw_label(const fl_token_map *map, const fl_mapped_token *token, ui_area cell)
{
    const char *answer =
        map->parts[token - map->tokens.items < (ptrdiff_t)map->parts[2].first ? 1 : 2].name;
    if (token->is_marked)
        ui_put(cell, 0, 0, ui_fit_style(token->fit), fl_cstr(token->fit ? "! span" : "span"));
    else if (token->is_cut)
        ui_put(cell, 0, 0, UI_WARN, FL_STR("cut"));
    else if (map->part_count == 3 && token->is_trained)
        ui_put(cell, 0, 0, ui_answer_style(answer), fl_cstr(answer));
    else if (token->tag.len > 0)
        ui_put(cell, 0, 0, ui_tag_style(token->tag), token->tag);
    else if (map->label_title && (token->label == FL_IGNORED || map->has_loss))
        ui_put(cell, 0, 0, token->is_trained ? UI_GOOD : UI_DIM,
               fl_cstr(token->is_trained ? "yes" : "-"));
    else if (map->label_title)
        ui_print(cell, 0, 0, UI_GOOD, "%" PRId64, token->label);
}

static int digits_of(size_t number)
{
    return snprintf(NULL, 0, "%zu", number);
}

/* Where each column starts. */
typedef struct {
    int id, token, offsets, word, label, source;
} columns;

static columns lay_out(const fl_token_map *map, int width)
{
    enum { LEAST_LABEL = 6, LEAST_SOURCE = 8 };
    bool has_labels = map->label_title || map->spans.count || map->kept < map->tokens.count;
    int count = digits_of(map->tokens.count),
        label = ui_text_width(map->part_count == 3 ? fl_cstr(map->parts[2].name) : map->longest_tag,
                              width);
    columns at = {.id = FL_MAX(count + 1, 5)};
    at.token = at.id + 9;
    at.offsets = at.token + (width < 64 || width - label < 60 ? 10 : 18);
    at.word =
        at.offsets + FL_MAX(2 * digits_of(FL_MAX(map->texts[0].len, map->texts[1].len)) + 3, 12);
    at.label = at.word + FL_MAX(count + 2, 6) + (map->names[1].len ? 2 : 0);
    label = FL_MAX(FL_MIN(label, width - at.label - LEAST_SOURCE), LEAST_LABEL);
    at.source = at.label + (has_labels ? label + 1 : 0);
    return at;
}

static void draw_token(const fl_token_map *map, size_t index, fl_unit unit, columns at,
                       ui_area line)
{
    const fl_mapped_token *token = &map->tokens.items[index];
    ui_print_right(line, at.id, 0, UI_DIM, "%zu", index);
    ui_print(line, at.id, 0, UI_NUMBER, "%7" PRIu32, token->token.id);
    ui_put(ui_inside(line, at.token, 0, at.offsets - at.token, 1), 0, 0, ui_token_style(map, token),
           token->text);
    ui_print_right(line, at.word - 1, 0, UI_PLAIN, "%" PRIu32 "-%" PRIu32, token->starts[unit],
                   token->ends[unit]);
    draw_label(map, token, ui_inside(line, at.label, 0, at.source - at.label - 1, 1));
    if (token->token.sequence == FL_ADDED)
        return;
    ui_print_right(line, at.label - 2, 0, UI_DIM, "%s%" PRId32,
                   !map->names[1].len      ? ""
                   : token->token.sequence ? "1."
                                           : "0.",
                   token->token.word);
    ui_print(line, at.source, 0, UI_PLAIN, "\"%.*s\"",
             FL_STR_ARG(fl_str_slice(map->texts[token->token.sequence], token->from,
                                     FL_MAX(token->from, token->to))));
}

ui_area ui_draw_token_table(ui_list *list, const fl_token_map *map, fl_unit unit, bool focused,
                            ui_area area)
{
    columns at = lay_out(map, area.width);
    ui_print(ui_take_top(&area, 1), 0, 0, UI_BOLD, "%*s%7s  %-*s%*s %*s  %-*ssource", at.id, "#",
             "id", at.offsets - at.token, "token", at.word - at.offsets - 1, "start-end",
             at.label - at.word - 2, map->names[1].len ? "s.word" : "word", at.source - at.label,
             map->label_title ? map->label_title : "");
    ui_list_fit(list, map->tokens.count, area.height);
    for (size_t i = list->top; i < ui_list_end(list); i++) {
        int y = (int)(i - list->top);
        draw_token(map, i, unit, at, ui_inside(area, 0, y, area.width, 1));
        if (i == list->cursor)
            ui_draw_cursor(area, y, focused);
    }
    ui_list_more(list, area);
    return area;
}
