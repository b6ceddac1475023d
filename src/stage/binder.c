#include <assert.h>
#include <stdlib.h>

#include "base/utf8.h"
#include "io/file.h"
#include "stage/binder.h"
#include "stage/common.h"
#include "stage/releasing.h"
#include "stream/exact_schema.h"

#define LONGEST_LABEL 80

typedef struct {
    fl_binding shown; /* first, so that the stage's pointer finds the rest */
    fl_binder *binder;
    fl_stage_place place;
    size_t steps;       /* before the stage */
    uint64_t same_kind; /* of those, that run */
    fl_shared shared;
    fl_key key;
    fl_operator *owner; /* of the arena and all else that the stage's operators need */
    fl_stream *train;
} bound;

static bound *bound_of(const fl_binding *binding)
{
    return (bound *)binding;
}

static fl_key add_setting(fl_key key, const fl_setting *setting, fl_cache *cache)
{
    const char *file = fl_setting_file(setting);
    key = fl_key_add_text(key, setting->option->name);
    /* Its rows add the rest, when the stage reaches for them. */
    if (setting->option->kind == FL_OPTION_SOURCE)
        return fl_key_add_text(key, setting->name);
    /* Whoever loads a model adds what it holds, so each machine may have its own copy. */
    if (setting->option->kind == FL_OPTION_PLACE)
        return fl_key_add(key, fl_path_name(setting->value));
    if (!file)
        return fl_key_add_text(key, setting->value);
    return fl_key_join(key, setting->option->flags & FL_EDITED ? fl_cache_stamp(cache, file)
                                                               : fl_stamp_key(file));
}

static const char *label_of(const fl_section *step, fl_arena *arena)
{
    fl_buf printed = {0};
    fl_section_label(step, &printed);
    fl_str typed = fl_str_from(fl_buf_view(&printed), 1);
    size_t shown = fl_utf8_offset(typed, LONGEST_LABEL);
    const char *label =
        fl_arena_format(arena, "%.*s%s", (int)shown, typed.ptr, shown < typed.len ? "..." : "");
    fl_buf_free(&printed);
    return label;
}

static void release_recipe(void *recipe)
{
    fl_recipe_unref(recipe);
}

static void release_operator(void *op)
{
    fl_operator_unref(op);
}

fl_binding *fl_binding_open(fl_binder *binder, fl_stage_place place, const void **config)
{
    const fl_option_group *group = &place.type->options;
    bound *b = FL_NEW(bound);
    fl_operator *owner = fl_operator_new(group->name);
    *b = (bound){
        {binder->job, binder->cache, &owner->arena, .split = place.split, binder->is_provisional},
        binder,
        place,
        .shared = fl_shared_of(binder->recipe),
        .key = owner->key,
        .owner = owner};
    fl_operator_own(owner, release_recipe, fl_recipe_ref(binder->recipe));
    for (const fl_section *step;
         (step = fl_recipe_step(binder->recipe, b->steps)) && step != place.section; b->steps++)
        b->same_kind += step->group == group && !step->off;
    b->shown.part = place.part;
    if (group->is_step)
        b->shown.label = label_of(place.section, &owner->arena);
    for (size_t i = 0; place.section && i < place.section->count; i++)
        b->key = add_setting(b->key, &place.section->settings[i], binder->cache);
    if (place.input)
        (void)!fl_bind_stream(&b->shown, fl_stream_ref(place.input));
    *config =
        fl_section_config(place.section, group, fl_arena_alloc(&owner->arena, group->config_size));
    return &b->shown;
}

void fl_binding_close(fl_binding *binding)
{
    bound *b = bound_of(binding);
    fl_operator_unref(b->owner);
    fl_stream_unref(binding->input);
    free(b);
}

bool fl_bind_stream(fl_binding *binding, fl_stream *stream)
{
    if (!stream)
        return false;
    fl_stream_unref(binding->input);
    binding->input = stream;
    binding->in = fl_stream_schema(stream);
    binding->out = NULL;
    binding->reads = (fl_projection){0};
    binding->traits = 0;
    binding->fitted = (fl_fitted){0};
    return true;
}

void fl_bind_own(fl_binding *binding, void (*release)(void *thing), void *thing)
{
    fl_operator_own(bound_of(binding)->owner, release, thing);
}

