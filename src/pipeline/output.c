#include "pipeline/output.h"

#define IN(member) FL_MEMBER(fl_output_config, member)

static const fl_option options[] = {
    {"output", IN(output), FL_OPTION_PATH, "PATH",
     "The file or folder to write (default: standard output)", FL_WRITES, .alias = "-o"},
    {"to", IN(to), FL_OPTION_TEXT, "FORMAT",
     .help = "jsonl (unless -o says), json, csv, tsv, parquet, arrow, conll, npy, paddle, bin or "
             "megatron"},
    {"compress", IN(compress), FL_OPTION_CHOICE, "none|gzip|zstd",
     .help = "Compress the files (default: by -o)"},
    {"folder", IN(folder), .help = "Write a folder of splits, with its recipe, manifest and card"},
    {"only", IN(only), FL_OPTION_TEXT, "A,B",
     .help = "Write just these splits; `folds` names the folds"},
    {"assignments", IN(assignments),
     .help = "Write each row's split and fold in place of the rows"},
    {"for-spreadsheet", IN(for_spreadsheet),
     .help = "In CSV and TSV, guard text that looks like a formula"},
    {"shard-size", IN(shard_size), FL_OPTION_TEXT, "SIZE",
     .help = "Cut each split into numbered files of at most this size, such as 500MB"},
    {"id-bits", IN(id_bits), FL_OPTION_CHOICE, "16|32",
     .help = "The size of an id in bin and megatron (default: by the vocabulary)"},
    {"left-out", IN(left_out), FL_OPTION_PATH, "FILE",
     .help = "Write the rows that are left out, each with its reason, as JSON Lines",
     .flags = FL_WRITES},
};

const fl_stage_type fl_output_stage = {
    .options = {"output", "Output", FL_OPTIONS(options, fl_output_config)},
    .phase = FL_OUTPUT,
};
