/* What each class makes of the normalizer, the pre-tokenizer and the model's settings. A step of a
 * tokenizer.json is replaced if the class has a say in steps of its type, and else is kept. */
#include "tokenize/load/class_steps.h"

#include "tokenize/splitters.h"
#include "value/json.h"

typedef FL_VEC(fl_value) step_list;

/* A member of the description that holds steps, and the member in which its Sequence lists them. */
typedef struct {
    const char *key, *list_key;
} chain;

static const chain normalizers = {"normalizer", "normalizers"},
                   cutters = {"pre_tokenizer", "pretokenizers"};

fl_value tk_part_of(tk_description *self, const char *format, ...)
{
    fl_buf text = {0};
    va_list args;
    va_start(args, format);
    fl_buf_vprintf(&text, format, args);
    va_end(args);
    for (size_t i = 0; i < text.len; i++)
        if (text.data[i] == '\'')
            text.data[i] = '"';
    fl_value part;
    fl_error impossible; /* the text is our own */
    return fl_json_parse(fl_arena_take(&self->arena, &text), &self->arena, &part, NULL, &impossible)
               ? part
               : fl_null();
}

static const char *json_flag(bool flag)
{
    return flag ? "true" : "false";
}

static bool has_type(const fl_value *step, const char *types)
{
    return fl_str_word_index(types, tk_string(step, "type")) != FL_NONE;
}

static void flatten(tk_description *self, chain which, const fl_value *step, step_list *out)
{
    fl_value parts = tk_list(step, which.list_key);
    for (size_t i = 0; i < parts.len; i++)
        flatten(self, which, &parts.items[i], out);
    if (step && step->kind != FL_NULL && !has_type(step, "Sequence"))
        FL_ARENA_PUSH(&self->arena, *out, *step);
}

static step_list steps_of(tk_description *self, chain which)
{
    step_list steps = {0};
    flatten(self, which, tk_get(&self->json, which.key), &steps);
    return steps;
}

/* Null if there is none. */
static fl_value find_step(tk_description *self, chain which, const char *type)
{
    step_list steps = steps_of(self, which);
    for (size_t i = 0; i < steps.count; i++)
        if (has_type(&steps.items[i], type))
            return steps.items[i];
    return fl_null();
}

/* Removes the steps of those types. `own`, without its nulls, goes where the first of them was, or
 * else last. */
static void replace_steps(tk_description *self, chain which, const char *types, const fl_value *own,
                          size_t count)
{
    step_list old = steps_of(self, which), steps = {0};
    for (size_t i = 0; i <= old.count; i++) {
        if (i < old.count && !has_type(&old.items[i], types)) {
            FL_ARENA_PUSH(&self->arena, steps, old.items[i]);
            continue;
        }
        for (; count > 0; count--, own++)
            flatten(self, which, own, &steps);
    }
    fl_value sequence = tk_part_of(self, "{'type':'Sequence'}");
    tk_set(self, &sequence, which.list_key, fl_list(steps.items, steps.count));
    tk_set(self, &self->json, which.key,
           steps.count > 1    ? sequence
           : steps.count == 1 ? steps.items[0]
                              : fl_null());
}

#define REPLACE_STEPS(self, which, types, ...)                 \
    do {                                                       \
        const fl_value own[] = {__VA_ARGS__};                  \
        replace_steps(self, which, types, own, FL_COUNT(own)); \
    } while (0)

/* A step that has no settings, or null. */
static fl_value step_if(tk_description *self, bool is_wanted, const char *type)
{
    return is_wanted ? tk_part_of(self, "{'type':'%s'}", type) : fl_null();
}

static void set_in_model(tk_description *self, const char *key, fl_value value)
{
    fl_value model = *tk_get(&self->json, "model");
    tk_set(self, &model, key, value);
    tk_set(self, &self->json, "model", model);
}

/* We do not read a decoder, but whoever loads a saved tokenizer needs one. */
static void offer_decoder(tk_description *self, fl_value decoder)
{
    if (!tk_string(tk_get(&self->json, "decoder"), "type").len)
        tk_set(self, &self->json, "decoder", decoder);
}

void tk_steps_of_bert(tk_description *self)
{
    bool lowers = tk_setting(self, "do_lower_case", true);
    REPLACE_STEPS(self, normalizers, "BertNormalizer Lowercase NFD StripAccents",
                  tk_part_of(self,
                             "{'type':'BertNormalizer','clean_text':true,'handle_chinese_chars':%s,"
                             "'strip_accents':%s,'lowercase':%s}",
                             json_flag(tk_setting(self, "tokenize_chinese_chars", true)),
                             json_flag(tk_flag(&self->config, "strip_accents", lowers)),
                             json_flag(lowers)));
    REPLACE_STEPS(self, cutters, "BertPreTokenizer Whitespace WhitespaceSplit",
                  step_if(self, true, "BertPreTokenizer"));
    set_in_model(self, "unk_token", fl_text(tk_named(self, TK_UNK)));
    offer_decoder(self, tk_part_of(self, "{'type':'WordPiece','prefix':'##','cleanup':true}"));
}