fl_key fl_bind_key(const fl_binding *binding)
{
    return bound_of(binding)->key;
}

fl_key fl_bind_typed_key(const fl_binding *binding, const fl_option *const *but)
{
    const fl_section *section = bound_of(binding)->place.section;
    fl_key key = {0};
    for (size_t i = 0; section && i < section->count; i++) {
        const fl_setting *setting = &section->settings[i];
        const fl_option *const *other = but;
        while (*other && *other != setting->option)
            other++;
        if (!*other)
            key = fl_key_add_text(fl_key_add_text(key, setting->option->name), setting->value);
    }
    return key;
}

void *fl_bind_result(fl_binding *binding, const fl_result_type *type, fl_key key, fl_maker *make,
                     void *context, fl_error *err)
{
    fl_result *result = fl_cache_get(binding->cache, type, key, make, context, err);
    if (!result)
        return NULL;
    fl_bind_own(binding, fl_release_result, result);
    return result->value;
}

const fl_shared *fl_bind_shared(fl_binding *binding, size_t offset)
{
    bound *b = bound_of(binding);
    const fl_section *section;
    for (size_t i = 0; (section = fl_recipe_section_at(b->binder->recipe, i)); i++) {
        if (section->group->shared.type != FL_NO_MEMBER && section->group->shared.offset == offset)
            b->key = fl_key_add_text(b->key, section->group->name);
        for (const fl_setting *setting = section->settings;
             setting < section->settings + section->count; setting++) {
            const fl_option *option = setting->option;
            if (option->shared.type == FL_NO_MEMBER || option->shared.offset != offset)
                continue;
            /* A screen's query is given only the options that its phases may read. */
            assert(option->shared_from <= (int)b->place.type->phase);
            b->key = add_setting(b->key, setting, binding->cache);
        }
    }
    return &b->shared;
}

const fl_shared *fl_bind_ahead(const fl_binding *binding)
{
    return &bound_of(binding)->shared;
}

uint64_t fl_bind_seed(fl_binding *binding)
{
    bound *b = bound_of(binding);
    const char *name = b->place.type->options.name;
    uint64_t seed =
        fl_hash_combine(fl_hash_bytes(name, strlen(name), b->shared.seed), b->same_kind);
    b->key = fl_key_add_number(b->key, seed);
    return seed;
}

uint64_t fl_bind_typed_seed(fl_binding *binding, uint64_t fallback)
{
    bound *b = bound_of(binding);
    uint64_t seed = fl_recipe_count(b->binder->recipe, FL_OPT(seed, seed), fallback);
    b->key = fl_key_add_number(b->key, seed);
    return seed;
}

bool fl_bind_has_phase(fl_binding *binding, fl_phase phase)
{
    bound *b = bound_of(binding);
    bool has = fl_recipe_has_phase(b->binder->recipe, phase);
    b->key = fl_key_add_number(b->key, has);
    return has;
}

void fl_bind_file(fl_binding *binding, const char *path)
{
    bound_of(binding)->key = fl_key_join(bound_of(binding)->key, fl_stamp_key(path));
}

void fl_bind_text(fl_binding *binding, const char *text)
{
    bound_of(binding)->key = fl_key_add_text(bound_of(binding)->key, text);
}

fl_dataset *fl_bind_dataset(fl_binding *binding, size_t *chosen, fl_error *err)
{
    fl_binder *binder = bound_of(binding)->binder;
    return binder->dataset(binder, chosen, err);
}

fl_stream *fl_bind_split(fl_binding *binding, size_t split, fl_error *err)
{
    bound *b = bound_of(binding);
    fl_stream *rows = b->binder->split_rows(b->binder, split, b->steps, err);
    if (rows)
        b->key = fl_key_join(b->key, fl_stream_key(rows));
    return rows;
}

fl_stream *fl_bind_whole_split(fl_binding *binding, size_t split, fl_error *err)
{
    bound *b = bound_of(binding);
    fl_stream *rows = b->binder->whole_rows(b->binder, split, err);
    if (rows) {
        fl_bind_own(binding, fl_release_stream, rows);
        b->key = fl_key_join(b->key, fl_stream_key(rows));
    }
    return rows;
}

