/* The categories of Arrow's dictionary types, whose order Parquet keeps in a dictionary page. */
#ifndef FL_FORMATS_PARQUET_CATEGORIES_H
#define FL_FORMATS_PARQUET_CATEGORIES_H

#include "formats/parquet/metadata.h"

/* Gives each such type in the file's schema the categories of the first row group. Damage is left
 * for whoever reads the rows to report. */
void pq_categories_read(pq_file *file);

#endif
