#include "stage/split/partition.h"

#include <stdlib.h>

#include "base/number.h"
#include "stage/keys.h"
#include "value/twins.h"

static const fl_option options[] = {
    {"test-size", FL_OPTION_TEXT, "X", .help = "Rows for test: a fraction (0.2, 20%) or a count"},
    {"validation-size", FL_OPTION_TEXT, "X", .help = "Rows for validation: a fraction or a count"},
    {"train-size", FL_OPTION_TEXT, "X", .help = "Rows for train, which otherwise takes the rest"},
    {"size", FL_OPTION_TEXT, "NAME=X", "A split of any name", .repeats = true},
    {"train-rows", FL_OPTION_TEXT, "LIST", .help = "These rows are train, and the rest are test"},
    {"folds", FL_OPTION_COUNT, "K", .help = "K folds, inside train"},
    {"stratify", FL_OPTION_TEXT, "A,B",
     .help = "Keep these fields' shares in every split and fold"},
    {"quantiles", FL_OPTION_COUNT, "N", .help = "Stratify a number by N ranges of equal counts"},
    {"pool-rare", FL_OPTION_COUNT, "N", .help = "Stratify values of fewer than N rows as one"},
    {"group", FL_OPTION_TEXT, "A,B", .help = "Rows that are equal in these fields stay together"},
    {"time", FL_OPTION_TEXT, "FIELD", .help = "Hold out the latest rows"},
    {"date-order", FL_OPTION_CHOICE, "dmy|mdy|ymd", .help = "How to read dates such as 03/04/05"},
    {"no-shuffle", .help = "Hold out the last rows"},
    {"like", FL_OPTION_CHOICE, "sklearn|datasets",
     .help = "Give that library's very indices, also for --shuffle"},
    {"key", FL_OPTION_TEXT, "A,B", .help = "Record each row's key and place, for a later --keep"},
    {"keep", FL_OPTION_PATH, "DIR", .help = "Rows that this export recorded stay where they are"},
    {"drop-leaks", FL_OPTION_TEXT, "A,B",
     .help = "Leave out train rows whose text matches a held-out row"},
    {"group-duplicates", FL_OPTION_TEXT, "A,B", .help = "Keep rows of like text in one split"},
    {"similarity", FL_OPTION_TEXT, "X", .help = "Where near duplicates begin (default 0.8)"},
};

const fl_option_group fl_split_options = {"split", "Split", FL_OPTIONS(options)};

bool fl_recipe_divides(const fl_recipe *recipe)
{
    static const char *const dividing[] = {"test-size",  "validation-size", "train-size", "size",
                                           "train-rows", "folds",           "drop-leaks"};
    for (size_t i = 0; i < FL_COUNT(dividing); i++)
        if (fl_recipe_get(recipe, dividing[i]))
            return true;
    return false;
}

typedef struct {
    fl_binding *binding;
    fl_partition *out;
    fl_split_request request;
    fl_size sizes[FL_MAX_SPLITS];
    fl_selection train_rows;
    fl_categories *times;
    fl_place *kept_splits, *kept_folds;
    double similarity;
} dividing;

/* A name becomes a file's, and must suit `datasets`. */
static bool add_size(dividing *d, fl_str name, const char *typed, fl_error *err)
{
    size_t count = d->request.split_count,
           at = fl_str_is(name, "train") && !d->sizes[0].typed ? 0 : count;
    bool is_plain = name.len > 0 && name.len <= 64 &&
                    fl_str_word_index("all folds assignments manifest", name) == FL_NONE;
    for (size_t i = 0; i < name.len; i++)
        is_plain &= fl_is_letter(name.ptr[i]) || fl_is_digit(name.ptr[i]) || name.ptr[i] == '_';
    if (!is_plain)
        return fl_fail(err, FL_BAD_USAGE,
                       "`%.*s` cannot name a split; use letters, digits and _, and none of all, "
                       "folds, assignments and manifest",
                       FL_STR_ARG(name));
    for (size_t i = 0; i < at; i++)
        if (fl_str_is_nocase(name, d->sizes[i].name))
            return fl_fail(err, FL_BAD_USAGE, "the split `%s` is given two sizes",
                           d->sizes[i].name);
    if (at == FL_MAX_SPLITS)
        return fl_fail(err, FL_BAD_USAGE, "more than the limit of %d splits", FL_MAX_SPLITS);
    d->request.split_count += at == count;
    d->sizes[at] = (fl_size){.name = fl_arena_str(&d->out->arena, name).ptr};
    return !typed || fl_size_parse(d->sizes[at].name, typed, &d->sizes[at], err);
}

