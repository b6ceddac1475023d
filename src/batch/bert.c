#include "batch/bert.h"

#include <stdlib.h>
#include <utf8proc.h>

#include "base/number.h"
#include "base/unicode.h"
#include "base/utf8.h"
#include "io/file.h"

#define LONGEST_WORD 100

static bool find_special(const fl_bert *bert, const char *token, int64_t *id, fl_error *err)
{
    size_t found = fl_intern_find(&bert->tokens, fl_cstr(token));
    *id = found == FL_NONE ? 0 : bert->ids.items[found];
    return found != FL_NONE ||
           fl_fail(err, FL_BAD_INPUT, "it has no %s token; give a BERT vocabulary", token);
}

bool fl_bert_load(const char *vocabulary, bool lowers, fl_bert *out, fl_error *err)
{
    fl_buf text = {0};
    bool ok = fl_file_read_text(vocabulary, &text, err);
    fl_str rest = fl_buf_view(&text), line, token;
    out->lowers = lowers;
    for (int64_t number = 0; ok && rest.len > 0 && fl_str_next(&rest, '\n', &line); number++) {
        int64_t id = number;
        line = token = fl_strip(line);
        if (fl_str_find(line, FL_STR("\t"), 0) != FL_NONE && fl_str_next(&line, '\t', &token) &&
            !fl_parse_int(fl_strip(line), &id))
            ok = fl_fail(err, FL_BAD_INPUT, "%s: line %" PRId64 ": an id should follow the tab",
                         vocabulary, number + 1);
        size_t place = fl_intern_add(&out->tokens, fl_strip(token));
        if (place == out->ids.count)
            FL_PUSH(out->ids, id);
        out->ids.items[place] = id;
    }
    fl_buf_free(&text);
    return ok && ((find_special(out, "[CLS]", &out->start, err) &&
                   find_special(out, "[SEP]", &out->separator, err) &&
                   find_special(out, "[UNK]", &out->unknown, err) &&
                   find_special(out, "[PAD]", &out->pad, err)) ||
                  fl_context(err, "%s", vocabulary));
}

void fl_bert_free(fl_bert *bert)
{
    fl_intern_free(&bert->tokens);
    free(bert->ids.items);
}

static bool is_chinese(uint32_t c)
{
    return (c >= 0x3400 && c <= 0x4DBF) || (c >= 0x4E00 && c <= 0x9FFF) ||
           (c >= 0xF900 && c <= 0xFAFF) || (c >= 0x20000 && c <= 0x2A6DF) ||
           (c >= 0x2A700 && c <= 0x2CEAF) || (c >= 0x2F800 && c <= 0x2FA1F);
}

static bool is_punctuation(uint32_t code)
{
    utf8proc_category_t category = utf8proc_category((int32_t)code);
    return code < 0x80
               ? code > ' ' && code < 0x7F && !fl_is_letter((char)code) && !fl_is_digit((char)code)
               : category >= UTF8PROC_CATEGORY_PC && category <= UTF8PROC_CATEGORY_PO;
}

static void clean(fl_str text, fl_buf *out)
{
    out->len = 0;
    for (size_t at = 0; at < text.len;) {
        uint32_t code = fl_utf8_next(text, &at);
        utf8proc_category_t category = utf8proc_category((int32_t)code);
        if (code == '\t' || code == '\n' || code == '\r' ||
            (category >= UTF8PROC_CATEGORY_ZS && category <= UTF8PROC_CATEGORY_ZP)) {
            fl_buf_char(out, ' ');
        } else if (code != FL_REPLACEMENT && category != UTF8PROC_CATEGORY_CN &&
                   category < UTF8PROC_CATEGORY_CC) {
            fl_buf_repeat(out, ' ', is_chinese(code));
            fl_buf_code_point(out, code);
            fl_buf_repeat(out, ' ', is_chinese(code));
        }
    }
}

static void add_pieces(const fl_bert *bert, fl_str word, fl_bert_row *row)
{
    size_t before = row->ids.count, start = 0,
           found = fl_utf8_length(word) > LONGEST_WORD ? FL_NONE : 0;
    for (size_t end; start < word.len && found != FL_NONE; start = end) {
        for (end = word.len; end > start; end = fl_utf8_previous(word, end)) {
            row->piece.len = 0;
            fl_buf_repeat(&row->piece, '#', start ? 2 : 0);
            fl_buf_str(&row->piece, fl_str_slice(word, start, end));
            if ((found = fl_intern_find(&bert->tokens, fl_buf_view(&row->piece))) != FL_NONE)
                break;
        }
        if (found != FL_NONE)
            FL_PUSH(row->ids, bert->ids.items[found]);
    }
    if (found == FL_NONE) {
        row->ids.count = before;
        FL_PUSH(row->ids, bert->unknown);
    }
}

static void lower(fl_bert_row *row)
{
    row->cased.len = 0;
    fl_buf_recase(&row->cased, fl_buf_view(&row->clean), FL_LOWER);
    char *decomposed = (char *)utf8proc_NFD((const uint8_t *)fl_buf_cstr(&row->cased));
    if (!decomposed)
        fl_out_of_memory();
    fl_str text = fl_cstr(decomposed);
    row->clean.len = 0;
    for (size_t at = 0; at < text.len;) {
        uint32_t code = fl_utf8_next(text, &at);
        if (utf8proc_category((int32_t)code) != UTF8PROC_CATEGORY_MN)
            fl_buf_code_point(&row->clean, code);
    }
    free(decomposed);
}

/* Returns how many ids it appended. */
static size_t add_text(const fl_bert *bert, fl_str text, fl_bert_row *row)
{
    size_t before = row->ids.count, start = 0;
    clean(text, &row->clean);
    if (bert->lowers)
        lower(row);
    text = fl_buf_view(&row->clean);
    for (size_t at = 0, next = 0; at < text.len; at = next) {
        uint32_t code = fl_utf8_next(text, &next);
        if (code != ' ' && !is_punctuation(code))
            continue;
        add_pieces(bert, fl_str_slice(text, start, at), row);
        add_pieces(bert, fl_str_slice(text, at, code == ' ' ? at : next), row);
        start = next;
    }
    add_pieces(bert, fl_str_from(text, start), row);
    return row->ids.count - before;
}

void fl_bert_encode(const fl_bert *bert, fl_str first, fl_str second, size_t max_length,
                    fl_bert_row *row)
{
    row->ids.count = 0;
    FL_PUSH(row->ids, bert->start);
    size_t whole = add_text(bert, first, row), a = whole;
    FL_PUSH(row->ids, bert->separator);
    size_t b = add_text(bert, second, row);
    for (size_t room = max_length - (b ? 3 : 2); a + b > room;)
        --*(a > b ? &a : &b);
    row->ids.items[a + 1] = bert->separator;
    memmove(row->ids.items + a + 2, row->ids.items + whole + 2, b * sizeof *row->ids.items);
    row->first_segment = a + 2;
    row->ids.count = a + 2 + b;
    if (b > 0)
        FL_PUSH(row->ids, bert->separator);
}

void fl_bert_row_free(fl_bert_row *row)
{
    free(row->ids.items);
    fl_buf_free(&row->clean);
    fl_buf_free(&row->cased);
    fl_buf_free(&row->piece);
}
