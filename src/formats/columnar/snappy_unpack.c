/* No branch can guess whether a literal or a copy comes next, so short ones share one path. */
#include <pthread.h>

#include "formats/columnar/bytes.h"
#include "formats/columnar/snappy.h"

enum { MOVED = 16 };

typedef struct {
    const char *at, *end;
    char *start, *to, *to_end;
} unpacker;

/* Takes one element of any kind. */
static bool take_element(unpacker *u)
{
    size_t tag = (unsigned char)*u->at++, kind = tag & 3, len = (tag >> 2) + 1;
    size_t width = kind == FL_SNAPPY_COPY_4 ? 4 : kind;
    if (kind == FL_SNAPPY_LITERAL && len > FL_SNAPPY_SHORT_LITERAL)
        width = len - FL_SNAPPY_SHORT_LITERAL;
    if (width > (size_t)(u->end - u->at))
        return false;
    uint64_t number = fl_little_endian(u->at, width);
    size_t room = (size_t)(u->to_end - u->to);
    u->at += width;
    if (kind == FL_SNAPPY_LITERAL) {
        number = width ? number + 1 : len;
        if (number > room || number > (size_t)(u->end - u->at))
            return false;
        u->to = mempcpy(u->to, u->at, number);
        u->at += number;
        return true;
    }
    if (kind == FL_SNAPPY_COPY_1) {
        len = (tag >> 2 & 7) + 4;
        number |= tag >> 5 << 8;
    }
    if (len > room || number == 0 || number > (size_t)(u->to - u->start))
        return false;
    /* A copy that overlaps itself repeats a pattern, which doubles with each piece. */
    for (const char *from = u->to - number, *end = u->to + len; u->to < end;)
        u->to = mempcpy(u->to, from, (size_t)FL_MIN(u->to - from, end - u->to));
    return true;
}

/* What an element's first byte says. Its offset is `base` plus the next two bytes under `mask`.
 * A short literal is given one that passes every check, and an element that is never short 0. */
typedef struct {
    uint32_t mask;
    uint16_t base;
    uint8_t len, size;
} element;

static element elements[256];

static void list_elements(void)
{
    for (unsigned tag = 0; tag < FL_COUNT(elements); tag++) {
        uint8_t kind = tag & 3, len = (uint8_t)((tag >> 2) + 1);
        if (kind == FL_SNAPPY_COPY_1)
            elements[tag] = (element){0xFF, (uint16_t)(tag >> 5 << 8), (tag >> 2 & 7) + 4, 2};
        else if (kind == FL_SNAPPY_COPY_4 || len > MOVED)
            elements[tag] = (element){.len = len};
        else if (kind == FL_SNAPPY_COPY_2)
            elements[tag] = (element){0xFFFF, 0, len, 3};
        else
            elements[tag] = (element){0, MOVED, len, (uint8_t)(len + 1)};
    }
}

/* Stops at an element that is long, overlaps itself, is damaged or is near an end. */
static void take_short_elements(unpacker *u)
{
    if (u->end - u->at <= MOVED || u->to_end - u->to <= MOVED)
        return;
    const char *at = u->at, *last = u->end - MOVED, *start = u->start, *to_last = u->to_end - MOVED;
    char *to = u->to;
    while (at < last && to < to_last) {
        const element *e = &elements[(unsigned char)*at];
        size_t offset = (fl_little_endian(at + 1, 2) & e->mask) + e->base, len = e->len,
               size = e->size;
        if (FL_UNLIKELY(offset < len || offset > (size_t)(to - start)))
            break;
        const char *copied = to - offset, *from = e->mask ? copied : at + 1;
        char moved[MOVED];
        memcpy(moved, from, MOVED);
        memcpy(to, moved, MOVED);
        to += len;
        at += size;
    }
    u->at = at;
    u->to = to;
}

static bool take_size(unpacker *u, uint64_t *size)
{
    *size = 0;
    for (unsigned shift = 0; shift < 32 && u->at < u->end; shift += 7) {
        *size |= (uint64_t)(*u->at & 0x7F) << shift;
        if (!(*u->at++ & 0x80))
            return true;
    }
    return false;
}

bool fl_snappy_unpack(fl_str in, char *out, size_t size)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, list_elements);
    unpacker u = {in.ptr, in.ptr + in.len, .to_end = out + size};
    u.start = u.to = out;
    uint64_t stated;
    bool ok = take_size(&u, &stated) && stated == size;
    while (ok && u.at < u.end) {
        take_short_elements(&u);
        ok = u.at == u.end || take_element(&u);
    }
    return ok && u.to == u.to_end;
}
