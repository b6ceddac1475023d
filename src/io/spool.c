#include "io/spool.h"

#include <pthread.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "io/descriptor.h"

#define BLOCK_SIZE ((size_t)256 << 10)

/* The lock also guards every spool's list of blocks. */
static struct {
    pthread_mutex_t lock;
    int descriptor; /* open while any block is in use */
    uint32_t block_count;
    FL_VEC(uint32_t) unused;
} store = {.lock = PTHREAD_MUTEX_INITIALIZER, .descriptor = -1};

static bool add_block(fl_spool *spool, fl_error *err)
{
    pthread_mutex_lock(&store.lock);
    if (store.descriptor < 0)
        store.descriptor = fl_temporary_file(err);
    bool ok = store.descriptor >= 0;
    if (ok)
        FL_PUSH(spool->blocks, store.unused.count > 0 ? store.unused.items[--store.unused.count]
                                                      : store.block_count++);
    pthread_mutex_unlock(&store.lock);
    return ok;
}

/* Where byte `offset` of the spool is in the file, or -1 if it was discarded. */
static off_t place_of(fl_spool *spool, uint64_t offset)
{
    size_t block = offset / BLOCK_SIZE;
    off_t place = -1;
    pthread_mutex_lock(&store.lock);
    if (block >= spool->discarded)
        place = (off_t)((uint64_t)spool->blocks.items[block] * BLOCK_SIZE + offset % BLOCK_SIZE);
    pthread_mutex_unlock(&store.lock);
    return place;
}

bool fl_spool_append(fl_spool *spool, fl_str bytes, fl_error *err)
{
    while (bytes.len > 0) {
        uint64_t size = spool->size;
        if (size % BLOCK_SIZE == 0 && !add_block(spool, err))
            return false;
        off_t place = place_of(spool, size);
        ssize_t written = pwrite(store.descriptor, bytes.ptr,
                                 FL_MIN(bytes.len, BLOCK_SIZE - size % BLOCK_SIZE), place);
        if (written < 0) {
            fl_error_set_errno(err, "cannot keep the decoded bytes in a temporary file");
            return fl_advise(err, "set TMPDIR to a folder with room");
        }
        bytes = fl_str_slice(bytes, (size_t)written, bytes.len);
        spool->size = size + (size_t)written;
    }
    return true;
}

bool fl_spool_read(fl_spool *spool, uint64_t offset, char *bytes, size_t len, fl_error *err)
{
    while (len > 0) {
        off_t place = place_of(spool, offset);
        if (place < 0)
            return fl_fail(err, FL_BAD_INPUT, "this input was streamed and cannot be read twice");
        ssize_t got =
            pread(store.descriptor, bytes, FL_MIN(len, BLOCK_SIZE - offset % BLOCK_SIZE), place);
        if (got <= 0)
            return fl_fail_errno(err, "cannot read back a temporary file");
        bytes += got;
        len -= (size_t)got;
        offset += (size_t)got;
    }
    return true;
}

/* The file has no name, so nobody can shrink it under the mapping. */
const char *fl_spool_map(fl_spool *spool)
{
    uint64_t size = spool->size;
    char *bytes = mmap(NULL, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    for (uint64_t at = 0; bytes != MAP_FAILED && at < size; at += BLOCK_SIZE) {
        if (mmap(bytes + at, FL_MIN(BLOCK_SIZE, size - at), PROT_READ, MAP_SHARED | MAP_FIXED,
                 store.descriptor, place_of(spool, at)) == MAP_FAILED) {
            munmap(bytes, size);
            return NULL;
        }
    }
    return bytes == MAP_FAILED ? NULL : bytes;
}

void fl_spool_unmap(const fl_spool *spool, const char *bytes)
{
    if (bytes)
        munmap((void *)bytes, spool->size);
}

static void give_back(fl_spool *spool, uint64_t block_count)
{
    pthread_mutex_lock(&store.lock);
    while (spool->discarded < FL_MIN(block_count, spool->blocks.count))
        FL_PUSH(store.unused, spool->blocks.items[spool->discarded++]);
    if (store.descriptor >= 0 && store.unused.count == store.block_count) {
        close(store.descriptor);
        store.descriptor = -1;
        store.unused.count = store.block_count = 0;
    }
    pthread_mutex_unlock(&store.lock);
}

void fl_spool_discard(fl_spool *spool, uint64_t offset)
{
    uint64_t size = spool->size;
    give_back(spool, FL_MIN(offset, size) / BLOCK_SIZE);
}

void fl_spool_discard_all(fl_spool *spool)
{
    give_back(spool, UINT64_MAX);
}

void fl_spool_free(fl_spool *spool)
{
    fl_spool_discard_all(spool);
    free(spool->blocks.items);
}
