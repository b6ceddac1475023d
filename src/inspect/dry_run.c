#include "inspect/dry_run.h"

#include <stdlib.h>

#include "pipeline/parts.h"
#include "stage/model/batch.h"
#include "stage/model/tokenize.h"
#include "tokenize/alignment.h"

enum { TEMPLATE, TOKENIZER, STAGES };

typedef struct {
    fl_stage *stages[STAGES]; /* NULL if the recipe lacks one */
    fl_packing packing;
    fl_dry_run_options options;
    fl_dry_run *dry_run;
} reviewer;

typedef struct {
    fl_emitter input; /* first, so that its callback finds the rest */
    fl_packing packing;
    uint64_t longest;
    size_t tokens, trained; /* of one row */
} packer;

typedef struct {
    fl_emitter rendered; /* first, so that its callback finds the rest */
    packer finished;
    const reviewer *owner;
    void *locals[STAGES];
    fl_row_counts counts; /* of one row */
    fl_token_counts measured;
    fl_dry_run chunk;
} part;

static bool admit(fl_emitter *self, const fl_row *row, fl_error *err)
{
    packer *own = (packer *)self;
    if (own->packing.size == 0)
        return true;
    const fl_value *ids = fl_map_get(&row->value, FL_STR("input_ids"));
    size_t length;
    own->longest = FL_MAX(own->longest, ids ? ids->len : 0);
    if (!fl_admit_row(&own->packing, row, self->counts, &length, err))
        return false;
    own->tokens += length;
    own->trained += fl_trained_when_packed(&row->value, length);
    return true;
}

static bool tokenize(fl_emitter *self, const fl_row *row, fl_error *err)
{
    part *own = (part *)self;
    const fl_stage *stage = own->owner->stages[TOKENIZER];
    own->finished.input.arena = self->arena;
    if (stage && !stage->type->map->map(stage->binding.state, own->locals[TOKENIZER], row,
                                        &own->finished.input, err))
        return false;
    if (stage)
        own->measured = fl_tokenized_counts(stage, own->locals[TOKENIZER]);
    return true;
}

static void *open_partial(void *context)
{
    const reviewer *r = context;
    part *own = FL_NEW(part);
    *own = (part){{tokenize, .counts = &own->counts},
                  {{admit, .counts = &own->counts}, .packing = r->packing},
                  .owner = r};
    for (size_t i = 0; i < STAGES; i++)
        own->locals[i] =
            r->stages[i] ? r->stages[i]->type->map->open(r->stages[i]->binding.state) : NULL;
    return own;
}

static void close_partial(void *context, void *local)
{
    const reviewer *r = context;
    part *own = local;
    for (size_t i = 0; i < STAGES; i++)
        if (r->stages[i])
            r->stages[i]->type->map->close(own->locals[i]);
    fl_row_counts_free(&own->counts);
    fl_dry_run_free(&own->chunk);
    free(own);
}

/* `from` holds positions that count from `first`. */
static void add_line(fl_dry_run *dry_run, const fl_dry_run_line *from, uint64_t first)
{
    size_t at = 0;
    while (
        at < dry_run->lines.count &&
        (dry_run->lines.items[at].kind != from->kind ||
         (from->kind != FL_FAILED && strcmp(dry_run->lines.items[at].reason, from->reason) != 0)))
        at++;
    if (at == dry_run->lines.count) {
        fl_dry_run_line added = {
            from->kind, .reason = fl_arena_str(&dry_run->arena, fl_cstr(from->reason)).ptr};
        FL_ARENA_PUSH(&dry_run->arena, dry_run->lines, added);
        for (; at > 0 && dry_run->lines.items[at - 1].kind > added.kind; at--)
            dry_run->lines.items[at] = dry_run->lines.items[at - 1];
        dry_run->lines.items[at] = added;
    }
    fl_dry_run_line *line = &dry_run->lines.items[at];
    line->count += from->count;
    for (size_t i = 0; i < from->positions.count && line->positions.count < FL_DRY_RUN_ROWS; i++)
        FL_ARENA_PUSH(&dry_run->arena, line->positions, first + from->positions.items[i]);
}

static bool review_row(void *context, void *local, const fl_row *row, fl_arena *arena,
                       fl_error *err)
{
    const fl_stage *template = ((reviewer *)context)->stages[TEMPLATE];
    part *own = local;
    fl_dry_run *chunk = &own->chunk;
    fl_dry_run_line line = {FL_FAILED, err->message, 1, {&(uint64_t){0}, 1, 1}};
    own->rendered.arena = arena;
    own->measured = (fl_token_counts){0};
    own->finished.tokens = own->finished.trained = 0;
    bool ok = template ? template->type->map->map(template->binding.state, own->locals[TEMPLATE],
                                                  row, &own->rendered, err)
                       : tokenize(&own->rendered, row, err);
    /* An endless template would take its whole allowance again on every row. */
    if (!ok && (err->status != FL_BAD_INPUT || err->is_limit))
        return false;
    if (!ok)
        add_line(chunk, &line, chunk->rows);
    for (size_t i = 0; i < own->counts.lines.count; i++) {
        line.kind = own->counts.lines.items[i].outcome == FL_LEFT_OUT ? FL_DROPPED : FL_REMARKED;
        line.reason = own->counts.lines.items[i].reason;
        ok &= line.kind != FL_DROPPED;
        add_line(chunk, &line, chunk->rows);
    }
    fl_row_counts_clear(&own->counts);
    chunk->rows++;
    chunk->passed += ok;
    if (ok) {
        bool is_packed = own->finished.packing.size > 0 && own->measured.labelled > 0;
        chunk->unknown += own->measured.unknown;
        chunk->characters += own->measured.characters;
        chunk->labelled += is_packed ? own->finished.tokens : own->measured.labelled;
        chunk->trained += is_packed ? own->finished.trained : own->measured.trained;
        fl_lengths_add(&chunk->tokens, own->measured.tokens);
    }
    FL_PUSH(chunk->lengths, ok ? (uint32_t)own->measured.tokens : 0);
    return true;
}

