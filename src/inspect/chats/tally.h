/* What has been seen of some chats. A chunk's tally is merged into the whole's. */
#ifndef FL_INSPECT_CHATS_TALLY_H
#define FL_INSPECT_CHATS_TALLY_H

#include "audit/lengths.h"
#include "template/dialects/faults.h"

/* The first are each fl_fault_kind. Lines are reported in this order. */
typedef enum {
    FL_TEMPLATE_ERROR = FL_FAULT_KINDS,
    FL_SPECIAL_TOKEN,
    FL_OVER_LIMIT,
    /* From here on they are notes, which fail no check. */
    FL_LOSS_CUT,
    FL_OPEN_LAST_TURN,
    FL_OPEN_EARLIER_TURN,
    FL_MASKED_END,
    FL_NO_PREFIX,
    FL_TEXT_ARGUMENTS,
    FL_ENCODED_TWICE,
    FL_STORED_TWICE,
    FL_NULL_KEYS,
    /* These have a line for each of the stages' reasons. */
    FL_ROW_LEFT_OUT,
    FL_ROW_NOTED,
    FL_TOPICS,
} fl_topic;

typedef struct {
    fl_topic topic;
    const char *reason;  /* NULL but for the last two topics */
    const char *example; /* of the first row; may be NULL */
    uint64_t count, tokens;
    FL_VEC(uint64_t) bits; /* by position */
} fl_tally_line;

typedef struct {
    fl_str name;
    uint64_t count;
} fl_counted_name;

/* The first few names, in order of first appearance. */
typedef struct {
    FL_VEC(fl_counted_name) names;
    uint64_t total, others;
} fl_name_counts;

enum { FL_ROLE_NAMES, FL_END_NAMES, FL_SPECIAL_NAMES, FL_NULL_FIELDS, FL_NAME_LISTS };

/* Zero is empty. */
typedef struct {
    uint64_t rows, kept;
    FL_VEC(fl_tally_line) lines;
    fl_name_counts names[FL_NAME_LISTS];
    bool needs_objects; /* a template failed on arguments that are text */

    fl_lengths lengths;          /* of each row that has tokens, before any cut */
    fl_lengths trained;          /* of each that is kept: its tokens in the loss */
    uint64_t tokens;             /* that are written */
    uint64_t lost, lost_trained; /* at the limit */
    FL_VEC(uint32_t) packed;     /* of a chunk: the lengths that --pack admits */
    fl_arena arena;
} fl_tally;

/* Counts the row at hand, which is at position `rows`, at most once. It copies the reason. The line
 * lasts until the next call. */
fl_tally_line *fl_tally_row(fl_tally *tally, fl_topic topic, const char *reason);
void fl_tally_name(fl_tally *tally, size_t list, fl_str name, uint64_t count);
/* Empties `later`. */
void fl_tally_merge(fl_tally *tally, fl_tally *later);
void fl_tally_free(fl_tally *tally);

static inline bool fl_tally_line_has(const fl_tally_line *line, uint64_t position)
{
    return position / 64 < line->bits.count && line->bits.items[position / 64] >> position % 64 & 1;
}

#endif
