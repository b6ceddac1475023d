/* Between the types that a Parquet or Arrow file stores and those of its rows. */
#ifndef FL_FORMATS_COLUMNAR_FILE_TYPES_H
#define FL_FORMATS_COLUMNAR_FILE_TYPES_H

#include "formats/writer.h"

/* Arrow's extensions that stand for a feature. */
#define FL_JSON_EXTENSION "arrow.json"
#define FL_UUID_EXTENSION "arrow.uuid"
#define FL_ARRAY_EXTENSION "datasets.features.features.%sExtensionType"

/* `datasets` parses Json with pandas' inexact parser. */
#define FL_JSON_FLOATS_DIFFER \
    "load_dataset will give floats within Json inexactly, as 0.30000000000000004 for 0.3"

/* The schema of a file's rows. Extensions become the features that they stand for, and a column
 * gains its feature in `declared` (which may be NULL) if that is stored as the column is. */
const fl_schema *fl_file_features(const fl_schema *stored, const fl_schema *declared,
                                  fl_arena *arena);
/* Parses the text at each Json place of a value that has just been made in `arena`. */
FL_MUST_USE bool fl_parse_json_within(const fl_type *type, fl_value *value, fl_arena *arena,
                                      fl_error *err);

/* For both writers' `check_schema`, `conclude` and `declare`. */
FL_MUST_USE bool fl_columnar_check_schema(const fl_write_options *options, fl_error *err);
void fl_columnar_conclude(const fl_write_options *options);
const fl_schema *fl_columnar_declare(const fl_write_options *options, const fl_schema *seen,
                                     fl_arena *arena);

#endif
