/* Which rows a mixture takes from its inputs, and in what order. It works on counts alone, and a
 * seed's result never changes. */
#ifndef FL_SPLIT_MIXING_H
#define FL_SPLIT_MIXING_H

#include "base/job.h"
#include "dataset/draws.h"
#include "dataset/selection.h"
#include "split/shuffle.h"

/* What is taken from one input: all its rows so many times over, and then some of them. */
typedef struct {
    uint64_t rows; /* that it has */
    double weight;
    uint64_t rounds;
    fl_selection rest; /* ascending; the caller frees it */
} fl_portion;

/* Divides `total` in proportion to the weights, of which some are above 0, by largest remainders.
 * Of equal remainders the earlier wins. */
void fl_apportion(uint64_t total, const double *weights, size_t count, uint64_t *shares);

/* Sets the portion to so many rows. Its last round is a random sample. */
void fl_take_rows(fl_portion *portion, uint64_t wanted, uint64_t seed);
/* The same for at most so many tokens. `lengths` has each row's, and `total` is their sum. */
void fl_take_tokens(fl_portion *portion, const uint32_t *lengths, uint64_t total, uint64_t wanted,
                    uint64_t seed);

/* In each of these, an input gives its rows in their order. Free `out` after a failure too. */

/* Deals out the portions as they have been set, in a random order of inputs. */
FL_MUST_USE bool fl_deal_portions(const fl_portion *portions, size_t count, uint64_t seed,
                                  fl_draw_list *out, fl_error *err);
/* Draws an input by weight again and again, until the first has run out, or all have. Like
 * datasets, each starts at its first row. Otherwise a round that is cut short is a sample. */
FL_MUST_USE bool fl_draw_by_weight(fl_portion *portions, size_t count, bool until_all, fl_like like,
                                   uint64_t seed, fl_job *job, fl_draw_list *out, fl_error *err);
/* The inputs take turns, for as many rounds as the shortest has rows, or the longest. */
FL_MUST_USE bool fl_take_turns(const fl_portion *portions, size_t count, bool until_all,
                               fl_draw_list *out, fl_error *err);
/* Every row once, input after input. */
FL_MUST_USE bool fl_take_all(const fl_portion *portions, size_t count, fl_draw_list *out,
                             fl_error *err);

#endif
