/* A stretch of blocks is marked without a branch, and then only the blocks where a record ends are
 * visited. */
#include "formats/text/regular.h"

#include "base/wide.h"
#include "formats/csv/cells.h"

/* Three counts share a word. A run is too short for one to reach the next. */
enum { FEEDS = 0, DELIMITERS = 21, ESCAPES = 42, COUNT_MASK = (1 << 21) - 1 };

enum { STRETCH = 64, LANES = 4 };

/* A word for each of several blocks. Vectors are never passed by value, whose ABI varies. */
typedef uint64_t words
    __attribute__((vector_size(LANES * sizeof(uint64_t)), aligned(8), may_alias));
#define WORDS(first) (*(words *)&(first))

/* A bit for each byte. The blocks count from 1, and 0 is the last of the stretch before. */
typedef uint64_t by_block[1 + STRETCH + LANES];

typedef struct {
    by_block feeds, returns, separators, quotes, quoted; /* as they are found */
    by_block ends, delimiters;                           /* outside quotes */
    by_block escapes, odd;
    by_block counts; /* in the run, up to the block's end */
} marks;

/* Marks are not cleared, since a run may be one record long. The analyzer misses that vectors fill
 * them. NOLINTBEGIN(clang-analyzer-core.*) */

FL_INLINE uint64_t count_marks(const marks *m, size_t i, uint64_t among)
{
    return ((uint64_t)__builtin_popcountll(m->feeds[i] & among) << FEEDS) +
           ((uint64_t)__builtin_popcountll(m->delimiters[i] & among) << DELIMITERS) +
           ((uint64_t)__builtin_popcountll(m->escapes[i] & among) << ESCAPES);
}

FL_INLINE void keep_range(marks *m, uint32_t dialect, size_t i, uint64_t range)
{
    m->feeds[i] &= range;
    m->returns[i] &= range;
    if (dialect) {
        m->separators[i] &= range;
        m->quotes[i] &= range;
        m->quoted[i] &= range;
    }
}

/* `head` has the bytes of the first block that count. */
FL_INLINE void find_bytes(fl_wide_ops ops, uint32_t dialect, const char *at, size_t count,
                          uint64_t head, marks *m)
{
    uint64_t quoting = dialect & FL_CSV_QUOTES ? UINT64_MAX : 0, quoted = m->quoted[0];
    head &= quoting;
    for (size_t i = 1; i <= count; i++, at += FL_WIDE, head = quoting) {
        uint64_t feeds = ops.equal(at, '\n'), returns = ops.equal(at, '\r');
        if (dialect) {
            uint64_t separators = ops.equal(at, (char)dialect), quotes = ops.equal(at, '"') & head;
            m->separators[i] = separators;
            m->quotes[i] = quotes;
            m->quoted[i] = quoted = ops.parity(quotes) ^ (0 - (quoted >> (FL_WIDE - 1)));
        }
        m->feeds[i] = feeds;
        m->returns[i] = returns;
    }
    size_t after = count + 1;
    WORDS(m->feeds[after]) = WORDS(m->returns[after]) = WORDS(m->separators[after]) =
        WORDS(m->quotes[after]) = WORDS(m->quoted[after]) = (words){0};
}

/* Returns whether any byte is odd. A doubled quote counts as one that closes and one that opens. */
FL_INLINE bool mark_blocks(uint32_t dialect, size_t count, marks *m)
{
    enum { LAST = FL_WIDE - 1 };
    words any = {0};
    for (size_t i = 1; i <= count; i += LANES) {
        words feeds = WORDS(m->feeds[i]), returns = WORDS(m->returns[i]),
              odd = (returns << 1 | WORDS(m->returns[i - 1]) >> LAST) & ~feeds;
        WORDS(m->ends[i]) = feeds;
        if (dialect) {
            words quotes = WORDS(m->quotes[i]), bare = ~WORDS(m->quoted[i]),
                  was_bare = ~WORDS(m->quoted[i - 1]), separators = WORDS(m->separators[i]),
                  cell_ends = (separators | feeds) & bare, opening = quotes & ~bare,
                  after_end =
                      cell_ends << 1 |
                      ((WORDS(m->separators[i - 1]) | WORDS(m->feeds[i - 1])) & was_bare) >> LAST,
                  after_closing =
                      (quotes & bare) << 1 | (WORDS(m->quotes[i - 1]) & was_bare) >> LAST;
            odd |= (opening & ~(after_end | after_closing)) |
                   (after_closing & ~(cell_ends | quotes | returns));
            WORDS(m->ends[i]) = feeds & bare;
            WORDS(m->delimiters[i]) = separators & bare;
            WORDS(m->escapes[i]) = opening & after_closing;
        }
        any |= WORDS(m->odd[i]) = odd;
    }
    return any[0] | any[1] | any[2] | any[3];
}

/* Ends the stretch with its first odd byte, and returns its blocks. Sets `*stops` if it has one. */
static size_t cut_at_odd(marks *m, size_t count, bool *stops)
{
    for (size_t i = 1; i <= count; i++) {
        if (m->odd[i]) {
            m->ends[i] &= fl_through_lowest(m->odd[i]);
            *stops = true;
            return i;
        }
    }
    return count;
}

