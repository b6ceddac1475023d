#include "stream/row_counts.h"

#include <stdlib.h>

#include "base/number.h"

#define MOST_PROBLEMS 100

static fl_row_count *line_for(fl_row_counts *counts, fl_outcome outcome, const char *reason)
{
    for (size_t i = 0; i < counts->lines.count; i++)
        if (counts->lines.items[i].outcome == outcome &&
            strcmp(counts->lines.items[i].reason, reason) == 0)
            return &counts->lines.items[i];
    FL_ARENA_PUSH(&counts->arena, counts->lines,
                  (fl_row_count){.outcome = outcome,
                                 .reason = fl_arena_str(&counts->arena, fl_cstr(reason)).ptr});
    return &counts->lines.items[counts->lines.count - 1];
}

static void add_example(fl_row_count *line, uint64_t row)
{
    size_t at = line->example_count;
    while (at > 0 && line->examples[at - 1] > row)
        at--;
    if (at == FL_EXAMPLE_ROWS || (at > 0 && line->examples[at - 1] == row))
        return;
    line->example_count = FL_MIN(line->example_count + 1, FL_EXAMPLE_ROWS);
    memmove(line->examples + at + 1, line->examples + at,
            (line->example_count - at - 1) * sizeof *line->examples);
    line->examples[at] = row;
}

void fl_count_row(fl_row_counts *counts, fl_outcome outcome, const char *reason,
                  uint64_t source_row)
{
    fl_count_lost(counts, outcome, reason, source_row, 0);
}

void fl_count_lost(fl_row_counts *counts, fl_outcome outcome, const char *reason,
                   uint64_t source_row, uint64_t tokens)
{
    fl_row_count *line = line_for(counts, outcome, reason);
    line->count++;
    line->tokens += tokens;
    add_example(line, source_row);
}

void fl_count_line(fl_row_counts *counts, const fl_row_count *line)
{
    fl_row_count *to = line_for(counts, line->outcome, line->reason);
    to->count += line->count;
    to->tokens += line->tokens;
    for (size_t i = 0; i < line->example_count; i++)
        add_example(to, line->examples[i]);
}

void fl_count_rows(fl_row_counts *counts, fl_outcome outcome, const char *reason, uint64_t count)
{
    if (count > 0)
        line_for(counts, outcome, reason)->count += count;
}

/* A message starts with its file and line, so strverscmp gives the order of the source. */
void fl_count_problem(fl_row_counts *counts, const char *message)
{
    size_t at = counts->problems.count;
    while (at > 0 && strverscmp(counts->problems.items[at - 1], message) > 0)
        at--;
    if (at == MOST_PROBLEMS)
        return;
    if (counts->problems.count == MOST_PROBLEMS)
        free(counts->problems.items[MOST_PROBLEMS - 1]);
    else
        FL_ARENA_PUSH(&counts->arena, counts->problems, NULL);
    char **messages = counts->problems.items;
    memmove(messages + at + 1, messages + at, (counts->problems.count - at - 1) * sizeof *messages);
    messages[at] = fl_strdup(message);
}

static void forget_problems(fl_row_counts *counts)
{
    while (counts->problems.count > 0)
        free(counts->problems.items[--counts->problems.count]);
}

bool fl_row_counts_forget_named(fl_row_counts *counts)
{
    size_t before = counts->lines.count;
    counts->lines.count = 0;
    for (size_t i = 0; i < before; i++)
        if (counts->lines.items[i].example_count == 0)
            counts->lines.items[counts->lines.count++] = counts->lines.items[i];
    forget_problems(counts);
    return counts->lines.count < before;
}

uint64_t fl_row_counts_left_out(const fl_row_counts *counts)
{
    uint64_t count = 0;
    for (size_t i = 0; i < counts->lines.count; i++)
        count += counts->lines.items[i].outcome == FL_LEFT_OUT ? counts->lines.items[i].count : 0;
    return count;
}

void fl_row_count_describe(const fl_row_count *line, fl_buf *out)
{
    enum { SHOWN = 5 };
    fl_buf_printf(out, "%s%s row%s: %s", line->outcome == FL_LEFT_OUT ? "left out " : "",
                  fl_grouped(line->count).text, fl_plural(line->count), line->reason);
    for (size_t i = 0; i < FL_MIN(line->example_count, SHOWN); i++)
        fl_buf_printf(out, "%s%" PRIu64,
                      i                         ? ", "
                      : line->example_count > 1 ? " (rows "
                                                : " (row ",
                      line->examples[i]);
    if (line->example_count > 0)
        fl_buf_text(out, line->example_count > SHOWN ? ", ...)" : ")");
    if (line->tokens > 0)
        fl_buf_printf(out, "; %s %s lost", fl_grouped(line->tokens).text,
                      line->tokens == 1 ? "token is" : "tokens are");
}

void fl_row_counts_merge(fl_row_counts *counts, const fl_row_counts *later)
{
    for (size_t i = 0; i < later->lines.count; i++)
        fl_count_line(counts, &later->lines.items[i]);
    for (size_t i = 0; i < later->problems.count; i++)
        fl_count_problem(counts, later->problems.items[i]);
}

void fl_row_counts_clear(fl_row_counts *counts)
{
    forget_problems(counts);
    fl_arena_reset(&counts->arena);
    *counts = (fl_row_counts){.arena = counts->arena};
}

void fl_row_counts_free(fl_row_counts *counts)
{
    forget_problems(counts);
    fl_arena_free(&counts->arena);
    *counts = (fl_row_counts){0};
}

void fl_row_counts_save(const fl_row_counts *counts, fl_buf *out)
{
    fl_buf_varint(out, counts->lines.count);
    for (const fl_row_count *line = counts->lines.items;
         line < counts->lines.items + counts->lines.count; line++) {
        fl_buf_varint(out, line->outcome);
        fl_save_text(out, fl_cstr(line->reason));
        fl_buf_varint(out, line->count);
        fl_buf_varint(out, line->tokens);
        fl_buf_varint(out, line->example_count);
        for (size_t i = 0; i < line->example_count; i++)
            fl_buf_varint(out, line->examples[i]);
    }
    fl_buf_varint(out, counts->problems.count);
    for (size_t i = 0; i < counts->problems.count; i++)
        fl_save_text(out, fl_cstr(counts->problems.items[i]));
}

void fl_row_counts_load(fl_loader *from, fl_row_counts *out)
{
    fl_row_counts_clear(out);
    for (size_t lines = fl_load_count(from); lines > 0 && !from->failed; lines--) {
        fl_row_count line = {.outcome = (fl_outcome)fl_load_number(from, FL_NOTED)};
        line.reason = fl_arena_str(&out->arena, fl_load_text(from)).ptr;
        line.count = fl_load_number(from, UINT64_MAX);
        line.tokens = fl_load_number(from, UINT64_MAX);
        for (size_t left = fl_load_number(from, FL_EXAMPLE_ROWS); left > 0; left--)
            add_example(&line, fl_load_number(from, UINT64_MAX));
        FL_ARENA_PUSH(&out->arena, out->lines, line);
    }
    for (size_t left = fl_load_count(from); left > 0; left--)
        fl_count_problem(out, fl_arena_str(&out->arena, fl_load_text(from)).ptr);
}
