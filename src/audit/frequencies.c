#include "audit/frequencies.h"

#include <math.h>
#include <stdlib.h>

#include "base/tables/hash.h"
#include "base/utf8.h"

/* The estimate's standard error is 1.04 / sqrt(REGISTERS), or 1.6%. */
enum { REGISTER_BITS = 12, REGISTERS = 1 << REGISTER_BITS };

/* How many sightings before its turn a slot is fetched. */
enum { AHEAD = 24 };

static inline void sketch(uint8_t *registers, uint64_t hash)
{
    uint8_t rank = (uint8_t)(__builtin_clzll(hash << REGISTER_BITS | REGISTERS / 2) + 1),
            *slot = &registers[hash >> (64 - REGISTER_BITS)];
    *slot = FL_MAX(*slot, rank);
}

/* The slot that holds `hash`, or the free one where it belongs. */
static inline fl_counter *slot_for(const fl_frequencies *table, uint64_t hash)
{
    size_t mask = table->slot_count - 1, at = hash & mask;
    while (FL_UNLIKELY(table->slots[at].hash != hash) && table->slots[at].count)
        at = (at + 1) & mask;
    return &table->slots[at];
}

/* A small table is kept sparse, since a second probe is a mispredicted branch. */
static void make_room(fl_frequencies *table, size_t limit)
{
    size_t count = table->values.count + 1, old_count = table->slot_count;
    if (old_count >= FL_MAX(count * 3 / 2 + 1, FL_MIN(count * 8, limit)))
        return;
    fl_counter *old = table->slots;
    table->slots = fl_calloc(table->slot_count = FL_MAX(2 * old_count, 16), sizeof *old);
    for (size_t i = 0; old && i < old_count; i++)
        if (old[i].count)
            *slot_for(table, old[i].hash) = old[i];
    free(old);
}

enum { SLOTS_PER_WORD = 8 };

static inline uint64_t *sieve_word(const fl_frequencies *table, uint64_t hash)
{
    return &table->sieve[(hash & (table->slot_count - 1)) / SLOTS_PER_WORD];
}

static inline uint64_t sieve_bits(uint64_t hash)
{
    return 1ULL << (hash >> 32 & 63) | 1ULL << (hash >> 38 & 63) | 1ULL << (hash >> 44 & 63);
}

static void start_estimating(fl_frequencies *table)
{
    table->registers = fl_calloc(REGISTERS, 1);
    table->sieve = fl_calloc(table->slot_count / SLOTS_PER_WORD, sizeof *table->sieve);
    for (size_t i = 0; i < table->values.count; i++) {
        uint64_t hash = table->values.items[i].hash;
        sketch(table->registers, hash);
        *sieve_word(table, hash) |= sieve_bits(hash);
    }
}

static void keep(fl_frequencies *table, fl_sighting seen, size_t limit)
{
    if (seen.value.len > 0)
        seen.value.text =
            fl_arena_copy(&table->arena, seen.value.text, FL_MIN(seen.value.len, FL_KEPT_TEXT));
    *slot_for(table, seen.hash) = (fl_counter){seen.hash, 1};
    FL_PUSH(table->values, seen);
    make_room(table, limit);
}

/* Counts for as long as the values are in the table, and returns how many were. */
static size_t count_known(fl_frequencies table, const fl_sighting *seen, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        __builtin_prefetch(
            &table.slots[seen[FL_MIN(i + AHEAD, count - 1)].hash & (table.slot_count - 1)]);
        fl_counter *slot = slot_for(&table, seen[i].hash);
        if (FL_UNLIKELY(!slot->count))
            return i;
        slot->count++;
    }
    return count;
}

static void count_roughly(fl_frequencies table, const fl_sighting *seen, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        uint64_t hash = seen[i].hash;
        __builtin_prefetch(sieve_word(&table, seen[FL_MIN(i + AHEAD, count - 1)].hash));
        sketch(table.registers, hash);
        if (!(sieve_bits(hash) & ~*sieve_word(&table, hash))) {
            fl_counter *slot = slot_for(&table, hash);
            slot->count += slot->count > 0;
        }
    }
}

void fl_frequencies_add(fl_frequencies *table, const fl_sighting *seen, size_t count, size_t limit)
{
    size_t at = 0;
    if (!table->slots)
        make_room(table, limit);
    while (!table->registers && (at += count_known(*table, seen + at, count - at)) < count) {
        if (table->values.count < limit)
            keep(table, seen[at++], limit);
        else
            start_estimating(table);
    }
    if (table->registers)
        count_roughly(*table, seen + at, count - at);
}

fl_frequency fl_frequencies_at(const fl_frequencies *table, size_t index)
{
    const fl_sighting *kept = &table->values.items[index];
    fl_frequency frequency = {kept->value, slot_for(table, kept->hash)->count,
                              kept->value.len > FL_KEPT_TEXT};
    if (frequency.is_cut)
        frequency.value.len =
            kept->value.kind == FL_TEXT
                ? (uint32_t)fl_utf8_valid_prefix((fl_str){kept->value.text, FL_KEPT_TEXT})
                : FL_KEPT_TEXT;
    return frequency;
}

uint64_t fl_frequencies_distinct(const fl_frequencies *table)
{
    if (!table->registers)
        return table->values.count;
    double sum = 0, empty = 0;
    for (size_t i = 0; i < REGISTERS; i++) {
        sum += 1 / (double)((int64_t)1 << table->registers[i]);
        empty += table->registers[i] == 0;
    }
    double estimate = 0.7213 / (1 + 1.079 / REGISTERS) * REGISTERS * REGISTERS / sum;
    if (estimate <= 2.5 * REGISTERS && empty > 0)
        estimate = REGISTERS * log(REGISTERS / empty);
    return FL_MAX((uint64_t)estimate, table->values.count + 1);
}

size_t fl_frequencies_top(const fl_frequencies *table, fl_frequency *out, size_t most)
{
    size_t count = 0;
    for (size_t i = 0; i < table->values.count; i++) {
        uint64_t ahead = table->values.items[FL_MIN(i + AHEAD, table->values.count - 1)].hash;
        __builtin_prefetch(&table->slots[ahead & (table->slot_count - 1)]);
        if (count == most && most > 0 &&
            slot_for(table, table->values.items[i].hash)->count <= out[most - 1].count)
            continue;
        fl_frequency next = fl_frequencies_at(table, i);
        size_t at = count;
        for (; at > 0 && out[at - 1].count < next.count; at--)
            if (at < most)
                out[at] = out[at - 1];
        if (at < most)
            out[at] = next;
        count += count < most;
    }
    return count;
}

void fl_frequencies_free(fl_frequencies *table)
{
    free(table->slots);
    free(table->sieve);
    free(table->values.items);
    free(table->registers);
    fl_arena_free(&table->arena);
}
