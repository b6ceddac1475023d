#include "template/evaluation/task_file.h"

#include <stdlib.h>

#include "base/suggest.h"
#include "base/tables/among.h"
#include "io/file.h"

const char fl_task_keys[] =
    "task task_alias tag group task_list include class custom_dataset dataset_path dataset_name "
    "dataset_kwargs training_split validation_split test_split fewshot_split process_docs "
    "doc_to_text doc_to_target doc_to_choice doc_to_image doc_to_audio unsafe_code process_results "
    "use_prompt description target_delimiter fewshot_delimiter fewshot_config num_fewshot "
    "metric_list output_type generation_kwargs repeats filter_list should_decontaminate "
    "doc_to_decontamination_query gen_prefix metadata";
static const char shot_keys[] =
    "sampler split process_docs fewshot_indices samples doc_to_text doc_to_choice doc_to_target "
    "gen_prefix fewshot_delimiter target_delimiter";

typedef struct {
    fl_eval_task *task;
    fl_includes *includes;
    const char *open[FL_MOST_INCLUDE_DEPTH + 1]; /* the names of the files that are being read */
    size_t reads;
    fl_error *err;
} loader;

bool fl_blame_part(const fl_eval_task *task, const fl_task_part *part, fl_error *err)
{
    const fl_yaml_value *given = part->given;
    uint32_t line = given->key_line ? given->key_line : given->line, column = 1;
    if (err->line > 0 && given->is_literal_block)
        line = given->line + err->line;
    else if (line == given->line)
        column = given->column + (err->line == 1 ? err->column - 1 : 0);
    fl_error inner = *err;
    if (fl_str_starts(fl_cstr(inner.message), FL_STR("line ")))
        fl_error_set(err, inner.status, "its %s", inner.message);
    err->is_limit = inner.is_limit;
    fl_error_prepend(err, "%s: line %" PRIu32 "%s%s", given->file, line, part->key ? ": " : "",
                     part->key ? part->key : "");
    err->line = given->file == task->file ? line : 0;
    err->column = err->line ? column : 0;
    return false;
}

static bool blame(const loader *l, const fl_yaml_value *at, const char *key)
{
    return fl_blame_part(l->task, &(fl_task_part){key, at, NULL}, l->err);
}

#define REFUSE(l, at, key, ...) \
    (fl_error_set((l)->err, FL_BAD_INPUT, __VA_ARGS__), (void)blame(l, at, key), fl_false())

/* NULL also for a null. */
static const fl_yaml_value *setting(const fl_yaml_value *map, const char *key)
{
    const fl_yaml_value *found = fl_yaml_member(map, key);
    return found && found->value.kind != FL_NULL ? found : NULL;
}

static bool read_file(loader *l, fl_str text, const char *path, size_t depth, fl_yaml_value *out);

/* As the harness does, it starts from the folder that the including file really is in. */
static const char *path_beside(const char *file, const char *name, fl_arena *arena)
{
    if (name[0] == '/')
        return name;
    char *real = realpath(file, NULL), *folder = fl_path_parent(file),
         *real_folder = fl_path_parent(real ? real : file);
    const char *chosen = !real || fl_path_same(folder, real_folder) ? folder : real_folder,
               *path = strcmp(chosen, ".") == 0 ? name : fl_path_in(arena, chosen, name);
    free(real);
    free(folder);
    free(real_folder);
    return path;
}

static bool read_included(loader *l, const fl_yaml_value *named, const char *from, size_t depth,
                          fl_yaml_value *out)
{
    fl_arena *arena = &l->task->arena;
    if (named->value.kind != FL_TEXT || named->function ||
        strlen(named->value.text) != named->value.len)
        return REFUSE(l, named, "include", "expected a path, or a list of paths");
    const char *typed = named->value.text, *path = path_beside(from, typed, arena),
               *name = fl_plain_name(
                   fl_cstr(depth == 0 || typed[0] == '/'
                               ? typed
                               : fl_arena_format(arena, "%s/../%s", l->open[depth], typed)),
                   arena);
    for (size_t i = 0; i <= depth; i++)
        if (strcmp(name, l->open[i]) == 0)
            return REFUSE(l, named, "include",
                          "`%s` leads back to itself; files may not form a cycle", typed);
    if (depth == FL_MOST_INCLUDE_DEPTH || ++l->reads > FL_MOST_INCLUDES)
        return REFUSE(l, named, "include", "past the limit of %d files, or of %d levels",
                      FL_MOST_INCLUDES, FL_MOST_INCLUDE_DEPTH);
    fl_included file;
    if (!fl_includes_get(l->includes, name, l->includes->first ? path : NULL, &file, l->err))
        return blame(l, named, "include");
    if (!file.text)
        return REFUSE(l, named, "include", "there is no file %s", path);
    l->open[depth + 1] = name;
    if (read_file(l, fl_cstr(file.text), path, depth + 1, out))
        return true;
    l->err->line = l->err->column = 0;
    return false;
}

