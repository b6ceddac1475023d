/* Counts keep only a few examples, so that an export pays nothing for this. A selection knows its
 * positions. Maps that left rows out run again, as a dry run, and then just those rows are read. */
#include "stream/accounting/left_out.h"

#include <stdlib.h>

#include "stream/pass.h"
#include "stream/stream_internal.h"

typedef struct {
    uint64_t position;
    uint32_t reason, problem; /* among the texts; the second is 0 for none */
} mark;

/* Zero is none. */
typedef struct {
    FL_VEC(mark) all; /* by position */
    fl_intern texts;  /* each with its NUL */
    uint64_t rows;    /* that were seen */
} marks;

typedef struct {
    const fl_left_out_reader *reader;
    const char *input;
    const char *reason; /* of all the rows, unless they are marked */
    const marks *marked;
} reading;

static uint32_t number_of(marks *m, const char *text)
{
    fl_intern_add(&m->texts, FL_STR("\0"));
    return (uint32_t)fl_intern_add(&m->texts, (fl_str){text, strlen(text) + 1});
}

static const char *text_of(const marks *m, uint32_t number)
{
    return m->texts.keys.items[number].ptr;
}

static void add_mark(marks *m, uint64_t position, const char *reason, const char *problem)
{
    mark made = {position, number_of(m, reason), problem ? number_of(m, problem) : 0};
    FL_PUSH(m->all, made);
}

static void clear_marks(marks *m)
{
    free(m->all.items);
    fl_intern_free(&m->texts);
    *m = (marks){0};
}

static bool put_row(void *context, const fl_row *row, fl_arena *arena, fl_buf *out, fl_error *err)
{
    (void)arena, (void)err;
    const reading *r = context;
    const marks *m = r->marked;
    if (!m) {
        r->reader->put(&(fl_left_row){row, r->reason, .input = r->input}, out);
        return true;
    }
    size_t at = 0;
    for (size_t end = m->all.count; at < end;) {
        size_t middle = at + (end - at) / 2;
        if (m->all.items[middle].position < row->position)
            at = middle + 1;
        else
            end = middle;
    }
    for (; at < m->all.count && m->all.items[at].position == row->position; at++) {
        mark found = m->all.items[at];
        r->reader->put(&(fl_left_row){row, text_of(m, found.reason),
                                      found.problem ? text_of(m, found.problem) : NULL, r->input},
                       out);
    }
    return true;
}

static bool take_bytes(void *context, fl_str bytes, fl_error *err)
{
    const fl_left_out_reader *reader = ((const reading *)context)->reader;
    return reader->take(reader->context, bytes, err);
}

/* Takes over `*positions`, which ascend. */
static bool read_positions(fl_stream *stream, fl_selection *positions, reading r, fl_error *err)
{
    fl_byte_pass pass = {"listing what is left out", FL_ALL_FIELDS, &r, put_row, take_bytes};
    fl_stream *chosen =
        positions->count ? fl_stream_among(stream, positions, r.reader->job, err) : NULL;
    bool ok =
        positions->count == 0 || (chosen && fl_byte_pass_run(chosen, &pass, r.reader->job, err));
    fl_stream_unref(chosen);
    fl_selection_free(positions);
    return ok;
}

bool fl_read_as_left_out(fl_stream *stream, fl_selection *positions, const char *reason,
                         const fl_left_out_reader *reader, fl_error *err)
{
    return read_positions(stream, positions, (reading){reader, .reason = reason}, err);
}

/* Maps. */

typedef struct {
    marks found;
    const char *failing; /* the reason of a row that fails */
} watching;

typedef struct {
    marks found;
    const watching *whole;
} watched_chunk;

static void *open_chunk(void *context)
{
    watched_chunk *chunk = FL_NEW(watched_chunk);
    chunk->whole = context;
    return chunk;
}

static void add_outcome(void *partial, fl_row_outcome outcome)
{
    watched_chunk *chunk = partial;
    for (size_t i = 0; i < outcome.counts->lines.count; i++) {
        const fl_row_count *line = &outcome.counts->lines.items[i];
        for (uint64_t k = 0; line->outcome == FL_LEFT_OUT && k < line->count; k++)
            add_mark(&chunk->found, chunk->found.rows, line->reason, NULL);
    }
    if (outcome.failure)
        add_mark(&chunk->found, chunk->found.rows, chunk->whole->failing, outcome.failure->message);
    chunk->found.rows++;
}

