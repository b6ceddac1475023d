/* The queries that run every row through the template and the tokenizer. */
#ifndef UI_STATE_QUERIES_DRY_RUN_H
#define UI_STATE_QUERIES_DRY_RUN_H

#include "batch/padding.h"
#include "inspect/previews/dry_run.h"
#include "ui/state/query.h"

typedef struct {
    bool keeps_lengths; /* of each row */
} ui_dry_run_args;

typedef struct {
    ui_result base;
    fl_dry_run dry_run;
} ui_dry_run_result;

/* Of rows that hold ids already. It has nothing but their `lengths`. */
typedef ui_dry_run_result ui_id_lengths_result;

/* The recipe has the options of the batches. */
typedef struct {
    const ui_dry_run_result *lengths;
} ui_padding_args;

typedef struct {
    ui_result base;
    fl_padding shares;
    uint32_t pack;
    fl_pack_strategy strategy; /* 0 if the recipe does not pack */
} ui_padding_result;

/* The length of the recipe's packed sequences, or else one that would suit it. */
uint32_t ui_pack_length(const fl_recipe *recipe);
/* 0 if the recipe does not pack. */
fl_pack_strategy ui_pack_strategy(const fl_recipe *recipe);

extern const ui_query_type ui_dry_run_query, ui_id_lengths_query, ui_padding_query;

#endif
