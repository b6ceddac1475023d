#include "stage/model/evaluation/shots.h"

#include <math.h>
#include <stdlib.h>

#include "base/number.h"
#include "dataset/folder/split_names.h"
#include "stage/model/evaluation/draws.h"
#include "stage/model/evaluation/loaded_rows.h"
#include "stage/releasing.h"
#include "value/compare.h"

#define MOST_DRAWS ((uint64_t)1 << 28)

typedef struct {
    fl_row_id id;
    uint64_t position;
} asked_row;

struct fl_draws {
    FL_VEC(asked_row) rows; /* sorted; none if every row has the same shots */
    uint32_t *places;       /* in the pool: so many for each position */
    uint32_t pool;
    uint64_t count;
};

struct fl_drawn_rows {
    FL_VEC(uint32_t) places; /* rising */
    FL_VEC(fl_task_shot) rows;
    fl_arena arena;
};

typedef struct {
    fl_binding *binding;
    const fl_eval_task *task;
    fl_stream *pool; /* NULL for the task's samples */
    const fl_schema *schema, *pool_schema;
    uint64_t count, seed;
    bool keeps_out;
    fl_key key; /* of the pool */
    const fl_draws *draws;
} shooting;

static bool holds_nan(const fl_value *value)
{
    for (size_t i = 0; (value->kind == FL_LIST || value->kind == FL_MAP) && i < value->len; i++)
        if (holds_nan(value->kind == FL_LIST ? &value->items[i] : &value->members[i].value))
            return true;
    return value->kind == FL_DOUBLE && isnan(value->real);
}

/* In Python a row with a NaN equals no other, not even its own copy in the pool. */
static fl_key key_of(const fl_value *row, bool is_asked)
{
    fl_buf bytes = {0};
    fl_value_key(row, &bytes);
    fl_key key = fl_key_add_number(fl_key_of(fl_buf_view(&bytes)), is_asked && holds_nan(row));
    fl_buf_free(&bytes);
    return key;
}

typedef struct {
    const fl_schema *schema; /* NULL if no keys are wanted */
    fl_draws *asked;         /* gains the rows; NULL for the pool */
    FL_VEC(fl_key) keys;
} listing;

static bool add_identity(void *context, const fl_row *row, fl_arena *arena, fl_buf *out,
                         fl_error *err)
{
    (void)err;
    const listing *list = context;
    fl_put_word(out, row->number);
    fl_put_word(out, row->item);
    if (list->schema) {
        fl_value loaded = fl_as_loaded(&row->value, list->schema, arena);
        fl_key key = key_of(&loaded, list->asked);
        fl_put_word(out, key.low);
        fl_put_word(out, key.high);
    }
    return true;
}

static bool take_identities(void *context, fl_str bytes, fl_error *err)
{
    (void)err;
    listing *list = context;
    while (bytes.len > 0) {
        uint64_t words[4];
        for (size_t i = 0; i < (list->schema ? 4 : 2); i++)
            words[i] = fl_take_word(&bytes);
        if (list->asked)
            FL_PUSH(list->asked->rows, (asked_row){{words[0], words[1]}, list->asked->rows.count});
        if (list->schema)
            FL_PUSH(list->keys, (fl_key){words[2], words[3]});
    }
    return true;
}

static bool list_rows(fl_stream *rows, listing *list, fl_job *job, fl_error *err)
{
    fl_byte_pass pass = {
        "drawing shots", {.all = list->schema}, list, add_identity, take_identities};
    return fl_byte_pass_run(rows, &pass, job, err);
}

static bool list_pool(const shooting *s, listing *list, uint64_t *size, fl_error *err)
{
    fl_job *job = s->binding->job;
    const fl_value *samples = s->task->samples;
    FL_RESERVE(list->keys, 1);
    if (s->pool && !s->keeps_out)
        return s->task->takes_first ? fl_stream_count_up_to(s->pool, s->count, job, size, err)
                                    : fl_stream_count(s->pool, job, size, err);
    for (size_t i = 0; !s->pool && i < samples->len; i++)
        FL_PUSH(list->keys, key_of(&samples->items[i], false));
    bool ok = !s->pool || list_rows(s->pool, list, job, err);
    *size = list->keys.count;
    return ok;
}

static int compare_asked(const void *first, const void *second)
{
    const asked_row *a = first, *b = second;
    int order = fl_compare_row_ids(&a->id, &b->id);
    return order ? order : (a->position > b->position) - (a->position < b->position);
}

static void free_draws(void *value)
{
    fl_draws *draws = value;
    free(draws->rows.items);
    free(draws->places);
    free(draws);
}

