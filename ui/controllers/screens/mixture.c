#include "ui/controllers/screens/mixture.h"

#include <math.h>
#include <stdlib.h>

#include "base/number.h"
#include "stage/source/mix_weights.h"
#include "ui/controllers/asking.h"
#include "ui/controllers/dialogs/sources.h"
#include "ui/controllers/options.h"
#include "ui/state/recipes.h"

typedef FL_VEC(double) weight_list;

static fl_mix_config config_of(const ui_app *app)
{
    return FL_CONFIG(ui_recipe(app->session), mix);
}

/* Those that are typed, else the shown shares in percent, else equal ones. */
static weight_list weights_of(const ui_app *app, const ui_mixture_result *shown)
{
    fl_mix_config config = config_of(app);
    weight_list weights = {fl_calloc(config.mix.count, sizeof(double)), config.mix.count,
                           config.mix.count};
    fl_error ignored;
    if (config.weights && fl_read_weights(&config, weights.items, &ignored))
        return weights;
    double all =
        shown ? fl_sum_of_shares(shown->shares.inputs.items, shown->shares.inputs.count).weight : 0;
    for (size_t i = 0, count; i < weights.count; i++) {
        const fl_share *shares = ui_shares_of(shown, i, config.mix.items[i].name, &count);
        double percent = shares ? 100 * fl_sum_of_shares(shares, count).weight / all
                                : 100 / (double)weights.count;
        weights.items[i] = percent < 1 ? ceil(percent * 100) / 100 : round(percent);
    }
    return weights;
}

static void put_weights(fl_recipe **recipe, weight_list weights)
{
    fl_buf list = {0};
    for (size_t i = 0; i < weights.count; i++)
        fl_buf_printf(&list, "%s%.12g", i ? "," : "", weights.items[i]);
    fl_recipe_outdate(recipe, FL_OPT(mix, weights));
    fl_recipe_unset(recipe, FL_OPT(mix, cap));
    ui_recipe_put(recipe, FL_OPT(mix, weights), fl_buf_cstr(&list));
    fl_buf_free(&list);
}

static bool has_any_weight(weight_list weights, fl_error *err)
{
    for (size_t i = 0; i < weights.count; i++)
        if (weights.items[i] > 0)
            return true;
    return fl_fail(err, FL_BAD_USAGE, "some source must have a weight above 0");
}

static bool apply_weights(ui_app *app, weight_list weights, fl_error *err)
{
    if (!has_any_weight(weights, err))
        return false;
    fl_mix_config config = config_of(app);
    if (config.temperature || config.rates || config.cap.is_set)
        ui_say(app, UI_PLAIN, "--weights takes the place of --%s; u undoes",
               config.temperature ? "temperature"
               : config.rates     ? "rates"
                                  : "cap");
    fl_recipe *recipe = ui_recipe_copy(app);
    put_weights(&recipe, weights);
    ui_apply(app, recipe);
    return true;
}

/* To the next round number, in steps that suit its size. */
static double nudged(double weight, bool upwards)
{
    double beside = upwards ? weight : weight * (1 - 1e-9),
           step = beside < 1     ? 0.1
                  : beside < 20  ? 1
                  : beside < 200 ? 5
                                 : pow(10, floor(log10(beside)) - 1);
    return fmax(
        0, step * (upwards ? floor(weight / step + 1e-6) + 1 : ceil(weight / step - 1e-6) - 1));
}

void ui_nudge_weight(ui_app *app, size_t source, const ui_mixture_result *shown, bool upwards)
{
    weight_list weights = weights_of(app, shown);
    fl_error err;
    if (source < weights.count) {
        weights.items[source] = nudged(weights.items[source], upwards);
        if (!apply_weights(app, weights, &err))
            ui_say(app, UI_WARN, "%s", err.message);
    }
    free(weights.items);
}

/* What the open question is about. It lives in the question's arena. */
typedef struct {
    weight_list weights;
    size_t source;
} weighing;

static bool take_weight(ui_app *app, ui_choice choice, fl_error *err)
{
    const weighing *asked = choice.context;
    double *weight = &asked->weights.items[asked->source];
    return (fl_parse_weight(fl_cstr(choice.text), weight) ||
            fl_fail(err, FL_BAD_USAGE, "a weight is a number from 0")) &&
           apply_weights(app, asked->weights, err);
}

