#include "stage/model/task.h"

#include <stdlib.h>

#include "batch/bert.h"
#include "stage/carry.h"
#include "value/roles.h"

#define IN(member) FL_MEMBER(fl_task_config, member)

static const fl_option options[] = {
    {"task", IN(task), FL_OPTION_CHOICE, "xnli|mnli|cola|mrpc",
     "Read this task from its folder, as Paddle's BERT reader does", .alias = "--task_name",
     FL_SHARED_FROM(FL_SOURCE, task)},
    {"vocab", IN(vocab), FL_OPTION_PATH, "FILE", "BERT's vocabulary", FL_READS,
     .alias = "--vocab_path"},
    {"phase", IN(phase), FL_OPTION_CHOICE, "train|dev|test",
     .help = "Which of the task's files (default test)", FL_SHARED_FROM(FL_SOURCE, task_phase)},
    {"max-seq-len", IN(max_seq_len), FL_OPTION_COUNT, "N", "Cut each row to N tokens (default 128)",
     .alias = "--max_seq_len", .fallback = 128},
    {"do-lower-case", IN(do_lower_case), FL_OPTION_TEXT, "BOOL",
     "Anything but true, t or 1 is the same as --cased", .alias = "--do_lower_case",
     .yields_to = "cased"},
};

enum { IDS, POSITIONS, SEGMENTS, MASK, LABELS, KEYS };

typedef struct {
    fl_bert bert;
    fl_value pad;
    size_t max_length, key_count;
    fl_field keys[KEYS];
    fl_field_list carried;
} task_stage;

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

static void release_vocabulary(void *bert)
{
    fl_bert_free(bert);
}

static bool load_vocabulary(const fl_task_config *config, fl_binding *binding, fl_bert *bert,
                            fl_error *err)
{
    bool lowers = !FL_SHARED(binding, cased) &&
                  (!config->do_lower_case ||
                   fl_str_word_index("true t 1", fl_cstr(config->do_lower_case)) != FL_NONE);
    fl_bind_own(binding, release_vocabulary, bert);
    return config->vocab
               ? fl_bert_load(config->vocab, lowers, bert, err)
               : fl_fail(err, FL_BAD_USAGE, "a task needs BERT's vocabulary; name it with --vocab");
}

static bool bind(const void *own, fl_binding *binding, fl_error *err)
{
    static const char *const names[] = {"input_ids", "position_ids", "token_type_ids",
                                        "attention_mask", "labels"};
    static const fl_map_ops ops = {open_row, tokenize, close_row};
    const fl_task_config *config = own;
    task_stage *stage = FL_ARENA_NEW(binding->arena, task_stage);
    if (fl_bind_has_phase(binding, FL_RENDER) || FL_SHARED(binding, tokenizer))
        return fl_fail(err, FL_BAD_USAGE, "a task has its own tokenizer, and takes no template");
    if ((stage->max_length = config->max_seq_len) < 3)
        return fl_fail(err, FL_BAD_USAGE, "--max-seq-len must leave room for 3 special tokens");
    if (!load_vocabulary(config, binding, &stage->bert, err))
        return false;
    const fl_type *label = fl_schema_at(binding->in, FL_STR("label")),
                  *numbers = fl_type_list(&fl_type_int64, binding->arena);
    stage->key_count = label ? KEYS : LABELS;
    stage->pad = fl_int(stage->bert.pad);
    for (size_t i = 0; i < stage->key_count; i++)
        stage->keys[i] = (fl_field){
            fl_cstr(names[i]),
            i == LABELS ? fl_type_with_role(label, FL_CLASS, NULL, binding->arena)
            : i == IDS  ? fl_type_with_role(numbers, FL_TOKEN_IDS, &stage->pad, binding->arena)
                        : numbers};
    binding->reads.all = true;
    return fl_bind_field(binding, FL_STR("text_a"), err) &&
           fl_bind_carried(binding, stage->keys, stage->key_count, &stage->carried, err) &&
           fl_bind_map(binding, &ops, stage, err);
}

const fl_stage_type fl_task_stage = {
    .options = {"task", "BERT tasks", FL_OPTIONS(options, fl_task_config),
                .shared = FL_MEMBER(fl_shared, is_task)},
    .phase = FL_TOKENIZE,
    .bind = bind,
};
