#include "recipe/recipe.h"

#include <assert.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "base/alloc.h"
#include "base/arena.h"
#include "base/number.h"
#include "base/suggest.h"
#include "io/remote/address.h"
#include "recipe/recipe_file.h"

struct fl_recipe {
    atomic_uint references;
    fl_catalog *catalog;
    FL_VEC(fl_section) sections;
    FL_VEC(fl_recipe *) held; /* a reference to each recipe that a setting has had */
    bool allows_commands;
    fl_arena arena;
};

fl_recipe *fl_recipe_new(fl_catalog *catalog)
{
    fl_recipe *recipe = FL_NEW(fl_recipe);
    recipe->references = 1;
    recipe->catalog = catalog;
    return recipe;
}

fl_recipe *fl_recipe_ref(const fl_recipe *recipe)
{
    fl_recipe *shared = (fl_recipe *)recipe;
    shared->references++;
    return shared;
}

void fl_recipe_unref(fl_recipe *recipe)
{
    if (!recipe || --recipe->references > 0)
        return;
    for (size_t i = 0; i < recipe->held.count; i++)
        fl_recipe_unref(recipe->held.items[i]);
    fl_arena_free(&recipe->arena);
    free(recipe);
}

static bool same_setting(const fl_setting *a, const fl_setting *b)
{
    return a->option == b->option && strcmp(a->value, b->value) == 0 &&
           fl_str_eq(fl_cstr(a->name), fl_cstr(b->name)) &&
           (a->nested == b->nested ||
            (a->nested && b->nested && fl_recipe_equal(a->nested, b->nested)));
}

bool fl_recipe_equal(const fl_recipe *a, const fl_recipe *b)
{
    bool equal = a->sections.count == b->sections.count;
    for (size_t i = 0; equal && i < a->sections.count; i++) {
        const fl_section *x = &a->sections.items[i], *y = &b->sections.items[i];
        equal = x->group == y->group && x->off == y->off && x->count == y->count;
        for (size_t k = 0; equal && k < x->count; k++)
            equal = same_setting(&x->settings[k], &y->settings[k]);
    }
    return equal;
}

fl_catalog *fl_recipe_catalog(const fl_recipe *recipe)
{
    return recipe->catalog;
}

const fl_section *fl_recipe_section_at(const fl_recipe *recipe, size_t index)
{
    return index < recipe->sections.count ? &recipe->sections.items[index] : NULL;
}

const fl_section *fl_recipe_section(const fl_recipe *recipe, const fl_option_group *group)
{
    for (size_t i = 0; i < recipe->sections.count; i++)
        if (recipe->sections.items[i].group == group)
            return &recipe->sections.items[i];
    return NULL;
}

size_t fl_recipe_step_count(const fl_recipe *recipe)
{
    size_t count = 0;
    for (size_t i = 0; i < recipe->sections.count; i++)
        count += recipe->sections.items[i].group->is_step;
    return count;
}

/* Steps stand together. */
static size_t place_of_step(const fl_recipe *recipe, size_t index)
{
    size_t first = 0;
    while (!recipe->sections.items[first].group->is_step)
        first++;
    return first + index;
}

const fl_section *fl_recipe_step(const fl_recipe *recipe, size_t index)
{
    return index < fl_recipe_step_count(recipe)
               ? &recipe->sections.items[place_of_step(recipe, index)]
               : NULL;
}

static const char *nth_value(const fl_section *section, const fl_option *option, size_t index)
{
    for (size_t i = 0; section && i < section->count; i++)
        if (section->settings[i].option == option && index-- == 0)
            return section->settings[i].value;
    return NULL;
}

const char *fl_section_get(const fl_section *section, const fl_option *option)
{
    return nth_value(section, option, 0);
}

const char *fl_recipe_get_nth(const fl_recipe *recipe, const fl_option *option, size_t index)
{
    const char *value = NULL;
    for (size_t i = 0; !value && i < recipe->sections.count; i++)
        if (!recipe->sections.items[i].group->is_step)
            value = nth_value(&recipe->sections.items[i], option, index);
    return value;
}

const char *fl_recipe_get(const fl_recipe *recipe, const fl_option *option)
{
    return fl_recipe_get_nth(recipe, option, 0);
}

uint64_t fl_recipe_count(const fl_recipe *recipe, const fl_option *option, uint64_t fallback)
{
    uint64_t count;
    return fl_parse_uint(fl_cstr(fl_recipe_get(recipe, option)), &count) ? count : fallback;
}