fl_stream *fl_bind_source(fl_binding *binding, size_t split, fl_error *err)
{
    fl_binder *binder = bound_of(binding)->binder;
    fl_stream *rows = binder->source_rows(binder, split, err);
    if (rows)
        fl_bind_own(binding, fl_release_stream, rows);
    return rows;
}

fl_stream *fl_bind_train(fl_binding *binding, fl_error *err)
{
    bound *b = bound_of(binding);
    assert(b->place.type->learns);
    if (!b->train && (b->train = b->binder->train_rows(b->binder, b->place.fold, err))) {
        fl_bind_own(binding, fl_release_stream, b->train);
        b->key = fl_key_join(b->key, fl_stream_key(b->train));
    }
    return b->train;
}

fl_stream *fl_bind_input(fl_binding *binding, const fl_setting *input, fl_error *err)
{
    bound *b = bound_of(binding);
    fl_stream *rows = b->binder->input_rows(b->binder, input, err);
    if (rows) {
        fl_bind_own(binding, fl_release_stream, fl_stream_ref(rows));
        b->key = fl_key_join(b->key, fl_stream_key(rows));
    }
    return rows;
}

const fl_input_variants *fl_bind_variants(fl_binding *binding, const fl_setting *input,
                                          fl_error *err)
{
    bound *b = bound_of(binding);
    const fl_input_variants *variants = b->binder->input_variants(b->binder, input, err);
    for (size_t i = 0; variants && i < variants->all.count; i++)
        b->key = fl_key_join(b->key, fl_stream_key(variants->all.items[i].rows));
    return variants;
}

const fl_token_counts *fl_bind_lengths(fl_binding *binding, fl_stream *rows, fl_error *err)
{
    bound *b = bound_of(binding);
    fl_key key;
    fl_result *lengths = b->binder->lengths(b->binder, rows, &key, err);
    if (!lengths)
        return NULL;
    fl_bind_own(binding, fl_release_result, lengths);
    b->key = fl_key_join(b->key, key);
    return lengths->value;
}

void fl_bind_optional(fl_binding *binding, fl_str name)
{
    name = fl_arena_str(binding->arena, name);
    binding->reads = fl_projection_join(binding->reads, (fl_projection){.names = &name, .count = 1},
                                        binding->arena);
}

/* A field that any split has counts as absent in the others, as labels often are in test. */
static void add_field_of_other_split(fl_binding *binding, fl_str path)
{
    fl_source *own = fl_stream_source(binding->input);
    fl_error ignored;
    size_t chosen;
    if (!own || fl_schema_at(fl_source_schema(own), path) ||
        !(fl_source_state(own).schema_exact || fl_source_has_header(own)))
        return;
    fl_dataset *dataset = fl_bind_dataset(binding, &chosen, &ignored);
    for (size_t split = 0; dataset && split < fl_dataset_split_count(dataset); split++) {
        fl_source *other = fl_dataset_source(dataset, split, binding->job, &ignored);
        const fl_schema *schema = other ? fl_source_schema(other) : NULL;
        if (!schema || !fl_schema_at(schema, path))
            continue;
        fl_str name = fl_arena_str(binding->arena, fl_schema_root(schema, path));
        if (fl_schema_find(fl_source_schema(own), name) == FL_NONE)
            binding->in =
                fl_schema_with(binding->in, name, fl_schema_field(schema, name, 0), binding->arena);
        return;
    }
}

/* Whether to do without a pass that only finds types. What is then made must not serve an export,
 * so it gets a key of its own. */
static bool skips_exact_types(fl_binding *binding)
{
    if (binding->is_provisional)
        fl_bind_text(binding, "provisional");
    return binding->is_provisional;
}

/* Any path leads somewhere in a mixed type, so a misspelt one would pass as absent. */
static bool check_path_in_rows(fl_binding *binding, fl_str path, fl_error *err)
{
    fl_str root = fl_schema_root(binding->in, path);
    const fl_type *type = fl_schema_field(binding->in, root, 0);
    if (root.len == path.len || type->kind != FL_TYPE_MIXED || fl_type_is_json(type) ||
        !fl_stream_cache(binding->input) || skips_exact_types(binding))
        return true;
    fl_result *exact = fl_exact_schema(&binding->input, 1, binding->job, err);
    const fl_type *seen = exact ? fl_schema_field(fl_schema_in(exact), root, 0) : NULL;
    bool ok = exact && (!seen || seen->kind == FL_TYPE_NULL ||
                        fl_schema_require(fl_schema_in(exact), path, err));
    fl_result_unref(exact);
    return ok;
}

