/* What an fl_text_index holds. Only this folder looks inside. */
#ifndef FL_AUDIT_TEXT_INDEX_H
#define FL_AUDIT_TEXT_INDEX_H

#include <stdatomic.h>

#include "audit/duplicates.h"
#include "audit/minhash.h"
#include "base/tables/key_set.h"
#include "io/spill/sorter.h"
#include "io/spool.h"

typedef struct {
    uint64_t start, len; /* of its text in the spool */
    char sketch[FL_SKETCH_SIZE];
} fl_text_class;

typedef struct {
    uint32_t exact, class; /* the class is FL_NO_ROW for an empty text */
} fl_indexed_row;

/* A Bloom filter of the bands of the first classes. */
typedef struct {
    size_t classes, width; /* the width is 0 while any row may be a query */
    uint64_t *words, mask; /* NULL until the later classes outnumber those */
} fl_band_sieve;

struct fl_text_index {
    atomic_uint references;
    fl_band_sieve queries;
    fl_key_set exact, normalized;
    size_t most_held;
    /* Once those are full, a key that they lack gets a new number and goes here. Finishing gives
     * each row the number of the first with its key, which leaves some classes without a row. */
    fl_sorter *later_keys;
    bool is_finished;
    uint32_t exact_count, class_count;
    FL_VEC(fl_indexed_row) rows;
    FL_VEC(fl_text_class) first_classes;
    fl_spool later_classes, texts;
    _Atomic uint64_t comparisons;
};

/* Reads classes one after another, or a few out of order. Zero is ready; free `read` at the end. */
typedef struct {
    fl_buf read;
    uint32_t first; /* of those */
} fl_class_reader;

/* Lasts until the reader's next use. With `in_order` it reads ahead. NULL on failure. */
const fl_text_class *fl_read_class(fl_text_index *index, uint32_t class, bool in_order,
                                   fl_class_reader *reader, fl_error *err);

static inline uint64_t fl_band_key(const char *sketch, size_t start, size_t width)
{
    uint64_t key = 0;
    if (start + sizeof key > FL_SKETCH_SIZE) {
        memcpy(&key, sketch + start, width);
    } else {
        static const unsigned char kept[16] = {255, 255, 255, 255, 255, 255, 255, 255};
        uint64_t mask;
        memcpy(&key, sketch + start, sizeof key);
        memcpy(&mask, kept + sizeof key - width, sizeof mask);
        key &= mask;
    }
    return fl_hash_mix(key);
}

#endif