static bool read_file(loader *l, fl_str text, const char *path, size_t depth, fl_yaml_value *out)
{
    fl_arena *arena = &l->task->arena;
    fl_yaml_value own;
    if (!fl_yaml_value_parse(text, path, arena, &own, l->err))
        return false;
    if (own.value.kind != FL_MAP)
        return REFUSE(l, &own, NULL,
                      "a task is a map with keys such as doc_to_text, but this is %s",
                      own.value.kind == FL_NULL ? "empty" : fl_kind_name(own.value.kind));
    const fl_yaml_value *included = fl_yaml_member(&own, "include");
    bool is_list = included && included->value.kind == FL_LIST;
    size_t count = is_list ? included->value.len : included != NULL;
    fl_yaml_value *maps = FL_ARENA_ARRAY(arena, fl_yaml_value, count + 1);
    for (size_t i = 0; i < count; i++)
        if (!read_included(l, is_list ? &included->parts[i] : included, path, depth, &maps[i]))
            return false;
    maps[count] = own;
    *out = fl_yaml_merge(maps, count + 1, arena);
    return true;
}

static bool check_keys(const loader *l, const fl_yaml_value *map, const char *known)
{
    for (size_t i = 0; map && i < map->value.len; i++) {
        fl_suggestion suggestion = {.typed = map->value.members[i].key};
        if (fl_is_among(known, suggestion.typed))
            continue;
        for (fl_str rest = fl_cstr(known), key; fl_str_next(&rest, ' ', &key);)
            fl_suggest_offer(&suggestion, key);
        fl_error_set(l->err, FL_BAD_INPUT, "the harness has no key `%.*s`",
                     FL_STR_ARG(suggestion.typed));
        if (suggestion.best.ptr)
            fl_error_append(l->err, "did you mean `%.*s`?", FL_STR_ARG(suggestion.best));
        return blame(l, &map->parts[i], NULL);
    }
    return true;
}

static bool check_no_python(const loader *l, const fl_yaml_value *file)
{
    static const char *const making[] = {"class",          "custom_dataset", "process_docs",
                                         "doc_to_text",    "doc_to_choice",  "doc_to_target",
                                         "fewshot_config", "description",    "gen_prefix",
                                         "doc_to_image",   "doc_to_audio"};
    const fl_yaml_value *found;
    for (size_t i = 0; i < FL_COUNT(making); i++)
        if ((found = setting(file, making[i])) && found->function)
            return REFUSE(
                l, found, making[i], "the function `%s` needs Python; %s", found->function,
                i == 2 ? "do its work with steps such as --set and --where, and set the key to null"
                       : "only a task that is YAML and Jinja can be run here");
    static const char *const unsupported[][2] = {
        {"class", "a task's own class needs Python"},
        {"process_docs", "this needs Python"},
        {"use_prompt", "a prompt by name needs Python; --templates reads promptsource's files"},
        {"doc_to_image", "requests with images are not supported"},
        {"doc_to_audio", "requests with audio are not supported"}};
    for (size_t i = 0; i < FL_COUNT(unsupported); i++)
        if ((found = setting(file, unsupported[i][0])))
            return REFUSE(l, found, unsupported[i][0], "%s", unsupported[i][1]);
    return true;
}

/* Leaves `*out` if the key is not set. */
static bool read_text(const loader *l, const fl_yaml_value *map, const char *key, fl_str *out)
{
    const fl_yaml_value *found = setting(map, key);
    if (found && found->value.kind != FL_TEXT)
        return REFUSE(l, found, key, "expected text, but this is %s; put it in quotes",
                      fl_kind_name(found->value.kind));
    *out = found ? fl_value_str(&found->value) : *out;
    return true;
}

static bool read_name(const loader *l, const fl_yaml_value *map, const char *key, const char **out)
{
    fl_str name = {0};
    bool ok = read_text(l, map, key, &name);
    *out = name.ptr;
    return ok;
}

