#include "inspect/editing/edit.h"

#include "inspect/editing/identity.h"
#include "inspect/editing/latest.h"
#include "inspect/editing/origins.h"
#include "pipeline/catalog.h"
#include "value/json.h"
#include "value/paths.h"

fl_edit fl_edit_copy(const fl_edit *edit, fl_arena *arena)
{
    fl_change *changes = FL_ARENA_ARRAY(arena, fl_change, edit->change_count);
    for (size_t i = 0; i < edit->change_count; i++)
        changes[i] = (fl_change){fl_arena_str(arena, edit->changes[i].path),
                                 fl_value_copy(&edit->changes[i].value, arena)};
    return (fl_edit){edit->kind, changes, edit->change_count,
                     fl_arena_str(arena, edit->note.len ? edit->note : FL_STR(""))};
}

typedef struct {
    const fl_edit *edit;
    fl_patched_source source;
    const fl_schema *shown;
    fl_repeats repeats;
    fl_arena arena; /* of the row at hand */
    fl_buf *out;
    fl_latest_lines latest;
} writing;

/* --class-label names the source's numbers by their digits, and a patch gives the numbers. */
static bool value_for_source(writing *w, const fl_change *change, const fl_type *type,
                             fl_value *out, fl_error *err)
{
    const fl_type *shown = fl_schema_at(w->shown, change->path);
    fl_value checked = *out = fl_classes_as_names(change->value, shown, &w->arena);
    /* It was typed while the first rows made the field look like numbers. */
    if (type && type->kind == FL_TYPE_STRING && (out->kind == FL_BOOL || fl_is_number(out))) {
        fl_buf text = {0};
        fl_json_write(out, &text);
        checked = *out = fl_text(fl_arena_take(&w->arena, &text));
    }
    bool is_number =
        type && !type->labels && type->kind >= FL_TYPE_BOOL && type->kind <= FL_TYPE_FLOAT;
    if (is_number && shown && shown->labels && out->kind == FL_TEXT)
        return fl_read_typed_value(fl_value_str(out), type, NULL, &w->arena, out, err);
    return fl_classes_as_ids(&checked, type, &w->arena, err);
}

/* A field's own name may have brackets. */
static fl_str dotted(writing *w, fl_str path)
{
    fl_str root = fl_schema_root(w->shown, path);
    size_t kept = fl_schema_find(w->shown, root) == FL_NONE ? 0 : root.len;
    fl_buf text = {0};
    fl_buf_str(&text, fl_str_slice(path, 0, kept));
    fl_path_dotted(fl_str_from(path, kept), &text);
    return fl_arena_take(&w->arena, &text);
}

/* A path into a field must lead somewhere after all the lines that the file has by now. */
static bool try_line(writing *w, const fl_row *row, const fl_patch_line *line, fl_error *err)
{
    const fl_schema *schema = fl_stream_schema(w->source.rows);
    bool is_nested = false;
    for (size_t i = 0; i < line->set.len; i++)
        is_nested |= fl_schema_find(schema, line->set.members[i].key) == FL_NONE;
    fl_value tried;
    if (is_nested && !fl_latest_row(&w->latest, &w->source, row, line, &w->arena, &tried, err))
        return false;
    for (size_t i = 0; is_nested && i < line->set.len; i++)
        if (!fl_put_edit(&tried, schema, line->set.members[i].key, line->set.members[i].value,
                         &w->arena, err))
            return fl_context(err, "row %" PRIu64, row->number);
    return true;
}

static bool write_changes(writing *w, fl_made_rows rows, fl_patch_line line, fl_error *err)
{
    size_t count = w->edit->change_count;
    const fl_schema *schema = fl_stream_schema(w->source.rows);
    fl_str *paths = FL_ARENA_ARRAY(&w->arena, fl_str, count * rows.count);
    FL_VEC(fl_member) set = {0}, was = {0};
    for (size_t i = 0; i < count * rows.count; i++) {
        const fl_change *change = &w->edit->changes[i / rows.count];
        if (i % rows.count == 0 && !fl_find_value_origins(&w->source, rows, dotted(w, change->path),
                                                          &w->arena, paths + i, err))
            return false;
        /* The rows of one --explode share all their other fields. */
        fl_value done = fl_map(set.items, set.count), value;
        if (fl_map_get(&done, paths[i]))
            continue;
        const fl_type *type = fl_schema_at(schema, paths[i]);
        const fl_value *old = fl_value_at(&rows.source->value, paths[i]);
        if (!value_for_source(w, change, type, &value, err))
            return false;
        FL_ARENA_PUSH(&w->arena, set, (fl_member){paths[i], value, NULL});
        /* An image is too long for a line, and its bytes would not read back as they were. */
        if (!type || !fl_type_holds(type, FL_TYPE_BINARY))
            FL_ARENA_PUSH(&w->arena, was,
                          (fl_member){paths[i],
                                      old ? fl_classes_as_names(*old, type, &w->arena) : fl_null(),
                                      NULL});
    }
    line.set = fl_map(set.items, set.count);
    line.was = was.count ? fl_map(was.items, was.count) : fl_null();
    fl_patch_line_write(&line, w->out);
    return try_line(w, rows.source, &line, err);
}

