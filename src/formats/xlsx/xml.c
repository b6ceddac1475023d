#include "formats/xlsx/xml.h"

#include <expat.h>
#include <stdlib.h>

#include "base/alloc.h"
#include "base/utf8.h"
#include "value/value.h"

/* expat keeps every open element, and parses an unfinished tag again with each piece. */
enum { PIECE = 256 << 10, MOST_DEPTH = 64, LONGEST_TAG = 4 << 20 };

struct fl_xml {
    XML_Parser parser;
    fl_zip_stream *stream;
    const fl_zip_member *member;
    fl_xml_handlers handlers;
    uint64_t parsed;
    unsigned depth, guide_depth; /* the second is 0 outside a phonetic guide */
    fl_buf *text;
    fl_error failure;
};

void fl_xml_stop(fl_xml *xml, const char *format, ...)
{
    if (xml->failure.status != FL_OK)
        return;
    va_list args;
    va_start(args, format);
    fl_error_vset(&xml->failure, FL_BAD_INPUT, format, args);
    va_end(args);
    XML_StopParser(xml->parser, XML_FALSE);
}

static fl_str local_name(const char *name)
{
    const char *at = name;
    for (; *at; at++)
        if (*at == ':')
            name = at + 1;
    return (fl_str){name, (size_t)(at - name)};
}

static void on_start(void *self, const char *name, const char **attributes)
{
    fl_xml *xml = self;
    if (++xml->depth > MOST_DEPTH)
        fl_xml_stop(xml, "`%s` nests deeper than the limit of %d", xml->member->name, MOST_DEPTH);
    else
        xml->handlers.start(xml, xml->handlers.context, local_name(name), attributes);
}

static void on_end(void *self, const char *name)
{
    fl_xml *xml = self;
    xml->text = NULL;
    if (xml->depth-- == xml->guide_depth)
        xml->guide_depth = 0;
    if (xml->handlers.end && xml->failure.status == FL_OK)
        xml->handlers.end(xml, xml->handlers.context, local_name(name));
}

static void on_text(void *self, const char *text, int len)
{
    fl_xml *xml = self;
    if (xml->text && xml->text->len + (size_t)len > FL_MAX_LENGTH)
        fl_xml_stop(xml, "`%s` holds more text than the limit of 1 GiB", xml->member->name);
    else if (xml->text)
        fl_buf_add(xml->text, text, (size_t)len);
}

/* The format forbids one, and its entities could unpack without end. */
static void on_doctype(void *self, const char *name, const char *system, const char *public,
                       int has_subset)
{
    (void)name, (void)system, (void)public, (void)has_subset;
    fl_xml *xml = self;
    fl_xml_stop(xml, "`%s` has a DOCTYPE, which no spreadsheet writes; save the workbook again",
                xml->member->name);
}

fl_xml *fl_xml_open(fl_zip *zip, size_t member, fl_xml_handlers handlers, fl_error *err)
{
    fl_zip_stream *stream = fl_zip_stream_open(zip, member, FL_XML_LIMIT, err);
    if (!stream) {
        if (fl_zip_at(zip, member)->size > FL_XML_LIMIT)
            fl_error_append(err, "save the sheet as CSV");
        return NULL;
    }
    fl_xml *xml = FL_NEW(fl_xml);
    *xml = (fl_xml){XML_ParserCreate(NULL), stream, fl_zip_at(zip, member), .handlers = handlers};
    if (!xml->parser)
        fl_out_of_memory();
    XML_SetUserData(xml->parser, xml);
    XML_SetElementHandler(xml->parser, on_start, on_end);
    XML_SetCharacterDataHandler(xml->parser, on_text);
    XML_SetStartDoctypeDeclHandler(xml->parser, on_doctype);
    return xml;
}

