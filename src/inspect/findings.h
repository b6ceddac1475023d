/* What a check reports: problems with their rows and mends, notes and figures. */
#ifndef FL_INSPECT_FINDINGS_H
#define FL_INSPECT_FINDINGS_H

#include "stream/stream.h"

/* Flags to add to the command, and what they do to the rows. */
typedef struct {
    const char *flags, *effect;
} fl_mend;

#define FL_LEAVES_OUT "leaves such rows out"

typedef struct {
    const char *kind;            /* as `check --json` names it; NULL for a note */
    const char *split, *against; /* NULL where there is just one, or none */
    fl_stream *stream, *other;   /* of the rows, and of their matches */
    fl_selection rows;           /* positions in `stream` */
    const uint64_t *matches;     /* for each row, a position in `other`; or NULL */
    fl_selection grouped; /* a conflict's rows again, those of one text together; else empty */
    const char *labels;   /* the field of the tags or spans that are at fault; or NULL */
    const char *field;
    /* For people: "repeat an earlier row exactly", or "repeats" for one row. A note's reads after
     * "12 rows: ". */
    const char *meaning;
    const char *example; /* the first row, and what is wrong with it; or NULL */
    bool is_of_chats;
    fl_mend mends[2]; /* either will do; those that are unused have no flags */
} fl_finding;

/* Of one split's chats, as "tokens", 1200, "each row: p50 70". */
typedef struct {
    const char *split, *name;
    uint64_t count;
    const char *detail;
} fl_figure;

#define FL_TOKENS_FIGURE "tokens"
#define FL_LOSS_FIGURE "tokens in the loss"

/* Zero is empty. */
typedef struct {
    const char *field;
    FL_VEC(fl_finding) findings;
    FL_VEC(fl_finding) notes; /* on training; they fail no check */
    FL_VEC(fl_figure) figures;
    bool has_model; /* whose tokenizer has counted the chats */
    fl_arena arena;
} fl_findings;

/* It borrows both texts. */
void fl_finding_offer(fl_finding *finding, const char *flags, const char *effect);
void fl_findings_free(fl_findings *findings);

#endif
