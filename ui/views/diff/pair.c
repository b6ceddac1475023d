#include "ui/views/diff/pair.h"

#include "base/utf8.h"
#include "ui/views/examples/drawing.h"
#include "ui/views/values.h"
#include "value/json.h"
#include "value/lookup.h"

enum { WIDEST_NAME = 20, GAP = 3 };
#define LONGEST_VALUE (UI_LONGEST_DRAWING / 4)

typedef struct {
    const fl_diff *diff;
    const fl_diff_pair *pair;
    bool is_whole;
    int gutter, width; /* of the names, and of each side */
    fl_lookup rows[2];
    fl_arena arena;
    ui_diff_layout *out;
} laying;

const char *ui_difference_sign(unsigned kind)
{
    return kind == FL_REMOVED ? "-" : kind == FL_ADDED ? "+" : "~";
}

ui_style ui_difference_style(unsigned kind)
{
    return kind == FL_REMOVED ? UI_BAD : kind == FL_ADDED ? UI_GOOD : UI_WARN;
}

size_t ui_start_near_difference(fl_str a, fl_str b, size_t lead)
{
    size_t same = 0;
    while (same < FL_MIN(a.len, b.len) && a.ptr[same] == b.ptr[same])
        same++;
    if (same <= lead)
        return 0;
    size_t start = same - lead;
    for (size_t at = start; at < same; at++)
        if (a.ptr[at - 1] == ' ' || a.ptr[at - 1] == '\n')
            return at;
    return ui_start_of(a, start).len;
}

static void describe(const laying *l, fl_age age, fl_str name, const fl_value *value, ui_rich *out)
{
    const fl_type *type = fl_schema_field(fl_stream_schema(l->diff->streams[age]), name, 0);
    if (value && value->kind == FL_TEXT && value->len > 0) {
        ui_rich_add(out, UI_PLAIN, fl_value_str(value));
        return;
    }
    ui_value_outline(value, type, out);
    out->text.len -= fl_str_ends(fl_buf_view(&out->text), FL_STR("\n"));
}

/* Returns how many stretches it lit. */
static size_t light_differences(laying *l, const ui_rich said[2], ui_rich lit[2])
{
    fl_str texts[2] = {fl_buf_view(&said[0].text), fl_buf_view(&said[1].text)};
    size_t start = ui_start_near_difference(texts[0], texts[1],
                                            l->is_whole ? LONGEST_VALUE / 2 : 2 * (size_t)l->width);
    fl_stretches differences[2];
    for (size_t age = 0; age < 2; age++)
        texts[age] = ui_start_of(fl_str_from(texts[age], start), LONGEST_VALUE);
    fl_find_differences(texts, &l->arena, differences);
    for (size_t age = 0; age < 2; age++) {
        size_t end = start + texts[age].len;
        ui_rich_clear(&lit[age]);
        ui_rich_add(&lit[age], UI_DIM, fl_cstr(start > 0 ? "…" : ""));
        ui_add_lit(&lit[age], ui_rich_view(&said[age]), start, end, differences[age],
                   ui_class_tint(age == FL_OLDER ? UI_RED_CLASS : UI_GREEN_CLASS));
        ui_rich_add(&lit[age], UI_DIM, fl_cstr(end < said[age].text.len ? "…" : ""));
    }
    return differences[0].count + differences[1].count;
}

/* Values that read alike, as 3 and "3" or texts that differ in white space, are shown as JSON. */
static void compare(laying *l, const fl_value *values[2], ui_rich said[2], ui_rich lit[2])
{
    if (light_differences(l, said, lit) > 0 || !values[0] || !values[1])
        return;
    for (size_t age = 0; age < 2; age++) {
        ui_rich_clear(&said[age]);
        fl_json_write(values[age], &said[age].text);
    }
    if (light_differences(l, said, lit) == 0)
        ui_rich_add(&lit[FL_NEWER], UI_WARN, FL_STR(" (other spaces)"));
}

static void add_name(laying *l, fl_str name, bool is_changed)
{
    fl_buf shown = {0};
    fl_buf_printable(&shown, ui_start_of(name, (size_t)4 * WIDEST_NAME));
    fl_str text = fl_buf_view(&shown);
    int room = l->gutter - 4;
    bool is_cut = ui_text_width(text, room + 1) > room;
    while (is_cut && text.len > 0 && ui_text_width(text, room) >= room)
        text = ui_start_of(text, text.len - 1);
    ui_rich_print(&l->out->lines, is_changed ? UI_WARN | UI_BOLD : UI_DIM, "%s %.*s%s%*s",
                  is_changed ? "~" : " ", FL_STR_ARG(text), is_cut ? "…" : "",
                  FL_MAX(room - is_cut - ui_text_width(text, room), 0) + 2, "");
    fl_buf_free(&shown);
}

