/* The tokenizer classes that we know, and how AutoTokenizer chooses among them. */
#include "tokenize/load/class_steps.h"

#define END_OF_TEXT "<|endoftext|>"
#define ROBERTA_TOKENS "<s>", "</s>", "<unk>", "</s>", "<pad>", "<s>", "<mask>"
#define DEBERTA_TOKENS "[CLS]", "[SEP]", "[UNK]", "[SEP]", "[PAD]", "[CLS]", "[MASK]"
#define JUMANPP_CLASS "DebertaV2Jumanpp"

/* Its model types are generic even if the configuration names another class. */
const tk_class tk_generic_class = {
    "PreTrained TokenizersBackend Bloom MT5 " JUMANPP_CLASS,
    "EvollaModel arctic aria beam bigbird_pegasus canary chatlm cohere_asr ernie4_5 ernie4_5_moe "
    "flex_olmo fuyu glm glm4 glm4_moe glm4_moe_lite glm4v glm4v_moe glm_image glmasr got_ocr2 "
    "gpt_bigcode gradium_phonon_tts granite granitemoe granitemoehybrid granitemoeshared "
    "h2ovl_chat hyperclovax hyperclovax_vlm internlm2 internlm3 iquestcoder jamba kimi_k25 "
    "kimi_linear kosmos-2 llava llava_next mimo_v2_flash minicpm3 minicpm_ocr minicpmv minicpmv4_6 "
    "minicpmv4_7 minimax_m2 ministral ministral3 mistral mistral3 mistral_large4 mixtral "
    "modernbert modernbert-decoder molmo molmo2 nemo_speechlm nemotron nvfp4 nystromformer olmo2 "
    "olmo3 olmo_hybrid omniasr opencua openvla paddleocr_vl pegasus_x persimmon phi3 phi3_v phimoe "
    "pix2struct pixtral pocket_tts smolvlm stablelm step3_vl umt5 vipllava voxtral "
    "voxtral_realtime xlm-roberta-xl",
    .lay_out = tk_lay_out_by_settings, .traits = TK_PADS_AS_FILE};

