#include "stage/tokenizer.h"

#include <stdlib.h>

#include "io/file.h"
#include "io/stores/hub.h"
#include "tokenize/model_config.h"

/* A chat model's tokenizer stands beside its template, if it is there at all. */
static const char *chat_model(const char *chat, fl_arena *arena)
{
    if (!chat || !fl_path_exists(chat))
        return chat && fl_is_model_name(chat) ? chat : NULL;
    char *parent = fl_path_is_folder(chat) ? fl_strdup(chat) : fl_path_parent(chat);
    const char *folder = fl_arena_str(arena, fl_cstr(parent)).ptr;
    free(parent);
    return fl_has_vocabulary(folder) ? folder : NULL;
}

fl_tokenizer_options fl_recipe_tokenizer_options(const fl_recipe *recipe, fl_arena *arena)
{
    const char *place = fl_recipe_get(recipe, "tokenizer")
                            ? fl_recipe_get(recipe, "tokenizer")
                            : chat_model(fl_recipe_get(recipe, "chat"), arena);
    return (fl_tokenizer_options){
        place ? place : FL_BUILTIN_TOKENIZER, fl_recipe_get(recipe, "cased"),
        fl_recipe_get(recipe, "segmenter"), fl_recipe_get(recipe, "segmenter-command")};
}

static void ref_tokenizer(void *tokenizer)
{
    (void)fl_tokenizer_ref(tokenizer);
}

static void unref_tokenizer(void *tokenizer)
{
    fl_tokenizer_unref(tokenizer);
}

static void give_warnings(const fl_recipe *recipe, const char *place,
                          const fl_tokenizer_facts *facts, fl_job *job)
{
    for (size_t i = 0; i < facts->warning_count; i++)
        fl_job_warn(job, "%s", facts->warnings[i]);
    /* Release 0.1 recorded the hash of a model's vocabulary alone. */
    const char *recorded = fl_recipe_get(recipe, "tokenizer-sha256");
    if (recorded && strcmp(recorded, facts->sha256) != 0 &&
        strcmp(recorded, facts->file_sha256) != 0)
        fl_job_warn(job,
                    "the tokenizer %s is not the one that the recipe was made with (its SHA-256 "
                    "differs), so ids may differ",
                    place);
}

fl_tokenizer *fl_recipe_tokenizer(const fl_recipe *recipe, fl_workspace *workspace, fl_job *job,
                                  fl_error *err)
{
    static const fl_cache_type cache = {ref_tokenizer, unref_tokenizer, 3};
    fl_arena arena = {0};
    fl_tokenizer_options options = fl_recipe_tokenizer_options(recipe, &arena);
    fl_str key = fl_cstr(fl_arena_format(&arena, "%s\n%d %s\n%s", options.place, options.cased,
                                         fl_cstr(options.segmenter).ptr,
                                         fl_cstr(options.segmenter_command).ptr));
    fl_tokenizer *tokenizer = fl_workspace_find(workspace, &cache, key);
    if (!tokenizer && (tokenizer = fl_tokenizer_load(&options, job, err)))
        fl_workspace_store(workspace, &cache, key, tokenizer);
    if (tokenizer)
        give_warnings(recipe, options.place, fl_tokenizer_about(tokenizer), job);
    fl_arena_free(&arena);
    return tokenizer;
}

bool fl_recipe_save_tokenizer(const fl_recipe *recipe, fl_workspace *workspace, const char *folder,
                              bool replace, fl_job *job, fl_error *err)
{
    fl_arena arena = {0};
    fl_value templates = fl_null();
    fl_tokenizer_options options = fl_recipe_tokenizer_options(recipe, &arena);
    /* Loading it gives its warnings. */
    fl_tokenizer *tokenizer = fl_recipe_tokenizer(recipe, workspace, job, err);
    bool ok = tokenizer &&
              (!fl_is_model(options.place) ||
               fl_model_templates(options.place, job, &arena, &templates, err)) &&
              fl_tokenizer_save(&options, &templates, folder, replace, job, err);
    fl_tokenizer_unref(tokenizer);
    fl_arena_free(&arena);
    return ok;
}
