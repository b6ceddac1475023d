/* Filters, tests, methods and global functions. All have one form, and stand in tables. */
#ifndef FL_TEMPLATE_BUILTINS_BUILTINS_H
#define FL_TEMPLATE_BUILTINS_BUILTINS_H

#include "base/unicode.h"
#include "template/machine.h"

#define J_MOST_PARAMETERS 5

typedef struct {
    j_value self;                 /* a filter's input, or a method's object */
    j_value a[J_MOST_PARAMETERS]; /* by parameter; J_UNSET if not given */
    const j_arguments *all;
    int variant;
} j_invocation;

struct j_builtin {
    const char *name;
    j_value (*run)(j_machine *m, const j_invocation *call); /* NULL: refused by name */
    const char *parameters; /* separated by spaces; NULL if it reads `all` itself */
    uint8_t required;
    uint8_t variant;  /* tells apart the names that share `run` */
    uint8_t dialects; /* a bit for each fl_dialect that has it; 0 for all */
};

#define J_IN_PROMPTS (1 << FL_JINJA_PROMPT | 1 << FL_JINJA_CHOICES)
#define J_IN_CHATS (1 << FL_JINJA_CHAT)

/* Each table ends with an entry that has no name. */
extern const j_builtin j_text_filters[], j_list_filters[], j_number_filters[], j_json_filters[],
    j_regex_filters[], j_html_filters[], j_layout_filters[], j_token_filters[], j_tests[],
    j_regex_tests[], j_globals[], j_str_methods[], j_list_methods[], j_tuple_methods[],
    j_dict_methods[], j_loop_methods[], j_cycler_methods[];

/* Each gives NULL for an unknown name. */
const j_builtin *j_filter_named(fl_dialect dialect, fl_str name, bool is_test, fl_error *err);
const j_builtin *j_global_named(fl_dialect dialect, fl_str name);
const j_builtin *j_method_named(j_kind kind, fl_str name);
/* Fails for an unknown name. */
const j_builtin *j_require_filter(j_machine *m, j_value name, bool is_test);

/* For the j_node members of these names. Both are 0 for most builtins. */
size_t j_keeps_below(const j_builtin *filter, const j_value *arguments, size_t count);
unsigned j_passing_kinds(const j_builtin *test);

j_value j_call_builtin(j_machine *m, const j_builtin *builtin, j_value self,
                       const j_arguments *args);
/* Calls a method of str with arguments by position. */
j_value j_call_str_method(j_machine *m, const char *name, j_value self, const j_value *values,
                          size_t count);

j_value j_argument_tuple(j_machine *m, const j_arguments *args);
/* As dict() and dict.update() read their arguments. */
void j_update_from(j_machine *m, j_value dict, const j_arguments *args);

/* These fail for a value of another kind. */
fl_str j_as_text(j_machine *m, j_value value);
/* `fallback` stands in for a missing argument or None. */
int64_t j_as_int(j_machine *m, j_value value, int64_t fallback);

enum { J_AS_FLOAT = -1 };
/* As Python's int(text, base) or float(text). */
bool j_parse_number(fl_str text, int base, fl_arena *arena, j_value *out);
/* As Python's re.match. */
bool j_matches(j_machine *m, const char *pattern, fl_str text);
/* Appends what an HTML character reference such as "amp;" stands for; false if it is none. */
bool j_add_entity(fl_str name, fl_buf *out);
j_value j_recase(j_machine *m, fl_str text, fl_case to);
j_value j_capitalize(j_machine *m, fl_str text);
/* As str.replace. */
j_value j_replace(j_machine *m, fl_str text, fl_str old, fl_str new, uint64_t most);

#endif
