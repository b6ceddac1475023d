/* Finds the row of each line of a patch, in a pass over each split that a line may mean. */
#ifndef FL_STAGE_SOURCE_MATCHING_H
#define FL_STAGE_SOURCE_MATCHING_H

#include "patch/edits.h"
#include "stream/pass.h"

/* Where a line's row is. */
typedef struct {
    size_t split; /* FL_NONE if the line is stale */
    uint64_t row;
} fl_line_match;

typedef struct {
    fl_result *patch; /* holds the lines */
    fl_line_match *of_lines;
    size_t stale, of_other_subsets;
    char *first_stale; /* the message about it, or NULL */
    fl_edits *of_splits;
    fl_placed_line *placed; /* which those point into */
} fl_matches;

typedef struct {
    const char *name;
    fl_stream *rows; /* as the source gives them; NULL if no line can mean this split */
} fl_patched_split;

typedef struct {
    fl_result *patch;
    const char *id_field;
    const char *subset; /* see fl_subset_name */
    const fl_patched_split *splits;
    size_t split_count;
    fl_job *job;
} fl_matching;

/* Whether any line may mean a row of that split. */
bool fl_patch_may_mean(const fl_patch *patch, const char *split);
/* For the cache. Their context is an fl_matching. A line whose path leads nowhere fails. */
extern const fl_result_type fl_matches_result;
void *fl_make_matches(void *matching, fl_error *err);

#endif
