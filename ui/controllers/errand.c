#include "ui/controllers/errand.h"

#include <stdlib.h>

struct ui_errand {
    ui_query query;
    ui_errand_end *end;
    bool holds_keys;
};

void ui_start_errand(ui_app *app, const ui_query_type *type, fl_recipe *recipe, const void *args,
                     ui_errand_end *end)
{
    ui_errand *errand = FL_NEW(ui_errand);
    errand->end = end;
    errand->query.is_errand = true;
    ui_want(&app->session->pool, &errand->query, type, recipe, args);
    FL_PUSH(app->errands, errand);
}

void ui_hold_keys(ui_app *app)
{
    app->errands.items[app->errands.count - 1]->holds_keys = true;
}

bool ui_errands_hold_keys(const ui_app *app)
{
    for (size_t i = 0; i < app->errands.count; i++)
        if (app->errands.items[i]->holds_keys)
            return true;
    return false;
}

bool ui_cancel_holding_errands(ui_app *app)
{
    for (size_t i = 0; i < app->errands.count; i++)
        if (app->errands.items[i]->holds_keys && app->errands.items[i]->query.is_running)
            fl_job_cancel(app->errands.items[i]->query.run.job);
    return ui_errands_hold_keys(app);
}

void ui_finish_errands(ui_app *app)
{
    for (size_t i = 0; i < app->errands.count;) {
        ui_errand *errand = app->errands.items[i];
        if (!errand->query.is_fresh || errand->query.is_running) {
            i++;
            continue;
        }
        app->errands.items[i] = app->errands.items[--app->errands.count];
        errand->end(app, &errand->query.wanted, errand->query.result);
        ui_query_close(&errand->query);
        free(errand);
    }
}

void ui_want_errands(ui_app *app)
{
    for (size_t i = 0; i < app->errands.count; i++)
        app->errands.items[i]->query.is_wanted = true;
}

void ui_end_errands(ui_app *app)
{
    while (app->errands.count > 0) {
        ui_errand *errand = app->errands.items[--app->errands.count];
        if (errand->query.is_running)
            fl_job_cancel(errand->query.run.job);
        ui_query_close(&errand->query);
        free(errand);
    }
}
