#include "stream/row_counts.h"

#include <stdlib.h>

#include "base/number.h"

#define MOST_PROBLEMS 100

static fl_tally_line *line_for(fl_tally *tally, fl_fate fate, const char *reason)
{
    for (size_t i = 0; i < tally->lines.count; i++)
        if (tally->lines.items[i].fate == fate && strcmp(tally->lines.items[i].reason, reason) == 0)
            return &tally->lines.items[i];
    FL_ARENA_PUSH(
        &tally->arena, tally->lines,
        (fl_tally_line){.fate = fate, .reason = fl_arena_str(&tally->arena, fl_cstr(reason)).ptr});
    return &tally->lines.items[tally->lines.count - 1];
}

static void add_example(fl_tally_line *line, uint64_t row)
{
    size_t at = line->example_count;
    while (at > 0 && line->examples[at - 1] > row)
        at--;
    if (at == FL_TALLY_EXAMPLES || (at > 0 && line->examples[at - 1] == row))
        return;
    line->example_count = FL_MIN(line->example_count + 1, FL_TALLY_EXAMPLES);
    memmove(line->examples + at + 1, line->examples + at,
            (line->example_count - at - 1) * sizeof *line->examples);
    line->examples[at] = row;
}

void fl_tally_row(fl_tally *tally, fl_fate fate, const char *reason, uint64_t source_row)
{
    fl_tally_line *line = line_for(tally, fate, reason);
    line->count++;
    add_example(line, source_row);
}

void fl_tally_rows(fl_tally *tally, fl_fate fate, const char *reason, uint64_t count)
{
    if (count > 0)
        line_for(tally, fate, reason)->count += count;
}

/* A message starts with its file and line, so strverscmp gives the order of the source. */
void fl_tally_problem(fl_tally *tally, const char *message)
{
    size_t at = tally->problems.count;
    while (at > 0 && strverscmp(tally->problems.items[at - 1], message) > 0)
        at--;
    if (at == MOST_PROBLEMS)
        return;
    if (tally->problems.count == MOST_PROBLEMS)
        free(tally->problems.items[MOST_PROBLEMS - 1]);
    else
        FL_ARENA_PUSH(&tally->arena, tally->problems, NULL);
    char **messages = tally->problems.items;
    memmove(messages + at + 1, messages + at, (tally->problems.count - at - 1) * sizeof *messages);
    messages[at] = fl_strdup(message);
}

static void forget_problems(fl_tally *tally)
{
    while (tally->problems.count > 0)
        free(tally->problems.items[--tally->problems.count]);
}

bool fl_tally_forget_named_rows(fl_tally *tally)
{
    size_t before = tally->lines.count;
    tally->lines.count = 0;
    for (size_t i = 0; i < before; i++)
        if (tally->lines.items[i].example_count == 0)
            tally->lines.items[tally->lines.count++] = tally->lines.items[i];
    forget_problems(tally);
    return tally->lines.count < before;
}

uint64_t fl_tally_left_out(const fl_tally *tally)
{
    uint64_t count = 0;
    for (size_t i = 0; i < tally->lines.count; i++)
        count += tally->lines.items[i].fate == FL_LEFT_OUT ? tally->lines.items[i].count : 0;
    return count;
}

void fl_tally_describe(const fl_tally_line *line, fl_buf *out)
{
    enum { SHOWN = 5 };
    fl_buf_printf(out, "%s%s row%s: %s", line->fate == FL_LEFT_OUT ? "left out " : "",
                  fl_grouped(line->count).text, fl_plural(line->count), line->reason);
    for (size_t i = 0; i < FL_MIN(line->example_count, SHOWN); i++)
        fl_buf_printf(out, "%s%" PRIu64,
                      i                         ? ", "
                      : line->example_count > 1 ? " (rows "
                                                : " (row ",
                      line->examples[i]);
    if (line->example_count > 0)
        fl_buf_text(out, line->example_count > SHOWN ? ", ...)" : ")");
}

void fl_tally_merge(fl_tally *tally, const fl_tally *later)
{
    for (size_t i = 0; i < later->lines.count; i++) {
        const fl_tally_line *from = &later->lines.items[i];
        fl_tally_line *to = line_for(tally, from->fate, from->reason);
        to->count += from->count;
        for (size_t k = 0; k < from->example_count; k++)
            add_example(to, from->examples[k]);
    }
    for (size_t i = 0; i < later->problems.count; i++)
        fl_tally_problem(tally, later->problems.items[i]);
}

void fl_tally_clear(fl_tally *tally)
{
    forget_problems(tally);
    fl_arena_reset(&tally->arena);
    *tally = (fl_tally){.arena = tally->arena};
}

void fl_tally_free(fl_tally *tally)
{
    forget_problems(tally);
    fl_arena_free(&tally->arena);
    *tally = (fl_tally){0};
}

void fl_tally_pack(const fl_tally *tally, fl_buf *out)
{
    fl_buf_varint(out, tally->lines.count);
    for (const fl_tally_line *line = tally->lines.items;
         line < tally->lines.items + tally->lines.count; line++) {
        fl_buf_varint(out, line->fate);
        fl_pack_text(out, fl_cstr(line->reason));
        fl_buf_varint(out, line->count);
        fl_buf_varint(out, line->example_count);
        for (size_t i = 0; i < line->example_count; i++)
            fl_buf_varint(out, line->examples[i]);
    }
    fl_buf_varint(out, tally->problems.count);
    for (size_t i = 0; i < tally->problems.count; i++)
        fl_pack_text(out, fl_cstr(tally->problems.items[i]));
}

void fl_tally_unpack(fl_unpacker *from, fl_tally *out)
{
    fl_tally_clear(out);
    for (size_t lines = fl_unpack_count(from); lines > 0 && !from->failed; lines--) {
        fl_tally_line line = {.fate = (fl_fate)fl_unpack_number(from, FL_NOTED)};
        line.reason = fl_arena_str(&out->arena, fl_unpack_text(from)).ptr;
        line.count = fl_unpack_number(from, UINT64_MAX);
        for (size_t left = fl_unpack_number(from, FL_TALLY_EXAMPLES); left > 0; left--)
            add_example(&line, fl_unpack_number(from, UINT64_MAX));
        FL_ARENA_PUSH(&out->arena, out->lines, line);
    }
    for (size_t left = fl_unpack_count(from); left > 0; left--)
        fl_tally_problem(out, fl_arena_str(&out->arena, fl_unpack_text(from)).ptr);
}
