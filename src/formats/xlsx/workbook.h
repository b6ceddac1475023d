/* What the sheets of an .xlsx file share: their list, the strings and the number formats. */
#ifndef FL_FORMATS_XLSX_WORKBOOK_H
#define FL_FORMATS_XLSX_WORKBOOK_H

#include "base/alloc.h"
#include "formats/xlsx/dates.h"
#include "io/zip.h"

typedef struct {
    const char *name;
    size_t member; /* of the archive; FL_NONE if that lacks it */
    bool is_hidden;
} fl_sheet_entry;

/* Once it is open, any thread may read all but the archive. */
typedef struct {
    fl_zip *zip;
    FL_VEC(fl_sheet_entry) sheets; /* at least one; those that hold only a chart are left out */
    bool from_1904;
    FL_VEC(unsigned char) styles; /* the fl_shows of each */
    fl_buf strings;               /* end to end */
    FL_VEC(uint32_t) string_ends;
    fl_arena arena;
} fl_workbook;

/* For a workbook that is zero. It borrows `input`, and must be closed even if this fails. */
FL_MUST_USE bool fl_workbook_open(fl_workbook *book, fl_input *input, fl_error *err);
/* NULL finds the first. Letter case counts only where two names need it. */
const fl_sheet_entry *fl_workbook_find(const fl_workbook *book, const char *name, fl_error *err);
void fl_workbook_close(fl_workbook *book);

static inline fl_str fl_workbook_string(const fl_workbook *book, size_t index)
{
    return fl_str_slice(fl_buf_view(&book->strings), index ? book->string_ends.items[index - 1] : 0,
                        book->string_ends.items[index]);
}

#endif
