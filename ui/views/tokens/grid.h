/* One tensor of a batch as a grid, coloured by what each token is: padding, in the loss, a tag. */
#ifndef UI_VIEWS_TOKENS_GRID_H
#define UI_VIEWS_TOKENS_GRID_H

#include "inspect/previews/output_row.h"
#include "tokenize/tokenizer.h"
#include "ui/widgets/list.h"

typedef struct {
    const fl_output_row *batch;
    const fl_member *tensor;
    bool has_loss; /* the batch's labels are the ids that a causal model trains on */
    const fl_tokenizer *tokenizer; /* of its ids, or NULL */
    bool is_spelt;                 /* ids and classes are shown as tokens and names */
} ui_grid;

/* Under each of a preference's prompts come its two answers, a line each. */
bool ui_grid_shows_answers(const ui_grid *grid);
/* `*left` is the first column in sight, which it keeps in range. Returns the area of the lines. */
ui_area ui_grid_draw(const ui_grid *grid, ui_list *lines, size_t *left, bool focused, ui_area area);

#endif
