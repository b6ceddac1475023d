#include "stage/split/dividing.h"

#include <stdlib.h>

#include "base/number.h"
#include "stage/keys.h"
#include "stage/shared_duplicates.h"
#include "stage/split/assignments.h"
#include "stage/split/repeats.h"
#include "stream/lineage.h"
#include "stream/rounds/shared_pass.h"
#include "value/twins.h"

typedef struct {
    fl_split_input given;
    fl_partition *out;
    fl_split_request request;
    fl_size sizes[FL_MAX_SPLITS];
    fl_selection train_rows;
    fl_categories *times, *repeats;
    fl_place *kept_splits, *kept_folds;
    double similarity;
    fl_arena scratch;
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
    const fl_split_config *config = d->given.config;
    const char *const usual[][2] = {{"train", config->train_size},
                                    {"validation", config->validation_size},
                                    {"test", config->test_size}};
    const char *typed;
    for (size_t i = 0; i < FL_COUNT(usual); i++)
        if (((typed = usual[i][1]) || i == 0) && !add_size(d, fl_cstr(usual[i][0]), typed, err))
            return false;
    for (size_t i = 0; i < config->size.count; i++) {
        const char *equals = strchr(typed = config->size.items[i].value, '=');
        if (!equals)
            return fl_fail(err, FL_BAD_USAGE, "--size takes NAME=SIZE, such as dev=0.1, not `%s`",
                           typed);
        if (!add_size(d, (fl_str){typed, (size_t)(equals - typed)}, equals + 1, err))
            return false;
    }
    if ((typed = config->train_rows)) {
        fl_selection listed;
        if (d->request.split_count > 1 || d->sizes[0].typed)
            return fl_fail(err, FL_BAD_USAGE,
                           "--train-rows says what sizes would; give one or the other");
        if (!(typed = fl_row_list_text(typed, &d->scratch, err)) ||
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

static void replace_categories(fl_categories **column, fl_categories *new)
{
    fl_categories_unref(*column);
    *column = new;
}

static fl_categories *read_categories(dividing *d, const char *names, bool all_values,
                                      fl_error *err)
{
    fl_categories *column = fl_read_categories(d->given.rows, names, all_values, d->given.job, err);
    if (column)
        fl_warn_of_twins(d->given.job, fl_cstr(names), column->values.items, column->values.count);
    return column;
}

/* Fields are read one by one only if each is cut into quantiles. */
static fl_field_list strata_columns(dividing *d, const char *names)
{
    if (d->given.config->quantiles)
        return fl_field_list_of(fl_stream_schema(d->given.rows), names, &d->scratch);
    fl_str *whole = FL_ARENA_NEW(&d->scratch, fl_str);
    *whole = fl_cstr(names);
    return (fl_field_list){whole, 1};
}

static bool read_strata(dividing *d, const char *names, fl_error *err)
{
    enum { MOST_QUANTILES = 100000 };
    uint32_t bins = (uint32_t)FL_MIN(d->given.config->quantiles, MOST_QUANTILES),
             least = (uint32_t)FL_MIN(d->given.config->pool_rare, UINT32_MAX);
    if (bins < d->given.config->quantiles)
        fl_job_warn(d->given.job, "--quantiles makes at most %s ranges", fl_grouped(bins).text);
    fl_categories **strata = &d->out->strata;
    fl_field_list fields = strata_columns(d, names);
    for (size_t i = 0; i < fields.count; i++) {
        fl_categories *column = read_categories(d, fl_arena_str(&d->scratch, fields.paths[i]).ptr,
                                                bins || d->request.like, err);
        if (!column)
            return false;
        if (bins)
            replace_categories(&column, fl_categories_quantiles(column, bins));
        replace_categories(strata, *strata ? fl_categories_pair(*strata, column)
                                           : fl_categories_ref(column));
        fl_categories_unref(column);
    }
    if (least)
        replace_categories(strata, fl_categories_pool(*strata, least));
    d->request.allow_rare = least > 0;
    return true;
}

static bool read_times(dividing *d, const char *name, fl_error *err)
{
    fl_categories *column = fl_read_categories(d->given.rows, name, true, d->given.job, err);
    uint32_t row = 0;
    if (!column)
        return false;
    d->times =
        fl_categories_times(column, fl_date_order_named(d->given.config->date_order), &row, err);
    fl_categories_unref(column);
    return d->times || fl_context(err, "--time %s: row %" PRIu32, name, row);
}

static uint32_t *link_duplicates(dividing *d, const char *fields, uint32_t *rows, fl_error *err)
{
    if (fl_stream_rounds(d->given.rows))
        return fl_share_links(
            &(fl_shared_search){d->given.rows, fields, d->similarity, d->given.job}, rows, err);
    fl_text_index *index = fl_read_texts(d->given.rows, fields, d->given.job, err);
    if (!index)
        return NULL;
    uint32_t *links = fl_link_duplicates(index, d->similarity, d->given.job, err);
    *rows = fl_text_index_rows(index);
    fl_text_index_unref(index);
    return links;
}

static bool group_duplicates(dividing *d, const char *fields, fl_error *err)
{
    uint32_t rows, *links = link_duplicates(d, fields, &rows, err);
    if (!links)
        return false;
    replace_categories(&d->out->groups, fl_categories_link(d->out->groups, links, rows, rows));
    free(links);
    return true;
}

/* A join's copies are left to --group if a library's indices are asked for, or if --explode has
 * made rows of one source row that are no copies. */
static bool leaves_copies_to_user(const dividing *d)
{
    return !fl_stream_mixture(d->given.rows) &&
           (d->request.like != FL_LIKE_OURS || fl_stream_has_stage(d->given.rows, "explode"));
}

/* Where times or a list say where each row goes, the repeats are only looked at afterwards. */
static bool group_repeats(dividing *d, fl_error *err)
{
    if (!fl_read_repeats(d->given.rows, d->given.job, &d->repeats, err))
        return false;
    const fl_categories *repeats = d->repeats;
    if (!repeats || leaves_copies_to_user(d) || d->given.config->time ||
        (d->given.config->train_rows && !d->given.config->folds.is_set))
        return true;
    replace_categories(&d->out->groups,
                       fl_categories_link(d->out->groups, repeats->ids.items, repeats->distinct,
                                          (uint32_t)repeats->ids.count));
    if (d->request.like != FL_LIKE_OURS)
        fl_job_warn(d->given.job,
                    "the mixture has several rows from one source row, and the split keeps those "
                    "together, so it is not --like %s",
                    d->given.config->like);
    d->request.like = FL_LIKE_OURS;
    return true;
}

/* True also if a round is due for it. */
static bool ask_for_keys(dividing *d, const char *names, bool all_values, fl_error *err)
{
    fl_categories *column = fl_read_categories(d->given.rows, names, all_values, d->given.job, err);
    bool ok = column || fl_rounds_have_stopped(fl_stream_rounds(d->given.rows), d->given.job, err);
    fl_categories_unref(column);
    return ok;
}

/* The rows of the source's own held-out splits come after ours in the index. */
static fl_text_index *index_with_others(dividing *d, const char *fields, fl_error *err)
{
    if (d->given.other_count == 0)
        return fl_read_texts(d->given.rows, fields, d->given.job, err);
    fl_text_index *index = fl_text_index_new();
    bool ok = fl_add_texts(d->given.rows, fields, index, d->given.job, err);
    for (size_t i = 0; ok && i < d->given.other_count; i++)
        ok = fl_add_texts(d->given.others[i], fields, index, d->given.job, err);
    if (!ok)
        fl_text_index_unref(index);
    return ok ? index : NULL;
}

/* One round can make all these passes, and none is joined until the last is made. */
static bool ask_for_passes(dividing *d, const fl_rounds *rounds, fl_error *err)
{
    const fl_split_config *config = d->given.config;
    fl_job *job = d->given.job;
    fl_shared_search search = {d->given.rows, config->group_duplicates, d->similarity, job};
    bool ok = !search.fields || fl_ask_for_links(&search, err) ||
              fl_rounds_have_stopped(rounds, job, err);
    fl_field_list strata =
        config->stratify ? strata_columns(d, config->stratify) : (fl_field_list){0};
    for (size_t i = 0; ok && i < strata.count; i++)
        ok = ask_for_keys(d, fl_arena_str(&d->scratch, strata.paths[i]).ptr,
                          config->quantiles || d->request.like, err);
    ok = ok && (!config->group || ask_for_keys(d, config->group, d->request.like, err)) &&
         (!config->time || ask_for_keys(d, config->time, true, err));
    if (ok && config->drop_leaks && rounds->is_waiting) {
        fl_text_index_unref(index_with_others(d, config->drop_leaks, err));
        ok = fl_rounds_have_stopped(rounds, job, err);
    }
    return ok && fl_rounds_may_join(rounds, err);
}

static bool read_fields(dividing *d, fl_error *err)
{
    const fl_split_config *config = d->given.config;
    const char *strata = config->stratify, *groups = config->group, *time = config->time,
               *texts = config->group_duplicates;
    if (time && (groups || texts))
        return fl_fail(err, FL_BAD_USAGE,
                       "--time holds out the latest rows, which would part what --%s keeps "
                       "together; leave out one of them%s",
                       groups ? "group" : "group-duplicates",
                       groups ? "" : ", or use --drop-leaks");
    if (time && strata)
        fl_job_warn(d->given.job,
                    "--time holds out the latest rows, so --stratify only shows the shares");
    const fl_rounds *rounds = fl_stream_rounds(d->given.rows);
    bool ok = (!rounds || ask_for_passes(d, rounds, err)) &&
              (!strata || read_strata(d, strata, err)) &&
              (!groups || (d->out->groups = read_categories(d, groups, d->request.like, err))) &&
              (!time || read_times(d, time, err)) && (!texts || group_duplicates(d, texts, err)) &&
              group_repeats(d, err);
    d->request.strata = d->out->strata;
    d->request.groups = d->out->groups;
    d->request.times = d->times;
    d->request.strata_name = strata;
    d->request.groups_name = groups ? groups : texts ? texts : "the source row";
    return ok;
}

static bool drop_leaks(dividing *d, const char *fields, fl_error *err)
{
    if (d->request.split_count == 1 && d->given.other_count == 0)
        return fl_fail(err, FL_BAD_USAGE,
                       "--drop-leaks needs a held-out split, such as --test-size 0.2; for folds "
                       "use --group-duplicates");
    fl_text_index *index = index_with_others(d, fields, err);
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
        fl_find_matches(index, &train, &held_out, false, d->similarity, d->given.job, err);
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

static bool check_row_count(uint64_t rows, fl_error *err)
{
    return rows <= FL_SPLIT_MAX_ROWS || fl_fail_too_many_rows(err);
}

/* A file that states its rows can be refused before any is read. */
static bool check_stated_rows(const fl_split_input *given, fl_error *err)
{
    fl_source *source = fl_stream_source(given->rows);
    bool complete;
    fl_stream_known_rows(fl_stream_before_operators(given->rows), &complete);
    return complete || !source || !fl_source_stores_types(source) ||
           (fl_source_index(source, given->job, err) &&
            check_row_count(fl_stream_known_rows(given->rows, &complete), err));
}

static void warn_of_parted_groups(const dividing *d)
{
    const fl_categories *groups = d->out->groups;
    fl_place *homes = fl_calloc(groups->distinct, sizeof *homes); /* by group: its split plus 1 */
    fl_selection parted = fl_selection_none(groups->distinct);
    for (uint32_t row = 0; row < d->out->rows; row++) {
        uint32_t group = groups->ids.items[row];
        if (d->kept_splits[row] == FL_UNPLACED)
            continue;
        if (homes[group] && homes[group] != d->kept_splits[row] + 1)
            fl_selection_add(&parted, group);
        homes[group] = (fl_place)(d->kept_splits[row] + 1);
    }
    if (parted.count > 0)
        fl_job_warn(d->given.job,
                    "the rows that --keep keeps part %s group%s of `%s` between splits; leave out "
                    "--keep to divide anew",
                    fl_grouped(parted.count).text, fl_plural(parted.count), d->request.groups_name);
    fl_selection_free(&parted);
    free(homes);
}

/* The rows that have another place than the first placed row of their source row. */
static uint64_t count_parted(const dividing *d, const fl_place *places)
{
    fl_place *homes = fl_calloc(d->repeats->distinct, sizeof *homes); /* its place plus 1 */
    uint64_t parted = 0;
    for (uint32_t row = 0; row < d->out->rows; row++) {
        fl_place *home = &homes[d->repeats->ids.items[row]], place = places[row];
        parted += place != FL_NOWHERE && *home && *home != place + 1;
        *home = *home || place == FL_NOWHERE ? *home : (fl_place)(place + 1);
    }
    free(homes);
    return parted;
}

static void warn_of_parted_repeats(const dividing *d)
{
    const fl_split_config *config = d->given.config;
    bool is_given = config->time || config->train_rows;
    if (!is_given && (config->group || !leaves_copies_to_user(d)))
        return;
    uint64_t parted = count_parted(d, d->out->places.splits);
    if (parted == 0 && !is_given && d->out->folds > 0)
        parted = count_parted(d, d->out->places.folds);
    if (parted > 0 && is_given)
        fl_job_warn(d->given.job,
                    "--%s parts %s row%s of the %s from another of the same source row",
                    config->time ? "time" : "train-rows", fl_grouped(parted).text,
                    fl_plural(parted), fl_stream_mixture(d->given.rows) ? "mixture" : "join");
    else if (parted > 0)
        fl_job_warn(d->given.job,
                    "--join has copied rows for several matches, and the split parts %s row%s from "
                    "another of the same source row; --group FIELD keeps them together",
                    fl_grouped(parted).text, fl_plural(parted));
}

static bool assign(dividing *d, fl_error *err)
{
    const fl_split_config *config = d->given.config;
    fl_partition *out = d->out;
    if (config->keep && !config->key)
        return fl_fail(err, FL_BAD_USAGE, "--keep needs --key, the field that tells rows apart");
    if (config->key && !fl_keys_read(d->given.rows, config->keep, out, d->given.job,
                                     &d->kept_splits, &d->kept_folds, err))
        return false;
    d->request.kept_splits = d->kept_splits;
    d->request.kept_folds = d->kept_folds;
    if (!fl_assign(&d->request, d->given.job, &out->places, err))
        return false;
    uint64_t unplaced = 0;
    for (uint32_t row = 0; row < out->rows; row++) {
        unplaced += out->places.splits[row] == FL_NOWHERE;
        out->growth.moved += d->kept_splits && d->kept_splits[row] != FL_UNPLACED &&
                             d->kept_splits[row] != out->places.splits[row];
    }
    fl_count_rows(&out->counts, FL_LEFT_OUT, "the sizes leave them in no split", unplaced);
    if (d->kept_splits && out->groups)
        warn_of_parted_groups(d);
    if (d->repeats)
        warn_of_parted_repeats(d);
    return true;
}

static const char *kept_text(const char *text, fl_partition *partition)
{
    return text ? fl_arena_str(&partition->arena, fl_cstr(text)).ptr : NULL;
}

static bool divide(dividing *d, fl_error *err)
{
    const fl_split_config *config = d->given.config;
    fl_partition *out = d->out;
    uint64_t rows, folds = config->folds.value;
    if (config->folds.is_set && (folds < 2 || folds > FL_MAX_FOLDS))
        return fl_fail(err, FL_BAD_INPUT, "--folds takes 2 to %d folds, not %" PRIu64, FL_MAX_FOLDS,
                       folds);
    if (!fl_parse_similarity(config->similarity, &d->similarity, err) ||
        !check_stated_rows(&d->given, err) || !read_fields(d, err) ||
        !fl_stream_count(d->given.rows, d->given.job, &rows, err) || !check_row_count(rows, err))
        return false;
    d->request.rows = out->rows = (uint32_t)rows;
    d->request.folds = out->folds = (uint32_t)folds;
    if (!read_sizes(d, err))
        return false;
    for (; out->split_count < d->request.split_count; out->split_count++)
        out->names[out->split_count] = d->sizes[out->split_count].name;
    out->key_fields = kept_text(config->key, out);
    out->strata_fields = kept_text(config->stratify, out);
    out->has_growth = config->keep;
    out->is_in_time = config->time;
    return assign(d, err) && (!config->drop_leaks || drop_leaks(d, config->drop_leaks, err));
}

fl_partition *fl_divide(const fl_split_input *input, fl_error *err)
{
    dividing d = {*input, .out = FL_NEW(fl_partition)};
    d.request = (fl_split_request){.sizes = d.sizes,
                                   .seed = input->seed,
                                   .shuffle = !input->config->no_shuffle,
                                   .like = fl_like_named(input->config->like)};
    bool ok = divide(&d, err);
    fl_selection_free(&d.train_rows);
    fl_categories_unref(d.times);
    fl_categories_unref(d.repeats);
    free(d.kept_splits);
    free(d.kept_folds);
    fl_arena_free(&d.scratch);
    (ok ? fl_partition_finish : fl_partition_free)(d.out);
    return ok ? d.out : NULL;
}
