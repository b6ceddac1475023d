#include "servers.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/alloc.h"
#include "io/remote/address.h"
#include "io/remote/tree.h"

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static fl_str answers;

static fl_str next_answer(void)
{
    fl_str answer = FL_STR("404");
    pthread_mutex_lock(&lock);
    if (answers.len > 0)
        fl_str_next(&answers, '\0', &answer);
    pthread_mutex_unlock(&lock);
    return answer;
}

/* The linker sends every request here, so that no target reaches a network. */
bool give_answer(fl_http *http, const fl_http_request *request, fl_job *job, fl_response *out,
                 fl_error *err) __asm__("__wrap_fl_http_send");

bool give_answer(fl_http *http, const fl_http_request *request, fl_job *job, fl_response *out,
                 fl_error *err)
{
    (void)http, (void)job;
    fl_str answer = next_answer();
    size_t head_size = FL_MIN(fl_str_find(answer, FL_STR("\n\n"), 0), answer.len);
    fl_str body = fl_str_from(answer, FL_MIN(head_size + 2, answer.len));
    char *url = fl_strdup(request->url);
    fl_response_free(out);
    *out = (fl_response){.url = url, .size = body.len};
    fl_buf_str(&out->headers, fl_str_slice(answer, 0, head_size));
    out->status = (long)(strtoul(fl_buf_cstr(&out->headers), NULL, 10) % 600);
    if (!request->sink || out->status / 100 != 2)
        fl_buf_str(&out->body, body);
    else if (request->sink(request->context, out, 0, FL_STR("")) && body.len > 0)
        request->sink(request->context, out, 0, body);
    return out->status >= 100 || fl_fail(err, FL_SYSTEM, "no answer");
}

/* No cache can be made, so that one input leaves nothing for the next. */
static void set_surroundings(fl_str config)
{
    FILE *file = fopen("inputs/aws", "w");
    if (!file || fwrite(config.ptr, 1, config.len, file) < config.len || fclose(file) != 0)
        abort();
    setenv("AWS_CONFIG_FILE", "inputs/aws", true);
    setenv("AWS_SHARED_CREDENTIALS_FILE", "inputs/aws", true);
    setenv("HF_HUB_CACHE", "inputs/aws/hub", true);
    setenv("XDG_CACHE_HOME", "inputs/aws/cache", true);
}

static void list(const char *address)
{
    fl_error err;
    fl_job *job = fl_job_new(1);
    fl_tree tree = {.protocol = fl_is_web_url(address) ? &fl_web_protocol
                                : address[0] == 's'    ? &fl_s3_protocol
                                                       : &fl_hub_protocol};
    if (tree.protocol->list(&tree, address, job, &err)) {
        fl_tree_sort(&tree);
        for (size_t i = 0; i < tree.files.count; i++)
            if (!fl_tree_file(&tree, tree.files.items[i]->name))
                abort();
    }
    fl_arena_free(&tree.arena);
    fl_job_free(job);
}

void list_remote(fl_str bytes)
{
    fl_str typed, config;
    if (!fl_str_next(&bytes, '\0', &typed) || !fl_str_next(&bytes, '\0', &config))
        return;
    set_surroundings(config);
    answers = bytes;
    char *copy = fl_str_dup(typed), *address = fl_source_address(copy);
    if (fl_is_url(address))
        list(address);
    free(address);
    free(copy);
}
