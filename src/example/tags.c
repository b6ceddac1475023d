#include "example/tags.h"

fl_tag fl_tag_named(fl_str name)
{
    static const char letters[] = "BIELSU";
    static const fl_tag_place places[] = {FL_BEGINS, FL_CONTINUES, FL_ENDS,
                                          FL_ENDS,   FL_ALONE,     FL_ALONE};
    if (fl_str_is(name, "O"))
        return (fl_tag){FL_OUTSIDE, name, FL_STR("")};
    const char *letter =
        name.len > 2 && name.ptr[1] == '-' ? memchr(letters, name.ptr[0], FL_COUNT(places)) : NULL;
    return letter ? (fl_tag){places[letter - letters], name, fl_str_from(name, 2)}
                  : (fl_tag){FL_BARE_TAG, name, name};
}

fl_tag fl_tag_at(const fl_value *tags, const fl_type *classes, size_t index)
{
    if (tags->kind != FL_LIST || index >= tags->len)
        return fl_tag_named(FL_STR(""));
    const fl_value *tag = &tags->items[index];
    fl_str name = tag->kind == FL_TEXT ? fl_value_str(tag) : fl_type_label(classes, tag);
    return fl_tag_named(name.ptr ? name : FL_STR(""));
}

size_t fl_next_broken_tag(const fl_value *tags, const fl_type *classes, size_t from)
{
    fl_tag before = fl_tag_at(tags, classes, from - 1);
    for (size_t i = from; tags->kind == FL_LIST && i < tags->len; i++) {
        fl_tag tag = fl_tag_at(tags, classes, i);
        if (tag.place == FL_CONTINUES && !fl_tag_joins(before, tag))
            return i;
        before = tag;
    }
    return FL_NONE;
}
