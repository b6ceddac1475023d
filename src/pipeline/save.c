/* A recipe as a file or a command line, and the guard that no output replaces what it reads. */
#include <stdlib.h>

#include "io/file.h"
#include "io/output.h"
#include "pipeline/pipeline.h"
#include "recipe/recipe_file.h"
#include "stage/split/partition.h"

/* Whether `path` is `file`, or a folder above it. */
static bool covers(const char *path, const char *file)
{
    char *at = fl_path_exists(path) && strcmp(file, "-") != 0 ? realpath(file, NULL) : NULL;
    bool found = false;
    for (char *slash; at && !(found = fl_path_same(path, at)) && (slash = strrchr(at, '/')) > at;)
        *slash = '\0';
    free(at);
    return found;
}

bool fl_plan_guard(const fl_request *request, const char *path, fl_error *err)
{
    static const char *const other_inputs[] = {"templates", "jinja", "chat",
                                               "tokenizer", "vocab", "encoder"};
    fl_dataset *dataset =
        fl_workspace_dataset(request->workspace, request->recipe, request->job, err);
    if (!dataset)
        return false;
    const char *file, *clash = NULL;
    for (size_t i = 0; !clash && (file = fl_dataset_file(dataset, i)); i++)
        clash = covers(path, strcmp(file, "-") == 0 ? "/dev/stdin" : file) ? file : NULL;
    for (size_t i = 0; !clash && i < FL_COUNT(other_inputs); i++)
        clash = (file = fl_recipe_get(request->recipe, other_inputs[i])) && covers(path, file)
                    ? file
                    : NULL;
    return !clash ||
           fl_fail(
               err, FL_BAD_INPUT,
               "%s would replace the source %s, and sources are never written; choose another name",
               path, clash);
}

bool fl_plan_save(const fl_request *request, const char *path, bool replace, fl_error *err)
{
    fl_recipe *pinned = fl_recipe_ref(request->recipe);
    fl_buf text = {0};
    char *folder = fl_path_parent(path);
    bool ok = fl_plan_guard(request, path, err) &&
              fl_plan_pin(&pinned, request->workspace, request->job, err);
    if (ok)
        fl_recipe_write(pinned, folder, &text);
    ok = ok && fl_file_write(path, fl_buf_view(&text), replace, err);
    free(folder);
    fl_buf_free(&text);
    fl_recipe_unref(pinned);
    return ok;
}

void fl_plan_command(const fl_recipe *recipe, fl_buf *out)
{
    fl_recipe *shown = fl_recipe_ref(recipe);
    bool splits = fl_recipe_divides(recipe) &&
                  !(fl_recipe_get(recipe, "only") && !fl_recipe_get(recipe, "output"));
    fl_buf_printf(out, "fieldlens %s",
                  splits ? "split"
                  : fl_plan_wants(recipe, "encoder")
                      ? (fl_recipe_get(recipe, "decode") ? "decode" : "encode")
                  : fl_plan_wants(recipe, "batch")     ? "batch"
                  : fl_plan_wants(recipe, "tokenizer") ? "tokenize"
                  : fl_plan_wants(recipe, "template")  ? "render"
                                                       : "export");
    if (splits)
        fl_recipe_unset(&shown, "folder");
    const fl_section *section;
    for (size_t i = 0; (section = fl_recipe_section_at(shown, i)); i++)
        if (!section->off)
            fl_section_print(section, out);
    fl_recipe_unref(shown);
}
