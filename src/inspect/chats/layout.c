#include "inspect/chats/layout.h"

#include "example/example.h"
#include "inspect/search.h"
#include "pipeline/catalog.h"

typedef struct {
    const fl_schema *schema;
    fl_page_row rows[FL_ROWS_FOR_A_GUESS];
    size_t count;
    fl_arena *arena;
} first_rows;

/* Those of the names that are fields, as "a,b"; or NULL. */
static const char *fields_among(const first_rows *first, const char *names)
{
    fl_buf list = {0};
    for (fl_str rest = fl_cstr(names), name; fl_str_next(&rest, ' ', &name);)
        if (fl_schema_field(first->schema, name, 0))
            fl_buf_printf(&list, "%s%.*s", list.len ? "," : "", FL_STR_ARG(name));
    return list.len ? fl_arena_take(first->arena, &list).ptr : NULL;
}

static bool is_turn(const fl_value *value)
{
    fl_value alone = fl_list(value, 1);
    return fl_is_chat(&alone);
}

/* One row will do, since the others may be the very ones at fault. */
static bool holds_turns(const first_rows *first, fl_str path)
{
    for (size_t i = 0; i < first->count; i++) {
        const fl_value *value = fl_value_at(&first->rows[i].row.value, path);
        fl_value turns = value ? fl_unpack(value, first->arena) : fl_null();
        for (size_t k = 0; turns.kind == FL_LIST && k < turns.len; k++)
            if (is_turn(&turns.items[k]))
                return true;
    }
    return false;
}

static bool holds_pairs(const first_rows *first, fl_row_form form)
{
    fl_pair pair;
    fl_error refused;
    for (size_t i = 0; i < first->count; i++) {
        const fl_value *row = &first->rows[i].row.value,
                       *answer = fl_map_get(row, fl_cstr(fl_answer_field(form, 0)));
        if (answer && answer->kind >= FL_TEXT &&
            fl_pair_read(row, form, first->arena, &pair, &refused))
            return true;
    }
    return false;
}

/* Whether the field is another layout's, and no mere companion of the turns in `found`. */
static bool stands_apart(const first_rows *first, fl_str name, fl_str found)
{
    const fl_type *type = fl_schema_field(first->schema, name, 0);
    for (size_t i = 0; i < first->count; i++) {
        const fl_value *row = &first->rows[i].row.value;
        if (fl_holds_something(fl_map_get(row, name)) && fl_holds_something(fl_map_get(row, found)))
            return false;
    }
    return type && type->kind != FL_TYPE_NULL;
}

/* Appends ",name" for each usual field of turns that stands apart from `found`. */
static bool add_other_turns(const first_rows *first, fl_str found, fl_buf *list)
{
    size_t before = list->len;
    for (fl_str rest = FL_STR(FL_USUAL_TURNS), name; fl_str_next(&rest, ' ', &name);)
        if (stands_apart(first, name, found))
            fl_buf_printf(list, ",%.*s", FL_STR_ARG(name));
    return list->len > before;
}

/* A mixture has each row's chat in the fields of its own source. */
static const char *with_other_layouts(const first_rows *first, fl_str found, bool *is_mixed)
{
    fl_buf list = {0};
    fl_buf_str(&list, found);
    add_other_turns(first, found, &list);
    if (stands_apart(first, FL_STR("instruction"), found) && fields_among(first, "output"))
        fl_buf_printf(&list, ",%s", fields_among(first, "instruction input output"));
    *is_mixed = list.len > found.len;
    return fl_arena_take(first->arena, &list).ptr;
}

static const char *usual_fields(const first_rows *first, bool is_certain, bool *is_mixed)
{
    for (fl_str rest = FL_STR(FL_USUAL_TURNS), name; fl_str_next(&rest, ' ', &name);)
        if (holds_turns(first, name))
            return with_other_layouts(first, name, is_mixed);
    if (fields_among(first, "instruction") && (is_certain || fields_among(first, "output"))) {
        fl_buf list = {0};
        fl_buf_text(&list, fields_among(first, "instruction input output"));
        *is_mixed = add_other_turns(first, FL_STR("instruction"), &list);
        return fl_arena_take(first->arena, &list).ptr;
    }
    return is_certain ? fields_among(first, FL_USUAL_TURNS) : NULL;
}

static const char *other_field(const first_rows *first)
{
    for (const fl_field *field = first->schema->fields;
         field < first->schema->fields + first->schema->field_count; field++)
        if (holds_turns(first, field->name))
            return fl_arena_str(first->arena, field->name).ptr;
    return NULL;
}

bool fl_find_chats(fl_pipeline *pipeline, fl_stream *rows, fl_arena *arena, fl_chat_fields *out,
                   fl_error *err)
{
    const fl_recipe *recipe = fl_pipeline_recipe(pipeline);
    const char *named = FL_CONFIG(recipe, common).field;
    bool is_certain = fl_template_mode_of(recipe) == FL_CHAT;
    first_rows first = {fl_stream_schema(rows), .arena = arena};
    *out = (fl_chat_fields){{fl_form_of(first.schema, named),
                             named ? fl_arena_str(arena, fl_cstr(named)).ptr : NULL,
                             FL_CONFIG(recipe, template).generation_prompt},
                            .fields = NULL};
    if (!fl_stream_page(rows, 0, FL_COUNT(first.rows), fl_pipeline_job(pipeline), arena, first.rows,
                        &first.count, err))
        return false;
    if (out->layout.form != FL_CHAT_ROWS) {
        if (is_certain || holds_pairs(&first, out->layout.form))
            out->fields = fields_among(
                &first,
                out->layout.form == FL_COMPLETION_ROWS
                    ? "prompt completion"
                    : "prompt conversations conversation instruction input chosen rejected");
    } else if (named) {
        out->fields = is_certain || holds_turns(&first, fl_cstr(named)) ? out->layout.field : NULL;
    } else if (!(out->fields = usual_fields(&first, is_certain, &out->is_mixed))) {
        out->fields = out->layout.field = other_field(&first);
    }
    out->layout.are_prompts |= fl_str_is(FL_STR("prompt"), out->layout.field);
    if (!is_certain || first.count == 0 || (out->fields && (named || !out->layout.field)))
        return true;
    return fl_fail(err, FL_NO_FIELD, "--chat finds no `messages`; name the turns with --field %s",
                   out->fields ? out->fields : "FIELD");
}
