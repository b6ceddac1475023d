#include "base/tables/numbering.h"

#include <stdlib.h>
#include <string.h>

void fl_numbering_grow(fl_numbering *table)
{
    free(table->slots);
    table->slot_count = table->slot_count ? table->slot_count * 2 : 64;
    table->slots = fl_calloc(table->slot_count, sizeof *table->slots);
    size_t mask = table->slot_count - 1;
    for (size_t number = 0; number < table->hashes.count; number++) {
        size_t at = table->hashes.items[number] & mask;
        while (table->slots[at])
            at = (at + 1) & mask;
        table->slots[at] = (uint32_t)number + 1;
    }
}

void fl_numbering_clear(fl_numbering *table)
{
    if (table->hashes.count > 0)
        memset(table->slots, 0, table->slot_count * sizeof *table->slots);
    table->hashes.count = 0;
}

void fl_numbering_free(fl_numbering *table)
{
    free(table->hashes.items);
    free(table->slots);
    *table = (fl_numbering){0};
}
