#include "stream/groundwork.h"

#include <stdlib.h>

#include "base/tables/intern.h"

typedef struct {
    fl_str recalled;
    fl_buf noted;
    /* Either is packed last, when all has been counted. */
    fl_source *source;
    fl_stream *stream;
} finding;

struct fl_groundwork {
    bool is_noting;
    fl_buf packed;
    fl_intern names;
    FL_VEC(finding) all; /* by name */
};

fl_groundwork *fl_groundwork_new(void)
{
    fl_groundwork *groundwork = FL_NEW(fl_groundwork);
    groundwork->is_noting = true;
    return groundwork;
}

static finding *add(fl_groundwork *groundwork, fl_str name)
{
    size_t index = fl_intern_add(&groundwork->names, name);
    if (index == groundwork->all.count)
        FL_PUSH(groundwork->all, (finding){0});
    return &groundwork->all.items[index];
}

fl_groundwork *fl_groundwork_open(fl_buf *packed, fl_error *err)
{
    fl_groundwork *groundwork = FL_NEW(fl_groundwork);
    groundwork->packed = *packed;
    *packed = (fl_buf){0};
    fl_loader from = {.rest = fl_buf_view(&groundwork->packed)};
    while (from.rest.len > 0) {
        finding *next = add(groundwork, fl_load_text(&from));
        next->recalled = fl_load_text(&from);
    }
    if (fl_check_recalled(&from, err))
        return groundwork;
    fl_groundwork_free(groundwork);
    return NULL;
}

void fl_groundwork_pack(fl_groundwork *groundwork, fl_buf *out)
{
    for (size_t i = 0; i < groundwork->all.count; i++) {
        finding *next = &groundwork->all.items[i];
        if (next->stream)
            fl_stream_pack_counts(next->stream, &next->noted);
        if (!next->source || fl_source_save(next->source, &next->noted)) {
            fl_save_text(out, groundwork->names.keys.items[i]);
            fl_save_text(out, fl_buf_view(&next->noted));
        }
        fl_buf_free(&next->noted);
    }
}

void fl_groundwork_free(fl_groundwork *groundwork)
{
    if (!groundwork)
        return;
    for (size_t i = 0; i < groundwork->all.count; i++) {
        fl_buf_free(&groundwork->all.items[i].noted);
        fl_stream_unref(groundwork->all.items[i].stream);
    }
    free(groundwork->all.items);
    fl_intern_free(&groundwork->names);
    fl_buf_free(&groundwork->packed);
    free(groundwork);
}

FL_PRINTF(2, 0) static finding *named(fl_groundwork *groundwork, const char *format, va_list args)
{
    fl_buf name = {0};
    fl_buf_vprintf(&name, format, args);
    finding *found = add(groundwork, fl_buf_view(&name));
    fl_buf_free(&name);
    return found;
}

FL_PRINTF(2, 3) static finding *find(fl_groundwork *groundwork, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    finding *found = named(groundwork, format, args);
    va_end(args);
    return found;
}

fl_buf *fl_note(fl_groundwork *groundwork, const char *name_format, ...)
{
    if (!groundwork || !groundwork->is_noting)
        return NULL;
    va_list args;
    va_start(args, name_format);
    fl_buf *noted = &named(groundwork, name_format, args)->noted;
    va_end(args);
    noted->len = 0;
    return noted;
}

bool fl_recall(fl_groundwork *groundwork, fl_loader *out, const char *name_format, ...)
{
    if (!groundwork)
        return false;
    va_list args;
    va_start(args, name_format);
    *out = (fl_loader){.rest = named(groundwork, name_format, args)->recalled};
    va_end(args);
    return out->rest.ptr;
}

bool fl_check_recalled(const fl_loader *from, fl_error *err)
{
    return (!from->failed && from->rest.len == 0) ||
           fl_fail(err, FL_BAD_INPUT, "what the plan found is damaged; plan again");
}

bool fl_share_source(fl_groundwork *groundwork, size_t split, fl_source *source, fl_error *err)
{
    if (!groundwork)
        return true;
    finding *own = find(groundwork, "source %zu", split);
    fl_loader from = {.rest = own->recalled};
    bool is_first = !own->source;
    own->source = source;
    return !is_first || !from.rest.ptr ||
           (fl_source_load(source, &from, err) && fl_check_recalled(&from, err));
}

bool fl_share_counts(fl_groundwork *groundwork, size_t split, size_t steps, fl_stream *stream,
                     fl_error *err)
{
    if (!groundwork)
        return true;
    finding *own = find(groundwork, "counts %zu %zu", split, steps);
    fl_loader from = {.rest = own->recalled};
    fl_stream_unref(own->stream);
    own->stream = fl_stream_ref(stream);
    if (from.rest.ptr)
        fl_stream_unpack_counts(stream, &from);
    return fl_check_recalled(&from, err);
}
