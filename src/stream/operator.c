#include "stream/operator.h"

#include <stdlib.h>

fl_operator *fl_operator_new(const char *name)
{
    fl_operator *op = FL_NEW(fl_operator);
    op->name = name;
    op->key = fl_key_of(fl_cstr(name));
    op->references = 1;
    return op;
}

void fl_operator_own(fl_operator *op, void (*release)(void *thing), void *thing)
{
    FL_ARENA_PUSH(&op->arena, op->owned, (fl_owned){release, thing});
}

fl_operator *fl_operator_ref(fl_operator *op)
{
    op->references++;
    return op;
}

void fl_operator_unref(fl_operator *op)
{
    if (!op || --op->references > 0)
        return;
    for (size_t i = op->owned.count; i-- > 0;)
        op->owned.items[i].release(op->owned.items[i].thing);
    fl_arena_free(&op->arena);
    free(op);
}
