#include "inspect/editing/latest.h"

#include <stdlib.h>

static fl_str name_of(const fl_patch_line *line, fl_arena *arena)
{
    fl_buf name = {0};
    fl_patch_line_name(line, &name);
    fl_buf_printf(&name, " %" PRIu64, line->copy);
    return fl_arena_take(arena, &name);
}

static bool allows(fl_str said, const char *name)
{
    return said.len == 0 || !name || fl_str_is(said, name);
}

static bool read_lines(fl_latest_lines *latest, const fl_patched_source *source, fl_error *err)
{
    fl_patch *added = latest->added = fl_patch_load_since(source->patch, &latest->is_whole, err);
    for (size_t i = 0; added && i < added->lines.count; i++) {
        const fl_patch_line *line = &added->lines.items[i];
        if (line->set.len == 0 || !allows(line->split, source->split) ||
            !allows(line->subset, source->subset))
            continue;
        size_t name = fl_intern_add(&latest->names, name_of(line, &added->arena));
        FL_PUSH(latest->placed, (fl_placed_line){name, line});
    }
    fl_sort_edits(latest->placed.items, latest->placed.count);
    return added;
}

bool fl_latest_row(fl_latest_lines *latest, const fl_patched_source *source, const fl_row *row,
                   const fl_patch_line *named, fl_arena *arena, fl_value *out, fl_error *err)
{
    const fl_schema *schema = fl_stream_schema(source->rows);
    *out = row->value;
    if (!source->patch)
        return true;
    if (!latest->added && !read_lines(latest, source, err))
        return false;
    fl_edits known = latest->is_whole ? (fl_edits){0} : fl_edits_of_row(source->edits, row->number),
             added = fl_edits_of_row((fl_edits){latest->placed.items, latest->placed.count},
                                     fl_intern_find(&latest->names, name_of(named, arena)));
    return (fl_edits_set(known, schema, out, arena, err) &&
            fl_edits_set(added, schema, out, arena, err)) ||
           fl_context(err, "%s", source->patch->path);
}

void fl_latest_lines_free(fl_latest_lines *latest)
{
    fl_patch_free(latest->added);
    fl_intern_free(&latest->names);
    free(latest->placed.items);
}
