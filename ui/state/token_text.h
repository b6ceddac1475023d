/* A row's tokens as one text to wrap: those that are kept, then a rule and those that are cut. A
 * query makes it, so that a frame costs the same whatever the row's length. */
#ifndef UI_STATE_TOKEN_TEXT_H
#define UI_STATE_TOKEN_TEXT_H

#include "inspect/previews/token_map.h"

#define UI_TOKEN_BAR "│"

enum { UI_WITH_BARS = 1, UI_SPELT = 2 /* as in the vocabulary, and not as in the row */ };

typedef struct {
    size_t start, end;     /* bytes of the text; never empty */
    size_t trained_before; /* how many earlier tokens carry loss */
} ui_token_place;

/* An empty line, which stands before the cut tokens of one text, or before an answer of a pair. */
typedef struct {
    size_t at, first, count;
    const char *answer; /* its name; NULL for cut tokens */
} ui_rule;

/* It lives in one arena. */
typedef struct {
    fl_str text; /* each of the row's newlines has a $ before it */
    ui_token_place *places;
    size_t count;
    ui_rule rules[4];
    size_t rule_count;
} ui_token_text;

ui_token_text ui_token_text_make(const fl_token_map *map, unsigned form, fl_arena *arena);
/* The first token that ends after this byte, or else the last one. */
size_t ui_token_at(const ui_token_text *text, size_t offset);

#endif
