/* Finds and reads a tokenizer's files. fl_tokenizer_save writes them out again. */
#ifndef FL_TOKENIZE_LOAD_FILES_H
#define FL_TOKENIZE_LOAD_FILES_H

#include "base/job.h"
#include "io/document.h"

/* A tokenizer's file, and what its model's configuration adds. Zero is empty. */
typedef struct {
    char *path; /* NULL for the built-in */
    fl_buf bytes;
    cJSON *config;
} tk_files;

/* `place` is as in fl_tokenizer_options. Free `out` after a failure too. */
FL_MUST_USE bool tk_read_files(const char *place, fl_job *job, tk_files *out, fl_error *err);
void tk_files_free(tk_files *found);
bool tk_is_sentencepiece(const tk_files *found);
/* Makes the bytes a tokenizer.json, if they are a vocab.txt. */
FL_MUST_USE bool tk_make_json(tk_files *found, bool cased, fl_error *err);
/* Appends the tokenizer.json that a vocab.txt stands for. */
FL_MUST_USE bool tk_json_of_vocabulary(fl_str vocabulary, bool cased, fl_buf *out, fl_error *err);

#endif
