/* Reads the three CoNLL dialects. A row is a sentence: one list of strings for each column. */
#include "base/alloc.h"
#include "base/number.h"
#include "formats/text/records.h"

#define SAMPLE_SIZE ((size_t)1 << 20)

typedef enum {
    LABELLED,  /* "# " and tab-separated names; each sentence starts with its label */
    UNIVERSAL, /* CoNLL-U */
    PLAIN,     /* CoNLL-2003 */
} conll_dialect;

typedef struct {
    fl_text_file file;
    FL_VEC(fl_field) columns;
    const fl_schema *schema;
    char separator;
    const char *hash_means; /* what a first line that may be a mere comment was taken to do */
    uint64_t opening_marks; /* before the first sentence, whose document is number 0 */
    _Atomic uint64_t surplus;
    fl_arena arena;
} conll_reader;

static bool is_blank(uint32_t dialect, fl_str line)
{
    return line.len == 0 || (fl_str_trim(line).len == 0 &&
                             (dialect != LABELLED || !memchr(line.ptr, '\t', line.len)));
}

static fl_cut cut_sentence(uint32_t dialect, fl_str text, fl_ending ending, fl_record *out)
{
    out->text.ptr = text.ptr;
    while (out->size < text.len) {
        fl_record line = {0};
        if (fl_cut_line(0, fl_str_from(text, out->size), ending, &line) == FL_CUT_SHORT)
            return FL_CUT_SHORT;
        bool opens_document = dialect == PLAIN && fl_str_starts(line.text, FL_STR("-DOCSTART-"));
        if (opens_document || is_blank(dialect, line.text)) {
            if (out->size > 0)
                return FL_CUT_RECORD;
            *out = line;
            out->marks = opens_document;
            return FL_CUT_GAP;
        }
        out->marks |= dialect == UNIVERSAL && fl_str_starts(line.text, FL_STR("# newdoc"));
        out->text.len = out->size + line.text.len;
        out->size += line.size;
        out->lines += line.lines;
    }
    return ending == FL_MORE_FOLLOWS ? FL_CUT_SHORT : FL_CUT_RECORD;
}

static fl_str take_line(fl_str *rest)
{
    fl_record line = {.text = *rest};
    if (rest->len > 0)
        fl_cut_line(0, *rest, FL_FILE_ENDS, &line);
    *rest = fl_str_from(*rest, line.size);
    size_t len = line.text.len;
    while (len > 0 && line.text.ptr[len - 1] == ' ')
        len--;
    /* Spaces after the last cell are no part of it, unless they are all that it has. */
    fl_str kept = {line.text.ptr, len};
    return len == 0 || fl_str_is(kept, "#") || fl_str_ends(kept, FL_STR("\t")) ? line.text : kept;
}

/* Spaces separate in runs; tabs one by one. */
static bool take_cell(fl_str *rest, char separator, fl_str *cell)
{
    while (fl_str_next(rest, separator, cell))
        if (cell->len > 0 || separator == '\t')
            return true;
    return false;
}

static bool add_column(conll_reader *reader, fl_str name, fl_error *err)
{
    if (reader->columns.count == 1000)
        return fl_fail(err, FL_BAD_INPUT,
                       "line 1: more than the limit of 1,000 columns; is this CoNLL?");
    bool taken = reader->file.dialect == LABELLED && fl_str_is(name, "label");
    for (size_t i = 0; i < reader->columns.count; i++)
        taken |= fl_str_eq(reader->columns.items[i].name, name);
    if (taken)
        return fl_fail(err, FL_BAD_INPUT,
                       "line 1: two fields would be named `%.*s`; rename the column",
                       FL_STR_ARG(name));
    FL_ARENA_PUSH(&reader->arena, reader->columns,
                  (fl_field){fl_arena_str(&reader->arena, name),
                             fl_type_list(&fl_type_string, &reader->arena)});
    return true;
}

