#include "ui/state/editing/recent.h"

#include <stdlib.h>

void ui_recent_add(ui_recent *recent, const ui_edit_result *made)
{
    FL_PUSH(recent->edits, ui_result_ref(made));
    recent->line_count += made->line_count;
    recent->revision++;
}

bool ui_recent_remove(ui_recent *recent, const ui_edit_result *made)
{
    if (recent->edits.count == 0 || recent->edits.items[recent->edits.count - 1] != made)
        return false;
    recent->edits.count--;
    recent->line_count -= made->line_count;
    recent->revision++;
    ui_result_unref(made);
    return true;
}

uint64_t ui_recent_left_out_before(const ui_recent *recent, fl_row_id id)
{
    int64_t count = 0;
    for (size_t i = 0; i < recent->edits.count; i++) {
        const ui_edit_result *made = recent->edits.items[i];
        for (size_t k = 0; k < made->ids.count && fl_compare_row_ids(&made->ids.items[k], &id) < 0;
             k++)
            count += (made->edit.kind == FL_LEAVE_OUT) - (made->edit.kind == FL_BRING_BACK);
    }
    return (uint64_t)FL_MAX(count, 0);
}

typedef struct {
    ui_page page;
    const ui_page *read; /* which it borrows from */
    uint64_t revision;
} edited_page;

static void release_page(void *page)
{
    ui_result_unref(((edited_page *)page)->read);
}

static void edit_row(const ui_recent *recent, ui_page *page, size_t index)
{
    fl_row_edits *done = &page->edits[index], read = *done;
    fl_row *row = &page->rows[index].row;
    *done = (fl_row_edits){read.is_left_out, .note = read.note};
    for (size_t i = 0; i < read.values.count; i++)
        FL_ARENA_PUSH(&page->base.arena, done->values, read.values.items[i]);
    for (size_t i = 0; i < recent->edits.count; i++) {
        const ui_edit_result *made = recent->edits.items[i];
        if (fl_find_row_id(made->ids.items, made->ids.count, fl_id_of(row)) != FL_NONE)
            fl_edit_show(&made->edit, page->schema, row, done, &page->base.arena);
    }
}

void ui_recent_apply(const ui_recent *recent, ui_query *page)
{
    static const ui_query_type type = {sizeof(edited_page), .release = release_page};
    const ui_page *shown = ui_latest(page);
    const edited_page *earlier =
        shown && shown->base.type == &type ? (const edited_page *)shown : NULL;
    /* An outdated page keeps what it shows until the next has come. */
    if (!shown || (earlier && earlier->revision == recent->revision) ||
        (recent->edits.count == 0 && !(earlier && page->is_fresh)))
        return;
    edited_page *made = ui_result_new(&type);
    ui_result base = made->page.base;
    made->read = ui_result_ref(earlier ? earlier->read : shown);
    made->revision = recent->revision;
    made->page = *made->read;
    made->page.base = base;
    made->page.patch_lines += recent->line_count;
    made->page.rows =
        fl_arena_copy(&made->page.base.arena, made->read->rows, shown->count * sizeof *shown->rows);
    made->page.edits = fl_arena_copy(&made->page.base.arena, made->read->edits,
                                     shown->count * sizeof *shown->edits);
    for (size_t i = 0; i < shown->count; i++)
        edit_row(recent, &made->page, i);
    ui_result_unref(page->result);
    page->result = &made->page.base;
}

void ui_recent_clear(ui_recent *recent)
{
    while (recent->edits.count > 0)
        ui_result_unref(recent->edits.items[--recent->edits.count]);
    free((void *)recent->edits.items);
    *recent = (ui_recent){.revision = recent->revision + 1};
}
