#include "recipe/option.h"

#include <strings.h>

#include "base/number.h"
#include "base/suggest.h"

static bool check_choice(const fl_option *option, fl_str value, fl_str *stored, fl_error *err)
{
    fl_suggestion suggestion = {.typed = value};
    fl_str rest = fl_cstr(option->value);
    while (fl_str_next(&rest, '|', stored)) {
        if (stored->len == value.len && strncasecmp(stored->ptr, value.ptr, value.len) == 0)
            return true;
        fl_suggest_offer(&suggestion, *stored);
    }
    fl_suggest_error(&suggestion, FL_BAD_USAGE, "choice", err);
    return fl_context(err, "--%s", option->name);
}

bool fl_option_check(const fl_option *option, fl_str value, fl_str *stored, fl_error *err)
{
    uint64_t count;
    int64_t integer;
    *stored = value;
    switch (option->kind) {
    case FL_OPTION_FLAG:
        *stored = FL_STR("true");
        return true;
    case FL_OPTION_CHOICE:
        return check_choice(option, fl_str_trim(value), stored, err);
    case FL_OPTION_COUNT:
    case FL_OPTION_INT:
        *stored = fl_str_trim(value);
        if (option->kind == FL_OPTION_INT ? fl_parse_int(*stored, &integer)
                                          : fl_parse_uint(*stored, &count))
            return true;
        return fl_fail(err, FL_BAD_USAGE, "--%s takes a whole number%s, not `%.*s`", option->name,
                       option->kind == FL_OPTION_INT ? "" : " from 0", FL_STR_ARG(value));
    case FL_OPTION_PATH:
    case FL_OPTION_PLACE:
        return value.len > 0 || fl_fail(err, FL_BAD_USAGE, "--%s needs a name", option->name);
    default:
        return true;
    }
}
