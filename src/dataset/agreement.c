#include "dataset/agreement.h"

/* One that int64 or float64 can stand for. */
static bool is_plain_number(const fl_type *type)
{
    return type->kind == FL_TYPE_FLOAT ||
           (type->kind == FL_TYPE_INT && !type->labels && !(type->is_unsigned && type->bits == 64));
}

/* Two floats do not agree here: an export keeps the first file's width, and would round the other.
 */
static bool numbers_agree(const fl_type *a, const fl_type *b)
{
    return is_plain_number(a) && is_plain_number(b) &&
           (a->kind == FL_TYPE_INT || b->kind == FL_TYPE_INT);
}

static bool is_same_scalar(const fl_type *a, const fl_type *b)
{
    return a->kind == b->kind && a->bits == b->bits && a->is_unsigned == b->is_unsigned &&
           a->scale == b->scale && a->unit == b->unit;
}

static bool classes_agree(const fl_type *a, const fl_type *b)
{
    bool agree = a->label_count == b->label_count;
    for (size_t i = 0; agree && i < a->label_count; i++)
        agree = fl_str_eq(a->labels[i], b->labels[i]);
    return agree || !a->labels || !b->labels;
}

static bool types_agree(const fl_type *a, const fl_type *b)
{
    if (a->kind == FL_TYPE_NULL || b->kind == FL_TYPE_NULL || numbers_agree(a, b))
        return true;
    bool agree = is_same_scalar(a, b) && a->field_count == b->field_count && classes_agree(a, b);
    fl_field_finder others = {.schema = b};
    for (size_t i = 0; agree && i < a->field_count; i++) {
        const fl_type *other = fl_finder_field(&others, a->fields[i].name, i);
        agree = other && types_agree(a->fields[i].type, other);
    }
    fl_finder_free(&others);
    return agree && (!a->item || types_agree(a->item, b->item));
}

static bool refuse_types(const fl_field *field, const fl_data_file *file, const fl_type *other_type,
                         const fl_data_file *other, fl_error *err)
{
    fl_buf own = {0}, others = {0};
    fl_type_dtype(field->type, &own);
    fl_type_dtype(other_type, &others);
    if (fl_str_eq(fl_buf_view(&own), fl_buf_view(&others)))
        fl_error_set(err, FL_BAD_INPUT,
                     "field `%.*s` has one type or set of labels in %s and another in %s",
                     FL_STR_ARG(field->name), file->path, other->path);
    else
        fl_error_set(err, FL_BAD_INPUT, "field `%.*s` is %s in %s and %s in %s",
                     FL_STR_ARG(field->name), fl_buf_cstr(&own), file->path, fl_buf_cstr(&others),
                     other->path);
    fl_buf_free(&own);
    fl_buf_free(&others);
    return fl_advise(err, "the files of one split must agree");
}

static const fl_schema *converted(const fl_data_file *file)
{
    return file->conversion.to ? file->conversion.to : fl_file_schema(file);
}

static bool is_lossy(const fl_type *own, const fl_type *to)
{
    if (own->kind == FL_TYPE_FLOAT && to->kind == FL_TYPE_FLOAT)
        return own->bits > to->bits;
    bool loses = own->item && to->item && is_lossy(own->item, to->item);
    fl_field_finder others = {.schema = to};
    for (size_t i = 0; !loses && i < own->field_count; i++) {
        const fl_type *other = fl_finder_field(&others, own->fields[i].name, i);
        loses = other ? is_lossy(own->fields[i].type, other) : to->kind == FL_TYPE_STRUCT;
    }
    fl_finder_free(&others);
    return loses;
}

void fl_file_follow(fl_data_file *file, const fl_data_file *first, fl_arena *arena)
{
    const fl_schema *model = fl_file_schema(first), *own = fl_file_schema(file),
                    *both[] = {model, own};
    if (is_lossy(own, model) || fl_classes_join(model, both, FL_COUNT(both), arena) != model)
        return;
    fl_field_finder finder = {.schema = own};
    bool is_in_order = true;
    for (size_t i = 0; !file->difference && i < model->field_count; i++) {
        fl_field field = model->fields[i];
        const fl_type *type = fl_finder_field(&finder, field.name, i);
        if (!type)
            file->difference =
                fl_arena_format(arena, "`%.*s` is null: the file lacks that field of %s",
                                FL_STR_ARG(field.name), first->path);
        else if (!types_agree(field.type, type) ||
                 !fl_cast_is_needless(type, fl_type_following(type, field.type, arena)))
            file->difference =
                fl_arena_format(arena, "`%.*s` is cast to the type or classes that it has in %s",
                                FL_STR_ARG(field.name), first->path);
        is_in_order &= i < own->field_count && fl_str_eq(own->fields[i].name, field.name);
    }
    fl_finder_free(&finder);
    if (file->difference || !is_in_order)
        file->conversion = fl_conversion_new(own, fl_type_widen(model, own, arena), arena);
}

/* Fails unless `other` has each field of `file`. */
static bool check_fields(const fl_data_file *file, const fl_data_file *other, fl_error *err)
{
    const fl_schema *schema = converted(file);
    fl_field_finder others = {.schema = converted(other)};
    bool ok = true, has_types = file->type->stores_types && other->type->stores_types;
    for (size_t i = 0; ok && i < schema->field_count; i++) {
        const fl_field *field = &schema->fields[i];
        const fl_type *type = fl_finder_field(&others, field->name, i);
        if (!type)
            ok = fl_fail(err, FL_BAD_INPUT,
                         "%s has a field `%.*s` that %s lacks; the files of one split must "
                         "have the same fields",
                         file->path, FL_STR_ARG(field->name), other->path);
        else if (has_types && !types_agree(field->type, type))
            ok = refuse_types(field, file, type, other, err);
    }
    fl_finder_free(&others);
    return ok;
}

bool fl_files_agree(const fl_data_file *a, const fl_data_file *b, fl_error *err)
{
    return check_fields(a, b, err) && check_fields(b, a, err);
}

static const fl_type *widen_number(const fl_type *first, const fl_type *later, fl_arena *arena)
{
    if (is_same_scalar(first, later) || first->has_integers)
        return first;
    if (first->kind == later->kind)
        return &fl_type_int64;
    return fl_type_new((fl_type){.kind = FL_TYPE_FLOAT, .bits = 64, .has_integers = true}, arena);
}

const fl_type *fl_type_widen(const fl_type *first, const fl_type *later, fl_arena *arena)
{
    if (first->kind == FL_TYPE_NULL)
        return later->kind == FL_TYPE_NULL ? first : later;
    if (numbers_agree(first, later))
        return widen_number(first, later, arena);
    fl_type wider = *first;
    if (first->item && later->item)
        wider.item = fl_type_widen(first->item, later->item, arena);
    fl_field_finder others = {.schema = later};
    fl_field *fields = NULL;
    for (size_t i = 0; i < first->field_count; i++) {
        const fl_type *own = first->fields[i].type,
                      *other = fl_finder_field(&others, first->fields[i].name, i),
                      *type = other ? fl_type_widen(own, other, arena) : own;
        if (type != own && !fields)
            wider.fields = fields =
                fl_arena_copy(arena, first->fields, first->field_count * sizeof *fields);
        if (fields)
            fields[i].type = type;
    }
    fl_finder_free(&others);
    return fields || wider.item != first->item ? fl_type_new(wider, arena) : first;
}
