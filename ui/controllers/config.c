#include "ui/controllers/config.h"

#include <stdlib.h>

#include "base/number.h"
#include "base/suggest.h"
#include "io/file.h"
#include "ui/state/xdg.h"
#include "ui/term/palette.h"

static bool bind_key(ui_app *app, const char *key, const char *name, fl_error *err)
{
    fl_suggestion suggestion = {.typed = fl_cstr(name)};
    const ui_screen *table;
    if (!ui_key_exists(fl_cstr(key)))
        return fl_fail(err, FL_BAD_INPUT,
                       "no key is called `%s`; write it as ? does: f, ^F, F2, Tab or PgDn", key);
    for (size_t i = 0; (table = ui_action_table(i)); i++) {
        for (const ui_action *action = table->actions;
             action < table->actions + table->action_count; action++) {
            if (strcmp(action->name, name) == 0) {
                FL_ARENA_PUSH(&app->arena, app->bindings, (ui_binding){key, name});
                return true;
            }
            fl_suggest_offer(&suggestion, fl_cstr(action->name));
        }
    }
    return fl_fail_unknown(&suggestion, FL_BAD_INPUT, "action", err);
}

static bool set_colour(const char *role, const char *colour, fl_error *err)
{
    static const char roles
        [] = "plain dim accent good warn bad number keyword string mark class1 "
             "class2 class3 class4 class5 class6 class7 class8",
   tints[] =
        "even odd match cell loss-even loss-odd tint1 tint2 tint3 tint4 tint5 tint6 tint7 tint8",
   colours[] = "default black red green yellow blue magenta cyan white";
    size_t place = fl_str_word_index(roles, fl_cstr(role)),
           tint = fl_str_word_index(tints, fl_cstr(role)),
           named = fl_str_word_index(colours, fl_cstr(colour));
    uint64_t number = 0;
    if (tint != FL_NONE)
        place = (tint + 1) * UI_TINT_ONE;
    if (place == FL_NONE || place == UI_PLAIN)
        return fl_fail(err, FL_BAD_INPUT, "the roles are %s, and the backgrounds %s",
                       strchr(roles, ' ') + 1, tints);
    if (named == FL_NONE && !(fl_parse_uint(fl_cstr(colour), &number) && number < 256))
        return fl_fail(err, FL_BAD_INPUT, "a colour is a number below 256, or one of %s", colours);
    ui_palette_choose((ui_style)place, named == FL_NONE ? (int)number : (int)named - 1);
    return true;
}

static bool set_background(const char *shade, fl_error *err)
{
    size_t place = fl_str_word_index("dark light", fl_cstr(shade));
    if (place == FL_NONE)
        return fl_fail(err, FL_BAD_INPUT, "the background is dark or light");
    ui_palette_set_background(place == 1);
    return true;
}

static bool apply_line(ui_app *app, fl_str line, fl_error *err)
{
    const char *words[4] = {0};
    size_t count = 0;
    char *rest = (char *)fl_arena_str(&app->arena, line).ptr;
    while (count < FL_COUNT(words) && (words[count] = strtok_r(rest, " \t\r", &rest)))
        count++;
    if (count == 0 || words[0][0] == '#')
        return true;
    if (count == 2 && strcmp(words[0], "background") == 0)
        return set_background(words[1], err);
    size_t verb = count == 3 ? fl_str_word_index("bind colour color", fl_cstr(words[0])) : FL_NONE;
    return verb == FL_NONE
               ? fl_fail(err, FL_BAD_INPUT,
                         "write `bind KEY ACTION`, `colour ROLE COLOUR` or `background light`")
           : verb == 0 ? bind_key(app, words[1], words[2], err)
                       : set_colour(words[1], words[2], err);
}

bool ui_config_load(ui_app *app, fl_error *err)
{
    char *path = ui_xdg_path("XDG_CONFIG_HOME", ".config", "config");
    fl_buf text = {0};
    bool ok = !path || !fl_path_exists(path) || fl_file_read_text(path, &text, err);
    fl_str rest = fl_buf_view(&text), line;
    for (size_t number = 1; ok && fl_str_next(&rest, '\n', &line); number++)
        ok = apply_line(app, line, err) || fl_context(err, "%s: line %zu", path, number);
    fl_buf_free(&text);
    free(path);
    return ok;
}
