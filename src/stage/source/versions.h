/* Holds remote sources to the versions that a recipe records, each as "ADDRESS VERSION". */
#ifndef FL_STAGE_SOURCE_VERSIONS_H
#define FL_STAGE_SOURCE_VERSIONS_H

#include "stage/source/source_config.h"

/* The path to open for an input, which on the hub is that of its recorded commit. */
const char *fl_versioned_path(const fl_source_config *config, size_t input, fl_arena *arena);
/* Fails if an open input is not the one that was recorded. */
FL_MUST_USE bool fl_check_versions(const fl_source_config *config, fl_error *err);
/* Warns of those that were recorded without a version. */
void fl_warn_of_versions(const fl_source_config *config, fl_job *job);
/* Records the open inputs in that option. */
FL_MUST_USE bool fl_record_versions(const fl_source_config *config, const fl_option *option,
                                    fl_recipe **recipe, fl_error *err);
/* Adds what the open inputs hold, by whatever address. False unless all are remote. */
bool fl_key_add_versions(const fl_source_config *config, fl_key *key);

#endif
