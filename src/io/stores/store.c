#include "io/stores/store.h"

#include "io/stores/local.h"

const fl_store_type *fl_store_for(const char *path)
{
    (void)path;
    return &fl_local_store;
}
