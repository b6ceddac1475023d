/* Casts rows to the features that a folder declares, as `datasets` does. Threads may share a cast.
 */
#ifndef FL_DATASET_CAST_H
#define FL_DATASET_CAST_H

#include "base/job.h"
#include "value/row.h"
#include "value/schema.h"

typedef struct fl_cast fl_cast;

/* What the file's format tells of the values. */
typedef struct {
    /* The file's own types, or NULL. With them, a declared field that a row lacks becomes null. */
    const fl_schema *stored;
    bool lacks_columns; /* which then become null too; otherwise they stay absent */
    bool is_json;       /* so text under the Json feature is a value, and is not parsed */
} fl_cast_origin;

/* Whether it is Audio, Image or the like, which files store in several ways. */
bool fl_type_is_media(const fl_type *type);

/* Borrows `features`. */
FL_RETURNS_NONNULL fl_cast *fl_cast_new(const fl_schema *features);
/* Accepts NULL. */
void fl_cast_free(fl_cast *cast);

/* Puts the row's fields in the declared order and casts their values. A row that needs no change
 * keeps its written form. Fails with FL_BAD_ROW, naming the field. */
FL_MUST_USE bool fl_cast_row(const fl_cast *cast, fl_cast_origin origin, fl_row *row,
                             fl_arena *arena, fl_error *err);
/* Warns of each field where a number that is no id of its classes has been kept. `card` declares
 * them. */
void fl_cast_explain(const fl_cast *cast, const char *card, fl_job *job);
/* Whether a cast from `stored` would change no value. */
bool fl_cast_is_needless(const fl_type *stored, const fl_type *declared);
/* The type of values after the cast. It differs from `declared` where we do not know a feature. */
const fl_type *fl_cast_type(const fl_type *stored, const fl_type *declared, fl_arena *arena);

#endif
