/* The features that a card declares for JSON and CSV files, whose values `datasets` first reads
 * untyped and then casts. These serve as writers' `declare` and `configure`. */
#ifndef FL_FORMATS_COLUMNAR_TEXT_FEATURES_H
#define FL_FORMATS_COLUMNAR_TEXT_FEATURES_H

#include "formats/writer.h"

const fl_schema *fl_json_lines_declare(const fl_write_options *options, const fl_schema *seen,
                                       fl_arena *arena);
const fl_schema *fl_json_array_declare(const fl_write_options *options, const fl_schema *seen,
                                       fl_arena *arena);

const fl_schema *fl_cells_declare(const fl_write_options *options, fl_arena *arena);
void fl_cells_configure(const fl_schema *declared, fl_buf *out);

#endif
