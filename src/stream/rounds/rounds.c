#include "stream/rounds/rounds.h"

#include <inttypes.h>

#include "io/file.h"

const char *fl_round_folder(const fl_rounds *rounds, uint64_t round, fl_arena *arena)
{
    return fl_arena_format(arena, "%s/%" PRIu64, rounds->folder, round);
}

const char *fl_round_shard_folder(const fl_rounds *rounds, uint64_t round, uint64_t shard,
                                  fl_arena *arena)
{
    return fl_arena_format(arena, "%s/shard-%05" PRIu64, fl_round_folder(rounds, round, arena),
                           shard);
}

static const char *path_in(const char *folder, fl_key key, fl_arena *arena)
{
    return fl_arena_format(arena, "%s/%016" PRIx64 "%016" PRIx64, folder, key.high, key.low);
}

/* In the latest finished round that has it; else NULL. */
static const char *find_saved(const fl_rounds *rounds, fl_key key, uint64_t shard, fl_arena *arena)
{
    for (uint64_t round = rounds->round; round-- > 0;) {
        const char *path = path_in(fl_round_shard_folder(rounds, round, shard, arena), key, arena);
        if (fl_path_exists(path))
            return path;
    }
    return NULL;
}

bool fl_rounds_may_join(const fl_rounds *rounds, fl_error *err)
{
    return !rounds->is_waiting || fl_fail(err, FL_CANCELLED, "another round is due");
}

bool fl_rounds_have_stopped(const fl_rounds *rounds, const fl_job *job, const fl_error *err)
{
    return rounds && rounds->is_due && err->status == FL_CANCELLED && !fl_job_cancelled(job);
}

bool fl_rounds_set_aside(fl_rounds *rounds, const fl_job *job, const fl_error *err)
{
    if (!fl_rounds_have_stopped(rounds, job, err))
        return false;
    rounds->is_waiting = false;
    return true;
}

bool fl_rounds_stop(fl_rounds *rounds, fl_error *err)
{
    rounds->is_due = rounds->is_waiting = true;
    return fl_rounds_may_join(rounds, err);
}

static bool save_own(fl_rounds *rounds, const char *path, size_t sections, fl_partial_maker *make,
                     void *context, fl_error *err)
{
    if (fl_path_exists(path))
        return true;
    fl_partial_writer *out = fl_partial_create(path, sections, err);
    rounds->is_making = true;
    bool ok = out && make(context, out, err) && fl_partial_commit(out, err);
    rounds->is_making = false;
    fl_partial_writer_close(out);
    return ok;
}

bool fl_rounds_ask(fl_rounds *rounds, fl_key key, size_t sections, fl_partial_maker *make,
                   void *context, fl_error *err)
{
    fl_arena arena = {0};
    bool is_saved = find_saved(rounds, key, 0, &arena),
         ok = is_saved || !rounds->own_folder ||
              save_own(rounds, path_in(rounds->own_folder, key, &arena), sections, make, context,
                       err);
    fl_arena_free(&arena);
    if (is_saved || !ok)
        return ok;
    if (!rounds->is_due)
        rounds->first_missing = key;
    return fl_rounds_stop(rounds, err);
}

fl_partial_reader *fl_rounds_open(const fl_rounds *rounds, fl_key key, uint64_t shard,
                                  fl_error *err)
{
    fl_arena arena = {0};
    const char *path = find_saved(rounds, key, shard, &arena);
    fl_partial_reader *reader = path ? fl_partial_open(path, err) : NULL;
    if (!path)
        fl_error_set(err, FL_BAD_INPUT, "%s lacks a result of shard %" PRIu64 "; plan again",
                     rounds->folder, shard);
    fl_arena_free(&arena);
    return reader;
}

bool fl_rounds_read(const fl_rounds *rounds, fl_key key, size_t section, fl_block_taker *take,
                    void *context, fl_job *job, fl_error *err)
{
    bool ok = true;
    for (uint64_t shard = 0; ok && shard < rounds->shards; shard++) {
        fl_partial_reader *reader = fl_rounds_open(rounds, key, shard, err);
        ok = reader && fl_partial_read_section(reader, section, take, context, job, err);
        fl_partial_reader_close(reader);
    }
    return ok;
}

static bool append_block(void *out, fl_str block, fl_error *err)
{
    (void)err;
    fl_buf_str(out, block);
    return true;
}

bool fl_rounds_gather(const fl_rounds *rounds, fl_key key, size_t section, fl_buf *out, fl_job *job,
                      fl_error *err)
{
    return fl_rounds_read(rounds, key, section, append_block, out, job, err);
}
