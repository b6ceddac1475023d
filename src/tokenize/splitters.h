/* The commonest ways to cut text into words, written out by hand. Each fills a batch. */
#ifndef FL_TOKENIZE_SPLITTERS_H
#define FL_TOKENIZE_SPLITTERS_H

#include "tokenize/text.h"

/* A splitter stops once it has this many words, and may overshoot by a window's worth. */
#define TK_BATCH 512
#define TK_BATCH_ROOM (TK_BATCH + TK_WINDOW)

/* Some of the words of a piece:
 *     for (tk_batch_start(&batch, piece); tk_batch_next(&batch);)
 *         split, and then use the words */
typedef struct {
    tk_piece piece;
    size_t at;      /* where the splitter goes on */
    bool has_seams; /* some spans are only parts of words */
    size_t count;
    struct {
        size_t start, end;
    } spans[TK_BATCH_ROOM];
} tk_batch;

static inline void tk_batch_start(tk_batch *batch, tk_piece piece)
{
    batch->piece = piece;
    batch->at = 0;
    batch->has_seams = false;
}

static inline bool tk_batch_next(tk_batch *batch)
{
    batch->count = 0;
    return batch->at < batch->piece.len;
}

static inline tk_piece tk_batch_word(const tk_batch *batch, size_t index)
{
    return tk_slice(batch->piece, batch->spans[index].start, batch->spans[index].end);
}

static inline bool tk_batch_ends_word(const tk_batch *batch, size_t index)
{
    size_t end = batch->spans[index].end;
    return !batch->has_seams || ((end == batch->piece.len) | (batch->piece.ptr[end] >> 7 & 1));
}

/* The pattern of GPT-2, which ByteLevel uses. */
#define TK_GPT2_PATTERN \
    "'s|'t|'re|'ve|'m|'ll|'d| ?\\p{L}+| ?\\p{N}+| ?[^\\s\\p{L}\\p{N}]+|\\s+(?!\\S)|\\s+"
/* That of Qwen, with `number` as "\\p{N}", and of Llama 3 and GPT-4, as "\\p{N}{1,3}". */
#define TK_QWEN_PATTERN(number)                                          \
    "(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\\r\\n\\p{L}\\p{N}]?\\p{L}+|" number \
    "| ?[^\\s\\p{L}\\p{N}]+[\\r\\n]*|\\s*[\\r\\n]+|\\s+(?!\\S)|\\s+"

/* The matches of those three. */
void tk_split_as_gpt2(tk_batch *batch);
void tk_split_as_qwen(tk_batch *batch);
void tk_split_as_llama(tk_batch *batch);

/* At white space, which is dropped. */
void tk_split_at_spaces(tk_batch *batch);
/* The same, and around each punctuation mark. */
void tk_split_as_bert(tk_batch *batch);

typedef enum {
    TK_AT_EACH_MARK,
    TK_AT_FIRST_OF_MARKS,  /* not before one that follows another */
    TK_AT_MARKS_AND_SEAMS, /* also inside words, where tk_is_seam says; the mark is not ASCII */
} tk_mark_rule;

void tk_split_before_marks(tk_batch *batch, fl_str mark, tk_mark_rule rule);

/* Whether an ASCII letter meets an ASCII digit or symbol. */
static inline bool tk_is_seam(char a, char b)
{
    return a > ' ' && a <= '~' && b > ' ' && b <= '~' && fl_is_letter(a) != fl_is_letter(b);
}

#endif