bool fl_xml_step(fl_xml *xml, bool *has_ended, fl_error *err)
{
    size_t size = (size_t)FL_MIN(xml->member->size + 1, PIECE), got;
    void *piece = XML_GetBuffer(xml->parser, (int)size);
    if (!piece)
        fl_out_of_memory();
    if (!fl_zip_stream_read(xml->stream, piece, size, &got, err))
        return false;
    xml->parsed += got;
    *has_ended = got < size;
    if (XML_ParseBuffer(xml->parser, (int)got, *has_ended) == XML_STATUS_OK)
        return (int64_t)xml->parsed - XML_GetCurrentByteIndex(xml->parser) <= LONGEST_TAG ||
               fl_fail(err, FL_BAD_INPUT, "`%s` has a tag longer than the limit of 4 MiB",
                       xml->member->name);
    if (xml->failure.status == FL_OK)
        return fl_fail(err, FL_BAD_INPUT,
                       "the workbook is damaged (`%s`: %s); open it in a spreadsheet and save it "
                       "again",
                       xml->member->name, XML_ErrorString(XML_GetErrorCode(xml->parser)));
    *err = xml->failure;
    return false;
}

double fl_xml_fraction(const fl_xml *xml)
{
    return (double)xml->parsed / (double)FL_MAX(xml->member->size, 1);
}

void fl_xml_close(fl_xml *xml)
{
    if (!xml)
        return;
    XML_ParserFree(xml->parser);
    fl_zip_stream_close(xml->stream);
    free(xml);
}

bool fl_xml_parse(fl_zip *zip, size_t member, fl_xml_handlers handlers, fl_error *err)
{
    fl_xml *xml = fl_xml_open(zip, member, handlers, err);
    bool ok = xml;
    for (bool has_ended = false; ok && !has_ended;)
        ok = fl_xml_step(xml, &has_ended, err);
    fl_xml_close(xml);
    return ok;
}

const char *fl_xml_attribute(const char **attributes, const char *name)
{
    for (; *attributes; attributes += 2)
        if (fl_str_is(local_name(*attributes), name) && strncmp(*attributes, "xmlns:", 6) != 0)
            return attributes[1];
    return NULL;
}

bool fl_xml_is_true(const char *value)
{
    return value && (strcmp(value, "1") == 0 || fl_str_is_nocase(fl_cstr(value), "true"));
}

void fl_xml_collect(fl_xml *xml, fl_buf *out)
{
    xml->text = out;
}

void fl_xml_collect_string(fl_xml *xml, fl_str name, fl_buf *out)
{
    if (xml->guide_depth == 0 && fl_str_is(name, "t"))
        xml->text = out;
    else if (xml->guide_depth == 0 && fl_str_is(name, "rPh"))
        xml->guide_depth = xml->depth;
}

/* The character that an escape at the start of `text` stands for, or -1. One that no program needs
 * to escape is text, as in the column name `Order_x0020_ID`. */
static int escaped_at(fl_str text)
{
    if (text.len < 7 || text.ptr[0] != '_' || text.ptr[1] != 'x' || text.ptr[6] != '_')
        return -1;
    int code = 0;
    for (size_t i = 2; i < 6; i++) {
        if (fl_hex_digit(text.ptr[i]) < 0)
            return -1;
        code = code * 16 + fl_hex_digit(text.ptr[i]);
    }
    return code < ' ' || code == '_' || code >= 0xFFFE ? code : -1;
}

void fl_xml_unescape(fl_buf *text, size_t from)
{
    char *to = text->len > from ? memchr(text->data + from, '_', text->len - from) : NULL;
    if (!to)
        return;
    for (fl_str rest = fl_str_from(fl_buf_view(text), (size_t)(to - text->data)); rest.len > 0;) {
        int code = escaped_at(rest);
        if (code < 0)
            *to++ = *rest.ptr;
        else
            to += fl_utf8_encode((uint32_t)code, to);
        rest = fl_str_from(rest, code < 0 ? 1 : 7);
    }
    text->len = (size_t)(to - text->data);
}
