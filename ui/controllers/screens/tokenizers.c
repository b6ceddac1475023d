#include "ui/controllers/screens/tokenizers.h"

#include <glob.h>
#include <stdlib.h>

#include "io/stores/hub.h"
#include "ui/controllers/asking.h"
#include "ui/controllers/options.h"

void ui_choose_tokenizer(ui_app *app, const char *title, ui_reply *reply)
{
    fl_model_names models = {0};
    glob_t files = {0};
    ui_menu(app, title, true, reply);
    ui_menu_add(app, FL_BUILTIN_TOKENIZER, "a small WordPiece vocabulary that fits no model", NULL);
    fl_cached_models(&models);
    for (size_t i = 0; i < models.count; free(models.items[i++]))
        ui_menu_add(app, models.items[i], "in the Hugging Face cache", NULL);
    if (glob("{,*/}{*tokenizer.json*,*vocab*.txt,*.model}", GLOB_BRACE, NULL, &files) == 0)
        for (size_t i = 0; i < files.gl_pathc; i++)
            ui_menu_add(app, files.gl_pathv[i], "file", NULL);
    globfree(&files);
    free(models.items);
}

static bool take_tokenizer(ui_app *app, ui_choice choice, fl_error *err)
{
    return ui_set_option(app, FL_OPT(tokenize, tokenizer), choice.text, err);
}

void ui_pick_tokenizer(ui_app *app)
{
    ui_choose_tokenizer(app, "Tokenizer, or type a model's name or a path", take_tokenizer);
}

void ui_set_limit(ui_app *app)
{
    ui_edit_option(app, FL_OPT(tokenize, max_length));
}