void *fl_section_config(const fl_section *section, const fl_option_group *group, void *config)
{
    fl_config_reset(group, config);
    for (size_t i = 0; section && i < section->count; i++)
        fl_setting_store(&section->settings[i], section->settings[i].option->member, config);
    return config;
}

void *fl_recipe_config(const fl_recipe *recipe, const fl_option_group *group, void *config)
{
    return fl_section_config(fl_recipe_section(recipe, group), group, config);
}

const fl_setting *fl_recipe_flagged(const fl_recipe *recipe, unsigned flags)
{
    for (size_t i = 0; i < recipe->sections.count; i++)
        for (size_t k = 0; k < recipe->sections.items[i].count; k++)
            if (recipe->sections.items[i].settings[k].option->flags & flags)
                return &recipe->sections.items[i].settings[k];
    return NULL;
}

const fl_setting *fl_recipe_input(const fl_recipe *recipe, size_t index)
{
    for (size_t i = 0; i < recipe->sections.count; i++) {
        const fl_section *section = &recipe->sections.items[i];
        for (size_t k = 0; !section->off && k < section->count; k++)
            if (section->settings[k].option->kind == FL_OPTION_SOURCE && index-- == 0)
                return &section->settings[k];
    }
    return NULL;
}

const fl_setting *fl_recipe_command_within(const fl_recipe *recipe)
{
    const fl_setting *command = fl_recipe_flagged(recipe, FL_RUNS_COMMAND), *input;
    for (size_t i = 0; !command && (input = fl_recipe_input(recipe, i)); i++)
        command = input->nested ? fl_recipe_command_within(input->nested) : NULL;
    return command;
}

bool fl_recipe_allows_commands(const fl_recipe *recipe)
{
    return recipe->allows_commands;
}

static const fl_option *find_option(fl_catalog *catalog, fl_str name, unsigned modifies,
                                    const fl_option_group **group)
{
    for (size_t i = 0; (*group = catalog(i)); i++)
        for (size_t k = 0; k < (*group)->count; k++)
            if (((*group)->options[k].flags & FL_MODIFIES) == modifies &&
                fl_str_is(name, (*group)->options[k].name))
                return &(*group)->options[k];
    return NULL;
}

bool fl_step_shadows(fl_catalog *catalog, const fl_option_group *step)
{
    const fl_option_group *group;
    for (size_t i = 0; i < step->count; i++)
        if (step->options[i].flags & FL_MODIFIES &&
            find_option(catalog, fl_cstr(step->options[i].name), 0, &group))
            return true;
    return false;
}

const fl_option *fl_catalog_find(fl_catalog *catalog, fl_str name, const fl_option_group **group,
                                 fl_error *err)
{
    const fl_option *found = find_option(catalog, name, 0, group);
    if (found || (found = find_option(catalog, name, FL_MODIFIES, group)))
        return found;
    fl_suggestion suggestion = {.typed = name};
    for (size_t i = 0; catalog(i); i++)
        for (size_t k = 0; k < catalog(i)->count; k++)
            fl_suggest_offer(&suggestion, fl_cstr(catalog(i)->options[k].name));
    fl_suggest_error(&suggestion, FL_BAD_USAGE, "option", err);
    return NULL;
}

static const fl_recipe *hold(fl_recipe *recipe, const fl_recipe *nested)
{
    if (nested)
        FL_ARENA_PUSH(&recipe->arena, recipe->held, fl_recipe_ref(nested));
    return nested;
}

/* A setting that lives as long as the recipe. `value` stands for its own. */
static fl_setting keep_setting(fl_recipe *recipe, const fl_setting *setting, fl_str value)
{
    return (fl_setting){setting->option, fl_arena_str(&recipe->arena, value).ptr,
                        setting->name ? fl_arena_str(&recipe->arena, fl_cstr(setting->name)).ptr
                                      : NULL,
                        hold(recipe, setting->nested)};
}

/* Makes `*recipe` one that nobody else sees. The old one is kept in `*old` until the edit is
 * over, because a new value may borrow from it. */
static fl_recipe *own(fl_recipe **recipe, fl_recipe **old)
{
    *old = NULL;
    if ((*recipe)->references == 1)
        return *recipe;
    fl_recipe *copy = fl_recipe_new((*recipe)->catalog);
    copy->allows_commands = (*recipe)->allows_commands;
    for (size_t i = 0; i < (*recipe)->sections.count; i++) {
        fl_section section = (*recipe)->sections.items[i];
        fl_setting *settings = FL_ARENA_ARRAY(&copy->arena, fl_setting, 2 * section.count);
        for (size_t k = 0; k < section.count; k++)
            settings[k] =
                keep_setting(copy, &section.settings[k], fl_cstr(section.settings[k].value));
        section.settings = settings;
        FL_ARENA_PUSH(&copy->arena, copy->sections, section);
    }
    *old = *recipe;
    return *recipe = copy;
}

