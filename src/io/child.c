#include "io/child.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/alloc.h"

struct fl_child {
    pid_t id;
    int socket; /* its input and output; unlike a pipe, writing to it raises no signal */
};

char **fl_command_words(const char *command, fl_arena *arena)
{
    FL_VEC(char *) words = {0};
    char *out = fl_arena_alloc(arena, strlen(command) + 1);
    for (const char *at = command + strspn(command, " \t\n"); *at; at += strspn(at, " \t\n")) {
        FL_ARENA_PUSH(arena, words, out);
        for (char quote = 0; *at && (quote || !fl_is_space(*at)); at++) {
            if (quote ? *at == quote : *at == '"' || *at == '\'')
                quote = (char)(quote ? 0 : *at);
            else
                *out++ = *(at += *at == '\\' && quote != '\'' && at[1]);
        }
        *out++ = '\0';
        at += *at != '\0';
    }
    FL_ARENA_PUSH(arena, words, NULL);
    return words.items;
}

static int spawn(pid_t *id, char **words, int socket)
{
    posix_spawn_file_actions_t files;
    posix_spawnattr_t attributes;
    sigset_t none, all;
    sigemptyset(&none);
    sigfillset(&all);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setsigdefault(&attributes, &all);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF |
                                              POSIX_SPAWN_SETPGROUP);
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_adddup2(&files, socket, STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&files, socket, STDOUT_FILENO);
    posix_spawn_file_actions_addopen(&files, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
    int cause = words[0] ? posix_spawnp(id, words[0], &files, &attributes, words, environ) : ENOENT;
    posix_spawn_file_actions_destroy(&files);
    posix_spawnattr_destroy(&attributes);
    return cause;
}

fl_child *fl_child_start(const char *command, fl_error *err)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) {
        fl_error_set_errno(err, "cannot be started");
        return NULL;
    }
    fl_arena arena = {0};
    fl_child *child = FL_NEW(fl_child);
    child->socket = ends[0];
    int cause = spawn(&child->id, fl_command_words(command, &arena), ends[1]);
    fl_arena_free(&arena);
    close(ends[1]);
    if (cause == 0)
        return child;
    close(ends[0]);
    free(child);
    errno = cause;
    fl_error_set_errno(err, "cannot be started");
    return NULL;
}

static bool is_complete(fl_str answer, fl_str last_line)
{
    if (!fl_str_ends(answer, FL_STR("\n")))
        return false;
    answer.len--;
    if (!fl_str_ends(answer, last_line))
        return false;
    answer.len -= last_line.len;
    return answer.len == 0 || fl_str_ends(answer, FL_STR("\n"));
}

bool fl_child_ask(fl_child *child, fl_str request, const char *last_line, int patience,
                  fl_buf *answer, fl_error *err)
{
    size_t most = 1000 * request.len + (1 << 20);
    for (answer->len = 0;
         request.len > 0 || !is_complete(fl_buf_view(answer), fl_cstr(last_line));) {
        struct pollfd watch = {.fd = child->socket,
                               .events = (short)(POLLIN | (request.len ? POLLOUT : 0))};
        if (poll(&watch, 1, patience * 1000) == 0)
            return fl_fail(err, FL_SYSTEM, "gave no answer for %d seconds", patience);
        ssize_t sent = watch.revents & POLLOUT ? send(child->socket, request.ptr, request.len,
                                                      MSG_NOSIGNAL | MSG_DONTWAIT)
                                               : 0;
        request = fl_str_from(request, (size_t)FL_MAX(sent, 0));
        ssize_t got = recv(child->socket, fl_buf_reserve(answer, 65536), 65536, MSG_DONTWAIT);
        if (got == 0 || (got < 0 && errno != EAGAIN && errno != EINTR))
            return fl_fail(err, FL_SYSTEM, "ended without an answer");
        answer->len += (size_t)FL_MAX(got, 0);
        if (answer->len > most)
            return fl_fail(err, FL_SYSTEM, "does not end its answer with `%s`", last_line);
    }
    return true;
}

void fl_child_stop(fl_child *child)
{
    if (!child)
        return;
    close(child->socket);
    kill(-child->id, SIGKILL);
    waitpid(child->id, NULL, 0);
    free(child);
}
