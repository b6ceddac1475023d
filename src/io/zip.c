#include "io/zip.h"

#include <stdlib.h>
#include <zip.h>

#include "base/alloc.h"
#include "base/number.h"

struct fl_zip {
    zip_t *archive;
    FL_VEC(fl_zip_member) members;

    /* What libzip's source reads. */
    fl_input *input;
    uint64_t size, offset;
    zip_error_t source_error;
    fl_error input_error; /* why the input failed, which says more than libzip can */
};

struct fl_zip_stream {
    fl_zip *zip;
    zip_file_t *file;
    const fl_zip_member *member;
    uint64_t unpacked;
};

bool fl_zip_starts(fl_str start)
{
    bool is_empty = fl_str_starts(start, FL_STR("PK\5\6"));
    return is_empty || fl_str_starts(start, FL_STR("PK\3\4"));
}

static zip_int64_t read_source(fl_zip *zip, void *bytes, size_t len)
{
    size_t got;
    if (!fl_input_read(zip->input, zip->offset, bytes, len, &got, &zip->input_error)) {
        zip_error_set(&zip->source_error, ZIP_ER_READ, 0);
        return -1;
    }
    zip->offset += got;
    return (zip_int64_t)got;
}

static zip_int64_t serve_source(void *state, void *data, zip_uint64_t len, zip_source_cmd_t command)
{
    fl_zip *zip = state;
    switch (command) {
    case ZIP_SOURCE_SUPPORTS:
        return ZIP_SOURCE_SUPPORTS_SEEKABLE;
    case ZIP_SOURCE_READ:
        return read_source(zip, data, len);
    case ZIP_SOURCE_SEEK: {
        zip_int64_t offset =
            zip_source_seek_compute_offset(zip->offset, zip->size, data, len, &zip->source_error);
        if (offset >= 0)
            zip->offset = (uint64_t)offset;
        return offset < 0 ? -1 : 0;
    }
    case ZIP_SOURCE_TELL:
        return (zip_int64_t)zip->offset;
    case ZIP_SOURCE_STAT:
        *(zip_stat_t *)data = (zip_stat_t){.valid = ZIP_STAT_SIZE, .size = zip->size};
        return sizeof(zip_stat_t);
    case ZIP_SOURCE_ERROR:
        return zip_error_to_data(&zip->source_error, data, len);
    default: /* opening, closing and freeing */
        return 0;
    }
}

static bool fail_damaged(const fl_zip *zip, const char *cause, fl_error *err)
{
    if (zip->input_error.status == FL_OK)
        return fl_fail(err, FL_BAD_INPUT,
                       "the zip archive is damaged or cut short (%s); fetch the file again", cause);
    *err = zip->input_error;
    return false;
}

static bool open_archive(fl_zip *zip, fl_error *err)
{
    zip_error_t cause;
    zip_error_init(&cause);
    zip_source_t *source = zip_source_function_create(serve_source, zip, &cause);
    if (!source)
        fl_out_of_memory();
    zip->archive = zip_open_from_source(source, ZIP_RDONLY, &cause);
    if (!zip->archive)
        zip_source_free(source);
    bool ok = zip->archive || fail_damaged(zip, zip_error_strerror(&cause), err);
    zip_error_fini(&cause);
    return ok;
}

static bool list_members(fl_zip *zip, fl_error *err)
{
    for (zip_int64_t i = 0, count = zip_get_num_entries(zip->archive, 0); i < count; i++) {
        zip_stat_t status;
        if (zip_stat_index(zip->archive, (zip_uint64_t)i, 0, &status) != 0)
            return fail_damaged(zip, zip_strerror(zip->archive), err);
        FL_PUSH(zip->members, (fl_zip_member){status.name, status.size});
    }
    return true;
}

fl_zip *fl_zip_open(fl_input *input, fl_error *err)
{
    fl_zip *zip = FL_NEW(fl_zip);
    zip->input = input;
    zip_error_init(&zip->source_error);
    if (fl_input_size(input, &zip->size, err) && open_archive(zip, err) && list_members(zip, err))
        return zip;
    fl_zip_close(zip);
    return NULL;
}

size_t fl_zip_count(const fl_zip *zip)
{
    return zip->members.count;
}

const fl_zip_member *fl_zip_at(const fl_zip *zip, size_t index)
{
    return &zip->members.items[index];
}

size_t fl_zip_find(const fl_zip *zip, const char *name)
{
    zip_int64_t index = zip_name_locate(zip->archive, name, 0);
    if (index < 0)
        index = zip_name_locate(zip->archive, name, ZIP_FL_NOCASE);
    return index < 0 ? FL_NONE : (size_t)index;
}

void fl_zip_close(fl_zip *zip)
{
    if (!zip)
        return;
    if (zip->archive)
        zip_discard(zip->archive);
    zip_error_fini(&zip->source_error);
    free(zip->members.items);
    free(zip);
}

static bool check_member(fl_zip *zip, size_t index, uint64_t limit, fl_error *err)
{
    zip_stat_t status;
    if (zip_stat_index(zip->archive, index, 0, &status) != 0)
        return fail_damaged(zip, zip_strerror(zip->archive), err);
    if (status.encryption_method != ZIP_EM_NONE)
        return fl_fail(err, FL_BAD_INPUT, "`%s` is encrypted; unpack it with its password first",
                       status.name);
    if (!zip_compression_method_supported(status.comp_method, 0))
        return fl_fail(err, FL_BAD_INPUT,
                       "`%s` is packed by a method that libzip lacks (number %u); unpack it "
                       "first, as with `7z x`",
                       status.name, status.comp_method);
    if (status.size > limit)
        return fl_fail(err, FL_BAD_INPUT, "`%s` unpacks to more than the limit of %s bytes",
                       status.name, fl_grouped(limit).text);
    return true;
}

fl_zip_stream *fl_zip_stream_open(fl_zip *zip, size_t index, uint64_t limit, fl_error *err)
{
    if (!check_member(zip, index, limit, err))
        return NULL;
    zip_file_t *file = zip_fopen_index(zip->archive, index, 0);
    if (!file) {
        (void)fail_damaged(zip, zip_strerror(zip->archive), err);
        return NULL;
    }
    fl_zip_stream *stream = FL_NEW(fl_zip_stream);
    *stream = (fl_zip_stream){.zip = zip, .file = file, .member = fl_zip_at(zip, index)};
    return stream;
}

/* The stated size is within the limit, so to hold the member to that size keeps the limit. */
bool fl_zip_stream_read(fl_zip_stream *stream, void *bytes, size_t len, size_t *got, fl_error *err)
{
    for (*got = 0; *got < len;) {
        zip_int64_t count = zip_fread(stream->file, (char *)bytes + *got, len - *got);
        if (count < 0)
            return fail_damaged(stream->zip, zip_file_strerror(stream->file), err);
        if (count == 0)
            break;
        stream->unpacked += (uint64_t)count;
        if (stream->unpacked > stream->member->size)
            return fl_fail(err, FL_BAD_INPUT,
                           "`%s` unpacks to more than the %s bytes that the archive states; it "
                           "is damaged",
                           stream->member->name, fl_grouped(stream->member->size).text);
        *got += (size_t)count;
    }
    return true;
}

void fl_zip_stream_close(fl_zip_stream *stream)
{
    if (!stream)
        return;
    zip_fclose(stream->file);
    free(stream);
}