/* For an edit that takes no value. */
static fl_recipe *own_now(fl_recipe **recipe)
{
    fl_recipe *old, *owned = own(recipe, &old);
    fl_recipe_unref(old);
    return owned;
}

/* Every step has the rank of the first. */
static size_t rank_of(fl_catalog *catalog, const fl_option_group *group)
{
    size_t rank = 0;
    while (catalog(rank) != group && !(group->is_step && catalog(rank)->is_step))
        rank++;
    return rank;
}

static fl_section *insert_section(fl_recipe *recipe, size_t at, fl_section section)
{
    FL_ARENA_PUSH(&recipe->arena, recipe->sections, section);
    fl_section *place = &recipe->sections.items[at];
    memmove(place + 1, place, (recipe->sections.count - 1 - at) * sizeof *place);
    *place = section;
    return place;
}

static void remove_section(fl_recipe *recipe, size_t at)
{
    fl_section *place = &recipe->sections.items[at];
    memmove(place, place + 1, (--recipe->sections.count - at) * sizeof *place);
}

/* Settings stand in their table's order, so equal recipes are equal however they were typed. */
static void put_setting(fl_recipe *recipe, fl_section *section, const fl_setting *given,
                        fl_str value)
{
    const fl_option *option = given->option;
    fl_setting *settings = (fl_setting *)section->settings;
    size_t at = section->count;
    while (at > 0 && settings[at - 1].option > option)
        at--;
    fl_setting setting = keep_setting(recipe, given, value);
    if (at > 0 && settings[at - 1].option == option && !(option->flags & FL_REPEATS)) {
        settings[at - 1] = setting;
        return;
    }
    /* The array doubles at each power of two. */
    if (!settings || (section->count & (section->count - 1)) == 0) {
        fl_setting *grown = FL_ARENA_ARRAY(&recipe->arena, fl_setting, 2 * section->count + 1);
        settings = settings ? memcpy(grown, settings, section->count * sizeof *settings) : grown;
    }
    memmove(settings + at + 1, settings + at, (section->count++ - at) * sizeof *settings);
    settings[at] = setting;
    section->settings = settings;
}

const fl_option_group *fl_catalog_group(fl_catalog *catalog, const fl_option *option)
{
    const fl_option_group *group;
    for (size_t i = 0; (group = catalog(i)); i++)
        if ((uintptr_t)option - (uintptr_t)group->options < group->count * sizeof *option)
            break;
    return group;
}

bool fl_recipe_set_input(fl_recipe **recipe, const fl_setting *input, fl_error *err)
{
    const fl_option *option = input->option;
    const fl_option_group *group = fl_catalog_group((*recipe)->catalog, option);
    assert(group);
    bool modifies = option->flags & FL_MODIFIES;
    fl_str stored;
    if (!fl_option_check(option, fl_cstr(input->value), &stored, err))
        return false;
    size_t rank = rank_of((*recipe)->catalog, group), at = 0;
    while (at < (*recipe)->sections.count &&
           rank_of((*recipe)->catalog, (*recipe)->sections.items[at].group) <= rank)
        at++;
    bool joins =
        at > 0 && (*recipe)->sections.items[at - 1].group == group && (!group->is_step || modifies);
    if (modifies && !joins)
        return fl_fail(err, FL_BAD_USAGE, "--%s must follow --%s", option->name,
                       group->options[0].name);
    fl_recipe *old, *owned = own(recipe, &old);
    put_setting(owned,
                joins ? &owned->sections.items[at - 1]
                      : insert_section(owned, at, (fl_section){.group = group}),
                input, stored);
    fl_recipe_unref(old);
    return true;
}

/* Gives a source its address, and reads the recipe that a value names, if it does. */
static bool read_setting(const fl_recipe *recipe, const fl_option *option, const char *value,
                         fl_setting *out, fl_error *err)
{
    bool is_input = option->kind == FL_OPTION_SOURCE;
    *out = (fl_setting){option, value, .name = is_input ? value : NULL};
    if (fl_names_source(option) && value) {
        out->value = fl_source_address(value);
        out->name = is_input && fl_is_url(out->value) && !fl_is_dataset_name(value) ? out->value
                                                                                    : out->name;
    }
    return !is_input || !fl_names_recipe(value) ||
           (out->nested = fl_recipe_of_input(value, recipe->catalog, err));
}