static bool merge_chunk(void *context, void *partial, bool *enough, fl_error *err)
{
    (void)enough, (void)err;
    marks *whole = &((watching *)context)->found, *own = &((watched_chunk *)partial)->found;
    for (size_t i = 0; i < own->all.count; i++) {
        mark next = own->all.items[i];
        add_mark(whole, whole->rows + next.position, text_of(own, next.reason),
                 next.problem ? text_of(own, next.problem) : NULL);
    }
    whole->rows += own->rows;
    clear_marks(own);
    return true;
}

static void close_chunk(void *context, void *partial)
{
    (void)context;
    clear_marks(&((watched_chunk *)partial)->found);
    free(partial);
}

/* A dry run does not say where a row failed, but the counts do. */
static const char *reason_of_failures(const fl_row_counts *counts)
{
    const char *found = NULL;
    for (size_t i = 0; i < counts->lines.count; i++)
        if (fl_str_starts(fl_cstr(counts->lines.items[i].reason), FL_STR("they fail in")))
            found = found ? "they fail in some stage" : counts->lines.items[i].reason;
    return found ? found : "they fail";
}

static bool read_mapped(fl_stream *last, fl_stream *origin, reading r, fl_error *err)
{
    uint64_t rows;
    fl_row_counts counts = {0};
    bool ok = fl_stream_count(last, r.reader->job, &rows, err);
    fl_stream_row_counts(last, origin, &counts);
    watching watch = {.failing = reason_of_failures(&counts)};
    fl_pass pass = {"finding what is left out", .context = &watch,    .open = open_chunk,
                    .merge = merge_chunk,       .close = close_chunk, .origin = origin,
                    .add_outcome = add_outcome};
    ok = ok &&
         (fl_row_counts_left_out(&counts) == 0 || fl_pass_run(last, &pass, r.reader->job, err));
    fl_selection positions = fl_selection_none(watch.found.rows);
    for (size_t i = 0; ok && i < watch.found.all.count; i++)
        if (!fl_selection_has(&positions, watch.found.all.items[i].position))
            fl_selection_add(&positions, watch.found.all.items[i].position);
    r.marked = &watch.found;
    ok = read_positions(origin, &positions, r, err) && ok;
    clear_marks(&watch.found);
    fl_row_counts_free(&counts);
    return ok;
}

/* Selections. */

static bool is_same(const fl_stream *a, const fl_stream *b)
{
    return a && b && fl_key_equal(a->key, b->key);
}

/* A reordering keeps its reasons among its counts, with those of each that it took the place of. */
static const char *reason_of_choice(const fl_stream *link, const fl_stream *replaced,
                                    fl_arena *arena)
{
    fl_row_counts own = {0}, before = {0};
    const char *reason = link->reason;
    fl_index_row_counts(link->index, &own);
    if (replaced)
        fl_index_row_counts(replaced->index, &before);
    for (size_t i = 0; i < own.lines.count; i++) {
        const fl_row_count *line = &own.lines.items[i];
        if (i >= before.lines.count || before.lines.items[i].count < line->count)
            reason = reason ? fl_arena_format(arena, "%s or %s", reason, line->reason)
                            : fl_arena_format(arena, "%s", line->reason);
    }
    fl_row_counts_free(&own);
    fl_row_counts_free(&before);
    return reason;
}

/* `replaced` is NULL, or the reordering among whose rows the link chose. */
static bool read_unchosen(fl_stream *link, const fl_stream *replaced, reading r, fl_error *err)
{
    fl_arena arena = {0};
    uint64_t rows = 0;
    r.reason = reason_of_choice(link, replaced, &arena);
    bool ok = !r.reason || fl_stream_count(link->input, r.reader->job, &rows, err);
    if (ok && r.reason) {
        fl_selection left =
            replaced ? fl_selection_none(link->selection.total) : fl_selection_all(rows);
        if (replaced)
            fl_selection_unite(&left, &replaced->selection);
        for (uint64_t state = 0, at; fl_selection_next(&link->selection, &state, &at);)
            if (fl_selection_has(&left, at))
                fl_selection_remove(&left, at);
        ok = read_positions(link->input, &left, r, err);
    }
    fl_arena_free(&arena);
    return ok;
}

