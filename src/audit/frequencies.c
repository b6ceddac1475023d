/* The estimate's standard error is 1.04 / sqrt(REGISTERS), or 1.6%. */
#include "audit/frequencies.h"

#include <math.h>
#include <stdlib.h>

#include "base/hash.h"
#include "base/utf8.h"

enum { REGISTER_BITS = 12, REGISTERS = 1 << REGISTER_BITS };

uint64_t fl_scalar_hash(const fl_value *value)
{
    if (value->kind == FL_TEXT || value->kind == FL_BYTES || value->kind == FL_BIGINT)
        return fl_hash_bytes(value->text, value->len, value->kind);
    if (value->kind == FL_DOUBLE && fabs(value->real) < 9e18 &&
        value->real == (double)(int64_t)value->real)
        return fl_hash_mix((uint64_t)(int64_t)value->real + FL_INT * FL_GOLDEN_GAMMA);
    return fl_hash_mix((value->kind == FL_BOOL ? value->boolean : value->natural) +
                       value->kind * FL_GOLDEN_GAMMA);
}

static void sketch(uint8_t *registers, uint64_t hash)
{
    uint8_t rank = (uint8_t)(__builtin_clzll(hash << REGISTER_BITS | REGISTERS / 2) + 1),
            *slot = &registers[hash >> (64 - REGISTER_BITS)];
    *slot = FL_MAX(*slot, rank);
}

void fl_frequencies_add(fl_frequencies *table, uint64_t hash, const fl_value *value, size_t limit)
{
    size_t at = table->values.count < limit ? fl_numbering_add(&table->hashes, hash)
                                            : fl_numbering_find(&table->hashes, hash);
    if (at == FL_NONE) {
        if (!table->registers) {
            table->registers = fl_calloc(REGISTERS, 1);
            for (size_t i = 0; i < table->values.count; i++)
                sketch(table->registers, table->hashes.hashes.items[i]);
        }
        sketch(table->registers, hash);
        return;
    }
    if (at == table->values.count) {
        fl_value kept = *value;
        bool is_cut = kept.len > FL_KEPT_TEXT;
        if (is_cut)
            kept.len = kept.kind == FL_TEXT
                           ? (uint32_t)fl_utf8_valid_prefix((fl_str){kept.text, FL_KEPT_TEXT})
                           : FL_KEPT_TEXT;
        FL_PUSH(table->values, (fl_frequency){fl_value_copy(&kept, &table->arena), 0, is_cut});
    }
    table->values.items[at].count++;
}

uint64_t fl_frequencies_distinct(const fl_frequencies *table)
{
    if (!table->registers)
        return table->values.count;
    double sum = 0, empty = 0;
    for (size_t i = 0; i < REGISTERS; i++) {
        sum += ldexp(1, -table->registers[i]);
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
    for (const fl_frequency *next = table->values.items;
         next < table->values.items + table->values.count; next++) {
        size_t at = count;
        for (; at > 0 && out[at - 1].count < next->count; at--)
            if (at < most)
                out[at] = out[at - 1];
        if (at < most)
            out[at] = *next;
        count += count < most;
    }
    return count;
}

void fl_frequencies_free(fl_frequencies *table)
{
    fl_numbering_free(&table->hashes);
    free(table->values.items);
    free(table->registers);
    fl_arena_free(&table->arena);
}
