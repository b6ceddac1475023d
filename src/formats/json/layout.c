#include "formats/json/layout.h"

#include "formats/json/frame.h"

#define SAMPLE_SIZE ((size_t)64 << 10)
/* An object with a `data` array that is still open this far in is taken for a wrapper. */
#define LONGEST_FIRST_ROW ((size_t)4 << 20)
/* One that is still inside any other list of objects this far in is a row only if the user says. */
#define LONGEST_LIKELY_ROW ((size_t)32 << 20)

/* The start of the file. */
typedef struct {
    fl_str text;  /* from its first value on */
    size_t space; /* before that */
    bool is_whole;
    bool is_lines;
    bool needs_more;
} sample;

static bool is_given(const fl_json_file *reader, fl_orient orient)
{
    const char *word = reader->file.options->orient;
    return word && fl_str_word_index("records columns index values", fl_cstr(word)) == orient;
}

static char first_mark(fl_str text, size_t at)
{
    at = fl_json_skip_space(text, at);
    return (char)(at < text.len ? text.ptr[at] : '\0');
}

/* Where the value starts of the object's first list of objects that has the key `wanted`, with its
 * quotes; or with NULL, of the one in which the text ends. FL_NONE if there is none. */
static size_t find_rows(fl_str object, const char *wanted, fl_str *key)
{
    for (size_t at = 0; at < object.len && (at == 0 || object.ptr[at] == ',');) {
        at = fl_json_skip_space(object, at + 1);
        *key = (fl_str){object.ptr + at, fl_json_value_size(fl_str_from(object, at))};
        if (key->len == FL_NONE || key->len < 2)
            break;
        at = fl_json_skip_space(object, at + key->len);
        if (first_mark(object, at) != ':')
            break;
        at = fl_json_skip_space(object, at + 1);
        bool has_rows = first_mark(object, at) == '[' &&
                        (first_mark(object, at + 1) == '{' || first_mark(object, at + 1) == ']');
        if (has_rows && wanted && fl_str_is(*key, wanted))
            return at;
        size_t size = fl_json_value_size(fl_str_from(object, at));
        if (size == FL_NONE)
            return has_rows && !wanted ? at : FL_NONE;
        at = fl_json_skip_space(object, at + size);
    }
    return FL_NONE;
}

static bool check_wrapper(fl_text_file *file, uint64_t offset, uint64_t line, fl_error *err)
{
    return fl_json_check_rest(file->input, (fl_json_place){offset + 1, line},
                              &((fl_json_file *)file)->wrapper, err);
}

/* `items` is the text after the bracket, or its start. As in `datasets`, the first item decides,
 * and lists are cells only under a key. */
static bool open_array(fl_json_file *reader, fl_json_layout layout, fl_str items, fl_error *err)
{
    size_t at = fl_json_skip_space(items, 0);
    while (fl_str_starts(fl_str_from(items, at), FL_STR("null,")))
        at = fl_json_skip_space(items, at + strlen("null,"));
    char first = first_mark(items, at);
    bool has_cells = first == '[' && first_mark(items, at + 1) != '{';
    if (is_given(reader, FL_ORIENT_COLUMNS) || is_given(reader, FL_ORIENT_INDEX))
        return fl_fail(err, FL_BAD_INPUT,
                       "--orient %s is for an object, but the rows are in a list; leave it out",
                       reader->file.options->orient);
    if (is_given(reader, FL_ORIENT_VALUES) ||
        (has_cells && layout == FL_JSON_WRAPPED && !is_given(reader, FL_ORIENT_RECORDS)))
        reader->item = FL_ITEM_IS_CELLS;
    else if (first != '{' && first != '\0')
        reader->item = FL_ITEM_IS_FIELD;
    if (has_cells && reader->item == FL_ITEM_IS_FIELD && !reader->file.options->orient)
        reader->doubt = "each inner list is read as one field; if they are the cells of a table, "
                        "add --orient values";
    reader->file.dialect = layout;
    reader->file.unended = "the file ends before its array is closed; it may have been cut short";
    reader->file.check_rest = check_wrapper;
    return true;
}

