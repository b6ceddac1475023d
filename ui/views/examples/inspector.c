#include "ui/views/examples/inspector.h"

#include "base/number.h"
#include "base/tables/hash.h"
#include "base/utf8.h"
#include "example/flaws.h"
#include "ui/views/edits.h"
#include "ui/views/values.h"
#include "ui/widgets/frame.h"

/* A longer text is measured in bytes. */
#define COUNTED_BYTES ((size_t)1 << 20)

const fl_example *ui_inspector_example(const ui_inspector *inspector, const ui_subject *subject)
{
    if (inspector->is_raw || subject->examples.count == 0)
        return NULL;
    const fl_example *example = fl_example_at(&subject->examples, subject->path);
    if (inspector->is_whole_row)
        return example ? example : subject->examples.items;
    /* A part of a chat is chosen to be read alone. */
    bool is_part = example &&
                   (example->kind == FL_CHAT_EXAMPLE || example->kind == FL_PAIR_EXAMPLE) &&
                   !fl_map_get(&subject->row->row.value, subject->path);
    return is_part ? NULL : example;
}

/* The value that has the focus, or what the row has on the way to it. */
static const fl_value *focused_value(const ui_subject *subject, fl_str *path)
{
    const fl_value *row = &subject->row->row.value,
                   *value = fl_value_at(row, *path = subject->path);
    for (size_t end = path->len; !value && end-- > 0;)
        if ((path->ptr[end] == '.' || path->ptr[end] == '[') &&
            (value = fl_value_at(row, fl_str_slice(*path, 0, end))))
            path->len = end;
    return value;
}

/* Text is not copied, since it may be of any size. */
static const fl_value *focused_text(const ui_inspector *inspector, const ui_subject *subject)
{
    fl_str path;
    const fl_value *value = subject->row && !subject->row->problem && !inspector->is_whole_row &&
                                    !ui_inspector_example(inspector, subject)
                                ? focused_value(subject, &path)
                                : NULL;
    return value && value->kind == FL_TEXT && value->len > 0 ? value : NULL;
}

fl_str ui_inspector_text(const ui_inspector *inspector, const ui_subject *subject)
{
    const fl_value *text = focused_text(inspector, subject);
    return text ? fl_value_str(text) : fl_buf_view(&inspector->drawing.body.text);
}

fl_str ui_inspector_turn(ui_inspector *inspector, const ui_subject *subject)
{
    const fl_examples *examples = &subject->examples;
    const fl_example *shown = ui_inspector_example(inspector, subject),
                     *next = shown ? shown + 1 : examples->items;
    inspector->is_raw = shown && next == examples->items + examples->count;
    if (next == examples->items + examples->count ||
        ui_inspector_example(inspector, subject) == next)
        return subject->path;
    return fl_example_is_labelled(next) ? next->labels : next->body;
}

static void lay_out_value(ui_drawing *drawing, const ui_subject *subject, const fl_value *text)
{
    fl_str path;
    const fl_value *value = focused_value(subject, &path);
    fl_buf_str(&drawing->title, path);
    if (subject->row->problem) {
        ui_rich_add(&drawing->body, UI_BAD, fl_cstr(subject->row->problem));
    } else if (text) {
        bool in_bytes = text->len > COUNTED_BYTES;
        size_t count = in_bytes ? text->len : fl_utf8_length(fl_value_str(text));
        fl_buf_printf(&drawing->title, ": %s %s%s", fl_grouped(count).text,
                      in_bytes ? "byte" : "character", fl_plural(count));
    } else {
        ui_value_outline(value, fl_schema_at(subject->schema, path), &drawing->body);
    }
}

/* The word that the focus is on, as in `ner[3]`. */
static fl_stretch focused_word(const fl_example *example, const ui_subject *subject)
{
    fl_str path = subject->path;
    int64_t index;
    const char *bracket = memrchr(path.ptr, '[', path.len);
    if (example->kind != FL_TAG_EXAMPLE || !bracket || !fl_str_ends(path, FL_STR("]")) ||
        !fl_example_has(example, path))
        return (fl_stretch){0};
    fl_str name = fl_str_slice(path, (size_t)(bracket - path.ptr) + 1, path.len - 1);
    return fl_path_index(name, &index) && index >= 0
               ? (fl_stretch){(size_t)index, (size_t)index + 1}
               : (fl_stretch){0};
}

/* The drawings themselves say that a chat cannot be read, and that a pair's sides are equal. */
static void add_chat_faults(ui_drawing *drawing)
{
    fl_examined_chat chat =
        fl_examine_example(&drawing->example, drawing->schema, drawing->row, &drawing->arena);
    for (size_t i = 0; chat.side_count > 0 && i < chat.faults.count; i++)
        if (chat.faults.items[i].kind != FL_PAIR_IDENTICAL)
            ui_add_fault(drawing, "%s", fl_fault_describe(&chat.faults.items[i], &drawing->arena));
}

