/* What statistics hold of each field and nested path. Only this folder looks inside. */
#ifndef FL_AUDIT_PATHS_H
#define FL_AUDIT_PATHS_H

#include "audit/statistics.h"
#include "base/tables/intern.h"
#include "tokenize/encoder.h"

#define FL_MOST_PATHS 100000

typedef struct fl_path_figures fl_path_figures;
struct fl_path_figures {
    uint64_t present, maps, items, numbers;
    unsigned kinds;
    double sum;
    fl_value least, most;

    /* In a part. */
    FL_VEC(fl_sighting) sightings;
    bool needs_only_hashes; /* the whole keeps no more values */
    /* In the whole. */
    fl_frequencies values;

    fl_lengths lengths[FL_MEASURES];
    fl_path_figures *item;
    fl_intern keys;
    FL_VEC(fl_path_figures *) fields;
};

struct fl_statistics {
    const fl_statistics_options *options;
    fl_path_figures root;
    size_t paths; /* in a part, only those that this chunk added */

    /* In a part. */
    fl_arena texts;                    /* of the sightings */
    const fl_schema *table;            /* of the last cells */
    FL_VEC(fl_path_figures *) columns; /* the path of each of its fields */
    fl_text_encoder *encoder;
    fl_tokens tokens;
};

#endif
