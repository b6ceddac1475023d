#include "base/oniguruma.h"

#include <pthread.h>
#include <string.h>

static void initialize(void)
{
    onig_initialize((OnigEncoding[]){ONIG_ENCODING_UTF8}, 1);
}

void fl_start_oniguruma(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, initialize);
}

bool fl_compile_regex(const char *source, regex_t **out, fl_error *err)
{
    fl_start_oniguruma();
    OnigErrorInfo details;
    OnigUChar message[ONIG_MAX_ERROR_MESSAGE_LEN];
    const OnigUChar *first = (const OnigUChar *)source;
    int code = onig_new(out, first, first + strlen(source), ONIG_OPTION_NONE, ONIG_ENCODING_UTF8,
                        ONIG_SYNTAX_ONIGURUMA, &details);
    if (code == ONIG_NORMAL)
        return true;
    onig_error_code_to_str(message, code, &details);
    return fl_fail(err, FL_BAD_INPUT, "%s", message);
}
