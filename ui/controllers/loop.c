#include "ui/controllers/loop.h"

#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/utf8.h"
#include "io/file.h"
#include "io/installed.h"
#include "io/output.h"
#include "io/remote/address.h"
#include "ui/controllers/app.h"
#include "ui/controllers/config.h"
#include "ui/controllers/dialogs/benchmarks.h"
#include "ui/controllers/dialogs/diff.h"
#include "ui/controllers/dialogs/saving.h"

#include "ui/term/terminal.h"

/* How long a frame waits for quick queries, so that it shows their answer and not their absence. */
#define PATIENCE 0.03
#define DRAFT_AFTER 0.3
#define PROGRESS_EVERY_MS 100

static void edit_outside(ui_app *app)
{
    fl_error err;
    fl_buf edited = {0};
    fl_str text = fl_buf_view(&app->outside.text);
    char *path = fl_format("%s/fieldlens-XXXXXX%s", fl_temporary_folder(), app->outside.extension);
    int descriptor = mkstemps(path, (int)strlen(app->outside.extension));
    bool ok = (descriptor >= 0 && fl_write_all(descriptor, text)) ||
              fl_fail_errno(&err, "cannot write %s", path);
    if (descriptor >= 0)
        close(descriptor);
    if (ok && ui_terminal_edit(path, &err) && fl_file_read_text(path, &edited, &err)) {
        /* Editors end a file with a newline that nobody typed. */
        edited.len -=
            fl_str_ends(fl_buf_view(&edited), FL_STR("\n")) && !fl_str_ends(text, FL_STR("\n"));
        if (fl_utf8_valid(fl_buf_view(&edited)) && strlen(fl_buf_cstr(&edited)) == edited.len)
            app->outside.done(app, fl_buf_view(&edited));
        else
            ui_say(app, UI_BAD,
                   "the editor saved something that is not UTF-8 text, so nothing changed");
    } else {
        ui_say(app, UI_BAD, "%s", err.message);
    }
    unlink(path);
    fl_buf_free(&edited);
    free(path);
}

static void serve_requests(ui_app *app)
{
    if (app->clipboard.len > 0)
        ui_terminal_copy(fl_buf_view(&app->clipboard));
    if (app->outside.done || app->suspends)
        ui_keep_draft(app);
    if (app->outside.done)
        edit_outside(app);
    if (app->suspends)
        ui_terminal_suspend();
    if (app->repaints)
        ui_terminal_repaint();
    app->clipboard.len = 0;
    app->outside.done = NULL;
    app->suspends = app->repaints = false;
}

/* Returns the signal that ended it, or 0. */
static int run(ui_app *app)
{
    double last_key = 0, patience = PATIENCE;
    int ending = 0, width, height;
    while (!app->quits && !ending) {
        ui_terminal_size(&width, &height);
        ui_app_resize(app, width, height);
        ui_app_update(app, patience, false);
        if (app->quits) /* once something is saved */
            break;
        ui_app_draw(app);
        ui_terminal_show(&app->canvas);
        if (ui_now() - last_key >= DRAFT_AFTER)
            ui_keep_draft(app);
        ending = ui_terminal_wait(app->session->pool.wake[0],
                                  app->held.since == 0 && ui_has_held_keys(&app->held) ? 0
                                  : ui_pool_busy(&app->session->pool, false) || ui_draft_is_due(app)
                                      ? PROGRESS_EVERY_MS
                                      : -1);
        patience = 0;
        for (ui_event event;
             !ending && !app->quits && (ui_app_next_held(app, &event) || ui_terminal_read(&event));
             patience = PATIENCE * 2 / 3) {
            ui_app_handle(app, &event);
            serve_requests(app);
            last_key = ui_now();
            /* A key typed ahead sees what the one before it did, though that is not shown. */
            ui_app_update(app, ui_is_typing(app) ? 0 : PATIENCE / 3, false);
            ui_app_draw(app);
        }
    }
    ui_keep_draft(app);
    return ending;
}

bool ui_run_screens(const fl_recipe *recipe, const char *recipe_path, const char *save_on_quit,
                    const fl_comparison *comparison, unsigned threads, fl_error *err)
{
    const char *source = fl_recipe_source(recipe);
    if (source && strcmp(source, "-") == 0 && isatty(STDIN_FILENO))
        return fl_fail(err, FL_BAD_USAGE,
                       "`-` reads a pipe, and the keys come from the terminal; pipe the rows in");
    if (source && strcmp(source, "-") != 0 && !fl_is_url(source) && access(source, F_OK) != 0)
        return fl_fail_errno(err, "%s", source);
    ui_app *app = FL_NEW(ui_app);
    int ending = 0;
    char *terminfo = fl_installed_folder("libexec/fieldlens/terminfo");
    bool is_open = ui_app_open(app, recipe, recipe_path, threads, err),
         ok = is_open && ui_config_load(app, err) && ui_terminal_open(terminfo, err);
    free(terminfo);
    if (ok) {
        app->save_on_quit = save_on_quit;
        ui_show_waiting_benchmarks(app);
        if (comparison)
            ui_open_comparison(app, comparison);
        ending = run(app);
        ui_terminal_close();
    }
    if (is_open)
        ui_app_close(app);
    free(app);
    if (ending)
        raise(ending);
    return ok;
}
