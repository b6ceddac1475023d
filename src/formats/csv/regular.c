#include "formats/csv/regular.h"

#include "base/scan.h"

enum { WIDTH = 4 * FL_BLOCK };

static inline uint64_t find(const char *at, char c)
{
    return fl_block_equal(at, c) | (uint64_t)fl_block_equal(at + FL_BLOCK, c) << FL_BLOCK |
           (uint64_t)fl_block_equal(at + 2 * FL_BLOCK, c) << 2 * FL_BLOCK |
           (uint64_t)fl_block_equal(at + 3 * FL_BLOCK, c) << 3 * FL_BLOCK;
}

/* Each bit becomes the parity of the bits up to it. */
static inline uint64_t running_parity(uint64_t bits)
{
    bits ^= bits << 1;
    bits ^= bits << 2;
    bits ^= bits << 4;
    bits ^= bits << 8;
    bits ^= bits << 16;
    return bits ^ bits << 32;
}

/* A doubled quote counts as one that closes and one that opens. */
bool fl_csv_cut_regular(char delimiter, fl_str text, fl_record *out)
{
    uint64_t was_quoted = 0, was_delimiter = 1, was_closing = 0; /* of the byte before */
    uint32_t lines = 0;
    for (const char *at = text.ptr; text.ptr + text.len - at > WIDTH; at += WIDTH) {
        uint64_t quotes = find(at, '"'), delimiters = find(at, delimiter), feeds = find(at, '\n'),
                 returns = find(at, '\r');
        uint64_t quoted = running_parity(quotes) ^ (0 - was_quoted),
                 ends = (feeds | returns) & ~quoted, record = ends ^ (ends - 1);
        uint64_t closing = quotes & ~quoted, after_closing = closing << 1 | was_closing;
        uint64_t bare = quotes & quoted & ~(delimiters << 1 | was_delimiter | after_closing),
                 trailing = after_closing & ~(delimiters | quotes | ends);
        if ((bare | trailing | (returns & quoted)) & record)
            return false;
        lines += (uint32_t)__builtin_popcountll(feeds & quoted & record);
        if (ends) {
            out->text.len = (size_t)(at - text.ptr) + (size_t)__builtin_ctzll(ends);
            out->lines = lines;
            return true;
        }
        was_quoted = quoted >> (WIDTH - 1);
        was_delimiter = delimiters >> (WIDTH - 1);
        was_closing = closing >> (WIDTH - 1);
    }
    return false;
}