static size_t place_count(const fl_draws *draws, uint64_t count)
{
    return FL_MAX(draws->rows.count, 1) * count;
}

static void *make_draws(void *context, fl_error *err)
{
    const shooting *s = context;
    fl_draws *draws = FL_NEW(fl_draws);
    listing pool = {.schema = s->pool_schema},
            asked = {s->keeps_out ? s->schema : NULL, .asked = draws};
    bool is_shared = s->task->takes_first && !s->keeps_out;
    uint64_t size = 0;
    bool ok = list_pool(s, &pool, &size, err) &&
              (is_shared || list_rows(s->binding->input, &asked, s->binding->job, err));
    size_t room = place_count(draws, FL_MIN(s->count, size));
    if (ok && (size >= UINT32_MAX || s->count > MOST_DRAWS || room > MOST_DRAWS))
        ok = fl_fail(err, FL_BAD_INPUT,
                     "more shots in all than the limit of %s; choose fewer rows with --head",
                     fl_grouped(MOST_DRAWS).text);
    if (ok) {
        draws->pool = (uint32_t)size;
        draws->places = fl_calloc(room, sizeof *draws->places);
        fl_drawing drawing = {
            (uint32_t)s->count,   draws->pool, is_shared ? 1 : draws->rows.count,
            s->task->takes_first, s->seed,     s->keeps_out ? pool.keys.items : NULL,
            asked.keys.items};
        ok = fl_draw_shots(&drawing, draws->places, err);
    }
    if (draws->rows.count > 0)
        qsort(draws->rows.items, draws->rows.count, sizeof(asked_row), compare_asked);
    draws->count = s->count;
    free(pool.keys.items);
    free(asked.keys.items);
    if (!ok)
        free_draws(draws);
    return ok ? draws : NULL;
}

static bool save_draws(void *value, fl_buf *out)
{
    const fl_draws *draws = value;
    fl_buf_varint(out, draws->pool);
    fl_buf_varint(out, draws->rows.count);
    for (size_t i = 0; i < draws->rows.count; i++) {
        fl_buf_varint(out, draws->rows.items[i].id.number);
        fl_buf_varint(out, draws->rows.items[i].id.item);
        fl_buf_varint(out, draws->rows.items[i].position);
    }
    for (size_t i = 0; i < place_count(draws, draws->count); i++)
        fl_buf_varint(out, draws->places[i]);
    return true;
}

static void *load_draws(void *context, fl_loader *from, fl_error *err)
{
    (void)err;
    const shooting *s = context;
    fl_draws *draws = FL_NEW(fl_draws);
    draws->count = s->count;
    draws->pool = (uint32_t)fl_load_number(from, s->pool ? UINT32_MAX : s->task->samples->len);
    for (size_t i = 0, rows = fl_load_count(from); i < rows; i++) {
        asked_row row = {.id.number = fl_load_number(from, UINT64_MAX)};
        row.id.item = fl_load_number(from, UINT64_MAX);
        row.position = fl_load_number(from, rows - 1);
        FL_PUSH(draws->rows, row);
    }
    size_t count = fl_load_require(from, s->count <= draws->pool &&
                                             place_count(draws, s->count) <= from->rest.len)
                       ? place_count(draws, s->count)
                       : 0;
    draws->places = fl_calloc(count, sizeof *draws->places);
    for (size_t i = 0; i < count; i++)
        draws->places[i] = (uint32_t)fl_load_number(from, draws->pool - 1);
    return draws;
}

typedef struct {
    const fl_schema *schema;
    fl_drawn_rows *drawn;
} fetching;

static bool add_drawn(void *context, const fl_row *row, fl_arena *arena, fl_buf *out, fl_error *err)
{
    (void)err;
    fl_put_word(out, row->number);
    fl_put_value(out, fl_as_loaded(&row->value, ((const fetching *)context)->schema, arena));
    return true;
}

static bool take_drawn(void *context, fl_str bytes, fl_error *err)
{
    (void)err;
    fl_drawn_rows *drawn = ((fetching *)context)->drawn;
    for (bytes = fl_arena_str(&drawn->arena, bytes); bytes.len > 0;) {
        uint64_t number = fl_take_word(&bytes);
        FL_PUSH(drawn->rows, (fl_task_shot){fl_take_value(&bytes, &drawn->arena), number});
    }
    return true;
}

static void free_drawn(void *value)
{
    fl_drawn_rows *drawn = value;
    free(drawn->places.items);
    free(drawn->rows.items);
    fl_arena_free(&drawn->arena);
    free(drawn);
}

