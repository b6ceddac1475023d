/* Counts each input, weighs it and draws. The stream is cached, so that the pipelines of one export
 * and the screens' queries share its draws and its spools. */
#include "stage/source/mix_config.h"

#include <stdlib.h>

#include "split/mixing.h"

#include "stage/releasing.h"
#include "stage/source/mix_schema.h"
#include "stage/source/mix_weights.h"
#include "stream/exact_schema.h"
#include "stream/mixed_stream.h"
#include "stream/rounds/rounds.h"
#include "value/roles.h"

#define IN(member) FL_MEMBER(fl_mix_config, member)

static const fl_option options[] = {
    {"mix", IN(mix), FL_OPTION_SOURCE, "SOURCE",
     "A dataset or recipe to draw from; the same as an operand of `mix`",
     FL_REPEATS | FL_IS_OPERAND, FL_SHARED_FROM(FL_SOURCE, mixed)},
    {"weights", IN(weights), FL_OPTION_TEXT, "5,3,2",
     .help = "A weight for each source; by default its rows", .outdates = "temperature rates",
     .needs = "mix"},
    {"temperature", IN(temperature), FL_OPTION_TEXT, "T",
     .help = "Weigh each source by its rows to the power 1/T", .outdates = "weights rates",
     .needs = "mix"},
    {"rates", IN(rates), FL_OPTION_CHOICE, "t0",
     .help = "Weigh each template of each source as T0 does", .outdates = "weights temperature",
     .needs = "mix"},
    {"cap", IN(cap), FL_OPTION_COUNT, "N", .help = "Weigh no source as more than N rows",
     .needs = "mix", .yields_to = "weights"},
    {"mix-size", IN(size), FL_OPTION_COUNT, "N",
     .help = "The mixture's rows, of which each source gives its share; also --size N",
     .outdates = "token-budget", .needs = "mix"},
    {"stop", IN(stop), FL_OPTION_CHOICE, "first|all",
     .help = "Draw until the first source runs out, or until all have", .needs = "mix",
     .yields_to = "mix-size token-budget"},
    {"source-field", IN(source_field), FL_OPTION_TEXT, "NAME",
     .help = "Add a field with each row's source", .needs = "mix"},
};

typedef struct {
    const fl_mix_config *config;
    fl_binding *binding;
    fl_mixture mixture;
    fl_like like;
    uint64_t seed;
    fl_count budget;
    const uint32_t *lengths; /* under a budget */
    fl_key key;
} mixing;

static bool is_wanted(const void *config, const fl_shared *shared)
{
    (void)shared;
    return ((const fl_mix_config *)config)->mix.count > 0;
}

static bool is_random(const void *config)
{
    return is_wanted(config, NULL);
}

static void *make_dataset(void *split, fl_error *err)
{
    (void)err;
    return fl_dataset_without_files(split);
}

static void close_dataset(void *dataset)
{
    fl_dataset_close(dataset);
}

static fl_dataset *open_dataset(const void *config, fl_binding *binding, size_t *chosen,
                                fl_error *err)
{
    static const fl_result_type type = {"mixed dataset", FL_KEEP_ALL, close_dataset,
                                        .is_made_once = true};
    const char *split = FL_SHARED(binding, split) ? FL_SHARED(binding, split) : "train";
    *chosen = 0;
    if (FL_SHARED(binding, inputs).count > 0 || FL_SHARED(binding, is_task)) {
        fl_error_set(err, FL_BAD_USAGE,
                     "a mixture has no %s of its own; mix a recipe that has it, or name it with "
                     "--mix too",
                     FL_SHARED(binding, is_task) ? "--task" : "source");
        return NULL;
    }
    return fl_check_weights(config, err) ? fl_bind_result(binding, &type, fl_key_of(fl_cstr(split)),
                                                          make_dataset, (void *)split, err)
                                         : NULL;
}

static bool describe_input(fl_mixed_input *input, fl_binding *binding, fl_error *err)
{
    fl_result *exact = fl_exact_schema(&input->rows, 1, binding->job, err);
    if (exact)
        input->schema =
            fl_type_copy(fl_schema_with_roles(fl_schema_in(exact), fl_stream_schema(input->rows),
                                              binding->arena),
                         binding->arena);
    fl_result_unref(exact);
    return input->schema && fl_stream_count(input->rows, binding->job, &input->count, err);
}