void ui_ask_weight(ui_app *app, size_t source, const ui_mixture_result *shown)
{
    weight_list weights = weights_of(app, shown);
    if (source < weights.count) {
        char *title = fl_format("The weight of %s", config_of(app).mix.items[source].name),
             *now = fl_format("%.12g", weights.items[source]);
        ui_ask(app, title, NULL, now, NULL, take_weight);
        fl_arena *arena = &app->asking.arena;
        weighing asked = {weights, source};
        asked.weights.items = fl_arena_copy(arena, weights.items, weights.count * sizeof(double));
        app->asking.context = fl_arena_copy(arena, &asked, sizeof asked);
        free(now);
        free(title);
    }
    free(weights.items);
}

static bool make_mixture(fl_recipe **recipe, fl_error *err)
{
    const char *source = fl_recipe_source(*recipe);
    if (fl_recipe_get_nth(*recipe, FL_OPT(source, input), 1) || FL_HAS_STAGE(*recipe, patch) ||
        FL_HAS_STAGE(*recipe, task))
        return fl_fail(err, FL_BAD_USAGE,
                       "a source of several files, or with edits or a task, is mixed as a recipe; "
                       "save this one, and start fieldlens with --mix RECIPE");
    if (!fl_recipe_set(recipe, FL_OPT(mix, mix), source, err))
        return false;
    fl_recipe_unset(recipe, FL_OPT(source, input));
    return true;
}

static bool take_source(ui_app *app, ui_choice choice, fl_error *err)
{
    fl_recipe *recipe = ui_recipe_copy(app);
    bool is_new = !FL_HAS_STAGE(recipe, mix);
    if ((is_new && !make_mixture(&recipe, err)) ||
        !fl_recipe_set(&recipe, FL_OPT(mix, mix), choice.text, err)) {
        fl_recipe_unref(recipe);
        return false;
    }
    if (!is_new && config_of(app).weights) {
        weight_list weights = weights_of(app, NULL);
        double most = 0;
        for (size_t i = 0; i < weights.count; i++)
            most = fmax(most, weights.items[i]);
        FL_PUSH(weights, most);
        put_weights(&recipe, weights);
        free(weights.items);
    }
    if (is_new && (fl_recipe_step_count(recipe) > 0 || FL_HAS_STAGE(recipe, template) ||
                   fl_recipe_section(recipe, &fl_source_stage.options)))
        ui_say(app, UI_PLAIN,
               "the recipe's options now apply to both; a mixed recipe keeps its own");
    ui_apply(app, recipe);
    return true;
}

void ui_add_mixed_source(ui_app *app)
{
    ui_menu(app, "Mix in a dataset or a recipe, or type its path", true, take_source);
    ui_offer_datasets(app, ".", NULL);
}

void ui_remove_mixed_source(ui_app *app, size_t source)
{
    fl_mix_config config = config_of(app);
    if (config.mix.count < 2 || source >= config.mix.count) {
        ui_say(app, UI_PLAIN, "a mixture keeps its last source");
        return;
    }
    fl_recipe *recipe = ui_recipe_copy(app);
    weight_list weights = weights_of(app, NULL);
    fl_error err;
    bool ok = true;
    fl_recipe_unset(&recipe, FL_OPT(mix, mix));
    weights.count = 0;
    for (size_t i = 0; ok && i < config.mix.count; i++) {
        ok = i == source || fl_recipe_set_input(&recipe, &config.mix.items[i], &err);
        weights.items[weights.count] = weights.items[i];
        weights.count += i != source;
    }
    if (config.weights)
        put_weights(&recipe, weights);
    if (ok && has_any_weight(weights, &err)) {
        ui_say(app, UI_PLAIN, "removed %s; u undoes", config.mix.items[source].name);
        ui_apply(app, recipe);
    } else {
        ui_say(app, UI_WARN, "%s", err.message);
        fl_recipe_unref(recipe);
    }
    free(weights.items);
}

void ui_offer_mixing(ui_app *app)
{
    const fl_option *options[] = {
        FL_OPT(mix, size),    FL_OPT(budget, token_budget), FL_OPT(mix, stop),
        FL_OPT(mix, weights), FL_OPT(mix, temperature),     FL_OPT(mix, rates),
        FL_OPT(mix, cap),     FL_OPT(mix, source_field),    FL_OPT(split, like)};
    ui_menu(app, "How the rows are drawn", false, NULL);
    for (size_t i = 0; i < FL_COUNT(options); i++)
        ui_offer_option(app, options[i]);
}
