/* Reads plain text into one field. A row is a line, a paragraph or the file, as in `datasets`. */

#include "base/alloc.h"
#include "formats/text/content.h"
#include "formats/text/records.h"

#define SAMPLE_SIZE ((size_t)4 << 10)

typedef struct {
    fl_text_file file;
    fl_field field;
    fl_schema schema;
    fl_look look;
    bool is_empty_document; /* which is a row, though there is nothing to cut */
} text_reader;

/* Cuts at each pair of line ends, so a third one opens the next paragraph. */
static fl_cut cut_paragraph(uint32_t dialect, fl_str text, fl_ending ending, fl_record *out)
{
    out->text.ptr = text.ptr;
    while (out->size < text.len) {
        fl_record line = {0};
        if (fl_cut_line(dialect, fl_str_from(text, out->size), ending, &line) == FL_CUT_SHORT)
            return FL_CUT_SHORT;
        bool parts = out->size > 0 && line.text.len == 0;
        if (!parts)
            out->text.len = out->size + line.text.len;
        out->size += line.size;
        out->lines += line.lines;
        if (parts)
            return out->text.len > 0 ? FL_CUT_RECORD : FL_CUT_GAP;
    }
    out->text = text;
    return ending == FL_MORE_FOLLOWS ? FL_CUT_SHORT : FL_CUT_RECORD;
}

static fl_cut cut_document(uint32_t dialect, fl_str text, fl_ending ending, fl_record *out)
{
    (void)dialect;
    if (ending == FL_MORE_FOLLOWS)
        return FL_CUT_SHORT;
    *out = (fl_record){.text = text, .size = text.len};
    return FL_CUT_RECORD;
}

static void *open_text(fl_input *input, const fl_read_options *options, fl_error *err)
{
    static fl_cutter *const cutters[] = {[FL_BY_LINE] = fl_cut_line,
                                         [FL_BY_PARAGRAPH] = cut_paragraph,
                                         [FL_BY_DOCUMENT] = cut_document};
    text_reader *reader = FL_NEW(text_reader);
    reader->file =
        (fl_text_file){.input = input,
                       .options = options,
                       .cut = cutters[options->sample_by],
                       .cut_run = options->sample_by == FL_BY_LINE ? fl_cut_regular_lines : NULL};
    reader->field = (fl_field){fl_text_field_name(&reader->file), &fl_type_string};
    reader->schema =
        (fl_schema){.kind = FL_TYPE_STRUCT, .fields = &reader->field, .field_count = 1};
    fl_buf sample = {0};
    fl_ending ending;
    bool ok = fl_text_sample(&reader->file, SAMPLE_SIZE, &sample, &ending, err);
    reader->is_empty_document =
        ok && options->sample_by == FL_BY_DOCUMENT && sample.len == 0 && ending == FL_FILE_ENDS;
    if (ok && !options->format && options->sample_by == FL_BY_LINE)
        reader->look = fl_content_look(fl_buf_view(&sample));
    fl_buf_free(&sample);
    if (ok)
        return reader;
    fl_text_close(reader);
    return NULL;
}

static const fl_schema *schema_of(void *reader)
{
    return &((text_reader *)reader)->schema;
}

static void explain(void *self, fl_job *job)
{
    const text_reader *reader = self;
    if (reader->look != FL_LOOKS_PLAIN)
        fl_job_warn(job, "%s: each line is read as text, but %s", fl_input_path(reader->file.input),
                    fl_look_advice(reader->look));
}

static bool next_chunk(void *reader, const fl_chunk *previous, fl_chunk *next, bool *found,
                       fl_error *err)
{
    if (!((text_reader *)reader)->is_empty_document)
        return fl_text_next_chunk(reader, previous, next, found, err);
    *next = (fl_chunk){.first_line = 1, .size = 1, .rows = 1, .fraction = 1};
    *found = !previous;
    return true;
}

/* Every line end becomes LF, as in a file that Python opens as text. */
static fl_str with_plain_ends(fl_str text, fl_arena *arena)
{
    if (!memchr(text.ptr, '\r', text.len))
        return text;
    char *plain = fl_arena_alloc(arena, text.len);
    size_t len = 0;
    for (size_t i = 0; i < text.len; i++)
        if (text.ptr[i] != '\n' || i == 0 || text.ptr[i - 1] != '\r')
            plain[len++] = (char)(text.ptr[i] == '\r' ? '\n' : text.ptr[i]);
    return (fl_str){plain, len};
}

static bool decode(void *decoder, const fl_chunk *chunk, uint32_t index, fl_arena *arena,
                   fl_row *out, fl_error *err)
{
    fl_text_walk *walk = decoder;
    const text_reader *reader = (text_reader *)walk->file;
    const fl_read_options *options = reader->file.options;
    fl_str text = FL_STR("");
    out->line = 1;
    if (!reader->is_empty_document) {
        const fl_record *record = fl_text_walk_to(walk, chunk, index, &out->line, err);
        if (!record || !fl_text_walk_check(walk, record, out->line, err))
            return false;
        text = record->text;
        if (options->sample_by != FL_BY_LINE)
            text = with_plain_ends(text, arena);
        else if (options->keep_linebreaks)
            text = with_plain_ends((fl_str){text.ptr, record->size}, arena);
    }
    fl_member *member = FL_ARENA_ARRAY(arena, fl_member, 1);
    *member = (fl_member){.key = reader->field.name, .value = fl_text(text)};
    out->value = fl_map(member, 1);
    return true;
}

const fl_reader_type fl_text_reader = {
    .name = "text",
    .extensions = "txt",

    .open = open_text,
    .schema = schema_of,
    .next_chunk = next_chunk,
    .explain = explain,
    .close = fl_text_close,
    .open_decoder = fl_text_walk_open,
    .decode = decode,
    .close_decoder = fl_text_walk_close,
};
