/* Finds how a JSON file holds its rows. */
#ifndef FL_FORMATS_JSON_LAYOUT_H
#define FL_FORMATS_JSON_LAYOUT_H

#include "formats/json/cut.h"
#include "formats/json/seek.h"
#include "formats/text/content.h"

/* How an item of the file becomes a row. */
typedef enum {
    FL_ITEM_IS_ROW,
    FL_ITEM_IS_FIELD, /* the row's only one */
    FL_ITEM_IS_CELLS, /* a list, whose places name the fields */
} fl_json_item;

typedef struct {
    fl_text_file file;
    fl_json_item item;
    fl_look look;           /* of a file that does not start as JSON does */
    fl_json_member wrapper; /* of FL_JSON_WRAPPED */
    fl_value frame;         /* all the rows, if they had to be read at once; else null */
    const char *doubt;      /* a warning of how the file was understood, or NULL */
    fl_buf text;            /* what `frame` borrows from */
    fl_arena arena;
} fl_json_file;

/* `is_lines` says that the file is named as JSON Lines. */
FL_MUST_USE bool fl_json_find_layout(fl_json_file *reader, bool is_lines, fl_error *err);

#endif
