/* Where each of a row's tokens falls, with all that can be shown of it. It lives in one arena. */
#ifndef FL_INSPECT_PREVIEWS_TOKEN_MAP_H
#define FL_INSPECT_PREVIEWS_TOKEN_MAP_H

#include "pipeline/pipeline.h"
#include "tokenize/alignment.h"
#include "tokenize/encoder.h"

typedef enum { FL_IN_CODE_POINTS, FL_IN_BYTES, FL_IN_UTF16, FL_UNITS } fl_unit;

typedef struct {
    fl_token token;
    fl_str text;
    uint32_t starts[FL_UNITS], ends[FL_UNITS];
    size_t from, to; /* bytes of its sequence's `texts` */
    int64_t label;
    fl_str tag;     /* the label's name, if it has one */
    bool is_cut;    /* it lies past the window */
    bool is_marked; /* by a span */
    bool is_trained, is_special, is_unknown;
    fl_fit fit; /* of the worst span that marks it */
} fl_mapped_token;

typedef struct {
    size_t from, to; /* bytes of the marked text */
    fl_fit fit;
    size_t first, last; /* tokens, unless it is cut off */
} fl_mapped_span;

/* A pair's prompt, or one of its answers. */
typedef struct {
    const char *name;
    size_t first, kept, cut; /* tokens */
    size_t sequence;
    size_t from, cut_from, to; /* bytes of that text: of what is kept, and then of what is cut */
} fl_mapped_part;

typedef struct {
    fl_str names[2], texts[2];    /* a list of words is joined by spaces */
    fl_str normalized, morphemes; /* the second is empty without an analyser */
    FL_VEC(fl_mapped_token) tokens;
    size_t kept, window, window_count;
    struct {
        size_t from, to;
    } cuts[2]; /* the bytes of each text that its cut tokens cover */
    bool cuts_start;
    FL_VEC(fl_mapped_span) spans;
    size_t marked_sequence;
    const char *label_title; /* "tag", "loss", or NULL */
    fl_str longest_tag;
    size_t input_tokens, target_tokens; /* before any cut */
    bool has_loss;                      /* the labels are the ids that a causal model trains on */
    size_t trained;
    bool is_left_out; /* for having nothing to train on */
    fl_mapped_part parts[3];
    size_t part_count;    /* 0 unless the row is a pair */
    const char *mismatch; /* the tokens at which the prompt is no prefix of the whole; or NULL */
} fl_token_map;

/* After the recipe's template, if it has one. A window past the last is the last. */
FL_MUST_USE bool fl_map_tokens(fl_pipeline *pipeline, fl_stream *rows, const fl_row *row,
                               size_t window, fl_arena *arena, fl_token_map *out, fl_error *err);
/* The token of `other` that covers the start of this one, if both have the same text. Else the one
 * that is as far into the row. */
size_t fl_matching_token(const fl_token_map *map, size_t index, const fl_token_map *other);
/* The nearest token after `index`, or before it, that is unknown, or at which the loss, the cut,
 * an answer or a span begins or has ended. FL_NONE if there is none. */
size_t fl_next_landmark(const fl_token_map *map, size_t index, bool forwards);

#endif
