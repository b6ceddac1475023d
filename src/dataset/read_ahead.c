#include "dataset/read_ahead.h"

#include <stdlib.h>

#include "dataset/source_internal.h"

#define MOST_BYTES ((uint64_t)32 << 20)
#define MOST_CHUNKS 1024

static size_t lead_of(const fl_read_ahead *ahead, size_t chunk)
{
    size_t most = ahead->bytes ? MOST_BYTES * ahead->chunks / ahead->bytes : MOST_CHUNKS;
    return FL_MIN(FL_MIN(4 * (chunk - ahead->first), MOST_CHUNKS), FL_MAX(most, 1));
}

/* Those of one file are expected together, so that neighbours make one request. */
static void expect(fl_input *input, fl_byte_ranges *ranges)
{
    if (ranges->count > 0)
        fl_input_expect(input, ranges->items, ranges->count);
    ranges->count = 0;
}

static void expect_up_to(fl_read_ahead *ahead, size_t end)
{
    fl_files *files = &ahead->source->files;
    fl_byte_ranges ranges = {0};
    fl_input *input = NULL;
    for (; ahead->next < end; ahead->next++) {
        fl_file_chunk at;
        fl_error told_when_read;
        if (!fl_files_chunk(files, ahead->next, &at, &told_when_read) || at.chunk.rows == 0)
            break;
        const fl_data_file *file = &files->items[at.file];
        if (ahead->skips && ahead->skips(ahead->context, ahead->next))
            continue;
        if (file->input != input)
            expect(input, &ranges);
        input = file->input;
        ahead->chunks++;
        if (file->type->find_bytes) {
            fl_projection wanted = *ahead->wanted;
            wanted.all |= wanted.or_written && !(wanted.or_written & file->type->gives);
            ahead->bytes += file->type->find_bytes(file->reader, &at.chunk, &wanted, &ranges);
        } else if (!file->type->stores_types && at.chunk.fraction == 0) {
            FL_PUSH(ranges, (fl_byte_range){at.chunk.offset, at.chunk.offset + at.chunk.size});
            ahead->bytes += at.chunk.size;
        }
        /* The next file's footer may have to be waited for. */
        if (at.chunk.fraction >= 1)
            expect(input, &ranges);
    }
    expect(input, &ranges);
    free(ranges.items);
}

void fl_read_ahead_of(fl_read_ahead *ahead, size_t chunk)
{
    const fl_data_file *first = ahead->source->files.items;
    /* Finding a chunk of text reads it, and the store then reads ahead by itself. */
    if (!fl_input_is_far(first->input) ||
        (!first->type->find_bytes && !fl_source_state(ahead->source).indexed) ||
        atomic_exchange(&ahead->is_busy, true))
        return;
    size_t lead = lead_of(ahead, chunk);
    ahead->next = FL_MAX(ahead->next, chunk);
    if (ahead->next <= chunk + lead * 3 / 4)
        expect_up_to(ahead, FL_MIN(chunk + 1 + lead, ahead->end));
    ahead->is_busy = false;
}
