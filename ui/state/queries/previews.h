/* The queries about one row, which UI_WANT_FOR_ROW asks, and about one batch. */
#ifndef UI_STATE_QUERIES_PREVIEWS_H
#define UI_STATE_QUERIES_PREVIEWS_H

#include "inspect/previews/output_row.h"
#include "inspect/previews/preview.h"
#include "inspect/previews/token_map.h"
#include "io/file.h"
#include "stage/model/chat_variables.h"
#include "tabular/encoder.h"
#include "ui/state/queries/browsing.h"
#include "ui/state/token_text.h"

typedef struct {
    ui_row_args row;
} ui_prompt_args;

typedef struct {
    ui_result base;
    fl_prompt_preview preview;
} ui_prompt_result;

/* What --chat-template may choose, and --chat-var may set. */
typedef struct {
    ui_result base;
    fl_names names;
    fl_chat_variables variables; /* none if no template can be chosen */
} ui_chat_names_result;

typedef struct {
    ui_row_args row;
    size_t window;
    bool makes_text;
    unsigned form; /* of that text */
} ui_tokens_args;
typedef struct {
    ui_result base;
    fl_token_map map;
    ui_token_text text;
} ui_tokens_result;

typedef struct {
    uint64_t index; /* of the output row, such as a batch */
} ui_output_args;
typedef struct {
    ui_result base;
    fl_output_row row;
} ui_output_result;

/* The encoder, fitted on train. */
typedef struct {
    ui_result base;
    fl_table_encoder encoder;
} ui_encoder_result;

typedef struct {
    ui_row_args row;
    const ui_encoder_result *fitted;
} ui_encoded_args;
typedef struct {
    ui_result base;
    fl_value row;
    fl_encoded_row encoded;
} ui_encoded_result;

extern const ui_query_type ui_prompt_query, ui_chat_names_query, ui_tokens_query, ui_output_query,
    ui_encoder_query, ui_encoded_query;

#endif
