/* What is selected while a row's tags or spans are mended. */
#ifndef UI_STATE_SCREENS_MENDING_H
#define UI_STATE_SCREENS_MENDING_H

#include "example/mending.h"
#include "inspect/tag_names.h"
#include "ui/state/examples/subject.h"

typedef struct {
    const char *path;
    bool are_spans;
} ui_tag_names_args;

typedef struct {
    ui_result base;
    fl_tag_names names;
} ui_tag_names_result;

extern const ui_query_type ui_tag_names_query;

typedef struct {
    ui_query names;
    char *path;           /* of the tags or spans */
    fl_stretch selection; /* words, or for spans bytes of the text */
    size_t span;          /* the one that Enter moves */
    uint64_t row;         /* the place in the table that those two are for */
    bool has_selected;
} ui_mending_state;

/* The row at hand, with just the example that is being mended; or with none. */
ui_subject ui_mended_subject(const ui_mending_state *state, const ui_session *session);
/* The kinds of entity that the digits give. */
fl_value ui_mended_kinds(const ui_mending_state *state);

#endif