static bool read_sizes(dividing *d, fl_error *err)
{
    static const char *const usual[][2] = {
        {"train", "train-size"}, {"validation", "validation-size"}, {"test", "test-size"}};
    const fl_recipe *recipe = d->binding->recipe;
    const char *typed;
    for (size_t i = 0; i < FL_COUNT(usual); i++)
        if (((typed = fl_recipe_get(recipe, usual[i][1])) || i == 0) &&
            !add_size(d, fl_cstr(usual[i][0]), typed, err))
            return false;
    for (size_t i = 0; (typed = fl_recipe_get_nth(recipe, "size", i)); i++) {
        const char *equals = strchr(typed, '=');
        if (!equals)
            return fl_fail(err, FL_BAD_USAGE, "--size takes NAME=SIZE, such as dev=0.1, not `%s`",
                           typed);
        if (!add_size(d, (fl_str){typed, (size_t)(equals - typed)}, equals + 1, err))
            return false;
    }
    if ((typed = fl_recipe_get(recipe, "train-rows"))) {
        fl_selection listed;
        if (d->request.split_count > 1 || d->sizes[0].typed)
            return fl_fail(err, FL_BAD_USAGE,
                           "--train-rows says what sizes would; give one or the other");
        if (!(typed = fl_row_list_text(typed, d->binding->arena, err)) ||
            !fl_selection_parse(fl_cstr(typed), d->request.rows, &listed, err))
            return fl_context(err, "--train-rows");
        d->train_rows = fl_selection_none(listed.total);
        for (uint64_t state = 0, row; fl_selection_next(&listed, &state, &row);)
            fl_selection_add(&d->train_rows, row);
        fl_selection_free(&listed);
        d->request.train_rows = &d->train_rows;
    }
    return d->request.split_count > 1 || !(d->sizes[0].typed || d->request.train_rows) ||
           add_size(d, FL_STR("test"), NULL, err);
}

static void replace_column(fl_categories **column, fl_categories *new)
{
    fl_categories_unref(*column);
    *column = new;
}

static fl_categories *read_categories(dividing *d, const char *names, bool all_values,
                                      fl_error *err)
{
    fl_categories *column = fl_read_categories(d->binding, names, all_values, err);
    if (column)
        fl_warn_of_twins(d->binding->job, fl_cstr(names), column->values.items,
                         column->values.count);
    return column;
}

static bool read_strata(dividing *d, const char *names, fl_error *err)
{
    uint32_t bins = (uint32_t)FL_MIN(fl_recipe_count(d->binding->recipe, "quantiles", 0), 100000),
             least =
                 (uint32_t)FL_MIN(fl_recipe_count(d->binding->recipe, "pool-rare", 0), UINT32_MAX);
    fl_categories **strata = &d->out->strata;
    fl_field_list fields = {&(fl_str){names, strlen(names)}, 1};
    if (bins && !fl_bind_fields(d->binding, names, &fields, err))
        return false;
    for (size_t i = 0; i < fields.count; i++) {
        fl_categories *column = read_categories(
            d, fl_arena_str(d->binding->arena, fields.paths[i]).ptr, bins || d->request.like, err);
        if (!column)
            return false;
        if (bins)
            replace_column(&column, fl_categories_quantiles(column, bins));
        replace_column(strata,
                       *strata ? fl_categories_pair(*strata, column) : fl_categories_ref(column));
        fl_categories_unref(column);
    }
    if (least)
        replace_column(strata, fl_categories_pool(*strata, least));
    d->request.allow_rare = least > 0;
    return true;
}

static bool read_times(dividing *d, const char *name, fl_error *err)
{
    fl_categories *column = fl_read_categories(d->binding, name, true, err);
    uint32_t row = 0;
    if (!column)
        return false;
    d->times = fl_categories_times(
        column, fl_date_order_named(fl_recipe_get(d->binding->recipe, "date-order")), &row, err);
    fl_categories_unref(column);
    return d->times || fl_context(err, "--time %s: row %" PRIu32, name, row);
}

static bool group_duplicates(dividing *d, const char *fields, fl_error *err)
{
    fl_text_index *index = fl_read_texts(d->binding, fields, err);
    uint32_t *links = index ? fl_link_duplicates(index, d->similarity, d->binding->job, err) : NULL;
    bool ok = links != NULL;
    if (ok)
        replace_column(&d->out->groups,
                       fl_categories_link(d->out->groups, links, fl_text_index_rows(index),
                                          fl_text_index_rows(index)));
    free(links);
    fl_text_index_unref(index);
    return ok;
}

