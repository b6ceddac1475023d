/* Which examples may join a packed sequence, and how much of each. */
#ifndef FL_BATCH_PACKING_H
#define FL_BATCH_PACKING_H

#include "base/error.h"
#include "value/roles.h"

/* The most lists with an item for each token that a row may have. */
#define FL_MOST_TOKEN_LISTS 64

typedef enum { FL_REFUSE_LONG = 1, FL_DROP_LONG, FL_CUT_LONG } fl_too_long;
typedef enum { FL_IN_ORDER = 1, FL_BEST_FIT, FL_WRAPPED } fl_pack_strategy;

/* The examples among which best fit chooses, unless --pack-window says. TRL has the same. */
#define FL_PACK_WINDOW 1000

typedef struct {
    fl_str name;
    fl_role role;
} fl_joined_list;

typedef struct {
    uint64_t size; /* of a sequence */
    fl_too_long too_long;
    const fl_schema *schema; /* of the examples */
    /* The lists that every example must have. The first is the ids. */
    fl_joined_list lists[FL_MOST_TOKEN_LISTS];
    size_t list_count;
    bool wraps; /* an example may go on in the next sequence, so none is too long */
} fl_packing;

/* Tokens `from` up to `to` of an admitted example. */
typedef struct {
    uint32_t from, to;
} fl_token_range;

/* Finds the lists to join: those of the schema, or of the first example if there is one. That also
 * shows whether a field which may be a mask has an item for each token. It borrows the names. */
FL_MUST_USE bool fl_packing_find_lists(fl_packing *packing, const fl_value *first_example,
                                       fl_error *err);
bool fl_packing_joins(const fl_packing *packing, fl_str name);

/* The texts read after "12 rows: ". */
typedef struct {
    size_t length;      /* the tokens that join; 0 if the example is left out */
    const char *reason; /* why it is left out or cut; else NULL */
    size_t lost;        /* the other tokens */
} fl_admission;

FL_MUST_USE bool fl_admit_example(const fl_packing *packing, const fl_value *example,
                                  fl_admission *out, fl_error *err);
/* Whether a token of the range carries loss once it is packed. True if nothing marks the loss. */
bool fl_range_is_trained(const fl_packing *packing, const fl_value *example, fl_token_range range);
/* How many of an admitted example's first `length` tokens carry loss. */
size_t fl_trained_when_packed(const fl_packing *packing, const fl_value *example, size_t length);

#endif