static void pass_start(fl_text_file *file, const sample *start, size_t count)
{
    fl_str passed = {start->text.ptr - start->space, start->space + count};
    file->start += passed.len;
    file->start_line += fl_count_lines(passed);
}

/* The first member that is a list of objects, as a path; NULL if there is none. */
static const char *path_of_rows(const fl_value *object, int levels, fl_arena *arena)
{
    for (const fl_member *member = object->members; member < object->members + object->len;
         member++) {
        const fl_value *value = &member->value;
        if (value->kind == FL_LIST && value->len > 0 && value->items->kind == FL_MAP)
            return fl_arena_str(arena, member->key).ptr;
        const char *inner =
            value->kind == FL_MAP && levels > 1 ? path_of_rows(value, levels - 1, arena) : NULL;
        if (inner)
            return fl_arena_format(arena, "%.*s.%s", FL_STR_ARG(member->key), inner);
    }
    return NULL;
}

/* What else an object that is read as one row may have been meant as; NULL if nothing. */
static const char *other_reading(const fl_value *object, fl_arena *arena)
{
    const char *path = path_of_rows(object, 3, arena);
    size_t objects = 0;
    for (size_t i = 0; i < object->len; i++)
        objects += object->members[i].value.kind == FL_MAP;
    if (objects > 1 && objects == object->len)
        return "if each of its members is a row, add --orient index";
    if (!path && object->len > 1 && fl_frame_has_even_lists(object))
        return "if its lists are columns, add --orient columns";
    if (!path && fl_frame_has_even_lists(object))
        path = fl_arena_str(arena, object->members[0].key).ptr;
    return path ? fl_arena_format(arena, "for the rows inside it, add --json-key %s", path) : NULL;
}

static bool open_frame(fl_json_file *reader, const fl_value *object, fl_orient orient,
                       fl_error *err)
{
    if (orient == FL_ORIENT_UNCLEAR)
        return fl_fail(err, FL_BAD_INPUT,
                       "this is one object of like objects; add --orient index if `%.*s` is a row, "
                       "or --orient columns if it is a column%s",
                       FL_STR_ARG(object->members[0].key),
                       reader->wrapper.depth ? ""
                                             : ", or --orient records if the whole is one row");
    if (orient != FL_ORIENT_SPLIT && !reader->file.options->orient && !reader->wrapper.depth)
        reader->doubt = orient == FL_ORIENT_COLUMNS
                            ? "each key of its object is read as a column, as pandas writes "
                              "tables; --orient chooses another reading"
                            : "each key of its object is read as the label of a row; --orient "
                              "chooses another reading";
    return fl_frame_rows(object, orient, fl_text_field_name(&reader->file), &reader->arena,
                         &reader->frame, err);
}

static fl_orient orient_of(const fl_json_file *reader, const fl_value *object)
{
    return is_given(reader, FL_ORIENT_COLUMNS) ? FL_ORIENT_COLUMNS
           : is_given(reader, FL_ORIENT_INDEX) ? FL_ORIENT_INDEX
                                               : fl_frame_orient(object);
}

static bool parse_frame(fl_json_file *reader, fl_str text, uint64_t line, fl_value *out,
                        fl_error *err)
{
    size_t fault = 0;
    if (fl_json_parse(text, &reader->arena, out, &fault, err))
        return true;
    err->status = FL_BAD_INPUT;
    return fl_context(err, "line %" PRIu64, line + fl_count_lines((fl_str){text.ptr, fault}));
}

/* For a file of one object, which is a table or else a row. */
static bool open_object(fl_json_file *reader, const sample *start, fl_error *err)
{
    fl_value object;
    fl_str text = {start->text.ptr - start->space, start->space + start->text.len};
    if (!parse_frame(reader, text, 1, &object, err))
        return !reader->file.options->orient; /* whoever reads the row is told */
    fl_orient orient = orient_of(reader, &object);
    if (orient != FL_ORIENT_RECORDS)
        return open_frame(reader, &object, orient, err);
    fl_arena parsed = reader->arena;
    reader->arena = (fl_arena){0};
    const char *other = other_reading(&object, &parsed);
    if (other)
        reader->doubt = fl_arena_format(&reader->arena, "its object is read as one row; %s", other);
    fl_arena_free(&parsed);
    return true;
}

