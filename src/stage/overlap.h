/* The n-gram test on rows, which `check`, --decontaminate and the screens share. */
#ifndef FL_STAGE_OVERLAP_H
#define FL_STAGE_OVERLAP_H

#include "audit/ngrams.h"
#include "recipe/option.h"
#include "stage/fields.h"
#include "stream/stream.h"

/* Rows whose texts are compared. */
typedef struct {
    fl_stream *rows;
    const char *fields;
    const char *name; /* for messages; NULL for a part of the source */
} fl_text_side;

typedef FL_VEC(fl_str) fl_row_texts;

/* Each text that the fields hold, a chat's contents one by one. They borrow from the row. */
fl_row_texts fl_texts_of_row(const fl_field_list *fields, const fl_value *row, fl_arena *arena);

/* Reads the value of --ngram. */
FL_MUST_USE bool fl_ngram_length(fl_count typed, size_t *out, fl_error *err);
/* The likeliest text, or all that the rows say if they are chats or pairs; NULL for neither. */
const char *fl_likely_text_fields(const fl_schema *schema, fl_arena *arena);
/* Each gives a side its fields unless it has some, and warns if it had to guess among several. */
FL_MUST_USE bool fl_choose_own_fields(fl_text_side *own, const char *other_name, fl_job *job,
                                      fl_arena *arena, fl_error *err);
/* This one takes `own` if the other side has those too. */
FL_MUST_USE bool fl_choose_other_fields(fl_text_side *other, const char *own, fl_job *job,
                                        fl_arena *arena, fl_error *err);

/* A new reference to a result that holds a sealed fl_ngram_index, whose rows are positions. */
fl_result *fl_read_ngrams(fl_text_side side, size_t n, fl_job *job, fl_error *err);
/* `*match` is a position of the index's side, or FL_NO_ROW. */
FL_MUST_USE bool fl_match_texts(fl_ngram_index *index, fl_row_texts texts,
                                fl_ngram_scratch *scratch, uint32_t *match, fl_error *err);
/* Such a match for each position of `own`, on the heap. NULL on failure. */
uint32_t *fl_find_overlaps(fl_text_side own, fl_text_side other, size_t n, fl_job *job,
                           fl_error *err);

#endif
