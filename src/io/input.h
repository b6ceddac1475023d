/* The bytes of one source file, readable at any offset by any thread. Compressed, re-encoded
 * and piped input is decoded on demand into an unlinked spool. Nothing is mapped, because a
 * mapped file that shrinks kills the process. */
#ifndef FL_IO_INPUT_H
#define FL_IO_INPUT_H

#include "io/stores/store.h"

typedef struct fl_input fl_input;

/* "-" is standard input. `encoding` may be NULL. Of a zip archive it opens the member that the path
 * goes on to name, as in "data.zip/train.csv", or else the only one. A workbook stays packed. */
fl_input *fl_input_open(const char *path, const char *encoding, fl_error *err);
/* The same, but every zip archive stays packed. */
fl_input *fl_input_open_packed(const char *path, bool *is_zip, fl_error *err);
/* For messages, and for telling the format. A member's path includes its name. */
const char *fl_input_path(const fl_input *input);
const fl_stamp *fl_input_stamp(const fl_input *input);
/* `*got` falls short of `len` only at the end. After a failure it counts the bytes that came
 * before the damage. Unlike those of fl_input_open, errors do not name the file. */
FL_MUST_USE bool fl_input_read(fl_input *input, uint64_t offset, void *bytes, size_t len,
                               size_t *got, fl_error *err);
/* Whether its bytes come over a network, and are read as they are stored. */
bool fl_input_is_far(const fl_input *input);
/* Says that these bytes will soon be read, so that such an input can fetch them together. Once it
 * is told of any, it fetches nothing on a guess. */
void fl_input_expect(fl_input *input, fl_byte_range *ranges, size_t count);
/* The decoded size. For a spooled input this reads all of it. */
FL_MUST_USE bool fl_input_size(fl_input *input, uint64_t *size, fl_error *err);
/* How much of the file lies before `offset`, from 0 to 1; negative if that is unknown. */
double fl_input_fraction(fl_input *input, uint64_t offset);
/* Promises that nothing before `offset` is read again; with UINT64_MAX, nothing at all. */
void fl_input_discard(fl_input *input, uint64_t offset);
/* Gives up the descriptor, if it has one, until the next read. No thread may be reading. */
void fl_input_rest(fl_input *input);
/* Accepts NULL. */
void fl_input_close(fl_input *input);

/* For a process that is ending: a read that waits on a pipe or a server fails with FL_CANCELLED.
 * Safe in a signal handler. */
void fl_input_stop_waiting(void);

#endif