static bool merge(void *context, void *local, bool *enough, fl_error *err)
{
    (void)enough, (void)err;
    const reviewer *r = context;
    fl_dry_run *chunk = &((part *)local)->chunk, *dry_run = r->dry_run;
    for (size_t i = 0; i < chunk->lines.count; i++)
        add_line(dry_run, &chunk->lines.items[i], dry_run->rows);
    for (size_t i = 0; r->options.keeps_lengths && i < chunk->lengths.count; i++)
        FL_PUSH(dry_run->lengths, chunk->lengths.items[i]);
    fl_lengths_merge(&dry_run->tokens, &chunk->tokens);
    dry_run->rows += chunk->rows;
    dry_run->passed += chunk->passed;
    dry_run->unknown += chunk->unknown;
    dry_run->characters += chunk->characters;
    dry_run->labelled += chunk->labelled;
    dry_run->trained += chunk->trained;
    dry_run->longest_example = FL_MAX(dry_run->longest_example, ((part *)local)->finished.longest);
    fl_dry_run_free(chunk);
    if (r->options.tell)
        r->options.tell(r->options.context, dry_run);
    return true;
}

bool fl_dry_run_rows(const fl_request *request, fl_stream *rows, fl_dry_run_options options,
                     fl_dry_run *out, fl_error *err)
{
    reviewer r = {.options = options, .dry_run = out};
    fl_request brief = *request;
    fl_recipe *recipe = fl_recipe_ref(request->recipe);
    fl_stream *train = NULL;
    if (options.packs && fl_plan_wants(recipe, "tokenizer"))
        r.packing = fl_packing_of(recipe);
    /* Only packing reads the output, so otherwise the tokenizer is asked for next to none. */
    bool ok = !fl_plan_wants(recipe, "tokenizer") || r.packing.size > 0 ||
              fl_recipe_set(&recipe, "emit", "row", err);
    fl_recipe_unset(&recipe, "carry");
    brief.recipe = recipe;
    ok =
        ok && fl_preview_train(&brief, &train, err) &&
        fl_plan_stage(&brief, "template", rows, fl_stream_schema(rows), train, &r.stages[TEMPLATE],
                      err) &&
        fl_plan_stage(&brief, "tokenizer", rows,
                      r.stages[TEMPLATE] ? r.stages[TEMPLATE]->binding.out : fl_stream_schema(rows),
                      NULL, &r.stages[TOKENIZER], err) &&
        fl_pass_run(rows,
                    &(fl_pass){"checking rows", FL_ALL_FIELDS, &r, false, open_partial, review_row,
                               merge, close_partial},
                    request->job, err);
    fl_stage_free(r.stages[TOKENIZER]);
    fl_stage_free(r.stages[TEMPLATE]);
    fl_stream_unref(train);
    fl_recipe_unref(recipe);
    return ok;
}

bool fl_dry_run_is_problem(const fl_dry_run_line *line)
{
    return strcmp(line->reason, fl_fit_name(FL_FITS)) != 0;
}

fl_selection fl_dry_run_selection(const fl_dry_run *dry_run, const fl_dry_run_line *line)
{
    fl_selection rows = fl_selection_none(dry_run->rows);
    for (size_t i = 0; i < line->positions.count; i++)
        fl_selection_add(&rows, line->positions.items[i]);
    return rows;
}

const char *fl_dry_run_next_problem(const fl_dry_run *dry_run, bool forwards, uint64_t *position)
{
    uint64_t from = *position;
    const char *reason = NULL;
    for (size_t i = 0; i < dry_run->lines.count; i++) {
        const fl_dry_run_line *line = &dry_run->lines.items[i];
        for (size_t k = 0; fl_dry_run_is_problem(line) && k < line->positions.count; k++) {
            uint64_t at = line->positions.items[k];
            if (forwards ? at > from && (!reason || at < *position)
                         : at < from && (!reason || at > *position)) {
                *position = at;
                reason = line->reason;
            }
        }
    }
    return reason;
}

void fl_dry_run_copy(const fl_dry_run *dry_run, fl_dry_run *out)
{
    *out = (fl_dry_run){dry_run->rows,
                        dry_run->passed,
                        .tokens = dry_run->tokens,
                        .unknown = dry_run->unknown,
                        .characters = dry_run->characters,
                        .labelled = dry_run->labelled,
                        .trained = dry_run->trained,
                        .longest_example = dry_run->longest_example};
    out->tokens.counts.items = fl_calloc(dry_run->tokens.counts.capacity, sizeof(uint64_t));
    for (size_t i = 0; i < dry_run->tokens.counts.count; i++)
        out->tokens.counts.items[i] = dry_run->tokens.counts.items[i];
    for (size_t i = 0; i < dry_run->lines.count; i++)
        add_line(out, &dry_run->lines.items[i], 0);
}

void fl_dry_run_free(fl_dry_run *dry_run)
{
    free(dry_run->tokens.counts.items);
    free(dry_run->lengths.items);
    fl_arena_free(&dry_run->arena);
    *dry_run = (fl_dry_run){0};
}
