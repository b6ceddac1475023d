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
    fl_review_options options;
    fl_review *review;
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
    fl_tally tally; /* of one row */
    fl_token_counts counts;
    fl_review chunk;
} part;

static bool admit(fl_emitter *self, const fl_row *row, fl_error *err)
{
    packer *own = (packer *)self;
    if (own->packing.size == 0)
        return true;
    const fl_value *ids = fl_map_get(&row->value, FL_STR("input_ids"));
    size_t length;
    own->longest = FL_MAX(own->longest, ids ? ids->len : 0);
    if (!fl_admit_row(&own->packing, row, self->tally, &length, err))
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
        own->counts = fl_tokenized_counts(stage, own->locals[TOKENIZER]);
    return true;
}

static void *open_part(void *context)
{
    const reviewer *r = context;
    part *own = FL_NEW(part);
    *own = (part){{tokenize, .tally = &own->tally},
                  {{admit, .tally = &own->tally}, .packing = r->packing},
                  .owner = r};
    for (size_t i = 0; i < STAGES; i++)
        own->locals[i] =
            r->stages[i] ? r->stages[i]->type->map->open(r->stages[i]->binding.state) : NULL;
    return own;
}

static void close_part(void *context, void *local)
{
    const reviewer *r = context;
    part *own = local;
    for (size_t i = 0; i < STAGES; i++)
        if (r->stages[i])
            r->stages[i]->type->map->close(own->locals[i]);
    fl_tally_free(&own->tally);
    fl_review_free(&own->chunk);
    free(own);
}

/* `from` holds positions that count from `first`. */
static void add_line(fl_review *review, const fl_review_line *from, uint64_t first)
{
    size_t at = 0;
    while (at < review->lines.count &&
           (review->lines.items[at].kind != from->kind ||
            (from->kind != FL_FAILED && strcmp(review->lines.items[at].reason, from->reason) != 0)))
        at++;
    if (at == review->lines.count) {
        fl_review_line added = {from->kind,
                                .reason = fl_arena_str(&review->arena, fl_cstr(from->reason)).ptr};
        FL_ARENA_PUSH(&review->arena, review->lines, added);
        for (; at > 0 && review->lines.items[at - 1].kind > added.kind; at--)
            review->lines.items[at] = review->lines.items[at - 1];
        review->lines.items[at] = added;
    }
    fl_review_line *line = &review->lines.items[at];
    line->count += from->count;
    for (size_t i = 0; i < from->positions.count && line->positions.count < FL_REVIEW_ROWS; i++)
        FL_ARENA_PUSH(&review->arena, line->positions, first + from->positions.items[i]);
}

static bool review_row(void *context, void *local, const fl_row *row, fl_arena *arena,
                       fl_error *err)
{
    const fl_stage *template = ((reviewer *)context)->stages[TEMPLATE];
    part *own = local;
    fl_review *chunk = &own->chunk;
    fl_review_line line = {FL_FAILED, err->message, 1, {&(uint64_t){0}, 1, 1}};
    own->rendered.arena = arena;
    own->counts = (fl_token_counts){0};
    own->finished.tokens = own->finished.trained = 0;
    bool ok = template ? template->type->map->map(template->binding.state, own->locals[TEMPLATE],
                                                  row, &own->rendered, err)
                       : tokenize(&own->rendered, row, err);
    /* An endless template would take its whole allowance again on every row. */
    if (!ok && (err->status != FL_BAD_INPUT || err->is_limit))
        return false;
    if (!ok)
        add_line(chunk, &line, chunk->rows);
    for (size_t i = 0; i < own->tally.lines.count; i++) {
        line.kind = own->tally.lines.items[i].fate == FL_LEFT_OUT ? FL_DROPPED : FL_REMARKED;
        line.reason = own->tally.lines.items[i].reason;
        ok &= line.kind != FL_DROPPED;
        add_line(chunk, &line, chunk->rows);
    }
    fl_tally_clear(&own->tally);
    chunk->rows++;
    chunk->passed += ok;
    if (ok) {
        bool is_packed = own->finished.packing.size > 0 && own->counts.labelled > 0;
        chunk->unknown += own->counts.unknown;
        chunk->characters += own->counts.characters;
        chunk->labelled += is_packed ? own->finished.tokens : own->counts.labelled;
        chunk->trained += is_packed ? own->finished.trained : own->counts.trained;
        fl_lengths_add(&chunk->tokens, own->counts.tokens);
    }
    FL_PUSH(chunk->lengths, ok ? (uint32_t)own->counts.tokens : 0);
    return true;
}

