#include "base/suggest.h"

#include <ctype.h>

#include "base/buf.h"
#include "base/number.h"

#define LONGEST 64

static bool alike(char a, char b)
{
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

/* Edits from one to the other, where a swap of neighbours is one and letter case is none. */
static size_t distance(fl_str a, fl_str b)
{
    size_t cost[LONGEST + 1][LONGEST + 1];
    for (size_t i = 0; i <= a.len; i++) {
        for (size_t j = 0; j <= b.len; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = i + j;
                continue;
            }
            size_t best = FL_MIN(cost[i - 1][j], cost[i][j - 1]) + 1;
            best = FL_MIN(best, cost[i - 1][j - 1] + !alike(a.ptr[i - 1], b.ptr[j - 1]));
            if (i > 1 && j > 1 && alike(a.ptr[i - 1], b.ptr[j - 2]) &&
                alike(a.ptr[i - 2], b.ptr[j - 1]))
                best = FL_MIN(best, cost[i - 2][j - 2] + 1);
            cost[i][j] = best;
        }
    }
    return cost[a.len][b.len];
}

void fl_suggest_offer(fl_suggestion *suggestion, fl_str name)
{
    fl_str typed = suggestion->typed;
    if (suggestion->offered < FL_COUNT(suggestion->first))
        suggestion->first[suggestion->offered] = name;
    suggestion->offered++;
    if (typed.len > LONGEST || name.len > LONGEST)
        return;
    size_t edits = distance(typed, name);
    bool near = edits <= (typed.len + 1) / 3 || (typed.len > 2 && fl_str_starts(name, typed));
    if (near && (!suggestion->best.ptr || edits < suggestion->distance)) {
        suggestion->best = name;
        suggestion->distance = edits;
    }
}

void fl_suggest_error(const fl_suggestion *suggestion, fl_status status, const char *noun,
                      fl_error *err)
{
    fl_buf text = {0};
    size_t listed = FL_MIN(suggestion->offered, FL_COUNT(suggestion->first));
    fl_buf_printf(&text, "no %s `%.*s`", noun, FL_STR_ARG(suggestion->typed));
    if (suggestion->best.ptr)
        fl_buf_printf(&text, "; did you mean `%.*s`?", FL_STR_ARG(suggestion->best));
    if (suggestion->best.ptr && (listed < suggestion->offered || listed == 1))
        listed = 0;
    const char *lead = suggestion->best.ptr ? " The choices are" : "; the choices are";
    for (size_t i = 0; i < listed; i++)
        fl_buf_printf(&text, "%s `%.*s`", i ? "," : lead, FL_STR_ARG(suggestion->first[i]));
    if (listed && listed < suggestion->offered)
        fl_buf_printf(&text, " and %s more", fl_grouped(suggestion->offered - listed).text);
    fl_error_set(err, status, "%s", fl_buf_cstr(&text));
    fl_buf_free(&text);
}
