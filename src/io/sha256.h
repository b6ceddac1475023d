/* SHA-256, for manifests and for telling when a file has changed. */
#ifndef FL_IO_SHA256_H
#define FL_IO_SHA256_H

#include <nettle/sha2.h>

#include "base/str.h"

typedef struct {
    char hex[2 * SHA256_DIGEST_SIZE + 1];
} fl_digest;

typedef struct sha256_ctx fl_sha256;

void fl_sha256_start(fl_sha256 *hash);
void fl_sha256_add(fl_sha256 *hash, fl_str bytes);
fl_digest fl_sha256_finish(fl_sha256 *hash);
fl_digest fl_sha256_of(fl_str bytes);

#endif