static bool read_columns(dividing *d, fl_error *err)
{
    const fl_recipe *recipe = d->binding->recipe;
    const char *strata = fl_recipe_get(recipe, "stratify"),
               *groups = fl_recipe_get(recipe, "group"), *time = fl_recipe_get(recipe, "time"),
               *texts = fl_recipe_get(recipe, "group-duplicates");
    if (time && (groups || texts))
        return fl_fail(err, FL_BAD_USAGE,
                       "--time holds out the latest rows, which would part what --%s keeps "
                       "together; leave out one of them%s",
                       groups ? "group" : "group-duplicates",
                       groups ? "" : ", or use --drop-leaks");
    if (time && fl_recipe_get(recipe, "stratify"))
        fl_job_warn(d->binding->job,
                    "--time holds out the latest rows, so --stratify only shows the shares");
    bool ok = (!strata || read_strata(d, strata, err)) &&
              (!groups || (d->out->groups = read_categories(d, groups, d->request.like, err))) &&
              (!time || read_times(d, time, err)) && (!texts || group_duplicates(d, texts, err));
    d->request.strata = d->out->strata;
    d->request.groups = d->out->groups;
    d->request.times = d->times;
    d->request.strata_name = strata;
    d->request.groups_name = groups ? groups : texts;
    return ok;
}

/* The rows of the source's own held-out splits come after ours in the index. */
static fl_text_index *index_with(dividing *d, const char *fields, fl_stream *const *others,
                                 size_t count, fl_error *err)
{
    if (count == 0)
        return fl_read_texts(d->binding, fields, err);
    fl_text_index *index = fl_text_index_new();
    bool ok = fl_add_texts(d->binding, fields, index, err);
    for (size_t i = 0; ok && i < count; i++) {
        fl_binding other = *d->binding;
        other.in = fl_stream_schema(other.input = others[i]);
        ok = fl_add_texts(&other, fields, index, err);
    }
    if (!ok)
        fl_text_index_unref(index);
    return ok ? index : NULL;
}

static bool drop_leaks(dividing *d, const char *fields, fl_stream *const *others,
                       size_t other_count, fl_error *err)
{
    if (d->request.split_count == 1 && other_count == 0)
        return fl_fail(err, FL_BAD_USAGE,
                       "--drop-leaks needs a held-out split, such as --test-size 0.2; for folds "
                       "use --group-duplicates");
    fl_text_index *index = index_with(d, fields, others, other_count, err);
    if (!index)
        return false;
    fl_place *splits = d->out->places.splits;
    fl_selection train = fl_selection_none(fl_text_index_rows(index)),
                 held_out = fl_selection_none(train.total);
    for (uint32_t row = 0; row < train.total; row++)
        if (row >= d->request.rows || splits[row] != FL_NOWHERE)
            fl_selection_add(row < d->request.rows && splits[row] == FL_TRAIN ? &train : &held_out,
                             row);
    fl_match *matches =
        fl_find_matches(index, &train, &held_out, false, d->similarity, d->binding->job, err);
    bool ok = matches != NULL;
    for (uint32_t row = 0; ok && row < d->request.rows; row++) {
        if (matches[row].likeness == FL_UNLIKE)
            continue;
        splits[row] = FL_NOWHERE;
        fl_count_rows(&d->out->counts, FL_LEFT_OUT,
                      "they would leak from train into a held-out split", 1);
    }
    free(matches);
    fl_selection_free(&train);
    fl_selection_free(&held_out);
    fl_text_index_unref(index);
    return ok;
}

static void make_splits(dividing *d)
{
    fl_partition *out = d->out;
    const fl_assignment *places = &out->places;
    for (size_t split = 0; split < out->split_count; split++) {
        fl_selection rows = places->order ? (fl_selection){0} : fl_selection_none(out->rows);
        FL_VEC(uint64_t) order = {0};
        for (uint32_t i = 0; i < out->rows; i++) {
            if (!places->order && places->splits[i] == split)
                fl_selection_add(&rows, i);
            else if (places->order && places->splits[places->order[i]] == split)
                FL_PUSH(order, places->order[i]);
        }
        FL_ARENA_PUSH(&out->arena, out->parts,
                      (fl_part){d->sizes[split].name, -1,
                                places->order
                                    ? fl_selection_ordered(out->rows, order.items, order.count)
                                    : rows});
    }
}