static bool write_drops(writing *w, fl_made_rows rows, fl_patch_line line, fl_error *err)
{
    const fl_schema *schema = fl_stream_schema(w->source.rows);
    fl_str *paths = FL_ARENA_ARRAY(&w->arena, fl_str, rows.count);
    if (!fl_find_item_origins(&w->source, rows, &w->arena, paths, err))
        return false;
    for (size_t i = 0; i < rows.count; i++) {
        const fl_value *old = fl_value_at(&rows.source->value, paths[i]), path = fl_text(paths[i]);
        const fl_type *type = fl_schema_at(schema, paths[i]);
        bool is_item = paths[i].len > 0,
             says_was = is_item && old && !(type && fl_type_holds(type, FL_TYPE_BINARY));
        fl_member was = {paths[i],
                         says_was ? fl_classes_as_names(*old, type, &w->arena) : fl_null(), NULL};
        line.drop = is_item ? FL_UNSAID : FL_YES;
        line.remove = is_item ? fl_list(&path, 1) : fl_null();
        line.was = says_was ? fl_map(&was, 1) : fl_null();
        fl_patch_line_write(&line, w->out);
    }
    return true;
}

static bool write_row(writing *w, const fl_row_id *ids, size_t count, fl_error *err)
{
    fl_row row;
    fl_patch_line line = {0};
    if (!fl_patched_read(&w->source, ids->number, &w->arena, &row, err) ||
        !fl_identify_row(&w->repeats, &w->source, &row, &w->arena, &line, err))
        return false;
    if (w->edit->kind == FL_LEAVE_OUT || w->edit->kind == FL_CHANGE_VALUES)
        return (w->edit->kind == FL_LEAVE_OUT ? write_drops : write_changes)(
            w, (fl_made_rows){&row, ids, count}, line, err);
    fl_value note = w->edit->note.len ? fl_text(w->edit->note) : fl_null();
    if (w->edit->kind == FL_BRING_BACK && ids->item != 0)
        return fl_fail(err, FL_BAD_INPUT,
                       "u brings an item back, and so does removing its line with P");
    line.note = w->edit->kind == FL_WRITE_NOTE ? &note : NULL;
    line.drop = w->edit->kind == FL_BRING_BACK ? FL_NO : FL_UNSAID;
    fl_patch_line_write(&line, w->out);
    return true;
}

/* The patch comes first, so with a row more or less such a step would choose other rows. */
static bool require_no_positions(const fl_recipe *recipe, fl_error *err)
{
    const fl_section *step;
    for (size_t i = 0; (step = fl_recipe_step(recipe, i)); i++)
        if (!step->off && (step->group == &fl_rows_stage.options ||
                           step->group == &fl_exclude_rows_stage.options))
            return fl_fail(err, FL_BAD_INPUT,
                           "--%s goes by position, and would then choose other rows; remove that "
                           "step first, or mark the rows to keep and press X",
                           step->group->name);
    return true;
}

