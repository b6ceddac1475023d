#include "ui/state/defaults.h"

#include "stage/model/token_rows.h"
#include "stage/tokenizer.h"

static void name_tokenizer(const ui_session *session, fl_recipe **recipe)
{
    fl_arena arena = {0};
    ui_recipe_put(recipe, FL_OPT(tokenize, tokenizer),
                  fl_recipe_tokenizer_options(ui_recipe(session), &arena).place);
    fl_arena_free(&arena);
}

static void add_tokenizer(const ui_session *session, fl_recipe **recipe)
{
    const ui_page *page = ui_latest(&session->page);
    const fl_type *type = page ? fl_schema_at(page->schema, fl_buf_view(&session->field)) : NULL;
    bool has_template = fl_template_mode_of(*recipe) != FL_NO_TEMPLATE;
    /* These were set for the template's text. */
    if (!has_template && fl_template_mode_of(ui_recipe(session)) != FL_NO_TEMPLATE) {
        fl_recipe_unset(recipe, FL_OPT(common, field));
        fl_recipe_unset(recipe, FL_OPT(tokenize, causal));
        fl_recipe_unset(recipe, FL_OPT(tokenize, train_on));
    }
    name_tokenizer(session, recipe);
    fl_recipe_unset(recipe, FL_OPT(tokenize, no_ids));
    if (!has_template && !fl_recipe_get(*recipe, FL_OPT(common, field)) && type &&
        (type->item ? type->item : type)->kind == FL_TYPE_STRING)
        ui_recipe_put(recipe, FL_OPT(common, field), session->field.data);
}

/* It stays for `token_count`, which a template's file may use too. */
static void remove_tokenizer(const ui_session *session, fl_recipe **recipe)
{
    const fl_recipe *whole = ui_recipe(session);
    const fl_option_group *group = &fl_tokenize_stage.options;
    bool has_file = fl_recipe_get(*recipe, FL_OPT(template, jinja)) ||
                    fl_recipe_get(*recipe, FL_OPT(template, templates));
    fl_recipe_clear(recipe, group);
    if (!fl_recipe_counts_tokens(*recipe, FL_RENDER) &&
        !fl_recipe_counts_tokens(whole, FL_SOURCE) &&
        !(has_file && fl_recipe_get(whole, FL_OPT(tokenize, tokenizer))))
        return;
    for (const fl_option *option = group->options; option < group->options + group->count; option++)
        if (option->flags & FL_COUNTS_TOKENS && fl_recipe_get(whole, option))
            ui_recipe_put(recipe, option, fl_recipe_get(whole, option));
    if (fl_recipe_get(whole, FL_OPT(template, chat)))
        name_tokenizer(session, recipe);
    fl_recipe_set_flag(recipe, FL_OPT(tokenize, no_ids));
}

/* Packed sequences are written one a row and as long as they are, unless a size is asked for. */
static void add_batches(fl_recipe **recipe)
{
    bool has_size = fl_recipe_get(*recipe, FL_OPT(batch, batch_size));
    if (!has_size && fl_recipe_get(*recipe, FL_OPT(batch, pack)))
        return;
    if (!FL_CONFIG(*recipe, batch).pad)
        ui_recipe_put(recipe, FL_OPT(batch, pad), "right");
    if (!has_size)
        ui_recipe_put(recipe, FL_OPT(batch, batch_size), UI_USUAL_BATCH);
}

/* Without --pack, --too-long is the tokenizer's. */
static void remove_batches(fl_recipe **recipe, bool has_tokenizer)
{
    fl_recipe *whole = fl_recipe_ref(*recipe);
    fl_recipe_clear(recipe, &fl_batch_stage.options);
    if (has_tokenizer && !fl_recipe_get(whole, FL_OPT(batch, pack)) &&
        fl_recipe_get(whole, FL_OPT(tokenize, max_length)))
        ui_recipe_put(recipe, FL_OPT(batch, too_long),
                      fl_recipe_get(whole, FL_OPT(batch, too_long)));
    fl_recipe_unref(whole);
}

fl_recipe *ui_recipe_through(const ui_session *session, unsigned stages)
{
    fl_recipe *recipe = fl_recipe_ref(ui_recipe(session));
    bool is_settled = FL_HAS_STAGE(recipe, task); /* the tokenizer; a task has its own */
    fl_recipe_clear(&recipe, &fl_output_stage.options);
    /* With another template or tokenizer, it would have other rows. */
    if (fl_recipe_looks_ahead(recipe)) {
        is_settled = true;
        stages |= UI_TEMPLATE | UI_TOKENIZER;
    }
    if (!(stages & UI_TEMPLATE))
        fl_recipe_clear(&recipe, &fl_template_stage.options);
    if (!is_settled && stages & UI_TOKENIZER)
        add_tokenizer(session, &recipe);
    else if (!is_settled)
        remove_tokenizer(session, &recipe);
    if (!(stages & UI_ENCODER))
        fl_recipe_clear(&recipe, &fl_encode_stage.options);
    else if (!FL_HAS_STAGE(recipe, encode))
        fl_recipe_set_flag(&recipe, FL_OPT(encode, encode));
    if (!is_settled && !(stages & (UI_TOKENIZER | UI_BATCHES)))
        fl_recipe_clear(&recipe, &fl_budget_stage.options);
    if (stages & UI_BATCHES)
        add_batches(&recipe);
    else
        remove_batches(&recipe, stages & UI_TOKENIZER);
    if (!is_settled && !(stages & (UI_TEMPLATE | UI_TOKENIZER | UI_ENCODER)))
        fl_recipe_clear(&recipe, &fl_common_stage.options);
    return recipe;
}

bool ui_tokenizes(const ui_session *session)
{
    const ui_page *page = ui_latest(&session->page);
    return FL_HAS_STAGE(ui_recipe(session), tokenize) &&
           !fl_keeps_source_ids(ui_recipe(session), page ? page->all : NULL);
}
