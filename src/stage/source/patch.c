#include "stage/source/patch.h"

#include "base/number.h"
#include "stage/releasing.h"
#include "stage/source/matching.h"

#define IN(member) FL_MEMBER(fl_patch_config, member)

static const fl_option options[] = {
    {"patch", IN(patch), FL_OPTION_PATH, "FILE",
     "Apply a review's edits to the source, before every step", .flags = FL_READS | FL_EDITED},
    {"id", IN(id), FL_OPTION_TEXT, "FIELD",
     "The field that tells rows apart, for diff or a patch (a patch's default: `id`)",
     .needs = "patch"},
    {"skip-stale", IN(skip_stale),
     .help = "Count the patch's lines whose rows are gone or changed, and go on", .needs = "patch"},
};

static void *load_patch(void *path, fl_error *err)
{
    return fl_patch_load(path, err);
}

static void free_patch(void *patch)
{
    fl_patch_free(patch);
}

fl_result *fl_read_patch(const char *path, fl_cache *cache, fl_error *err)
{
    static const fl_result_type type = {"patch", 2, .free = free_patch};
    return fl_cache_get(cache, &type, fl_key_add_text(fl_cache_stamp(cache, path), path),
                        load_patch, (void *)path, err);
}

const char *fl_id_field(const fl_patch_config *config, const fl_patch *patch)
{
    return config->id ? config->id : patch->id_field ? patch->id_field : FL_USUAL_ID;
}

const char *fl_subset_name(const fl_dataset *dataset, const fl_source *source)
{
    const char *sheet = source ? fl_source_sheet(source) : NULL;
    return sheet ? sheet : fl_dataset_config(dataset);
}

static fl_result *find_matches(fl_result *read, const char *id_field, fl_binding *binding,
                               fl_error *err)
{
    const fl_patch *patch = read->value;
    size_t chosen;
    const fl_dataset *dataset = fl_bind_dataset(binding, &chosen, err);
    if (!dataset)
        return NULL;
    if (!fl_dataset_has_files(dataset)) {
        fl_error_set(
            err, FL_BAD_USAGE,
            "a patch edits one source, and not a mixture; give it to that source's recipe");
        return NULL;
    }
    size_t count = fl_dataset_split_count(dataset);
    fl_patched_split *splits = fl_arena_zero(binding->arena, count, sizeof *splits);
    fl_key key = fl_key_add_text(fl_key_of(fl_cstr(patch->sha256.hex)), id_field);
    const fl_source *source = NULL;
    for (size_t i = 0; i < count; i++) {
        splits[i].name = fl_dataset_split_name(dataset, i);
        if (!fl_patch_may_mean(patch, splits[i].name))
            continue;
        if (!(splits[i].rows = fl_bind_source(binding, i, err)))
            return NULL;
        key = fl_key_join(key, fl_stream_source_key(splits[i].rows));
        source = fl_stream_source(splits[i].rows);
    }
    const char *subset = fl_subset_name(dataset, source);
    key = fl_key_add_text(key, subset);
    return fl_cache_get(binding->cache, &fl_matches_result, fl_key_add_number(key, count),
                        fl_make_matches,
                        &(fl_matching){read, id_field, subset, splits, count, binding->job}, err);
}

static bool accept_stale(const fl_patch_config *config, const fl_matches *matches, fl_job *job,
                         fl_error *err)
{
    size_t lines = ((const fl_patch *)matches->patch->value)->lines.count;
    if (matches->of_other_subsets > 0)
        fl_job_warn(job, "%s: passed over the lines of other subsets or sheets: %s of %s",
                    config->patch, fl_grouped(matches->of_other_subsets).text,
                    fl_grouped(lines).text);
    if (matches->stale == 0)
        return true;
    if (config->skip_stale) {
        fl_job_warn(job, "%s: passed over %s stale line%s of %s; the first is %s", config->patch,
                    fl_grouped(matches->stale).text, fl_plural(matches->stale),
                    fl_grouped(lines).text, matches->first_stale);
        return true;
    }
    fl_error_set(err, FL_BAD_INPUT, "%s: %s", config->patch, matches->first_stale);
    if (matches->stale > 1 && matches->stale == lines)
        return fl_advise(err, "none of its %s lines fits, so it may be for another source",
                         fl_grouped(lines).text);
    return matches->stale == 1
               ? fl_advise(err, "mend the line, or pass over it with --skip-stale")
               : fl_advise(err, "mend the %s stale lines, or pass over them with --skip-stale",
                           fl_grouped(matches->stale).text);
}

fl_result *fl_bind_matches(const fl_patch_config *config, fl_binding *binding, fl_error *err)
{
    fl_result *read = fl_read_patch(config->patch, binding->cache, err), *matches = NULL;
    const fl_patch *patch = read ? read->value : NULL;
    if (patch && config->id && patch->id_field && strcmp(config->id, patch->id_field) != 0)
        fl_error_set(err, FL_BAD_INPUT,
                     "%s: line 1: its ids are those of `%s`, not of `%s`; leave --id out",
                     config->patch, patch->id_field, config->id);
    else if (patch)
        matches = find_matches(read, fl_id_field(config, patch), binding, err);
    fl_result_unref(read);
    if (!matches || accept_stale(config, matches->value, binding->job, err))
        return matches;
    fl_result_unref(matches);
    return NULL;
}