/* Only the rows that were drawn are held. */
static void *fetch_drawn(void *context, fl_error *err)
{
    const shooting *s = context;
    fl_drawn_rows *drawn = FL_NEW(fl_drawn_rows);
    fl_selection wanted = fl_selection_none(s->draws->pool);
    for (size_t i = 0; i < place_count(s->draws, s->count); i++)
        fl_selection_add(&wanted, s->draws->places[i]);
    for (uint64_t state = 0, place; fl_selection_next(&wanted, &state, &place);)
        FL_PUSH(drawn->places, (uint32_t)place);
    fl_stream *rows = fl_stream_among(s->pool, &wanted, s->binding->job, err);
    fl_byte_pass pass = {"reading shots", FL_ALL_FIELDS, &(fetching){s->pool_schema, drawn},
                         add_drawn, take_drawn};
    bool ok = rows && fl_byte_pass_run(rows, &pass, s->binding->job, err) &&
              (drawn->rows.count == drawn->places.count ||
               fl_fail(err, FL_BAD_INPUT, "the rows changed while they were read"));
    fl_stream_unref(rows);
    fl_selection_free(&wanted);
    if (!ok)
        free_drawn(drawn);
    return ok ? drawn : NULL;
}

static bool is_same(const char *a, const char *b)
{
    return a && b ? strcmp(a, b) == 0 : a == b;
}

static bool has_word(fl_str path, fl_str word)
{
    for (size_t at = 0; (at = fl_str_find(path, word, at)) != FL_NONE; at++)
        if ((at == 0 || !fl_is_letter(path.ptr[at - 1])) &&
            (at + word.len == path.len || !fl_is_letter(path.ptr[at + word.len])))
            return true;
    return false;
}

bool fl_find_task_split(const fl_dataset *dataset, const char *name, size_t *split, fl_error *err)
{
    const fl_folder *folder = fl_dataset_folder(dataset);
    const char *usual = fl_split_in_name(fl_cstr(name));
    fl_error other;
    if (fl_dataset_find_split(dataset, name, split, err))
        return true;
    if (!usual || !fl_dataset_find_split(dataset, usual, split, &other))
        return false;
    const fl_names *files = &folder->splits.items[*split].files;
    size_t named = 0;
    for (size_t i = 0; i < files->count; i++)
        named += has_word(fl_cstr(fl_folder_relative(folder, files->items[i])), fl_cstr(name));
    if (named > 0 && named < files->count)
        fl_error_append(err, "its files are part of `%s`, unless a README.md lists the splits",
                        usual);
    return named == files->count;
}

/* Finds the rows of a split by the name that the task or --shots-from has for it. */
static fl_stream *bind_pool(fl_binding *binding, const fl_eval_task *task, const char *name,
                            fl_error *err)
{
    size_t chosen, split;
    fl_dataset *dataset = fl_bind_dataset(binding, &chosen, err);
    if (!dataset)
        return NULL;
    bool is_divided = fl_bind_has_phase(binding, FL_SPLIT),
         is_asked = is_same(name, fl_asked_split(task));
    if (is_divided && is_same(name, "train"))
        return fl_bind_train(binding, err);
    bool is_file = fl_is_one_file(dataset),
         is_found = name && !is_file && fl_find_task_split(dataset, name, &split, err);
    if (is_found || (is_asked && (is_file || !name) && !is_divided))
        return fl_bind_whole_split(binding, is_found ? split : chosen, err);
    if (is_divided && is_asked)
        return binding->input;
    if (is_file)
        fl_error_set(err, FL_BAD_INPUT,
                     "a single file stands for the split that is asked about; give the dataset's "
                     "folder, or draw from this file with --shots-from %s",
                     fl_asked_split(task) ? fl_asked_split(task) : "train");
    else
        fl_error_append(err, "choose one with --shots-from");
    return NULL;
}

/* The split that --shots-from or the task names for shots. A file's own name for itself is train.
 */
static const char *named_split(const fl_template_config *config, fl_binding *binding,
                               const fl_eval_task *task)
{
    size_t chosen;
    fl_error told_later;
    const fl_dataset *dataset = fl_bind_dataset(binding, &chosen, &told_later);
    if (is_same(config->shots_from, "train") && dataset && fl_is_one_file(dataset) &&
        !fl_bind_has_phase(binding, FL_SPLIT))
        return fl_asked_split(task);
    return config->shots_from ? config->shots_from : task->fewshot_split;
}

