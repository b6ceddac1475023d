#include "ui/controllers/screens/checks.h"

#include "audit/checked_fields.h"
#include "example/example.h"

/* The path of the words or the text that the row's tags or spans are on, or NULL. */
static const char *labelled_text(const fl_schema *schema, const fl_value *row, fl_arena *arena)
{
    fl_examples examples = fl_examples_in(schema, row, NULL);
    for (size_t i = 0; i < examples.count; i++)
        if (fl_example_is_labelled(&examples.items[i]))
            return fl_arena_str(arena, examples.items[i].body).ptr;
    return NULL;
}

/* Chats are checked as they would be trained on, but undivided, so that their rows can be shown. */
static fl_recipe *recipe_of_chats(const ui_session *session)
{
    if (fl_template_mode_of(ui_recipe(session)) != FL_CHAT)
        return ui_recipe_to(session, FL_STEPS);
    fl_recipe *recipe = ui_recipe_to(session, FL_BATCH);
    fl_recipe_clear(&recipe, &fl_split_stage.options);
    fl_recipe_clear(&recipe, &fl_encode_stage.options);
    return recipe;
}

void ui_want_checks(ui_session *session, ui_fields_state *state, const fl_summaries *fields,
                    const fl_field_summary *field)
{
    const ui_page *page = ui_latest(&session->page);
    fl_arena arena = {0};
    const char *text = session->text_field,
               *label = page ? fl_label_to_check(page->schema, fields, text, field) : NULL;
    if (!text && page && page->count > 0)
        text = labelled_text(page->schema, &page->rows->row.value, &arena);

    UI_WANT_PLAIN(session, &state->checks[UI_CHAT_CHECK], chat_check, recipe_of_chats(session));
    const ui_check_result *checked =
        UI_WANT(session, &state->checks[UI_TEXT_CHECK], check, ui_recipe_to(session, FL_STEPS),
                .field = text, .label = label, .is_guess = true);
    if (fl_summary_is_row_text(field) &&
        !fl_str_is(fl_cstr(field->path), checked ? checked->findings.field : text))
        UI_WANT(session, &state->checks[UI_FIELD_CHECK], check, ui_recipe_to(session, FL_STEPS),
                .field = field->path, .label = label);
    fl_arena_free(&arena);
}
