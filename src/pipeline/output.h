/* The options that say where the rows go. An export reads them. */
#ifndef FL_PIPELINE_OUTPUT_H
#define FL_PIPELINE_OUTPUT_H

#include "stage/stage.h"

typedef struct {
    const char *output, *to;
    enum { FL_NO_COMPRESSION = 1, FL_WITH_GZIP, FL_WITH_ZSTD } compress;
    bool folder;
    const char *only;
    bool assignments, for_spreadsheet;
    const char *shard_size, *left_out;
    enum { FL_16_BITS = 1, FL_32_BITS } id_bits;
} fl_output_config;

extern const fl_stage_type fl_output_stage;

#endif