bool fl_edit_write(const fl_edit *edit, fl_pipeline *pipeline, const fl_row_ids *ids, fl_buf *out,
                   fl_error *err)
{
    enum { ROWS_A_REPORT = 4096, MOST_ROWS = 1000000 };
    if (ids->count > MOST_ROWS)
        return fl_fail(
            err, FL_BAD_INPUT,
            "one edit is for 1,000,000 rows at most; for more, add a --set or --where step");
    if ((edit->kind == FL_LEAVE_OUT || edit->kind == FL_BRING_BACK) &&
        !require_no_positions(fl_pipeline_recipe(pipeline), err))
        return false;
    writing w = {edit, .out = out};
    fl_job *job = fl_pipeline_job(pipeline);
    fl_stream *shown = fl_patched_open(&w.source, pipeline, err)
                           ? fl_pipeline_steps(pipeline, FL_ALL_STEPS, err)
                           : NULL;
    bool ok = shown;
    w.shown = shown ? fl_stream_schema(shown) : NULL;
    for (size_t first = 0, end = 0; ok && first < ids->count;
         first = end, fl_arena_reset(&w.arena)) {
        while (end < ids->count && ids->items[end].number == ids->items[first].number)
            end++;
        if (end / ROWS_A_REPORT != first / ROWS_A_REPORT)
            fl_job_report(job, "editing", (double)end / (double)ids->count, end);
        ok = fl_job_check(job, err) && write_row(&w, ids->items + first, end - first, err);
    }
    fl_latest_lines_free(&w.latest);
    fl_repeats_free(&w.repeats);
    fl_patched_close(&w.source);
    fl_arena_free(&w.arena);
    return ok;
}

void fl_edit_show(const fl_edit *edit, const fl_schema *schema, fl_row *row, fl_row_edits *done,
                  fl_arena *arena)
{
    done->is_left_out =
        edit->kind == FL_LEAVE_OUT || (done->is_left_out && edit->kind != FL_BRING_BACK);
    done->note = edit->kind == FL_WRITE_NOTE ? fl_arena_str(arena, edit->note) : done->note;
    for (const fl_change *change = edit->changes; change < edit->changes + edit->change_count;
         change++) {
        const fl_type *type = fl_schema_at(schema, change->path);
        const fl_value *old = fl_value_at(&row->value, change->path);
        fl_value was = old ? fl_classes_as_names(*old, type, arena) : fl_null(),
                 value = fl_value_copy(&change->value, arena);
        fl_error ignored; /* a new class keeps its name, and the patch has the rest */
        (void)!fl_classes_as_ids(&value, type, arena, &ignored);
        *row = fl_row_with(row, row->value);
        if (fl_put_edit(&row->value, schema, fl_arena_str(arena, change->path), value, arena,
                        &ignored))
            fl_row_edits_add(done, change->path, &was, arena);
    }
}

static fl_kind kind_to_type(const fl_type *type, const fl_value *old)
{
    static const fl_kind kinds[] = {
        [FL_TYPE_BOOL] = FL_BOOL,    [FL_TYPE_INT] = FL_INT,   [FL_TYPE_FLOAT] = FL_DOUBLE,
        [FL_TYPE_DURATION] = FL_INT, [FL_TYPE_LIST] = FL_LIST, [FL_TYPE_STRUCT] = FL_MAP,
        [FL_TYPE_MIXED] = FL_NULL};
    if (!type || type->kind == FL_TYPE_NULL || type->kind == FL_TYPE_MIXED)
        return old ? old->kind : FL_NULL;
    return type->labels || kinds[type->kind] == FL_NULL ? FL_TEXT : kinds[type->kind];
}

bool fl_read_typed_value(fl_str typed, const fl_type *type, const fl_value *old, fl_arena *arena,
                         fl_value *out, fl_error *err)
{
    fl_kind kind = kind_to_type(type, old);
    fl_str word = fl_str_trim(typed);
    bool is_number = kind >= FL_INT && kind <= FL_DOUBLE;
    *out = fl_text(typed);
    if (kind == FL_TEXT)
        return true;
    if (word.len == 0 || fl_str_is_nocase(word, "true") || fl_str_is_nocase(word, "false"))
        *out = word.len ? fl_bool(fl_str_is_nocase(word, "true")) : fl_null();
    else if (!fl_json_parse(word, arena, out, NULL, err))
        *out = fl_text(typed);
    if (kind == FL_NULL || out->kind == FL_NULL || out->kind == kind ||
        (is_number && fl_is_number(out)))
        return true;
    if (kind >= FL_LIST && out->kind == FL_TEXT && word.ptr[0] != '"')
        return fl_context(err, "this must be %s, as JSON", fl_kind_name(kind));
    return fl_fail(err, FL_BAD_INPUT, "type %s, or nothing for null",
                   is_number         ? "a number"
                   : kind == FL_BOOL ? "true or false"
                                     : fl_kind_name(kind));
}