/* `*key` stands for them, and for nothing of how they are drawn. */
static bool open_inputs(mixing *m, fl_key *key, fl_error *err)
{
    FL_VEC(fl_mixed_input) inputs = {0};
    fl_rounds *rounds = fl_cache_rounds(m->binding->cache);
    bool are_known = true;
    *key = fl_key_of(m->mixture.source_field);
    for (size_t source = 0; source < m->config->mix.count; source++) {
        const fl_setting *setting = &m->config->mix.items[source];
        const fl_input_variants *variants = fl_bind_variants(m->binding, setting, err);
        if (!variants && !fl_rounds_set_aside(rounds, m->binding->job, err))
            return false;
        are_known &= variants != NULL;
        for (size_t i = 0; variants && i < variants->all.count; i++) {
            fl_mixed_input input = {setting->name, variants->all.items[i].name, source,
                                    variants->all.items[i].rows, .before = variants->before};
            bool is_known = describe_input(&input, m->binding, err);
            if (!is_known && !fl_rounds_set_aside(rounds, m->binding->job, err))
                return false;
            are_known &= is_known;
            *key = fl_key_join(fl_key_add_text(*key, input.name), fl_stream_key(input.rows));
            FL_ARENA_PUSH(m->binding->arena, inputs, input);
        }
    }
    if (!are_known)
        return fl_rounds_stop(rounds, err);
    m->mixture.inputs = inputs.items;
    m->mixture.count = inputs.count;
    return inputs.count <= FL_MOST_MIXED ||
           fl_fail(err, FL_BAD_INPUT, "a mixture takes at most %zu sources and templates",
                   FL_MOST_MIXED);
}

/* Finds the tokens of every row that may be drawn. */
static bool measure_inputs(mixing *m, fl_key key, fl_error *err)
{
    fl_mixture whole = m->mixture;
    fl_portion *portions = fl_arena_zero(m->binding->arena, whole.count, sizeof *portions);
    for (size_t i = 0; i < whole.count; i++)
        portions[i].rows = whole.inputs[i].count;
    if (!fl_take_all(portions, whole.count, &whole.draws, err))
        return false;
    fl_stream *rows = fl_stream_of_mixture(m->binding->cache, key, &whole);
    const fl_token_counts *lengths = fl_bind_lengths(m->binding, rows, err);
    fl_stream_unref(rows);
    m->lengths = lengths ? lengths->items : NULL;
    return lengths;
}

static bool takes_turns(const mixing *m)
{
    const fl_mix_config *config = m->config;
    return m->like == FL_LIKE_DATASETS &&
           !(config->weights || config->temperature || config->rates || config->cap.is_set);
}

static bool has_size(const mixing *m)
{
    return m->config->size.is_set || m->budget.is_set;
}

static bool check_size(const mixing *m, fl_error *err)
{
    if (m->config->size.is_set && m->budget.is_set)
        return fl_fail(err, FL_BAD_USAGE, "give a mixture --size or --token-budget, and not both");
    return !has_size(m) || m->like != FL_LIKE_DATASETS ||
           fl_fail(err, FL_BAD_USAGE,
                   "interleave_datasets takes no %s; leave out --like, or keep the first rows with "
                   "--head N",
                   m->budget.is_set ? "budget" : "size");
}

static bool check_all_run_out(const mixing *m, fl_error *err)
{
    const fl_mixed_input *end = m->mixture.inputs + m->mixture.count;
    for (const fl_mixed_input *input = m->mixture.inputs; input < end; input++)
        if (input->weight <= 0 && (input->count > 0 || (m->config->weights && !input->template)))
            return fl_fail(err, FL_BAD_INPUT,
                           "%s has a weight of 0, so --stop all would wait for it for ever; leave "
                           "it out of the mixture",
                           input->name);
    return true;
}