static void lay_out_example(ui_inspector *inspector, const ui_subject *subject,
                            const fl_example *example, ui_area area)
{
    static void (*const lay_out[])(ui_drawing * drawing) = {
        [FL_PAIR_EXAMPLE] = ui_lay_out_pair,    [FL_CHAT_EXAMPLE] = ui_lay_out_chat,
        [FL_ANSWER_EXAMPLE] = ui_lay_out_spans, [FL_SPAN_EXAMPLE] = ui_lay_out_spans,
        [FL_TAG_EXAMPLE] = ui_lay_out_tags,     [FL_IMAGE_EXAMPLE] = ui_lay_out_media,
        [FL_AUDIO_EXAMPLE] = ui_lay_out_media};
    ui_drawing *drawing = &inspector->drawing;
    drawing->example = *example;
    drawing->schema = subject->schema;
    drawing->row = &subject->row->row.value;
    drawing->picture = subject->picture;
    drawing->width = area.width;
    drawing->height = area.height;
    drawing->selection =
        inspector->selection.end ? inspector->selection : focused_word(example, subject);
    lay_out[example->kind](drawing);
    add_chat_faults(drawing);
}

static void draw_lines(ui_area area, const ui_rich *lines)
{
    ui_pager_draw(&(ui_pager){0}, area, ui_rich_view(lines));
}

static int height_of(const ui_rich *lines, ui_area area)
{
    return ui_wrapped_height(fl_buf_view(&lines->text), area.width, area.height);
}

/* Returns the room that is left for the body. A head that would crowd it scrolls with it. */
static ui_area draw_head_and_faults(ui_drawing *drawing, ui_area area)
{
    int faults = FL_MIN(height_of(&drawing->faults, area), area.height / 2),
        head = height_of(&drawing->head, area);
    if (head > (area.height - faults + 1) / 2) {
        ui_rich body = drawing->body;
        ui_add_part(&drawing->head, ui_rich_view(&body), 0, body.text.len);
        drawing->body = drawing->head;
        drawing->head = body;
        drawing->focus =
            drawing->selection.end ? drawing->focus + drawing->body.text.len - body.text.len : 0;
    } else {
        draw_lines(ui_take_top(&area, head), &drawing->head);
    }
    if (faults == 0)
        return area;
    ui_area body =
        ui_take_top(&area, FL_MIN(height_of(&drawing->body, area), area.height - faults));
    draw_lines(area, &drawing->faults);
    return body;
}

void ui_inspector_lay_out(ui_inspector *inspector, const ui_subject *subject, ui_area area)
{
    const fl_example *example = ui_inspector_example(inspector, subject);
    ui_drawing_clear(&inspector->drawing);
    if (example)
        lay_out_example(inspector, subject, example, area);
    else if (subject->row)
        lay_out_value(&inspector->drawing, subject, focused_text(inspector, subject));
}

ui_text ui_inspector_place(ui_inspector *inspector, const ui_subject *subject, ui_area area)
{
    ui_drawing *drawing = &inspector->drawing;
    const fl_value *value = focused_text(inspector, subject);
    inspector->area = draw_head_and_faults(drawing, area);
    ui_text text = value ? (ui_text){.text = fl_value_str(value)} : ui_rich_view(&drawing->body);
    uint64_t place[] = {subject->row ? subject->row->row.number : 0,
                        subject->row ? subject->row->row.item : 0, inspector->is_raw},
             shown = fl_hash_bytes(place, sizeof place,
                                   fl_hash_bytes(subject->path.ptr, subject->path.len, 0));
    inspector->pager.top =
        shown == inspector->shown ? FL_MIN(inspector->pager.top, text.text.len) : 0;
    ui_pager_fit(&inspector->pager, text.text, inspector->area);
    if (drawing->focus > 0 && (shown != inspector->shown || inspector->selection.end))
        ui_pager_reveal(&inspector->pager, text.text, drawing->focus);
    inspector->shown = shown;
    return text;
}

ui_text ui_inspector_frame(ui_inspector *inspector, const ui_session *session, ui_area pane,
                           bool focused)
{
    ui_subject subject = ui_subject_at_hand(session);
    ui_drawing *drawing = &inspector->drawing;
    const fl_example *example = ui_inspector_example(inspector, &subject);
    ui_area area = ui_inside(pane, 2, 1, pane.width - 4, pane.height - 2);
    ui_draw_row_edits(session, example ? FL_STR("") : subject.path, &area);
    ui_inspector_lay_out(inspector, &subject, area);
    /* A file's format names its kind. */
    const char *kind =
        example && example->kind < FL_IMAGE_EXAMPLE ? fl_example_name(example->kind) : "";
    ui_frame(pane, focused, "%s%s%s", kind, *kind && drawing->title.len ? ": " : "",
             fl_buf_cstr(&drawing->title));
    if (drawing->fault_count > 0)
        ui_print(pane, 2, pane.height - 1, UI_BAD, " %s fault%s%s ",
                 fl_grouped(drawing->fault_count).text, fl_plural(drawing->fault_count),
                 fl_example_is_labelled(example) ? "; t mends" : "");
    return ui_inspector_place(inspector, &subject, area);
}

void ui_inspector_free(ui_inspector *inspector)
{
    ui_drawing_free(&inspector->drawing);
}
