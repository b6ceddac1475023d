#include "recipe/option.h"

#include <assert.h>
#include <strings.h>

#include "base/number.h"
#include "base/suggest.h"
#include "base/utf8.h"
#include "io/remote/address.h"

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

/* The message leaves the value out, since a URL may hold a password. */
static bool check_not_url(const fl_option *option, fl_str value, fl_error *err)
{
    bool is_list_file = option->kind == FL_OPTION_ROWS && fl_str_starts(value, FL_STR("@")),
         is_local = is_list_file || option->kind == FL_OPTION_PLACE ||
                    (option->kind == FL_OPTION_PATH && !fl_names_source(option));
    return !is_local || !fl_starts_url(fl_str_from(value, is_list_file ? 1 : 0)) ||
           fl_fail(err, FL_BAD_USAGE,
                   "--%s takes %sa path on this machine; only a source may be a URL", option->name,
                   option->kind == FL_OPTION_PLACE ? "a model's name or " : "");
}

bool fl_option_check(const fl_option *option, fl_str value, fl_str *stored, fl_error *err)
{
    uint64_t count;
    int64_t integer;
    *stored = value;
    if (!check_not_url(option, value, err))
        return false;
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
    case FL_OPTION_SOURCE:
        return value.len > 0 || fl_fail(err, FL_BAD_USAGE, "--%s needs a name", option->name);
    default:
        return option->flags & FL_RUNS_COMMAND || fl_utf8_valid(value) ||
               fl_fail(err, FL_BAD_USAGE,
                       "--%s takes UTF-8 text; set your terminal or editor to it", option->name);
    }
}

const fl_option *fl_option_of(fl_option_id id)
{
    const fl_option *option = id.group->options;
    while (option->member.offset != id.offset) {
        option++;
        assert(option < id.group->options + id.group->count);
    }
    return option;
}

const fl_option *fl_step_modifier(const fl_option_group *group, fl_str name)
{
    for (size_t i = 0; group && i < group->count; i++)
        if (group->options[i].flags & FL_MODIFIES && fl_str_is(name, group->options[i].name))
            return &group->options[i];
    return NULL;
}

const char *fl_setting_file(const fl_setting *setting)
{
    if (setting->option->kind == FL_OPTION_ROWS)
        return setting->value[0] == '@' ? setting->value + 1 : NULL;
    if (setting->option->kind == FL_OPTION_SOURCE)
        return NULL;
    return setting->option->flags & FL_READS ? setting->value : NULL;
}

static unsigned number_of_choice(const fl_setting *setting)
{
    unsigned number = 1;
    for (fl_str rest = fl_cstr(setting->option->value), word;
         fl_str_next(&rest, '|', &word) && !fl_str_is(word, setting->value);)
        number++;
    return number;
}

void fl_setting_store(const fl_setting *setting, fl_config_member member, void *config)
{
    void *place = (char *)config + member.offset;
    fl_str text = fl_cstr(setting->value);
    switch (member.type) {
    case FL_NO_MEMBER:
        break;
    case FL_BOOL_MEMBER:
        *(bool *)place = true;
        break;
    case FL_TEXT_MEMBER:
        *(const char **)place = setting->value;
        break;
    case FL_ENUM_MEMBER:
        *(unsigned *)place = number_of_choice(setting);
        break;
    case FL_UINT64_MEMBER:
        fl_parse_uint(text, place);
        break;
    case FL_COUNT_MEMBER:
        ((fl_count *)place)->is_set = fl_parse_uint(text, &((fl_count *)place)->value);
        break;
    case FL_INTEGER_MEMBER:
        ((fl_integer *)place)->is_set = fl_parse_int(text, &((fl_integer *)place)->value);
        break;
    case FL_SETTINGS_MEMBER:
        if (((fl_settings *)place)->count++ == 0)
            ((fl_settings *)place)->items = setting;
        break;
    }
}

void fl_config_reset(const fl_option_group *group, void *config)
{
    memset(config, 0, group->config_size);
    for (const fl_option *option = group->options; option < group->options + group->count; option++)
        if (option->member.type == FL_UINT64_MEMBER || option->member.type == FL_COUNT_MEMBER)
            memcpy((char *)config + option->member.offset, &option->fallback, sizeof(uint64_t));
}
