#include "inspect/previews/token_map.h"

#include "base/utf8.h"
#include "inspect/previews/one_row.h"
#include "stage/model/pair_tokens.h"

/* Offsets in every unit, by code point; and for a list of words, each one's first code point. */
typedef struct {
    FL_VEC(uint32_t) offsets[FL_UNITS];
    FL_VEC(uint32_t) words;
    fl_str text;
} ruler;

static fl_str measure(const fl_value *value, fl_arena *arena, ruler *out)
{
    fl_buf joined = {0};
    for (size_t i = 0, points = 0; value && i < (value->kind == FL_LIST ? value->len : 1); i++) {
        fl_str word = fl_value_str(value->kind == FL_LIST ? &value->items[i] : value);
        fl_buf_repeat(&joined, ' ', i > 0);
        fl_buf_str(&joined, word);
        if (value->kind == FL_LIST)
            FL_ARENA_PUSH(arena, out->words, (uint32_t)points);
        points += fl_utf8_length(word) + 1;
    }
    fl_str text = out->text = fl_arena_take(arena, &joined);
    for (size_t at = 0, units = 0;; units += 1 + (size_t)(fl_utf8_next(text, &at) > 0xFFFF)) {
        FL_ARENA_PUSH(arena, out->offsets[FL_IN_BYTES], (uint32_t)at);
        FL_ARENA_PUSH(arena, out->offsets[FL_IN_UTF16], (uint32_t)units);
        if (at == text.len)
            return text;
    }
}

static uint32_t offset_at(const ruler *r, fl_unit unit, size_t point)
{
    return unit == FL_IN_CODE_POINTS
               ? (uint32_t)point
               : r->offsets[unit].items[FL_MIN(point, r->offsets[unit].count - 1)];
}

static fl_mapped_token place(const fl_tokenizer *tokenizer, const fl_token *token,
                             const ruler *rulers, fl_arena *arena)
{
    fl_mapped_token placed = {*token, fl_arena_str(arena, fl_token_text(tokenizer, token)),
                              .label = FL_IGNORED};
    placed.is_unknown =
        token->id == fl_tokenizer_about(tokenizer)->unknown_id && token->sequence != FL_ADDED;
    placed.is_special =
        token->sequence == FL_ADDED || fl_tokenizer_is_special(tokenizer, token->id);
    if (token->sequence == FL_ADDED)
        return placed;
    const ruler *r = &rulers[token->sequence];
    size_t base = (size_t)token->word < r->words.count ? r->words.items[token->word] : 0;
    for (fl_unit unit = 0; unit < FL_UNITS; unit++) {
        placed.starts[unit] = offset_at(r, unit, base + token->start) - offset_at(r, unit, base);
        placed.ends[unit] = offset_at(r, unit, base + token->end) - offset_at(r, unit, base);
    }
    placed.from = offset_at(r, FL_IN_BYTES, base + token->start);
    placed.to = offset_at(r, FL_IN_BYTES, base + token->end);
    /* Some models' unknown token is also their end token, which a template writes out. */
    placed.is_unknown &=
        !fl_str_eq(placed.text, fl_str_slice(r->text, placed.from, FL_MAX(placed.from, placed.to)));
    return placed;
}

/* An export numbers tags that are text; here they keep their names. */
static fl_str tag_of(const fl_tokenizing *tokenizing, const fl_tokenized *row, size_t index,
                     fl_arena *arena)
{
    const fl_token *token = &row->window.items[index];
    const fl_value *tag = token->sequence == 0 ? &row->tags->items[token->word] : NULL;
    if (!tag || tag->kind != FL_TEXT)
        return fl_arena_str(
            arena, fl_type_label(tokenizing->tag_type,
                                 &(fl_value){FL_INT, .integer = row->labels.items[index]}));
    bool continues = index > 0 && token[-1].word == token->word;
    fl_str name =
        fl_arena_str(arena, continues && !tokenizing->aligns_all ? FL_STR("") : fl_value_str(tag));
    if (continues && fl_str_starts(name, FL_STR("B-")))
        *(char *)name.ptr = 'I';
    return name;
}

