#include "stage/source/mix_schema.h"

#include "value/serial_type.h"

typedef struct {
    const fl_type *type;
    const fl_mixed_input *first; /* that has values in it */
    size_t holders;
    bool is_named; /* in a warning */
} united_field;

static bool is_number(const fl_type *type)
{
    return type->kind == FL_TYPE_INT || type->kind == FL_TYPE_FLOAT;
}

static bool are_equal(const fl_type *a, const fl_type *b)
{
    fl_buf first = {0}, second = {0};
    fl_type_save(a, &first);
    fl_type_save(b, &second);
    bool equal = fl_str_eq(fl_buf_view(&first), fl_buf_view(&second));
    fl_buf_free(&first);
    fl_buf_free(&second);
    return equal;
}

static bool have_same_labels(const fl_type *a, const fl_type *b)
{
    bool same = a->label_count == b->label_count;
    for (size_t i = 0; same && i < a->label_count; i++)
        same = fl_str_eq(a->labels[i], b->labels[i]);
    return same;
}

/* Where only the values can tell, it is mixed, and whoever needs more reads them. */
static const fl_type *common_type(const fl_type *a, const fl_type *b, fl_arena *arena)
{
    if (a->kind == FL_TYPE_NULL || b->kind == FL_TYPE_NULL)
        return a->kind == FL_TYPE_NULL ? b : a;
    if (are_equal(a, b))
        return a;
    if (a->kind != b->kind)
        return &fl_type_mixed;
    if (a->kind == FL_TYPE_LIST)
        return fl_type_list(common_type(a->item, b->item, arena), arena);
    if (a->kind == FL_TYPE_STRING || a->kind == FL_TYPE_BINARY)
        return a->kind == FL_TYPE_STRING ? &fl_type_string : &fl_type_binary;
    if (!is_number(a) || (a->is_unsigned && a->bits == 64) || (b->is_unsigned && b->bits == 64))
        return &fl_type_mixed;
    return fl_type_new((fl_type){a->kind, 64, .has_integers = a->has_integers || b->has_integers,
                                 .traits = (a->traits | b->traits) & FL_NOT_FINITE},
                       arena);
}

static const char *dtype_of(const fl_type *type, fl_arena *arena)
{
    fl_buf name = {0};
    fl_buf_text(&name, type->kind == FL_TYPE_LIST ? "a list of " : "");
    fl_type_dtype(type, &name);
    return fl_arena_take(arena, &name).ptr;
}

static bool warn_of_clash(const united_field *united, const fl_field *field, const char *source,
                          fl_job *job, fl_arena *arena)
{
    const fl_type *a = united->type, *b = field->type;
    for (; a->kind == FL_TYPE_LIST && b->kind == FL_TYPE_LIST; a = a->item)
        b = b->item;
    if (a->kind == FL_TYPE_NULL || b->kind == FL_TYPE_NULL || a->kind == FL_TYPE_MIXED ||
        b->kind == FL_TYPE_MIXED)
        return false;
    if (a->kind != b->kind && !(is_number(a) && is_number(b)))
        fl_job_warn(job, "`%.*s` is %s in %s but %s in %s; the mixture keeps each value as it is",
                    FL_STR_ARG(field->name), dtype_of(united->type, arena), united->first->name,
                    dtype_of(field->type, arena), source);
    else if (!have_same_labels(a, b))
        fl_job_warn(job,
                    "`%.*s` does not have the same class names in %s and %s, so the mixture has "
                    "just the numbers; give each a recipe that names or renders them",
                    FL_STR_ARG(field->name), united->first->name, source);
    else
        return false;
    return true;
}

static void add_field(united_field *united, const fl_field *field, const fl_mixed_input *input,
                      fl_job *job, fl_arena *arena)
{
    const fl_type *roled = united->type->role ? united->type : field->type;
    united->is_named = united->is_named || warn_of_clash(united, field, input->name, job, arena);
    united->first = united->type->kind == FL_TYPE_NULL ? input : united->first;
    fl_type *type = fl_type_new(*common_type(united->type, field->type, arena), arena);
    type->role = roled->role;
    type->role_rank = roled->role_rank;
    type->pad = roled->pad;
    united->type = type;
    united->holders++;
}

/* A tokenizer takes a template's output only where every input has it. */
static const fl_type *without_text_role(const fl_type *type, fl_arena *arena)
{
    fl_type *plain = fl_type_new(*type, arena);
    plain->role = type->role < FL_CLASS ? FL_NO_ROLE : type->role;
    return plain;
}

bool fl_unite_schemas(fl_mixture *mixture, bool tokenizes, fl_job *job, fl_arena *arena,
                      fl_error *err)
{
    fl_intern names = {0};
    FL_VEC(united_field) united = {0};
    FL_VEC(fl_field) fields = {0};
    for (const fl_mixed_input *input = mixture->inputs; input < mixture->inputs + mixture->count;
         input++) {
        for (size_t i = 0; i < input->schema->field_count; i++) {
            const fl_field *field = &input->schema->fields[i];
            size_t place = fl_intern_add(&names, field->name);
            if (place >= united.count) {
                FL_ARENA_PUSH(arena, united, (united_field){&fl_type_null, .first = input});
                FL_ARENA_PUSH(arena, fields, *field);
            }
            add_field(&united.items[place], field, input, job, arena);
        }
    }
    for (size_t i = 0; i < united.count; i++)
        fields.items[i].type = united.items[i].holders == mixture->count
                                   ? united.items[i].type
                                   : without_text_role(united.items[i].type, arena);
    for (size_t i = 0; tokenizes && i < united.count; i++)
        if (united.items[i].type->role == FL_TARGET_TEXT &&
            united.items[i].holders < mixture->count)
            fl_job_warn(job,
                        "only some sources have a template's `%.*s`, so the tokenizer makes no "
                        "labels of it; give each a template, or tokenize each in its own recipe",
                        FL_STR_ARG(fields.items[i].name));
    fl_str added = mixture->source_field;
    size_t taken = added.len ? fl_intern_find(&names, added) : FL_NONE;
    fl_intern_free(&names);
    if (taken < united.count)
        return fl_fail(err, FL_BAD_USAGE,
                       "--source-field: %s has a field `%.*s` already; choose another name",
                       united.items[taken].first->name, FL_STR_ARG(added));
    if (added.len > 0)
        FL_ARENA_PUSH(arena, fields, (fl_field){added, &fl_type_string});
    mixture->schema = fl_type_struct(fields.items, fields.count, arena);
    return true;
}
