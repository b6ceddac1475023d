#include "inspect/search.h"

#include <stdlib.h>

#include "base/unicode.h"
#include "example/flaws.h"
#include "stream/pass.h"
#include "template/field_names.h"
#include "value/json.h"
#include "value/roles.h"

#define FIRST_PAGE 32
#define LARGEST_PAGE 4096
#define PAGE_BYTES ((size_t)8 << 20)

static const fl_value *scope_of(const fl_row *row, const char *field)
{
    return field ? fl_map_get(&row->value, fl_cstr(field)) : &row->value;
}

static bool is_match(const fl_schema *schema, const fl_page_row *row, const char *field,
                     fl_pattern *pattern, fl_buf *path)
{
    if (pattern) {
        path->len = 0;
        fl_buf_text(path, field ? field : "");
        return fl_pattern_find_within(pattern, scope_of(&row->row, field), path);
    }
    const fl_value *value = fl_value_at(&row->row.value, fl_cstr(field));
    fl_buf_str(path, fl_flawed_field(schema, &row->row.value));
    return row->problem || path->len > 0 ||
           (field && (!value || value->kind == FL_NULL ||
                      (value->kind == FL_TEXT && fl_strip(fl_value_str(value)).len == 0)));
}

/* By pages, which go on past a row that cannot be read. With `all`, it adds every match to that. */
static bool search_pages(fl_stream *rows, const fl_search *search, fl_job *job, uint64_t *position,
                         fl_buf *path, fl_selection *all, fl_error *err)
{
    fl_page_row *page = fl_calloc(LARGEST_PAGE, sizeof *page);
    fl_pattern *pattern = search->sought.text ? fl_pattern_new(search->sought) : NULL;
    fl_arena arena = {0};
    bool ok = true;
    *position = UINT64_MAX;
    uint64_t edge = search->from + !search->backwards;
    for (size_t size = FIRST_PAGE, got = 1; ok && got > 0 && *position == UINT64_MAX;
         fl_arena_reset(&arena)) {
        size = search->backwards ? FL_MIN(size, edge) : size;
        uint64_t first = search->backwards ? edge - size : edge;
        ok = fl_stream_page(rows, first, size, job, &arena, page, &got, err);
        for (size_t i = 0; ok && i < got && *position == UINT64_MAX; i++) {
            size_t at = search->backwards ? got - 1 - i : i;
            if (!is_match(fl_stream_schema(rows), &page[at], search->field, pattern, path))
                ok = fl_job_check(job, err) && (!pattern || fl_pattern_check(pattern, err));
            else if (!all)
                *position = first + at;
            else if (first + at < all->total)
                fl_selection_add(all, first + at);
        }
        ok = ok && fl_job_check(job, err);
        edge = search->backwards ? first : first + got;
        size = arena.reserved < PAGE_BYTES ? FL_MIN(2 * size, LARGEST_PAGE) : size;
        fl_job_report(job, "searching", -1, edge);
    }
    fl_pattern_free(pattern);
    fl_arena_free(&arena);
    free(page);
    return ok;
}

bool fl_search_rows(fl_stream *rows, const fl_search *search, fl_job *job, uint64_t *position,
                    fl_buf *path, fl_error *err)
{
    return search_pages(rows, search, job, position, path, NULL, err);
}

typedef struct {
    const fl_search *search;
    const fl_match_listener *listener;
    fl_job *job;
    fl_selection *found;
    uint64_t position;
} matching;

typedef struct {
    fl_pattern *pattern;
    fl_buf matches; /* a byte a row */
} partial;

static void *open_partial(void *context)
{
    partial *own = FL_NEW(partial);
    own->pattern = fl_pattern_new(((matching *)context)->search->sought);
    return own;
}

static bool test_row(void *context, void *local, const fl_row *row, fl_arena *arena, fl_error *err)
{
    (void)arena;
    const matching *m = context;
    partial *own = local;
    bool found = fl_pattern_find_within(own->pattern, scope_of(row, m->search->field), NULL);
    fl_buf_char(&own->matches, (char)found);
    return fl_pattern_check(own->pattern, err) && fl_job_check(m->job, err);
}