static fl_str first_sentence_line(conll_reader *reader, fl_str sample)
{
    fl_record record = {0};
    for (fl_cut cut = FL_CUT_GAP; cut == FL_CUT_GAP && sample.len > 0;
         sample = fl_str_from(sample, record.size)) {
        record = (fl_record){0};
        cut = cut_sentence(reader->file.dialect, sample, FL_FILE_ENDS, &record);
        reader->opening_marks += record.marks;
        if (cut == FL_CUT_RECORD)
            return take_line(&record.text);
    }
    return FL_STR("");
}

/* Whether these lines have spaces between cells, so that "# O" before them is a word and its tag.
 * The last may be cut short. */
static bool has_spaced_columns(fl_str lines)
{
    bool any = false;
    while (lines.len > 0) {
        fl_str line = fl_str_trim(take_line(&lines));
        if (line.len > 0 && memchr(line.ptr, ' ', line.len))
            any = true;
        else if (line.len > 0 && (lines.len > 0 || line.ptr + line.len < lines.ptr))
            return false;
    }
    return any;
}

static bool find_columns(conll_reader *reader, fl_str sample, bool universal, fl_error *err)
{
    fl_str rest = sample, names = take_line(&rest), name;
    bool commented = fl_str_starts(names, FL_STR("# ")),
         tabbed = memchr(names.ptr, '\t', names.len);
    if (!universal && commented && !tabbed &&
        (fl_str_find(names, FL_STR(" = "), 0) != FL_NONE ||
         fl_str_starts(names, FL_STR("# newdoc")))) {
        universal = true;
        reader->hash_means = "marks the file as CoNLL-U";
    }
    bool labelled =
        commented &&
        (tabbed || (!memchr(names.ptr + 2, ' ', names.len - 2) && !has_spaced_columns(rest)));
    reader->file.dialect = universal ? UNIVERSAL : labelled ? LABELLED : PLAIN;
    reader->separator = '\t';
    fl_str first = first_sentence_line(reader, sample);
    if (universal) {
        names = FL_STR("id\tform\tlemma\tupos\txpos\tfeats\thead\tdeprel\tdeps\tmisc");
    } else if (labelled) {
        if (!fl_text_check(names, 1, err))
            return false;
        names = fl_str_from(names, 2);
        reader->hash_means = "names the columns of labelled examples";
        reader->file.start += sample.len - rest.len;
        reader->file.start_line++;
    } else {
        names = first;
        if (fl_str_starts(first, FL_STR("#")))
            reader->hash_means = "is read as a token and sets the columns";
        reader->separator = memchr(first.ptr, '\t', first.len) ? '\t' : ' ';
    }
    while (take_cell(&names, reader->separator, &name)) {
        if (reader->file.dialect == PLAIN)
            name = fl_cstr(fl_arena_format(&reader->arena, "c%zu", reader->columns.count));
        if (!add_column(reader, name, err))
            return false;
    }
    return true;
}

static void close_reader(void *self)
{
    conll_reader *reader = self;
    fl_arena_free(&reader->arena);
    fl_text_close(reader);
}

static void *open_reader(fl_input *input, const fl_read_options *options, bool universal,
                         fl_error *err)
{
    conll_reader *reader = FL_NEW(conll_reader);
    reader->file = (fl_text_file){.input = input, .options = options, .cut = cut_sentence};
    fl_buf sample = {0};
    fl_ending ending;
    bool ok = fl_text_sample(&reader->file, SAMPLE_SIZE, &sample, &ending, err) &&
              find_columns(reader, fl_buf_view(&sample), universal, err);
    fl_buf_free(&sample);
    if (!ok) {
        close_reader(reader);
        return NULL;
    }
    reader->schema = fl_type_struct(reader->columns.items, reader->columns.count, &reader->arena);
    if (reader->file.dialect == LABELLED)
        reader->schema =
            fl_schema_with(reader->schema, FL_STR("label"), &fl_type_string, &reader->arena);
    if (options->doc_field)
        reader->schema = fl_schema_with(reader->schema, fl_cstr(options->doc_field), &fl_type_int64,
                                        &reader->arena);
    return reader;
}

