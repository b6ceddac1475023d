#include "template/includes.h"

#include <stdlib.h>

#include "io/file.h"
#include "value/json.h"

static const char *copy(fl_includes *includes, fl_str text)
{
    return fl_arena_str(&includes->arena, text).ptr;
}

static fl_included *entry(fl_includes *includes, fl_str name)
{
    size_t index = fl_intern_add(&includes->names, name);
    if (index == includes->files.count)
        FL_ARENA_PUSH(&includes->arena, includes->files,
                      (fl_included){.name = copy(includes, name)});
    return &includes->files.items[index];
}

bool fl_includes_open(const char *first, const char *held, fl_includes *out, fl_error *err)
{
    *out = (fl_includes){0};
    if (first) {
        char *folder = fl_path_parent(first);
        out->first = copy(out, fl_cstr(first));
        out->folder = copy(out, fl_cstr(folder));
        free(folder);
    }
    fl_value files = fl_map(NULL, 0);
    bool ok = (!held || fl_json_parse(fl_cstr(held), &out->arena, &files, NULL, err)) &&
              files.kind == FL_MAP;
    for (size_t i = 0; ok && i < files.len; i++) {
        const fl_value *text = &files.members[i].value;
        ok = text->kind == FL_TEXT || text->kind == FL_NULL;
        entry(out, files.members[i].key)->text =
            text->kind == FL_TEXT ? copy(out, fl_value_str(text)) : NULL;
    }
    return ok || fl_fail(err, FL_BAD_USAGE,
                         "--includes-text takes a JSON object of texts, by their files' names");
}

void fl_includes_free(fl_includes *includes)
{
    fl_intern_free(&includes->names);
    fl_arena_free(&includes->arena);
    *includes = (fl_includes){0};
}

const char *fl_read_template_file(const char *path, fl_arena *arena, fl_error *err)
{
    fl_buf text = {0};
    bool ok = fl_file_read_text(path, &text, err) &&
              (strlen(fl_buf_cstr(&text)) == text.len ||
               fl_fail(err, FL_BAD_INPUT, "%s holds a NUL byte; save it as UTF-8", path));
    const char *kept = ok ? fl_arena_str(arena, fl_buf_view(&text)).ptr : NULL;
    fl_buf_free(&text);
    return kept;
}

bool fl_includes_get(fl_includes *includes, const char *name, const char *path, fl_included *out,
                     fl_error *err)
{
    if (fl_intern_find(&includes->names, fl_cstr(name)) == FL_NONE) {
        if (includes->files.count >= FL_MOST_INCLUDES)
            return fl_fail(err, FL_BAD_INPUT, "more included files than the limit of %d",
                           FL_MOST_INCLUDES);
        if (!path)
            return fl_fail(
                err, FL_BAD_INPUT,
                "a text in place has no folder in which to find `%s`; save it, and name its file",
                name);
        const char *text = NULL;
        if (fl_path_is_file(path) && !(text = fl_read_template_file(path, &includes->arena, err)))
            return false;
        fl_included *file = entry(includes, fl_cstr(name));
        file->text = text;
        file->was_read = text;
    }
    fl_included *file = entry(includes, fl_cstr(name));
    file->is_used = true;
    file->path = path && !file->path ? copy(includes, fl_cstr(path)) : file->path;
    *out = *file;
    return true;
}

const char *fl_plain_name(fl_str name, fl_arena *arena)
{
    FL_VEC(fl_str) steps = {0};
    fl_buf plain = {0};
    fl_buf_text(&plain, fl_str_starts(name, FL_STR("/")) ? "/" : "");
    for (fl_str step; fl_str_next(&name, '/', &step);) {
        if (fl_str_is(step, "..") && steps.count > 0 &&
            !fl_str_is(steps.items[steps.count - 1], ".."))
            steps.count--;
        else if (step.len > 0 && !fl_str_is(step, "."))
            FL_ARENA_PUSH(arena, steps, step);
    }
    for (size_t i = 0; i < steps.count; i++)
        fl_buf_printf(&plain, "%s%.*s", i ? "/" : "", FL_STR_ARG(steps.items[i]));
    return fl_arena_take(arena, &plain).ptr;
}

static bool goes_up(fl_str name)
{
    for (fl_str step; fl_str_next(&name, '/', &step);)
        if (fl_str_is(step, ".."))
            return true;
    return false;
}

/* True also if there is no such file. */
static bool stays_inside(const char *folder, const char *path)
{
    char *root = realpath(folder, NULL), *target = realpath(path, NULL);
    size_t len = root && root[1] ? strlen(root) : 0;
    bool stays = !target ||
                 (root && strncmp(root, target, len) == 0 && (target[len] == '/' || !target[len]));
    free(root);
    free(target);
    return stays;
}

/* As in Jinja, a name that starts with a slash is still the folder's. */
bool fl_includes_get_inside(fl_includes *includes, fl_str name, fl_included *out, fl_error *err)
{
    const char *plain = fl_plain_name(name, &includes->arena);
    plain += plain[0] == '/';
    bool is_held = fl_intern_find(&includes->names, fl_cstr(plain)) != FL_NONE;
    const char *path =
        includes->folder && !is_held ? fl_path_in(&includes->arena, includes->folder, plain) : NULL;
    if (goes_up(name) || (name.len > 0 && memchr(name.ptr, '\0', name.len)) ||
        (path && !stays_inside(includes->folder, path)))
        return fl_fail(err, FL_BAD_INPUT,
                       "`%.*s` %s; a template reads only the files in its own folder",
                       FL_STR_ARG(name), goes_up(name) ? "has `..`" : "leads out of the folder");
    return fl_includes_get(includes, plain, path, out, err);
}

const char *fl_included_path(fl_includes *includes, const fl_included *file)
{
    if (file->path || !includes->folder)
        return file->path;
    return file->name[0] == '/' ? file->name
                                : fl_path_in(&includes->arena, includes->folder, file->name);
}

const char *fl_includes_text(const fl_includes *includes, const char *name)
{
    size_t index = fl_intern_find(&includes->names, fl_cstr(name));
    return index < includes->files.count ? includes->files.items[index].text : NULL;
}

void fl_includes_put(fl_includes *includes, const char *name, const char *text)
{
    entry(includes, fl_cstr(name))->text = copy(includes, fl_cstr(text));
}

void fl_includes_write(const fl_includes *includes, bool used_only, fl_buf *out)
{
    size_t count = 0;
    for (size_t i = 0; i < includes->files.count; i++) {
        const fl_included *file = &includes->files.items[i];
        if (used_only && !file->is_used)
            continue;
        fl_buf_char(out, count++ ? ',' : '{');
        fl_json_write_text(fl_cstr(file->name), out);
        fl_buf_char(out, ':');
        fl_value text = file->text ? fl_text(fl_cstr(file->text)) : fl_null();
        fl_json_write(&text, out);
    }
    fl_buf_text(out, count ? "}" : "");
}