/* Sets the word's place among `words`, or 0 if the key is not set. */
static bool read_choice(const loader *l, const fl_yaml_value *map, const char *key,
                        const char *words, size_t *out)
{
    fl_suggestion suggestion = {0};
    *out = 0;
    if (!read_text(l, map, key, &suggestion.typed) || !suggestion.typed.ptr)
        return !setting(map, key);
    for (fl_str rest = fl_cstr(words), word; fl_str_next(&rest, ' ', &word); ++*out) {
        if (fl_str_eq(word, suggestion.typed))
            return true;
        fl_suggest_offer(&suggestion, word);
    }
    fl_suggest_error(&suggestion, FL_BAD_INPUT, key, l->err);
    return blame(l, setting(map, key), NULL);
}

static fl_template *compile(const loader *l, fl_str source)
{
    fl_template *template = fl_template_compile(source, FL_JINJA_TASK, l->err);
    if (template)
        FL_ARENA_PUSH(&l->task->arena, l->task->templates, template);
    return template;
}

/* Leaves `*out` if the key is not set. `kinds` has a bit for each kind of constant that will do. */
static bool read_part(const loader *l, const fl_yaml_value *map, const char *key, unsigned kinds,
                      fl_task_part *out)
{
    const fl_yaml_value *found = setting(map, key);
    if (!found)
        return true;
    *out = (fl_task_part){key, found, NULL};
    if (found->value.kind == FL_TEXT)
        return (out->template = compile(l, fl_value_str(&found->value))) || blame(l, found, key);
    return kinds >> found->value.kind & 1 ||
           REFUSE(l, found, key,
                  "expected a field's name or a template, but this is %s; put it in quotes",
                  fl_kind_name(found->value.kind));
}

static bool read_format(const loader *l, const fl_yaml_value *map, fl_task_format *out)
{
    const unsigned index = 1U << FL_INT | 1U << FL_BOOL, list = 1U << FL_LIST;
    return read_part(l, map, "doc_to_text", index, &out->parts[FL_TASK_TEXT]) &&
           read_part(l, map, "doc_to_choice", list | 1U << FL_MAP, &out->parts[FL_TASK_CHOICES]) &&
           read_part(l, map, "doc_to_target", index | list, &out->parts[FL_TASK_TARGET]) &&
           read_part(l, map, "gen_prefix", 0, &out->parts[FL_TASK_PREFIX]) &&
           read_text(l, map, "target_delimiter", &out->target_delimiter) &&
           read_text(l, map, "fewshot_delimiter", &out->fewshot_delimiter);
}

static bool read_samples(const loader *l, const fl_yaml_value *samples)
{
    bool are_rows = samples->value.kind == FL_LIST;
    for (size_t i = 0; are_rows && i < samples->value.len; i++)
        are_rows = samples->value.items[i].kind == FL_MAP;
    l->task->samples = &samples->value;
    return are_rows ||
           REFUSE(l, samples, "samples", "expected a list of rows, each a map of fields");
}

/* A key that `fewshot_config` sets to null takes these three away from the shots. */
static bool read_shots(const loader *l, const fl_yaml_value *file)
{
    fl_eval_task *task = l->task;
    const fl_yaml_value *count = setting(file, "num_fewshot"),
                        *config = setting(file, "fewshot_config");
    if (count && (count->value.kind != FL_INT || count->value.integer < 0))
        return REFUSE(l, count, "num_fewshot", "expected a whole number from 0");
    if (config && config->value.kind != FL_MAP)
        return REFUSE(l, config, "fewshot_config", "expected a map, but this is %s",
                      fl_kind_name(config->value.kind));
    task->sets_shots = count;
    task->shots = count ? count->value.natural : 0;
    task->shot = task->row;
    if (fl_yaml_member(config, "doc_to_choice"))
        task->shot.parts[FL_TASK_CHOICES] = (fl_task_part){0};
    if (fl_yaml_member(config, "gen_prefix"))
        task->shot.parts[FL_TASK_PREFIX] = (fl_task_part){0};
    size_t sampler;
    bool ok = check_keys(l, config, shot_keys) && read_format(l, config, &task->shot) &&
              read_name(l, fl_yaml_member(config, "split") ? config : file,
                        fl_yaml_member(config, "split") ? "split" : "fewshot_split",
                        &task->fewshot_split) &&
              read_choice(l, config, "sampler", "default first_n", &sampler) &&
              (!setting(config, "samples") || read_samples(l, setting(config, "samples")));
    task->takes_first = ok && sampler == 1;
    return ok;
}

