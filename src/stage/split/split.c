#include "stage/split/split_config.h"

#include "recipe/export_files.h"
#include "stage/split/dividing.h"

#define IN(member) FL_MEMBER(fl_split_config, member)

static const fl_option options[] = {
    {"test-size", IN(test_size), FL_OPTION_TEXT, "X",
     .help = "Rows for test: a fraction (0.2, 20%) or a count"},
    {"validation-size", IN(validation_size), FL_OPTION_TEXT, "X",
     .help = "Rows for validation: a fraction or a count"},
    {"train-size", IN(train_size), FL_OPTION_TEXT, "X",
     .help = "Rows for train, which otherwise takes the rest"},
    {"size", IN(size), FL_OPTION_TEXT, "NAME=X", "A split of any name", .flags = FL_REPEATS},
    {"train-rows", IN(train_rows), FL_OPTION_ROWS, "LIST",
     .help = "These rows are train, and the rest are test"},
    {"folds", IN(folds), FL_OPTION_COUNT, "K", .help = "K folds, inside train"},
    {"stratify", IN(stratify), FL_OPTION_TEXT, "A,B",
     .help = "Keep these fields' shares in every split and fold"},
    {"quantiles", IN(quantiles), FL_OPTION_COUNT, "N",
     .help = "Stratify a number by N ranges of equal counts", .needs = "stratify"},
    {"pool-rare", IN(pool_rare), FL_OPTION_COUNT, "N",
     .help = "Stratify values of fewer than N rows as one", .needs = "stratify"},
    {"group", IN(group), FL_OPTION_TEXT, "A,B",
     .help = "Rows that are equal in these fields stay together"},
    {"time", IN(time), FL_OPTION_TEXT, "FIELD", .help = "Hold out the latest rows"},
    {"date-order", IN(date_order), FL_OPTION_CHOICE, "dmy|mdy|ymd",
     .help = "How to read dates such as 03/04/05", .needs = "time"},
    {"no-shuffle", IN(no_shuffle), .help = "Hold out the last rows", .yields_to = "time"},
    {"like", IN(like), FL_OPTION_CHOICE, "sklearn|datasets",
     "Give that library's very indices, also for --shuffle and mix", FL_SEEDS,
     FL_SHARED_FROM(FL_SOURCE, like)},
    {"key", IN(key), FL_OPTION_TEXT, "A,B",
     .help = "Record each row's key and place, for a later --keep"},
    {"keep", IN(keep), FL_OPTION_PATH, "DIR",
     .help = "Rows that this export recorded stay where they are", .flags = FL_READS | FL_RENEWED},
    {"drop-leaks", IN(drop_leaks), FL_OPTION_TEXT, "A,B",
     .help = "Leave out train rows whose text matches a held-out row"},
    {"group-duplicates", IN(group_duplicates), FL_OPTION_TEXT, "A,B",
     .help = "Keep rows of like text in one split"},
    {"similarity", IN(similarity), FL_OPTION_TEXT, "X", "Where near duplicates begin (default 0.8)",
     FL_SHARED_FROM(FL_STEPS, similarity)},
};

static bool is_wanted(const void *own, const fl_shared *shared)
{
    (void)shared;
    const fl_split_config *config = own;
    return config->test_size || config->validation_size || config->train_size ||
           config->size.count || config->train_rows || config->folds.is_set || config->drop_leaks;
}

static bool list_files(const void *own, fl_binding *binding, fl_arena *arena, fl_names *out,
                       fl_error *err)
{
    (void)binding, (void)err;
    const fl_split_config *config = own;
    if (config->keep)
        FL_ARENA_PUSH(arena, *out, fl_path_in(arena, config->keep, FL_ASSIGNMENTS_FILE));
    return true;
}

static void *make_partition(void *context, fl_error *err)
{
    return fl_divide(context, err);
}

static void free_partition(void *partition)
{
    fl_partition_free(partition);
}

static bool save_partition(void *partition, fl_buf *out)
{
    fl_partition_save(partition, out);
    return true;
}

static void *load_partition(void *context, fl_loader *from, fl_error *err)
{
    const fl_split_input *input = context;
    uint64_t rows;
    return fl_stream_count(input->rows, input->job, &rows, err) ? fl_partition_load(from, rows)
                                                                : NULL;
}

static fl_result *divide(const void *own, fl_binding *binding, fl_stream *const *others,
                         size_t other_count, fl_error *err)
{
    static const fl_result_type type = {"partition", 2, free_partition, save_partition,
                                        .load = load_partition};
    const fl_split_config *config = own;
    fl_split_input input = {config,
                            FL_SHARED(binding, seed),
                            binding->input,
                            others,
                            config->drop_leaks ? other_count : 0,
                            binding->job};
    if (config->keep)
        fl_bind_file(binding, fl_path_in(binding->arena, config->keep, FL_ASSIGNMENTS_FILE));
    fl_key key = fl_key_join(fl_stream_key(binding->input), fl_bind_key(binding));
    for (size_t i = 0; i < input.other_count; i++)
        key = fl_key_join(key, fl_stream_key(others[i]));
    fl_result *partition = fl_cache_get(binding->cache, &type, key, make_partition, &input, err);
    /* The cache may have kept the partition and dropped the counts, which its parts need. */
    uint64_t rows;
    if (!partition || fl_stream_count(binding->input, binding->job, &rows, err))
        return partition;
    fl_result_unref(partition);
    return NULL;
}

const fl_stage_type fl_split_stage = {
    .options = {"split", "Split", FL_OPTIONS(options, fl_split_config)},
    .phase = FL_SPLIT,
    .is_wanted = is_wanted,
    .needs_all_rows = true,
    .list_files = list_files,
    .divide = divide,
};
