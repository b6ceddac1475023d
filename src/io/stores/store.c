#include "io/stores/store.h"

#include "io/remote/remote.h"
#include "io/stores/local.h"

const fl_store_type *fl_store_for(const char *path)
{
    return fl_is_url(path) ? &fl_remote_store : &fl_local_store;
}
