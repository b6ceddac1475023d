/* Each block follows its header. The file ends with the sections' extents, the first one last, so
 * that a reader finds its own without reading the others. */
#include "io/partial_file.h"

#include <assert.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/alloc.h"
#include "base/tables/hash.h"
#include "io/output.h"

/* One reading takes a header and, as a rule, a small block with it. */
#define READ_AHEAD 4096

typedef struct {
    uint64_t len, checksum;
} header;

typedef struct {
    uint64_t start, end, checksum;
} extent;

struct fl_partial_writer {
    fl_output *output;
    size_t count, current;
    extent sections[];
};

struct fl_partial_reader {
    char *path;
    int descriptor;
    uint64_t size;
    fl_buf bytes;
};

static uint64_t checksum_of_extent(extent section, size_t number)
{
    return fl_hash_bytes(&section, offsetof(extent, checksum), number + 1);
}

fl_partial_writer *fl_partial_create(const char *path, size_t sections, fl_error *err)
{
    fl_output *output = fl_output_open(path, (fl_output_options){0}, err);
    if (!output)
        return NULL;
    fl_partial_writer *writer = fl_calloc(1, sizeof *writer + sections * sizeof(extent));
    writer->output = output;
    writer->count = sections;
    return writer;
}

uint64_t fl_partial_offset(const fl_partial_writer *writer)
{
    return fl_output_position(writer->output);
}

bool fl_partial_add(fl_partial_writer *writer, size_t section, fl_str block, fl_error *err)
{
    assert(section >= writer->current && section < writer->count);
    header head = {block.len, fl_hash_bytes(block.ptr, block.len, 1)};
    extent *own = &writer->sections[writer->current = section];
    if (own->end == 0)
        own->start = own->end = fl_partial_offset(writer);
    own->end += sizeof head + block.len;
    return fl_output_write(writer->output, (fl_str){(const char *)&head, sizeof head}, err) &&
           fl_output_write(writer->output, block, err);
}

bool fl_partial_commit(fl_partial_writer *writer, fl_error *err)
{
    for (size_t i = writer->count; i-- > 0;) {
        extent *section = &writer->sections[i];
        section->checksum = checksum_of_extent(*section, i);
        if (!fl_output_write(writer->output, (fl_str){(const char *)section, sizeof *section}, err))
            return false;
    }
    return fl_output_commit(writer->output, err);
}

void fl_partial_writer_close(fl_partial_writer *writer)
{
    if (writer)
        fl_output_close(writer->output);
    free(writer);
}

fl_partial_reader *fl_partial_open(const char *path, fl_error *err)
{
    fl_partial_reader *reader = FL_NEW(fl_partial_reader);
    struct stat status;
    reader->path = fl_strdup(path);
    reader->descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (reader->descriptor < 0 || fstat(reader->descriptor, &status) != 0) {
        fl_error_set_errno(err, "%s", path);
        fl_partial_reader_close(reader);
        return NULL;
    }
    reader->size = (uint64_t)status.st_size;
    return reader;
}

static bool require(const fl_partial_reader *reader, bool holds, fl_error *err)
{
    return holds || fl_fail(err, FL_BAD_INPUT, "%s is damaged; plan again", reader->path);
}

/* Goes on until `bytes` holds so many from `offset`. */
static bool fill(fl_partial_reader *reader, uint64_t offset, uint64_t len, fl_error *err)
{
    fl_buf *bytes = &reader->bytes;
    if (!require(reader, offset <= reader->size && len <= reader->size - offset, err))
        return false;
    while (bytes->len < len) {
        size_t wanted = len - bytes->len;
        ssize_t got = pread(reader->descriptor, fl_buf_reserve(bytes, wanted), wanted,
                            (off_t)(offset + bytes->len));
        if (got < 0)
            return fl_fail_errno(err, "%s", reader->path);
        if (!require(reader, got > 0, err))
            return false;
        bytes->len += (size_t)got;
    }
    return true;
}

bool fl_partial_read(fl_partial_reader *reader, uint64_t offset, fl_str *block, fl_error *err)
{
    header head;
    reader->bytes.len = 0;
    if (!fill(reader, offset, FL_MAX(sizeof head, FL_MIN(READ_AHEAD, reader->size - offset)), err))
        return false;
    memcpy(&head, reader->bytes.data, sizeof head);
    if (!require(reader, head.len < reader->size, err) ||
        !fill(reader, offset, sizeof head + head.len, err))
        return false;
    *block = (fl_str){reader->bytes.data + sizeof head, head.len};
    return require(reader, head.checksum == fl_hash_bytes(block->ptr, block->len, 1), err);
}

bool fl_partial_read_section(fl_partial_reader *reader, size_t section, fl_block_taker *take,
                             void *context, fl_job *job, fl_error *err)
{
    extent own;
    reader->bytes.len = 0;
    if (!fill(reader, reader->size - (section + 1) * sizeof own, sizeof own, err))
        return false;
    memcpy(&own, reader->bytes.data, sizeof own);
    if (!require(reader, own.checksum == checksum_of_extent(own, section), err))
        return false;
    for (fl_str block; own.start < own.end; own.start += sizeof(header) + block.len)
        if (!fl_job_check(job, err) || !fl_partial_read(reader, own.start, &block, err) ||
            !take(context, block, err))
            return false;
    return true;
}

void fl_partial_reader_close(fl_partial_reader *reader)
{
    if (!reader)
        return;
    if (reader->descriptor >= 0)
        close(reader->descriptor);
    fl_buf_free(&reader->bytes);
    free(reader->path);
    free(reader);
}
