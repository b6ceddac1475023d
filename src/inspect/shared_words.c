#include "inspect/shared_words.h"

#include <stdlib.h>

#include "stage/overlap.h"

/* The side's rows as a stream of their own, which is a new reference. */
static fl_text_side text_side(const fl_side *side, const char *fields)
{
    fl_text_side made = {.fields = side->spoken   ? side->spoken
                                   : side->fields ? side->fields
                                                  : fields,
                         side->fields ? side->name : NULL};
    if (side->rows.count == side->total) {
        made.rows = fl_stream_ref(side->stream);
        return made;
    }
    fl_selection rows = fl_selection_none(side->total);
    for (uint64_t state = 0, row; fl_selection_next(&side->rows, &state, &row);)
        fl_selection_add(&rows, row - side->first);
    made.rows = fl_stream_select(side->stream, &rows, NULL);
    return made;
}

bool fl_match_shared_words(const fl_side *own, const fl_side *other, const char *fields, size_t n,
                           fl_job *job, fl_match *matches, fl_error *err)
{
    uint64_t counted;
    if (own->rows.count == 0 || other->rows.count == 0)
        return true;
    if (!fl_stream_count(own->stream, job, &counted, err) ||
        !fl_stream_count(other->stream, job, &counted, err))
        return false;
    fl_text_side sides[] = {text_side(own, fields), text_side(other, fields)};
    uint32_t *found = fl_find_overlaps(sides[0], sides[1], n, job, err),
             *others = fl_calloc(other->rows.count, sizeof *others);
    bool ok = found;
    for (uint64_t state = 0, row, i = 0; fl_selection_next(&other->rows, &state, &row); i++)
        others[i] = (uint32_t)row;
    for (uint64_t state = 0, row, i = 0; ok && fl_selection_next(&own->rows, &state, &row); i++)
        if (matches[row].likeness == FL_UNLIKE && found[i] != FL_NO_ROW)
            matches[row] = (fl_match){others[found[i]], FL_SHARES_WORDS};
    free(found);
    free(others);
    fl_stream_unref(sides[0].rows);
    fl_stream_unref(sides[1].rows);
    return ok;
}