static bool find_pool(const fl_template_config *config, shooting *s, fl_task_shots *out,
                      fl_error *err)
{
    const fl_eval_task *task = s->task;
    fl_binding *binding = s->binding;
    const char *name = named_split(config, binding, task);
    s->keeps_out = is_same(name, task->test_split);
    if (!name && !config->shots_from && task->samples) {
        out->pool_name = "the task's samples";
        out->samples = task->samples;
        fl_buf bytes = {0};
        fl_value_key(task->samples, &bytes);
        s->key = fl_key_of(fl_buf_view(&bytes));
        fl_buf_free(&bytes);
        return true;
    }
    if (!name && !config->shots_from)
        name = task->training_split     ? task->training_split
               : task->validation_split ? task->validation_split
                                        : task->test_split;
    out->pool_name = name ? fl_arena_format(binding->arena, "`%s`", name) : "these rows";
    if (!(s->pool = bind_pool(binding, task, name, err)))
        return false;
    fl_bind_own(binding, fl_release_stream, fl_stream_ref(s->pool));
    s->key = fl_stream_key(s->pool);
    out->may_hold_own_row =
        !s->keeps_out && fl_stream_source(s->pool) == fl_stream_source(binding->input);
    return (s->pool_schema = fl_bind_loaded_schema(binding, s->pool, err));
}

static uint64_t count_shots(const fl_template_config *config, fl_binding *binding,
                            const fl_eval_task *task)
{
    const char *why_none = task->type == FL_LOGLIKELIHOOD_ROLLING
                               ? "a loglikelihood_rolling task has no context"
                           : task->sets_shots && task->shots == 0
                               ? "the task has `num_fewshot: 0`, which always stands"
                               : NULL;
    uint64_t count = why_none ? 0 : config->shots.is_set ? config->shots.value : task->shots;
    if (why_none && config->shots.value > 0)
        fl_job_warn(binding->job, "--shots has no effect, since %s", why_none);
    else if (count == 0 && config->shots_from)
        fl_job_warn(binding->job, "--shots-from has no effect without shots");
    return count;
}

bool fl_bind_task_shots(const fl_template_config *config, fl_binding *binding,
                        const fl_eval_task *task, const fl_schema *schema, fl_task_shots *out,
                        fl_error *err)
{
    static const fl_result_type draws_type = {"draws",    4,          free_draws,
                                              save_draws, load_draws, false},
                                drawn_type = {"drawn rows", 2, .free = free_drawn};
    shooting s = {binding, task, .schema = schema, .count = count_shots(config, binding, task),
                  .seed = fl_bind_typed_seed(binding, FL_HARNESS_SEED)};
    *out = (fl_task_shots){.count = s.count};
    if (s.count == 0)
        return true;
    if (find_pool(config, &s, out, err)) {
        /* The templates are no part of it, so an edit on the screens costs no pass. */
        const uint64_t facts[] = {s.count, s.seed, s.keeps_out, task->takes_first,
                                  binding->is_provisional};
        fl_key key = fl_key_add(fl_key_join(s.key, fl_stream_key(binding->input)),
                                (fl_str){(const char *)facts, sizeof facts});
        out->draws = s.draws = fl_bind_result(binding, &draws_type, key, make_draws, &s, err);
        if (s.draws && (!s.pool || (out->drawn = fl_bind_result(binding, &drawn_type, key,
                                                                fetch_drawn, &s, err))))
            return true;
    }
    return err->status != FL_CANCELLED && fl_context(err, "shots from %s", out->pool_name);
}

static int compare_places(const void *first, const void *second)
{
    const uint32_t *a = first, *b = second;
    return (*a > *b) - (*a < *b);
}

/* A row that --rows repeats has the shots of its first turn. */
static uint64_t position_of(const fl_draws *draws, fl_row_id id)
{
    size_t low = 0, high = draws->rows.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (fl_compare_row_ids(&draws->rows.items[middle].id, &id) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low < draws->rows.count ? draws->rows.items[low].position : 0;
}

const fl_task_shot *fl_shots_of_row(const fl_task_shots *shots, const fl_row *row, fl_arena *arena)
{
    if (shots->count == 0)
        return NULL;
    const fl_drawn_rows *drawn = shots->drawn;
    const uint32_t *places =
        shots->draws->places + position_of(shots->draws, fl_id_of(row)) * shots->count;
    fl_task_shot *own = FL_ARENA_ARRAY(arena, fl_task_shot, shots->count);
    for (size_t i = 0; i < shots->count; i++) {
        const uint32_t *found = drawn ? bsearch(&places[i], drawn->places.items,
                                                drawn->places.count, sizeof *places, compare_places)
                                      : NULL;
        own[i] = found ? drawn->rows.items[found - drawn->places.items]
                       : (fl_task_shot){shots->samples->items[places[i]], places[i]};
    }
    return own;
}
