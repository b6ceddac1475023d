/* The words of a text, as hashes. Words are what is left between white space after NFKC, case
 * folding and the removal of Unicode's punctuation. */
#ifndef FL_AUDIT_WORDS_H
#define FL_AUDIT_WORDS_H

#include "base/alloc.h"
#include "base/buf.h"

/* Zero is empty. Keep one from text to text, for its memory. */
typedef struct {
    FL_VEC(uint64_t) hashes;
    fl_buf padded, normal, word;
} fl_text_words;

/* Adds the text's words to `hashes`. */
void fl_hash_words(fl_str text, fl_text_words *words);
void fl_text_words_free(fl_text_words *words);

#endif