static const tk_class classes[] = {
    {"Bert ConvBert DistilBert Electra LayoutLM Lxmert MobileBert SqueezeBert",
     "bert align bark blip bros chinese_clip convbert distilbert electra ernie flava git "
     "grounding-dino layoutlm lxmert megatron-bert mm-grounding-dino mobilebert nezha nomic_bert "
     "qdqbert realm retribert squeezebert tvp vilt visual_bert",
     "WordPiece",
     "vocab.txt",
     {NULL, NULL, "[UNK]", "[SEP]", "[PAD]", "[CLS]", "[MASK]"},
     tk_steps_of_bert,
     .lay_out = tk_lay_out_bert},
    {"MPNet",
     "mpnet",
     "WordPiece",
     "vocab.txt",
     {"<s>", "</s>", "[UNK]", "</s>", "<pad>", "<s>", "<mask>"},
     tk_steps_of_bert,
     tk_lay_out_mpnet,
     .traits = TK_MASK_TAKES_SPACE},
    {"GPT2",
     "gpt2 blip-2 codegen dbrx emu3 gpt_neo gptj hyperclovax_vision_v2 instructblip "
     "instructblipvideo jais2 opt phi starcoder2",
     "BPE",
     "vocab.json",
     {END_OF_TEXT, END_OF_TEXT, END_OF_TEXT},
     tk_steps_of_gpt2,
     tk_lay_out_by_settings,
     .traits = TK_PREFIXES_WORDS},
    {"GPTNeoX",
     "gpt_neox falcon_mamba mamba mamba2 mpt olmo olmoe rwkv xlstm",
     "BPE",
     "vocab.json",
     {END_OF_TEXT, END_OF_TEXT, END_OF_TEXT, NULL, "<|padding|>"},
     tk_steps_of_neox,
     tk_lay_out_neox,
     .traits = TK_PREFIXES_WORDS},
    {"Roberta Bart LED Longformer Mvp",
     "roberta bart bridgetower clap data2vec-text florence2 ibert led lilt longformer mega mra mvp "
     "roberta-prelayernorm",
     "BPE",
     "vocab.json",
     {ROBERTA_TOKENS},
     tk_steps_of_gpt2,
     tk_lay_out_roberta,
     .traits = TK_PREFIXES_WORDS},
    {"Deberta",
     "deberta",
     "BPE",
     "vocab.json",
     {DEBERTA_TOKENS},
     tk_steps_of_gpt2,
     tk_lay_out_deberta,
     .traits = TK_PREFIXES_WORDS},
    {"Qwen2",
     "qwen2 audioflamingo3 colqwen2 cosmos3_omni dots3_note fun_asr_nano hunyuan_vl internvl "
     "lighton_ocr llava_onevision1_5 moss_transcribe_diarize ovis2 qianfan_ocr qwen2_5_omni "
     "qwen2_5_vl qwen2_audio qwen2_moe qwen2_vl qwen3 qwen3_asr qwen3_moe qwen3_next "
     "qwen3_omni_moe qwen3_vl qwen3_vl_moe vibevoice",
     "BPE",
     "vocab.json",
     {NULL, END_OF_TEXT, END_OF_TEXT, NULL, END_OF_TEXT},
     tk_steps_of_qwen2,
     tk_lay_out_by_settings,
     .traits = TK_RESETS_FLAGS},
    {"Qwen3_5",
     "qwen3_5 qwen3_5_moe qwen3_5_moe_text qwen3_5_text qwen4 qwen4_exp qwen4_moe qwen4_moe_text "
     "qwen4_text",
     "BPE",
     "vocab.json",
     {NULL, END_OF_TEXT, END_OF_TEXT, NULL, END_OF_TEXT},
     tk_steps_of_qwen3_5,
     .lay_out = tk_lay_out_by_settings},
    {"Llama",
     "llama idefics idefics2",
     "BPE",
     "tokenizer.model",
     {"<s>", "</s>", "<unk>"},
     tk_steps_of_llama,
     tk_lay_out_by_settings,
     .traits = TK_PADS_AS_FILE},
    {"Gemma",
     "gemma diffusion_gemma gemma2 gemma3 gemma3_text gemma3n gemma3n_text recurrent_gemma "
     "shieldgemma2 t5gemma zaya",
     "BPE",
     "tokenizer.model",
     {"<bos>", "<eos>", "<unk>", NULL, "<pad>", NULL, "<mask>"},
     tk_steps_of_gemma,
     .lay_out = tk_lay_out_by_settings},
    {"T5",
     "t5 mt5 musicgen musicgen_melody switch_transformers",
     "Unigram",
     "spiece.model",
     {NULL, "</s>", "<unk>", NULL, "<pad>"},
     tk_steps_of_t5,
     tk_lay_out_t5,
     .traits = TK_HAS_SENTINELS},
    {"XLMRoberta",
     "xlm-roberta gte jina_embeddings_v3 metaclip_2 trocr xmod",
     "Unigram",
     "sentencepiece.bpe.model",
     {ROBERTA_TOKENS},
     tk_steps_of_xlm_roberta,
     tk_lay_out_xlm_roberta,
     .leading = "bos pad eos unk",
     .replaced = 3},
    {"Camembert",
     "camembert",
     "Unigram",
     "sentencepiece.bpe.model",
     {ROBERTA_TOKENS},
     tk_steps_of_xlm_roberta,
     tk_lay_out_xlm_roberta,
     TK_MASK_TAKES_SPACE,
     "<s>NOTUSED pad </s>NOTUSED unk <unk>NOTUSED",
     1},
    {"DebertaV2",
     "deberta-v2",
     "Unigram",
     "spm.model",
     {DEBERTA_TOKENS},
     tk_steps_of_deberta_v2,
     .lay_out = tk_lay_out_bert},
    {"Albert",
     "albert yoso",
     "Unigram",
     "spiece.model",
     {"[CLS]", "[SEP]", "<unk>", "[SEP]", "<pad>", "[CLS]", "[MASK]"},
     tk_steps_of_albert,
     .lay_out = tk_lay_out_bert},
};

/* These checkpoints often name the class of the model that they were distilled from. */
#define TYPES_THAT_OUTRANK \
    "hyperclovax_vision_v2 qwen2 qwen3_5 qwen3_5_moe qwen3_5_moe_text qwen4_exp"

/* NULL if we know none. */
static const tk_class *find_class(fl_str word, bool is_type)
{
    for (size_t i = 0; i <= FL_COUNT(classes); i++) {
        const tk_class *class = i < FL_COUNT(classes) ? &classes[i] : &tk_generic_class;
        if (fl_str_word_index(is_type ? class->model_types : class->names, word) != FL_NONE)
            return class;
    }
    return NULL;
}

const tk_class *tk_class_named(const char *name)
{
    return find_class(fl_cstr(name), false);
}

static fl_str declared_name(const tk_description *self)
{
    fl_str name = tk_string(&self->config, "tokenizer_class");
    return name.len ? name : self->model_class;
}

static const tk_class *declared_class(const tk_description *self)
{
    fl_str name = declared_name(self);
    name.len -= fl_str_ends(name, FL_STR("Fast")) ? strlen("Fast") : 0;
    name.len -= fl_str_ends(name, FL_STR("Tokenizer")) ? strlen("Tokenizer") : 0;
    return find_class(name, false);
}

