/* Rows that are drawn from several streams. A mixture is the source of all that follows: a row's
 * `number` is its place in the mixture, and the draws say where it came from. */
#ifndef FL_STREAM_MIXTURE_H
#define FL_STREAM_MIXTURE_H

#include "dataset/draws.h"
#include "value/schema.h"

typedef struct fl_stream fl_stream;

/* A source of a mixture, or one of several templates of a source. */
typedef struct {
    const char *name;        /* of the source, as it was typed */
    const char *template;    /* NULL unless the source has several */
    size_t source;           /* from 0; the inputs of one source lie side by side */
    fl_stream *rows;         /* counted */
    fl_stream *before;       /* upstream of that: the source's rows before its template */
    const fl_schema *schema; /* exact */
    uint64_t count;          /* of its rows */
    double weight;
    uint64_t drawn; /* no row of it repeats before all have been drawn */
} fl_mixed_input;

typedef struct {
    fl_mixed_input *inputs;
    size_t count;
    const fl_schema *schema; /* has every field of each input */
    fl_str source_field;     /* the last of those, if it is to hold the source's name; or empty */
    fl_draw_list draws;
} fl_mixture;

static inline uint64_t fl_repeats_of(const fl_mixed_input *input)
{
    return input->drawn - FL_MIN(input->drawn, input->count);
}

/* For a message: "a.fieldlens", or "a.fieldlens, TEMPLATE". */
static inline const char *fl_input_title(const fl_mixed_input *input, fl_arena *arena)
{
    return input->template ? fl_arena_format(arena, "%s, %s", input->name, input->template)
                           : input->name;
}

#endif
