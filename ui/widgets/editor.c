/* Editing. How the text lies on the screen is in editor_layout.c. */
#include "ui/widgets/editor.h"

#include <ctype.h>
#include <stdlib.h>

#include "base/utf8.h"

static void splice(ui_editor *editor, size_t at, size_t removed, fl_str inserted)
{
    fl_buf *text = &editor->text;
    fl_buf_reserve(text, inserted.len);
    memmove(text->data + at + inserted.len, text->data + at + removed, text->len - at - removed);
    memcpy(text->data + at, inserted.ptr, inserted.len);
    text->len = text->len - removed + inserted.len;
    editor->caret = at + inserted.len;
    editor->revision++;
}

static void forget_edits_from(ui_editor *editor, size_t first)
{
    for (size_t i = first; i < editor->edits.count; i++) {
        fl_buf_free(&editor->edits.items[i].removed);
        fl_buf_free(&editor->edits.items[i].inserted);
    }
    editor->edits.count = editor->applied = first;
    editor->in_word = false;
}

void ui_editor_load(ui_editor *editor, fl_str text)
{
    forget_edits_from(editor, 0);
    ui_completion_close(&editor->completion);
    splice(editor, 0, editor->text.len, text);
    editor->top = 0;
}

void ui_editor_replace(ui_editor *editor, size_t start, size_t end, fl_str text)
{
    if (start == end && text.len == 0)
        return;
    forget_edits_from(editor, editor->applied);
    ui_completion_close(&editor->completion);
    ui_edit edit = {.at = start};
    fl_buf_str(&edit.removed, fl_str_slice(ui_editor_text(editor), start, end));
    fl_buf_str(&edit.inserted, text);
    FL_PUSH(editor->edits, edit);
    editor->applied++;
    splice(editor, start, end - start, fl_buf_view(&edit.inserted));
}

void ui_editor_free(ui_editor *editor)
{
    forget_edits_from(editor, 0);
    free(editor->edits.items);
    fl_buf_free(&editor->text);
    fl_buf_free(&editor->killed);
    ui_completion_free(&editor->completion);
    *editor = (ui_editor){0};
}

/* Places that the caret moves to, or deletes up to. */

static size_t previous_glyph(fl_str text, size_t at)
{
    return at > 0 ? ui_glyph_before(text, at) : 0;
}

static size_t next_glyph(fl_str text, size_t at)
{
    return at < text.len ? ui_glyph_at(text, at).end : at;
}

static bool in_a_word(char byte)
{
    return (unsigned char)byte >= 0x80 || isalnum((unsigned char)byte) || byte == '_';
}

static size_t previous_word(fl_str text, size_t at)
{
    while (at > 0 && !in_a_word(text.ptr[at - 1]))
        at--;
    while (at > 0 && in_a_word(text.ptr[at - 1]))
        at--;
    return at;
}

static size_t next_word(fl_str text, size_t at)
{
    while (at < text.len && !in_a_word(text.ptr[at]))
        at++;
    while (at < text.len && in_a_word(text.ptr[at]))
        at++;
    return at;
}

static size_t line_start(fl_str text, size_t at)
{
    const char *newline = memrchr(text.ptr, '\n', at);
    return newline ? (size_t)(newline - text.ptr) + 1 : 0;
}

static size_t line_end(fl_str text, size_t at)
{
    size_t newline = fl_str_find(text, FL_STR("\n"), at);
    return FL_MIN(newline, text.len);
}

static size_t rest_of_line(fl_str text, size_t at)
{
    size_t end = line_end(text, at);
    return end == at ? next_glyph(text, at) : end;
}

static void undo(ui_editor *editor)
{
    if (editor->applied == 0)
        return;
    const ui_edit *edit = &editor->edits.items[--editor->applied];
    splice(editor, edit->at, edit->inserted.len, fl_buf_view(&edit->removed));
}

static void redo(ui_editor *editor)
{
    if (editor->applied == editor->edits.count)
        return;
    const ui_edit *edit = &editor->edits.items[editor->applied++];
    splice(editor, edit->at, edit->removed.len, fl_buf_view(&edit->inserted));
}

static void yank(ui_editor *editor)
{
    ui_editor_replace(editor, editor->caret, editor->caret, fl_buf_view(&editor->killed));
}

typedef enum { MOVE, DELETE, KILL } effect;

typedef struct {
    const char *keys, *help;
    size_t (*target)(fl_str text, size_t at);
    effect effect;
    void (*run)(ui_editor *editor); /* instead of those two */
} command;

static const command commands[] = {
    {"Left ^B", "Back one character", .target = previous_glyph},
    {"Right ^F", "Forward one character", .target = next_glyph},
    {"M-b C-Left", "Back one word", .target = previous_word},
    {"M-f C-Right", "Forward one word", .target = next_word},
    {"^A Home", "To the start of the line", .target = line_start},
    {"^E End", "To the end of the line", .target = line_end},
    {"Backspace", "Delete the character before", .target = previous_glyph, .effect = DELETE},
    {"Delete ^D", "Delete the character after", .target = next_glyph, .effect = DELETE},
    {"^W M-Backspace", "Cut the word before", .target = previous_word, .effect = KILL},
    {"M-d", "Cut the word after", .target = next_word, .effect = KILL},
    {"^U", "Cut to the start of the line", .target = line_start, .effect = KILL},
    {"^K", "Cut to the end of the line", .target = rest_of_line, .effect = KILL},
    {"^Y", "Put back what was cut", .run = yank},
    {"^_", "Undo typing", .run = undo},
    {"^R", "Redo typing", .run = redo},
};