/* The comments of CoNLL-U add fields that only the rows can tell. */
static const fl_schema *schema_of(void *self)
{
    conll_reader *reader = self;
    return reader->file.dialect == UNIVERSAL ? NULL : reader->schema;
}

typedef FL_VEC(fl_member) member_list;

/* A key that is taken keeps its value, and the comment gets a name of its own. */
static void add_comment(member_list *members, fl_str line, fl_arena *arena)
{
    size_t equals = fl_str_find(line, FL_STR("="), 0);
    if (equals == FL_NONE)
        return;
    fl_str key = fl_str_trim(fl_str_slice(line, 1, equals)), name = key,
           value = fl_str_from(line, equals + 1);
    fl_value map = fl_map(members->items, members->count);
    for (size_t n = 1; fl_map_get(&map, name); n++)
        name = fl_cstr(fl_arena_format(arena, "%.*s_%zu", FL_STR_ARG(key), n));
    value = fl_str_from(value, fl_str_starts(value, FL_STR(" ")));
    FL_ARENA_PUSH(arena, *members, (fl_member){.key = name, .value = fl_text(value)});
}

static bool add_token(const conll_reader *reader, fl_str line, fl_value *cells, size_t stride,
                      uint64_t *surplus, fl_error *err)
{
    fl_str cell;
    for (size_t i = 0; i < reader->columns.count; i++) {
        if (!take_cell(&line, reader->separator, &cell))
            return fl_fail(err, FL_BAD_ROW,
                           "no cell for the column `%.*s`; separate cells with %s, and sentences "
                           "with a blank line",
                           FL_STR_ARG(reader->columns.items[i].name),
                           reader->separator == '\t' ? "tabs" : "spaces");
        cells[i * stride] = fl_text(cell);
    }
    while (take_cell(&line, reader->separator, &cell)) {
        if (reader->file.dialect != LABELLED)
            return fl_fail(err, FL_BAD_ROW, "more than the %zu cells that other lines have",
                           reader->columns.count);
        ++*surplus;
    }
    return true;
}

static bool read_sentence(const conll_reader *reader, const fl_record *record, fl_arena *arena,
                          fl_row *out, uint64_t *surplus, fl_error *err)
{
    enum { MOST_COMMENTS = 256 };
    size_t width = reader->columns.count, most = record->lines + 1, tokens = 0;
    /* A whole line has a separator for each column, so short lines cannot inflate this. */
    most = FL_MIN(most, 2 + record->text.len / FL_MAX(width, 1));
    fl_value *cells = FL_ARENA_ARRAY(arena, fl_value, width * most);
    member_list members = {0};
    for (size_t i = 0; i < width; i++)
        FL_ARENA_PUSH(arena, members,
                      (fl_member){.key = reader->columns.items[i].name,
                                  .value = fl_list(cells + i * most, 0)});
    fl_str rest = record->text;
    for (uint64_t number = out->line; rest.len > 0; number++) {
        fl_str line = take_line(&rest);
        if (reader->file.dialect == LABELLED && number == out->line) {
            if (memchr(line.ptr, '\t', line.len))
                return fl_fail(err, FL_BAD_ROW,
                               "line %" PRIu64
                               ": an example must start with its label, on a line without tabs",
                               number);
            FL_ARENA_PUSH(arena, members,
                          (fl_member){.key = FL_STR("label"), .value = fl_text(line)});
        } else if (reader->file.dialect == UNIVERSAL && line.ptr[0] == '#') {
            if (members.count > width + MOST_COMMENTS)
                return fl_fail(err, FL_BAD_ROW,
                               "line %" PRIu64
                               ": a sentence has more than the limit of %d comments",
                               number, MOST_COMMENTS);
            add_comment(&members, line, arena);
        } else if (!add_token(reader, line, cells + tokens++, most, surplus, err)) {
            return fl_context(err, "line %" PRIu64, number);
        }
    }
    for (size_t i = 0; i < width; i++)
        members.items[i].value.len = (uint32_t)tokens;
    out->value = fl_map(members.items, members.count);
    return true;
}

