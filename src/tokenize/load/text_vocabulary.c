/* Describes the vocabularies that come as text: vocab.txt, and vocab.json with merges.txt. */
#include "base/number.h"
#include "base/utf8.h"
#include "tokenize/load/description.h"
#include "tokenize/text.h"

static size_t count_lines(fl_str text)
{
    size_t count = 1;
    for (size_t i = 0; i < text.len; i++)
        count += text.ptr[i] == '\n';
    return count;
}

static bool has_needed_tokens(tk_description *self, const fl_value *vocab, fl_error *err)
{
    static const size_t needed[] = {TK_UNK, TK_CLS, TK_SEP};
    for (size_t i = 0; i < FL_COUNT(needed); i++)
        if (!tk_declared_token(self, needed[i]) && !tk_get(vocab, self->class->tokens[needed[i]]))
            return fl_fail(err, FL_BAD_INPUT,
                           "a vocab.txt has one token a line, and needs %s among them",
                           self->class->tokens[needed[i]]);
    return true;
}

bool tk_convert_lines(tk_description *self, fl_error *err)
{
    fl_str text = fl_without_bom(fl_buf_view(&self->bytes));
    if (!fl_utf8_valid(text))
        return fl_fail(err, FL_BAD_INPUT, "line %zu is not UTF-8, so this is no vocab.txt",
                       fl_line_at(text, fl_utf8_valid_prefix(text)));
    text.len -= fl_str_ends(text, FL_STR("\n"));
    if (count_lines(text) >= TK_MOST_IDS)
        return fl_fail(err, FL_BAD_INPUT, "it has more than the limit of %s tokens",
                       fl_grouped(TK_MOST_IDS).text);
    fl_member *tokens = FL_ARENA_ARRAY(&self->values, fl_member, count_lines(text));
    size_t line = 0;
    for (fl_str token; fl_str_next(&text, '\n', &token); line++) {
        uint64_t id = line;
        token.len = tk_before_spaces(token);
        size_t tab = fl_str_find(token, FL_STR("\t"), 0);
        if (tab != FL_NONE && fl_parse_uint(fl_str_from(token, tab + 1), &id))
            token.len = tab;
        tokens[line] = (fl_member){token, fl_uint(id), NULL};
    }
    fl_value vocab = fl_map(tokens, line),
             model = tk_part_of(self, "{'type':'WordPiece','continuing_subword_prefix':'##',"
                                      "'max_input_chars_per_word':100}");
    tk_set(self, &model, "vocab", vocab);
    tk_set(self, &self->json, "model", model);
    return !self->is_guessed || has_needed_tokens(self, &vocab, err);
}

static bool read_merges(tk_description *self, const char *path, fl_value *out, fl_error *err)
{
    fl_buf bytes = {0};
    bool ok = fl_file_read_text(path, &bytes, err);
    fl_str text = fl_arena_take(&self->values, &bytes);
    fl_sha256_add(&self->side_hash, text);
    FL_ARENA_PUSH(&self->arena, self->side_files, path);
    fl_value *merges = FL_ARENA_ARRAY(&self->values, fl_value, count_lines(text));
    size_t count = 0, number = 1;
    for (fl_str line; ok && fl_str_next(&text, '\n', &line); number++) {
        line.len -= fl_str_ends(line, FL_STR("\r"));
        if (line.len == 0 || fl_str_starts(line, FL_STR("#version")))
            continue;
        size_t space = fl_str_find(line, FL_STR(" "), 0);
        ok = (space != FL_NONE && fl_str_find(line, FL_STR(" "), space + 1) == FL_NONE) ||
             fl_fail(err, FL_BAD_INPUT, "line %zu of merges.txt is not two tokens and a space",
                     number);
        merges[count++] = fl_text(line);
    }
    *out = fl_list(merges, count);
    return ok;
}

bool tk_convert_merges(tk_description *self, fl_error *err)
{
    const char *path;
    fl_value vocab, merges, model = tk_part_of(self, "{'type':'BPE'}");
    if (!tk_parse_object(fl_buf_view(&self->bytes), &self->values, &vocab, err) ||
        !tk_find_file(self, "merges.txt", &path, err))
        return false;
    if (!path)
        return fl_fail(err, FL_BAD_INPUT, "it needs a merges.txt beside it");
    if (!read_merges(self, path, &merges, err))
        return false;
    tk_set(self, &model, "vocab", vocab);
    tk_set(self, &model, "merges", merges);
    tk_set(self, &self->json, "model", model);
    return true;
}
