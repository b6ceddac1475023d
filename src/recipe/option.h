/* Option tables. One table drives the flags, the recipe file, --help and the forms, and fills the
 * typed struct in which a stage gets its options. */
#ifndef FL_RECIPE_OPTION_H
#define FL_RECIPE_OPTION_H

#include <stddef.h>

#include "base/error.h"
#include "base/str.h"

typedef enum {
    FL_OPTION_FLAG, /* takes no value; stored as "true" */
    FL_OPTION_TEXT,
    FL_OPTION_COUNT,  /* a whole number from 0 */
    FL_OPTION_INT,    /* a whole number with a sign */
    FL_OPTION_CHOICE, /* one of the words in `value`, which "|" separates; in any letter case */
    FL_OPTION_PATH,   /* saved relative to the recipe's file */
    FL_OPTION_PLACE,  /* a path if such a file exists, else a name such as a model's */
    FL_OPTION_ROWS,   /* a list of positions, or @FILE; a saved recipe holds the list itself */
    FL_OPTION_SOURCE, /* another input: a dataset, or a recipe, which is read at once and kept */
} fl_option_kind;

enum {
    FL_REPEATS = 1,          /* each use adds a value; otherwise the last one wins */
    FL_MODIFIES = 2,         /* in a step's group: adds to the step before it and starts none */
    FL_READS = 4,            /* names a file that is read, which no output may replace */
    FL_PINNED = 8,           /* a saved recipe holds that file's text, and reads it no more */
    FL_RENEWED = 16,         /* that is an earlier export, which a new folder may replace */
    FL_WRITES = 32,          /* names an output */
    FL_RUNS_COMMAND = 64,    /* so a recipe's file may set it only with --allow-commands */
    FL_IS_OPERAND = 128,     /* a command's operands set it */
    FL_SEEDS = 256,          /* it matters only to what is random */
    FL_EDITED = 512,         /* the screens write that file while they read it */
    FL_COUNTS_TOKENS = 1024, /* it chooses the tokenizer, which `token_count` uses in any phase */
    FL_CHOOSES_SPLIT = 2048, /* of the other input that its step names */
    FL_NAMES_SOURCE = 4096,  /* a dataset, which may be remote; so does FL_OPTION_SOURCE */
};

typedef struct fl_option fl_option;
typedef struct fl_recipe fl_recipe;

typedef struct {
    const fl_option *option;
    const char *value;
    /* For FL_OPTION_SOURCE alone. `value` is a path from here, wherever the recipe was saved. */
    const char *name;        /* as it was typed */
    const fl_recipe *nested; /* NULL for a dataset */
} fl_setting;

/* The C types that a config's member may have. The zero of each means that the option is not set.
 * An enum for a choice numbers the words from 1. */
typedef struct {
    uint64_t value;
    bool is_set;
} fl_count;

typedef struct {
    int64_t value;
    bool is_set;
} fl_integer;

typedef struct {
    const fl_setting *items;
    size_t count;
} fl_settings;

typedef struct {
    enum {
        FL_NO_MEMBER,
        FL_BOOL_MEMBER,
        FL_TEXT_MEMBER,
        FL_ENUM_MEMBER,
        FL_UINT64_MEMBER,
        FL_COUNT_MEMBER,
        FL_INTEGER_MEMBER,
        FL_SETTINGS_MEMBER,
    } type;
    size_t offset;
} fl_config_member;

/* clang-format off */
#define FL_MEMBER(config, member)                                                              \
    {_Generic(((config *)0)->member, bool: FL_BOOL_MEMBER, const char *: FL_TEXT_MEMBER,       \
              unsigned: FL_ENUM_MEMBER, uint64_t: FL_UINT64_MEMBER, fl_count: FL_COUNT_MEMBER, \
              fl_integer: FL_INTEGER_MEMBER, fl_settings: FL_SETTINGS_MEMBER),                 \
     offsetof(config, member)}
/* clang-format on */

struct fl_option {
    const char *name;        /* the flag without its dashes; unique, unless FL_MODIFIES */
    fl_config_member member; /* of its group's config */
    fl_option_kind kind;
    const char *value; /* what --help calls the value: "FIELD", "left|right" */
    const char *help;
    unsigned flags;
    const char *alias; /* another spelling, with its dashes: "-o" */
    uint64_t fallback; /* for a count that is not set */

    /* Other options, by name, with spaces between. A unit test holds them to the catalog. */
    const char *outdates; /* a new value makes these stale, as it does a saved hash */
    const char *needs; /* it has no effect unless one of these is set; a warning names the first */
    const char *yields_to; /* it has no effect if one of these is set */
    const char *commands;  /* the only ones that read it, where others take its group too */

    /* For an option that other stages read too; see FL_SHARED_FROM in stage/stage.h. */
    fl_config_member shared;
    int shared_from;
};

typedef struct {
    const char *name;  /* the key in a recipe file */
    const char *title; /* the heading in --help */
    const fl_option *options;
    size_t count;
    size_t config_size;
    bool is_step;            /* may occur many times, in the order typed; other groups occur once */
    fl_config_member shared; /* a flag of fl_shared that any of its options sets */
} fl_option_group;

/* For a group: fills `options`, `count` and `config_size`. */
#define FL_OPTIONS(table, config) \
    .options = (table), .count = FL_COUNT(table), .config_size = sizeof(config)

/* Names an option where a constant is needed. */
typedef struct {
    const fl_option_group *group;
    size_t offset;
} fl_option_id;

FL_RETURNS_NONNULL const fl_option *fl_option_of(fl_option_id id);

/* The option of that name which adds to a step of this group, or NULL. `group` may be NULL. */
const fl_option *fl_step_modifier(const fl_option_group *group, fl_str name);

/* Checks a value as it was typed. Returns its stored form, which borrows from `value` or from
 * the table, or fails with FL_BAD_USAGE. */
FL_MUST_USE bool fl_option_check(const fl_option *option, fl_str value, fl_str *stored,
                                 fl_error *err);
static inline bool fl_names_source(const fl_option *option)
{
    return option->kind == FL_OPTION_SOURCE || option->flags & FL_NAMES_SOURCE;
}

/* The file or folder that the setting makes a stage read, or NULL. A place may be no path. */
const char *fl_setting_file(const fl_setting *setting);
/* Stores the setting in that member of a config, which then borrows from it. The settings of an
 * option that repeats must lie side by side. */
void fl_setting_store(const fl_setting *setting, fl_config_member member, void *config);
/* Makes a config with no option set. */
void fl_config_reset(const fl_option_group *group, void *config);

#endif
