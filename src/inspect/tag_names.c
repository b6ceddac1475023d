#include "inspect/tag_names.h"

#include <stdlib.h>

#include "base/tables/intern.h"
#include "example/tags.h"
#include "tokenize/alignment.h"
#include "value/compare.h"

enum { PAGE = 64, MOST_ROWS = 2048 };

static int in_order(const void *a, const void *b)
{
    return fl_value_compare(a, b);
}

static fl_value sorted(const fl_intern *names, fl_arena *arena)
{
    fl_value *items = FL_ARENA_ARRAY(arena, fl_value, names->keys.count + 1);
    for (size_t i = 0; i < names->keys.count; i++)
        items[i] = fl_text(fl_arena_str(arena, names->keys.items[i]));
    qsort(items, names->keys.count, sizeof *items, in_order);
    return fl_list(items, names->keys.count);
}

static void add_names(const fl_value *labels, bool are_spans, fl_intern *out)
{
    fl_given_spans spans = {0};
    fl_error unreadable;
    for (size_t i = 0; !are_spans && labels->kind == FL_LIST && i < labels->len; i++)
        if (labels->items[i].kind == FL_TEXT)
            fl_intern_add(out, fl_value_str(&labels->items[i]));
    bool has_spans = are_spans && fl_read_given_spans(labels, FL_STR(""), &spans, &unreadable);
    for (size_t i = 0; has_spans && i < spans.count; i++)
        if (spans.items[i].label && spans.items[i].label->kind == FL_TEXT)
            fl_intern_add(out, fl_value_str(spans.items[i].label));
    free(spans.items);
}

bool fl_list_tag_names(fl_stream *rows, fl_str path, bool are_spans, fl_job *job, fl_arena *arena,
                       fl_tag_names *out, fl_error *err)
{
    const fl_type *type = fl_schema_at(fl_stream_schema(rows), path),
                  *classes = type ? fl_type_element(type) : &fl_type_null;
    fl_intern tags = {0}, kinds = {0};
    fl_arena scratch = {0};
    fl_page_row page[PAGE];
    bool ok = true;
    for (size_t i = 0; i < classes->label_count; i++)
        fl_intern_add(&tags, classes->labels[i]);
    for (size_t first = 0, count = PAGE;
         ok && !classes->labels && count == PAGE && first < MOST_ROWS; first += PAGE) {
        fl_arena_reset(&scratch);
        ok = fl_stream_page(rows, first, PAGE, job, &scratch, page, &count, err);
        for (size_t i = 0; ok && i < count; i++) {
            fl_value labels = fl_example_part(&page[i].row.value, path);
            add_names(&labels, are_spans, &tags);
        }
    }
    for (size_t i = 0; i < tags.keys.count; i++)
        if (fl_tag_named(tags.keys.items[i]).entity.len > 0)
            fl_intern_add(&kinds, fl_tag_named(tags.keys.items[i]).entity);
    *out = (fl_tag_names){sorted(&tags, arena), sorted(&kinds, arena)};
    fl_intern_free(&tags);
    fl_intern_free(&kinds);
    fl_arena_free(&scratch);
    return ok;
}
