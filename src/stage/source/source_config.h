/* The source: what is read, and how. */
#ifndef FL_STAGE_SOURCE_SOURCE_CONFIG_H
#define FL_STAGE_SOURCE_SOURCE_CONFIG_H

#include "stage/stage.h"

typedef struct {
    fl_settings input, source_version;
    const char *format, *split, *config, *encoding, *delimiter;
    bool no_header;
    uint64_t header_line;
    bool no_infer, no_quotes;
    fl_settings null;
    const char *decimal, *thousands;
    fl_settings type;
    uint64_t skip_rows;
    bool trim;
    const char *sheet, *json_key, *orient, *doc_field, *hash_lines, *sample_by;
    bool keep_linebreaks, skip_bad_rows;
} fl_source_config;

extern const fl_stage_type fl_source_stage;

#endif
