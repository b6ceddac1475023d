/* Two stages: one reads a task's lines before the steps, and one tokenizes after the split. */
#include "stage/model/task.h"

#include <stdlib.h>

#include "batch/bert.h"
#include "stage/carry.h"

static const fl_option options[] = {
    {"task", FL_OPTION_CHOICE, "xnli|mnli|cola|mrpc",
     "Read this task from its folder, as Paddle's BERT reader does", .alias = "--task_name"},
    {"vocab", FL_OPTION_PATH, "FILE", "BERT's vocabulary", .alias = "--vocab_path"},
    {"phase", FL_OPTION_CHOICE, "train|dev|test",
     .help = "Which of the task's files (default test)"},
    {"max-seq-len", FL_OPTION_COUNT, "N", "Cut each row to N tokens (default 128)",
     .alias = "--max_seq_len"},
    {"do-lower-case", FL_OPTION_TEXT, "BOOL", "Anything but true, t or 1 is the same as --cased",
     .alias = "--do_lower_case"},
};

const fl_task *fl_recipe_task(const fl_recipe *recipe)
{
    return fl_recipe_section(recipe, "task")
               ? fl_task_named(fl_recipe_get(recipe, "task"), fl_recipe_get(recipe, "phase"))
               : NULL;
}

static bool read_line(const void *state, void *local, const fl_row *row, fl_emitter *out,
                      fl_error *err)
{
    (void)local;
    const fl_binding *binding = state;
    fl_row example = fl_row_with(row, fl_null());
    const char *skipped;
    if (!fl_task_example(fl_recipe_task(binding->recipe), binding->out,
                         fl_value_str(&row->value.members->value), row->line, out->arena,
                         &example.value, &skipped, err))
        return false;
    if (skipped)
        fl_count_row(out->counts, FL_LEFT_OUT, skipped, row->number);
    return skipped || fl_emit(out, &example, err);
}

fl_stream *fl_task_examples(const fl_request *request, fl_stream *lines, fl_error *err)
{
    static const fl_map_ops reading = {.map = read_line};
    static const fl_stage_type type = {.options.name = "task", .map = &reading};
    const fl_task *task = fl_recipe_task(request->recipe);
    fl_stage *stage = FL_NEW(fl_stage);
    *stage = (fl_stage){&type, fl_plan_binding(request, lines, &stage->arena),
                        .recipe = fl_recipe_ref(request->recipe)};
    stage->binding.state = &stage->binding;
    stage->binding.out = fl_task_schema(task, &stage->arena);
    stage->binding.reads.all = stage->binding.replaces_row = stage->binding.states_schema = true;
    fl_stream *examples = fl_stream_map(lines, stage);
    uint64_t rows;
    if (fl_stream_count_up_to(examples, 1, request->job, &rows, err) &&
        (rows > 0 ||
         fl_fail(err, FL_BAD_INPUT, "%s has no examples of %s", task->file, task->task)))
        return examples;
    fl_stream_unref(examples);
    return NULL;
}

static bool load_vocabulary(const fl_recipe *recipe, fl_bert *bert, fl_error *err)
{
    const char *lower = fl_recipe_get(recipe, "do-lower-case"),
               *path = fl_recipe_get(recipe, "vocab");
    bool lowers = !fl_recipe_get(recipe, "cased") &&
                  (!lower || fl_str_word_index("true t 1", fl_cstr(lower)) != FL_NONE);
    return path
               ? fl_bert_load(path, lowers, bert, err)
               : fl_fail(err, FL_BAD_USAGE, "a task needs BERT's vocabulary; name it with --vocab");
}

bool fl_task_pad_id(const fl_recipe *recipe, int64_t *id, fl_error *err)
{
    fl_bert bert = {0};
    bool ok = load_vocabulary(recipe, &bert, err);
    *id = bert.pad;
    fl_bert_free(&bert);
    return ok;
}

enum { IDS, POSITIONS, SEGMENTS, MASK, LABELS, KEYS };

typedef struct {
    fl_bert bert;
    size_t max_length, key_count;
    fl_field keys[KEYS];
    fl_field_list carried;
} task_stage;

static bool bind(fl_binding *binding, fl_error *err)
{
    static const char *const names[] = {"input_ids", "position_ids", "token_type_ids",
                                        "attention_mask", "labels"};
    task_stage *stage = binding->state = FL_ARENA_NEW(binding->arena, task_stage);
    const fl_type *label = fl_schema_at(binding->in, FL_STR("label"));
    if (fl_plan_wants(binding->recipe, "template") || fl_recipe_get(binding->recipe, "tokenizer"))
        return fl_fail(err, FL_BAD_USAGE, "a task has its own tokenizer, and takes no template");
    if ((stage->max_length = fl_recipe_count(binding->recipe, "max-seq-len", 128)) < 3)
        return fl_fail(err, FL_BAD_USAGE, "--max-seq-len must leave room for 3 special tokens");
    stage->key_count = label ? KEYS : LABELS;
    for (size_t i = 0; i < stage->key_count; i++)
        stage->keys[i] = (fl_field){
            fl_cstr(names[i]), i == LABELS ? label : fl_type_list(&fl_type_int64, binding->arena)};
    binding->reads.all = true;
    return load_vocabulary(binding->recipe, &stage->bert, err) &&
           fl_bind_field(binding, FL_STR("text_a"), err) &&
           fl_bind_carried(binding, stage->keys, stage->key_count, &stage->carried, err);
}

static fl_str text_of(const fl_row *row, const char *name)
{
    const fl_value *value = fl_map_get(&row->value, fl_cstr(name));
    return value && value->kind == FL_TEXT ? fl_value_str(value) : FL_STR("");
}

static bool tokenize(const void *state, void *local, const fl_row *row, fl_emitter *out,
                     fl_error *err)
{
    const task_stage *stage = state;
    fl_bert_row *encoded = local;
    fl_bert_encode(&stage->bert, text_of(row, "text_a"), text_of(row, "text_b"), stage->max_length,
                   encoded);
    fl_member *members = FL_ARENA_ARRAY(out->arena, fl_member, KEYS + stage->carried.count);
    for (size_t key = 0; key < LABELS; key++) {
        fl_value *items = FL_ARENA_ARRAY(out->arena, fl_value, encoded->ids.count);
        for (size_t i = 0; i < encoded->ids.count; i++)
            items[i] = fl_int(key == IDS         ? encoded->ids.items[i]
                              : key == POSITIONS ? (int64_t)i
                                                 : key == MASK || i >= encoded->first_segment);
        members[key] = (fl_member){stage->keys[key].name, fl_list(items, encoded->ids.count), NULL};
    }
    members[LABELS] = (fl_member){
        stage->keys[LABELS].name,
        fl_fields_value(&(fl_field_list){&FL_STR("label"), 1}, &row->value, out->arena), NULL};
    fl_row made = fl_row_with(row, fl_map(members, fl_add_carried(&stage->carried, &row->value,
                                                                  members, stage->key_count)));
    return fl_emit(out, &made, err);
}

static void release(void *state)
{
    fl_bert_free(&((task_stage *)state)->bert);
}

static void *open_row(const void *state)
{
    (void)state;
    return FL_NEW(fl_bert_row);
}

static void close_row(void *row)
{
    fl_bert_row_free(row);
    free(row);
}

const fl_stage_type fl_task_stage = {
    .options = {"task", "BERT tasks", FL_OPTIONS(options)},
    .bind = bind,
    .release = release,
    .map = &(const fl_map_ops){open_row, tokenize, close_row},
};
