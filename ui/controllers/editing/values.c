#include "ui/controllers/editing/values.h"

#include <stdlib.h>

#include "patch/edits.h"
#include "ui/controllers/asking.h"
#include "ui/controllers/editing/choosing.h"
#include "ui/controllers/editing/patch.h"
#include "ui/controllers/errand.h"
#include "ui/views/values.h"
#include "value/compare.h"
#include "value/json.h"

enum { MOST_PARTS = 500, ONE_LINE = 50 };

/* The value that is being asked for, as the row at hand has it. */
typedef struct {
    fl_str path;
    const fl_value *value; /* NULL if it is absent */
    const fl_type *type;   /* may be NULL */
} subject;

static subject subject_of(const ui_app *app)
{
    const ui_page *page = ui_latest(&app->session->page);
    const fl_page_row *row = ui_row_at(app->session, app->session->row);
    fl_str path = fl_cstr(ui_editing_of(app)->path);
    if (!row)
        return (subject){.path = path};
    return (subject){path, path.len ? fl_value_at(&row->row.value, path) : &row->row.value,
                     path.len ? fl_schema_at(page->schema, path) : page->schema};
}

static bool is_same(subject old, fl_value value)
{
    fl_arena arena = {0};
    fl_value named = old.value ? fl_classes_as_names(*old.value, old.type, &arena) : fl_null();
    bool same = fl_value_compare(&named, &value) == 0;
    fl_arena_free(&arena);
    return same;
}

static void set_value(ui_app *app, fl_value value)
{
    subject old = subject_of(app);
    fl_edit edit = {FL_CHANGE_VALUES, &(fl_change){old.path, value}, .change_count = 1};
    if (ui_editing_of(app)->is_for_all)
        ui_edit_chosen_rows(app, &edit);
    else if (is_same(old, value))
        ui_say(app, UI_PLAIN, "unchanged");
    else
        ui_edit_row(app, &edit, false);
}

static bool take_typed(ui_app *app, ui_choice choice, fl_error *err)
{
    subject old = subject_of(app);
    fl_arena arena = {0};
    fl_value value;
    bool ok = fl_read_typed_value(fl_cstr(choice.text), old.type, old.value, &arena, &value, err);
    if (ok)
        set_value(app, value);
    fl_arena_free(&arena);
    return ok;
}

/* The text is JSON. */
static bool take_choice(ui_app *app, ui_choice choice, fl_error *err)
{
    fl_arena arena = {0};
    fl_value value;
    bool ok = fl_json_parse(fl_cstr(choice.text), &arena, &value, NULL, err);
    if (ok)
        set_value(app, value);
    fl_arena_free(&arena);
    return ok;
}

static const char *title_of(const ui_app *app, fl_arena *arena)
{
    const ui_editing_state *state = ui_editing_of(app);
    if (!state->is_for_all)
        return state->path;
    return fl_arena_format(arena, "%s of all %s rows %s", state->path,
                           ui_count_chosen_rows(app->session, arena),
                           app->session->marks.count ? "marked" : "shown");
}

static void ask_typed(ui_app *app)
{
    subject old = subject_of(app);
    fl_arena arena = {0};
    fl_buf text = {0};
    fl_value named = old.value ? fl_classes_as_names(*old.value, old.type, &arena) : fl_null();
    if (named.kind != FL_NULL)
        fl_value_print(&named, &text);
    bool is_text = named.kind == FL_TEXT ||
                   (named.kind == FL_NULL && old.type && old.type->kind == FL_TYPE_STRING);
    if (strlen(fl_buf_cstr(&text)) < text.len || named.kind == FL_BYTES ||
        (old.type && fl_type_holds(old.type, FL_TYPE_BINARY)))
        ui_say(app, UI_WARN, "this value holds bytes that cannot be typed");
    else if (is_text || named.kind >= FL_LIST)
        ui_ask_long(app, title_of(app, &arena), fl_buf_view(&text), is_text ? ".txt" : ".json",
                    take_typed);
    else
        ui_ask(app, title_of(app, &arena), NULL, text.data, NULL, take_typed);
    fl_buf_free(&text);
    fl_arena_free(&arena);
}

