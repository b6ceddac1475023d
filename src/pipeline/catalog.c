#include "pipeline/catalog.h"

#include "stage/source/source.h"
#include "stage/split/partition.h"

static const fl_option seed[] = {{"seed", FL_OPTION_COUNT, "N",
                                  "Decides every random choice (default 0)",
                                  .alias = "--random_seed"}};

static const fl_option fields[] = {
    {"field", FL_OPTION_TEXT, "FIELD",
     .help = "The text to tokenize or check, or a chat's messages"},
    {"carry", FL_OPTION_TEXT, "A,B",
     .help = "Copy these fields past the template and the tokenizer"},
};

static const fl_option output[] = {
    {"output", FL_OPTION_PATH, "PATH", "The file or folder to write (default: standard output)",
     .alias = "-o"},
    {"to", FL_OPTION_TEXT, "FORMAT",
     .help = "jsonl (unless -o says), json, csv, tsv, parquet, arrow, conll, npy or paddle"},
    {"compress", FL_OPTION_CHOICE, "none|gzip|zstd", .help = "Compress the files (default: by -o)"},
    {"folder", .help = "Write a folder of splits, with its recipe, manifest and card"},
    {"only", FL_OPTION_TEXT, "A,B", .help = "Write just these splits; `folds` names the folds"},
    {"assignments", .help = "Write each row's split and fold in place of the rows"},
    {"for-spreadsheet", .help = "In CSV and TSV, guard text that looks like a formula"},
};

static const fl_option_group seed_group = {"seed", "Seed", FL_OPTIONS(seed)},
                             fields_group = {"fields", "Fields", FL_OPTIONS(fields)},
                             output_group = {"output", "Output", FL_OPTIONS(output)};

extern const fl_stage_type fl_where_stage, fl_set_stage, fl_fields_stage, fl_drop_stage,
    fl_rename_stage, fl_explode_stage, fl_flatten_stage, fl_class_label_stage, fl_rows_stage,
    fl_exclude_rows_stage, fl_head_stage, fl_sample_stage, fl_shuffle_stage, fl_sort_stage,
    fl_dedupe_stage, fl_template_stage, fl_tokenize_stage, fl_task_stage, fl_encode_stage,
    fl_batch_stage;

static const struct {
    const fl_stage_type *stage;
    const fl_option_group *group;
} entries[] = {
    {.group = &fl_source_options}, {.group = &seed_group},
    {.stage = &fl_where_stage},    {.stage = &fl_set_stage},
    {.stage = &fl_fields_stage},   {.stage = &fl_drop_stage},
    {.stage = &fl_rename_stage},   {.stage = &fl_explode_stage},
    {.stage = &fl_flatten_stage},  {.stage = &fl_class_label_stage},
    {.stage = &fl_rows_stage},     {.stage = &fl_exclude_rows_stage},
    {.stage = &fl_head_stage},     {.stage = &fl_sample_stage},
    {.stage = &fl_shuffle_stage},  {.stage = &fl_sort_stage},
    {.stage = &fl_dedupe_stage},   {.group = &fl_split_options},
    {.group = &fields_group},      {.stage = &fl_template_stage},
    {.stage = &fl_tokenize_stage}, {.stage = &fl_task_stage},
    {.stage = &fl_encode_stage},   {.stage = &fl_batch_stage},
    {.group = &output_group},
};

const fl_option_group *fl_stage_catalog(size_t index)
{
    return index >= FL_COUNT(entries) ? NULL
           : entries[index].stage     ? &entries[index].stage->options
                                      : entries[index].group;
}

const fl_stage_type *fl_stage_of(const fl_option_group *group)
{
    for (size_t i = 0; i < FL_COUNT(entries); i++)
        if (entries[i].stage && &entries[i].stage->options == group)
            return entries[i].stage;
    return NULL;
}
