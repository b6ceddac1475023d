/* The Arrow schema in a Parquet file's metadata, which has the types that Parquet lacks: zones,
 * durations, large and fixed sizes, dictionaries and extensions. */
#ifndef FL_FORMATS_PARQUET_ARROW_SCHEMA_H
#define FL_FORMATS_PARQUET_ARROW_SCHEMA_H

#include "value/schema.h"

#define PQ_ARROW_SCHEMA_KEY "ARROW:schema"

/* Adds to `*stored` what the key's value says, as pyarrow does, and sets `*declared` to the
 * features inside it. Does nothing if the value cannot be read. */
void pq_arrow_schema_read(fl_str base64, const fl_schema **stored, const fl_schema **declared,
                          fl_arena *arena);
/* Appends the key's value; or nothing, if Parquet's own types say all. */
void pq_arrow_schema_write(const fl_schema *schema, fl_buf *out);

#endif