static void add_sides(laying *l, fl_str name, bool is_changed, const ui_rich sides[2])
{
    ui_rich *lines = &l->out->lines;
    ui_text old = ui_rich_view(&sides[FL_OLDER]), new = ui_rich_view(&sides[FL_NEWER]);
    size_t at[2] = {0};
    add_name(l, name, is_changed);
    for (bool goes_on = true; goes_on;) {
        int used = ui_add_line(lines, old, &at[FL_OLDER], l->width);
        if (l->pair->difference.kind == FL_CHANGED)
            ui_rich_print(lines, UI_DIM, "%*s │ ", FL_MAX(l->width - used, 0), "");
        ui_add_line(lines, new, &at[FL_NEWER], l->width);
        goes_on = (at[FL_OLDER] < old.text.len || at[FL_NEWER] < new.text.len) &&
                  lines->text.len < 4 * UI_LONGEST_DRAWING;
        ui_rich_print(lines, UI_PLAIN, "\n%*s", goes_on ? l->gutter : 0, "");
    }
}

static void add_field(laying *l, fl_str name, bool is_changed)
{
    const fl_value *values[2] = {0};
    ui_rich said[2] = {0}, lit[2] = {0};
    for (fl_age age = FL_OLDER; age <= FL_NEWER; age++) {
        if (!l->pair->rows[age])
            continue;
        values[age] = fl_look_up(&l->rows[age], name);
        describe(l, age, name, values[age], &said[age]);
        size_t end = ui_start_of(fl_buf_view(&said[age].text), LONGEST_VALUE).len;
        ui_add_part(&lit[age], ui_rich_view(&said[age]), 0, end);
        ui_rich_add(&lit[age], UI_DIM, fl_cstr(end < said[age].text.len ? "…" : ""));
    }
    if (is_changed)
        compare(l, values, said, lit);
    if (values[FL_OLDER] || values[FL_NEWER])
        add_sides(l, name, is_changed, lit);
    for (size_t age = 0; age < 2; age++) {
        ui_rich_free(&said[age]);
        ui_rich_free(&lit[age]);
    }
}

static bool has_room(const laying *l)
{
    return l->out->lines.text.len < UI_LONGEST_DRAWING;
}

void ui_lay_out_diff_pair(const fl_diff *diff, const fl_diff_pair *pair, int width, bool is_whole,
                          ui_diff_layout *out)
{
    laying l = {diff, pair, is_whole, .rows = {{.map = pair->rows[0]}, {.map = pair->rows[1]}},
                .out = out};
    for (size_t i = 0; i < diff->fields.count; i++)
        l.gutter = FL_MAX(l.gutter, ui_text_width(diff->fields.items[i].name, WIDEST_NAME));
    l.gutter = FL_MAX(FL_MIN(FL_MIN(l.gutter, WIDEST_NAME), width / 6), 1) + 4;
    bool has_both = pair->difference.kind == FL_CHANGED;
    l.width = FL_MAX(has_both ? (width - l.gutter - GAP) / 2 : width - l.gutter, 2);
    out->columns[FL_OLDER] = l.gutter;
    out->columns[FL_NEWER] = has_both ? l.gutter + l.width + GAP : l.gutter;
    ui_rich_clear(&out->lines);
    for (fl_str names = fl_changed_fields(diff, &pair->difference); names.len > 0 && has_room(&l);)
        add_field(&l, fl_take_piece(&names), true);
    for (size_t i = 0; i < diff->fields.count && has_room(&l); i++)
        if (!fl_field_has_changed(diff, &pair->difference, diff->fields.items[i].name))
            add_field(&l, diff->fields.items[i].name, false);
    if (!has_room(&l))
        ui_rich_add(&out->lines, UI_DIM, FL_STR("  … the rest is too long to show here"));
    fl_lookup_free(&l.rows[FL_OLDER]);
    fl_lookup_free(&l.rows[FL_NEWER]);
    fl_arena_free(&l.arena);
}
