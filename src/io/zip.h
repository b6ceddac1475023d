/* The members of a zip archive, through libzip. An archive and its streams belong to one thread at
 * a time. Errors name the member, but not the archive. */
#ifndef FL_IO_ZIP_H
#define FL_IO_ZIP_H

#include "base/str.h"
#include "io/input.h"

typedef struct fl_zip fl_zip;
typedef struct fl_zip_stream fl_zip_stream;

typedef struct {
    const char *name; /* with its folders: "xl/workbook.xml"; a folder's own ends with "/" */
    uint64_t size;    /* unpacked, as the archive states it, which may be false */
} fl_zip_member;

/* Whether a file with these first four bytes is an archive. */
bool fl_zip_starts(fl_str start);

/* Borrows `input`, which must outlive the archive. NULL on failure. */
fl_zip *fl_zip_open(fl_input *input, fl_error *err);
size_t fl_zip_count(const fl_zip *zip);
/* Lives as long as the archive. */
const fl_zip_member *fl_zip_at(const fl_zip *zip, size_t index);
/* The index of the member with this name, or else with it in another letter case; or FL_NONE. */
size_t fl_zip_find(const fl_zip *zip, const char *name);
/* Close its streams first. Accepts NULL. */
void fl_zip_close(fl_zip *zip);

/* Unpacks one member from its start. It fails, here or in reading, if the member has more than
 * `limit` bytes. Several streams may be open at once. NULL on failure. */
fl_zip_stream *fl_zip_stream_open(fl_zip *zip, size_t index, uint64_t limit, fl_error *err);
/* `*got` falls short of `len` only at the end, where the checksum is checked. */
FL_MUST_USE bool fl_zip_stream_read(fl_zip_stream *stream, void *bytes, size_t len, size_t *got,
                                    fl_error *err);
/* Accepts NULL. */
void fl_zip_stream_close(fl_zip_stream *stream);

#endif
