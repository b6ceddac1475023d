/* One XML part of a workbook, streamed through expat. Names come without their prefixes, since
 * programs differ in those and in the namespaces behind them. */
#ifndef FL_FORMATS_XLSX_XML_H
#define FL_FORMATS_XLSX_XML_H

#include "base/buf.h"
#include "io/zip.h"

#define FL_XML_LIMIT ((uint64_t)2 << 30) /* on a part's unpacked bytes */

typedef struct fl_xml fl_xml;

typedef struct {
    void (*start)(fl_xml *xml, void *context, fl_str name, const char **attributes);
    void (*end)(fl_xml *xml, void *context, fl_str name); /* optional */
    void *context;
} fl_xml_handlers;

/* Borrows the archive. NULL on failure. */
fl_xml *fl_xml_open(fl_zip *zip, size_t member, fl_xml_handlers handlers, fl_error *err);
/* Parses the next piece. */
FL_MUST_USE bool fl_xml_step(fl_xml *xml, bool *has_ended, fl_error *err);
/* How much has been parsed, from 0 to 1. */
double fl_xml_fraction(const fl_xml *xml);
/* Accepts NULL. */
void fl_xml_close(fl_xml *xml);
/* Parses a whole part. */
FL_MUST_USE bool fl_xml_parse(fl_zip *zip, size_t member, fl_xml_handlers handlers, fl_error *err);

/* The rest is for handlers. */

/* NULL if the element has none of this name. */
const char *fl_xml_attribute(const char **attributes, const char *name);
bool fl_xml_is_true(const char *value);
/* Appends the text up to the next end tag to `out`. */
void fl_xml_collect(fl_xml *xml, fl_buf *out);
/* Call it for each element of a string, whose runs of text go to `out`. Phonetic guides do not. */
void fl_xml_collect_string(fl_xml *xml, fl_str name, fl_buf *out);
/* Undoes `_x000D_` and the like, which stand for characters that XML cannot hold, from `from` on.
 */
void fl_xml_unescape(fl_buf *text, size_t from);
/* Makes the step fail. */
void fl_xml_stop(fl_xml *xml, const char *format, ...) FL_PRINTF(2, 3);

#endif
