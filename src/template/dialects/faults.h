/* What is wrong with the shape of a chat or a pair, whatever the template. */
#ifndef FL_TEMPLATE_DIALECTS_FAULTS_H
#define FL_TEMPLATE_DIALECTS_FAULTS_H

#include "template/dialects/pairs.h"

#define FL_USUAL_TURNS "messages conversations conversation"

typedef enum {
    FL_CHAT_MALFORMED,
    FL_UNKNOWN_ROLE,
    FL_ROLE_ORDER,
    FL_NO_ASSISTANT,
    FL_EMPTY_TURN,
    FL_BAD_TOOL_CALL,
    FL_PAIR_IDENTICAL,
    FL_FAULT_KINDS,
} fl_fault_kind;

/* As `check --json` names it. */
const char *fl_fault_name(fl_fault_kind kind);
/* For people: "have a blank turn", or "has" for one row. */
const char *fl_fault_meaning(fl_fault_kind kind, uint64_t rows);

/* Where a stream's rows hold their chats. */
typedef struct {
    fl_row_form form;
    const char *field; /* of a chat's turns; NULL: the usual ones */
    bool are_prompts;  /* so they need no answer */
} fl_chat_layout;

typedef struct {
    fl_fault_kind kind;
    size_t turn;        /* FL_NONE if it is of no one turn */
    const char *answer; /* the field of a pair that holds the turn, or NULL */
    const char *why;
} fl_fault;

/* It borrows from the row and lives in an arena. */
typedef struct {
    /* The chat, or the prompt with each answer. There are none if the row cannot be read. */
    fl_conversation sides[2];
    size_t side_count;
    size_t prompt_turns; /* which a pair's sides share */
    bool is_plain;
    unsigned kinds; /* a bit for each fl_fault_kind */
    FL_VEC(fl_fault) faults;
} fl_examined_chat;

fl_examined_chat fl_examine_chat(const fl_value *row, fl_chat_layout layout, fl_arena *arena);
/* "turn 2: two user turns stand together". */
const char *fl_fault_describe(const fl_fault *fault, fl_arena *arena);

/* The first of a side's turns that no earlier side has. */
static inline size_t fl_first_own_turn(const fl_examined_chat *chat, size_t side)
{
    return side ? chat->prompt_turns : 0;
}

#endif
