#include "inspect/previews/template_texts.h"

static const char *copy(const char *text, fl_arena *arena)
{
    return text ? fl_arena_str(arena, fl_cstr(text)).ptr : NULL;
}

static void add_text(fl_template_texts *texts, const char *name, const char *path, const char *text,
                     fl_arena *arena)
{
    fl_error none;
    const char *saved =
        path && fl_path_is_file(path) ? fl_read_template_file(path, arena, &none) : NULL;
    path = path && fl_str_starts(fl_cstr(path), FL_STR("./")) ? path + 2 : path;
    FL_ARENA_PUSH(arena, *texts,
                  (fl_template_text){copy(name, arena), copy(path, arena), copy(text, arena),
                                     saved ? fl_sha256_of(fl_cstr(saved)) : (fl_digest){""},
                                     !saved || strcmp(saved, text) != 0});
}

fl_template_texts fl_read_template_texts(const fl_recipe *recipe, fl_arena *arena)
{
    fl_template_texts texts = {0};
    fl_template_files files;
    fl_error told_by_preview;
    bool compiles = fl_template_files_load(&FL_CONFIG(recipe, template), &files, &told_by_preview);
    if (files.text)
        add_text(&texts, NULL, files.includes.first, files.text, arena);
    for (size_t i = 0; files.text && i < files.includes.files.count; i++) {
        const fl_included *file = &files.includes.files.items[i];
        if (file->text && (file->is_used || !compiles))
            add_text(&texts, file->name, fl_included_path(&files.includes, file), file->text,
                     arena);
    }
    fl_template_files_free(&files);
    return texts;
}

const fl_template_text *fl_template_text_named(const fl_template_texts *texts, const char *name)
{
    for (size_t i = 0; i < texts->count; i++)
        if (name ? fl_str_is(fl_cstr(name), texts->items[i].name) : i == 0)
            return &texts->items[i];
    return NULL;
}

const char *fl_held_template_text(const fl_recipe *recipe, const char *name, fl_arena *arena)
{
    if (!name)
        return fl_recipe_get(recipe, fl_template_text_option(fl_template_mode_of(recipe)));
    fl_includes held;
    fl_error told_by_preview;
    const char *text =
        fl_includes_open(NULL, fl_recipe_get(recipe, FL_OPT(template, includes_text)), &held,
                         &told_by_preview)
            ? copy(fl_includes_text(&held, name), arena)
            : NULL;
    fl_includes_free(&held);
    return text;
}

bool fl_hold_template_text(fl_recipe **recipe, const char *name, const char *text, fl_error *err)
{
    if (!name)
        return fl_recipe_set(recipe, fl_template_text_option(fl_template_mode_of(*recipe)), text,
                             err);
    fl_includes held;
    fl_buf json = {0};
    bool ok =
        fl_includes_open(NULL, fl_recipe_get(*recipe, FL_OPT(template, includes_text)), &held, err);
    fl_includes_put(&held, name, text);
    fl_includes_write(&held, false, &json);
    ok = ok && fl_recipe_set(recipe, FL_OPT(template, includes_text), fl_buf_cstr(&json), err);
    fl_buf_free(&json);
    fl_includes_free(&held);
    return ok;
}

/* The harness's shared files have names such as _default_template_yaml. */
const fl_option *fl_option_for_template_file(const char *path)
{
    if (!fl_str_ends(fl_cstr(path), FL_STR("yaml")) && !fl_str_ends(fl_cstr(path), FL_STR(".yml")))
        return FL_OPT(template, jinja);
    fl_buf text = {0};
    fl_error told_later;
    bool is_task =
        fl_file_read_text(path, &text, &told_later) && fl_looks_like_task(fl_buf_view(&text));
    fl_buf_free(&text);
    return is_task ? FL_OPT(template, eval_task) : FL_OPT(template, templates);
}
