/* Cuts a template into tokens, applying Jinja's control of white space. */
#ifndef FL_TEMPLATE_LEXER_H
#define FL_TEMPLATE_LEXER_H

#include "template/template.h"

typedef enum {
    FL_LEX_END,
    FL_LEX_ERROR, /* `text` says what is wrong; it is the last token */
    FL_LEX_DATA,
    FL_LEX_COMMENT,
    FL_LEX_PRINT,
    FL_LEX_PRINT_END,
    FL_LEX_BLOCK,
    FL_LEX_BLOCK_END,
    FL_LEX_NAME,
    FL_LEX_STRING, /* with its quotes and escapes */
    FL_LEX_INTEGER,
    FL_LEX_FLOAT,
    FL_LEX_OPERATOR,
} fl_lexeme_kind;

typedef struct {
    fl_lexeme_kind kind;
    uint32_t offset;
    fl_str text;
} fl_lexeme;

typedef FL_VEC(fl_lexeme) fl_lexemes;

/* The tokens borrow from `source`, and their list is in `arena`. Any text can be cut, so this
 * also colours a half-typed template. */
fl_lexemes fl_lex(fl_str source, fl_dialect dialect, fl_arena *arena);
/* The bytes of letters, digits and _ that the text starts with. */
size_t j_name_length(fl_str text);
/* Appends what the escape at `*at`, after a backslash, stands for in a Python string, and steps
 * past it. False if it is malformed, or is \N{...}. */
bool j_add_escape(fl_str text, size_t *at, fl_buf *out);

#endif