/* Whether the first object, of this size, spans lines or shares its line with another. */
static bool is_off_lines(const sample *start, size_t size)
{
    fl_str text = start->text;
    if (fl_count_lines((fl_str){text.ptr, fl_json_skip_space(text, 1)}) > 0)
        return true;
    if (size == FL_NONE)
        return false;
    fl_str first = {text.ptr, size}, gap = fl_str_slice(text, size, fl_json_skip_space(text, size));
    if (fl_count_lines(first) == 0)
        return first_mark(text, size) == '{' && fl_count_lines(gap) == 0;
    /* Broken lines may balance their brackets too. */
    fl_arena arena = {0};
    fl_value value;
    fl_error ignored;
    bool is_object = !start->is_lines || fl_json_parse(first, &arena, &value, NULL, &ignored);
    fl_arena_free(&arena);
    return is_object;
}

static bool open_objects(fl_json_file *reader, sample *start, fl_error *err)
{
    fl_str text = start->text, key;
    bool wants_frame = reader->file.options->orient;
    size_t size = fl_json_value_size(text);
    if (is_off_lines(start, size))
        reader->file.dialect = FL_JSON_VALUES;
    else if (start->is_lines && !wants_frame)
        return true;
    bool is_alone = size == FL_NONE || fl_json_skip_space(text, size) == text.len;
    if (!is_alone)
        return !wants_frame || fl_fail(err, FL_BAD_INPUT,
                                       "--orient %s is for a file of one object, but this has "
                                       "several; leave it out",
                                       reader->file.options->orient);
    size_t data = wants_frame ? FL_NONE : find_rows(text, "\"data\"", &key);
    if (data != FL_NONE && (start->is_whole || start->space + text.len >= LONGEST_FIRST_ROW)) {
        reader->wrapper = (fl_json_member){FL_STR("data"), 1};
        pass_start(&reader->file, start, data + 1);
        return open_array(reader, FL_JSON_WRAPPED, fl_str_from(text, data + 1), err);
    }
    if (!wants_frame && text.len >= LONGEST_LIKELY_ROW && !start->is_whole &&
        find_rows(text, NULL, &key) != FL_NONE)
        return fl_fail(err, FL_BAD_INPUT,
                       "this is one large object; for the rows inside it, add --json-key %.*s, or "
                       "to read it as a row, --orient records",
                       FL_STR_ARG(fl_str_slice(key, 1, key.len - 1)));
    start->needs_more = !start->is_whole;
    return start->needs_more || (size == FL_NONE && !wants_frame) ||
           open_object(reader, start, err);
}

static bool open_sampled(fl_json_file *reader, sample *start, fl_error *err)
{
    fl_str text = start->text;
    reader->file.dialect = FL_JSON_LINES;
    if (text.len == 0 || !first_mark(text, 1)) {
        start->needs_more = !start->is_whole && start->space + text.len < LONGEST_FIRST_ROW;
        return true;
    }
    size_t size = text.ptr[0] == '[' ? fl_json_value_size(text) : FL_NONE;
    bool is_followed = size != FL_NONE && fl_json_skip_space(text, size) < text.len;
    bool has_cells = is_given(reader, FL_ORIENT_VALUES);
    bool has_rows = has_cells || is_given(reader, FL_ORIENT_RECORDS);
    start->needs_more = has_rows && text.ptr[0] == '[' && !is_followed && !start->is_whole &&
                        start->space + text.len < LONGEST_FIRST_ROW;
    if (start->needs_more)
        return true;
    if (has_rows && (is_followed || (text.ptr[0] == '"' && !has_cells))) {
        reader->file.dialect = FL_JSON_VALUES;
        reader->item = has_cells ? FL_ITEM_IS_CELLS : FL_ITEM_IS_FIELD;
        return true;
    }
    if (text.ptr[0] == '[' && (!start->is_lines || !is_followed || first_mark(text, 1) == '{')) {
        pass_start(&reader->file, start, 1);
        return open_array(reader, FL_JSON_ARRAY, fl_str_from(text, 1), err);
    }
    if (has_cells)
        return fl_fail(err, FL_BAD_INPUT,
                       "--orient values is for lists of cells, but this is no list; leave it out");
    if (is_given(reader, FL_ORIENT_RECORDS))
        reader->file.dialect = FL_JSON_VALUES;
    return text.ptr[0] != '{' || is_given(reader, FL_ORIENT_RECORDS) ||
           open_objects(reader, start, err);
}

