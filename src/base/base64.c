#include "base/base64.h"

#include <limits.h>
#include <openssl/evp.h>

void fl_base64_encode(fl_str bytes, fl_buf *out)
{
    char *room = fl_buf_reserve(out, (bytes.len + 2) / 3 * 4 + 1);
    out->len +=
        (size_t)EVP_EncodeBlock((uint8_t *)room, (const uint8_t *)bytes.ptr, (int)bytes.len);
}

bool fl_base64_decode(fl_str text, fl_arena *arena, fl_str *out)
{
    text = fl_str_trim(text);
    if (text.len > INT_MAX)
        return false;
    char *bytes = fl_arena_alloc(arena, text.len / 4 * 3 + 1);
    int len =
        text.len ? EVP_DecodeBlock((uint8_t *)bytes, (const uint8_t *)text.ptr, (int)text.len) : 0;
    /* OpenSSL counts each padding sign as a byte. */
    len -= fl_str_ends(text, FL_STR("=")) + fl_str_ends(text, FL_STR("=="));
    *out = (fl_str){bytes, (size_t)FL_MAX(len, 0)};
    return len >= 0;
}
