/* Where the rows of a JSON file begin and end. Their contents are left to the parser. */
#ifndef FL_FORMATS_JSON_CUT_H
#define FL_FORMATS_JSON_CUT_H

#include "formats/text/records.h"
#include "value/json.h"

typedef enum {
    FL_JSON_LINES,
    FL_JSON_VALUES,  /* objects end to end, each on any number of lines */
    FL_JSON_ARRAY,   /* the items of an array */
    FL_JSON_WRAPPED, /* the items of an array that is inside an object */
} fl_json_layout;

/* The dialect is an fl_json_layout. The end of FL_JSON_ARRAY is a mark. */
fl_cutter fl_json_cut;

/* The length of the value at the start of `text`, or FL_NONE if it does not end there. */
size_t fl_json_value_size(fl_str text);

static inline size_t fl_json_skip_space(fl_str text, size_t at)
{
    while (at < text.len && fl_is_json_space(text.ptr[at]))
        at++;
    return at;
}

#endif
