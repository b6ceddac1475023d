/* Finds the source row of each position. */
#include "stream/rounds/shared_pass.h"

static bool add_number(void *context, const fl_row *row, fl_arena *arena, fl_buf *out,
                       fl_error *err)
{
    (void)context, (void)arena, (void)err;
    fl_put_word(out, row->number);
    return true;
}

static bool keep_bytes(void *context, fl_str bytes, fl_error *err)
{
    (void)err;
    fl_buf_str(context, bytes);
    return true;
}

uint64_t *fl_source_numbers(fl_stream *stream, fl_job *job, fl_error *err)
{
    fl_buf numbers = {0};
    fl_byte_pass pass = {"numbering", .context = &numbers, add_number, keep_bytes};
    if (fl_byte_pass_share(stream, &pass, (fl_key){0}, false, job, err))
        return (void *)fl_buf_take(&numbers);
    fl_buf_free(&numbers);
    return NULL;
}
