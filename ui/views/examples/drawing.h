/* An example as styled text, for a pane of some size. */
#ifndef UI_VIEWS_EXAMPLES_DRAWING_H
#define UI_VIEWS_EXAMPLES_DRAWING_H

#include "example/example.h"
#include "example/words.h"
#include "ui/state/examples/picture.h"
#include "ui/widgets/text.h"

/* A drawing stops here. The field tree still leads to every part. */
#define UI_LONGEST_DRAWING ((size_t)128 << 10)

/* Selected words have no hue, since each hue is some entity's. */
#define UI_SELECTED (UI_REVERSE | UI_BOLD)

/* The classes whose hues mean good and bad. */
enum { UI_GREEN_CLASS = 2, UI_RED_CLASS = 7 };

typedef struct {
    /* What is drawn. */
    fl_example example;
    const fl_schema *schema;
    const fl_value *row;
    const ui_picture *picture;
    int width, height;
    /* What is lit: some of the words, or bytes of the spans' text. */
    fl_stretch selection;

    /* Only the body scrolls. */
    fl_buf title;
    ui_rich head, body, faults;
    size_t fault_count;
    size_t focus; /* an offset in the body that should be in sight */
    fl_arena arena;
} ui_drawing;

void ui_drawing_clear(ui_drawing *drawing);
void ui_drawing_free(ui_drawing *drawing);

/* Each fills a cleared drawing. */
void ui_lay_out_chat(ui_drawing *drawing);
void ui_lay_out_pair(ui_drawing *drawing);
void ui_lay_out_tags(ui_drawing *drawing);
void ui_lay_out_spans(ui_drawing *drawing);
void ui_lay_out_media(ui_drawing *drawing);

/* A line under the drawing. Only the first few are shown, and the rest are counted. */
void ui_add_fault(ui_drawing *drawing, const char *format, ...) FL_PRINTF(2, 3);
/* Says at the body's end that it has been cut. */
void ui_add_cut(ui_drawing *drawing);
/* Where a background cannot be shown, brackets stand for it. */
void ui_add_bracket(ui_rich *out, ui_style style, const char *bracket);
/* Appends bytes [start, end) of styled text. */
void ui_add_part(ui_rich *out, ui_text text, size_t start, size_t end);
/* The same with some stretches, which count from `start`, on a tint. */
void ui_add_lit(ui_rich *out, ui_text text, size_t start, size_t end, fl_stretches differences,
                ui_style tint);
/* Appends the wrapped line that starts at `*at`, and moves past it. Returns its columns. */
int ui_add_line(ui_rich *out, ui_text text, size_t *at, int width);
/* At most `limit` bytes of it, ending between characters. */
fl_str ui_start_of(fl_str text, size_t limit);

/* The turns at a path, in OpenAI's form. A text is one turn of `role`. Null, with a fault added, if
 * they cannot be read. */
fl_value ui_read_turns(ui_drawing *drawing, fl_str path, const char *role);
/* What a turn says, reasons and calls, unwrapped. */
void ui_add_speech(ui_rich *out, const fl_value *turn);
/* Appends the turns to the body, each beside its speaker. */
void ui_add_turns(ui_drawing *drawing, fl_value turns);

#endif