static bool take_matches(void *context, void *local, bool *enough, fl_error *err)
{
    (void)enough, (void)err;
    matching *m = context;
    fl_buf *matches = &((partial *)local)->matches;
    for (size_t i = 0; i < matches->len; i++, m->position++)
        if (matches->data[i] && m->position < m->found->total)
            fl_selection_add(m->found, m->position);
    matches->len = 0;
    m->listener->tell(m->listener->context, m->found->count);
    return true;
}

static void close_partial(void *context, void *local)
{
    (void)context;
    partial *own = local;
    fl_pattern_free(own->pattern);
    fl_buf_free(&own->matches);
    free(own);
}

bool fl_matching_rows(fl_stream *rows, const fl_search *search, const fl_match_listener *listener,
                      fl_job *job, fl_selection *out, fl_error *err)
{
    uint64_t count = 0, none;
    bool ok = fl_stream_count(rows, job, &count, err);
    *out = fl_selection_none(count);
    matching m = {search, listener, job, .found = out};
    fl_str field = fl_cstr(search->field);
    fl_projection reads = {&field, search->field != NULL, .all = !search->field};
    if (!ok || fl_pass_run(rows,
                           &(fl_pass){"searching", reads, &m, .open = open_partial, test_row,
                                      take_matches, close_partial},
                           job, err))
        return ok;
    if (err->status != FL_BAD_ROW)
        return false;
    fl_buf path = {0};
    ok = search_pages(rows, &(fl_search){search->sought, search->field, .from = m.position - 1},
                      job, &none, &path, out, err);
    fl_buf_free(&path);
    return ok;
}

void fl_search_expression(const fl_search *search, const fl_schema *schema, fl_buf *out)
{
    fl_buf regex = {0};
    fl_sought_regex(search->sought, &regex);
    if (search->field) {
        fl_spell_field(FL_JINJA_EXPRESSION, fl_cstr(search->field), out);
    } else if (!fl_schema_field(schema, FL_STR(FL_WHOLE_ROW), 0)) {
        fl_buf_text(out, FL_WHOLE_ROW);
    } else {
        for (size_t i = 0; i < schema->field_count; i++) {
            fl_buf_text(out, i ? ", " : "[");
            fl_spell_field(FL_JINJA_EXPRESSION, schema->fields[i].name, out);
        }
        fl_buf_char(out, ']');
    }
    fl_buf_text(out, " is search_within(");
    fl_json_write_text(fl_buf_view(&regex), out);
    fl_buf_char(out, ')');
    fl_buf_free(&regex);
}

/* Chinese, Japanese and Thai have no spaces, so a few of their three-byte letters count as one. */
static size_t count_word_gaps(const fl_value *value)
{
    enum { ENOUGH_BYTES = 1000, LETTERS_IN_A_WORD = 3 };
    size_t spaces = 0, letters = 0;
    for (size_t i = 0; value && value->kind == FL_TEXT && i < FL_MIN(value->len, ENOUGH_BYTES);
         i++) {
        spaces += value->text[i] == ' ';
        letters += ((unsigned char)value->text[i] & 0xF0) == 0xE0;
    }
    return FL_MAX(spaces, letters / LETTERS_IN_A_WORD);
}

const char *fl_find_text_field(const fl_schema *schema, const fl_page_row *rows, size_t count,
                               fl_arena *arena)
{
    /* Names and addresses have fewer gaps a row. */
    enum { FEWEST_GAPS = 4 };
    const char *named = fl_guess_text_field(schema, arena);
    const fl_field *best = NULL;
    fl_examples examples =
        count > 0 ? fl_examples_in(schema, &rows->row.value, NULL) : (fl_examples){0};
    if (fl_example_is_labelled(examples.items) && !fl_example_has(examples.items, fl_cstr(named)))
        return fl_arena_str(arena, examples.items->body).ptr;
    count = FL_MIN(count, FL_ROWS_FOR_A_GUESS);
    for (size_t i = 0, most = FEWEST_GAPS * count; !named && i < schema->field_count; i++) {
        size_t gaps = 0;
        for (size_t row = 0; row < count; row++)
            if (!rows[row].problem && schema->fields[i].type->kind == FL_TYPE_STRING)
                gaps +=
                    count_word_gaps(fl_map_near(&rows[row].row.value, schema->fields[i].name, i));
        best = gaps > most ? &schema->fields[i] : best;
        most = FL_MAX(most, gaps);
    }
    return best ? fl_arena_str(arena, best->name).ptr : named;
}
