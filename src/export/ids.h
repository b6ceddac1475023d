/* What a format of token ids alone asks of an export. */
#ifndef FL_EXPORT_IDS_H
#define FL_EXPORT_IDS_H

#include "export/exporter.h"

/* The recipe, whose tokenizer makes no more than the file holds. A new reference. */
FL_RETURNS_NONNULL fl_recipe *fl_recipe_for_writer(const fl_exporter *e, const fl_recipe *recipe);
/* The bytes of an id, by --id-bits or else the vocabulary. */
FL_MUST_USE bool fl_find_id_width(const fl_exporter *e, size_t *width, fl_error *err);

/* Warns if a file without an index will have no token to end its rows. */
void fl_warn_of_unended_ids(const fl_exporter *e);
/* Warns of each written token file that an index of an earlier export lies beside. */
void fl_warn_of_stale_indexes(const fl_exporter *e);

#endif
