#include "stage/split/assignments.h"

#include "base/number.h"
#include "base/tables/key_set.h"
#include "io/file.h"
#include "recipe/export_files.h"
#include "stage/keys.h"
#include "value/json.h"

static bool has_null(const fl_value *key)
{
    for (size_t i = 0; key->kind == FL_LIST && i < key->len; i++)
        if (key->items[i].kind == FL_NULL)
            return true;
    return key->kind == FL_NULL;
}

static bool check_keys(const fl_categories *keys, const char *name, fl_arena *arena, fl_error *err)
{
    for (uint32_t row = 0; row < keys->ids.count; row++) {
        uint32_t id = keys->ids.items[row];
        if (has_null(&keys->values.items[id]))
            return fl_fail(err, FL_BAD_INPUT,
                           "--key %s: row %" PRIu32
                           " has no key; choose a field that every row has",
                           name, row);
        if (id != row)
            return fl_fail(
                err, FL_BAD_INPUT,
                "--key %s: rows %" PRIu32 " and %" PRIu32
                " both have the key `%s` (%s rows have %s keys); name more fields, or add --dedupe",
                name, id, row, fl_categories_label(keys, id, arena),
                fl_grouped(keys->ids.count).text, fl_grouped(keys->distinct).text);
    }
    return true;
}

/* A column of ids turns from numbers to text when one id with a letter is added, so keys are
 * compared as they are printed. */
static void print_key(const fl_value *key, fl_buf *out)
{
    for (size_t i = 0; i < (key->kind == FL_LIST ? key->len : 1); i++) {
        fl_value_print(key->kind == FL_LIST ? &key->items[i] : key, out);
        fl_buf_char(out, '\0');
    }
}

static fl_key key_as_printed(const fl_value *key, fl_buf *scratch)
{
    scratch->len = 0;
    print_key(key, scratch);
    return fl_key_of(fl_buf_view(scratch));
}

typedef struct {
    fl_partition *partition;
    fl_place *splits, *folds;
    fl_key_set keys; /* numbered as the rows are */
    fl_buf scratch;
} keeping;

static bool keep_row(keeping *keep, const fl_value *record, fl_error *err)
{
    const fl_value *key = fl_map_get(record, FL_STR("key")),
                   *split = fl_map_get(record, FL_STR("split")),
                   *fold = fl_map_get(record, FL_STR("fold"));
    if (!key || !split)
        return fl_fail(err, FL_BAD_INPUT, "it has no `key` and `split`");
    size_t row = fl_key_set_find(&keep->keys, key_as_printed(key, &keep->scratch)), place = 0;
    keep->partition->growth.removed += row == FL_NONE;
    if (row == FL_NONE || split->kind != FL_TEXT)
        return true;
    while (place < keep->partition->split_count &&
           !fl_str_is(fl_value_str(split), keep->partition->names[place]))
        place++;
    if (place == keep->partition->split_count)
        return fl_fail(
            err, FL_BAD_INPUT,
            "the earlier export has a split `%.*s`, and this one does not; ask for the same splits",
            FL_STR_ARG(fl_value_str(split)));
    bool has_fold = fold && fold->kind == FL_INT && keep->partition->folds > 0;
    if (has_fold && fold->natural >= keep->partition->folds)
        return fl_fail(err, FL_BAD_INPUT,
                       "the earlier export has more than these %" PRIu32 " folds; ask for as many",
                       keep->partition->folds);
    keep->partition->growth.kept += keep->splits[row] == FL_UNPLACED;
    keep->splits[row] = (fl_place)place;
    keep->folds[row] = has_fold ? (fl_place)fold->natural : FL_UNPLACED;
    return true;
}

static bool read_earlier(keeping *keep, const char *path, fl_job *job, fl_error *err)
{
    fl_read_options options = {0};
    fl_source *source = fl_source_open(&path, 1, &options, NULL, job, err);
    if (!source)
        return fl_advise(err, "--keep takes a folder that was written with --key");
    fl_cursor *cursor = fl_cursor_open(source, FL_ALL_FIELDS);
    fl_arena arena = {0};
    fl_row row;
    bool ok, found;
    for (uint64_t i = 0;
         (ok = fl_job_check(job, err) && fl_cursor_read(cursor, i, &arena, &row, &found, err)) &&
         found;
         i++, fl_arena_reset(&arena))
        if (!(ok = keep_row(keep, &row.value, err) ||
                   fl_context(err, "%s: line %" PRIu64, path, row.line)))
            break;
    fl_arena_free(&arena);
    fl_cursor_close(cursor);
    fl_source_close(source);
    return ok;
}

