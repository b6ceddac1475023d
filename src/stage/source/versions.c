#include "stage/source/versions.h"

#include <stdlib.h>

#include "io/remote/remote.h"

#define UNKNOWN "unknown"

static const char *recorded(const fl_source_config *config, size_t input)
{
    fl_str path = fl_cstr(config->input.items[input].value);
    for (size_t i = 0; fl_is_url(path.ptr) && i < config->source_version.count; i++) {
        const char *line =
            config->source_version.items[(input + i) % config->source_version.count].value;
        if (fl_str_starts(fl_cstr(line), path) && line[path.len] == ' ')
            return line + path.len + 1;
    }
    return NULL;
}

/* Takes the text over. */
static const char *adopt(char *text, fl_arena *arena)
{
    const char *kept = fl_arena_str(arena, fl_cstr(text ? text : UNKNOWN)).ptr;
    free(text);
    return kept;
}

const char *fl_versioned_path(const fl_source_config *config, size_t input, fl_arena *arena)
{
    const char *path = config->input.items[input].value, *version = recorded(config, input);
    return version ? adopt(fl_remote_path_at(path, version), arena) : path;
}

static const char *present(const fl_source_config *config, size_t input, fl_arena *arena)
{
    return adopt(fl_remote_version(fl_versioned_path(config, input, arena)), arena);
}

bool fl_check_versions(const fl_source_config *config, fl_error *err)
{
    fl_arena arena = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < config->input.count; i++) {
        const char *then = recorded(config, i);
        ok =
            !then || strcmp(then, UNKNOWN) == 0 || strcmp(then, present(config, i, &arena)) == 0 ||
            fl_fail(err, FL_BAD_INPUT,
                    "%s has changed since the recipe was made, which cannot give the same rows; to "
                    "use it as it is now, %s",
                    config->input.items[i].value,
                    fl_url_hides_secret(config->input.items[i].value)
                        ? "take `source-version` out of the recipe"
                        : "name it again after the recipe");
    }
    fl_arena_free(&arena);
    return ok;
}

void fl_warn_of_versions(const fl_source_config *config, fl_job *job)
{
    for (size_t i = 0; i < config->input.count; i++)
        if (fl_str_is(FL_STR(UNKNOWN), recorded(config, i)))
            fl_job_warn(job,
                        "%s: its server gave no ETag or time, so these may not be the rows that "
                        "the recipe was made from",
                        config->input.items[i].value);
}

bool fl_record_versions(const fl_source_config *config, const fl_option *option, fl_recipe **recipe,
                        fl_error *err)
{
    fl_arena arena = {0};
    bool ok = true;
    if (config->source_version.count > 0)
        fl_recipe_unset(recipe, option);
    for (size_t i = 0; ok && i < config->input.count; i++) {
        const char *path = config->input.items[i].value;
        ok = !fl_is_url(path) ||
             fl_recipe_set(recipe, option,
                           fl_arena_format(&arena, "%s %s", path, present(config, i, &arena)), err);
    }
    fl_arena_free(&arena);
    return ok;
}

bool fl_key_add_versions(const fl_source_config *config, fl_key *key)
{
    fl_arena arena = {0};
    size_t i = 0;
    for (; i < config->input.count && fl_is_url(config->input.items[i].value); i++) {
        const char *path =
            adopt(fl_remote_lasting_path(fl_versioned_path(config, i, &arena)), &arena);
        *key = fl_key_add_text(fl_key_add_text(*key, path), present(config, i, &arena));
    }
    fl_arena_free(&arena);
    return i == config->input.count;
}