static void offer_choices(ui_app *app, const ui_question *question, const void *answer)
{
    (void)question;
    const ui_choices_result *result = answer;
    subject old = subject_of(app);
    if (result->base.error.status == FL_CANCELLED)
        return;
    if (!result->base.ok || result->list.len == 0) {
        ask_typed(app);
        return;
    }
    fl_arena arena = {0};
    ui_menu(app, title_of(app, &arena), false, take_choice);
    for (size_t i = 0; i < result->list.len; i++) {
        fl_buf name = {0}, json = {0};
        bool is_now = is_same(old, result->list.items[i]);
        ui_choice_brief(&result->list.items[i], 200, &name);
        fl_json_write(&result->list.items[i], &json);
        ui_menu_add(app, fl_arena_take(&arena, &name).ptr, is_now ? "now" : NULL,
                    fl_arena_take(&arena, &json).ptr);
        app->asking.list.cursor = is_now ? i : app->asking.list.cursor;
    }
    ui_menu_add(app, "(null)", NULL, "null");
    if (!(old.type && (old.type->labels || old.type->kind == FL_TYPE_BOOL)))
        ui_menu_action(app, "(another)", "type it", ask_typed);
    fl_arena_free(&arena);
}

static bool take_part(ui_app *app, ui_choice choice, fl_error *err)
{
    (void)err;
    ui_edit_value(app, fl_cstr(choice.text));
    return true;
}

static void offer_parts(ui_app *app, const fl_value *value, const fl_type *type, fl_buf *path)
{
    size_t len = path->len;
    if (value->kind < FL_LIST || value->len == 0) {
        fl_buf brief = {0};
        ui_value_brief(value, type, 4 * ONE_LINE, &brief);
        ui_menu_add(app, fl_buf_cstr(path), fl_buf_cstr(&brief), NULL);
        fl_buf_free(&brief);
    }
    for (size_t i = 0;
         value->kind >= FL_LIST && i < value->len && app->asking.items.count < MOST_PARTS;
         i++, path->len = len) {
        if (value->kind == FL_LIST) {
            fl_buf_printf(path, "[%zu]", i);
            offer_parts(app, &value->items[i], type ? type->item : NULL, path);
        } else {
            fl_buf_printf(path, len ? ".%.*s" : "%.*s", FL_STR_ARG(value->members[i].key));
            offer_parts(app, &value->members[i].value,
                        fl_schema_field(type, value->members[i].key, i), path);
        }
    }
}

static void ask_value(ui_app *app, fl_str path, bool is_for_all)
{
    ui_editing_state *state = ui_editing_of(app);
    char *copy = fl_str_dup(path);
    free(state->path);
    state->path = copy;
    state->is_for_all = is_for_all;
    app->session->wants_identities = true;
    subject old = subject_of(app);
    if (!ui_row_at(app->session, app->session->row)) {
        ui_say(app, UI_WARN, "there is no row here");
    } else if (old.value && old.value->kind >= FL_LIST && old.value->len > 0 && !is_for_all) {
        fl_buf part = {0};
        fl_buf_text(&part, copy);
        ui_menu(app, "Edit which value?", false, take_part);
        offer_parts(app, old.value, old.type, &part);
        if (*copy)
            ui_menu_action(app, "(all of it)", "as JSON", ask_typed);
        fl_buf_free(&part);
    } else if (old.value && (old.value->kind > FL_TEXT ||
                             (old.value->kind == FL_TEXT && old.value->len > ONE_LINE))) {
        ask_typed(app);
    } else if (*copy) {
        UI_ERRAND(app, choices, fl_recipe_of_all_rows(ui_recipe(app->session)), offer_choices,
                  copy);
        ui_hold_keys(app);
    }
}

void ui_edit_value(ui_app *app, fl_str path)
{
    ask_value(app, path, false);
}

void ui_edit_field(ui_app *app)
{
    if (ui_postpone(app, ui_edit_field))
        return;
    ask_value(app, fl_buf_view(&app->session->field), false);
}

void ui_edit_field_of_all(ui_app *app)
{
    if (ui_postpone(app, ui_edit_field_of_all))
        return;
    ask_value(app, fl_buf_view(&app->session->field), true);
}

static bool take_note(ui_app *app, ui_choice choice, fl_error *err)
{
    (void)err;
    const fl_row_edits *done = ui_edits_at(app->session, app->session->row);
    if (done && !fl_str_eq(done->note, fl_cstr(choice.text)))
        ui_edit_row(app, &(fl_edit){FL_WRITE_NOTE, .note = fl_cstr(choice.text)}, false);
    return true;
}

void ui_edit_note(ui_app *app)
{
    if (ui_postpone(app, ui_edit_note))
        return;
    const fl_row_edits *done = ui_edits_at(app->session, app->session->row);
    if (done)
        ui_ask(app, "Note", NULL, done->note.ptr, NULL, take_note);
}