const fl_type *fl_bind_exact_type(fl_binding *binding, fl_stream *rows, fl_str path, fl_error *err)
{
    const fl_type *type = fl_require_field(fl_stream_schema(rows), path, err);
    fl_type_kind kind = type ? fl_type_element(type)->kind : FL_TYPE_STRING;
    if ((kind != FL_TYPE_MIXED && kind != FL_TYPE_NULL) || skips_exact_types(binding))
        return type;
    fl_result *exact = fl_exact_schema(&rows, 1, binding->job, err);
    if (!exact)
        return NULL;
    fl_bind_own(binding, fl_release_result, exact);
    return fl_schema_at(fl_schema_in(exact), path) ? fl_schema_at(fl_schema_in(exact), path) : type;
}

const fl_type *fl_bind_field(fl_binding *binding, fl_str path, fl_error *err)
{
    if (!fl_schema_at(binding->in, path))
        add_field_of_other_split(binding, path);
    const fl_type *type = fl_require_field(binding->in, path, err);
    if (!type || !check_path_in_rows(binding, path, err))
        return NULL;
    fl_bind_optional(binding, fl_schema_root(binding->in, path));
    return type;
}

bool fl_bind_fields(fl_binding *binding, const char *list, fl_field_list *out, fl_error *err)
{
    *out = fl_field_list_of(binding->in, list, binding->arena);
    for (size_t i = 0; i < out->count; i++)
        if (!fl_bind_field(binding, out->paths[i], err))
            return false;
    return true;
}

static bool apply(fl_binding *binding, const fl_map_ops *map, const fl_gather_ops *gather,
                  void *state, fl_error *err)
{
    bound *b = bound_of(binding);
    fl_operator *op = fl_operator_new(b->owner->name);
    fl_operator_own(op, release_operator, fl_operator_ref(b->owner));
    op->key = b->key;
    op->out = binding->out ? binding->out : binding->in;
    op->reads = binding->reads;
    op->traits = binding->traits;
    op->state = state;
    op->map = map;
    op->gather = gather;
    op->fitted = binding->fitted;
    bool ok = fl_bind_stream(binding, fl_stream_apply(binding->input, op, err));
    fl_operator_unref(op);
    return ok;
}

bool fl_bind_map(fl_binding *binding, const fl_map_ops *ops, void *state, fl_error *err)
{
    return apply(binding, ops, NULL, state, err);
}

bool fl_bind_gather(fl_binding *binding, const fl_gather_ops *ops, void *state, fl_error *err)
{
    binding->reads = FL_ALL_FIELDS;
    binding->traits |= FL_REPLACES_ROW;
    return apply(binding, NULL, ops, state, err);
}

bool fl_section_test(const fl_section *section, bool (*test)(const void *config))
{
    if (!section || !test)
        return false;
    void *config =
        fl_section_config(section, section->group, fl_malloc(section->group->config_size));
    bool holds = test(config);
    free(config);
    return holds;
}

bool fl_section_is_wanted(const fl_recipe *recipe, const fl_section *section)
{
    const fl_stage_type *type = section ? fl_stage_of(section->group) : NULL;
    if (!type || section->off || !(type->bind || type->divide))
        return false;
    if (!type->is_wanted)
        return true;
    fl_shared shared = fl_shared_of(recipe);
    void *config =
        fl_section_config(section, section->group, fl_malloc(section->group->config_size));
    bool is_wanted = type->is_wanted(config, &shared);
    free(config);
    return is_wanted;
}

bool fl_recipe_has_phase(const fl_recipe *recipe, fl_phase phase)
{
    const fl_section *section;
    for (size_t i = 0; (section = fl_recipe_section_at(recipe, i)); i++)
        if (fl_stage_of(section->group)->phase == phase && fl_section_is_wanted(recipe, section))
            return true;
    return false;
}
