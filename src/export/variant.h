/* Writes every wanted part under one template, in as few passes over the rows as it can. */
#ifndef FL_EXPORT_VARIANT_H
#define FL_EXPORT_VARIANT_H

#include "export/exporter.h"

FL_MUST_USE bool fl_export_variant(fl_exporter *e, const fl_variant *variant, fl_error *err);

#endif