/* In time, a fold trains on what came before it; otherwise on all the rest of train. */
static void make_folds(fl_partition *out, bool in_time)
{
    if (out->folds == 0)
        return;
    for (uint32_t fold = 0; fold < out->folds; fold++) {
        FL_ARENA_PUSH(&out->arena, out->parts, (fl_part){"train", .fold = (int)fold});
        FL_ARENA_PUSH(&out->arena, out->parts,
                      (fl_part){"validation", (int)fold, fl_selection_none(out->rows)});
    }
    fl_part *pairs = out->parts.items + out->split_count;
    fl_selection usable = fl_selection_none(out->rows);
    for (uint32_t row = 0; row < out->rows; row++) {
        if (out->places.splits[row] != FL_TRAIN)
            continue;
        fl_selection_add(&usable, row);
        if (out->places.folds[row] < out->folds)
            fl_selection_add(&pairs[2 * (size_t)out->places.folds[row] + 1].rows, row);
    }
    for (size_t fold = out->folds; fold-- > 0;) {
        fl_selection *train = &pairs[2 * fold].rows, *validation = &pairs[2 * fold + 1].rows;
        *train = fl_selection_copy(&usable);
        fl_selection_subtract(train, validation);
        if (in_time)
            fl_selection_subtract(&usable, validation);
    }
    fl_selection_free(&usable);
}

static bool check_row_count(uint64_t rows, fl_error *err)
{
    return rows <= FL_SPLIT_MAX_ROWS || fl_fail_too_many_rows(err);
}

/* A file that states its rows can be refused before any is read. */
static bool check_stated_rows(const fl_binding *binding, fl_error *err)
{
    fl_source *source = fl_stream_source(binding->input);
    bool complete;
    return !fl_source_stores_types(source) ||
           (fl_source_index(source, binding->job, err) &&
            check_row_count(fl_stream_known_rows(binding->input, &complete), err));
}

static bool divide(dividing *d, fl_stream *const *others, size_t other_count, fl_error *err)
{
    const fl_recipe *recipe = d->binding->recipe;
    fl_partition *out = d->out;
    uint64_t rows, folds = fl_recipe_count(recipe, "folds", 0), unplaced = 0;
    if (fl_recipe_get(recipe, "folds") && (folds < 2 || folds > FL_MAX_FOLDS))
        return fl_fail(err, FL_BAD_INPUT, "--folds takes 2 to %d folds, not %" PRIu64, FL_MAX_FOLDS,
                       folds);
    if (!fl_recipe_similarity(recipe, &d->similarity, err) || !check_stated_rows(d->binding, err) ||
        !read_columns(d, err) || !fl_stream_count(d->binding->input, d->binding->job, &rows, err) ||
        !check_row_count(rows, err))
        return false;
    d->request.rows = out->rows = (uint32_t)rows;
    d->request.folds = out->folds = (uint32_t)folds;
    if (!read_sizes(d, err))
        return false;
    out->split_count = d->request.split_count;
    if (!fl_keys_read(d->binding, out, d->sizes, &d->kept_splits, &d->kept_folds, err))
        return false;
    d->request.kept_splits = d->kept_splits;
    d->request.kept_folds = d->kept_folds;
    if (!fl_assign(&d->request, d->binding->job, &out->places, err))
        return false;
    for (uint32_t row = 0; row < rows; row++) {
        unplaced += out->places.splits[row] == FL_NOWHERE;
        out->growth.moved += d->kept_splits && d->kept_splits[row] != FL_UNPLACED &&
                             d->kept_splits[row] != out->places.splits[row];
    }
    fl_count_rows(&out->counts, FL_LEFT_OUT, "the sizes leave them in no split", unplaced);
    if (fl_recipe_get(recipe, "drop-leaks") &&
        !drop_leaks(d, fl_recipe_get(recipe, "drop-leaks"), others, other_count, err))
        return false;
    make_splits(d);
    make_folds(out, d->times);
    return true;
}

bool fl_partition_make(fl_binding *binding, fl_stream *const *others, size_t other_count,
                       fl_partition *out, fl_error *err)
{
    dividing d = {.binding = binding, .out = out};
    d.request = (fl_split_request){.sizes = d.sizes,
                                   .seed = binding->seed,
                                   .shuffle = !fl_recipe_get(binding->recipe, "no-shuffle"),
                                   .like = fl_like_named(fl_recipe_get(binding->recipe, "like"))};
    bool ok = divide(&d, others, other_count, err);
    fl_selection_free(&d.train_rows);
    fl_categories_unref(d.times);
    free(d.kept_splits);
    free(d.kept_folds);
    return ok;
}

void fl_partition_free(fl_partition *partition)
{
    for (size_t i = 0; i < partition->parts.count; i++)
        fl_selection_free(&partition->parts.items[i].rows);
    fl_assignment_free(&partition->places);
    fl_categories_unref(partition->strata);
    fl_categories_unref(partition->groups);
    fl_categories_unref(partition->keys);
    fl_row_counts_free(&partition->counts);
    fl_arena_free(&partition->arena);
    *partition = (fl_partition){0};
}
