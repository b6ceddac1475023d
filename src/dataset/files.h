/* The files of one split and the index of their chunks. Files are opened, and chunks found, in
 * order and on demand. Threads share it. */
#ifndef FL_DATASET_FILES_H
#define FL_DATASET_FILES_H

#include <pthread.h>

#include "base/alloc.h"
#include "dataset/conversion.h"
#include "dataset/declared.h"
#include "formats/reader.h"

typedef struct {
    const char *path;
    fl_input *input; /* NULL until the file is reached */
    const fl_reader_type *type;
    void *reader;
    size_t users;
    fl_conversion conversion; /* to the types of the split's first file */
    const char *difference;   /* from those, for a warning; or NULL */
} fl_data_file;

/* NULL if only the rows can tell. */
static inline const fl_schema *fl_file_schema(const fl_data_file *file)
{
    return file->type->schema ? file->type->schema(file->reader) : NULL;
}

typedef struct {
    fl_chunk chunk;
    size_t file;
    uint64_t first_row; /* in the split */
    double fraction;
} fl_file_chunk;

typedef struct {
    fl_data_file *items;
    size_t count;
    const fl_read_options *options;
    fl_declared declared;

    pthread_mutex_t extending; /* held while a file is read; taken before `lock` */
    size_t next_file;
    const fl_data_file *first_named, *last_named; /* of those that name their fields */
    bool has_failed;
    fl_error failure;
    fl_arena arena;

    pthread_mutex_t lock; /* over what follows, and each file's `users` */
    FL_VEC(fl_file_chunk) chunks;
    size_t opened;
    size_t discarded; /* files at the start whose bytes were given up */
    uint64_t rows;
    bool complete;
} fl_files;

/* Opens the first file. Borrows the paths and options. Close it after a failure too. */
FL_MUST_USE bool fl_files_open(fl_files *files, const char *const *paths, size_t count,
                               const fl_read_options *options, const fl_declared *declared,
                               fl_error *err);
void fl_files_close(fl_files *files);
/* How many have been opened so far. */
size_t fl_files_opened(fl_files *files);
/* `out->chunk.rows` is 0 past the last. */
FL_MUST_USE bool fl_files_chunk(fl_files *files, size_t index, fl_file_chunk *out, fl_error *err);
/* The same for the chunk that holds a row. */
FL_MUST_USE bool fl_files_find(fl_files *files, uint64_t row, fl_file_chunk *out, fl_error *err);
/* Promises that no row before chunk `index` is read again. */
void fl_files_discard(fl_files *files, size_t index);
/* Empties the index, after a reader has revised how it cuts its file. */
void fl_files_forget(fl_files *files);
/* The whole index of text files, for which no other thread may be at work. */
void fl_files_save(const fl_files *files, fl_buf *out);
FL_MUST_USE bool fl_files_load(fl_files *files, fl_loader *from, fl_error *err);
/* A file that nobody holds may give up its descriptor, so any number of files can be open. */
void fl_files_hold(fl_files *files, size_t file);
void fl_files_release(fl_files *files, size_t file);

#endif
