/* The query that decodes a row's image. */
#ifndef UI_STATE_EXAMPLES_PICTURE_H
#define UI_STATE_EXAMPLES_PICTURE_H

#include "example/media.h"
#include "ui/state/queries/browsing.h"

typedef struct {
    ui_row_args row;
    const char *path;
} ui_picture_args;

typedef struct {
    ui_result base;
    uint64_t file; /* as ui_file_hash gives */
    fl_picture picture;
    const char *problem; /* in its place; or NULL */
} ui_picture, ui_picture_result;

extern const ui_query_type ui_picture_query;

/* Tells one image from another, at a cost that does not grow with them. */
uint64_t ui_file_hash(fl_str bytes);

#endif
