#include "stream/rounds/shared_scan.h"

#include "dataset/scanning.h"
#include "stream/rounds/rounds.h"

typedef struct {
    const fl_rounds *rounds;
    fl_source *source;
    size_t files;
    fl_job *job;
} scanning;

static bool scan_own(void *context, fl_partial_writer *out, fl_error *err)
{
    const scanning *s = context;
    fl_buf found = {0};
    bool ok = true;
    for (size_t file = fl_share_start(s->rounds, s->rounds->shard, s->files);
         ok && file < fl_share_start(s->rounds, s->rounds->shard + 1, s->files); file++)
        ok = fl_source_scan_file(s->source, file, &found, s->job, err);
    ok = ok && fl_partial_add(out, 0, fl_buf_view(&found), err);
    fl_buf_free(&found);
    return ok;
}

bool fl_share_scan(fl_cache *cache, fl_source *source, fl_key key, fl_job *job, fl_error *err)
{
    fl_rounds *rounds = fl_cache_rounds(cache);
    scanning s = {rounds, source, rounds ? fl_source_unscanned_files(source) : 0, job};
    if (s.files == 0)
        return true;
    fl_buf scans = {0};
    key = fl_key_add_text(key, "scanned");
    bool ok = fl_rounds_ask(rounds, key, 1, scan_own, &s, err) &&
              fl_rounds_gather(rounds, key, 0, &scans, job, err) &&
              fl_source_join_scans(source, fl_buf_view(&scans), err);
    fl_buf_free(&scans);
    return ok;
}
