/* The post-processor of each class: which special tokens go around a text, and around a pair. */
#include "tokenize/load/class_steps.h"

static fl_value list_of(tk_description *self, fl_value first, const fl_value *second)
{
    const fl_value items[] = {first, second ? *second : fl_null()};
    return fl_list(fl_arena_copy(&self->arena, items, sizeof items), second ? 2 : 1);
}

static bool find_id(tk_description *self, const fl_tokenizer *tokenizer, size_t which,
                    fl_value *out, fl_error *err)
{
    *out = fl_uint(fl_tokenizer_id(tokenizer, tk_named(self, which)));
    return (tk_named(self, which).len > 0 && out->natural != FL_NO_TOKEN) ||
           fl_fail(
               err, FL_BAD_INPUT,
               "its class puts `%s` around each text, but the configuration names no such token",
               tk_token_names[which]);
}

/* A pattern has a word for each place: A, B or the short name of a token, with ":1" for type 1. */
static bool add_pattern(tk_description *self, const fl_tokenizer *tokenizer, const char *key,
                        const char *pattern, fl_value *processor, fl_error *err)
{
    FL_VEC(fl_value) places = {0};
    fl_value specials = *tk_get(processor, "special_tokens"), id;
    for (fl_str rest = fl_cstr(pattern), word, name; fl_str_next(&rest, ' ', &word);) {
        bool is_second = fl_str_ends(word, FL_STR(":1"));
        fl_str_next(&word, ':', &name);
        size_t which = fl_str_word_index(TK_SHORT_NAMES, name);
        fl_value text = fl_text(which == FL_NONE ? name : tk_named(self, which)),
                 inner = tk_part_of(self, "{'id':null,'type_id':%d}", is_second),
                 place = fl_map(NULL, 0), special = fl_map(NULL, 0);
        tk_set(self, &inner, "id", text);
        tk_set(self, &place, which == FL_NONE ? "Sequence" : "SpecialToken", inner);
        FL_ARENA_PUSH(&self->arena, places, place);
        if (which == FL_NONE)
            continue;
        if (!find_id(self, tokenizer, which, &id, err))
            return false;
        tk_set(self, &special, "id", text);
        tk_set(self, &special, "ids", list_of(self, id, NULL));
        tk_set(self, &special, "tokens", list_of(self, text, NULL));
        specials = fl_map_with(&specials, fl_value_str(&text), special, &self->arena);
    }
    tk_set(self, processor, key, fl_list(places.items, places.count));
    tk_set(self, processor, "special_tokens", specials);
    return true;
}

static bool set_template(tk_description *self, const fl_tokenizer *tokenizer, const char *single,
                         const char *pair, fl_error *err)
{
    fl_value processor = tk_part_of(self, "{'type':'TemplateProcessing','special_tokens':{}}");
    if (!add_pattern(self, tokenizer, "single", single, &processor, err) ||
        !add_pattern(self, tokenizer, "pair", pair, &processor, err))
        return false;
    tk_set(self, &self->json, "post_processor", processor);
    return true;
}

bool tk_lay_out_by_settings(tk_description *self, const fl_tokenizer *tokenizer, fl_error *err)
{
    bool starts = tk_named(self, TK_BOS).len > 0 &&
                  tk_setting(self, "add_bos_token", self->class->set_steps == tk_steps_of_llama),
         ends = tk_named(self, TK_EOS).len > 0 && tk_setting(self, "add_eos_token", false);
    const char *single =
        fl_arena_format(&self->arena, "%sA%s", starts ? "bos " : "", ends ? " eos" : "");
    return !self->is_converted ||
           set_template(self, tokenizer, single,
                        fl_arena_format(&self->arena, "%s %sB:1%s", single, starts ? "bos:1 " : "",
                                        ends ? " eos:1" : ""),
                        err);
}

/* The file's own post-processor would trim offsets, which this class does not. */
bool tk_lay_out_neox(tk_description *self, const fl_tokenizer *tokenizer, fl_error *err)
{
    if (fl_str_is(tk_string(tk_get(&self->json, "post_processor"), "type"), "ByteLevel"))
        tk_set(self, &self->json, "post_processor", fl_null());
    return tk_lay_out_by_settings(self, tokenizer, err);
}

bool tk_lay_out_bert(tk_description *self, const fl_tokenizer *tokenizer, fl_error *err)
{
    return set_template(self, tokenizer, "cls A sep", "cls A sep B:1 sep:1", err);
}

bool tk_lay_out_deberta(tk_description *self, const fl_tokenizer *tokenizer, fl_error *err)
{
    return set_template(self, tokenizer, "cls A sep", "cls A sep sep B sep", err);
}

bool tk_lay_out_t5(tk_description *self, const fl_tokenizer *tokenizer, fl_error *err)
{
    return set_template(self, tokenizer, "A eos", "A eos B eos", err);
}

bool tk_lay_out_xlm_roberta(tk_description *self, const fl_tokenizer *tokenizer, fl_error *err)
{
    return set_template(self, tokenizer, "bos A eos", "bos A eos eos B eos", err);
}

static bool set_roberta(tk_description *self, const fl_tokenizer *tokenizer, bool trims,
                        bool adds_space, fl_error *err)
{
    fl_value processor = tk_part_of(self, "{'type':'RobertaProcessing'}"), sep, cls;
    if (!find_id(self, tokenizer, TK_SEP, &sep, err) ||
        !find_id(self, tokenizer, TK_CLS, &cls, err))
        return false;
    tk_set(self, &processor, "sep", list_of(self, fl_text(tk_named(self, TK_SEP)), &sep));
    tk_set(self, &processor, "cls", list_of(self, fl_text(tk_named(self, TK_CLS)), &cls));
    tk_set(self, &processor, "trim_offsets", fl_bool(trims));
    tk_set(self, &processor, "add_prefix_space", fl_bool(adds_space));
    tk_set(self, &self->json, "post_processor", processor);
    return true;
}

bool tk_lay_out_roberta(tk_description *self, const fl_tokenizer *tokenizer, fl_error *err)
{
    return set_roberta(self, tokenizer, tk_setting(self, "trim_offsets", true),
                       tk_setting(self, "add_prefix_space", false), err);
}

bool tk_lay_out_mpnet(tk_description *self, const fl_tokenizer *tokenizer, fl_error *err)
{
    return set_roberta(self, tokenizer, true, false, err);
}