bool ui_editor_help(size_t index, const char **keys, const char **help)
{
    if (index >= FL_COUNT(commands))
        return false;
    *keys = commands[index].keys;
    *help = commands[index].help;
    return true;
}

static void run_command(ui_editor *editor, const command *chosen)
{
    if (chosen->run) {
        chosen->run(editor);
        return;
    }
    fl_str text = ui_editor_text(editor);
    size_t target = chosen->target(text, editor->caret);
    size_t start = FL_MIN(target, editor->caret), end = FL_MAX(target, editor->caret);
    if (chosen->effect == KILL && start < end) {
        editor->killed.len = 0;
        fl_buf_str(&editor->killed, fl_str_slice(text, start, end));
    }
    if (chosen->effect == MOVE)
        editor->caret = target;
    else
        ui_editor_replace(editor, start, end, FL_STR(""));
}

/* A lone candidate that is already typed out is no help. */
static void ask_for_candidates(ui_editor *editor)
{
    ui_completion *completion = &editor->completion;
    ui_completion_close(completion);
    if (!editor->complete)
        return;
    fl_str before = fl_str_slice(ui_editor_text(editor), 0, editor->caret);
    editor->complete(editor->context, before, completion);
    if (completion->candidates.count == 1 &&
        fl_str_eq(completion->candidates.items[0].text,
                  fl_str_slice(before, completion->start, before.len)))
        ui_completion_close(completion);
}

void ui_editor_accept(ui_editor *editor)
{
    const ui_completion *completion = &editor->completion;
    char *text = fl_str_dup(completion->candidates.items[completion->list.cursor].text);
    ui_editor_replace(editor, completion->start, editor->caret, fl_cstr(text));
    if (fl_str_ends(fl_cstr(text), FL_STR("/")))
        ask_for_candidates(editor);
    free(text);
}

static bool handle_completion(ui_editor *editor, const ui_event *event)
{
    ui_completion *completion = &editor->completion;
    if (completion->candidates.count == 0) {
        if (!editor->complete || !ui_is_key(event, "Tab"))
            return false;
        ask_for_candidates(editor);
        if (completion->candidates.count == 1)
            ui_editor_accept(editor);
    } else if (ui_is_key(event, "Tab")) {
        ui_editor_accept(editor);
    } else if (ui_is_key(event, "Up Down")) {
        ui_list_move(&completion->list, ui_is_key(event, "Up") ? UI_UP : UI_DOWN);
    } else {
        ui_completion_close(completion);
        return ui_is_key(event, "Esc");
    }
    return true;
}

/* A word and the spaces after it are undone together. */
static void type_key(ui_editor *editor, fl_str typed, bool continues)
{
    if (continues) {
        fl_buf_str(&editor->edits.items[editor->applied - 1].inserted, typed);
        splice(editor, editor->caret, 0, typed);
    } else {
        ui_editor_replace(editor, editor->caret, editor->caret, typed);
    }
    editor->in_word = !isspace((unsigned char)typed.ptr[0]);
    ask_for_candidates(editor);
}

static void paste(ui_editor *editor, fl_str text)
{
    while (editor->one_line && fl_str_ends(text, FL_STR("\n")))
        text.len--;
    ui_editor_replace(editor, editor->caret, editor->caret, text);
}

static bool move_by_lines(ui_editor *editor, const ui_event *event)
{
    if (editor->one_line || !ui_is_key(event, "Up Down PgUp PgDn"))
        return false;
    int64_t lines = ui_is_key(event, "Up Down") ? 1 : FL_MAX(editor->height - 1, 1);
    editor->caret = ui_editor_offset_by_lines(editor, ui_is_key(event, "Up PgUp") ? -lines : lines);
    return true;
}

bool ui_editor_handle(ui_editor *editor, const ui_event *event)
{
    bool continues = editor->in_word;
    editor->in_word = false;
    if (handle_completion(editor, event) || move_by_lines(editor, event))
        return true;
    editor->goal_column = 0;

    for (size_t i = 0; i < FL_COUNT(commands); i++) {
        if (ui_is_key(event, commands[i].keys)) {
            run_command(editor, &commands[i]);
            return true;
        }
    }
    fl_str typed = ui_typed_text(event);
    if (!editor->one_line && ui_is_key(event, "Enter"))
        typed = FL_STR("\n");
    if (event->kind == UI_PASTE)
        paste(editor, typed);
    else if (typed.len > 0)
        type_key(editor, typed, continues);
    return typed.len > 0;
}

void ui_editor_position(const ui_editor *editor, size_t *line, size_t *column)
{
    fl_str text = ui_editor_text(editor);
    *line = 1;
    for (size_t at = 0; at < editor->caret; at++)
        *line += text.ptr[at] == '\n';
    *column =
        1 + fl_utf8_length(fl_str_slice(text, line_start(text, editor->caret), editor->caret));
}
