/* Normalizing never reaches across an ASCII space, so each run between those goes its own way: most
 * are a few letters and digits, which are hashed where they lie. */
#include "audit/words.h"

#include <stdlib.h>
#include <utf8proc.h>

#include "audit/forms.h"
#include "base/scan.h"
#include "base/tables/hash.h"
#include "base/unicode.h"
#include "base/utf8.h"

enum { SHORT_WORD = 16, STRIDE = 4 * FL_BLOCK, PADDING = STRIDE + SHORT_WORD };

/* A character's form may also be nothing, or a single code point plus FIRST_CODE. */
enum { NOTHING = FL_NEEDS_CONTEXT + 1, FIRST_CODE };

static bool is_punctuation(uint32_t code)
{
    utf8proc_category_t kind = utf8proc_category((int32_t)code);
    return kind >= UTF8PROC_CATEGORY_PC && kind <= UTF8PROC_CATEGORY_PO;
}

static fl_form_table forms;

static uint32_t make_form(fl_str normal)
{
    size_t at = 0;
    uint32_t first = fl_utf8_next(normal, &at);
    return at < normal.len         ? FL_NEEDS_CONTEXT
           : is_punctuation(first) ? NOTHING
                                   : FIRST_CODE + first;
}

/* Reads SHORT_WORD bytes, whatever the length. `lower` is set in each byte. */
static inline uint64_t hash_short(const char *word, size_t len, uint64_t lower)
{
    static const unsigned char kept[2 * SHORT_WORD] = {255, 255, 255, 255, 255, 255, 255, 255,
                                                       255, 255, 255, 255, 255, 255, 255, 255};
    uint64_t halves[2], masks[2];
    memcpy(halves, word, sizeof halves);
    memcpy(masks, kept + SHORT_WORD - len, sizeof masks);
    return fl_hash_mix(fl_hash_mix(((halves[1] | lower) & masks[1]) + len * FL_GOLDEN_GAMMA) ^
                       ((halves[0] | lower) & masks[0]));
}

static void end_word(fl_text_words *words)
{
    fl_buf *word = &words->word;
    if (word->len == 0)
        return;
    memset(fl_buf_reserve(word, SHORT_WORD), 0, SHORT_WORD);
    FL_PUSH(words->hashes, word->len <= SHORT_WORD ? hash_short(word->data, word->len, 0)
                                                   : fl_bytes_hash(fl_buf_view(word)));
    word->len = 0;
}

static void add_in_context(fl_str run, fl_text_words *words)
{
    words->normal.len = 0;
    fl_normalize_text(run, &words->normal);
    fl_str normal = fl_buf_view(&words->normal);
    for (size_t at = 0, start = 0; at < normal.len; start = at) {
        uint32_t code = fl_utf8_next(normal, &at);
        if (code == ' ')
            end_word(words);
        else if (!is_punctuation(code))
            fl_buf_str(&words->word, fl_str_slice(normal, start, at));
    }
}

static void add_run(fl_str run, fl_text_words *words)
{
    size_t known = words->hashes.count;
    for (size_t at = 0; at < run.len;) {
        uint32_t form = fl_character_form(&forms, fl_utf8_next(run, &at), make_form);
        if (form >= FIRST_CODE + 0x80) {
            fl_buf_code_point(&words->word, form - FIRST_CODE);
        } else if (form >= FIRST_CODE) {
            fl_buf_char(&words->word, (char)(form - FIRST_CODE));
        } else if (form == FL_SPACE_FORM) {
            end_word(words);
        } else if (form == FL_NEEDS_CONTEXT) {
            words->hashes.count = known;
            words->word.len = 0;
            add_in_context(run, words);
            break;
        }
    }
    end_word(words);
}

static inline void add_word(const char *run, size_t len, fl_text_words *words)
{
    size_t plain = (size_t)__builtin_ctz(~(fl_block_letters(run) | fl_block_digits(run)));
    /* A digit already has the bit that lowers a letter. */
    if (plain == len ||
        (plain > 0 && plain + 1 == len && (unsigned char)run[plain] < 0x80 &&
         fl_character_form(&forms, (unsigned char)run[plain], make_form) == NOTHING))
        FL_PUSH(words->hashes, hash_short(run, plain, 0x2020202020202020U));
    else
        add_run((fl_str){run, len}, words);
}

static inline uint64_t find_spaces(const char *bytes)
{
    uint64_t spaces = 0;
    for (unsigned i = 0; i < STRIDE; i += FL_BLOCK)
        spaces |= (uint64_t)fl_block_any(bytes + i, ' ', '\n', '\t') << i;
    return spaces;
}

void fl_hash_words(fl_str text, fl_text_words *words)
{
    words->padded.len = 0;
    fl_buf_str(&words->padded, text);
    memset(fl_buf_reserve(&words->padded, PADDING), ' ', PADDING);
    const char *bytes = words->padded.data;
    for (size_t base = 0, start = 0; base <= text.len; base += STRIDE) {
        for (uint64_t spaces = find_spaces(bytes + base); spaces && start < text.len;
             spaces &= spaces - 1) {
            size_t end = base + (size_t)__builtin_ctzll(spaces);
            if (end > start)
                add_word(bytes + start, end - start, words);
            start = end + 1;
        }
    }
}

void fl_text_words_free(fl_text_words *words)
{
    free(words->hashes.items);
    fl_buf_free(&words->padded);
    fl_buf_free(&words->normal);
    fl_buf_free(&words->word);
}
