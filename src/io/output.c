#include "io/output.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>
#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>

#include "base/alloc.h"
#include "base/buf.h"
#include "io/direct.h"
#include "io/staging.h"

/* Compressors are fed pieces of this size, so that their output ignores how writes were cut. */
#define PIECE_SIZE ((size_t)64 << 10)

struct fl_output {
    char *name;
    fl_output_options options;
    fl_staging *staging; /* NULL for standard output, a device or a pipe */
    int descriptor;
    void (*before_write)(void); /* or NULL */
    fl_buf waiting;
    z_stream gzip;
    ZSTD_CStream *zstd;
    fl_direct *direct; /* or NULL */
    uint64_t position, size;
    fl_sha256 hash;
    fl_digest digest;
};

static void (*before_standard_output)(void);

void fl_before_standard_output(void (*hook)(void))
{
    before_standard_output = hook;
}

fl_compression fl_compression_of(const char *path)
{
    const char *dot = path ? strrchr(path, '.') : NULL;
    size_t index = dot ? fl_str_word_index("gz gzip zst zstd", fl_cstr(dot + 1)) : FL_NONE;
    return index == FL_NONE ? FL_PLAIN : index < 2 ? FL_GZIP : FL_ZSTD;
}

static bool open_descriptor(fl_output *output, const char *path, fl_error *err)
{
    struct stat status;
    bool exists = path && stat(path, &status) == 0;
    if (exists && S_ISDIR(status.st_mode))
        return fl_fail(err, FL_BAD_INPUT,
                       "%s is a folder; name a file, or write splits there with `split`", path);
    if (path && (!exists || S_ISREG(status.st_mode))) {
        output->staging = fl_staging_open(path, false, output->options.replace, err);
        if (!output->staging)
            return false;
        path = fl_staging_path(output->staging);
    }
    output->descriptor =
        path ? open(path, O_WRONLY | O_CLOEXEC) : fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
    if (output->descriptor >= 0 && exists && output->staging)
        fchmod(output->descriptor, status.st_mode & 0777);
    return output->descriptor >= 0 || fl_fail_errno(err, "%s: cannot write", output->name);
}

fl_output *fl_output_open(const char *path, fl_output_options options, fl_error *err)
{
    fl_output *output = FL_NEW(fl_output);
    output->name = fl_strdup(options.name ? options.name : path ? path : "standard output");
    output->options = options;
    output->descriptor = -1;
    output->before_write = path ? NULL : before_standard_output;
    fl_sha256_start(&output->hash);
    if (options.compression == FL_GZIP &&
        deflateInit2(&output->gzip, Z_DEFAULT_COMPRESSION, Z_DEFLATED, MAX_WBITS + 16, 8,
                     Z_DEFAULT_STRATEGY) != Z_OK)
        fl_out_of_memory();
    if (options.compression == FL_ZSTD) {
        output->zstd = ZSTD_createCStream();
        if (!output->zstd)
            fl_out_of_memory();
        ZSTD_CCtx_setParameter(output->zstd, ZSTD_c_checksumFlag, 1);
    }
    if (open_descriptor(output, path, err))
        return output;
    fl_output_close(output);
    return NULL;
}

/* A file's first block is written plainly, so small files never go direct. */
static bool write_bytes(fl_output *output, fl_str bytes)
{
    if (output->staging && output->size < FL_DIRECT_BLOCK &&
        bytes.len >= FL_DIRECT_BLOCK - output->size) {
        fl_str first = {bytes.ptr, FL_DIRECT_BLOCK - output->size};
        if (!fl_write_all(output->descriptor, first))
            return false;
        bytes = fl_str_from(bytes, first.len);
        output->direct = fl_direct_open(output->descriptor);
    }
    return output->direct ? fl_direct_write(output->direct, bytes)
                          : fl_write_all(output->descriptor, bytes);
}

static bool store(fl_output *output, fl_str bytes, fl_error *err)
{
    if (output->before_write)
        output->before_write();
    if (output->options.digest)
        fl_sha256_add(&output->hash, bytes);
    bool ok = write_bytes(output, bytes);
    output->size += bytes.len;
    return ok || fl_fail_errno(err, "%s: cannot write", output->name);
}

static bool pass_on(fl_output *output, bool last, fl_error *err)
{
    fl_str bytes = fl_buf_view(&output->waiting);
    output->waiting.len = 0;
    if (output->options.compression == FL_PLAIN)
        return store(output, bytes, err);
    char packed[PIECE_SIZE];
    ZSTD_inBuffer in = {bytes.ptr, bytes.len, 0};
    output->gzip.next_in = (const Bytef *)bytes.ptr;
    output->gzip.avail_in = (uInt)bytes.len;
    for (bool more = true; more;) {
        ZSTD_outBuffer out = {packed, sizeof packed, 0};
        if (output->zstd) {
            size_t left =
                ZSTD_compressStream2(output->zstd, &out, &in, last ? ZSTD_e_end : ZSTD_e_continue);
            if (ZSTD_isError(left))
                fl_out_of_memory();
            more = last ? left > 0 : in.pos < in.size;
        } else {
            output->gzip.next_out = (Bytef *)packed;
            output->gzip.avail_out = sizeof packed;
            deflate(&output->gzip, last ? Z_FINISH : Z_NO_FLUSH);
            out.pos = sizeof packed - output->gzip.avail_out;
            more = out.pos == sizeof packed;
        }
        if (!store(output, (fl_str){packed, out.pos}, err))
            return false;
    }
    return true;
}

bool fl_output_write(fl_output *output, fl_str bytes, fl_error *err)
{
    output->position += bytes.len;
    if (output->options.compression == FL_PLAIN && bytes.len >= PIECE_SIZE / 4)
        return pass_on(output, false, err) && store(output, bytes, err);
    while (bytes.len > 0) {
        size_t len = FL_MIN(bytes.len, PIECE_SIZE - output->waiting.len);
        fl_buf_add(&output->waiting, bytes.ptr, len);
        bytes = fl_str_from(bytes, len);
        if (output->waiting.len == PIECE_SIZE && !pass_on(output, false, err))
            return false;
    }
    return true;
}

uint64_t fl_output_position(const fl_output *output)
{
    return output->position;
}

bool fl_output_commit(fl_output *output, fl_error *err)
{
    if (!pass_on(output, true, err))
        return false;
    output->digest = fl_sha256_finish(&output->hash);
    if (!output->staging)
        return true;
    if ((output->direct && !fl_direct_finish(output->direct)) || fsync(output->descriptor) != 0)
        return fl_fail_errno(err, "%s: cannot write", output->name);
    return fl_staging_publish(output->staging, err);
}

uint64_t fl_output_size(const fl_output *output)
{
    return output->size;
}

fl_digest fl_output_digest(const fl_output *output)
{
    return output->digest;
}

void fl_output_close(fl_output *output)
{
    if (!output)
        return;
    fl_direct_close(output->direct);
    if (output->descriptor >= 0)
        close(output->descriptor);
    if (output->options.compression == FL_GZIP)
        deflateEnd(&output->gzip);
    ZSTD_freeCStream(output->zstd);
    fl_staging_close(output->staging);
    fl_buf_free(&output->waiting);
    free(output->name);
    free(output);
}

bool fl_file_write(const char *path, fl_str bytes, bool replace, fl_error *err)
{
    fl_output *output = fl_output_open(path, (fl_output_options){.replace = replace}, err);
    bool ok = output && fl_output_write(output, bytes, err) && fl_output_commit(output, err);
    fl_output_close(output);
    return ok;
}
