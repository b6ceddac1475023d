/* Where a source's bytes and folders come from. The rest of the program reaches a store through
 * fl_input and io/file.h. Any thread may call it, and no error names the path. */
#ifndef FL_IO_STORES_STORE_H
#define FL_IO_STORES_STORE_H

#include "base/alloc.h"
#include "io/stamp.h"

typedef struct {
    const char *name;
    bool is_file, is_folder; /* of what a link leads to; a broken link counts as a file */
    bool is_link;
} fl_store_entry;

typedef struct {
    uint64_t start, end;
} fl_byte_range;

typedef FL_VEC(fl_byte_range) fl_byte_ranges;

/* The entry lasts for the call. */
typedef void fl_entry_visitor(void *context, const fl_store_entry *entry);

/* The errors of `stat`, `list` and `open` give the bare cause, as in "Permission denied". */
typedef struct {
    bool (*stat)(const char *path, fl_stamp *out, fl_error *err);
    /* Visits what a folder holds, in any order. */
    bool (*list)(const char *path, fl_entry_visitor *visit, void *context, fl_error *err);
    /* NULL on failure. The stamp is that of what was opened, which may be a folder. */
    void *(*open)(const char *path, fl_stamp *out, fl_error *err);
    /* Gives at least one byte, or none at the end; but fails if a file ends because it has
     * changed. What is not a file is read in order, by one thread, and ignores `offset`. */
    bool (*read)(void *file, uint64_t offset, void *bytes, size_t len, size_t *got, fl_error *err);
    void (*close)(void *file);
    /* Optional. Starts to fetch bytes that will soon be read. It sorts the ranges, and joins
     * neighbours. */
    void (*expect)(void *file, fl_byte_range *ranges, size_t count);
} fl_store_type;

FL_RETURNS_NONNULL const fl_store_type *fl_store_for(const char *path);

#endif
