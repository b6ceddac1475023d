#include "pipeline/chain.h"

#include <stdlib.h>

#include "pipeline/parts.h"

#define MOST_STAGES 5

typedef struct {
    fl_emitter input; /* first, so that its callback finds the rest */
    fl_chain *chain;
    fl_stage *stage; /* NULL at the end */
    void *local;
} chain_link;

struct fl_chain {
    chain_link links[MOST_STAGES + 1];
    size_t count;
    fl_stream *rows;
    fl_row_counts counts;
    fl_arena scratch, kept;
    uint64_t given, wanted;
    fl_value output;
};

static bool pass_on(fl_emitter *self, const fl_row *row, fl_error *err)
{
    chain_link *at = (chain_link *)self;
    fl_chain *chain = at->chain;
    if (at->stage)
        return at->stage->type->map
                   ? at->stage->type->map->map(at->stage->binding.state, at->local, row,
                                               &at[1].input, err)
                   : at->stage->type->gather->take(at->local, row, &at[1].input, err);
    if (chain->given <= chain->wanted) {
        fl_arena_reset(&chain->kept);
        chain->output = fl_value_copy(&row->value, &chain->kept);
        chain->given++;
    }
    return true;
}

fl_chain *fl_chain_open(const fl_request *request, fl_stream *rows, const char *groups,
                        fl_error *err)
{
    fl_chain *chain = FL_NEW(fl_chain);
    fl_stream *train;
    chain->rows = fl_stream_ref(rows);
    for (size_t i = 0; i <= MOST_STAGES; i++)
        chain->links[i] =
            (chain_link){{pass_on, &chain->scratch, &chain->counts, false}, .chain = chain};
    bool ok = fl_preview_train(request, &train, err);
    for (fl_str rest = fl_cstr(groups), group; ok && fl_str_next(&rest, ' ', &group);) {
        chain_link *next = &chain->links[chain->count];
        ok = fl_plan_stage(request, fl_arena_str(&chain->scratch, group).ptr, rows,
                           fl_chain_schema(chain), train, &next->stage, err);
        if (next->stage)
            next->local = (next->stage->type->map
                               ? next->stage->type->map->open
                               : next->stage->type->gather->open)(next->stage->binding.state);
        chain->count += next->stage != NULL;
    }
    fl_stream_unref(train);
    if (!ok)
        fl_chain_close(chain);
    return ok ? chain : NULL;
}

const fl_stage *fl_chain_stage(const fl_chain *chain)
{
    return chain->count ? chain->links[chain->count - 1].stage : NULL;
}

const fl_schema *fl_chain_schema(const fl_chain *chain)
{
    return chain->count ? fl_chain_stage(chain)->binding.out : fl_stream_schema(chain->rows);
}

bool fl_chain_row(fl_chain *chain, const fl_row *row, fl_arena *arena, fl_value *out, fl_error *err)
{
    chain->given = chain->wanted = 0;
    fl_row_counts_clear(&chain->counts);
    if (!pass_on(&chain->links->input, row, err))
        return false;
    *out = fl_value_copy(&chain->output, arena);
    return chain->given > 0 ||
           fl_fail(err, FL_BAD_INPUT, "this row is left out: %s",
                   chain->counts.lines.count ? chain->counts.lines.items[0].reason
                                             : "it gives nothing");
}

bool fl_chain_output(fl_chain *chain, uint64_t *index, fl_job *job, fl_arena *arena, fl_value *out,
                     fl_error *err)
{
    fl_page_row page[64];
    fl_error first_failure = {0};
    bool ok = true;
    chain->wanted = *index;
    for (size_t got = 1, first = 0; ok && got > 0 && chain->given <= *index; first += got) {
        fl_arena_reset(&chain->scratch);
        ok = fl_job_check(job, err) && fl_stream_page(chain->rows, first, FL_COUNT(page), job,
                                                      &chain->scratch, page, &got, err);
        for (size_t i = 0; ok && i < got && chain->given <= *index; i++) {
            if (page[i].problem || pass_on(&chain->links->input, &page[i].row, err))
                continue;
            first_failure = first_failure.status ? first_failure : *err;
            ok = !err->is_limit;
        }
        /* A recipe that fails on every row is not tried on them all. */
        got = chain->given == 0 && first_failure.status && first >= 16 * FL_COUNT(page) ? 0 : got;
    }
    const fl_stage *last = fl_chain_stage(chain);
    ok = ok && (!last || last->type->map ||
                last->type->gather->flush(chain->links[chain->count - 1].local,
                                          &chain->links[chain->count].input, err));
    if (ok && chain->given == 0 && first_failure.status) {
        *err = first_failure;
        return false;
    }
    *index = chain->given - (chain->given > 0);
    *out = fl_value_copy(&chain->output, arena);
    return ok;
}

void fl_chain_close(fl_chain *chain)
{
    if (!chain)
        return;
    for (chain_link *at = chain->links; at->stage; at++) {
        (at->stage->type->map ? at->stage->type->map->close
                              : at->stage->type->gather->close)(at->local);
        fl_stage_free(at->stage);
    }
    fl_stream_unref(chain->rows);
    fl_row_counts_free(&chain->counts);
    fl_arena_free(&chain->scratch);
    fl_arena_free(&chain->kept);
    free(chain);
}
