/* Cuts Japanese text where an analyser does. A line goes in; a line for each morpheme comes out,
 * its surface first; then "EOS". */
#include <wchar.h>

#include "base/utf8.h"
#include "tokenize/tokenizer_internal.h"

#define PATIENCE 30

static const tk_analyser analysers[] = {
    {"jumanpp", "jumanpp", 4096, ' '},
    {"juman", "juman", 49997, ' '},
    {"mecab", "mecab --input-buffer-size=1000000", 999999, '\t'},
};

const tk_analyser *tk_analyser_named(const char *name)
{
    for (size_t i = 0; name && i < FL_COUNT(analysers); i++)
        if (strcmp(analysers[i].name, name) == 0)
            return &analysers[i];
    return NULL;
}

/* How much of `rest` the surface stands for, or 0. MeCab drops spaces, and Juman++ respells a
 * few characters that stand alone. */
static size_t match_surface(fl_str rest, fl_str surface)
{
    static const char *const respelt[][2] = {{" ", "　"}, {" ", "\\␣"}, {"\"", "”"},
                                             {"<", "＜"}, {">", "＞"},  {"\t", "\\t"}};
    for (size_t i = 0; i < FL_COUNT(respelt); i++)
        if (fl_str_is(surface, respelt[i][1]) && fl_str_starts(rest, fl_cstr(respelt[i][0])))
            return 1;
    size_t spaces = 0;
    while (spaces < rest.len && rest.ptr[spaces] == ' ')
        spaces++;
    return surface.len > 0 && fl_utf8_valid(surface) &&
                   fl_str_starts(fl_str_from(rest, spaces), surface)
               ? spaces + surface.len
               : 0;
}

static void pass_morpheme(const tk_cutter *self, fl_text_encoder *encoder, tk_piece morpheme)
{
    if (encoder->trace && morpheme.len > 0)
        FL_PUSH(encoder->trace->morphemes, morpheme.origins[0]);
    tk_pass_on(self, encoder, morpheme);
}

static bool pass_answer(const tk_cutter *self, fl_text_encoder *encoder, tk_piece piece)
{
    char separator = encoder->tokenizer->analyser->separator;
    fl_str lines = fl_buf_view(&encoder->answer), line, surface;
    for (lines.len -= strlen("EOS\n"); fl_str_next(&lines, '\n', &line) && line.len > 0;) {
        bool is_other_reading =
            separator == ' ' && fl_str_starts(line, FL_STR("@ ")) &&
            !(fl_str_starts(line, FL_STR("@ @ @")) && fl_str_starts(tk_str(piece), FL_STR("@")));
        if (is_other_reading || !fl_str_next(&line, separator, &surface))
            continue;
        size_t len = match_surface(tk_str(piece), surface);
        if (len == 0)
            return false;
        pass_morpheme(self, encoder, tk_slice(piece, 0, len));
        piece = tk_slice(piece, len, piece.len);
    }
    pass_morpheme(self, encoder, piece);
    return fl_str_trim(tk_str(piece)).len == 0;
}

/* False if the analyser refuses the text, so that a shorter one may do. */
static bool analyse(const tk_cutter *self, fl_text_encoder *encoder, tk_piece piece)
{
    const fl_tokenizer *tokenizer = encoder->tokenizer;
    if (piece.len > tokenizer->analyser->longest)
        return false;
    /* Juman++ would take this for a comment, and never answer. */
    for (; fl_str_starts(tk_str(piece), FL_STR("# ")); piece = tk_slice(piece, 1, piece.len))
        pass_morpheme(self, encoder, tk_slice(piece, 0, 1));
    encoder->request.len = 0;
    fl_buf_str(&encoder->request, tk_str(piece));
    fl_buf_char(&encoder->request, '\n');
    if (!encoder->child)
        encoder->child = fl_child_start(tokenizer->analyser_command, encoder->err);
    bool ok = encoder->child && fl_child_ask(encoder->child, fl_buf_view(&encoder->request), "EOS",
                                             PATIENCE, &encoder->answer, encoder->err);
    if (ok && fl_str_starts(fl_buf_view(&encoder->answer), FL_STR("# ERROR")))
        return false;
    if (ok && pass_answer(self, encoder, piece))
        return true;
    if (ok)
        fl_error_set(encoder->err, FL_BAD_INPUT,
                     "its morphemes do not make up the text; check that its dictionary is whole "
                     "and in UTF-8");
    fl_error_prepend(encoder->err, "the analyser %s (`%s`)", tokenizer->analyser->name,
                     tokenizer->analyser_command);
    fl_error_append(encoder->err, "install it or give --segmenter-command, or choose another with "
                                  "--segmenter jumanpp, juman, mecab or none");
    fl_child_stop(encoder->child);
    encoder->child = NULL;
    return encoder->failed = true;
}

static bool is_among(uint32_t code, const wchar_t *set)
{
    return code && wcschr(set, (wchar_t)code);
}

/* After a run of closing marks, outside any brackets. */
static size_t sentence_end(fl_str text, bool minds_brackets)
{
    size_t depth = 0;
    bool closing = false;
    for (size_t at = 0, start = 0; at < text.len; start = at) {
        uint32_t code = fl_utf8_next(text, &at);
        bool closes = is_among(code, L"。．？！♪☆★…?!");
        if (closing && !closes)
            return start;
        depth += minds_brackets && is_among(code, L"（(「『");
        depth -= depth > 0 && is_among(code, L"）)」』");
        closing = closes && depth == 0;
    }
    return text.len;
}

void tk_cut_morphemes(const tk_cutter *self, fl_text_encoder *encoder, tk_piece piece)
{
    if (encoder->failed || analyse(self, encoder, piece))
        return;
    size_t longest = encoder->tokenizer->analyser->longest;
    for (size_t end; piece.len > 0 && !encoder->failed; piece = tk_slice(piece, end, piece.len)) {
        fl_str window = {piece.ptr, piece.len > longest
                                        ? fl_utf8_previous(tk_str(piece), longest + 1)
                                        : piece.len};
        end = sentence_end(window, true);
        /* A bracket that never closes must not make one sentence of the rest. */
        end = end == window.len && window.len < piece.len ? sentence_end(window, false) : end;
        if (!analyse(self, encoder, tk_slice(piece, 0, end))) {
            fl_error_set(
                encoder->err, FL_BAD_INPUT,
                "the analyser %s refuses a sentence of this text; choose another with --segmenter",
                encoder->tokenizer->analyser->name);
            encoder->failed = true;
        }
    }
}