static fl_value byte_level(tk_description *self, bool adds_space, bool has_pattern)
{
    return tk_part_of(
        self, "{'type':'ByteLevel','add_prefix_space':%s,'trim_offsets':true,'use_regex':%s}",
        json_flag(adds_space), json_flag(has_pattern));
}

static fl_value metaspace(tk_description *self, const char *mark, const char *scheme, bool splits)
{
    return tk_part_of(self,
                      "{'type':'Metaspace','replacement':'%s','prepend_scheme':'%s','split':%s}",
                      mark, scheme, json_flag(splits));
}

void tk_steps_of_gpt2(tk_description *self)
{
    step_list old = steps_of(self, cutters);
    fl_value own_step = find_step(self, cutters, "ByteLevel");
    bool adds_space = tk_setting(self, "add_prefix_space", false),
         is_first = old.count == 0 || has_type(old.items, "ByteLevel");
    if (old.count > 0 && own_step.kind == FL_NULL)
        return;
    REPLACE_STEPS(self, cutters, "ByteLevel",
                  byte_level(self, adds_space && is_first, tk_flag(&own_step, "use_regex", true)));
    /* After a step that cuts, ByteLevel would put a space before each piece. */
    if (adds_space && !is_first) {
        fl_value rest = *tk_get(&self->json, cutters.key);
        tk_set(self, &self->json, cutters.key, metaspace(self, " ", "always", false));
        REPLACE_STEPS(self, cutters, "", rest);
    }
    offer_decoder(self, byte_level(self, true, true));
}

void tk_steps_of_neox(tk_description *self)
{
    REPLACE_STEPS(self, normalizers, "NFC", step_if(self, true, "NFC"));
    tk_steps_of_gpt2(self);
}

static void set_qwen_steps(tk_description *self, const char *regex)
{
    fl_value pattern = fl_map(NULL, 0),
             split = tk_part_of(self, "{'type':'Split','behavior':'Isolated','invert':false}");
    tk_set(self, &pattern, "Regex", fl_text(fl_cstr(regex)));
    tk_set(self, &split, "pattern", pattern);
    REPLACE_STEPS(self, normalizers, "NFC", step_if(self, true, "NFC"));
    REPLACE_STEPS(self, cutters, "Split ByteLevel", split,
                  byte_level(self, tk_setting(self, "add_prefix_space", false), false));
    offer_decoder(self, byte_level(self, true, true));
}

void tk_steps_of_qwen2(tk_description *self)
{
    set_qwen_steps(self, TK_QWEN_PATTERN("\\p{N}"));
}

/* Marks stay with their letters. */
void tk_steps_of_qwen3_5(tk_description *self)
{
    set_qwen_steps(self, "(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\\r\\n\\p{L}\\p{N}]?[\\p{L}\\p{M}]+|\\p{N}"
                         "| ?[^\\s\\p{L}\\p{M}\\p{N}]+[\\r\\n]*|\\s*[\\r\\n]+|\\s+(?!\\S)|\\s+");
}

/* `kind` is "String" or "Regex". Both texts are as in JSON. */
static fl_value replacement(tk_description *self, const char *kind, const char *old,
                            const char *new)
{
    return tk_part_of(self, "{'type':'Replace','pattern':{'%s':'%s'},'content':'%s'}", kind, old,
                      new);
}

static void fall_back_to_bytes(tk_description *self, fl_value unknown, bool strips_space)
{
    set_in_model(self, "byte_fallback", fl_bool(true));
    set_in_model(self, "fuse_unk", fl_bool(true));
    set_in_model(self, "unk_token", unknown);
    offer_decoder(self, tk_part_of(self,
                                   "{'type':'Sequence','decoders':[{'type':'Replace','pattern':"
                                   "{'String':'" TK_SPACE_MARK "'},'content':' '},"
                                   "{'type':'ByteFallback'},{'type':'Fuse'},"
                                   "{'type':'Strip','content':' ','start':%d,'stop':0}]}",
                                   strips_space));
}

void tk_steps_of_llama(tk_description *self)
{
    bool adds_space = tk_flag(&self->config, "add_prefix_space", true);
    REPLACE_STEPS(self, normalizers, "Prepend Replace Precompiled", fl_null());
    REPLACE_STEPS(self, cutters, "Metaspace",
                  metaspace(self, TK_SPACE_MARK,
                            !adds_space                         ? "never"
                            : tk_setting(self, "legacy", false) ? "always"
                                                                : "first",
                            false));
    fall_back_to_bytes(self, fl_null(), adds_space);
}

