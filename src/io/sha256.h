/* SHA-256, for manifests and for telling when a file has changed. */
#ifndef FL_IO_SHA256_H
#define FL_IO_SHA256_H

/* These calls, unlike EVP's, neither allocate nor load the machine's OpenSSL settings. */
#define OPENSSL_API_COMPAT 10101
#include <openssl/sha.h>

#include "base/str.h"

typedef struct {
    char hex[2 * SHA256_DIGEST_LENGTH + 1];
} fl_digest;

typedef SHA256_CTX fl_sha256;

void fl_sha256_start(fl_sha256 *hash);
void fl_sha256_add(fl_sha256 *hash, fl_str bytes);
fl_digest fl_sha256_finish(fl_sha256 *hash);
fl_digest fl_sha256_of(fl_str bytes);

#endif
