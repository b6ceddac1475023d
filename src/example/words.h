/* A text's words, as a reader would pick them, and those in which two texts differ. */
#ifndef FL_EXAMPLE_WORDS_H
#define FL_EXAMPLE_WORDS_H

#include "base/alloc.h"
#include "base/arena.h"

typedef struct {
    size_t start, end; /* bytes */
} fl_stretch;

typedef FL_VEC(fl_stretch) fl_stretches;

/* Runs of letters and runs of digits. Any other character but a space stands alone, and so does
 * one of a script that has no spaces. */
fl_stretches fl_words_of(fl_str text, fl_arena *arena);

/* The stretches of each text that are not in the other, in order. */
void fl_find_differences(const fl_str texts[2], fl_arena *arena, fl_stretches out[2]);

#endif
