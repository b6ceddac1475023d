#include "pipeline/shares.h"

#include <stdlib.h>

#include "pipeline/phases.h"
#include "stage/model/batches/lengths.h"
#include "value/roles.h"

typedef struct {
    uint64_t rows, repeats, tokens;
} tally;

typedef struct {
    size_t count;
    tally of_inputs[];
} tallies;

typedef struct {
    fl_stream *rows, *output; /* the second is NULL unless tokens are counted */
    fl_job *job;
    const fl_mixture *mixture;
    const uint64_t *next; /* the number of the row to be measured */
    tallies *out;
} tallying;

static tallies *new_tallies(size_t count)
{
    tallies *made = fl_calloc(1, sizeof *made + count * sizeof(tally));
    made->count = count;
    return made;
}

/* A step may make several rows of one draw, and those are no repeats of each other. */
static void count_rows(const fl_mixture *mixture, const uint64_t *numbers, uint64_t count,
                       tallies *out)
{
    fl_selection met = fl_selection_none(mixture->draws.count),
                 repeated = fl_selection_none(mixture->draws.count),
                 *given = fl_calloc(mixture->count, sizeof *given);
    for (size_t i = 0; i < mixture->count; i++)
        given[i] = fl_selection_none(mixture->inputs[i].count);
    for (const uint64_t *number = numbers; number < numbers + count; number++) {
        uint64_t draw = mixture->draws.items[*number];
        size_t input = fl_draw_input(draw);
        if (!fl_selection_has(&met, *number) &&
            fl_selection_has(&given[input], fl_draw_position(draw)))
            fl_selection_add(&repeated, *number);
        fl_selection_add(&met, *number);
        fl_selection_add(&given[input], fl_draw_position(draw));
        out->of_inputs[input].rows++;
        out->of_inputs[input].repeats += fl_selection_has(&repeated, *number);
    }
    for (size_t i = 0; i < mixture->count; i++)
        fl_selection_free(&given[i]);
    free(given);
    fl_selection_free(&repeated);
    fl_selection_free(&met);
}

static bool add_tokens(void *context, const uint32_t *lengths, size_t count)
{
    tallying *t = context;
    tally *own = &t->out->of_inputs[fl_draw_input(t->mixture->draws.items[*t->next++])];
    for (size_t i = 0; i < count; i++)
        own->tokens += lengths[i];
    return true;
}

static void *make_tallies(void *context, fl_error *err)
{
    tallying *t = context;
    uint64_t count, *numbers = fl_source_numbers(t->rows, t->job, err);
    t->out = new_tallies(t->mixture->count);
    t->next = numbers;
    bool ok = numbers && fl_stream_count(t->rows, t->job, &count, err) &&
              (!t->output || fl_measure_rows(t->rows, t->output, add_tokens, t, t->job, err));
    if (ok)
        count_rows(t->mixture, numbers, count, t->out);
    else
        free(t->out);
    free(numbers);
    return ok ? t->out : NULL;
}

static bool save_tallies(void *value, fl_buf *out)
{
    const tallies *all = value;
    for (const tally *own = all->of_inputs; own < all->of_inputs + all->count; own++) {
        fl_buf_varint(out, own->rows);
        fl_buf_varint(out, own->repeats);
        fl_buf_varint(out, own->tokens);
    }
    return true;
}

static void *load_tallies(void *context, fl_loader *from, fl_error *err)
{
    (void)err;
    tallies *all = new_tallies(((const tallying *)context)->mixture->count);
    for (tally *own = all->of_inputs; own < all->of_inputs + all->count; own++) {
        own->rows = fl_load_number(from, UINT64_MAX);
        own->repeats = fl_load_number(from, UINT64_MAX);
        own->tokens = fl_load_number(from, UINT64_MAX);
    }
    return all;
}

static bool add_tallies(tallying *t, fl_shares *out, fl_error *err)
{
    static const fl_result_type type = {"shares", 64, free, save_tallies, .load = load_tallies};
    fl_key key = fl_key_add_number(fl_stream_key(t->output ? t->output : t->rows), !!t->output);
    fl_result *found = fl_cache_get(fl_stream_cache(t->rows), &type, key, make_tallies, t, err);
    if (!found)
        return false;
    for (size_t i = 0; i < out->inputs.count; i++) {
        const tally *own = &((const tallies *)found->value)->of_inputs[i];
        out->inputs.items[i].rows = own->rows;
        out->inputs.items[i].repeats = own->repeats;
        out->inputs.items[i].tokens = own->tokens;
    }
    fl_result_unref(found);
    return true;
}

static bool has_tokens(const fl_recipe *recipe, const fl_stream *rows)
{
    return !fl_recipe_varies(recipe) && (fl_recipe_has_phase(recipe, FL_TOKENIZE) ||
                                         (!fl_recipe_has_phase(recipe, FL_RENDER) &&
                                          fl_find_id_fields(fl_stream_schema(rows)).ids));
}

bool fl_find_shares(fl_pipeline *pipeline, fl_share_detail detail, fl_arena *arena, fl_shares *out,
                    fl_error *err)
{
    const fl_recipe *recipe = fl_pipeline_recipe(pipeline);
    *out = (fl_shares){0};
    if (fl_shared_of(recipe).mixed.count == 0)
        return true;
    size_t steps = detail == FL_AS_DRAWN ? 0 : fl_recipe_step_count(recipe);
    tallying t = {fl_pipeline_steps(pipeline, steps, err), .job = fl_pipeline_job(pipeline)};
    if (!t.rows)
        return false;
    t.mixture = fl_stream_mixture(t.rows);
    for (const fl_mixed_input *input = t.mixture->inputs;
         input < t.mixture->inputs + t.mixture->count; input++)
        FL_ARENA_PUSH(
            arena, out->inputs,
            (fl_share){fl_arena_format(arena, "%s", input->name),
                       input->template ? fl_arena_format(arena, "%s", input->template) : NULL,
                       input->source, input->count, input->weight, input->drawn, input->drawn,
                       .repeats = fl_repeats_of(input)});
    out->has_tokens = detail == FL_WITH_TOKENS && has_tokens(recipe, t.rows);
    if (out->has_tokens &&
        !(t.output = fl_pipeline_apply(pipeline, t.rows, -1, FL_RENDER, FL_TOKENIZE, err)))
        return false;
    bool ok = (steps == 0 && !t.output) || add_tallies(&t, out, err);
    fl_stream_unref(t.output);
    return ok;
}

size_t fl_inputs_of_source(const fl_shares *shares, size_t first)
{
    size_t end = first;
    while (end < shares->inputs.count &&
           shares->inputs.items[end].source == shares->inputs.items[first].source)
        end++;
    return end - first;
}

fl_share fl_sum_of_shares(const fl_share *shares, size_t count)
{
    fl_share sum = {0};
    for (const fl_share *share = shares; share < shares + count; share++) {
        sum.available += share->available;
        sum.weight += share->weight;
        sum.drawn += share->drawn;
        sum.rows += share->rows;
        sum.repeats += share->repeats;
        sum.tokens += share->tokens;
    }
    return sum;
}
