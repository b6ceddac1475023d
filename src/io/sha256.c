#include "io/sha256.h"

void fl_sha256_start(fl_sha256 *hash)
{
    SHA256_Init(hash);
}

void fl_sha256_add(fl_sha256 *hash, fl_str bytes)
{
    SHA256_Update(hash, bytes.ptr, bytes.len);
}

fl_digest fl_sha256_finish(fl_sha256 *hash)
{
    uint8_t bytes[SHA256_DIGEST_LENGTH];
    fl_digest digest = {0};
    SHA256_Final(bytes, hash);
    for (size_t i = 0; i < 2 * sizeof bytes; i++)
        digest.hex[i] = "0123456789abcdef"[i % 2 ? bytes[i / 2] & 15 : bytes[i / 2] >> 4];
    return digest;
}

fl_digest fl_sha256_of(fl_str bytes)
{
    fl_sha256 hash;
    fl_sha256_start(&hash);
    fl_sha256_add(&hash, bytes);
    return fl_sha256_finish(&hash);
}
