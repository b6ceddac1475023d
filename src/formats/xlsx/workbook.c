#include "formats/xlsx/workbook.h"

#include <stdlib.h>

#include "base/number.h"
#include "base/suggest.h"
#include "base/tables/intern.h"
#include "base/utf8.h"
#include "formats/xlsx/xml.h"

typedef struct {
    const char *kind; /* the end of its type: "worksheet" */
    size_t member;
} relation;

/* The parts that one part leads to. */
typedef struct {
    fl_workbook *book;
    fl_str folder; /* of that part, with its "/" */
    fl_intern ids;
    FL_VEC(relation) by_id;
} relations;

static size_t find_target(const relations *from, const char *target)
{
    fl_str folder = *target == '/' ? FL_STR("") : from->folder;
    for (target += *target == '/'; *target == '.' && strchr(target, '/');
         target = strchr(target, '/') + 1)
        if (target[1] == '.')
            for (folder.len -= folder.len > 0; folder.len && folder.ptr[folder.len - 1] != '/';)
                folder.len--;
    char *path = fl_format("%.*s%s", FL_STR_ARG(folder), target);
    size_t member = fl_zip_find(from->book->zip, path);
    /* Some Windows programs name members so. */
    for (char *slash = path; (slash = strchr(slash, '/'));)
        *slash = '\\';
    if (member == FL_NONE)
        member = fl_zip_find(from->book->zip, path);
    free(path);
    return member;
}

static void start_relation(fl_xml *xml, void *context, fl_str name, const char **attributes)
{
    (void)xml;
    relations *out = context;
    const char *id = fl_xml_attribute(attributes, "Id"),
               *type = fl_xml_attribute(attributes, "Type"),
               *target = fl_xml_attribute(attributes, "Target");
    const char *kind = type ? strrchr(type, '/') : NULL;
    if (fl_str_is(name, "Relationship") && id && kind && target &&
        fl_intern_add(&out->ids, fl_cstr(id)) == out->by_id.count)
        FL_PUSH(out->by_id, (relation){fl_arena_str(&out->book->arena, fl_cstr(kind + 1)).ptr,
                                       find_target(out, target)});
}

/* `part` is a member's name, or empty for the archive itself. */
static bool read_relations(fl_workbook *book, const char *part, relations *out, fl_error *err)
{
    char *path = fl_arena_format(&book->arena, "%s", part);
    for (char *slash = path; (slash = strchr(slash, '\\'));)
        *slash = '/';
    const char *name = strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
    *out = (relations){book, .folder = {path, (size_t)(name - path)}};
    size_t member = find_target(out, fl_arena_format(&book->arena, "_rels/%s.rels", name));
    return member == FL_NONE ||
           fl_xml_parse(book->zip, member, (fl_xml_handlers){start_relation, NULL, out}, err);
}

static size_t member_of_kind(const relations *from, const char *kind)
{
    for (size_t i = 0; i < from->by_id.count; i++)
        if (strcmp(from->by_id.items[i].kind, kind) == 0)
            return from->by_id.items[i].member;
    return FL_NONE;
}

static void free_relations(relations *old)
{
    fl_intern_free(&old->ids);
    free(old->by_id.items);
}

static void start_in_workbook(fl_xml *xml, void *context, fl_str name, const char **attributes)
{
    (void)xml;
    const relations *parts = context;
    fl_workbook *book = parts->book;
    if (fl_str_is(name, "workbookPr"))
        book->from_1904 |= fl_xml_is_true(fl_xml_attribute(attributes, "date1904"));
    if (!fl_str_is(name, "sheet"))
        return;
    size_t id = fl_intern_find(&parts->ids, fl_cstr(fl_xml_attribute(attributes, "id")));
    if (id != FL_NONE && strcmp(parts->by_id.items[id].kind, "worksheet") != 0)
        return;
    const char *state = fl_xml_attribute(attributes, "state");
    FL_PUSH(book->sheets,
            (fl_sheet_entry){
                fl_arena_str(&book->arena, fl_cstr(fl_xml_attribute(attributes, "name"))).ptr,
                id == FL_NONE ? FL_NONE : parts->by_id.items[id].member,
                state && strcmp(state, "visible") != 0});
}

typedef struct {
    fl_workbook *book;
    fl_intern ids; /* of the formats that the workbook spells out */
    FL_VEC(fl_shows) by_id;
    bool in_formats, in_cell_styles;
} style_parser;

static void start_in_styles(fl_xml *xml, void *context, fl_str name, const char **attributes)
{
    (void)xml;
    style_parser *styles = context;
    styles->in_formats |= fl_str_is(name, "numFmts");
    styles->in_cell_styles |= fl_str_is(name, "cellXfs");
    fl_str id = fl_cstr(fl_xml_attribute(attributes, "numFmtId"));
    if (styles->in_formats && fl_str_is(name, "numFmt") &&
        fl_intern_add(&styles->ids, id) == styles->by_id.count)
        FL_PUSH(styles->by_id,
                fl_format_shows(fl_cstr(fl_xml_attribute(attributes, "formatCode"))));
    if (!styles->in_cell_styles || !fl_str_is(name, "xf"))
        return;
    size_t own = fl_intern_find(&styles->ids, id);
    uint64_t number;
    fl_shows shows = own != FL_NONE               ? styles->by_id.items[own]
                     : fl_parse_uint(id, &number) ? fl_builtin_shows(number)
                                                  : FL_SHOWS_NUMBER;
    FL_PUSH(styles->book->styles, (unsigned char)shows);
}