static void warn(const loader *l, const fl_yaml_value *at, const char *text)
{
    fl_arena *arena = &l->task->arena;
    if (at)
        FL_ARENA_PUSH(
            arena, l->task->warnings,
            fl_arena_format(arena, "%s: line %" PRIu32 ": %s", at->file, at->key_line, text));
}

static void warn_of_idle_keys(const loader *l, const fl_yaml_value *file)
{
    const fl_yaml_value *options = setting(file, "dataset_kwargs"),
                        *metrics = setting(file, "metric_list");
    if (options && options->value.kind == FL_MAP &&
        options->value.len > (fl_yaml_member(options, "trust_remote_code") != NULL))
        warn(l, options,
             "dataset_kwargs is not applied; the source must hold the rows that it would load");
    warn(l, setting(setting(file, "fewshot_config"), "fewshot_indices"),
         "fewshot_indices has no effect, here or in the harness");
    for (size_t i = 0; metrics && metrics->value.kind == FL_LIST && i < metrics->value.len; i++) {
        const fl_yaml_value *name = setting(&metrics->parts[i], "metric");
        if (name && name->value.kind == FL_TEXT &&
            fl_str_is(fl_value_str(&name->value), "acc_mutual_info"))
            warn(l, name,
                 "for acc_mutual_info the harness also asks for each continuation with no context");
    }
}

static bool check_whole(const loader *l, const fl_yaml_value *file)
{
    const fl_eval_task *task = l->task;
    const char *lacking =
        !task->row.parts[FL_TASK_TEXT].given && task->type != FL_LOGLIKELIHOOD_ROLLING
            ? "doc_to_text"
        : !task->row.parts[FL_TASK_TARGET].given ? "doc_to_target"
        : !task->row.parts[FL_TASK_CHOICES].given && task->type == FL_MULTIPLE_CHOICE
            ? "doc_to_choice"
            : NULL;
    return !lacking || REFUSE(l, file, NULL, "the task has no %s", lacking);
}

static bool read_task(const loader *l, const fl_yaml_value *file)
{
    fl_eval_task *task = l->task;
    const fl_yaml_value *name = setting(file, "task"), *subset = setting(file, "dataset_name");
    size_t type;
    if (name && name->value.kind == FL_LIST)
        return REFUSE(l, name, "task", "this is a group of tasks; name the file of one of them");
    task->row =
        (fl_task_format){.target_delimiter = FL_STR(" "), .fewshot_delimiter = FL_STR("\n\n")};
    if (!(check_no_python(l, file) && check_keys(l, file, fl_task_keys) &&
          read_choice(l, file, "output_type",
                      "generate_until multiple_choice loglikelihood loglikelihood_rolling",
                      &type) &&
          read_name(l, file, "training_split", &task->training_split) &&
          read_name(l, file, "validation_split", &task->validation_split) &&
          read_name(l, file, "test_split", &task->test_split) &&
          read_part(l, file, "description", 0, &task->description) &&
          read_format(l, file, &task->row) && read_shots(l, file)))
        return false;
    task->type = (fl_request_type)type;
    task->subset = subset && subset->value.kind == FL_TEXT ? subset->value.text : NULL;
    warn_of_idle_keys(l, file);
    return check_whole(l, file) && (task->printer = compile(l, FL_STR("{{ value }}")));
}

bool fl_eval_task_load(fl_str text, fl_includes *includes, fl_eval_task *out, fl_error *err)
{
    *out = (fl_eval_task){0};
    out->file = fl_arena_str(&out->arena, fl_cstr(includes->first ? includes->first : "task")).ptr;
    loader l = {out, includes, {includes->first ? fl_path_name(out->file).ptr : ""}, .err = err};
    fl_yaml_value file;
    return read_file(&l, text, out->file, 0, &file) && read_task(&l, &file);
}

void fl_eval_task_free(fl_eval_task *task)
{
    for (size_t i = 0; i < task->templates.count; i++)
        fl_template_free(task->templates.items[i]);
    fl_arena_free(&task->arena);
    *task = (fl_eval_task){0};
}

bool fl_looks_like_task(fl_str text)
{
    static const char *const starts[] = {"doc_to_", "include", "task", "dataset_path"};
    for (fl_str line; fl_str_next(&text, '\n', &line);) {
        line = fl_str_from(line, line.len > 0 && (line.ptr[0] == '"' || line.ptr[0] == '\''));
        for (size_t i = 0; i < FL_COUNT(starts); i++)
            if (fl_str_starts(line, fl_cstr(starts[i])))
                return true;
    }
    return false;
}
