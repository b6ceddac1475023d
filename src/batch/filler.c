#include "batch/filler.h"

#include "tokenize/alignment.h"

/* Of the first item that is not null. */
static fl_kind kind_of_items(const fl_value *lists, size_t count)
{
    for (const fl_value *list = lists; list < lists + count; list++)
        for (size_t i = 0; list->kind == FL_LIST && i < list->len; i++)
            if (list->items[i].kind != FL_NULL)
                return list->items[i].kind;
    return FL_NULL;
}

static int64_t number_for(fl_pad_token pad, fl_str name)
{
    if (fl_str_is(name, "labels"))
        return FL_IGNORED;
    if (fl_str_ends(name, FL_STR("mask")) ||
        fl_str_word_index("assistant_masks token_type_ids position_ids seq_lengths", name) !=
            FL_NONE)
        return fl_str_is(name, "special_tokens_mask");
    return pad.id;
}

fl_value fl_filler(fl_pad_token pad, fl_str name, const fl_value *lists, size_t count)
{
    static const fl_value origin[2] = {{.kind = FL_INT}, {.kind = FL_INT}};
    if (fl_str_is(name, "word_ids"))
        return fl_null();
    switch (kind_of_items(lists, count)) {
    case FL_BOOL:
        return fl_bool(fl_str_is(name, "special_tokens_mask"));
    case FL_INT:
    case FL_UINT:
        return fl_int(number_for(pad, name));
    case FL_DOUBLE:
        return fl_double((double)number_for(pad, name));
    case FL_TEXT:
        return fl_text(fl_str_is(name, "tokens") ? pad.spelling : FL_STR(""));
    case FL_LIST:
        return fl_str_is(name, "offsets") ? fl_list(origin, 2) : fl_null();
    default:
        return fl_null();
    }
}
