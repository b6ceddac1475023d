#include "tokenize/normalizer.h"

#include "base/base64.h"
#include "base/utf8.h"
#include "tokenize/load/settings.h"

/* Writes a block as if all were printable, and returns how many at its start are. */
static inline size_t map_printables(tk_printables how, const char *block, char *out)
{
    unsigned char bytes[FL_BLOCK], shift = how == TK_ALL_LOWERED ? 'a' - 'A' : 0;
    memcpy(bytes, block, sizeof bytes);
    for (size_t i = 0; i < FL_BLOCK; i++)
        bytes[i] = (unsigned char)(bytes[i] + ((unsigned char)(bytes[i] - 'A') < 26 ? shift : 0));
    memcpy(out, bytes, sizeof bytes);
    return tk_printable_run(block, ' ');
}

/* Returns how many bytes at the start of the piece each became one byte. */
static size_t map_ascii(const tk_normalizer *self, tk_piece in, char *out)
{
    size_t at = 0;
    while (at < in.len && !(in.ptr[at] & 0x80)) {
        size_t run = self->printables ? map_printables(self->printables, in.ptr + at, out + at) : 0;
        if (run == FL_BLOCK) {
            at += FL_BLOCK;
            continue;
        }
        if ((at += run) >= in.len || in.ptr[at] & 0x80 ||
            self->ascii[(unsigned char)in.ptr[at]] == TK_ASK)
            break;
        out[at] = (char)self->ascii[(unsigned char)in.ptr[at]];
        at++;
    }
    return FL_MIN(at, in.len);
}

static bool run_map(const tk_normalizer *self, tk_piece in, tk_text *out)
{
    for (size_t at = 0; at < in.len;) {
        tk_reserve(out, in.len - at);
        size_t run = map_ascii(self, tk_slice(in, at, in.len), out->bytes + out->len);
        memcpy(out->origins + out->len, in.origins + at, run * sizeof *in.origins);
        out->len += run;
        at += run;
        if (at == in.len)
            break;
        do {
            size_t start = at;
            uint32_t code = tk_next_code(tk_str(in), &at), codes[4];
            size_t count = self->map(code, self->flags, codes);
            for (size_t i = 0; i < count; i++) {
                if (codes[i] == code && in.origins[start] == in.origins[at - 1])
                    tk_copy(out, tk_slice(in, start, at));
                else if (codes[i] == ' ')
                    tk_add(out, FL_STR(" "), in.origins[start]);
                else
                    tk_add_code(out, codes[i], in.origins[start]);
            }
        } while (at < in.len && in.ptr[at] & 0x80);
    }
    return true;
}

/* For a map that leaves ASCII as it is. */
static bool run_wide_map(const tk_normalizer *self, tk_piece in, tk_text *out)
{
    return !fl_is_ascii(tk_str(in)) && run_map(self, in, out);
}

/* Removes the characters that have one of the traits in `flags`. */
static bool run_removal(const tk_normalizer *self, tk_piece in, tk_text *out)
{
    size_t at = 0;
    for (size_t start; (start = tk_find_traits(tk_str(in), at, self->flags)) < in.len; at = start) {
        tk_copy(out, tk_slice(in, at, start));
        tk_next_code(tk_str(in), &start);
    }
    if (at > 0)
        tk_copy(out, tk_slice(in, at, in.len));
    return at > 0;
}

static tk_normalizer mapping(size_t (*map)(uint32_t, unsigned, uint32_t[4]), unsigned flags)
{
    tk_normalizer normalizer = {.run = run_wide_map, .map = map, .flags = flags};
    for (uint32_t code = 0, out[4]; code < 0x80; code++) {
        normalizer.ascii[code] =
            (unsigned char)(map(code, flags, out) == 1 && out[0] < 0x80 ? out[0] : TK_ASK);
        normalizer.run = normalizer.ascii[code] == code ? normalizer.run : run_map;
    }
    bool keeps = true, lowers = true;
    for (int c = ' '; c <= '~'; c++) {
        keeps &= normalizer.ascii[c] == c;
        lowers &= normalizer.ascii[c] == (fl_is_letter((char)c) ? c | 0x20 : c);
    }
    normalizer.printables = keeps ? TK_ALL_KEPT : lowers ? TK_ALL_LOWERED : TK_EACH_ITS_OWN;
    return normalizer;
}