static void end_in_styles(fl_xml *xml, void *context, fl_str name)
{
    (void)xml;
    style_parser *styles = context;
    styles->in_formats &= !fl_str_is(name, "numFmts");
    styles->in_cell_styles &= !fl_str_is(name, "cellXfs");
}

static bool read_styles(fl_workbook *book, size_t member, fl_error *err)
{
    style_parser styles = {.book = book};
    bool ok = member == FL_NONE ||
              fl_xml_parse(book->zip, member,
                           (fl_xml_handlers){start_in_styles, end_in_styles, &styles}, err);
    fl_intern_free(&styles.ids);
    free(styles.by_id.items);
    return ok;
}

static void start_in_strings(fl_xml *xml, void *context, fl_str name, const char **attributes)
{
    (void)attributes;
    fl_xml_collect_string(xml, name, &((fl_workbook *)context)->strings);
}

static void end_in_strings(fl_xml *xml, void *context, fl_str name)
{
    (void)xml;
    fl_workbook *book = context;
    if (!fl_str_is(name, "si"))
        return;
    size_t count = book->string_ends.count;
    fl_xml_unescape(&book->strings, count ? book->string_ends.items[count - 1] : 0);
    FL_PUSH(book->string_ends, (uint32_t)book->strings.len);
}

static bool read_parts(fl_workbook *book, size_t member, fl_error *err)
{
    const char *name = member == FL_NONE ? "" : fl_zip_at(book->zip, member)->name;
    if (fl_str_ends(fl_cstr(name), FL_STR(".bin")))
        return fl_fail(err, FL_BAD_INPUT,
                       "this is a binary workbook (.xlsb); save it as .xlsx or CSV");
    relations parts;
    bool ok =
        read_relations(book, name, &parts, err) &&
        (member == FL_NONE ||
         fl_xml_parse(book->zip, member, (fl_xml_handlers){start_in_workbook, NULL, &parts}, err));
    size_t styles = member_of_kind(&parts, "styles"),
           strings = member_of_kind(&parts, "sharedStrings");
    free_relations(&parts);
    if (ok && book->sheets.count == 0)
        return fl_fail(err, FL_BAD_INPUT,
                       "it holds no sheet of cells; it may be another kind of document");
    return ok && read_styles(book, styles, err) &&
           (strings == FL_NONE ||
            fl_xml_parse(book->zip, strings,
                         (fl_xml_handlers){start_in_strings, end_in_strings, book}, err));
}

static bool check_start(fl_input *input, fl_error *err)
{
    char bytes[64];
    fl_str start = {bytes, 0};
    if (!fl_input_read(input, 0, bytes, sizeof bytes, &start.len, err))
        return false;
    if (fl_zip_starts(start))
        return true;
    return fl_fail(err, FL_BAD_INPUT, "%s",
                   start.len == 0 ? "the file is empty, which no workbook is; fetch it again"
                   : fl_str_starts(start, FL_STR("\xD0\xCF\x11\xE0"))
                       ? "this is an old .xls workbook, or one with a password; save it as .xlsx "
                         "without a password, or as CSV"
                   : fl_str_starts(fl_str_trim(fl_without_bom(start)), FL_STR("<"))
                       ? "this is HTML or XML, not a workbook; open it in a spreadsheet and save "
                         "it as .xlsx or CSV"
                       : "this is not a workbook; if it is delimited text, add --format csv");
}

bool fl_workbook_open(fl_workbook *book, fl_input *input, fl_error *err)
{
    if (!check_start(input, err) || !(book->zip = fl_zip_open(input, err)))
        return false;
    relations top;
    bool ok = read_relations(book, "", &top, err);
    size_t member = member_of_kind(&top, "officeDocument");
    if (member == FL_NONE)
        member = find_target(&top, "xl/workbook.xml");
    free_relations(&top);
    return ok && read_parts(book, member, err);
}

const fl_sheet_entry *fl_workbook_find(const fl_workbook *book, const char *name, fl_error *err)
{
    fl_suggestion suggestion = {.typed = fl_cstr(name)};
    const fl_sheet_entry *alike = NULL;
    for (size_t i = 0; i < book->sheets.count; i++) {
        const fl_sheet_entry *sheet = &book->sheets.items[i];
        if (!name || strcmp(sheet->name, name) == 0)
            return sheet;
        if (!alike && fl_str_is_nocase(fl_str_trim(fl_cstr(sheet->name)), name))
            alike = sheet;
        fl_suggest_offer(&suggestion, fl_cstr(sheet->name));
    }
    if (!alike)
        fl_suggest_error(&suggestion, FL_BAD_INPUT, "sheet", err);
    return alike;
}

void fl_workbook_close(fl_workbook *book)
{
    fl_zip_close(book->zip);
    free(book->sheets.items);
    free(book->styles.items);
    free(book->string_ends.items);
    fl_buf_free(&book->strings);
    fl_arena_free(&book->arena);
}