static bool keep_places(keeping *keep, const fl_categories *keys, const char *folder, fl_job *job,
                        fl_error *err)
{
    fl_partition *partition = keep->partition;
    const char *name = partition->key_fields;
    for (uint32_t row = 0; row < partition->rows; row++) {
        keep->splits[row] = keep->folds[row] = FL_UNPLACED;
        if (fl_key_set_add(&keep->keys, key_as_printed(&keys->values.items[row], &keep->scratch)) !=
            row)
            return fl_fail(err, FL_BAD_INPUT,
                           "--key %s: row %" PRIu32 " repeats an earlier key in another type", name,
                           row);
    }
    char *path = fl_path_join(folder, FL_ASSIGNMENTS_FILE);
    bool ok = fl_manifest_check_version(folder, err) && read_earlier(keep, path, job, err);
    free(path);
    partition->growth.added = partition->rows - partition->growth.kept;
    return ok && (partition->growth.kept > 0 ||
                  fl_fail(err, FL_BAD_INPUT,
                          "no row's `%s` is a key that %s recorded; name the same field as then",
                          name, folder));
}

bool fl_keys_read(fl_stream *rows, const char *folder, fl_partition *partition, fl_job *job,
                  fl_place **splits, fl_place **folds, fl_error *err)
{
    fl_categories *keys = fl_read_categories(rows, partition->key_fields, true, job, err);
    fl_arena arena = {0};
    bool ok = keys && check_keys(keys, partition->key_fields, &arena, err);
    if (ok && folder) {
        keeping keep = {partition, *splits = fl_calloc(partition->rows, sizeof(fl_place)),
                        .folds = *folds = fl_calloc(partition->rows, sizeof(fl_place))};
        ok = keep_places(&keep, keys, folder, job, err);
        fl_key_set_free(&keep.keys);
        fl_buf_free(&keep.scratch);
    }
    fl_arena_free(&arena);
    fl_categories_unref(keys);
    return ok;
}

/* Ends a line that has its first member, and writes it. */
static bool write_place(const fl_partition *partition, uint64_t row, bool with_split, fl_buf *line,
                        fl_output *output, fl_error *err)
{
    fl_place split = partition->places.splits[row], fold = partition->folds && split == FL_TRAIN
                                                               ? partition->places.folds[row]
                                                               : FL_NOWHERE;
    if (with_split)
        fl_buf_printf(line, split == FL_NOWHERE ? ",\"split\":null%s" : ",\"split\":\"%s\"",
                      split == FL_NOWHERE ? "" : partition->names[split]);
    if (partition->folds)
        fl_buf_printf(line, fold == FL_NOWHERE ? ",\"fold\":null" : ",\"fold\":%d", fold);
    fl_buf_text(line, "}\n");
    bool ok = fl_output_write(output, fl_buf_view(line), err);
    line->len = 0;
    return ok;
}

bool fl_keys_write(fl_stream *rows, const fl_partition *partition, fl_output *output, fl_job *job,
                   fl_error *err)
{
    fl_categories *keys = fl_read_categories(rows, partition->key_fields, true, job, err);
    fl_buf line = {0};
    bool ok =
        keys && (keys->values.count == partition->rows ||
                 fl_fail(err, FL_BAD_INPUT, "the keys have changed since the rows were divided"));
    for (uint32_t row = 0; ok && row < partition->rows; row++) {
        fl_buf_text(&line, "{\"key\":");
        fl_json_write(&keys->values.items[row], &line);
        ok = write_place(partition, row, true, &line, output, err);
    }
    fl_buf_free(&line);
    fl_categories_unref(keys);
    return ok;
}

static int compare_in_source(const void *a, const void *b, void *source_numbers)
{
    uint64_t first = *(const uint64_t *)a, second = *(const uint64_t *)b;
    uint64_t x = ((const uint64_t *)source_numbers)[first],
             y = ((const uint64_t *)source_numbers)[second];
    return x != y ? (x > y) - (x < y) : (first > second) - (first < second);
}

/* Takes over the selection. */
static fl_selection in_source_order(fl_selection rows, const uint64_t *source_numbers)
{
    uint64_t *order = fl_calloc(rows.count, sizeof *order), count = 0, total = rows.total;
    bool ascends = true;
    for (uint64_t state = 0, row; fl_selection_next(&rows, &state, &row); order[count++] = row)
        ascends &= count == 0 || source_numbers[order[count - 1]] <= source_numbers[row];
    if (!ascends)
        qsort_r(order, count, sizeof *order, compare_in_source, (void *)source_numbers);
    fl_selection_free(&rows);
    return fl_selection_ordered(total, order, count);
}

bool fl_assignments_write(const fl_partition *partition, const uint64_t *source_numbers,
                          const bool *wanted_splits, fl_output *output, fl_error *err)
{
    fl_buf line = {0};
    bool ok = true, is_folds_alone = partition->split_count == 1 && partition->folds;
    for (size_t split = 0; ok && split < partition->split_count; split++) {
        if (!wanted_splits[split])
            continue;
        fl_selection rows = fl_partition_rows(partition, split);
        rows = is_folds_alone ? in_source_order(rows, source_numbers) : rows;
        for (uint64_t state = 0, row; ok && fl_selection_next(&rows, &state, &row);) {
            fl_buf_printf(&line, "{\"row\":%" PRIu64, source_numbers[row]);
            ok = write_place(partition, row, !is_folds_alone, &line, output, err);
        }
        fl_selection_free(&rows);
    }
    fl_buf_free(&line);
    return ok;
}