static void release_setting(const fl_setting *read)
{
    fl_recipe_unref((fl_recipe *)read->nested);
    if (fl_names_source(read->option))
        free((char *)read->value);
}

bool fl_recipe_set(fl_recipe **recipe, const fl_option *option, const char *value, fl_error *err)
{
    fl_setting setting;
    bool ok = read_setting(*recipe, option, value, &setting, err) &&
              fl_recipe_set_input(recipe, &setting, err);
    release_setting(&setting);
    return ok;
}

void fl_recipe_replace_nested(fl_recipe **recipe, size_t index, const fl_recipe *nested)
{
    fl_recipe *owned = own_now(recipe);
    ((fl_setting *)fl_recipe_input(owned, index))->nested = hold(owned, nested);
}

void fl_recipe_allow_commands(fl_recipe **recipe)
{
    own_now(recipe)->allows_commands = true;
}

void fl_recipe_set_flag(fl_recipe **recipe, const fl_option *option)
{
    fl_error impossible;
    bool is_set =
        option->kind == FL_OPTION_FLAG && fl_recipe_set(recipe, option, NULL, &impossible);
    assert(is_set);
    (void)is_set;
}

void fl_recipe_unset(fl_recipe **recipe, const fl_option *option)
{
    fl_recipe *owned = own_now(recipe);
    for (size_t i = owned->sections.count; i-- > 0;) {
        fl_section *section = &owned->sections.items[i];
        fl_setting *settings = (fl_setting *)section->settings;
        size_t kept = 0;
        for (size_t k = 0; k < section->count; k++)
            if (section->group->is_step || settings[k].option != option)
                settings[kept++] = settings[k];
        if ((section->count = kept) == 0)
            remove_section(owned, i);
    }
}

void fl_recipe_outdate(fl_recipe **recipe, const fl_option *option)
{
    for (fl_str rest = fl_cstr(option->outdates), name;
         option->outdates && fl_str_next(&rest, ' ', &name);) {
        const fl_option_group *group;
        fl_error impossible;
        fl_recipe_unset(recipe, fl_catalog_find((*recipe)->catalog, name, &group, &impossible));
    }
}

void fl_recipe_clear(fl_recipe **recipe, const fl_option_group *group)
{
    fl_recipe *owned = own_now(recipe);
    for (size_t i = owned->sections.count; i-- > 0;)
        if (owned->sections.items[i].group == group)
            remove_section(owned, i);
}

bool fl_recipe_edit_step(fl_recipe **recipe, size_t index, const char *value, fl_error *err)
{
    const fl_option *option = fl_recipe_step(*recipe, index)->settings[0].option;
    fl_setting setting;
    fl_str stored;
    bool ok = read_setting(*recipe, option, value, &setting, err) &&
              fl_option_check(option, fl_cstr(setting.value), &stored, err);
    if (ok) {
        fl_recipe *old, *owned = own(recipe, &old);
        put_setting(owned, &owned->sections.items[place_of_step(owned, index)], &setting, stored);
        fl_recipe_unref(old);
    }
    release_setting(&setting);
    return ok;
}

void fl_recipe_remove_step(fl_recipe **recipe, size_t index)
{
    fl_recipe *owned = own_now(recipe);
    remove_section(owned, place_of_step(owned, index));
}

void fl_recipe_move_step(fl_recipe **recipe, size_t from, size_t to)
{
    fl_recipe *owned = own_now(recipe);
    size_t first = place_of_step(owned, 0);
    fl_section step = owned->sections.items[first + from];
    remove_section(owned, first + from);
    insert_section(owned, first + to, step);
}

void fl_recipe_switch_step(fl_recipe **recipe, size_t index, bool off)
{
    fl_recipe *owned = own_now(recipe);
    owned->sections.items[place_of_step(owned, index)].off = off;
}

bool fl_recipe_add_flags(fl_recipe **recipe, char *const *words, fl_error *err)
{
    for (const fl_option_group *group = NULL; *words; words++) {
        const char *word = *words + strspn(*words, "-"), *value = strchr(word, '=');
        fl_str name = {word, strcspn(word, "=")};
        const fl_option *option = fl_step_modifier(group, name);
        if (!option && !(option = fl_catalog_find(fl_recipe_catalog(*recipe), name, &group, err)))
            return false;
        if (option->kind != FL_OPTION_FLAG && !(value = value ? value + 1 : *++words))
            return fl_fail(err, FL_BAD_USAGE, "--%s takes %s", option->name, option->value);
        fl_recipe_outdate(recipe, option);
        if (!fl_recipe_set(recipe, option, value, err))
            return false;
    }
    return true;
}
