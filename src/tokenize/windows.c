#include "tokenize/windows.h"

#include "base/utf8.h"
#include "tokenize/tokenizer_internal.h"

static bool share_room(fl_windows *windows, size_t room, fl_truncation truncation, fl_error *err)
{
    size_t *kept = windows->kept;
    if (kept[0] + kept[1] <= room)
        return true;
    if (truncation == FL_CUT_LONGEST) {
        size_t longer = kept[0] > kept[1] ? 0 : 1;
        kept[!longer] = FL_MIN(kept[!longer], room / 2);
        kept[longer] = room - kept[!longer];
        return true;
    }
    size_t cut = truncation == FL_CUT_SECOND;
    if (kept[!cut] >= room)
        return fl_fail(err, FL_BAD_INPUT,
                       "the %s text has %zu tokens, which leaves the other no room in %zu; raise "
                       "--max-length, or use --truncate longest",
                       cut ? "first" : "second", kept[!cut], room);
    kept[cut] = room - kept[!cut];
    return true;
}

bool fl_cut_windows(const fl_tokenizer *tokenizer, const fl_tokens *first, const fl_tokens *second,
                    const fl_window_options *options, fl_windows *out, fl_error *err)
{
    enum { MOST_WINDOWS = 1000000 };
    size_t lengths[] = {first->count, second ? second->count : 0};
    *out = (fl_windows){tokenizer,        {first, second}, {lengths[0], lengths[1]},
                        .counts = {1, 1}, .count = 1,      .no_special = options->no_special};
    if (options->max_length == 0)
        return true;
    size_t special = options->no_special ? 0 : fl_tokenizer_special_count(tokenizer, second);
    if (options->max_length <= special)
        return fl_fail(
            err, FL_BAD_INPUT,
            "a length of %zu leaves no room beside the %zu special tokens; raise --max-length",
            options->max_length, special);
    if (!share_room(out, options->max_length - special, options->truncation, err))
        return false;
    for (size_t i = 0; i < 2 && options->slides; i++) {
        if (out->kept[i] == lengths[i])
            continue;
        if (options->stride >= out->kept[i])
            return fl_fail(err, FL_BAD_INPUT,
                           "a stride of %zu is not below the %zu tokens that a window has room "
                           "for; lower --stride, or raise --max-length",
                           options->stride, out->kept[i]);
        out->steps[i] = out->kept[i] - options->stride;
        out->counts[i] = 1 + (lengths[i] - out->kept[i] + out->steps[i] - 1) / out->steps[i];
        out->count *= out->counts[i];
    }
    return out->count <= MOST_WINDOWS ||
           fl_fail(err, FL_BAD_INPUT,
                   "one row would give more than the limit of 1,000,000 windows; lower --stride, "
                   "or add --truncate second");
}

/* The first of both; then each later one of the first text with all of the second; then the first
 * of the first text with the later ones of the second. */
static size_t tokens_passed(const fl_windows *windows, size_t index, size_t side)
{
    size_t across = windows->counts[1], middle = (windows->counts[0] - 1) * across;
    if (index == 0)
        return 0;
    return windows->steps[side] * (side == 0 ? (index > middle ? 0 : 1 + (index - 1) / across)
                                   : index > middle ? index - middle
                                                    : (index - 1) % across);
}

/* Returns how many tokens of that text the window has. */
static size_t find_window(const fl_windows *windows, size_t index, size_t side, size_t *start)
{
    size_t passed = tokens_passed(windows, index, side),
           left = windows->texts[side] ? windows->texts[side]->count - passed : 0,
           count = FL_MIN(windows->kept[side], left);
    *start = windows->tokenizer->cuts_start ? left - count : passed;
    return count;
}

void fl_window_starts(const fl_windows *windows, size_t index, size_t starts[2])
{
    for (size_t side = 0; side < 2; side++)
        find_window(windows, index, side, &starts[side]);
}

static bool is_blank(uint32_t code)
{
    return code == tk_byte_character(' ') || tk_is_space(code);
}

static void trim_offsets(const fl_tokenizer *tokenizer, fl_token *token, bool is_first,
                         bool is_word)
{
    fl_str text = fl_token_text(tokenizer, token);
    uint32_t leading = 0, trailing = 0;
    for (size_t at = 0; at < text.len && is_blank(fl_utf8_next(text, &at));)
        leading++;
    for (size_t end = text.len;
         end > 0 && is_blank(fl_utf8_next(text, &(size_t){end = fl_utf8_previous(text, end)}));)
        trailing++;
    /* RoBERTa's add_prefix_space sets its post-processor too. */
    bool keeps_space = tokenizer->keeps_first_space ||
                       (is_word && tokenizer->prefixes_words && tokenizer->zeroes_types);
    if (!(leading == 1 && keeps_space && (is_first || token->start == 0)))
        token->start = FL_MIN(token->start + leading, token->end);
    if (token->end >= trailing)
        token->end = FL_MAX(token->end - trailing, token->start);
}

void fl_window_tokens(const fl_windows *windows, size_t index, fl_tokens *out)
{
    const fl_tokenizer *tokenizer = windows->tokenizer;
    const tk_layout *layout = &tokenizer->layouts[windows->texts[1] != NULL];
    out->count = 0;
    for (const tk_place *place = layout->items; place < layout->items + layout->count; place++) {
        if (place->id != FL_NO_TOKEN) {
            if (!windows->no_special)
                FL_PUSH(*out, (fl_token){.id = place->id,
                                         .word = FL_ADDED,
                                         .type_id = place->type_id,
                                         .sequence = FL_ADDED});
            continue;
        }
        const fl_tokens *text = windows->texts[place->sequence];
        size_t start, side = (size_t)place->sequence,
                      count = find_window(windows, index, side, &start);
        /* In `tokenizers` a template's type ids reach a text's first window alone. */
        uint32_t type_id = tokens_passed(windows, index, side) == 0 || tokenizer->zeroes_types
                               ? place->type_id
                               : (uint32_t)place->sequence;
        FL_RESERVE(*out, out->count + count);
        if (count > 0)
            memcpy(out->items + out->count, text->items + start, count * sizeof *out->items);
        out->count += count;
        /* The encoder leaves zeros in these. */
        bool differs = place->sequence || type_id || tokenizer->trims_offsets;
        for (size_t i = 0; differs && i < count; i++) {
            fl_token *token = &out->items[out->count - count + i];
            token->sequence = place->sequence;
            token->type_id = type_id;
            if (tokenizer->trims_offsets)
                trim_offsets(tokenizer, token, i == 0, text->are_words);
        }
    }
}

bool fl_tokenizer_frames_ids(const fl_tokenizer *tokenizer)
{
    const tk_layout *layout = &tokenizer->layouts[0];
    size_t texts = 0, usual = 0;
    for (const tk_place *place = layout->items; place < layout->items + layout->count; place++) {
        texts += place->id == FL_NO_TOKEN && place->sequence == 0;
        usual += place->id <= INT32_MAX;
    }
    return texts == 1 && usual == layout->count - 1;
}

void fl_add_special_ids(const fl_tokenizer *tokenizer, bool closing, fl_ids *out)
{
    const tk_layout *layout = &tokenizer->layouts[0];
    bool is_after = false;
    for (const tk_place *place = layout->items; place < layout->items + layout->count; place++) {
        is_after |= place->id == FL_NO_TOKEN;
        if (place->id != FL_NO_TOKEN && is_after == closing)
            FL_PUSH(*out, place->id);
    }
}
