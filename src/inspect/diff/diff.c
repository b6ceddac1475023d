#include "inspect/diff/diff.h"

#include "base/number.h"
#include "stage/key_types.h"

void fl_diff_free(fl_diff *diff)
{
    fl_stream_unref(diff->streams[FL_OLDER]);
    fl_stream_unref(diff->streams[FL_NEWER]);
    fl_spool_free(&diff->differences);
    fl_intern_free(&diff->field_sets);
    fl_arena_free(&diff->arena);
}

const char *fl_difference_name(unsigned kind)
{
    return kind == FL_REMOVED ? "removed" : kind == FL_ADDED ? "added" : "changed";
}

bool fl_read_differences(const fl_diff *diff, uint64_t first, size_t count, fl_difference *out,
                         fl_error *err)
{
    return fl_spool_read((fl_spool *)&diff->differences, first * sizeof *out, (char *)out,
                         count * sizeof *out, err);
}

static void add_classes(const fl_type *type, fl_buf *out)
{
    enum { SHOWN = 8 };
    type = fl_type_element(type);
    for (size_t i = 0; i < FL_MIN(type->label_count, SHOWN); i++)
        fl_buf_printf(out, "%s%.*s", i ? "," : "", FL_STR_ARG(type->labels[i]));
    fl_buf_text(out, type->label_count > SHOWN ? ",..." : "");
}

bool fl_describe_field_change(const fl_diff *diff, const fl_diff_field *field, fl_buf *out)
{
    const fl_type *old = field->types[FL_OLDER], *new = field->types[FL_NEWER];
    if (diff->rows[FL_OLDER] == 0 || diff->rows[FL_NEWER] == 0 || (!old && !new))
        return false;
    if (!old || !new) {
        fl_buf_text(out, new ? "added" : "removed");
        return true;
    }
    bool has_other_classes = fl_classes_differ(old, new);
    fl_buf types[2] = {0};
    for (size_t age = 0; age < 2; age++)
        (has_other_classes ? add_classes : fl_describe_type)(field->types[age], &types[age]);
    bool differs = has_other_classes || !fl_str_eq(fl_buf_view(&types[0]), fl_buf_view(&types[1]));
    if (differs)
        fl_buf_printf(out, "%s%s, was %s", has_other_classes ? "classes " : "",
                      fl_buf_cstr(&types[FL_NEWER]), fl_buf_cstr(&types[FL_OLDER]));
    fl_buf_free(&types[0]);
    fl_buf_free(&types[1]);
    return differs;
}

bool fl_labels_moved(const fl_diff *diff)
{
    for (size_t i = 0; i < diff->labels.count; i++)
        if (diff->labels.items[i].counts[FL_OLDER] != diff->labels.items[i].counts[FL_NEWER])
            return true;
    return false;
}

double fl_label_share(const fl_diff *diff, const fl_diff_label *label, fl_age age)
{
    uint64_t total = 0;
    for (size_t i = 0; i < diff->labels.count; i++)
        total += diff->labels.items[i].counts[age];
    return fl_percent(label->counts[age], total);
}
