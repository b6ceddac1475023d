#include "inspect/chats/tally.h"

#include <stdlib.h>

#include "base/utf8.h"

/* A reason may quote the row, so these keep memory flat. */
#define MOST_LINES 64
#define MOST_NAMES 32
#define LONGEST_NAME 60

#define OTHER_REASONS "they have other remarks, too many to list"

static fl_tally_line *find_line(fl_tally *tally, fl_topic topic, const char *reason)
{
    for (size_t i = 0; i < tally->lines.count; i++) {
        fl_tally_line *line = &tally->lines.items[i];
        if (line->topic == topic && (!reason || strcmp(line->reason, reason) == 0))
            return line;
    }
    return NULL;
}

static fl_tally_line *line_for(fl_tally *tally, fl_topic topic, const char *reason)
{
    fl_tally_line *line = find_line(tally, topic, reason);
    if (!line && reason && tally->lines.count >= MOST_LINES)
        line = find_line(tally, topic, reason = OTHER_REASONS);
    if (line)
        return line;
    FL_PUSH(tally->lines,
            (fl_tally_line){
                topic, .reason = reason ? fl_arena_str(&tally->arena, fl_cstr(reason)).ptr : NULL});
    return &tally->lines.items[tally->lines.count - 1];
}

static void add_position(fl_tally_line *line, uint64_t position)
{
    line->count += !fl_tally_line_has(line, position);
    while (line->bits.count <= position / 64)
        FL_PUSH(line->bits, 0);
    line->bits.items[position / 64] |= (uint64_t)1 << position % 64;
}

fl_tally_line *fl_tally_row(fl_tally *tally, fl_topic topic, const char *reason)
{
    fl_tally_line *line = line_for(tally, topic, reason);
    add_position(line, tally->rows);
    return line;
}

void fl_tally_name(fl_tally *tally, size_t list, fl_str name, uint64_t count)
{
    fl_name_counts *counts = &tally->names[list];
    if (name.len > LONGEST_NAME)
        name.len = fl_utf8_offset(name, LONGEST_NAME);
    counts->total += count;
    for (size_t i = 0; i < counts->names.count; i++) {
        if (fl_str_eq(counts->names.items[i].name, name)) {
            counts->names.items[i].count += count;
            return;
        }
    }
    if (counts->names.count == MOST_NAMES)
        counts->others += count;
    else
        FL_ARENA_PUSH(&tally->arena, counts->names,
                      (fl_counted_name){fl_arena_str(&tally->arena, name), count});
}

static void merge_line(fl_tally *tally, const fl_tally_line *from)
{
    fl_tally_line *line = line_for(tally, from->topic, from->reason);
    if (line->count == 0 && from->example)
        line->example = fl_arena_str(&tally->arena, fl_cstr(from->example)).ptr;
    line->tokens += from->tokens;
    for (size_t word = 0; word < from->bits.count; word++)
        for (uint64_t bits = from->bits.items[word]; bits; bits &= bits - 1)
            add_position(line, tally->rows + word * 64 + (uint64_t)__builtin_ctzll(bits));
}

void fl_tally_merge(fl_tally *tally, fl_tally *later)
{
    for (size_t i = 0; i < later->lines.count; i++)
        merge_line(tally, &later->lines.items[i]);
    for (size_t list = 0; list < FL_NAME_LISTS; list++) {
        const fl_name_counts *from = &later->names[list];
        for (size_t i = 0; i < from->names.count; i++)
            fl_tally_name(tally, list, from->names.items[i].name, from->names.items[i].count);
        tally->names[list].total += from->others;
        tally->names[list].others += from->others;
    }
    fl_lengths_merge(&tally->lengths, &later->lengths);
    fl_lengths_merge(&tally->trained, &later->trained);
    tally->rows += later->rows;
    tally->kept += later->kept;
    tally->needs_objects |= later->needs_objects;
    tally->tokens += later->tokens;
    tally->lost += later->lost;
    tally->lost_trained += later->lost_trained;
    fl_tally_free(later);
}

void fl_tally_free(fl_tally *tally)
{
    for (size_t i = 0; i < tally->lines.count; i++)
        free(tally->lines.items[i].bits.items);
    free(tally->lines.items);
    free(tally->lengths.counts.items);
    free(tally->trained.counts.items);
    free(tally->packed.items);
    fl_arena_free(&tally->arena);
    *tally = (fl_tally){0};
}
