/* Tags on words: B-ORG begins an entity, I-ORG continues it, and O is outside any. */
#ifndef FL_EXAMPLE_TAGS_H
#define FL_EXAMPLE_TAGS_H

#include "value/schema.h"

typedef enum {
    FL_BARE_TAG, /* NOUN, or a number that has no name */
    FL_OUTSIDE,
    FL_BEGINS,
    FL_CONTINUES,
    FL_ENDS,  /* E- or L- */
    FL_ALONE, /* S- or U- */
} fl_tag_place;

typedef struct {
    fl_tag_place place;
    fl_str name;   /* B-ORG; empty if the tag is missing or has no name */
    fl_str entity; /* ORG */
} fl_tag;

fl_tag fl_tag_named(fl_str name);
/* `tags` is any value, and `classes`, which may be NULL, names those that are ids. */
fl_tag fl_tag_at(const fl_value *tags, const fl_type *classes, size_t index);

/* Whether the tag goes on with the entity of the one before it. */
static inline bool fl_tag_joins(fl_tag before, fl_tag tag)
{
    return (tag.place == FL_CONTINUES || tag.place == FL_ENDS) &&
           (before.place == FL_BEGINS || before.place == FL_CONTINUES) &&
           fl_str_eq(before.entity, tag.entity);
}

/* The first I-X, at or after `from`, that follows neither B-X nor I-X; or FL_NONE. */
size_t fl_next_broken_tag(const fl_value *tags, const fl_type *classes, size_t from);

#endif
