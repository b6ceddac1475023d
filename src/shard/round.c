#include "shard/round.h"

#include <stdlib.h>

#include "io/input.h"
#include "io/output.h"
#include "io/staging.h"
#include "shard/share.h"

#define ROUND_FILE "round.json"

static bool can_read_cache(const cJSON *facts)
{
    return cJSON_GetNumberValue(fl_document_get(facts, "cache_version")) == FL_CACHE_VERSION;
}

/* Earlier rounds are removed when the last begins. */
static bool find_latest(fl_plan *plan, fl_rounds *rounds, fl_error *err)
{
    fl_names names = {0};
    if (!fl_folder_list(rounds->folder, &plan->arena, &names, err))
        return fl_advise(err, "plan again");
    for (size_t i = 0; i < names.count; i++)
        rounds->round = FL_MAX(rounds->round, strtoull(names.items[i], NULL, 10));
    return true;
}

bool fl_round_open(fl_plan *plan, fl_round *out, fl_error *err)
{
    *out = (fl_round){
        {fl_path_in(&plan->arena, plan->folder, FL_ROUNDS_FOLDER), .shards = plan->shards},
        true,
        plan->folder,
        .facts = plan->document};
    if (!fl_document_flag(plan->document, "rounds", false) || fl_plan_is_merged(plan))
        return true;
    if (!find_latest(plan, &out->rounds, err))
        return false;
    out->folder = fl_round_folder(&out->rounds, out->rounds.round, &plan->arena);
    out->facts = out->own =
        fl_document_load(fl_path_in(&plan->arena, out->folder, ROUND_FILE), err);
    out->is_last = !can_read_cache(out->facts) || !fl_document_text(out->facts, "missing");
    return out->own || fl_advise(err, "plan again");
}

void fl_round_close(fl_round *round)
{
    cJSON_Delete(round->own);
}

const char *fl_round_output(fl_plan *plan, const fl_round *round, uint64_t shard)
{
    return round->is_last
               ? fl_plan_shard_folder(plan, shard)
               : fl_round_shard_folder(&round->rounds, round->rounds.round, shard, &plan->arena);
}

bool fl_round_load_cache(fl_plan *plan, const fl_round *round, fl_cache *cache, fl_error *err)
{
    const char *path = fl_path_in(&plan->arena, round->folder, FL_CACHE_FILE);
    if (round->is_last && (!can_read_cache(round->facts) || !fl_path_exists(path)))
        return true;
    fl_input *input = fl_input_open(path, NULL, err);
    fl_buf bytes = {0};
    uint64_t size;
    bool ok =
        input && ((fl_input_size(input, &size, err) &&
                   fl_input_read(input, 0, fl_buf_reserve(&bytes, size), size, &bytes.len, err)) ||
                  fl_context(err, "%s", path));
    ok = ok &&
         (fl_str_is(fl_cstr(fl_sha256_of(fl_buf_view(&bytes)).hex),
                    fl_document_text(round->facts, "cache_sha256")) ||
          fl_plan_fail_stale(plan, FL_CACHE_FILE, err)) &&
         fl_cache_load(cache, &bytes, err);
    fl_input_close(input);
    fl_buf_free(&bytes);
    return ok;
}

bool fl_save_cache(fl_cache *cache, const char *folder, cJSON *facts, fl_error *err)
{
    fl_buf bytes = {0};
    char *path = fl_path_join(folder, FL_CACHE_FILE);
    fl_cache_save(cache, &bytes);
    cJSON_AddNumberToObject(facts, "cache_version", FL_CACHE_VERSION);
    cJSON_AddStringToObject(facts, "cache_sha256", fl_sha256_of(fl_buf_view(&bytes)).hex);
    bool ok = fl_file_write(path, fl_buf_view(&bytes), false, err);
    free(path);
    fl_buf_free(&bytes);
    return ok;
}

bool fl_rehearse(fl_pipeline *pipeline, const char *folder, uint64_t shards, fl_rounds *rounds,
                 fl_error *err)
{
    fl_cache_set_rounds(fl_pipeline_cache(pipeline), rounds);
    bool ok =
        fl_export_shard(pipeline, (fl_export_options){.shard_count = shards, .rehearses = true},
                        folder, err) ||
        fl_rounds_have_stopped(rounds, fl_pipeline_job(pipeline), err);
    fl_cache_set_rounds(fl_pipeline_cache(pipeline), NULL);
    return ok;
}

static const char *name_of_missing(const fl_rounds *rounds, fl_arena *arena)
{
    return fl_arena_format(arena, "%016" PRIx64 "%016" PRIx64, rounds->first_missing.high,
                           rounds->first_missing.low);
}

bool fl_round_begin(const fl_rounds *rounds, fl_cache *cache, fl_error *err)
{
    fl_arena arena = {0};
    fl_buf text = {0};
    cJSON *facts = cJSON_CreateObject();
    if (rounds->is_due)
        cJSON_AddStringToObject(facts, "missing", name_of_missing(rounds, &arena));
    fl_staging *staging =
        fl_staging_open(fl_round_folder(rounds, rounds->round, &arena), true, false, err);
    bool ok = staging && fl_save_cache(cache, fl_staging_path(staging), facts, err);
    fl_document_write(facts, &text);
    ok = ok &&
         fl_file_write(fl_path_in(&arena, fl_staging_path(staging), ROUND_FILE), fl_buf_view(&text),
                       false, err) &&
         fl_staging_publish(staging, err);
    for (uint64_t round = 0; ok && !rounds->is_due && round < rounds->round; round++)
        fl_folder_remove(fl_round_folder(rounds, round, &arena));
    fl_staging_close(staging);
    cJSON_Delete(facts);
    fl_buf_free(&text);
    fl_arena_free(&arena);
    return ok;
}

bool fl_round_finish(fl_plan *plan, fl_round *round, fl_pipeline *pipeline, fl_error *err)
{
    fl_cache *cache = fl_pipeline_cache(pipeline);
    fl_rounds *rounds = &round->rounds;
    fl_cache_begin_saving(cache);
    rounds->round++;
    if (!fl_round_load_cache(plan, round, cache, err) ||
        !fl_rehearse(pipeline, plan->folder, plan->shards, rounds, err))
        return false;
    /* Else the scripts would never end. */
    if (rounds->is_due && fl_str_is(fl_cstr(name_of_missing(rounds, &plan->arena)),
                                    fl_document_text(round->facts, "missing")))
        return fl_fail(err, FL_BAD_INPUT, "%s lacks a result of its shards; plan again",
                       round->folder);
    return fl_round_begin(rounds, cache, err);
}
