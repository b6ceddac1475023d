#include "cli/cells.h"

#include <stdlib.h>
#include <utf8proc.h>

#include "base/utf8.h"

void fl_buf_cell(fl_buf *out, fl_str text, int width)
{
    fl_buf printable = {0};
    fl_buf_printable(&printable, text);
    fl_str shown = fl_buf_view(&printable);
    size_t columns = 0, end = 0, room = (size_t)abs(width);
    for (size_t at = 0; at < shown.len; end = at) {
        size_t next = (size_t)utf8proc_charwidth((int32_t)fl_utf8_next(shown, &at));
        if (columns + next > room - (at < shown.len))
            break;
        columns += next;
    }
    size_t padding = room - columns - (end < shown.len);
    fl_buf_repeat(out, ' ', width < 0 ? padding : 0);
    fl_buf_add(out, shown.ptr, end);
    fl_buf_text(out, end < shown.len ? "~" : "");
    fl_buf_repeat(out, ' ', width < 0 ? 0 : padding);
    fl_buf_free(&printable);
}

/* No character has fewer bytes than columns. */
int fl_widen_for_name(int width, fl_str name)
{
    enum { WIDEST_NAME = 30 };
    return FL_MAX(width, (int)FL_MIN(name.len, WIDEST_NAME));
}
