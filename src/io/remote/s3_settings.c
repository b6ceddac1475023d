#include "io/remote/s3_settings.h"

#include "io/file.h"
#include "io/remote/address.h"
#include "io/stores/hub_settings.h"

/* The lines of the profile in each of the two files; NULL if it is not there. */
typedef struct {
    fl_str sections[2];
    fl_arena *arena;
} profile;

/* The config file has `[profile NAME]`, and both have `[default]`. */
static fl_str find_section(const char *path, const char *name, fl_arena *arena)
{
    fl_buf text = {0};
    fl_error absent;
    (void)!fl_file_read_text(fl_expand_path(path, arena), &text, &absent);
    for (fl_str rest = fl_arena_take(arena, &text), line, title; fl_str_next(&rest, '\n', &line);) {
        line = fl_str_trim(line);
        if (!fl_str_starts(line, FL_STR("[")) || !fl_str_next(&line, ']', &title))
            continue;
        title = fl_str_trim(fl_str_from(title, 1));
        if (fl_str_starts(title, FL_STR("profile ")))
            title = fl_str_trim(fl_str_from(title, strlen("profile ")));
        if (fl_str_is(title, name))
            return rest.ptr ? fl_str_slice(rest, 0,
                                           FL_MIN(fl_str_find(rest, FL_STR("\n["), 0), rest.len))
                            : FL_STR("");
    }
    return (fl_str){0};
}

static const char *value_of(const profile *chosen, const char *name)
{
    for (size_t i = 0; i < FL_COUNT(chosen->sections); i++)
        for (fl_str rest = chosen->sections[i], line, key;
             fl_str_next(&rest, '\n', &line) && !fl_str_starts(line, FL_STR("["));)
            if (fl_str_next(&line, '=', &key) && fl_str_is_nocase(fl_str_trim(key), name) &&
                line.ptr && fl_str_trim(line).len > 0)
                return fl_arena_str(chosen->arena, fl_str_trim(line)).ptr;
    return NULL;
}

static bool find_keys(const profile *chosen, fl_aws_keys *keys, fl_job *job, fl_error *err)
{
    const char *named = fl_variable("AWS_PROFILE", NULL);
    if ((keys->key_id = fl_variable("AWS_ACCESS_KEY_ID", NULL))) {
        keys->secret = fl_variable("AWS_SECRET_ACCESS_KEY", NULL);
        keys->session_token = fl_variable("AWS_SESSION_TOKEN", NULL);
    } else if (named && !chosen->sections[0].ptr && !chosen->sections[1].ptr) {
        return fl_fail(err, FL_BAD_INPUT, "AWS_PROFILE names `%s`, which ~/.aws lacks", named);
    } else {
        keys->key_id = value_of(chosen, "aws_access_key_id");
        keys->secret = value_of(chosen, "aws_secret_access_key");
        keys->session_token = value_of(chosen, "aws_session_token");
        if (value_of(chosen, "role_arn") || value_of(chosen, "sso_session") ||
            value_of(chosen, "sso_start_url") || value_of(chosen, "credential_process"))
            fl_job_warn(job, "the AWS profile's role, SSO or program is not used; `aws configure "
                             "export-credentials --format env` prints keys that are");
    }
    return !keys->key_id || keys->secret ||
           fl_fail(err, FL_BAD_INPUT,
                   "there is an access key, but no secret; set AWS_SECRET_ACCESS_KEY");
}

bool fl_s3_settings_read(fl_s3_settings *out, fl_arena *arena, fl_job *job, fl_error *err)
{
    const char *name = fl_variable("AWS_PROFILE", "default");
    profile chosen = {
        {find_section(fl_variable("AWS_SHARED_CREDENTIALS_FILE", "~/.aws/credentials"), name,
                      arena),
         find_section(fl_variable("AWS_CONFIG_FILE", "~/.aws/config"), name, arena)},
        arena};
    const char *region =
        fl_variable("AWS_REGION", fl_variable("AWS_DEFAULT_REGION", value_of(&chosen, "region")));
    fl_str endpoint = fl_cstr(fl_variable(
        "AWS_ENDPOINT_URL_S3", fl_variable("AWS_ENDPOINT_URL", value_of(&chosen, "endpoint_url"))));
    while (fl_str_ends(endpoint, FL_STR("/")))
        endpoint.len--;
    *out =
        (fl_s3_settings){.keys.region = region ? region : "us-east-1",
                         .endpoint = endpoint.len ? fl_arena_str(arena, endpoint).ptr : NULL,
                         .ca_file = fl_variable("AWS_CA_BUNDLE", value_of(&chosen, "ca_bundle"))};
    return (fl_is_plain_word(fl_cstr(out->keys.region)) ||
            fl_fail(err, FL_BAD_INPUT, "`%s` is no region; check AWS_REGION", out->keys.region)) &&
           find_keys(&chosen, &out->keys, job, err);
}