static size_t map_lower(uint32_t code, unsigned flags, uint32_t out[4])
{
    (void)flags;
    return tk_lower(code, out);
}

static bool is_chinese(uint32_t c)
{
    return (c >= 0x4E00 && c <= 0x9FFF) || (c >= 0x3400 && c <= 0x4DBF) ||
           (c >= 0xF900 && c <= 0xFAFF) || (c >= 0x20000 && c <= 0x2A6DF) ||
           (c >= 0x2A700 && c <= 0x2B81F) || (c >= 0x2B920 && c <= 0x2CEAF) ||
           (c >= 0x2F800 && c <= 0x2FA1F);
}

enum { CLEAN = 1, ISOLATE_CHINESE = 2, LOWER = 4 };

static size_t map_bert(uint32_t code, unsigned flags, uint32_t out[4])
{
    uint32_t traits = tk_traits(code);
    if (flags & CLEAN && traits & TK_CONTROL)
        return 0;
    if (flags & ISOLATE_CHINESE && is_chinese(code)) {
        out[0] = out[2] = ' ';
        out[1] = code;
        return 3;
    }
    out[0] = flags & CLEAN && traits & TK_SPACE ? ' ' : code;
    return flags & LOWER && traits & TK_CAPITAL ? tk_lower(out[0], out) : 1;
}

static size_t map_nmt(uint32_t c, unsigned flags, uint32_t out[4])
{
    (void)flags;
    bool is_space = c == '\t' || c == '\n' || c == '\f' || c == '\r' || c == 0x1680 ||
                    (c >= 0x200B && c <= 0x200F) || c == 0x2028 || c == 0x2029 || c == 0x2581 ||
                    c == 0xFEFF || c == FL_REPLACEMENT;
    out[0] = is_space ? ' ' : c;
    return is_space || !((c >= 1 && c <= 0x1F) || c == 0x7F || c == 0x8F || c == 0x9F);
}

static size_t map_bytes(uint32_t code, unsigned flags, uint32_t out[4])
{
    (void)flags;
    char bytes[4];
    size_t count = fl_utf8_encode(code, bytes);
    for (size_t i = 0; i < count; i++)
        out[i] = tk_byte_character((unsigned char)bytes[i]);
    return count;
}

static size_t map_japanese(uint32_t code, unsigned flags, uint32_t out[4])
{
    (void)flags;
    out[0] = code == '\t'  ? '\\'
             : code == ' ' ? 0x3000
             : code == '"' ? 0x201D
             : code == '<' ? 0xFF1C
             : code == '>' ? 0xFF1E
                           : code;
    out[1] = 't';
    return code == '\t' ? 2 : code != '\r' && code != '\n';
}

tk_normalizer tk_japanese_normalizer(void)
{
    return mapping(map_japanese, 0);
}

enum { LEFT = 1, RIGHT = 2 };

static bool run_strip(const tk_normalizer *self, tk_piece in, tk_text *out)
{
    in.len = self->flags & RIGHT ? tk_before_spaces(tk_str(in)) : in.len;
    tk_copy(out, tk_slice(in, self->flags & LEFT ? tk_after_spaces(tk_str(in)) : 0, in.len));
    return true;
}

static bool run_prepend(const tk_normalizer *self, tk_piece in, tk_text *out)
{
    tk_add(out, self->content, in.origins[0]);
    tk_copy(out, in);
    return true;
}

static bool run_replace(const tk_normalizer *self, tk_piece in, tk_text *out)
{
    size_t copied = 0, from = 0, start, end;
    while (from <= in.len && self->pattern.find(&self->pattern, tk_str(in), from, &start, &end)) {
        if (end > copied || from == 0) {
            tk_copy(out, tk_slice(in, copied, start));
            tk_add(out, self->content, in.origins[end ? end - 1 : 0]);
            copied = end;
        }
        from = tk_after_match(tk_str(in), start, end);
    }
    if (from > 0)
        tk_copy(out, tk_slice(in, copied, in.len));
    return from > 0;
}

