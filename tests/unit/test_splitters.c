#include "tests/unit/unit.h"
#include "tokenize/pattern.h"
#include "tokenize/splitters.h"

#define MARK TK_SPACE_MARK
#define PUNCTUATION "\\p{P}!-/:-@\\[-`{-~"

static const char *const pieces[] = {
    "a", "Word", "averyveryverylongrunofletters", " ", " ", "  ", "\n", "\r\n", "\t", "'", "'s",
    "'LL", "'re", "7", "2024", ".", "?!", "@[`{~", "\x1C", "\x7F",
    /* The rest are not ASCII. */
    "'ſ", "²", "é", "茶", "\u00A0", "\u3000", "\u0301", "🙂", "\xC2\x85", "—", MARK, MARK};

enum { ASCII_PIECES = 20 };

/* Texts run from empty to several batches long, and every other one is ASCII. */
static void check_splitter(void (*splitter)(tk_batch *), const char *words, size_t piece_count)
{
    fl_random random = {1};
    fl_buf buffer = {0};
    tk_text padded = {0};
    tk_pattern pattern;
    fl_error err;
    assert_true(tk_regex(fl_cstr(words), &pattern, &err));
    for (int round = 0; round < 3000; round++) {
        draw_text(&random, pieces, round % 2 ? piece_count : ASCII_PIECES,
                  round % 100 < 2 ? 3000 : 60, &buffer);
        fl_str text = fl_buf_view(&buffer);
        tk_start(&padded, text);
        tk_batch batch;
        size_t start, end = 0;
        for (tk_batch_start(&batch, tk_view(&padded)); tk_batch_next(&batch);) {
            splitter(&batch);
            for (size_t i = 0; i < batch.count; i++) {
                assert_true(pattern.find(&pattern, text, end, &start, &end));
                assert_int_equal(batch.spans[i].start, start);
                assert_int_equal(batch.spans[i].end, end);
            }
        }
        assert_false(pattern.find(&pattern, text, end, &start, &end));
    }
    tk_pattern_free(&pattern);
    tk_text_free(&padded);
    fl_buf_free(&buffer);
}

TEST(the_known_patterns_match_what_oniguruma_matches)
{
    check_splitter(tk_split_as_gpt2, TK_GPT2_PATTERN, FL_COUNT(pieces));
    check_splitter(tk_split_as_qwen, TK_QWEN_PATTERN("\\p{N}"), FL_COUNT(pieces));
    check_splitter(tk_split_as_llama, TK_QWEN_PATTERN("\\p{N}{1,3}"), FL_COUNT(pieces));
}

TEST(words_end_at_spaces_and_for_bert_at_punctuation)
{
    check_splitter(tk_split_at_spaces, "\\S+", FL_COUNT(pieces));
    check_splitter(tk_split_as_bert, "[" PUNCTUATION "]|[^\\s" PUNCTUATION "]+", FL_COUNT(pieces));
}

static void at_each_mark(tk_batch *batch)
{
    tk_split_before_marks(batch, FL_STR(MARK), TK_AT_EACH_MARK);
}

static void at_each_blank(tk_batch *batch)
{
    tk_split_before_marks(batch, FL_STR(" "), TK_AT_EACH_MARK);
}

static void at_first_of_marks(tk_batch *batch)
{
    tk_split_before_marks(batch, FL_STR(MARK), TK_AT_FIRST_OF_MARKS);
}

static void at_marks_and_seams(tk_batch *batch)
{
    tk_split_before_marks(batch, FL_STR(MARK), TK_AT_MARKS_AND_SEAMS);
}

TEST(words_start_at_marks)
{
    check_splitter(at_each_mark, "(?m:.)[^" MARK "]*", FL_COUNT(pieces));
    check_splitter(at_each_blank, "(?m:.)[^ ]*", FL_COUNT(pieces));
    check_splitter(at_first_of_marks, MARK "+[^" MARK "]*|[^" MARK "]+", FL_COUNT(pieces));
    check_splitter(at_marks_and_seams,
                   "(?m:.+?)(?:(?=" MARK ")|\\z|(?<=[a-zA-Z])(?=[!-@\\[-`{-~])|"
                   "(?<=[!-@\\[-`{-~])(?=[a-zA-Z]))",
                   FL_COUNT(pieces));
}

RUN_TESTS(cmocka_unit_test(the_known_patterns_match_what_oniguruma_matches),
          cmocka_unit_test(words_end_at_spaces_and_for_bert_at_punctuation),
          cmocka_unit_test(words_start_at_marks))
