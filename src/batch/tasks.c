#include "batch/tasks.h"

#include "base/alloc.h"
#include "base/number.h"
#include "base/suggest.h"

static const fl_task tasks[] = {
    {"xnli", "test", "xnli.test.tsv", true, {6, 7}, 1, "zh"},
    {"xnli", "dev", "xnli.dev.tsv", true, {6, 7}, 1, "zh"},
    {"xnli", "train", "multinli/multinli.train.zh.tsv", true, {0, 1}, 2, NULL},
    {"mnli", "train", "train.tsv", true, {8, 9}, FL_LAST_COLUMN, NULL},
    {"mnli", "dev", "dev_matched.tsv", true, {8, 9}, FL_LAST_COLUMN, NULL},
    {"mnli", "test", "test_matched.tsv", true, {8, 9}, FL_NO_COLUMN, NULL},
    {"mrpc", "train", "train.tsv", true, {3, 4}, 0, NULL},
    {"mrpc", "dev", "dev.tsv", true, {3, 4}, 0, NULL},
    {"mrpc", "test", "test.tsv", true, {3, 4}, FL_NO_COLUMN, NULL},
    {"cola", "train", "train.tsv", false, {3, FL_NO_COLUMN}, 1, NULL},
    {"cola", "dev", "dev.tsv", false, {3, FL_NO_COLUMN}, 1, NULL},
    {"cola", "test", "test.tsv", true, {1, FL_NO_COLUMN}, FL_NO_COLUMN, NULL},
};

const fl_task *fl_task_named(const char *task, const char *phase)
{
    size_t i = FL_COUNT(tasks) - 1;
    while (i > 0 && (strcmp(tasks[i].task, task ? task : "xnli") != 0 ||
                     strcmp(tasks[i].phase, phase ? phase : "test") != 0))
        i--;
    return &tasks[i];
}

const fl_schema *fl_task_schema(const fl_task *task, fl_arena *arena)
{
    static const fl_str inference[] = {{"contradiction", 13}, {"entailment", 10}, {"neutral", 7}},
                        binary[] = {{"0", 1}, {"1", 1}};
    bool is_inference = strstr(task->task, "nli");
    fl_field fields[3] = {{FL_STR("text_a"), &fl_type_string}, {FL_STR("text_b"), &fl_type_string}};
    size_t count = task->texts[1] == FL_NO_COLUMN ? 1 : 2;
    if (task->label != FL_NO_COLUMN)
        fields[count++] = (fl_field){
            FL_STR("label"),
            fl_type_new((fl_type){FL_TYPE_INT, 64, .labels = is_inference ? inference : binary,
                                  .label_count = is_inference ? 3 : 2},
                        arena)};
    return fl_type_struct(fields, count, arena);
}

static bool read_label(const fl_task *task, const fl_type *type, fl_str cell, fl_value *out,
                       fl_error *err)
{
    fl_suggestion suggestion = {.typed = cell};
    if (fl_str_is(cell, "contradictory") && strstr(task->file, "multinli"))
        cell = type->labels[0];
    for (size_t i = 0; i < type->label_count; i++) {
        *out = fl_uint(i);
        if (fl_str_eq(cell, type->labels[i]))
            return true;
        fl_suggest_offer(&suggestion, type->labels[i]);
    }
    return fl_fail_unknown(&suggestion, FL_BAD_INPUT, "label", err);
}

bool fl_task_example(const fl_task *task, const fl_schema *schema, fl_str line, uint64_t number,
                     fl_arena *arena, fl_value *out, const char **skipped, fl_error *err)
{
    FL_VEC(fl_str) cells = {0};
    for (fl_str rest = line, cell; fl_str_next(&rest, '\t', &cell);)
        FL_ARENA_PUSH(arena, cells, cell);
    *skipped = line.len == 0 || cells.count == 0 ? "they are blank lines"
               : number == 1 && task->has_header ? "it is the header"
               : task->language && !fl_str_is(cells.items[0], task->language)
                   ? "they are in other languages"
                   : NULL;
    if (*skipped)
        return true;
    size_t needed = (size_t)FL_MAX(FL_MAX(task->texts[0], task->texts[1]), task->label) + 1;
    if (cells.count < needed)
        return fl_fail(err, FL_BAD_INPUT, "%zu cell%s, but %s needs %zu with tabs between them",
                       cells.count, fl_plural(cells.count), task->task, needed);
    fl_member *members = fl_arena_zero(arena, schema->field_count, sizeof *members);
    *out = fl_map(members, schema->field_count);
    for (size_t i = 0; i < schema->field_count; i++) {
        members[i].key = schema->fields[i].name;
        if (!schema->fields[i].type->labels)
            members[i].value = fl_text(cells.items[task->texts[i > 0]]);
        else if (!read_label(task, schema->fields[i].type,
                             cells.items[task->label < 0 ? cells.count - 1 : (size_t)task->label],
                             &members[i].value, err))
            return false;
    }
    return true;
}