static void map_tokens(const fl_tokenizing *tokenizing, const fl_tokenized *row,
                       const ruler *rulers, fl_arena *arena, fl_token_map *out)
{
    bool by_token = out->label_title && row->labels.count == row->window.count;
    /* Room for the cut ones too, since an arena keeps all that a growing list has left. */
    out->tokens.capacity = fl_tokenized_length(tokenizing, row) + row->tokens[1].count + 1;
    out->tokens.items = FL_ARENA_ARRAY(arena, fl_mapped_token, out->tokens.capacity);
    for (size_t i = 0; i < row->window.count; i++) {
        FL_ARENA_PUSH(arena, out->tokens,
                      place(tokenizing->tokenizer, &row->window.items[i], rulers, arena));
        out->tokens.items[i].label = by_token ? row->labels.items[i] : FL_IGNORED;
        out->tokens.items[i].tag =
            tokenizing->tags.len ? tag_of(tokenizing, row, i, arena) : FL_STR("");
        if (out->tokens.items[i].tag.len > out->longest_tag.len)
            out->longest_tag = out->tokens.items[i].tag;
        out->trained += out->tokens.items[i].is_trained =
            out->has_loss && out->tokens.items[i].label != FL_IGNORED;
    }
    out->kept = out->tokens.count;
}

/* What the window has yet to reach: the end of each text, or for some models its start. */
static void map_cut(const fl_tokenizing *tokenizing, const fl_tokenized *row, const ruler *rulers,
                    fl_arena *arena, fl_token_map *out)
{
    size_t firsts[2], starts[2];
    fl_window_starts(&row->windows, 0, firsts);
    fl_window_starts(&row->windows, out->window, starts);
    for (size_t side = 0; side < 2; side++) {
        bool cuts_start = firsts[side] > 0;
        out->cuts_start |= cuts_start;
        size_t from = cuts_start ? 0 : starts[side] + row->windows.kept[side],
               to = cuts_start ? starts[side] : row->tokens[side].count;
        for (size_t i = from; i < to; i++) {
            fl_token token = row->tokens[side].items[i];
            /* Only a pair's closing tokens are ever cut. */
            if (token.sequence == FL_ADDED)
                token.start = token.end = (uint32_t)rulers[side].offsets[FL_IN_BYTES].count - 1;
            token.sequence = (int32_t)side;
            fl_mapped_token placed = place(tokenizing->tokenizer, &token, rulers, arena);
            placed.is_cut = true;
            FL_ARENA_PUSH(arena, out->tokens, placed);
            out->cuts[side].from = i == from && !cuts_start ? placed.from : out->cuts[side].from;
            out->cuts[side].to = placed.to;
        }
    }
}

/* The first token in [low, high) that ends after this byte of that sequence. Added tokens count as
 * the token before them. */
