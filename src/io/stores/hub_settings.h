/* What the environment says of the hub, as huggingface_hub reads it. */
#ifndef FL_IO_STORES_HUB_SETTINGS_H
#define FL_IO_STORES_HUB_SETTINGS_H

#include "base/arena.h"

typedef struct {
    const char *endpoint; /* without a final slash */
    const char *cache;
    const char *token;                   /* or NULL */
    const char *offline_by;              /* the variable that forbids requests, or NULL */
    const char *datasets_offline_by;     /* the same for datasets */
    long head_silence, download_silence; /* seconds */
    bool makes_links;
} fl_hub_settings;

/* Its texts live in `arena` or in the environment. */
fl_hub_settings fl_hub_settings_read(fl_arena *arena);
/* That setting alone, which reads no file. */
const char *fl_hub_endpoint(fl_arena *arena);
/* The value of a variable, unless it is empty. */
const char *fl_variable(const char *name, const char *fallback);
/* Replaces a leading ~, $NAME and ${NAME}, as Python does. An unset name stays as it is. */
const char *fl_expand_path(const char *path, fl_arena *arena);
/* The trimmed text of a small file, or NULL if it has none. */
const char *fl_hub_read_line(const char *path, fl_arena *arena);

#endif
