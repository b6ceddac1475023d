/* Writes the tokenizer.json that a vocab.txt stands for. */
#include "base/number.h"
#include "base/utf8.h"
#include "tokenize/load/files.h"
#include "tokenize/text.h"
#include "value/json.h"

bool tk_json_of_vocabulary(fl_str vocabulary, bool cased, fl_buf *out, fl_error *err)
{
    static const char *const specials[] = {"[UNK]", "[CLS]", "[SEP]", "[PAD]", "[MASK]"};
    uint64_t ids[FL_COUNT(specials)] = {0}, line = 0;
    bool found[FL_COUNT(specials)] = {false};
    if (!fl_utf8_valid(vocabulary))
        return fl_fail(err, FL_BAD_INPUT, "line %zu is not UTF-8, so this is no vocab.txt",
                       fl_line_at(vocabulary, fl_utf8_valid_prefix(vocabulary)));
    vocabulary.len -= fl_str_ends(vocabulary, FL_STR("\n"));
    fl_buf_text(
        out, "{\"version\":\"1.0\",\"model\":{\"type\":\"WordPiece\",\"unk_token\":\"[UNK]\","
             "\"continuing_subword_prefix\":\"##\",\"max_input_chars_per_word\":100,\"vocab\":{");
    for (fl_str token; fl_str_next(&vocabulary, '\n', &token); line++) {
        uint64_t id = line;
        token.len = tk_before_spaces(token);
        size_t tab = fl_str_find(token, FL_STR("\t"), 0);
        if (tab != FL_NONE && fl_parse_uint(fl_str_from(token, tab + 1), &id))
            token.len = tab;
        for (size_t i = 0; i < FL_COUNT(specials); i++) {
            ids[i] = fl_str_is(token, specials[i]) ? id : ids[i];
            found[i] |= fl_str_is(token, specials[i]);
        }
        fl_buf_text(out, line ? "," : "");
        fl_json_write_text(token, out);
        fl_buf_char(out, ':');
        fl_buf_uint(out, id);
    }
    fl_buf_text(out, "}},\"added_tokens\":[");
    for (size_t i = 0; i < FL_COUNT(specials); i++) {
        if (i < 3 && !found[i])
            return fl_fail(err, FL_BAD_INPUT,
                           "a vocab.txt has one token a line, and needs %s among them",
                           specials[i]);
        if (found[i])
            fl_buf_printf(out,
                          "%s{\"id\":%" PRIu64
                          ",\"content\":\"%s\",\"single_word\":false,\"lstrip\":false,\"rstrip\":"
                          "false,\"normalized\":false,\"special\":true}",
                          i ? "," : "", ids[i], specials[i]);
    }
    fl_buf_printf(out,
                  "],\"normalizer\":{\"type\":\"BertNormalizer\",\"clean_text\":true,\"handle_"
                  "chinese_chars\":true,\"strip_accents\":null,\"lowercase\":%s},"
                  "\"pre_tokenizer\":{\"type\":\"BertPreTokenizer\"},\"post_processor\":{\"type\":"
                  "\"BertProcessing\",\"cls\":[\"[CLS]\",%" PRIu64 "],\"sep\":[\"[SEP]\",%" PRIu64
                  "]},"
                  "\"decoder\":{\"type\":\"WordPiece\",\"prefix\":\"##\",\"cleanup\":true}}\n",
                  cased ? "false" : "true", ids[1], ids[2]);
    return true;
}