/* The name of the model's own Python class, or empty. */
static fl_str own_code(const tk_description *self)
{
    const fl_value *map = tk_get(&self->config, "auto_map");
    fl_value names = map && map->kind == FL_LIST ? *map : tk_list(map, "AutoTokenizer");
    for (size_t i = names.len; i-- > 0;)
        if (names.items[i].kind == FL_TEXT)
            return fl_value_str(&names.items[i]);
    return FL_STR("");
}

bool tk_names_jumanpp(const tk_description *self)
{
    return fl_str_starts(declared_name(self), FL_STR(JUMANPP_CLASS)) ||
           fl_str_find(own_code(self), FL_STR(JUMANPP_CLASS), 0) != FL_NONE;
}

const tk_class *tk_choose_class(const tk_description *self)
{
    const tk_class *by_type = find_class(self->model_type, true);
    bool type_outranks = by_type == &tk_generic_class ||
                         fl_str_word_index(TYPES_THAT_OUTRANK, self->model_type) != FL_NONE;
    const tk_class *class = !declared_name(self).len || (type_outranks && !own_code(self).len)
                                ? by_type
                                : declared_class(self);
    return class ? class : &tk_generic_class;
}

const tk_class *tk_class_of_own_files(const tk_description *self)
{
    const tk_class *choices[] = {tk_choose_class(self), declared_class(self),
                                 declared_class(self) ? find_class(self->model_type, true) : NULL};
    for (size_t i = 0; i < FL_COUNT(choices); i++)
        if (choices[i] && choices[i] != &tk_generic_class)
            return choices[i];
    return &tk_generic_class;
}

const char *tk_unknown_class(tk_description *self)
{
    const tk_class *by_type = find_class(self->model_type, true);
    fl_str name = declared_name(self);
    if (tk_names_jumanpp(self))
        return NULL;
    if (own_code(self).len)
        return fl_arena_format(&self->arena, "its own code, `%.*s`, is not run",
                               FL_STR_ARG(own_code(self)));
    if (name.len && !declared_class(self) && by_type != &tk_generic_class &&
        tk_choose_class(self) == &tk_generic_class)
        return fl_arena_format(&self->arena, "its tokenizer class `%.*s` is not known",
                               FL_STR_ARG(name));
    if (!name.len && self->model_type.len && !by_type)
        return fl_arena_format(&self->arena, "its model type `%.*s` is not known",
                               FL_STR_ARG(self->model_type));
    return NULL;
}

/* A setting of the file's model that we follow, and that the class would reset; else NULL. */
static const char *kept_setting(const tk_description *self)
{
    const fl_value *model = tk_get(&self->json, "model");
    fl_str type = fl_cstr(self->class->model);
    if (fl_str_is(type, "BPE"))
        return tk_flag(model, "ignore_merges", false)       ? "ignore_merges"
               : tk_string(model, "end_of_word_suffix").len ? "end_of_word_suffix"
                                                            : NULL;
    if (fl_str_is(type, "Unigram"))
        return tk_flag(model, "byte_fallback", false) ? "byte_fallback"
               : self->class == tk_class_named("T5") && tk_number(model, "unk_id", 2) != 2
                   ? "unk_id"
                   : NULL;
    if (!fl_str_is(type, "WordPiece"))
        return NULL;
    const fl_value *prefix = tk_get(model, "continuing_subword_prefix");
    return prefix && !fl_str_is(tk_as_string(prefix), "##")           ? "continuing_subword_prefix"
           : tk_number(model, "max_input_chars_per_word", 100) != 100 ? "max_input_chars_per_word"
                                                                      : NULL;
}

void tk_warn_of_departure(tk_description *self, fl_str kept_step)
{
    bool is_llama = self->class == tk_class_named("Llama"),
         has_type_alone = !declared_name(self).len && fl_str_is(self->model_type, "llama");
    if (!self->model || tk_names_jumanpp(self) || tk_unknown_class(self))
        return;
    const char *cause = NULL;
    if (kept_step.len)
        cause = fl_arena_format(&self->arena, "drops the step `%.*s` of tokenizer.json",
                                FL_STR_ARG(kept_step));
    else if (kept_setting(self))
        cause = fl_arena_format(&self->arena, "resets the model's `%s`", kept_setting(self));
    else if (is_llama && self->is_converted && !tk_get(&self->config, "add_bos_token") &&
             tk_named(self, TK_BOS).len)
        cause = "adds no start token unless `add_bos_token` is set";
    else if (is_llama && has_type_alone)
        cause = "takes the Llama class only if `tokenizer_class` names it";
    else if (fl_str_ends(fl_cstr(self->path), FL_STR(".model")) &&
             (self->config.len || self->model_class.len || self->model_type.len) &&
             tk_choose_class(self) == &tk_generic_class)
        cause = "converts this SentencePiece model by rules of its own";
    if (cause)
        tk_warn(self, "%s: ids may differ from those of transformers 5, which %s", self->model,
                cause);
}
