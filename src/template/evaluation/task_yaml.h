/* A task's YAML, with the values that PyYAML reads, and the place of each. */
#ifndef FL_TEMPLATE_EVALUATION_TASK_YAML_H
#define FL_TEMPLATE_EVALUATION_TASK_YAML_H

#include "base/error.h"
#include "value/value.h"

typedef struct fl_yaml_value fl_yaml_value;

struct fl_yaml_value {
    fl_value value;
    const fl_yaml_value *parts; /* of a list or a map, one for each item or member */
    const char *file;
    uint32_t line, column; /* from 1; where its text starts */
    uint32_t key_line;     /* in a map */
    bool is_literal_block; /* so its lines are the file's */
    const char *function;  /* the first `!function` at it or within it, or NULL */
    size_t size, height;   /* with its aliases expanded */
};

/* An error names `file` and the line, which is also in `err`. */
FL_MUST_USE bool fl_yaml_value_parse(fl_str text, const char *file, fl_arena *arena,
                                     fl_yaml_value *out, fl_error *err);
/* NULL if it is no map or lacks the key. */
const fl_yaml_value *fl_yaml_member(const fl_yaml_value *map, const char *key);
/* The members of all these maps. A repeated key keeps its first place and takes its last value. */
fl_yaml_value fl_yaml_merge(const fl_yaml_value *maps, size_t count, fl_arena *arena);

#endif
