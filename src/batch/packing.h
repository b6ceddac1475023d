/* Which examples may join a packed sequence, and how much of each. */
#ifndef FL_BATCH_PACKING_H
#define FL_BATCH_PACKING_H

#include "base/error.h"
#include "value/value.h"

typedef struct {
    uint64_t size; /* of a sequence; 0 for no packing */
    enum { FL_REFUSE_LONG, FL_DROP_LONG, FL_CUT_LONG } too_long;
    /* A bit for each list by token that the first example had, and so all must have. */
    unsigned lists;
} fl_packing;

/* The texts read after "12 rows: ". */
typedef struct {
    size_t length;      /* the tokens that join; 0 if the example is left out */
    const char *reason; /* why it is left out or cut; else NULL */
} fl_admission;

FL_MUST_USE bool fl_admit_example(fl_packing *packing, const fl_value *example, fl_admission *out,
                                  fl_error *err);

/* How many of an admitted example's first `length` tokens carry loss. */
size_t fl_trained_when_packed(const fl_value *example, size_t length);

/* Whether the field has an item for each token, so that packing joins it. */
bool fl_is_by_token(fl_str name);
/* Whether it is also one that says which tokens carry loss. */
bool fl_marks_loss(fl_str name);

#endif
