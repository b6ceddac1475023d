#include "dataset/folder/glob.h"

#include "base/utf8.h"

size_t fl_glob_plain(const char *pattern)
{
    return strcspn(pattern, "*?[");
}

bool fl_glob_is_valid(const char *pattern)
{
    for (fl_str rest = fl_cstr(pattern), name; fl_str_next(&rest, '/', &name);)
        if (name.len > 2 && fl_str_find(name, FL_STR("**"), 0) != FL_NONE)
            return false;
    return true;
}

typedef struct {
    size_t dotted, underscored;
} hidden_names;

static hidden_names count_hidden(const char *path)
{
    hidden_names count = {0};
    for (fl_str rest = fl_cstr(path), name; fl_str_next(&rest, '/', &name);) {
        count.dotted += fl_str_starts(name, FL_STR("."));
        count.underscored += fl_str_starts(name, FL_STR("__")) && name.ptr[name.len] == '/';
    }
    return count;
}

bool fl_glob_spells_hidden(const char *pattern)
{
    hidden_names count = count_hidden(pattern);
    return count.dotted + count.underscored > 0;
}

/* Steps past the wildcard, set or character at `*at`, and tells whether it takes `code`. A bracket
 * that is never closed is a character. */
static bool takes(fl_str pattern, size_t *at, uint32_t code)
{
    uint32_t first = fl_utf8_next(pattern, at);
    bool negated = first == '[' && *at < pattern.len && pattern.ptr[*at] == '!';
    size_t start = *at + negated, end = first == '[' && start < pattern.len
                                            ? fl_str_find(pattern, FL_STR("]"), start + 1)
                                            : FL_NONE;
    if (end == FL_NONE)
        return first == '?' || first == code;
    bool found = false;
    while (start < end) {
        uint32_t low = fl_utf8_next(pattern, &start), high = low;
        if (start + 1 < end && pattern.ptr[start] == '-') {
            start++;
            high = fl_utf8_next(pattern, &start);
        }
        found |= code >= low && code <= high;
    }
    *at = end + 1;
    return found != negated;
}

/* After a mismatch only the last star needs to take more, so no pattern costs exponential time. */
static bool name_matches(fl_str pattern, fl_str name)
{
    size_t in_pattern = 0, in_name = 0, after_star = FL_NONE, star_end = 0;
    while (in_name < name.len) {
        if (in_pattern < pattern.len && pattern.ptr[in_pattern] == '*') {
            after_star = ++in_pattern;
            star_end = in_name;
        } else if (in_pattern == pattern.len ||
                   !takes(pattern, &in_pattern, fl_utf8_next(name, &in_name))) {
            if (after_star == FL_NONE)
                return false;
            fl_utf8_next(name, &star_end);
            in_pattern = after_star;
            in_name = star_end;
        }
    }
    while (in_pattern < pattern.len && pattern.ptr[in_pattern] == '*')
        in_pattern++;
    return in_pattern == pattern.len;
}

/* Takes the first component off `*path`. */
static fl_str take_name(const char **path)
{
    fl_str name = {*path, strcspn(*path, "/")};
    *path += name.len + (name.ptr[name.len] == '/');
    return name;
}

bool fl_glob_matches(const char *pattern, const char *path)
{
    const char *in_pattern = pattern, *in_path = path, *after_stars = NULL, *stars_end = path;
    while (*in_path) {
        fl_str wanted = take_name(&in_pattern);
        if (fl_str_is(wanted, "**")) {
            after_stars = in_pattern;
            stars_end = in_path;
        } else if (!name_matches(wanted, take_name(&in_path))) {
            if (!after_stars)
                return false;
            take_name(&stars_end);
            in_pattern = after_stars;
            in_path = stars_end;
        }
    }
    if (*in_pattern)
        return false;
    hidden_names spelt = count_hidden(pattern), found = count_hidden(path);
    return spelt.dotted == found.dotted && spelt.underscored == found.underscored;
}
