/* Prints the cells of a CSV record as the JSON object that its values would give. */
#ifndef FL_FORMATS_CSV_TO_JSON_H
#define FL_FORMATS_CSV_TO_JSON_H

#include "formats/csv/written.h"

/* Zero is ready for use. */
typedef struct {
    const fl_schema *schema; /* that the keys were printed for */
    FL_VEC(fl_str) keys;     /* each with the comma before it and the colon after, and padded */
    fl_arena arena, scratch;
} fl_cells_printer;

void fl_cells_to_json(fl_cells_printer *printer, const fl_cells *cells, fl_buf *out);
void fl_cells_printer_free(fl_cells_printer *printer);

#endif