static size_t search(const fl_token_map *map, size_t low, size_t high, int32_t sequence, size_t at)
{
    const fl_mapped_token *tokens = map->tokens.items;
    for (size_t first = low; low < high;) {
        size_t middle = low + (high - low) / 2, real = middle;
        while (real > first && tokens[real].token.sequence == FL_ADDED)
            real--;
        int32_t own = tokens[real].token.sequence;
        if (own < sequence || (own == sequence && tokens[real].to <= at))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void mark_tokens(fl_token_map *map, size_t low, size_t high, const fl_mapped_span *span)
{
    int32_t sequence = (int32_t)map->marked_sequence;
    for (size_t i = search(map, low, high, sequence, span->from); i < high; i++) {
        fl_mapped_token *token = &map->tokens.items[i];
        if (token->token.sequence != sequence || token->from >= span->to)
            return;
        token->is_marked = true;
        token->fit = FL_MAX(token->fit, span->fit);
    }
}

static void map_spans(const fl_tokenizing *tokenizing, const fl_tokenized *row, const ruler *rulers,
                      fl_arena *arena, fl_token_map *out)
{
    const ruler *r = &rulers[out->marked_sequence = tokenizing->fields[1].len > 0];
    for (size_t i = 0; tokenizing->spans.len && i < row->marks.count; i++) {
        fl_mapped_span span = {offset_at(r, FL_IN_BYTES, row->marks.items[i].start),
                               .to = offset_at(r, FL_IN_BYTES, row->marks.items[i].end)};
        span.fit = fl_tokenized_span(row, i, &span.first, &span.last);
        mark_tokens(out, 0, out->kept, &span);
        mark_tokens(out, out->kept, out->tokens.count, &span);
        FL_ARENA_PUSH(arena, out->spans, span);
    }
}

static fl_str cut_at_morphemes(fl_str text, const ruler *r, const fl_encoding_trace *trace,
                               fl_arena *arena)
{
    fl_buf cut = {0};
    for (size_t i = 0, from = 0; trace->morphemes.count > 0 && i <= trace->morphemes.count; i++) {
        size_t to = i < trace->morphemes.count
                        ? offset_at(r, FL_IN_BYTES, trace->morphemes.items[i])
                        : text.len;
        if (to <= from)
            continue;
        fl_buf_text(&cut, from ? "|" : "");
        fl_buf_str(&cut, fl_str_slice(text, from, to));
        from = to;
    }
    return fl_arena_take(arena, &cut);
}

/* The byte at which that token starts, or else the text's end. */
static size_t byte_at(const fl_tokens *tokens, size_t index, const ruler *r)
{
    while (index < tokens->count && tokens->items[index].sequence == FL_ADDED)
        index++;
    return index < tokens->count ? offset_at(r, FL_IN_BYTES, tokens->items[index].start)
                                 : r->text.len;
}

static void map_parts(const fl_tokenizing *tokenizing, const fl_tokenized *row, const ruler *rulers,
                      fl_token_map *out)
{
    out->part_count = tokenizing->form == FL_PREFERENCE_ROWS ? 3 : 2;
    for (size_t i = 0; i < out->part_count; i++) {
        fl_span span = fl_pair_part(row, i);
        size_t side = i == 2, start = i == 1 ? row->pair.cut : 0, kept = span.end - span.start,
               end = i == 0 ? row->pair.cut : row->tokens[side].count;
        const fl_tokens *tokens = &row->tokens[side];
        out->parts[i] = (fl_mapped_part){i ? fl_answer_field(tokenizing->form, i - 1) : "prompt",
                                         span.start,
                                         kept,
                                         end - start - kept,
                                         side,
                                         i == 1 ? out->parts[0].to : 0,
                                         byte_at(tokens, start + kept, &rulers[side]),
                                         byte_at(tokens, end, &rulers[side])};
        out->names[side] = fl_cstr(out->parts[i].name);
    }
}

static void spell_tokens(const fl_tokenizer *tokenizer, const fl_tokens *tokens, size_t from,
                         fl_buf *out)
{
    enum { MOST = 4 };
    for (size_t i = from; i < FL_MIN(tokens->count, from + MOST); i++)
        fl_buf_printf(out, " `%.*s`", FL_STR_ARG(fl_token_text(tokenizer, &tokens->items[i])));
    fl_buf_text(out, from >= tokens->count ? " nothing" : tokens->count - from > MOST ? "..." : "");
}

static const char *describe_mismatch(const fl_tokenizing *tokenizing, const fl_tokenized *row,
                                     fl_arena *arena)
{
    const fl_pair_tokens *pair = &row->pair;
    const fl_tokens *first = &row->tokens[0];
    bool is_second =
        pair->cut < first->count && first->items[pair->cut].id == pair->prompt.items[pair->cut].id;
    size_t start = is_second ? 0 : pair->cut;
    fl_tokens answer = row->tokens[is_second];
    answer.count = FL_MIN(answer.count, start + 1);
    fl_buf text = {0};
    fl_buf_text(&text, "the prompt alone ends in");
    spell_tokens(tokenizing->tokenizer, &pair->prompt, pair->cut, &text);
    fl_buf_printf(&text, ", where `%s` has", fl_answer_field(tokenizing->form, is_second));
    spell_tokens(tokenizing->tokenizer, &answer, start, &text);
    return fl_arena_take(arena, &text).ptr;
}

typedef struct {
    fl_trace trace;
    fl_encoding_trace encoding;
    fl_arena *arena;
    fl_token_map *out;
    bool is_mapped;
} mapping;

static bool map_row(fl_trace *self, const fl_tokenizing *tokenizing, fl_tokenized *row)
{
    mapping *m = (mapping *)self;
    fl_token_map *out = m->out;
    fl_arena *arena = m->arena;
    ruler rulers[2] = {0};
    for (size_t side = 0; side < 2; side++) {
        out->names[side] = fl_arena_str(arena, tokenizing->fields[side]);
        out->texts[side] = measure(row->values[side], arena, &rulers[side]);
    }
    out->window_count = row->windows.count;
    out->window = FL_MIN(out->window, row->windows.count - 1);
    out->target_tokens = row->target.count;
    out->has_loss = fl_tokenizing_has_loss(tokenizing);
    out->label_title = tokenizing->tags.len ? "tag" : out->has_loss ? "loss" : NULL;

    out->normalized = fl_arena_str(arena, fl_buf_view(&m->encoding.normalized));
    out->morphemes = rulers->words.count || out->names[1].len
                         ? FL_STR("")
                         : cut_at_morphemes(out->texts[0], rulers, &m->encoding, arena);
    fl_tokenize_window(tokenizing, row, out->window);
    map_tokens(tokenizing, row, rulers, arena, out);
    map_cut(tokenizing, row, rulers, arena, out);
    map_spans(tokenizing, row, rulers, arena, out);
    out->input_tokens = tokenizing->causal
                            ? row->tokens[0].count + tokenizing->specials - tokenizing->closing
                            : out->tokens.count;
    if (tokenizing->form != FL_CHAT_ROWS) {
        map_parts(tokenizing, row, rulers, out);
        out->mismatch = row->pair.is_prefix ? NULL : describe_mismatch(tokenizing, row, arena);
    }
    out->is_left_out = fl_tokenized_is_untrained(tokenizing, row);
    m->is_mapped = true;
    return false;
}

static const char *why_left_out(const fl_row_counts *counts)
{
    for (size_t i = 0; i < counts->lines.count; i++)
        if (counts->lines.items[i].outcome == FL_LEFT_OUT)
            return counts->lines.items[i].reason;
    return "it gives nothing";
}

bool fl_map_tokens(fl_pipeline *pipeline, fl_stream *rows, const fl_row *row, size_t window,
                   fl_arena *arena, fl_token_map *out, fl_error *err)
{
    mapping m = {
        {fl_pipeline_job(pipeline), .encoding = &m.encoding, map_row}, .arena = arena, out};
    fl_row_counts counts = {0};
    *out = (fl_token_map){.window = window};
    bool ok = fl_trace_row(pipeline, rows, row, FL_TOKENIZE, &m.trace, &counts, err) &&
              (m.is_mapped ||
               fl_fail(err, FL_BAD_INPUT, "this row is left out: %s", why_left_out(&counts)));
    fl_row_counts_free(&counts);
    fl_encoding_trace_free(&m.encoding);
    return ok;
}

size_t fl_matching_token(const fl_token_map *map, size_t index, const fl_token_map *other)
{
    size_t count = other->tokens.count;
    if (index >= map->tokens.count || count == 0)
        return 0;
    const fl_mapped_token *token = &map->tokens.items[index];
    int32_t sequence = token->token.sequence;
    if (sequence != FL_ADDED && fl_str_eq(map->texts[sequence], other->texts[sequence])) {
        size_t kept = search(other, 0, other->kept, sequence, token->from),
               cut = search(other, other->kept, count, sequence, token->from);
        if (cut < count && other->tokens.items[cut].token.sequence == sequence &&
            other->tokens.items[cut].from <= token->from)
            return cut;
        return FL_MIN(kept, count - 1);
    }
    return index * (count - 1) / FL_MAX(map->tokens.count - 1, 1);
}

size_t fl_next_landmark(const fl_token_map *map, size_t index, bool forwards)
{
    size_t step = forwards ? 1 : SIZE_MAX;
    for (size_t i = index + step; i < map->tokens.count; i += step) {
        const fl_mapped_token *token = &map->tokens.items[i], *before = token - (i > 0);
        if (token->is_unknown || token->is_trained != before->is_trained ||
            token->is_cut != before->is_cut || token->is_marked != before->is_marked ||
            (map->part_count == 3 && i == map->parts[2].first))
            return i;
    }
    return FL_NONE;
}
