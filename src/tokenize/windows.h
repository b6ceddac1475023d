/* What follows the model: the cut to a length, the windows of a stride, and the special tokens. */
#ifndef FL_TOKENIZE_WINDOWS_H
#define FL_TOKENIZE_WINDOWS_H

#include "tokenize/encoder.h"

typedef enum { FL_CUT_LONGEST, FL_CUT_FIRST, FL_CUT_SECOND } fl_truncation;

typedef struct {
    size_t max_length; /* with the special tokens; 0 for no limit */
    fl_truncation truncation;
    bool slides; /* what is cut goes to further windows */
    size_t stride;
    bool no_special;
} fl_window_options;

/* How one text, or a pair, is cut. */
typedef struct {
    const fl_tokenizer *tokenizer;
    const fl_tokens *texts[2]; /* the second is NULL without a pair */
    size_t kept[2];            /* tokens of each in a window */
    size_t steps[2], counts[2];
    size_t count; /* of windows */
    bool no_special;
} fl_windows;

/* Borrows the tokens. Fails if the limit cannot be met in the way asked. */
FL_MUST_USE bool fl_cut_windows(const fl_tokenizer *tokenizer, const fl_tokens *first,
                                const fl_tokens *second, const fl_window_options *options,
                                fl_windows *out, fl_error *err);
/* Where window `index` starts in each text. Windows come in the order of `tokenizers`, which for
 * a model with `truncation_side: left` is from the end of a text to its start. */
void fl_window_starts(const fl_windows *windows, size_t index, size_t starts[2]);
/* Replaces the contents of `out`. */
void fl_window_tokens(const fl_windows *windows, size_t index, fl_tokens *out);

/* Whether one text's ids are simply framed by special ones, all of which fit 31 bits. */
bool fl_tokenizer_frames_ids(const fl_tokenizer *tokenizer);
/* For such a tokenizer: appends the special ids that come before a text, or with `closing` after.
 */
void fl_add_special_ids(const fl_tokenizer *tokenizer, bool closing, fl_ids *out);

#endif
