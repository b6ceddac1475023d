#include "io/direct.h"

#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "base/alloc.h"
#include "base/parallel.h"
#include "base/tables/pages.h"
#include "io/descriptor.h"

/* Bounds the memory of an export of many folds. */
#define MOST_OPEN 8

struct fl_direct {
    int descriptor;
    char *blocks; /* two */
    char *filling;
    size_t filled;

    pthread_t writer; /* owns the rest while `is_writing` */
    bool is_writing;
    fl_str sent;
    int failure;
};

static atomic_uint open_count;

static bool set_direct(int descriptor, bool on)
{
    return fcntl(descriptor, F_SETFL, on ? O_DIRECT : 0) == 0;
}

fl_direct *fl_direct_open(int descriptor)
{
    if (++open_count > MOST_OPEN || !set_direct(descriptor, true)) {
        open_count--;
        return NULL;
    }
    /* The kernel pins a large page far sooner than 512 small ones. */
    char *blocks = fl_pages_new(2 * FL_DIRECT_BLOCK);
    fl_direct *direct = FL_NEW(fl_direct);
    *direct = (fl_direct){descriptor, blocks, .filling = blocks};
    return direct;
}

/* A direct write that is refused for its size, as the last piece of a file is, becomes plain. */
static void *write_sent(void *self)
{
    fl_direct *direct = self;
    if (!fl_write_some(direct->descriptor, &direct->sent) &&
        !(errno == EINVAL && set_direct(direct->descriptor, false) &&
          fl_write_some(direct->descriptor, &direct->sent)))
        direct->failure = errno;
    return NULL;
}

static bool wait_for_writer(fl_direct *direct)
{
    if (direct->is_writing)
        pthread_join(direct->writer, NULL);
    direct->is_writing = false;
    errno = direct->failure;
    return direct->failure == 0;
}

static bool send_block(fl_direct *direct)
{
    fl_error refused;
    if (!wait_for_writer(direct))
        return false;
    direct->sent = (fl_str){direct->filling, direct->filled};
    direct->filling = direct->blocks + (direct->filling == direct->blocks ? FL_DIRECT_BLOCK : 0);
    direct->filled = 0;
    if (!(direct->is_writing = fl_thread_start(&direct->writer, write_sent, direct, &refused)))
        write_sent(direct);
    return true;
}

bool fl_direct_write(fl_direct *direct, fl_str bytes)
{
    while (bytes.len > 0) {
        size_t len = FL_MIN(bytes.len, FL_DIRECT_BLOCK - direct->filled);
        memcpy(direct->filling + direct->filled, bytes.ptr, len);
        bytes = fl_str_from(bytes, len);
        if ((direct->filled += len) == FL_DIRECT_BLOCK && !send_block(direct))
            return false;
    }
    return true;
}

bool fl_direct_finish(fl_direct *direct)
{
    return send_block(direct) && wait_for_writer(direct);
}

void fl_direct_close(fl_direct *direct)
{
    if (!direct)
        return;
    wait_for_writer(direct);
    fl_pages_free(direct->blocks, 2 * FL_DIRECT_BLOCK);
    free(direct);
    open_count--;
}
