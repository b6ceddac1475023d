/* The fields of a mixture. */
#ifndef FL_STAGE_SOURCE_MIX_SCHEMA_H
#define FL_STAGE_SOURCE_MIX_SCHEMA_H

#include "stream/stream.h"

/* Sets the mixture's schema, in `arena`: the inputs' fields in order of first appearance, and then
 * its `source_field`. Warns of a field that means different things in two inputs. */
FL_MUST_USE bool fl_unite_schemas(fl_mixture *mixture, bool tokenizes, fl_job *job, fl_arena *arena,
                                  fl_error *err);

#endif
