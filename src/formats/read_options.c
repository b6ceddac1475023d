#include "formats/read_options.h"

static const char *keep(const char *text, fl_arena *arena)
{
    return text ? fl_arena_str(arena, fl_cstr(text)).ptr : NULL;
}

fl_read_options fl_read_options_copy(const fl_read_options *options, fl_arena *arena)
{
    fl_read_options copy = *options;
    copy.format = keep(options->format, arena);
    copy.encoding = keep(options->encoding, arena);
    copy.delimiter = keep(options->delimiter, arena);
    copy.doc_field = keep(options->doc_field, arena);
    copy.json_key = keep(options->json_key, arena);
    copy.columns = (fl_names){0};
    for (size_t i = 0; i < options->columns.count; i++)
        FL_ARENA_PUSH(arena, copy.columns, keep(options->columns.items[i], arena));
    return copy;
}
