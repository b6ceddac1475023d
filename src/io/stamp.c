#include "io/stamp.h"

static const char *change_between(const fl_stamp *before, const fl_stamp *now)
{
    if (before->device != now->device || before->inode != now->inode)
        return "was replaced";
    if (before->size != now->size)
        return now->size < before->size ? "was cut" : "grew";
    if (before->modified.tv_sec != now->modified.tv_sec ||
        before->modified.tv_nsec != now->modified.tv_nsec)
        return "was changed";
    return NULL;
}

bool fl_stamp_check(const fl_stamp *before, const fl_stamp *now, fl_error *err)
{
    const char *change = before->is_file ? change_between(before, now) : NULL;
    if (change)
        return fl_fail(err, FL_BAD_INPUT,
                       "the file %s while it was open; start again once nothing writes to it",
                       change);
    return true;
}
