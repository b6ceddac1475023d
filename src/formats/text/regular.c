/* A stretch of blocks is marked without a branch, and then only the blocks where a record ends are
 * visited. */
#include "formats/text/regular.h"

#include "formats/csv/cells.h"
#include "formats/text/widest.h"

/* Three counts share a word. A run is too short for one to reach the next. */
enum { FEEDS = 0, DELIMITERS = 21, ESCAPES = 42, COUNT_MASK = (1 << 21) - 1 };

typedef struct {
    uint64_t ends, feeds, delimiters, escapes; /* inside quotes are no ends or delimiters */
    uint64_t counts;                           /* in the run, before this block */
} marks;

/* What a block needs to know of those before it. All but the counts are of their last byte. */
typedef struct {
    uint64_t quoted; /* all ones or none */
    uint64_t ends_cell, closes, is_return;
    uint64_t counts;
} carry;

FL_INLINE uint64_t count_marks(const marks *block, uint64_t among)
{
    return block->counts + ((uint64_t)__builtin_popcountll(block->feeds & among) << FEEDS) +
           ((uint64_t)__builtin_popcountll(block->delimiters & among) << DELIMITERS) +
           ((uint64_t)__builtin_popcountll(block->escapes & among) << ESCAPES);
}

/* Returns the bytes that are odd. A doubled quote counts as one that closes and one that opens. */
FL_INLINE uint64_t mark_block(fl_wide_ops ops, uint32_t dialect, const char *at, uint64_t range,
                              carry *last, marks *out)
{
    uint64_t feeds = ops.equal(at, '\n') & range, returns = ops.equal(at, '\r') & range,
             odd = (returns << 1 | last->is_return) & ~feeds;
    last->is_return = returns >> (FL_WIDE - 1);
    out->ends = feeds;
    if (!dialect)
        return odd;
    uint64_t quotes = dialect & FL_CSV_QUOTES ? ops.equal(at, '"') & range : 0,
             quoted = ops.parity(quotes) ^ last->quoted,
             delimiters = ops.equal(at, (char)dialect) & range & ~quoted,
             cell_ends = delimiters | (feeds & ~quoted) | ~range, opening = quotes & quoted,
             closing = quotes & ~quoted, after_closing = closing << 1 | last->closes;
    *out = (marks){feeds & ~quoted, feeds, delimiters, opening & after_closing, last->counts};
    odd |= (opening & ~(cell_ends << 1 | last->ends_cell | after_closing)) |
           (after_closing & ~(cell_ends | quotes | returns));
    last->quoted = 0 - (quoted >> (FL_WIDE - 1));
    last->ends_cell = cell_ends >> (FL_WIDE - 1);
    last->closes = closing >> (FL_WIDE - 1);
    last->counts = count_marks(out, UINT64_MAX);
    return odd;
}

static inline bool may_be_blank(fl_str text, char delimiter)
{
    for (size_t i = 0; i < text.len; i++)
        if (FL_LIKELY(text.ptr[i] != delimiter && text.ptr[i] != ' ' && text.ptr[i] != '\t'))
            return false;
    return true;
}

/* Adds the records that end in a block. `*counts` are those before the next. False to stop. */
FL_INLINE bool add_records(fl_window *window, uint32_t dialect, const marks *block, size_t base,
                           uint64_t *counts)
{
    for (uint64_t ends = block->ends; ends; ends &= ends - 1) {
        size_t size = base + (size_t)__builtin_ctzll(ends) + 1 - window->at;
        fl_record record = {{window->bytes.data + window->at, size - 1}, size, .lines = 1};
        record.text.len -= size > 1 && record.text.ptr[size - 2] == '\r';
        if (may_be_blank(record.text, (char)(dialect ? dialect : ' ')) ||
            window->chunk.rows == FL_CHUNK_ROWS)
            return false;
        if (dialect) {
            uint64_t own = count_marks(block, fl_through_lowest(ends)) - *counts;
            *counts += own;
            record.lines = own >> FEEDS & COUNT_MASK;
            record.cells = (own >> DELIMITERS & COUNT_MASK) + 1;
            record.has_escapes = own >> ESCAPES;
        }
        fl_window_add(window, record);
    }
    return true;
}

