#include "io/stores/hub_answers.h"

bool fl_is_commit(const char *text)
{
    return text && strlen(text) == 40 && strspn(text, "0123456789abcdef") == 40;
}

bool fl_hub_says(const fl_response *response, const char *code)
{
    return fl_str_is(fl_response_header(response, "X-Error-Code"), code);
}

bool fl_hub_lacks(const fl_response *response)
{
    return response->status == 404 && !fl_hub_says(response, "RevisionNotFound") &&
           !fl_hub_says(response, "RepoNotFound");
}

bool fl_hub_check_status(const fl_response *response, const char *kind, const char *revision,
                         fl_error *err)
{
    long status = response->status;
    fl_str reason = fl_response_header(response, "X-Error-Message");
    if (status < 400 || fl_hub_lacks(response))
        return true;
    if (fl_hub_says(response, "RevisionNotFound"))
        return fl_fail(err, FL_BAD_INPUT, "the %s has no revision `%s`", kind, revision);
    if (fl_hub_says(response, "GatedRepo"))
        return fl_fail(err, FL_BAD_INPUT, "the %s is gated; accept its terms on its page, %s", kind,
                       status == 401 ? "and set HF_TOKEN" : "as the user of this HF_TOKEN");
    if (status == 401 && fl_str_find(reason, FL_STR("Invalid credentials"), 0) != FL_NONE)
        return fl_fail(err, FL_BAD_INPUT,
                       "the hub does not accept the token; renew HF_TOKEN or the saved one, or "
                       "set HF_HUB_DISABLE_IMPLICIT_TOKEN=1");
    if (status == 401 || fl_hub_says(response, "RepoNotFound") ||
        (status == 403 && reason.len == 0))
        return fl_fail(err, FL_BAD_INPUT,
                       "there is no such file, and the hub has no such %s or keeps it private "
                       "(HTTP %ld); check the name, or set HF_TOKEN",
                       kind, status);
    return fl_fail(err, FL_SYSTEM, "the hub answered HTTP %ld%s%.*s%s", status,
                   reason.len ? ": " : "", FL_STR_ARG(reason),
                   fl_status_may_pass(status) ? "; try again later" : "");
}
