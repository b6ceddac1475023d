/* A text editor with readline's keys, of many lines or of one. */
#ifndef UI_WIDGETS_EDITOR_H
#define UI_WIDGETS_EDITOR_H

#include "ui/widgets/completion.h"
#include "ui/widgets/text.h"

/* `inserted` took the place of `removed` at offset `at`. */
typedef struct {
    size_t at;
    fl_buf removed, inserted;
} ui_edit;

/* Zero is an empty editor of many lines. The owner sets the first three members. */
typedef struct {
    bool one_line;
    ui_completer *complete; /* optional; asked after each typed character, and on Tab */
    void *context;

    fl_buf text;
    size_t caret;
    uint64_t revision; /* grows with each change of the text */

    FL_VEC(ui_edit) edits;
    size_t applied;  /* the edits after these are undone */
    bool in_word;    /* typing continues the last edit */
    int goal_column; /* that Up and Down aim for, plus one; 0 after any other key */
    fl_buf killed;
    ui_completion completion;
    size_t top; /* the first line in sight; of one line, the first byte */
    int width, height;
} ui_editor;

static inline fl_str ui_editor_text(const ui_editor *editor)
{
    return fl_buf_view(&editor->text);
}

/* Starts afresh with this text, the caret at its end and nothing to undo. */
void ui_editor_load(ui_editor *editor, fl_str text);
/* Replaces bytes [start, end) as one edit that can be undone, and puts the caret after it. */
void ui_editor_replace(ui_editor *editor, size_t start, size_t end, fl_str text);
/* Puts in the candidate that the popup's cursor is on. */
void ui_editor_accept(ui_editor *editor);
void ui_editor_free(ui_editor *editor);

/* Takes a key or a paste. False for what it has no use for, such as Esc with no popup open,
 * ^N, ^P, ^O and, with one line, Enter, Up and Down. */
bool ui_editor_handle(ui_editor *editor, const ui_event *event);
/* The keys and help of its command `index`; false past the last. */
bool ui_editor_help(size_t index, const char **keys, const char **help);

/* The caret's place, counted from 1 in lines and code points. */
void ui_editor_position(const ui_editor *editor, size_t *line, size_t *column);

/* Call before drawing. */
void ui_editor_fit(ui_editor *editor, ui_area area);
/* Moves the caret to a click in `area`; false if the event is no such click. */
bool ui_editor_click(ui_editor *editor, ui_area area, const ui_event *event);
/* `colours` may be NULL. An active editor shows its caret and its popup, which may reach beyond
 * the area, so draw it last. */
void ui_editor_draw(const ui_editor *editor, ui_area area, const ui_spans *colours, bool active);

/* For editor.c: the offset that is `lines` screen lines from the caret, near its goal column. */
size_t ui_editor_offset_by_lines(ui_editor *editor, int64_t lines);

#endif