static bool take_shares(const mixing *m, fl_portion *portions, fl_error *err)
{
    uint64_t *shares = fl_share_out(m->config, &m->mixture,
                                    m->budget.is_set ? m->budget.value : m->config->size.value);
    const uint32_t *lengths = m->lengths;
    bool ok = true;
    for (size_t i = 0; ok && i < m->mixture.count; i++) {
        uint64_t seed = fl_hash_combine(m->seed, i), tokens = 0;
        if (!lengths) {
            fl_take_rows(&portions[i], shares[i], seed);
            continue;
        }
        for (uint64_t row = 0; row < portions[i].rows; row++)
            tokens += lengths[row];
        fl_take_tokens(&portions[i], lengths, tokens, shares[i], seed);
        lengths += portions[i].rows;
        ok = tokens > 0 || shares[i] == 0 ||
             fl_fail(err, FL_BAD_INPUT,
                     "no row of %s has a token, so it cannot give its share of --token-budget; "
                     "see that it has the field that is tokenized",
                     fl_input_title(&m->mixture.inputs[i], m->binding->arena));
    }
    free(shares);
    return ok;
}

static bool draw(mixing *m, fl_portion *portions, fl_error *err)
{
    size_t count = m->mixture.count;
    fl_draw_list *draws = &m->mixture.draws;
    bool until_all = m->config->stop == FL_STOP_AT_ALL;
    if (has_size(m))
        return take_shares(m, portions, err) &&
               fl_deal_portions(portions, count, m->seed, draws, err);
    if (takes_turns(m))
        return fl_take_turns(portions, count, until_all, draws, err);
    return (!until_all || check_all_run_out(m, err)) &&
           fl_draw_by_weight(portions, count, until_all, m->like, m->seed, m->binding->job, draws,
                             err);
}

static void *make_stream(void *context, fl_error *err)
{
    mixing *m = context;
    fl_portion *portions = fl_calloc(m->mixture.count, sizeof *portions);
    for (size_t i = 0; i < m->mixture.count; i++)
        portions[i] =
            (fl_portion){m->mixture.inputs[i].count, .weight = m->mixture.inputs[i].weight};
    bool ok = draw(m, portions, err);
    for (size_t i = 0; i < m->mixture.count; i++)
        fl_selection_free(&portions[i].rest);
    free(portions);
    if (ok)
        return fl_stream_of_mixture(m->binding->cache, m->key, &m->mixture);
    free(m->mixture.draws.items);
    return NULL;
}

static bool bind(const void *config, fl_binding *binding, fl_error *err)
{
    static const fl_result_type type = {"mixture", 2, .free = fl_release_stream};
    mixing m = {config, binding, .budget = FL_SHARED(binding, token_budget)};
    m.mixture.source_field = fl_cstr(m.config->source_field);
    /* scikit-learn mixes nothing, so that is meant for the split. */
    m.like = fl_like_named(FL_SHARED(binding, like)) == FL_LIKE_DATASETS ? FL_LIKE_DATASETS
                                                                         : FL_LIKE_OURS;
    m.seed = m.like == FL_LIKE_DATASETS ? FL_SHARED(binding, seed) : fl_bind_seed(binding);
    fl_key inputs;
    if (!check_size(&m, err) || !open_inputs(&m, &inputs, err) ||
        !fl_unite_schemas(&m.mixture, fl_bind_ahead(binding)->tokenizer, binding->job,
                          binding->arena, err) ||
        !fl_weigh_inputs(m.config, takes_turns(&m), &m.mixture, binding->job, err) ||
        (m.budget.is_set && !measure_inputs(&m, inputs, err)))
        return false;
    m.key = fl_bind_key(binding);
    fl_stream *rows = fl_bind_result(binding, &type, m.key, make_stream, &m, err);
    return rows &&
           fl_bind_stream(binding, FL_SHARED(binding, skip_bad_rows) ? fl_stream_skip_bad_rows(rows)
                                                                     : fl_stream_ref(rows));
}

const fl_stage_type fl_mix_stage = {
    .options = {"mixture", "Mixture", FL_OPTIONS(options, fl_mix_config)},
    .phase = FL_SOURCE,
    .bind = bind,
    .is_wanted = is_wanted,
    .is_random = is_random,
    .open = open_dataset,
};