static bool merge(void *context, void *local, bool *enough, fl_error *err)
{
    (void)enough, (void)err;
    const reviewer *r = context;
    fl_review *chunk = &((part *)local)->chunk, *review = r->review;
    for (size_t i = 0; i < chunk->lines.count; i++)
        add_line(review, &chunk->lines.items[i], review->rows);
    for (size_t i = 0; r->options.keeps_lengths && i < chunk->lengths.count; i++)
        FL_PUSH(review->lengths, chunk->lengths.items[i]);
    fl_lengths_merge(&review->tokens, &chunk->tokens);
    review->rows += chunk->rows;
    review->passed += chunk->passed;
    review->unknown += chunk->unknown;
    review->characters += chunk->characters;
    review->labelled += chunk->labelled;
    review->trained += chunk->trained;
    review->longest_example = FL_MAX(review->longest_example, ((part *)local)->finished.longest);
    fl_review_free(chunk);
    if (r->options.tell)
        r->options.tell(r->options.context, review);
    return true;
}

bool fl_review_rows(const fl_request *request, fl_stream *rows, fl_review_options options,
                    fl_review *out, fl_error *err)
{
    reviewer r = {.options = options, .review = out};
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
        fl_stream_sweep(rows,
                        &(fl_sweep){"checking rows", FL_ALL_FIELDS, &r, false, open_part,
                                    review_row, merge, close_part},
                        request->job, err);
    fl_stage_free(r.stages[TOKENIZER]);
    fl_stage_free(r.stages[TEMPLATE]);
    fl_stream_unref(train);
    fl_recipe_unref(recipe);
    return ok;
}

bool fl_review_is_problem(const fl_review_line *line)
{
    return strcmp(line->reason, fl_fit_name(FL_FITS)) != 0;
}

fl_selection fl_review_selection(const fl_review *review, const fl_review_line *line)
{
    fl_selection rows = fl_selection_none(review->rows);
    for (size_t i = 0; i < line->positions.count; i++)
        fl_selection_add(&rows, line->positions.items[i]);
    return rows;
}

const char *fl_review_next_problem(const fl_review *review, bool forwards, uint64_t *position)
{
    uint64_t from = *position;
    const char *reason = NULL;
    for (size_t i = 0; i < review->lines.count; i++) {
        const fl_review_line *line = &review->lines.items[i];
        for (size_t k = 0; fl_review_is_problem(line) && k < line->positions.count; k++) {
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

void fl_review_copy(const fl_review *review, fl_review *out)
{
    *out = (fl_review){review->rows,
                       review->passed,
                       .tokens = review->tokens,
                       .unknown = review->unknown,
                       .characters = review->characters,
                       .labelled = review->labelled,
                       .trained = review->trained,
                       .longest_example = review->longest_example};
    out->tokens.counts.items = fl_calloc(review->tokens.counts.capacity, sizeof(uint64_t));
    for (size_t i = 0; i < review->tokens.counts.count; i++)
        out->tokens.counts.items[i] = review->tokens.counts.items[i];
    for (size_t i = 0; i < review->lines.count; i++)
        add_line(out, &review->lines.items[i], 0);
}

void fl_review_free(fl_review *review)
{
    free(review->tokens.counts.items);
    free(review->lengths.items);
    fl_arena_free(&review->arena);
    *review = (fl_review){0};
}
