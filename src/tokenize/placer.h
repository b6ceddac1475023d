/* Finds a text's spans in each of its windows. A window costs its own tokens and the spans that
 * start in it, however long the text is. */
#ifndef FL_TOKENIZE_PLACER_H
#define FL_TOKENIZE_PLACER_H

#include "tokenize/alignment.h"

/* One thread's. It keeps its memory from text to text. */
typedef struct fl_placer fl_placer;

FL_RETURNS_NONNULL fl_placer *fl_placer_new(void);
/* Accepts NULL. */
void fl_placer_free(fl_placer *placer);

/* Starts on a text, of which `all` are the tokens. It borrows nothing. */
void fl_placer_set_text(fl_placer *placer, const fl_marks *marks, const fl_tokens *all);
/* Moves to a window, in which the text's tokens are those of `sequence`. */
void fl_placer_set_window(fl_placer *placer, const fl_tokens *window, int32_t sequence);
/* The first and last of the window's tokens that hold a span. They are not set if some of it lies
 * outside the window. */
fl_fit fl_placer_find(const fl_placer *placer, size_t mark, size_t *first, size_t *last);
/* A span's best fit in the windows so far. */
fl_fit fl_placer_best_fit(const fl_placer *placer, size_t mark);

#endif
