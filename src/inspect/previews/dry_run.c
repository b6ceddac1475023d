#include "inspect/previews/dry_run.h"

#include <stdlib.h>

#include "base/utf8.h"
#include "pipeline/catalog.h"
#include "stage/model/trace.h"

typedef struct {
    fl_dry_run_options options;
    fl_dry_run *whole;
} dry_running;

/* Of one row. */
typedef struct {
    size_t tokens; /* with the special ones, and before any cut */
    size_t unknown, characters;
    size_t labelled, trained; /* of those that are given with a loss mask */
    bool is_packed;
    size_t packed, trained_when_packed;
} token_counts;

typedef struct {
    fl_trace trace;
    token_counts row;
    fl_dry_run chunk;
} partial;

static bool count_tokens(fl_trace *self, const fl_tokenizing *tokenizing, fl_tokenized *row)
{
    token_counts *counts = &((partial *)self)->row;
    uint32_t unknown = fl_tokenizer_about(tokenizing->tokenizer)->unknown_id;
    counts->tokens = fl_tokenized_length(tokenizing, row);
    for (size_t side = 0; side < 2 && row->values[side]; side++) {
        const fl_value *text = row->values[side];
        for (size_t i = 0; i < (text->kind == FL_LIST ? text->len : 1); i++)
            counts->characters +=
                fl_utf8_length(fl_value_str(text->kind == FL_LIST ? &text->items[i] : text));
        for (size_t i = 0; i < row->tokens[side].count; i++)
            counts->unknown += row->tokens[side].items[i].id == unknown;
    }
    return true;
}

static void count_window(fl_trace *self, const fl_tokenizing *tokenizing, const fl_tokenized *row)
{
    partial *own = (partial *)self;
    own->chunk.longest_example =
        FL_MAX(own->chunk.longest_example, fl_window_length(tokenizing, row));
    if (fl_tokenizing_has_loss(tokenizing)) {
        own->row.labelled += row->labels.count;
        own->row.trained += fl_tokenized_trained(row);
    }
}

static void count_packed(fl_trace *self, size_t tokens, size_t trained)
{
    token_counts *counts = &((partial *)self)->row;
    counts->is_packed = true;
    counts->packed += tokens;
    counts->trained_when_packed += trained;
}

static void *open_partial(void *context)
{
    (void)context;
    partial *own = FL_NEW(partial);
    own->trace =
        (fl_trace){.tokenized = count_tokens, .window = count_window, .packed = count_packed};
    return own;
}

static fl_trace *trace_of(void *local)
{
    return &((partial *)local)->trace;
}

static void close_partial(void *context, void *local)
{
    (void)context;
    fl_dry_run_free(&((partial *)local)->chunk);
    free(local);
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

static void add_outcome(void *local, fl_row_outcome outcome)
{
    partial *own = local;
    fl_dry_run *chunk = &own->chunk;
    fl_dry_run_line line = {
        FL_FAILED, outcome.failure ? outcome.failure->message : NULL, 1, {&(uint64_t){0}, 1, 1}};
    bool passes = !outcome.failure;
    if (!passes)
        add_line(chunk, &line, chunk->rows);
    for (size_t i = 0; i < outcome.counts->lines.count; i++) {
        line.kind =
            outcome.counts->lines.items[i].outcome == FL_LEFT_OUT ? FL_DROPPED : FL_REMARKED;
        line.reason = outcome.counts->lines.items[i].reason;
        passes &= line.kind != FL_DROPPED;
        add_line(chunk, &line, chunk->rows);
    }
    token_counts row = passes ? own->row : (token_counts){0};
    bool is_packed = row.is_packed && row.labelled > 0;
    chunk->rows++;
    chunk->passed += passes;
    chunk->unknown += row.unknown;
    chunk->characters += row.characters;
    chunk->labelled += is_packed ? row.packed : row.labelled;
    chunk->trained += is_packed ? row.trained_when_packed : row.trained;
    if (passes)
        fl_lengths_add(&chunk->tokens, row.tokens);
    FL_PUSH(chunk->lengths, (uint32_t)row.tokens);
    own->row = (token_counts){0};
}

static bool merge(void *context, void *local, bool *enough, fl_error *err)
{
    (void)enough, (void)err;
    const dry_running *r = context;
    fl_dry_run *chunk = &((partial *)local)->chunk, *dry_run = r->whole;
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
    dry_run->longest_example = FL_MAX(dry_run->longest_example, chunk->longest_example);
    fl_dry_run_free(chunk);
    if (r->options.tell)
        r->options.tell(r->options.context, dry_run);
    return true;
}

/* Only packing reads the tokenizer's output, so otherwise that is asked for next to none. */
static bool make_brief(fl_recipe **recipe, bool packs, fl_error *err)
{
    fl_recipe_unset(recipe, FL_OPT(common, carry));
    fl_recipe_unset(recipe, FL_OPT(batch, pad));
    fl_recipe_unset(recipe, FL_OPT(budget, token_budget));
    return packs || !FL_HAS_STAGE(*recipe, tokenize) ||
           fl_recipe_set(recipe, FL_OPT(tokenize, emit), "row", err);
}

bool fl_dry_run_rows(fl_pipeline *pipeline, fl_stream *rows, fl_dry_run_options options,
                     fl_dry_run *out, fl_error *err)
{
    fl_recipe *recipe = fl_recipe_ref(fl_pipeline_recipe(pipeline));
    bool packs =
        options.packs && FL_HAS_STAGE(recipe, tokenize) && FL_CONFIG(recipe, batch).pack.value > 0;
    fl_pipeline *brief =
        make_brief(&recipe, packs, err) ? fl_pipeline_open_beside(pipeline, recipe) : NULL;
    fl_stream *output =
        brief ? fl_pipeline_apply(brief, rows, -1, FL_RENDER, packs ? FL_BATCH : FL_TOKENIZE, err)
              : NULL;
    fl_pass pass = {"checking rows",
                    .context = &(dry_running){options, out},
                    .open = open_partial,
                    .merge = merge,
                    close_partial,
                    trace_of,
                    rows,
                    add_outcome};
    bool ok = output &&
              fl_pass_run(fl_stream_before_gathers(output), &pass, fl_pipeline_job(pipeline), err);
    fl_stream_unref(output);
    fl_pipeline_close(brief);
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