/* Under a key, an object can only be a table. */
static bool open_keyed_object(fl_json_file *reader, fl_json_place place, fl_error *err)
{
    const char *key = reader->file.options->json_key;
    uint64_t line = place.line;
    fl_value value;
    reader->text.len = 0;
    if (!fl_json_take(reader->file.input, &place, &reader->text, err) ||
        !parse_frame(reader, fl_buf_view(&reader->text), line, &value, err))
        return false;
    fl_orient orient = value.kind == FL_MAP ? orient_of(reader, &value) : FL_ORIENT_RECORDS;
    const char *inner = value.kind == FL_MAP ? path_of_rows(&value, 3, &reader->arena) : NULL;
    if (value.kind == FL_MAP && orient == FL_ORIENT_RECORDS && fl_frame_has_even_lists(&value) &&
        (!inner || value.len > 1))
        orient = FL_ORIENT_COLUMNS;
    if (orient != FL_ORIENT_RECORDS)
        return (open_frame(reader, &value, orient, err) || fl_context(err, "`%s`", key)) &&
               fl_json_check_rest(reader->file.input, place, &reader->wrapper, err);
    fl_error_set(err, FL_BAD_INPUT, "line %" PRIu64 ": `%s` is %s, not a list of rows", line, key,
                 fl_kind_name(value.kind));
    return inner ? fl_advise(err, "try --json-key %s.%s", key, inner)
                 : fl_advise(err, "give --json-key the key of a list%s",
                             value.kind == FL_MAP ? ", or add --orient index or --orient columns"
                                                  : "");
}

static bool open_keyed(fl_json_file *reader, fl_error *err)
{
    fl_text_file *file = &reader->file;
    fl_json_place place = {file->start, file->start_line};
    fl_buf *text = &reader->text;
    if (!fl_json_seek(file->input, fl_cstr(file->options->json_key), &place, &reader->wrapper, err))
        return false;
    text->len = 0;
    if (!fl_input_read(file->input, place.offset, fl_buf_reserve(text, SAMPLE_SIZE), SAMPLE_SIZE,
                       &text->len, err) &&
        text->len == 0)
        return false;
    if (!fl_str_starts(fl_buf_view(text), FL_STR("[")))
        return open_keyed_object(reader, place, err);
    file->start = place.offset + 1;
    file->start_line = place.line;
    return open_array(reader, FL_JSON_WRAPPED, fl_str_from(fl_buf_view(text), 1), err);
}

bool fl_json_find_layout(fl_json_file *reader, bool is_lines, fl_error *err)
{
    sample start = {.needs_more = true};
    bool ok = true;
    for (size_t size = SAMPLE_SIZE; ok && start.needs_more; size *= 4) {
        fl_ending ending;
        if (!fl_text_sample(&reader->file, size, &reader->text, &ending, err))
            return false;
        fl_str text = fl_buf_view(&reader->text);
        size_t space = fl_json_skip_space(text, 0);
        start = (sample){.text = fl_str_from(text, space),
                         .space = space,
                         .is_whole = text.len + reader->file.start < size || size >= FL_MAX_LENGTH,
                         .is_lines = is_lines};
        if (first_mark(text, 0) != '{' && first_mark(text, 0) != '[')
            reader->look = fl_content_look(text);
        ok = reader->file.options->json_key ? open_keyed(reader, err)
                                            : open_sampled(reader, &start, err);
    }
    if (reader->frame.kind == FL_NULL)
        fl_buf_free(&reader->text);
    return ok;
}