/* Plain CoNLL has no comments, so one at the top is mistaken for something else. In the other
 * dialects the first sentence shows whether it was. */
static bool doubt_first_line(const conll_reader *reader, uint64_t sentence, fl_error *err)
{
    bool is_plain = reader->file.dialect == PLAIN;
    if (reader->hash_means && (is_plain || sentence == 0))
        fl_error_append(err, "the first line starts with #, which %s; if it is a comment%s",
                        reader->hash_means,
                        is_plain ? ", remove it, or add --format conllu for CoNLL-U"
                                 : " above plain CoNLL, remove it");
    return false;
}

static bool decode_counting(fl_text_walk *walk, const fl_chunk *chunk, uint32_t index,
                            fl_arena *arena, fl_row *out, uint64_t *surplus, fl_error *err)
{
    const conll_reader *reader = (conll_reader *)walk->file;
    const fl_record *record = fl_text_walk_to(walk, chunk, index, &out->line, err);
    if (!record || !fl_text_walk_check(walk, record, out->line, err))
        return false;
    if (!read_sentence(reader, record, arena, out, surplus, err))
        return doubt_first_line(reader, chunk->first_row + index, err);
    if (reader->file.options->doc_field)
        out->value = fl_map_with(&out->value, fl_cstr(reader->file.options->doc_field),
                                 fl_uint(chunk->first_mark + record->marks_before + record->marks -
                                         reader->opening_marks),
                                 arena);
    return true;
}

static bool decode(void *walk, const fl_chunk *chunk, uint32_t index, fl_arena *arena, fl_row *out,
                   fl_error *err)
{
    uint64_t surplus = 0;
    return decode_counting(walk, chunk, index, arena, out, &surplus, err);
}

/* Counts the surplus cells. A bad row is left for whoever reads it. */
static bool observe(void *decoder, const fl_chunk *chunk, bool *enough, fl_error *err)
{
    conll_reader *reader = (conll_reader *)((fl_text_walk *)decoder)->file;
    fl_arena arena = {0};
    uint64_t surplus = 0;
    bool ok = true;
    for (uint32_t i = 0; ok && reader->file.dialect == LABELLED && i < chunk->rows; i++) {
        fl_row row;
        fl_arena_reset(&arena);
        ok = decode_counting(decoder, chunk, i, &arena, &row, &surplus, err) ||
             err->status == FL_BAD_ROW;
    }
    fl_arena_free(&arena);
    reader->surplus += surplus;
    *enough = false;
    return ok;
}

static void explain(void *self, fl_job *job)
{
    conll_reader *reader = self;
    /* With tabs in it, the line is a token such as a hashtag. */
    if (reader->file.dialect == PLAIN && reader->hash_means && reader->separator == ' ')
        fl_job_warn(job, "%s: the first line starts with #, and %s; if it is a comment, remove it",
                    fl_input_path(reader->file.input), reader->hash_means);
    uint64_t surplus = reader->surplus;
    if (surplus > 0)
        fl_job_warn(job, "%s: left out %s cell%s beyond the columns that line 1 names",
                    fl_input_path(reader->file.input), fl_grouped(surplus).text,
                    fl_plural(surplus));
}

static void *open_any(fl_input *input, const fl_read_options *options, fl_error *err)
{
    return open_reader(input, options, false, err);
}

static void *open_universal(fl_input *input, const fl_read_options *options, fl_error *err)
{
    return open_reader(input, options, true, err);
}

static const fl_settle_ops settle = {.observe = observe};

#define CONLL                                                                     \
    .schema = schema_of, .next_chunk = fl_text_next_chunk, .close = close_reader, \
    .open_decoder = fl_text_walk_open, .decode = decode, .close_decoder = fl_text_walk_close

const fl_reader_type fl_conll_reader = {.name = "conll",
                                        .extensions = "conll2003 iob bio",
                                        .open = open_any,
                                        .explain = explain,
                                        .settle = &settle,
                                        CONLL};
const fl_reader_type fl_conllu_reader = {
    .name = "conllu", .extensions = "conllu", .open = open_universal, CONLL};
