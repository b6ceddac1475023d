#include "inspect/search.h"

#include <stdlib.h>
#include <strings.h>

#include "base/number.h"
#include "base/scan.h"
#include "base/unicode.h"
#include "stream/pass.h"
#include "value/json.h"
#include "value/roles.h"

#define FIRST_PAGE 32
#define LARGEST_PAGE 4096
#define PAGE_BYTES ((size_t)8 << 20)

size_t fl_smart_find(fl_str text, fl_str needle)
{
    for (size_t i = 0; i < needle.len; i++)
        if (needle.ptr[i] >= 'A' && needle.ptr[i] <= 'Z')
            return fl_str_find(text, needle, 0);
    if (needle.len == 0 || text.len < needle.len)
        return FL_NONE;
    char first = needle.ptr[0], capital = (char)(fl_is_letter(first) ? first & ~0x20 : first);
    for (const char *at = text.ptr, *end = at + text.len - needle.len + 1;
         (at = fl_scan_for(at, end, first, capital, first)) < end; at++)
        if (strncasecmp(at, needle.ptr, needle.len) == 0)
            return (size_t)(at - text.ptr);
    return FL_NONE;
}

static bool holds(const fl_value *value, fl_str needle, fl_buf *path)
{
    size_t before = path->len;
    if (value->kind == FL_TEXT)
        return fl_smart_find(fl_value_str(value), needle) != FL_NONE;
    if (value->kind < FL_TEXT) {
        fl_value_print(value, path);
        bool found = value->kind != FL_NULL &&
                     fl_smart_find(fl_str_from(fl_buf_view(path), before), needle) != FL_NONE;
        path->len = before;
        return found;
    }
    for (size_t i = 0; value->kind >= FL_LIST && i < value->len; i++, path->len = before) {
        if (value->kind == FL_LIST) {
            fl_buf_char(path, '[');
            fl_buf_uint(path, i);
            fl_buf_char(path, ']');
        } else {
            fl_buf_repeat(path, '.', before > 0);
            fl_buf_str(path, value->members[i].key);
        }
        if (holds(value->kind == FL_LIST ? &value->items[i] : &value->members[i].value, needle,
                  path))
            return true;
    }
    return false;
}

static bool is_match(const fl_page_row *row, const fl_search *search, fl_buf *path)
{
    if (search->text)
        return holds(&row->row.value, fl_cstr(search->text), path);
    const fl_value *value = fl_value_at(&row->row.value, fl_cstr(search->field));
    return row->problem ||
           (search->field && (!value || value->kind == FL_NULL ||
                              (value->kind == FL_TEXT && fl_strip(fl_value_str(value)).len == 0)));
}

bool fl_search_rows(fl_stream *rows, const fl_search *search, fl_job *job, uint64_t *position,
                    fl_buf *path, fl_error *err)
{
    fl_page_row *page = fl_calloc(LARGEST_PAGE, sizeof *page);
    fl_arena arena = {0};
    bool ok = true;
    *position = UINT64_MAX;
    uint64_t edge = search->from + !search->backwards;
    for (size_t size = FIRST_PAGE, got = 1; ok && got > 0 && *position == UINT64_MAX;
         fl_arena_reset(&arena)) {
        size = search->backwards ? FL_MIN(size, edge) : size;
        uint64_t first = search->backwards ? edge - size : edge;
        ok = fl_job_check(job, err) &&
             fl_stream_page(rows, first, size, job, &arena, page, &got, err);
        for (size_t i = 0; ok && i < got && *position == UINT64_MAX; i++) {
            size_t at = search->backwards ? got - 1 - i : i;
            *position = is_match(&page[at], search, path) ? first + at : UINT64_MAX;
        }
        edge = search->backwards ? first : first + got;
        size = arena.reserved < PAGE_BYTES ? FL_MIN(2 * size, LARGEST_PAGE) : size;
        fl_job_report(job, "searching", -1, edge);
    }
    fl_arena_free(&arena);
    free(page);
    return ok;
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