typedef struct {
    const char *path;
    fl_edits edits;
    const fl_schema *schema;
} patching;

static bool changes_values(fl_edits edits)
{
    for (size_t i = 0; i < edits.count; i++)
        if (edits.items[i].line->set.len > 0 || edits.items[i].line->remove.len > 0)
            return true;
    return false;
}

static bool apply(const void *state, void *local, const fl_row *row, fl_emitter *out, fl_error *err)
{
    (void)local;
    const patching *step = state;
    fl_edits edits = fl_edits_of_row(step->edits, row->number);
    if (fl_edits_drop(edits)) {
        fl_count_row(out->counts, FL_LEFT_OUT, "--patch", row->number);
        return true;
    }
    if (!changes_values(edits))
        return fl_emit(out, row, err);
    fl_row edited = fl_row_with(row, row->value);
    if (!fl_edits_set(edits, step->schema, &edited.value, out->arena, err) ||
        !fl_edits_remove(edits, &edited.value, out->arena, err))
        return fl_context(err, "%s", step->path);
    fl_count_row(out->counts, FL_NOTED, "--patch changed their values", row->number);
    return fl_emit(out, &edited, err);
}

/* An edit needs the field that its path starts in, whoever reads the row. */
static void read_edited_fields(fl_edits edits, fl_binding *binding)
{
    for (const fl_placed_line *at = edits.items; at < edits.items + edits.count; at++) {
        for (size_t i = 0; i < at->line->set.len + at->line->remove.len; i++) {
            fl_str path = i < at->line->set.len
                              ? at->line->set.members[i].key
                              : fl_value_str(&at->line->remove.items[i - at->line->set.len]),
                   root = fl_edited_field(binding->in, path);
            if (fl_projection_has(&binding->reads, root))
                continue;
            fl_bind_optional(binding, root);
            if (fl_schema_find(binding->in, root) == FL_NONE)
                fl_job_warn(binding->job,
                            "line %" PRIu64
                            " of the patch sets `%.*s`, a field that the source's first rows lack",
                            at->line->number, FL_STR_ARG(root));
        }
    }
}

typedef struct {
    const fl_patch_config *config;
    fl_binding *binding;
    const fl_matches *matches;
} applying;

static void *make_stream(void *context, fl_error *err)
{
    static const fl_map_ops ops = {.map = apply};
    const applying *asked = context;
    fl_binding *binding = asked->binding;
    patching *step = FL_ARENA_NEW(binding->arena, patching);
    *step =
        (patching){asked->config->patch, asked->matches->of_splits[binding->split], binding->in};
    bool changes = changes_values(step->edits), drops = false;
    for (size_t i = 0; i < step->edits.count; i++)
        drops |= step->edits.items[i].line->drop == FL_YES;
    read_edited_fields(step->edits, binding);
    binding->out = fl_edited_schema(step->edits, binding->in, binding->arena);
    /* Not one to one even without drops, since only then are the edited rows counted. */
    binding->traits = changes ? 0 : FL_FILTER_ONLY;
    return (!changes && !drops) || fl_bind_map(binding, &ops, step, err)
               ? fl_stream_ref(binding->input)
               : NULL;
}

/* The stream is cached, since making it looks at every edit and the screens bind at every key. */
static bool bind(const void *own, fl_binding *binding, fl_error *err)
{
    static const fl_result_type type = {"patched stream", 4, .free = fl_release_stream};
    const fl_patch_config *config = own;
    if (FL_SHARED(binding, is_task))
        return fl_fail(
            err, FL_BAD_USAGE,
            "--patch edits a dataset's rows, and --task reads lines; export the task's file first");
    fl_result *held = fl_bind_matches(config, binding, err);
    if (!held)
        return false;
    fl_bind_own(binding, fl_release_result, held);
    applying asked = {config, binding, held->value};
    fl_bind_text(binding, ((const fl_patch *)asked.matches->patch->value)->sha256.hex);
    fl_result *made = fl_cache_get(binding->cache, &type,
                                   fl_key_join(fl_stream_key(binding->input), fl_bind_key(binding)),
                                   make_stream, &asked, err);
    bool ok = made && fl_bind_stream(binding, fl_stream_ref(made->value));
    fl_result_unref(made);
    return ok;
}

static bool is_wanted(const void *config, const fl_shared *shared)
{
    (void)shared;
    return ((const fl_patch_config *)config)->patch;
}

const fl_stage_type fl_patch_stage = {
    .options = {"patch", "Patch", FL_OPTIONS(options, fl_patch_config)},
    .phase = FL_SOURCE,
    .bind = bind,
    .is_wanted = is_wanted,
    .needs_all_rows = true,
};
