/* Reading the parts of a tokenizer.json. Each function accepts a NULL or unsuitable `json`. */
#ifndef FL_TOKENIZE_LOAD_SETTINGS_H
#define FL_TOKENIZE_LOAD_SETTINGS_H

#include "tokenize/pattern.h"
#include "value/value.h"

static inline const fl_value *tk_get(const fl_value *json, const char *key)
{
    return fl_map_get(json, fl_cstr(key));
}

/* Empty unless the value is text. */
static inline fl_str tk_as_string(const fl_value *value)
{
    return value && value->kind == FL_TEXT ? fl_value_str(value) : FL_STR("");
}

static inline fl_str tk_string(const fl_value *json, const char *key)
{
    return tk_as_string(tk_get(json, key));
}

static inline bool tk_flag(const fl_value *json, const char *key, bool fallback)
{
    const fl_value *value = tk_get(json, key);
    return value && value->kind == FL_BOOL ? value->boolean : fallback;
}

static inline uint32_t tk_as_number(const fl_value *value, uint32_t fallback)
{
    return value && value->kind == FL_INT && value->natural < UINT32_MAX ? (uint32_t)value->natural
                                                                         : fallback;
}

static inline uint32_t tk_number(const fl_value *json, const char *key, uint32_t fallback)
{
    return tk_as_number(tk_get(json, key), fallback);
}

/* Empty unless the value is a list. */
static inline fl_value tk_list(const fl_value *json, const char *key)
{
    const fl_value *value = tk_get(json, key);
    return value && value->kind == FL_LIST ? *value : fl_list(NULL, 0);
}

static inline bool tk_read_pattern(const fl_value *json, tk_pattern *out, fl_error *err)
{
    const fl_value *pattern = tk_get(json, "pattern");
    *out = tk_literal(tk_string(pattern, "String"));
    return !tk_get(pattern, "Regex") || tk_regex(tk_string(pattern, "Regex"), out, err);
}

static inline bool tk_fail_unknown(const char *part, fl_str type, fl_error *err)
{
    return fl_fail(err, FL_BAD_INPUT,
                   "the %s `%.*s` is not supported, and skipping it would give wrong ids", part,
                   FL_STR_ARG(type));
}

#endif
