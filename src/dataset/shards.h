/* The files of one split and the index of their chunks. Files are opened, and chunks found, in
 * order and on demand. Threads share it. */
#ifndef FL_DATASET_SHARDS_H
#define FL_DATASET_SHARDS_H

#include <pthread.h>

#include "base/alloc.h"
#include "formats/reader.h"

typedef struct {
    const char *path;
    fl_input *input; /* NULL until the file is reached */
    const fl_reader_type *type;
    void *reader;
    size_t users;
} fl_shard;

typedef struct {
    fl_chunk chunk;
    size_t shard;
    uint64_t first_row; /* in the split */
    double fraction;
} fl_shard_chunk;

typedef struct {
    fl_shard *files;
    size_t count;
    const fl_read_options *options;

    pthread_mutex_t extending; /* held while a file is read; taken before `lock` */
    size_t next_file;
    bool has_failed;
    fl_error failure;

    pthread_mutex_t lock; /* over what follows, and each file's `users` */
    FL_VEC(fl_shard_chunk) chunks;
    size_t opened;
    uint64_t rows;
    bool complete;
} fl_shards;

/* Opens the first file. Borrows the paths and options. Close it after a failure too. */
FL_MUST_USE bool fl_shards_open(fl_shards *shards, const char *const *paths, size_t count,
                                const fl_read_options *options, fl_error *err);
void fl_shards_close(fl_shards *shards);
/* `out->chunk.rows` is 0 past the last. */
FL_MUST_USE bool fl_shards_chunk(fl_shards *shards, size_t index, fl_shard_chunk *out,
                                 fl_error *err);
/* The same for the chunk that holds a row. */
FL_MUST_USE bool fl_shards_find(fl_shards *shards, uint64_t row, fl_shard_chunk *out,
                                fl_error *err);
/* Empties the index, after a reader has revised how it cuts its file. */
void fl_shards_forget(fl_shards *shards);
/* The whole index of text files, for which no other thread may be at work. */
void fl_shards_pack(const fl_shards *shards, fl_buf *out);
FL_MUST_USE bool fl_shards_unpack(fl_shards *shards, fl_unpacker *from, fl_error *err);
/* A file that nobody holds may give up its descriptor, so any number of files can be open. */
void fl_shards_hold(fl_shards *shards, size_t file);
void fl_shards_release(fl_shards *shards, size_t file);

#endif
