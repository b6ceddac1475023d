/* The reader's options in a dataset's card, which are those of `datasets` and of pandas. */
#ifndef FL_FORMATS_CARD_OPTIONS_H
#define FL_FORMATS_CARD_OPTIONS_H

#include "formats/read_options.h"

/* Adds what one entry of a card's `configs` says to `options`, which hold the user's flags; those
 * win. `format` is a reader's name, and `config` may be NULL. What is added lives in `arena`.
 * An option that would change values and that we lack is refused; the caller adds the file. */
FL_MUST_USE bool fl_card_options(const cJSON *config, const char *format, fl_read_options *options,
                                 fl_arena *arena, fl_job *job, fl_error *err);

#endif
