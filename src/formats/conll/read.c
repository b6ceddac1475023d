/* Reads the three CoNLL dialects. A row is a sentence: one list of strings for each column. */
#include "base/alloc.h"
#include "base/number.h"
#include "formats/conll/layout.h"

#define SAMPLE_SIZE ((size_t)1 << 20)
#define MOST_COMMENTS 256

/* Lines or cells of one kind that the user is told of. */
typedef struct {
    uint64_t count, first_line;
} finding;

typedef struct {
    finding surplus;     /* cells beyond the named columns */
    finding comments;    /* that gave no field */
    finding hash_tokens; /* a lone # that opens a sentence and may have been a comment */
} findings;

typedef struct {
    fl_text_file file;
    fl_conll_layout layout;
    FL_VEC(fl_field) columns;
    const fl_schema *schema;
    bool allows_surplus;
    findings found; /* under the file's lock */
    fl_arena arena;
} conll_reader;

typedef FL_VEC(fl_member) member_list;

static bool add_column(conll_reader *reader, fl_str name, fl_error *err)
{
    bool taken = reader->layout.dialect.kind == FL_CONLL_LABELLED && fl_str_is(name, "label");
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

static fl_str lower_case(fl_str name, fl_arena *arena)
{
    char *lower = fl_arena_alloc(arena, name.len);
    for (size_t i = 0; i < name.len; i++)
        lower[i] = (char)(fl_is_letter(name.ptr[i]) ? name.ptr[i] | 0x20 : name.ptr[i]);
    return (fl_str){lower, name.len};
}

static bool name_columns(conll_reader *reader, fl_error *err)
{
    const fl_conll_dialect *dialect = &reader->layout.dialect;
    const fl_names *given = &reader->file.options->csv.names;
    fl_str names = reader->layout.names, name;
    reader->allows_surplus = dialect->kind == FL_CONLL_LABELLED || given->count > 0;
    for (size_t i = 0; i < (given->count ? given->count : dialect->width); i++) {
        if (given->count > 0)
            name = fl_cstr(given->items[i]);
        else if (dialect->kind == FL_CONLL_PLAIN ||
                 !fl_conll_take_cell(&names, reader->layout.names_separator, &name))
            name = fl_cstr(fl_arena_format(&reader->arena, "c%zu", i));
        else if (dialect->kind == FL_CONLL_UNIVERSAL)
            name = lower_case(name, &reader->arena);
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

static void *open_reader(fl_input *input, const fl_read_options *options, bool is_universal,
                         fl_error *err)
{
    conll_reader *reader = FL_NEW(conll_reader);
    reader->file = (fl_text_file){.input = input, .options = options, .cut = fl_conll_cut};
    fl_buf sample = {0};
    fl_ending ending;
    bool ok =
        fl_text_sample(&reader->file, SAMPLE_SIZE, &sample, &ending, err) &&
        fl_conll_find_layout(fl_buf_view(&sample), is_universal, options, &reader->layout, err) &&
        name_columns(reader, err);
    fl_buf_free(&sample);
    if (!ok) {
        close_reader(reader);
        return NULL;
    }
    reader->file.dialect = fl_conll_dialect_save(reader->layout.dialect);
    reader->file.start += reader->layout.header_size;
    reader->file.start_line += reader->layout.header_size > 0;
    reader->schema = fl_type_struct(reader->columns.items, reader->columns.count, &reader->arena);
    if (reader->layout.dialect.kind == FL_CONLL_LABELLED)
        reader->schema =
            fl_schema_with(reader->schema, FL_STR("label"), &fl_type_string, &reader->arena);
    if (options->doc_field)
        reader->schema = fl_schema_with(reader->schema, fl_cstr(options->doc_field), &fl_type_int64,
                                        &reader->arena);
    return reader;
}

/* Comments add fields that only the rows can tell. */
static const fl_schema *schema_of(void *self)
{
    conll_reader *reader = self;
    return reader->layout.has_keyed_comments ? NULL : reader->schema;
}

static void add_finding(finding *sum, finding more)
{
    if (more.count > 0 && (sum->count == 0 || more.first_line < sum->first_line))
        sum->first_line = more.first_line;
    sum->count += more.count;
}

/* A key that is taken keeps its value, and the comment gets a name of its own. */
static void add_comment(member_list *members, fl_str line, size_t equals, fl_arena *arena)
{
    fl_str key = fl_str_trim(fl_str_slice(line, 1, equals)), name = key,
           value = fl_str_from(line, equals + 1);
    fl_value map = fl_map(members->items, members->count);
    for (size_t n = 1; fl_map_get(&map, name); n++)
        name = fl_cstr(fl_arena_format(arena, "%.*s_%zu", FL_STR_ARG(key), n));
    value = fl_str_from(value, fl_str_starts(value, FL_STR(" ")));
    FL_ARENA_PUSH(arena, *members, (fl_member){.key = name, .value = fl_text(value)});
}

/* Where the = is of a comment that gives a field, or FL_NONE. */
static size_t find_equals(const conll_reader *reader, fl_str line)
{
    return reader->layout.dialect.kind == FL_CONLL_UNIVERSAL ||
                   (reader->layout.has_keyed_comments && fl_conll_is_keyed(line))
               ? fl_str_find(line, FL_STR("="), 0)
               : FL_NONE;
}

static bool add_token(const conll_reader *reader, fl_str line, fl_value *cells, size_t stride,
                      uint64_t *surplus, fl_error *err)
{
    char separator = reader->layout.dialect.separator;
    fl_str cell;
    for (size_t i = 0; i < reader->columns.count; i++) {
        if (!fl_conll_take_cell(&line, separator, &cell))
            return fl_fail(err, FL_BAD_ROW,
                           "no cell for the column `%.*s`; separate cells with %s, and sentences "
                           "with a blank line",
                           FL_STR_ARG(reader->columns.items[i].name),
                           separator == '\t'  ? "tabs"
                           : separator == ' ' ? "spaces"
                                              : "the --delimiter");
        cells[i * stride] = fl_text(cell);
    }
    while (fl_conll_take_cell(&line, separator, &cell)) {
        if (!reader->allows_surplus && cell.len > 0)
            return fl_fail(err, FL_BAD_ROW, "more than the %zu cell%s that other lines have",
                           reader->columns.count, fl_plural(reader->columns.count));
        *surplus += reader->allows_surplus;
    }
    return true;
}

/* Says what else a line that does not fit may be. */
static bool advise(const conll_reader *reader, fl_str line, uint64_t sentence, fl_error *err)
{
    fl_conll_kind kind = reader->layout.dialect.kind;
    if (kind == FL_CONLL_PLAIN && line.ptr[0] == '#')
        fl_error_append(err, "if every line that starts with # is a comment, add --hash-lines "
                             "comments");
    else if (kind == FL_CONLL_LABELLED && sentence == 0)
        fl_error_append(err, "the first line starts with #, which names the columns of labelled "
                             "examples; if it is a comment, add --hash-lines comments");
    else if (kind == FL_CONLL_UNIVERSAL && sentence == 0)
        fl_error_append(err, "for other columns than those of CoNLL-U, add --format conll");
    else if (reader->layout.dialect.separator == '\t' && kind == FL_CONLL_PLAIN &&
             !memchr(line.ptr, '\t', line.len) && memchr(line.ptr, ' ', line.len))
        fl_error_append(err, "if spaces separate them too, add --delimiter ' '");
    return false;
}

static bool read_sentence(const conll_reader *reader, const fl_chunk *chunk, uint32_t index,
                          const fl_record *record, fl_arena *arena, fl_row *out, findings *found,
                          fl_error *err)
{
    fl_conll_dialect dialect = fl_conll_dialect_load(chunk->dialect);
    size_t width = reader->columns.count, most = record->lines + 1, comments = 0, tokens = 0;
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
        fl_str line = fl_conll_take_line(&rest);
        uint64_t surplus = 0;
        bool ok = true;
        if (dialect.kind == FL_CONLL_LABELLED && number == out->line) {
            ok = !memchr(line.ptr, '\t', line.len) ||
                 fl_fail(err, FL_BAD_ROW,
                         "an example must start with its label, on a line without tabs");
            FL_ARENA_PUSH(arena, members,
                          (fl_member){.key = FL_STR("label"), .value = fl_text(line)});
        } else if (line.len > 0 && line.ptr[0] == '#' &&
                   fl_conll_is_comment(&dialect, line, comments, tokens)) {
            size_t equals = find_equals(reader, line);
            comments++;
            if (members.count > width + MOST_COMMENTS)
                return fl_fail(err, FL_BAD_ROW,
                               "line %" PRIu64
                               ": a sentence has more than the limit of %d comments",
                               number, MOST_COMMENTS);
            if (equals != FL_NONE)
                add_comment(&members, line, equals, arena);
            else
                add_finding(&found->comments, (finding){1, number});
        } else if (tokens > 0 || !fl_conll_is_blank(dialect.kind, line)) {
            if (tokens == 0 && dialect.comments != FL_COMMENTS_NONE && fl_conll_has_lone_hash(line))
                add_finding(&found->hash_tokens, (finding){dialect.separator == ' ', number});
            ok = add_token(reader, line, cells + tokens++, most, &surplus, err);
            add_finding(&found->surplus, (finding){surplus, number});
        }
        if (!ok)
            return fl_context(err, "line %" PRIu64, number) ||
                   advise(reader, line, chunk->first_row + index, err);
    }
    for (size_t i = 0; i < width; i++)
        members.items[i].value.len = (uint32_t)tokens;
    out->value = fl_map(members.items, members.count);
    return true;
}

static bool decode_finding(fl_text_walk *walk, const fl_chunk *chunk, uint32_t index,
                           fl_arena *arena, fl_row *out, findings *found, fl_error *err)
{
    const conll_reader *reader = (conll_reader *)walk->file;
    const fl_record *record = fl_text_walk_to(walk, chunk, index, &out->line, err);
    if (!record || !fl_text_walk_check(walk, record, out->line, err) ||
        !read_sentence(reader, chunk, index, record, arena, out, found, err))
        return false;
    if (reader->file.options->doc_field)
        out->value = fl_map_with(&out->value, fl_cstr(reader->file.options->doc_field),
                                 fl_uint(chunk->first_mark + record->marks_before + record->marks -
                                         reader->layout.opening_marks),
                                 arena);
    return true;
}

static bool decode(void *walk, const fl_chunk *chunk, uint32_t index, fl_arena *arena, fl_row *out,
                   fl_error *err)
{
    findings ignored = {0};
    return decode_finding(walk, chunk, index, arena, out, &ignored, err);
}

/* A bad row is left for whoever reads it. */
static bool observe(void *decoder, const fl_chunk *chunk, bool *enough, fl_error *err)
{
    conll_reader *reader = (conll_reader *)((fl_text_walk *)decoder)->file;
    bool guesses_comments =
        reader->layout.dialect.kind == FL_CONLL_PLAIN && !reader->file.options->hash_lines;
    fl_arena arena = {0};
    findings found = {0};
    bool ok = true;
    for (uint32_t i = 0; ok && (reader->allows_surplus || guesses_comments) && i < chunk->rows;
         i++) {
        fl_row row;
        const fl_record *record = fl_text_walk_to(decoder, chunk, i, &row.line, err);
        fl_arena_reset(&arena);
        ok = record && ((!reader->allows_surplus && record->text.ptr[0] != '#') ||
                        decode_finding(decoder, chunk, i, &arena, &row, &found, err) ||
                        err->status == FL_BAD_ROW);
    }
    fl_arena_free(&arena);
    pthread_mutex_lock(&reader->file.lock);
    add_finding(&reader->found.surplus, found.surplus);
    if (guesses_comments) {
        add_finding(&reader->found.comments, found.comments);
        add_finding(&reader->found.hash_tokens, found.hash_tokens);
    }
    pthread_mutex_unlock(&reader->file.lock);
    *enough = false;
    return ok;
}

static void explain(void *self, fl_job *job)
{
    conll_reader *reader = self;
    const char *path = fl_input_path(reader->file.input);
    pthread_mutex_lock(&reader->file.lock);
    findings found = reader->found;
    pthread_mutex_unlock(&reader->file.lock);
    if (found.comments.count > 0)
        fl_job_warn(job,
                    "%s: passed over %s comment%s above sentences, from line %" PRIu64
                    " on; if # only starts tokens, add --hash-lines tokens",
                    path, fl_grouped(found.comments.count).text, fl_plural(found.comments.count),
                    found.comments.first_line);
    if (found.hash_tokens.count > 0)
        fl_job_warn(job,
                    "%s: line %" PRIu64 " starts a sentence with #, which is read as a token; if "
                    "it is a comment, add --hash-lines comments",
                    path, found.hash_tokens.first_line);
    if (found.surplus.count > 0)
        fl_job_warn(job, "%s: left out %s cell%s beyond the columns that %s names", path,
                    fl_grouped(found.surplus.count).text, fl_plural(found.surplus.count),
                    reader->file.options->csv.names.count ? "the card" : "line 1");
}

static void *open_any(fl_input *input, const fl_read_options *options, fl_error *err)
{
    return open_reader(input, options, false, err);
}

static void *open_universal(fl_input *input, const fl_read_options *options, fl_error *err)
{
    return open_reader(input, options, true, err);
}

static const fl_deciding_ops deciding = {.observe = observe};

#define CONLL                                                                     \
    .schema = schema_of, .next_chunk = fl_text_next_chunk, .close = close_reader, \
    .open_decoder = fl_text_walk_open, .decode = decode, .close_decoder = fl_text_walk_close

const fl_reader_type fl_conll_reader = {.name = "conll",
                                        .extensions = "conll2003 iob iob2 bio",
                                        .open = open_any,
                                        .explain = explain,
                                        .deciding = &deciding,
                                        CONLL};
const fl_reader_type fl_conllu_reader = {
    .name = "conllu", .extensions = "conllu conllup", .open = open_universal, CONLL};
