/* Answers a misspelt name with the nearest real one. */
#ifndef FL_BASE_SUGGEST_H
#define FL_BASE_SUGGEST_H

#include "base/error.h"
#include "base/str.h"

/* Start with (fl_suggestion){.typed = name}, then offer every real name, which it borrows. */
typedef struct {
    fl_str typed;
    fl_str best; /* .ptr is NULL while no name is near enough */
    size_t distance;
    size_t offered;
    fl_str first[8];
} fl_suggestion;

void fl_suggest_offer(fl_suggestion *suggestion, fl_str name);

/* Sets "no <noun> `lable`; did you mean `label`?", and lists the names if they are few or none
 * is near. */
void fl_suggest_error(const fl_suggestion *suggestion, fl_status status, const char *noun,
                      fl_error *err);

#define fl_fail_unknown(...) (fl_suggest_error(__VA_ARGS__), fl_false())

#endif
