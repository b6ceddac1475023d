#include "io/sha256.h"

#include <nettle/base16.h>

void fl_sha256_start(fl_sha256 *hash)
{
    sha256_init(hash);
}

void fl_sha256_add(fl_sha256 *hash, fl_str bytes)
{
    sha256_update(hash, bytes.len, (const uint8_t *)bytes.ptr);
}

fl_digest fl_sha256_finish(fl_sha256 *hash)
{
    uint8_t bytes[SHA256_DIGEST_SIZE];
    fl_digest digest = {0};
    sha256_digest(hash, sizeof bytes, bytes);
    base16_encode_update(digest.hex, sizeof bytes, bytes);
    return digest;
}

fl_digest fl_sha256_of(fl_str bytes)
{
    fl_sha256 hash;
    fl_sha256_start(&hash);
    fl_sha256_add(&hash, bytes);
    return fl_sha256_finish(&hash);
}
