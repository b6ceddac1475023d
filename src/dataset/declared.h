/* What a folder says of a split's rows, beyond what its files hold. */
#ifndef FL_DATASET_DECLARED_H
#define FL_DATASET_DECLARED_H

#include "value/schema.h"

/* Zero declares nothing. */
typedef struct {
    const fl_schema *features; /* that rows are cast to, or NULL */
    const char *features_file; /* which declares them */
    /* The columns of KEY=VALUE folders, or NULL; and for each file, a map of their values. */
    const fl_schema *partition_fields;
    const fl_value *partitions;
    const char *rows; /* their count as the card spells it, or NULL */
} fl_declared;

/* Ends a message about data that does not fit the features. Gives false. */
static inline bool fl_blame_features(const fl_declared *declared, fl_error *err)
{
    return fl_advise(err,
                     "correct the features in %s, or name the data files to read them as they are",
                     declared->features_file);
}

#endif
