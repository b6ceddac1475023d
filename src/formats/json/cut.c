#include "formats/json/cut.h"

#include "base/scan.h"

/* Past the string that opens at `at`, or NULL. A raw line end stops a broken one. */
static const char *skip_string(const char *at, const char *end)
{
    for (at++; (at = fl_scan_for(at, end, '"', '\\', '\n')) < end; at += FL_MIN(2, end - at))
        if (*at != '\\')
            return at + 1;
    return NULL;
}

size_t fl_json_value_size(fl_str text)
{
    const char *at = text.ptr, *end = at + text.len;
    for (size_t depth = 0; at && at < end;) {
        char c = *at;
        if (depth == 0 && at > text.ptr &&
            (c == ',' || c == ']' || c == '}' || fl_is_json_space(c)))
            return (size_t)(at - text.ptr);
        at = c == '"' ? skip_string(at, end) : at + 1;
        if (c == '{' || c == '[')
            depth++;
        else if (c == '}' || c == ']' ? depth == 0 || --depth == 0 : c == '"' && depth == 0 && at)
            return (size_t)(at - text.ptr);
    }
    return FL_NONE;
}

static fl_cut take(fl_cut cut, fl_str text, size_t size, fl_record *out)
{
    out->size = size;
    out->lines = fl_count_lines((fl_str){text.ptr, size});
    return cut;
}

static fl_cut fault(const char *why, fl_str text, size_t at, fl_record *out)
{
    out->flaw = why;
    return take(FL_CUT_FAULT, text, at, out);
}

static fl_cut cut_array_end(fl_json_layout layout, fl_str text, fl_ending ending, fl_record *out)
{
    if (layout == FL_JSON_WRAPPED)
        return FL_CUT_END;
    size_t after = fl_json_skip_space(text, 1);
    if (after < text.len)
        return fault("something follows the array's closing bracket; if each array is a row, "
                     "add --orient records",
                     text, after, out);
    if (ending == FL_MORE_FOLLOWS)
        return FL_CUT_SHORT;
    out->marks = 1;
    return take(FL_CUT_GAP, text, text.len, out);
}

/* Takes the comma after an item, which ends at `size`. */
static fl_cut cut_item(fl_str text, size_t size, fl_ending ending, fl_record *out)
{
    size_t at = fl_json_skip_space(text, size);
    bool has_comma = at < text.len && text.ptr[at] == ',';
    size_t next = has_comma ? fl_json_skip_space(text, at + 1) : at;
    if (next == text.len && ending == FL_MORE_FOLLOWS)
        return FL_CUT_SHORT;
    if (next < text.len && has_comma == (text.ptr[next] == ']'))
        return fault(has_comma ? "a comma stands before the array's closing bracket; remove it"
                               : "expected a comma or a closing bracket after a row",
                     text, at, out);
    return take(FL_CUT_RECORD, text, next, out);
}

fl_cut fl_json_cut(uint32_t dialect, fl_str text, fl_ending ending, fl_record *out)
{
    if (dialect == FL_JSON_LINES) {
        fl_cut cut = fl_cut_line(0, text, ending, out);
        return cut == FL_CUT_RECORD && fl_json_skip_space(out->text, 0) == out->text.len
                   ? FL_CUT_GAP
                   : cut;
    }
    size_t space = fl_json_skip_space(text, 0);
    if (space == text.len && text.ptr[space - 1] == '\r' && ending == FL_MORE_FOLLOWS)
        return space > 1 ? take(FL_CUT_GAP, text, space - 1, out) : FL_CUT_SHORT;
    if (space > 0)
        return take(FL_CUT_GAP, text, space, out);
    if (dialect != FL_JSON_VALUES && text.ptr[0] == ']')
        return cut_array_end(dialect, text, ending, out);
    size_t size = fl_json_value_size(text);
    if (size == FL_NONE && ending == FL_MORE_FOLLOWS)
        return FL_CUT_SHORT;
    out->text = (fl_str){text.ptr, FL_MIN(size, text.len)};
    if (dialect == FL_JSON_VALUES || size == FL_NONE)
        return take(FL_CUT_RECORD, text, out->text.len, out);
    return cut_item(text, size, ending, out);
}