/* Marks whole blocks without looking back. False, with `*last` as it was, if any byte is odd. */
FL_INLINE bool mark_whole_blocks(fl_wide_ops ops, uint32_t dialect, const char *at, size_t count,
                                 carry *last, marks *out, uint64_t *delimiters)
{
    carry own = *last;
    uint64_t odd = 0;
    for (const marks *end = out + count; out < end; out++, at += FL_WIDE) {
        odd |= mark_block(ops, dialect, at, UINT64_MAX, &own, out);
        if (dialect)
            *delimiters++ = out->delimiters;
    }
    if (!odd)
        *last = own;
    return !odd;
}

/* The dialect of plain lines is 0. Stretches start short, since a run may end at once. */
FL_INLINE void cut_run(fl_wide_ops ops, uint32_t dialect, fl_window *shared, size_t to)
{
    fl_window window = *shared; /* so that it can stay in registers */
    const size_t from = window.at;
    marks stretch[64];
    carry last = {.ends_cell = 1};
    uint64_t odd = 0, counts = 0;
    for (size_t base = from - from % FL_WIDE, most = 2; base < to && !odd;
         most = FL_MIN(2 * most, FL_COUNT(stretch))) {
        size_t first = base;
        uint64_t with_ends = 0;
        size_t whole = FL_MIN(most, (to - base) / FL_WIDE);
        if (base >= from && whole > 0 && (!dialect || dialect & FL_CSV_QUOTES) &&
            mark_whole_blocks(ops, dialect, window.bytes.data + base, whole, &last, stretch,
                              dialect ? &window.delimiters.items[base / FL_WIDE] : NULL)) {
            for (size_t i = whole; i-- > 0;)
                with_ends += with_ends + (stretch[i].ends != 0);
            base += whole * FL_WIDE;
        }
        for (size_t i = (base - first) / FL_WIDE; i < most && base < to && !odd;
             i++, base += FL_WIDE) {
            const char *at = window.bytes.data + base;
            uint64_t range = UINT64_MAX,
                     *word = dialect ? &window.delimiters.items[base / FL_WIDE] : NULL;
            if (FL_LIKELY(base >= from && to - base >= FL_WIDE))
                odd = mark_block(ops, dialect, at, UINT64_MAX, &last, &stretch[i]);
            else
                odd = mark_block(ops, dialect, at, range = fl_wide_range(base, from, to), &last,
                                 &stretch[i]);
            if (dialect)
                *word = stretch[i].delimiters | (base < from ? *word & ~range : 0);
            if (FL_UNLIKELY(odd))
                stretch[i].ends &= fl_through_lowest(odd);
            with_ends |= (uint64_t)(stretch[i].ends != 0) << i;
        }
        for (; with_ends; with_ends &= with_ends - 1) {
            size_t i = (size_t)__builtin_ctzll(with_ends);
            if (!add_records(&window, dialect, &stretch[i], first + i * FL_WIDE, &counts)) {
                odd = 1;
                break;
            }
        }
    }
    *shared = window;
}

FL_AVX2 static void cut_lines_with_avx2(fl_window *window, size_t to)
{
    cut_run(FL_AVX2_OPS, 0, window, to);
}

FL_AVX512 static void cut_lines_with_avx512(fl_window *window, size_t to)
{
    cut_run(FL_AVX512_OPS, 0, window, to);
}

void fl_cut_regular_lines(fl_window *window, size_t to)
{
    if (fl_has_avx512())
        cut_lines_with_avx512(window, to);
    else if (fl_has_avx2())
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

FL_AVX512 static void cut_csv_with_avx512(fl_window *window, size_t to)
{
    cut_csv(FL_AVX512_OPS, window, to);
}

void fl_cut_regular_csv(fl_window *window, size_t to)
{
    if (fl_has_avx512())
        cut_csv_with_avx512(window, to);
    else if (fl_has_avx2())
        cut_csv_with_avx2(window, to);
    else
        cut_csv(FL_PLAIN_OPS, window, to);
}
