/* Gathers a plan's finished shards into one export. */
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/number.h"
#include "export/folder.h"
#include "shard/round.h"
#include "shard/shard.h"

static bool check_all_done(fl_plan *p, const fl_round *round, fl_error *err)
{
    fl_selection missing = fl_selection_none(p->shards);
    fl_buf list = {0};
    for (uint64_t i = 0; i < p->shards; i++)
        if (!fl_path_exists(fl_round_output(p, round, i)))
            fl_selection_add(&missing, i);
    fl_selection_print(&missing, &list);
    bool ok = missing.count == 0 ||
              fl_fail(err, FL_BAD_INPUT,
                      "%s shard%s missing; run `fieldlens run DIR --shard K` for K in %s",
                      fl_grouped(missing.count).text, missing.count == 1 ? " is" : "s are",
                      fl_buf_cstr(&list));
    fl_selection_free(&missing);
    fl_buf_free(&list);
    return ok;
}

/* A merge that was stopped has moved some of the files already, and can be run again. */
static bool move_files(fl_plan *p, const char *shard, const fl_export_file *file,
                       const fl_export_file *end, fl_error *err)
{
    bool ok = true;
    for (; ok && file < end; file++) {
        const char *from = fl_path_in(&p->arena, shard, file->path),
                   *to = fl_path_in(&p->arena, p->folder, file->path);
        char *parent = fl_path_parent(to);
        struct stat status;
        bool is_moved = !fl_path_exists(from);
        if (strstr(file->path, "../") || stat(is_moved ? to : from, &status) != 0 ||
            (uint64_t)status.st_size != file->bytes)
            ok = fl_fail(err, FL_BAD_INPUT,
                         "%s is not as its shard wrote it; remove %s and run that shard again",
                         from, shard);
        ok = ok && fl_folder_make(parent, err) &&
             (is_moved || rename(from, to) == 0 || fl_fail_errno(err, "%s", to));
        free(parent);
    }
    return ok;
}

static bool gather_files(fl_plan *p, fl_pipeline *pipeline, fl_export_report *report, fl_error *err)
{
    cJSON *labels = NULL;
    bool ok = true;
    for (uint64_t i = 0; ok && i < p->shards; i++) {
        size_t before = report->files.count;
        ok = fl_manifest_read(fl_plan_shard_folder(p, i), report, &labels, err) &&
             move_files(p, fl_plan_shard_folder(p, i), report->files.items + before,
                        report->files.items + report->files.count, err);
    }
    ok = ok && fl_folder_describe(p->folder, p->folder, pipeline, labels, report, err);
    cJSON_Delete(labels);
    return ok;
}

static void remove_leftovers(fl_plan *p, const fl_round *round)
{
    for (uint64_t i = 0; i < p->shards; i++)
        fl_folder_remove(fl_plan_shard_folder(p, i));
    if (fl_document_flag(p->document, "rounds", false))
        fl_folder_remove(round->rounds.folder);
    unlink(fl_path_in(&p->arena, p->folder, FL_CACHE_FILE));
    unlink(fl_path_in(&p->arena, p->folder, FL_OLD_CACHE_FILE));
}

bool fl_shards_merge(fl_pipeline *pipeline, const char *folder, fl_export_report *report,
                     fl_next_round *next, fl_error *err)
{
    fl_plan p;
    fl_round round = {0};
    bool ok = fl_plan_open(folder, pipeline, &p, err) && fl_round_open(&p, &round, err);
    if (ok && !fl_plan_is_merged(&p))
        ok = check_all_done(&p, &round, err) &&
             (round.is_last ? gather_files(&p, pipeline, report, err)
                            : fl_round_finish(&p, &round, pipeline, err));
    if (ok && round.is_last)
        remove_leftovers(&p, &round);
    *next = (fl_next_round){round.is_last ? 0 : round.rounds.round + 1, !round.rounds.is_due};
    fl_round_close(&round);
    fl_plan_close(&p);
    return ok;
}