void tk_steps_of_gemma(tk_description *self)
{
    REPLACE_STEPS(self, normalizers, "Replace Precompiled",
                  replacement(self, "String", " ", TK_SPACE_MARK));
    fall_back_to_bytes(self, fl_text(tk_named(self, TK_UNK)), false);
}

static void mark_words(tk_description *self, bool adds_space)
{
    fl_value marks = metaspace(self, TK_SPACE_MARK, adds_space ? "always" : "never", true);
    REPLACE_STEPS(self, cutters, "WhitespaceSplit Metaspace",
                  step_if(self, true, "WhitespaceSplit"), marks);
    offer_decoder(self, marks);
}

static void keep_only_rules(tk_description *self)
{
    REPLACE_STEPS(self, normalizers, "Precompiled Replace Strip",
                  find_step(self, normalizers, "Precompiled"));
}

void tk_steps_of_t5(tk_description *self)
{
    keep_only_rules(self);
    mark_words(self, true);
}

void tk_steps_of_xlm_roberta(tk_description *self)
{
    keep_only_rules(self);
    mark_words(self, tk_setting(self, "add_prefix_space", true));
}

void tk_steps_of_albert(tk_description *self)
{
    bool strips = !tk_setting(self, "keep_accents", false);
    REPLACE_STEPS(self, normalizers, "Lowercase NFKD Precompiled Replace Strip StripAccents",
                  replacement(self, "String", "``", "\\u0022"),
                  replacement(self, "String", "\\u0027\\u0027", "\\u0022"),
                  step_if(self, strips, "NFKD"), step_if(self, strips, "StripAccents"),
                  step_if(self, tk_setting(self, "do_lower_case", true), "Lowercase"),
                  find_step(self, normalizers, "Precompiled"));
    mark_words(self, tk_setting(self, "add_prefix_space", true));
}

void tk_steps_of_deberta_v2(tk_description *self)
{
    const char *types = "Lowercase NFC Precompiled Replace Strip";
    fl_value lower = step_if(self, tk_setting(self, "do_lower_case", false), "Lowercase"),
             rules = find_step(self, normalizers, "Precompiled"),
             strip = tk_part_of(self, "{'type':'Strip','strip_left':false,'strip_right':true}"),
             marks =
                 metaspace(self, TK_SPACE_MARK,
                           tk_setting(self, "add_prefix_space", true) ? "always" : "first", true);
    if (rules.kind != FL_NULL)
        REPLACE_STEPS(self, normalizers, types, lower, rules, strip,
                      replacement(self, "Regex", " {2,}", " "));
    else
        REPLACE_STEPS(self, normalizers, types, lower,
                      replacement(self, "Regex", "\\\\s{2,}|[\\\\n\\\\r\\\\t]", " "),
                      step_if(self, true, "NFC"), strip);
    REPLACE_STEPS(self, cutters, "Punctuation Metaspace",
                  tk_setting(self, "split_by_punct", false)
                      ? tk_part_of(self, "{'type':'Punctuation','behavior':'Isolated'}")
                      : fl_null(),
                  marks);
    offer_decoder(self, marks);
}

/* A class takes SentencePiece's rules from the file, and Gemma leaves no space to split at. */
static bool is_taken_over(tk_description *self, const fl_value *step)
{
    return has_type(step, "Precompiled") ||
           (self->class->set_steps == tk_steps_of_gemma && has_type(step, "Split") &&
            fl_str_is(tk_string(tk_get(step, "pattern"), "String"), " "));
}

static bool holds_type(step_list steps, fl_str type)
{
    for (size_t i = 0; i < steps.count; i++)
        if (fl_str_eq(tk_string(&steps.items[i], "type"), type))
            return true;
    return false;
}

fl_str tk_set_class_steps(tk_description *self)
{
    const chain chains[] = {normalizers, cutters};
    step_list given[FL_COUNT(chains)], own[FL_COUNT(chains)];
    fl_value file = self->json;
    /* A trial without the file's steps shows which ones the class has. */
    for (size_t i = 0; i < FL_COUNT(chains); i++) {
        given[i] = steps_of(self, chains[i]);
        tk_set(self, &self->json, chains[i].key, fl_null());
    }
    self->class->set_steps(self);
    for (size_t i = 0; i < FL_COUNT(chains); i++)
        own[i] = steps_of(self, chains[i]);
    self->json = file;
    self->class->set_steps(self);
    for (size_t i = 0; i < FL_COUNT(chains); i++) {
        step_list kept = steps_of(self, chains[i]);
        for (size_t k = 0; k < kept.count; k++) {
            fl_str type = tk_string(&kept.items[k], "type");
            if (!holds_type(own[i], type) && !is_taken_over(self, &kept.items[k]) &&
                holds_type(given[i], type))
                return type;
        }
    }
    return FL_STR("");
}
