#include "ui/state/token_text.h"

/* Stands for a token that has no character to itself, such as a character's second byte. */
#define NO_TEXT "·"

static void add_text(fl_buf *out, fl_str text)
{
    for (size_t at = 0; at < text.len;) {
        size_t end = FL_MIN(fl_str_find(text, FL_STR("\n"), at), text.len);
        fl_buf_str(out, fl_str_slice(text, at, end));
        fl_buf_text(out, end < text.len ? "$\n" : "");
        at = end + 1;
    }
}

static void end_line(fl_buf *out)
{
    if (out->len > 0 && out->data[out->len - 1] != '\n')
        fl_buf_char(out, '\n');
}

/* Adds what the tokenizer passed over since `before`, and returns the token's own characters. */
static fl_str reach_token(const fl_token_map *map, const fl_mapped_token *token,
                          const fl_mapped_token *before, fl_buf *out)
{
    fl_str text = map->texts[token->token.sequence];
    size_t reached = before ? before->to : token->from, from = FL_MAX(reached, token->from);
    add_text(out, fl_str_slice(text, reached, from));
    return fl_str_slice(text, from, FL_MAX(from, token->to));
}

static ui_token_place add_token(const fl_token_map *map, const fl_mapped_token *token,
                                const fl_mapped_token *before, unsigned form, fl_buf *out)
{
    bool is_spelt = form & UI_SPELT || token->token.sequence == FL_ADDED;
    fl_str own = is_spelt ? token->text : reach_token(map, token, before, out);
    ui_token_place place = {.start = out->len};
    add_text(out, own.len ? own : FL_STR(NO_TEXT));
    if (token->is_unknown && !is_spelt && form & UI_WITH_BARS) {
        fl_buf_char(out, '=');
        add_text(out, token->text);
    }
    bool ends_line = out->data[out->len - 1] == '\n';
    place.end = out->len -= ends_line;
    fl_buf_text(out, form & UI_WITH_BARS ? UI_TOKEN_BAR : form & UI_SPELT ? " " : "");
    fl_buf_repeat(out, '\n', ends_line);
    return place;
}

ui_token_text ui_token_text_make(const fl_token_map *map, unsigned form, fl_arena *arena)
{
    ui_token_text made = {.places = FL_ARENA_ARRAY(arena, ui_token_place, map->tokens.count),
                          .count = map->tokens.count};
    fl_buf text = {0};
    const fl_mapped_token *before = NULL;
    for (size_t i = 0, trained = 0; i < made.count; i++) {
        const fl_mapped_token *token = &map->tokens.items[i];
        bool is_added = token->token.sequence == FL_ADDED;
        if (i == map->kept ||
            (before && !is_added && before->token.sequence != token->token.sequence)) {
            end_line(&text);
            before = NULL;
        }
        for (const fl_mapped_part *part = map->parts + 1; part < map->parts + map->part_count;
             part++) {
            if (part->first != i || part->kept == 0)
                continue;
            end_line(&text);
            made.rules[made.rule_count++] = (ui_rule){text.len, i, part->kept, part->name};
            fl_buf_char(&text, '\n');
        }
        if (token->is_cut && !before) {
            made.rules[made.rule_count++] = (ui_rule){text.len, i, 0, NULL};
            fl_buf_char(&text, '\n');
        }
        if (token->is_cut)
            made.rules[made.rule_count - 1].count++;
        made.places[i] = add_token(map, token, before, form, &text);
        made.places[i].trained_before = trained;
        trained += token->is_trained;
        if (!is_added && (!before || token->to >= before->to))
            before = token;
    }
    made.text = fl_arena_take(arena, &text);
    return made;
}

size_t ui_token_at(const ui_token_text *text, size_t offset)
{
    size_t low = 0, high = text->count - (text->count > 0);
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (text->places[middle].end <= offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}