/* BERT lower-cases last. Doing it first gives the same text, and saves a pass. */
static void read_bert(const fl_value *json, tk_normalizers *out)
{
    bool lowers = tk_flag(json, "lowercase", true);
    FL_PUSH(*out, mapping(map_bert,
                          (tk_flag(json, "clean_text", true) ? CLEAN : 0U) |
                              (tk_flag(json, "handle_chinese_chars", true) ? ISOLATE_CHINESE : 0U) |
                              (lowers ? LOWER : 0U)));
    if (tk_flag(json, "strip_accents", lowers)) {
        FL_PUSH(*out, (tk_normalizer){.run = tk_run_unicode_form});
        FL_PUSH(*out, (tk_normalizer){.run = run_removal, .flags = TK_NONSPACING});
    }
}

static fl_str decode_base64(fl_str text, fl_arena *arena)
{
    fl_str bytes;
    return fl_base64_decode(text, arena, &bytes) ? bytes : FL_STR("?");
}

bool tk_read_normalizer(const fl_value *json, fl_arena *arena, tk_normalizers *out, fl_error *err)
{
    fl_str type = tk_string(json, "type");
    size_t form = fl_str_word_index("NFD NFC NFKD NFKC", type);
    tk_normalizer made = {.content =
                              tk_string(json, fl_str_is(type, "Prepend") ? "prepend" : "content")};
    bool ok = true;
    if (fl_str_is(type, "Sequence")) {
        fl_value parts = tk_list(json, "normalizers");
        for (size_t i = 0; ok && i < parts.len; i++)
            ok = tk_read_normalizer(&parts.items[i], arena, out, err);
    } else if (fl_str_is(type, "BertNormalizer")) {
        read_bert(json, out);
    } else if (form != FL_NONE) {
        made = (tk_normalizer){.run = tk_run_unicode_form, .flags = (unsigned)form};
    } else if (fl_str_is(type, "Lowercase")) {
        made = mapping(map_lower, 0);
    } else if (fl_str_is(type, "StripAccents")) {
        made = (tk_normalizer){.run = run_removal, .flags = TK_MARK};
    } else if (fl_str_is(type, "Nmt")) {
        made = mapping(map_nmt, 0);
    } else if (fl_str_is(type, "ByteLevel")) {
        made = mapping(map_bytes, 0);
    } else if (fl_str_is(type, "Strip")) {
        made = (tk_normalizer){.run = run_strip,
                               .flags = (tk_flag(json, "strip_left", true) ? LEFT : 0U) |
                                        (tk_flag(json, "strip_right", true) ? RIGHT : 0U)};
    } else if (fl_str_is(type, "Prepend")) {
        made.run = run_prepend;
    } else if (fl_str_is(type, "Replace")) {
        made.run = run_replace;
        ok = tk_read_pattern(json, &made.pattern, err);
    } else if (fl_str_is(type, "Precompiled")) {
        const fl_value *rules = tk_get(json, "precompiled_charsmap");
        ok = tk_precompiled(rules && rules->kind == FL_BYTES
                                ? fl_value_str(rules)
                                : decode_base64(tk_as_string(rules), arena),
                            &made, err);
    } else if (json && json->kind != FL_NULL) {
        ok = tk_fail_unknown("normalizer", type, err);
    }
    if (ok && made.run)
        FL_PUSH(*out, made);
    return ok;
}

tk_piece tk_normalize(const tk_normalizers *normalizers, tk_piece in, tk_text buffers[2])
{
    for (size_t i = 0, next = 0; i < normalizers->count && in.len > 0; i++) {
        buffers[next].len = 0;
        if (normalizers->items[i].run(&normalizers->items[i], in, &buffers[next])) {
            in = tk_view(&buffers[next]);
            next = !next;
        }
    }
    return in;
}