/* The bases. */

static bool read_unreadable(fl_stream *base, reading r, fl_error *err)
{
    uint64_t rows;
    if (!base->skips_bad_rows)
        return true;
    if (!fl_stream_count(base, r.reader->job, &rows, err))
        return false;
    fl_cursor *cursor = fl_cursor_open(base->source, FL_ALL_FIELDS);
    fl_arena arena = {0};
    fl_buf bytes = {0};
    bool ok = true, found = true;
    uint64_t missing = fl_source_state(base->source).rows - rows;
    for (uint64_t number = 0; ok && found && missing > 0; number++, fl_arena_reset(&arena)) {
        fl_row row;
        if (fl_cursor_read(cursor, number, &arena, &row, &found, err)) {
            ok = fl_job_check(r.reader->job, err);
        } else if ((ok = found = err->status == FL_BAD_ROW)) {
            row = (fl_row){fl_null(), .number = number};
            bytes.len = 0;
            r.reader->put(&(fl_left_row){&row, "they cannot be read", err->message, r.input},
                          &bytes);
            ok = take_bytes(&r, fl_buf_view(&bytes), err);
            missing--;
        }
    }
    fl_buf_free(&bytes);
    fl_arena_free(&arena);
    fl_cursor_close(cursor);
    return ok;
}

static bool read_after(fl_stream *link, const fl_stream *upstream, reading r, fl_error *err);

static bool read_mixed(const fl_mixture *mixture, reading r, fl_error *err)
{
    fl_arena arena = {0};
    fl_selection *undrawn = FL_ARENA_ARRAY(&arena, fl_selection, mixture->count);
    for (size_t i = 0; i < mixture->count; i++)
        undrawn[i] = fl_selection_all(mixture->inputs[i].count);
    for (size_t i = 0; i < mixture->draws.count; i++) {
        uint64_t draw = mixture->draws.items[i];
        if (fl_selection_has(&undrawn[fl_draw_input(draw)], fl_draw_position(draw)))
            fl_selection_remove(&undrawn[fl_draw_input(draw)], fl_draw_position(draw));
    }
    bool ok = true;
    r.reason = "--mix did not draw them";
    for (size_t i = 0; i < mixture->count; i++) {
        const fl_mixed_input *input = &mixture->inputs[i];
        r.input = input->name;
        if (i == 0 || input[-1].source != input->source)
            ok = ok && read_after(input->before, NULL, r, err);
        r.input = fl_input_title(input, &arena);
        ok = ok && read_after(input->rows, input->before, r, err) &&
             read_positions(input->rows, &undrawn[i], r, err);
        fl_selection_free(&undrawn[i]);
    }
    fl_arena_free(&arena);
    return ok;
}

static bool has_gather(fl_stream *link)
{
    return fl_stream_before_gathers(link) != link;
}

/* The cache may give an equal stream in place of the one that a stage was applied to. */
static bool read_after(fl_stream *link, const fl_stream *upstream, reading r, fl_error *err)
{
    if (is_same(link, upstream))
        return true;
    if (link->kind == FL_LINK_MIX)
        return read_mixed(&link->mixing->mixture, r, err);
    if (!link->input)
        return link->kind != FL_LINK_SOURCE || read_unreadable(link, r, err);
    if (!link->op && link->kind != FL_LINK_ALIAS) {
        bool replaces =
            upstream && upstream->kind == FL_LINK_REORDER && is_same(link->input, upstream->input);
        return (replaces || read_after(link->input, upstream, r, err)) &&
               read_unchosen(link, replaces ? upstream : NULL, r, err);
    }
    if (has_gather(link))
        return read_after(link->input, upstream, r, err);
    fl_stream *origin = link->input;
    while ((origin->kind == FL_LINK_MAP || origin->kind == FL_LINK_ALIAS) &&
           !is_same(origin, upstream))
        origin = origin->input;
    return read_after(origin, upstream, r, err) && read_mapped(link, origin, r, err);
}

bool fl_read_left_out(fl_stream *stream, fl_stream *upstream, const fl_left_out_reader *reader,
                      fl_error *err)
{
    return read_after(stream, upstream, (reading){.reader = reader}, err);
}
