/* Thrift's compact protocol, which Parquet's metadata is written in. Values are read in place:
 * one is checked whole when it is opened, and nothing is allocated. */
#ifndef FL_FORMATS_PARQUET_THRIFT_H
#define FL_FORMATS_PARQUET_THRIFT_H

#include "base/buf.h"
#include "base/str.h"

typedef enum {
    PQ_ABSENT,
    PQ_TRUE,
    PQ_FALSE,
    PQ_BYTE,
    PQ_I16,
    PQ_I32,
    PQ_I64,
    PQ_REAL,
    PQ_BINARY,
    PQ_LIST,
    PQ_SET,
    PQ_MAP,
    PQ_STRUCT
} pq_wire;

typedef struct {
    pq_wire wire;
    fl_str bytes;
} pq_thrift;

/* The struct at the start of `bytes`; false if it is malformed or goes on past them. */
bool pq_thrift_open(fl_str bytes, pq_thrift *out);
/* Sets `fields[id]` for each id below `count`. What a struct lacks is PQ_ABSENT. */
void pq_fields(pq_thrift parent, pq_thrift *fields, size_t count);
#define PQ_FIELDS(name, parent, count) \
    pq_thrift name[count];             \
    pq_fields(parent, name, count)
/* 0 if it is no integer. */
int64_t pq_int(pq_thrift value);
fl_str pq_text(pq_thrift value);

typedef struct {
    pq_thrift rest;
    size_t count;
} pq_items;

pq_items pq_list(pq_thrift value);
/* PQ_ABSENT past the last. */
pq_thrift pq_next(pq_items *items);

/* Writes a struct. Fields come in ascending order. Zero, with `out` set, has one open. */
typedef struct {
    fl_buf *out;
    int last_ids[8];
    size_t depth;
} pq_builder;

/* For a bool the wire is the value. */
void pq_put(pq_builder *to, int id, pq_wire wire);
void pq_put_int(pq_builder *to, int id, pq_wire wire, int64_t value);
/* These two take the id 0 for an item of a list. */
void pq_put_text(pq_builder *to, int id, fl_str text);
void pq_begin(pq_builder *to, int id);
void pq_end(pq_builder *to);
void pq_put_list(pq_builder *to, int id, pq_wire item, size_t count);

static inline int64_t pq_unzigzag(uint64_t number)
{
    return (int64_t)(number >> 1 ^ (0 - (number & 1)));
}

#endif
