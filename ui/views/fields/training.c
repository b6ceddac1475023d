#include "ui/views/fields/training.h"

#include "base/number.h"
#include "ui/widgets/text.h"

#define MOST_LINES 100
#define NO_MODEL "M chooses a model, to count tokens and those in the loss"

static const fl_figure *figure_named(const fl_findings *chats, const char *name)
{
    for (size_t i = 0; i < chats->figures.count; i++)
        if (strcmp(chats->figures.items[i].name, name) == 0)
            return &chats->figures.items[i];
    return NULL;
}

static int indent_of(const fl_findings *chats)
{
    uint64_t most = 0;
    for (size_t i = 0; i < chats->figures.count; i++)
        most = FL_MAX(most, chats->figures.items[i].count);
    return (int)strlen(fl_grouped(most).text) + 1;
}

static void describe(const fl_figure *figure, ui_rich *out)
{
    ui_rich_clear(out);
    ui_rich_add(out, UI_PLAIN, fl_cstr(figure->name));
    if (*figure->detail)
        ui_rich_print(out, UI_DIM, " (%s)", figure->detail);
}

int ui_figures_height(const fl_findings *chats, int width)
{
    ui_rich text = {0};
    int height = chats->has_model ? 0 : ui_wrapped_height(FL_STR(NO_MODEL), width, MOST_LINES);
    for (size_t i = 0; i < chats->figures.count; i++) {
        describe(&chats->figures.items[i], &text);
        height += ui_wrapped_height(fl_buf_view(&text.text), width - indent_of(chats), MOST_LINES);
    }
    ui_rich_free(&text);
    return height;
}

static int put_rich(ui_area area, int y, const ui_rich *rich)
{
    ui_text text = ui_rich_view(rich);
    for (size_t at = 0; at < text.text.len && y < area.height; y++) {
        ui_line line = ui_wrap(text.text, at, area.width);
        ui_put_styled(area, 0, y, text, line.start, line.end);
        at = line.next;
    }
    return y;
}

void ui_figures_draw(const fl_findings *chats, ui_area area)
{
    ui_rich text = {0};
    int indent = indent_of(chats), y = 0;
    for (size_t i = 0; i < chats->figures.count; i++) {
        describe(&chats->figures.items[i], &text);
        ui_print_right(area, indent - 1, y, UI_NUMBER, "%s",
                       fl_grouped(chats->figures.items[i].count).text);
        y = put_rich(ui_inside(area, indent, 0, area.width - indent, area.height), y, &text);
    }
    if (!chats->has_model)
        ui_put_wrapped(area, y, UI_DIM, FL_STR(NO_MODEL));
    ui_rich_free(&text);
}

void ui_figures_draw_brief(const fl_findings *chats, ui_area line)
{
    const fl_figure *rows = chats->figures.items, *tokens = figure_named(chats, FL_TOKENS_FIGURE),
                    *trained = figure_named(chats, FL_LOSS_FIGURE);
    if (tokens && trained)
        ui_print(line, 0, 0, UI_DIM, "%s tokens, %.1f%% in the loss",
                 fl_grouped(tokens->count).text, fl_percent(trained->count, tokens->count));
    else
        ui_print(line, 0, 0, UI_DIM, "%s row%s%s", fl_grouped(rows->count).text,
                 fl_plural(rows->count), chats->has_model ? "" : "; M chooses a model");
}

int ui_problem_draw(const fl_finding *problem, ui_area area)
{
    ui_rich text = {0};
    if (problem->example)
        ui_rich_print(&text, UI_PLAIN, "%s\n", problem->example);
    for (size_t i = 0; i < FL_COUNT(problem->mends) && problem->mends[i].flags; i++) {
        ui_rich_add(&text, UI_ACCENT, fl_cstr(problem->mends[i].flags));
        ui_rich_print(&text, UI_DIM, " %s\n", problem->mends[i].effect);
    }
    int y = put_rich(area, 0, &text);
    ui_rich_free(&text);
    return y;
}
