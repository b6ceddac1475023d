#include "formats/json/advice.h"

void fl_json_advise(char last, fl_str rest, fl_error *err)
{
    static const struct {
        char last; /* 0 for any */
        const char *start, *advice;
    } causes[] = {
        {',', "}", "remove the comma before it"},
        {',', "]", "remove the comma before it"},
        {'}', "\\n", "a backslash and an n stand where the line should end"},
        {0, "//", "JSON has no comments, so remove it"},
        {0, "/*", "JSON has no comments, so remove it"},
        {0, "#", "JSON has no comments, so remove it"},
        {0, "```", "remove the Markdown fence around the JSON"},
        {0, "“", "JSON needs straight quotes"},
        {0, "\\", "write a backslash as \\\\"},
    };
    for (size_t i = 0; i < FL_COUNT(causes); i++) {
        if ((!causes[i].last || causes[i].last == last) &&
            fl_str_starts(rest, fl_cstr(causes[i].start))) {
            fl_error_append(err, "%s", causes[i].advice);
            return;
        }
    }
}
