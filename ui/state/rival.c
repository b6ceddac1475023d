#include "ui/state/rival.h"

#include <stdlib.h>

#include "io/file.h"
#include "stage/tokenizer.h"
#include "ui/state/prompts.h"
#include "ui/state/recipes.h"

const char *ui_template_name(const fl_recipe *recipe, fl_arena *arena)
{
    const fl_option *const names[] = {FL_OPT(template, template), FL_OPT(template, chat),
                                      FL_OPT(template, jinja), FL_OPT(template, eval_task),
                                      FL_OPT(template, templates)};
    for (size_t i = 0; i < FL_COUNT(names); i++) {
        const char *name = fl_recipe_get(recipe, names[i]);
        if (name)
            return fl_arena_str(arena, i ? fl_path_name(name) : fl_cstr(name)).ptr;
    }
    return "template";
}

static void set_rival(ui_rival *rival, fl_recipe *recipe, const char *remark)
{
    fl_arena arena = {0};
    ui_rival_free(rival);
    *rival = (ui_rival){fl_format("%s%s", ui_template_name(recipe, &arena), remark), recipe, NULL};
    fl_arena_free(&arena);
}

void ui_rival_freeze(ui_rival *rival, const fl_recipe *recipe)
{
    set_rival(rival, fl_recipe_ref(recipe), " as it was");
}

void ui_rival_from_file(ui_rival *rival, const fl_recipe *recipe, const char *name)
{
    size_t open;
    fl_error ignored; /* the recipe's own preview says it */
    fl_prompt_file *file = fl_template_mode_of(recipe) == FL_PROMPTSOURCE
                               ? ui_prompts_file(recipe, &open, &ignored)
                               : NULL;
    size_t index = file ? fl_prompt_file_index(file, name) : FL_NONE;
    if (index == FL_NONE) {
        ui_rival_free(rival);
    } else {
        fl_recipe *other = fl_recipe_ref(recipe);
        ui_prompts_put(&other, file, index);
        set_rival(rival, other, "");
        rival->followed = fl_recipe_ref(recipe);
    }
    fl_prompt_file_free(file);
}

void ui_rival_from_place(ui_rival *rival, const fl_recipe *recipe, const fl_option *option,
                         const char *place)
{
    fl_recipe *other = fl_recipe_ref(recipe);
    fl_recipe_clear(&other, &fl_template_stage.options);
    ui_recipe_put(&other, option, place);
    if (option == FL_OPT(template, chat))
        ui_recipe_put(&other, FL_OPT(template, generation_prompt),
                      fl_recipe_get(recipe, FL_OPT(template, generation_prompt)));
    set_rival(rival, other, "");
}

void ui_rival_follow(ui_rival *rival, const fl_recipe *recipe)
{
    if (fl_template_mode_of(recipe) == FL_NO_TEMPLATE)
        ui_rival_free(rival);
    else if (rival->followed && rival->followed != recipe)
        ui_rival_from_file(rival, recipe, rival->name);
}

void ui_rival_apply(const ui_rival *rival, const fl_recipe *whole, fl_recipe **recipe)
{
    ui_recipe_take_group(recipe, rival->recipe, &fl_template_stage.options);
    if (!FL_HAS_STAGE(*recipe, tokenize) || fl_recipe_get(whole, FL_OPT(tokenize, tokenizer)))
        return;
    fl_arena arena = {0};
    fl_recipe_unset(recipe, FL_OPT(tokenize, tokenizer));
    fl_recipe_unset(recipe, FL_OPT(tokenize, tokenizer_sha256));
    ui_recipe_put(recipe, FL_OPT(tokenize, tokenizer),
                  fl_recipe_tokenizer_options(*recipe, &arena).place);
    fl_arena_free(&arena);
}

void ui_rival_free(ui_rival *rival)
{
    free(rival->name);
    fl_recipe_unref(rival->recipe);
    fl_recipe_unref(rival->followed);
    *rival = (ui_rival){0};
}
