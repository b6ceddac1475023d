#include "ui/state/examples/picture.h"

#include "base/tables/hash.h"
#include "example/example.h"

/* More pixels than a pane has cells. */
#define SIDE 256
#define HASHED_BYTES ((size_t)1 << 16)

uint64_t ui_file_hash(fl_str bytes)
{
    size_t part = FL_MIN(bytes.len, HASHED_BYTES);
    return fl_hash_bytes(bytes.ptr + bytes.len - part, part,
                         fl_hash_bytes(bytes.ptr, part, bytes.len));
}

static bool run_picture(const ui_run *run, void *result, fl_error *err)
{
    ui_picture *out = result;
    const ui_picture_args *args = run->question.args;
    fl_value image =
        fl_example_part(&args->row.page->rows[args->row.index].row.value, fl_cstr(args->path));
    fl_str bytes = fl_media_of(&image).bytes;
    out->file = ui_file_hash(bytes);
    if (!fl_decode_picture(bytes, SIDE, &out->base.arena, &out->picture, err))
        out->problem = fl_arena_str(&out->base.arena, fl_cstr(err->message)).ptr;
    return true;
}

const ui_query_type ui_picture_query = {
    sizeof(ui_picture), run_picture, .is_quick = true,
    UI_ARGS(picture, UI_ROW_ARGS(picture), UI_ARG(picture, path))};
