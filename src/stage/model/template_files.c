#include "stage/model/template_files.h"

bool fl_template_files_load(const fl_template_config *config, fl_template_files *out, fl_error *err)
{
    bool is_task = fl_config_mode(config) == FL_EVAL_TASK;
    const char *path = is_task ? config->eval_task : config->jinja,
               *held = is_task ? config->eval_task_text : config->jinja_text;
    *out = (fl_template_files){0};
    if (!fl_includes_open(path, config->includes_text, &out->includes, err) ||
        !(out->text = held ? held : fl_read_template_file(path, &out->includes.arena, err)))
        return false;
    if (is_task)
        return fl_eval_task_load(fl_cstr(out->text), &out->includes, &out->task, err);
    out->jinja = fl_template_compile_among(fl_cstr(out->text), &out->includes, err);
    return out->jinja;
}

void fl_template_files_free(fl_template_files *files)
{
    fl_template_free(files->jinja);
    fl_eval_task_free(&files->task);
    fl_includes_free(&files->includes);
}

static void release(void *files)
{
    fl_template_files_free(files);
}

bool fl_bind_template_files(const fl_template_config *config, fl_binding *binding,
                            fl_template_files **out, fl_error *err)
{
    fl_template_files *files = *out = FL_ARENA_NEW(binding->arena, fl_template_files);
    fl_bind_own(binding, release, files);
    bool ok = fl_template_files_load(config, files, err);
    fl_bind_text(binding, files->text);
    for (size_t i = 0; i < files->includes.files.count; i++)
        fl_bind_text(binding, files->includes.files.items[i].text);
    return ok;
}

/* Work that does not compile yet is saved all the same; binding tells of its fault. */
bool fl_pin_template_files(const fl_template_config *config, fl_recipe **recipe, fl_error *err)
{
    fl_template_files files;
    fl_buf held = {0};
    bool compiles = fl_template_files_load(config, &files, err);
    fl_includes_write(&files.includes, compiles, &held);
    fl_recipe_unset(recipe, FL_OPT(template, includes_text));
    bool ok =
        files.text &&
        fl_recipe_set(recipe, fl_template_text_option(fl_config_mode(config)), files.text, err) &&
        (held.len == 0 ||
         fl_recipe_set(recipe, FL_OPT(template, includes_text), fl_buf_cstr(&held), err));
    fl_buf_free(&held);
    fl_template_files_free(&files);
    return ok;
}

void fl_list_template_files(const fl_template_config *config, fl_arena *arena, fl_names *out)
{
    fl_template_files files;
    fl_error told_later;
    (void)!fl_template_files_load(config, &files, &told_later);
    for (size_t i = 0; i < files.includes.files.count; i++)
        if (files.includes.files.items[i].was_read)
            FL_ARENA_PUSH(arena, *out,
                          fl_arena_str(arena, fl_cstr(files.includes.files.items[i].path)).ptr);
    fl_template_files_free(&files);
}
