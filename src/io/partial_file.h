/* A file in which one process leaves its part of a result to others. It is blocks of bytes, each
 * with a checksum, in numbered sections. Numbers are in this machine's byte order. */
#ifndef FL_IO_PARTIAL_FILE_H
#define FL_IO_PARTIAL_FILE_H

#include "base/buf.h"
#include "base/job.h"

typedef struct fl_partial_writer fl_partial_writer;
typedef struct fl_partial_reader fl_partial_reader;

/* NULL on failure. The file appears when it is committed. */
fl_partial_writer *fl_partial_create(const char *path, size_t sections, fl_error *err);
/* Where the next block will be. */
uint64_t fl_partial_offset(const fl_partial_writer *writer);
/* Adds a block. Sections come in ascending order. */
FL_MUST_USE bool fl_partial_add(fl_partial_writer *writer, size_t section, fl_str block,
                                fl_error *err);
FL_MUST_USE bool fl_partial_commit(fl_partial_writer *writer, fl_error *err);
/* Accepts NULL. */
void fl_partial_writer_close(fl_partial_writer *writer);

/* The block lasts for the call. */
typedef bool fl_block_taker(void *context, fl_str block, fl_error *err);

/* NULL on failure. */
fl_partial_reader *fl_partial_open(const char *path, fl_error *err);
/* The block lasts until the next reading. */
FL_MUST_USE bool fl_partial_read(fl_partial_reader *reader, uint64_t offset, fl_str *block,
                                 fl_error *err);
FL_MUST_USE bool fl_partial_read_section(fl_partial_reader *reader, size_t section,
                                         fl_block_taker *take, void *context, fl_job *job,
                                         fl_error *err);
/* Accepts NULL. */
void fl_partial_reader_close(fl_partial_reader *reader);

#endif
