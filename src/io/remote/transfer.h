/* One request for bytes of a remote file, held to the version that was listed. */
#ifndef FL_IO_REMOTE_TRANSFER_H
#define FL_IO_REMOTE_TRANSFER_H

#include "io/remote/tree.h"

/* Takes the next bytes, in order. False fails the transfer with `err`. */
typedef bool fl_byte_taker(void *context, fl_str bytes, fl_error *err);

typedef struct {
    const fl_remote_file *file;
    uint64_t first, end; /* an `end` of 0 asks for the whole file, with no range */
    fl_byte_taker *take;
    void *context;
    /* Where a redirect led, to save the next request that turn; or NULL. The caller frees it. */
    char *location;
    bool lacks_ranges; /* the server offered the whole file instead, and nothing was taken */
    void (*redirected)(void *context, const char *url); /* optional, as in a request */
} fl_transfer;

FL_MUST_USE bool fl_transfer_run(fl_transfer *transfer, fl_job *job, fl_error *err);

/* Asks for a file's first byte, to fill in its size, its version and how it is served. `out` is the
 * answer's head. */
FL_MUST_USE bool fl_probe(fl_remote_file *file, bool is_patient, fl_job *job, fl_arena *arena,
                          fl_response *out, fl_error *err);

#endif
