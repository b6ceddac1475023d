#include "stage/source/mix_weights.h"

#include <math.h>
#include <stdlib.h>

#include "base/number.h"
#include "split/mixing.h"

/* T0 counts a larger dataset as this many rows, over all its templates. */
#define T0_MOST_ROWS 500000

bool fl_parse_weight(fl_str text, double *out)
{
    return fl_parse_double(fl_str_trim(text), out) && *out >= 0 && *out < 1e300;
}

bool fl_read_weights(const fl_mix_config *config, double *weights, fl_error *err)
{
    size_t count = 0;
    double weight, sum = 0;
    for (fl_str list = fl_cstr(config->weights), word; fl_str_next(&list, ',', &word); count++) {
        if (!fl_parse_weight(word, &weight))
            return fl_fail(err, FL_BAD_USAGE,
                           "--weights takes numbers from 0, such as 5,3,2, and not `%.*s`",
                           FL_STR_ARG(word));
        sum += weight;
        if (count < config->mix.count)
            weights[count] = weight;
    }
    if (count != config->mix.count)
        return fl_fail(err, FL_BAD_USAGE, "--weights has %zu number%s, for %zu source%s", count,
                       fl_plural(count), config->mix.count, fl_plural(config->mix.count));
    return sum > 0 || fl_fail(err, FL_BAD_USAGE, "--weights needs a number above 0");
}

static bool read_temperature(const fl_mix_config *config, double *out, fl_error *err)
{
    *out = 1;
    return !config->temperature ||
           (fl_parse_weight(fl_cstr(config->temperature), out) && *out > 0) ||
           fl_fail(err, FL_BAD_USAGE, "--temperature takes a number above 0, such as 2, not `%s`",
                   config->temperature);
}

bool fl_check_weights(const fl_mix_config *config, fl_error *err)
{
    if (!!config->weights + !!config->temperature + !!config->rates > 1)
        return fl_fail(err, FL_BAD_USAGE, "give just one of --weights, --temperature and --rates");
    if (config->cap.is_set && config->cap.value == 0)
        return fl_fail(err, FL_BAD_USAGE, "--cap takes a count above 0");
    double *weights = fl_calloc(config->mix.count, sizeof *weights), temperature;
    bool ok = (!config->weights || fl_read_weights(config, weights, err)) &&
              read_temperature(config, &temperature, err);
    free(weights);
    return ok;
}

/* The inputs of one source. */
typedef struct {
    fl_mixed_input *first, *end;
    uint64_t rows;
} source_inputs;

static source_inputs source_at(const fl_mixture *mixture, fl_mixed_input *first)
{
    source_inputs source = {first, first + 1, first->count};
    while (source.end < mixture->inputs + mixture->count && source.end->source == first->source)
        source.rows += source.end++->count;
    return source;
}

static double capped(const fl_mix_config *config, uint64_t rows)
{
    return (double)(config->cap.is_set ? FL_MIN(rows, config->cap.value) : rows);
}

/* By the rows before the template, as T0 counts those that a template drops too. */
static bool give_t0_rates(const fl_mix_config *config, source_inputs source, fl_job *job,
                          fl_error *err)
{
    uint64_t rows;
    if (!fl_stream_count(source.first->before, job, &rows, err))
        return false;
    uint64_t rate =
        rows <= T0_MOST_ROWS ? rows : T0_MOST_ROWS / (uint64_t)FL_MAX(source.end - source.first, 1);
    for (fl_mixed_input *input = source.first; input < source.end; input++)
        input->weight = input->count ? capped(config, rate) : 0;
    return true;
}

/* Rows to the power 1/T. Where that would overflow, they are first divided by the most. */
static void weigh_by_rows(const fl_mix_config *config, const fl_mixture *mixture,
                          double temperature, double *weights)
{
    double most = 1;
    for (source_inputs source = {.end = mixture->inputs};
         source.end < mixture->inputs + mixture->count;) {
        source = source_at(mixture, source.end);
        weights[source.first->source] = capped(config, source.rows);
        most = fmax(most, capped(config, source.rows));
    }
    double unit = pow(most, 1 / temperature) < 1e100 ? 1 : most;
    for (size_t i = 0; i < config->mix.count; i++)
        weights[i] = pow(weights[i] / unit, 1 / temperature);
}

static bool check_source(const fl_mix_config *config, source_inputs source, bool is_drawn,
                         fl_job *job, fl_error *err)
{
    const char *name = source.first->name;
    if (source.rows == 0 && is_drawn)
        return fl_fail(err, FL_BAD_INPUT, "%s has no rows to draw; leave it out of the mixture",
                       name);
    for (const fl_mixed_input *input = source.first; input < source.end; input++)
        if (input->count == 0 && !(config->weights && source.rows == 0))
            fl_job_warn(job, "%s has no rows%s%s, so none are drawn", name,
                        input->template ? " under the template " : "",
                        fl_cstr(input->template).ptr);
    return true;
}

bool fl_weigh_inputs(const fl_mix_config *config, bool takes_turns, fl_mixture *mixture,
                     fl_job *job, fl_error *err)
{
    double *weights = fl_calloc(config->mix.count, sizeof *weights), temperature, sum = 0;
    bool ok = config->weights ? fl_read_weights(config, weights, err)
                              : read_temperature(config, &temperature, err);
    if (ok && !config->weights)
        weigh_by_rows(config, mixture, temperature, weights);
    for (source_inputs source = {.end = mixture->inputs};
         ok && source.end < mixture->inputs + mixture->count;) {
        source = source_at(mixture, source.end);
        double weight = takes_turns ? 1 : weights[source.first->source];
        for (fl_mixed_input *input = source.first; input < source.end; input++)
            input->weight = input->count == 0 ? 0
                            : takes_turns     ? 1
                                          : weight * ((double)input->count / (double)source.rows);
        sum += weight;
        ok = check_source(config, source, weight > 0, job, err) &&
             (!config->rates || give_t0_rates(config, source, job, err));
    }
    free(weights);
    return ok && (sum > 0 || fl_fail(err, FL_BAD_INPUT, "%s has no rows, nor has any other source",
                                     mixture->inputs->name));
}

/* First among the sources, and then among each one's templates; but T0 knows only templates. */
uint64_t *fl_share_out(const fl_mix_config *config, const fl_mixture *mixture, uint64_t total)
{
    size_t count = mixture->count;
    uint64_t *shares = fl_calloc(2 * count, sizeof *shares), *of_sources = shares + count;
    double *weights = fl_calloc(2 * count, sizeof *weights), *source_weights = weights + count;
    for (size_t i = 0; i < count; i++)
        source_weights[mixture->inputs[i].source] += weights[i] = mixture->inputs[i].weight;
    if (config->rates)
        fl_apportion(total, weights, count, shares);
    else
        fl_apportion(total, source_weights, config->mix.count, of_sources);
    for (size_t first = 0, end; !config->rates && first < count; first = end) {
        size_t source = mixture->inputs[first].source;
        end = (size_t)(source_at(mixture, &mixture->inputs[first]).end - mixture->inputs);
        if (of_sources[source] > 0)
            fl_apportion(of_sources[source], weights + first, end - first, shares + first);
    }
    free(weights);
    return shares;
}
