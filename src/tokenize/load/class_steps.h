/* The `set_steps` and `lay_out` of each tk_class. */
#ifndef FL_TOKENIZE_LOAD_CLASS_STEPS_H
#define FL_TOKENIZE_LOAD_CLASS_STEPS_H

#include "tokenize/load/description.h"

void tk_steps_of_albert(tk_description *self);
void tk_steps_of_bert(tk_description *self);
void tk_steps_of_deberta_v2(tk_description *self);
void tk_steps_of_gemma(tk_description *self);
void tk_steps_of_gpt2(tk_description *self);
void tk_steps_of_llama(tk_description *self);
void tk_steps_of_neox(tk_description *self);
void tk_steps_of_qwen2(tk_description *self);
void tk_steps_of_qwen3_5(tk_description *self);
void tk_steps_of_t5(tk_description *self);
void tk_steps_of_xlm_roberta(tk_description *self);

/* By add_bos_token and add_eos_token, where there is no tokenizer.json. */
bool tk_lay_out_by_settings(tk_description *self, const fl_tokenizer *tokenizer, fl_error *err);
bool tk_lay_out_bert(tk_description *self, const fl_tokenizer *tokenizer, fl_error *err);
bool tk_lay_out_deberta(tk_description *self, const fl_tokenizer *tokenizer, fl_error *err);
bool tk_lay_out_mpnet(tk_description *self, const fl_tokenizer *tokenizer, fl_error *err);
bool tk_lay_out_neox(tk_description *self, const fl_tokenizer *tokenizer, fl_error *err);
bool tk_lay_out_roberta(tk_description *self, const fl_tokenizer *tokenizer, fl_error *err);
bool tk_lay_out_t5(tk_description *self, const fl_tokenizer *tokenizer, fl_error *err);
bool tk_lay_out_xlm_roberta(tk_description *self, const fl_tokenizer *tokenizer, fl_error *err);

#endif