FL_INLINE void carry_over(marks *m, uint32_t dialect, size_t last)
{
    m->returns[0] = m->returns[last];
    if (dialect) {
        m->feeds[0] = m->feeds[last];
        m->separators[0] = m->separators[last];
        m->quotes[0] = m->quotes[last];
        m->quoted[0] = m->quoted[last];
        m->counts[0] = m->counts[last];
    }
}

static inline bool may_be_blank(fl_str text, char delimiter)
{
    for (size_t i = 0; i < text.len; i++)
        if (FL_LIKELY(text.ptr[i] != delimiter && text.ptr[i] != ' ' && text.ptr[i] != '\t'))
            return false;
    return true;
}

/* Adds the records that end in a block. `*counts` are those before the next. False to stop. */
FL_INLINE bool add_records(fl_window *window, uint32_t dialect, const marks *m, size_t i,
                           size_t base, uint64_t *counts)
{
    for (uint64_t ends = m->ends[i]; ends; ends &= ends - 1) {
        size_t size = base + (size_t)__builtin_ctzll(ends) + 1 - window->at;
        fl_record record = {{window->bytes.data + window->at, size - 1}, size, .lines = 1};
        record.text.len -= size > 1 && record.text.ptr[size - 2] == '\r';
        if (may_be_blank(record.text, (char)(dialect ? dialect : ' ')) ||
            window->chunk.rows == FL_CHUNK_ROWS)
            return false;
        if (dialect) {
            uint64_t own = m->counts[i - 1] + count_marks(m, i, fl_through_lowest(ends)) - *counts;
            *counts += own;
            record.lines = own >> FEEDS & COUNT_MASK;
            record.cells = (own >> DELIMITERS & COUNT_MASK) + 1;
            record.has_escapes = own >> ESCAPES;
        }
        fl_window_add(window, record);
    }
    return true;
}

/* The dialect of plain lines is 0. Stretches start short, since a run may end at once. */
FL_INLINE void cut_run(fl_wide_ops ops, uint32_t dialect, fl_window *shared, size_t to)
{
    fl_window window = *shared; /* so that it can stay in registers */
    const size_t from = window.at;
    marks m;
    m.returns[0] = m.separators[0] = m.quotes[0] = m.quoted[0] = m.counts[0] = 0;
    m.feeds[0] = UINT64_MAX;
    uint64_t counts = 0;
    bool stops = from >= to;
    for (size_t base = from - from % FL_WIDE, most = LANES; base < to && !stops;
         base += most * FL_WIDE, most = FL_MIN(2 * most, STRETCH)) {
        size_t count = FL_MIN(most, (to - base + FL_WIDE - 1) / FL_WIDE);
        uint64_t head = fl_wide_range(base, from, SIZE_MAX), with_ends = 0;
        find_bytes(ops, dialect, window.bytes.data + base, count, head, &m);
        keep_range(&m, dialect, 1, head);
        keep_range(&m, dialect, count, fl_wide_range(base + (count - 1) * FL_WIDE, 0, to));
        if (dialect)
            m.separators[1] |= ~head; /* so that a cell starts where the run does */
        if (mark_blocks(dialect, count, &m))
            count = cut_at_odd(&m, count, &stops);
        if (dialect) {
            uint64_t *word = &window.delimiters.items[base / FL_WIDE], sum = m.counts[0];
            uint64_t earlier = ~head ? *word & ~head : 0;
            m.delimiters[1] &= head;
            memcpy(word, &m.delimiters[1], count * sizeof *word);
            *word |= earlier;
            for (size_t i = 1; i <= count; i++)
                m.counts[i] = sum += count_marks(&m, i, UINT64_MAX);
        }
        for (size_t i = count; i > 0; i--)
            with_ends += with_ends + (m.ends[i] != 0);
        for (; with_ends; with_ends &= with_ends - 1) {
            size_t i = (size_t)__builtin_ctzll(with_ends);
            if (!add_records(&window, dialect, &m, i + 1, base + i * FL_WIDE, &counts)) {
                stops = true;
                break;
            }
        }
        carry_over(&m, dialect, count);
    }
    *shared = window;
}

/* NOLINTEND(clang-analyzer-core.*) */

FL_AVX2 static void cut_lines_with_avx2(fl_window *window, size_t to)
{
    cut_run(FL_AVX2_OPS, 0, window, to);
}

void fl_cut_regular_lines(fl_window *window, size_t to)
{
    if (fl_has_avx2())
        cut_lines_with_avx2(window, to);
    else
        cut_run(FL_PLAIN_OPS, 0, window, to);
}

FL_INLINE void cut_csv(fl_wide_ops ops, fl_window *window, size_t to)
{
    FL_RESERVE(window->delimiters, to / FL_WIDE + 2);
    if (window->chunk.dialect)
        cut_run(ops, window->chunk.dialect, window, to);
}

FL_AVX2 static void cut_csv_with_avx2(fl_window *window, size_t to)
{
    cut_csv(FL_AVX2_OPS, window, to);
}

void fl_cut_regular_csv(fl_window *window, size_t to)
{
    if (fl_has_avx2())
        cut_csv_with_avx2(window, to);
    else
        cut_csv(FL_PLAIN_OPS, window, to);
}
