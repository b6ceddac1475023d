#include "value/roles.h"

#include "value/array.h"

static const fl_value zero = {FL_INT, .integer = 0}, one = {FL_INT, .integer = 1},
                      ignored = {FL_INT, .integer = FL_IGNORED}, null = {.kind = FL_NULL},
                      zeros[2] = {{.kind = FL_INT}, {.kind = FL_INT}},
                      origin = {FL_LIST, 2, .items = zeros};

#define CLASS_NAMES "label class target category"

#define NAME(text)               \
    {                            \
        (text), sizeof(text) - 1 \
    }

static const struct {
    fl_str name;
    fl_role role;
    const fl_value *pad;
} usual[] = {
    {NAME("input_ids"), FL_TOKEN_IDS, NULL},
    {NAME("labels"), FL_LOSS, &ignored},
    {NAME("prompt_ids"), FL_PROMPT_IDS, NULL},
    {NAME("chosen_ids"), FL_ANSWER_IDS, NULL},
    {NAME("rejected_ids"), FL_ANSWER_IDS, NULL},
    {NAME("assistant_mask"), FL_LOSS_MASK, &zero},
    {NAME("assistant_masks"), FL_LOSS_MASK, &zero},
    {NAME("completion_mask"), FL_LOSS_MASK, &zero},
    {NAME("loss_mask"), FL_LOSS_MASK, &zero},
    {NAME("attention_mask"), FL_PADDING_MASK, &zero},
    {NAME("special_tokens_mask"), FL_PER_TOKEN, &one},
    {NAME("token_type_ids"), FL_PER_TOKEN, &zero},
    {NAME("tokens"), FL_PER_TOKEN, NULL},
    {NAME("offsets"), FL_PER_TOKEN, &origin},
    {NAME("word_ids"), FL_PER_TOKEN, &null},
    {NAME("start_positions"), FL_TOKEN_INDEX, &ignored},
    {NAME("end_positions"), FL_TOKEN_INDEX, &ignored},
    {NAME("label"), FL_CLASS, NULL},
    /* Packing makes these two anew. */
    {NAME("position_ids"), FL_NO_ROLE, &zero},
    {NAME("seq_lengths"), FL_NO_ROLE, &zero},
};

fl_field_role fl_usual_role(fl_str name)
{
    for (size_t i = 0; i < FL_COUNT(usual); i++)
        if (fl_str_eq(name, usual[i].name))
            return (fl_field_role){usual[i].role, usual[i].pad, false};
    return fl_str_ends(name, FL_STR("mask")) ? (fl_field_role){FL_PER_TOKEN, &zero, true}
                                             : (fl_field_role){0};
}

static fl_field_role role_of(fl_str name, const fl_type *type)
{
    /* A list of classes may still be the labels of the row's tokens. */
    if (type && type->role != FL_NO_ROLE && !(type->role == FL_CLASS && type->item))
        return (fl_field_role){type->role, type->pad, false};
    return fl_usual_role(name);
}

fl_field_role fl_role_of(const fl_schema *schema, fl_str name)
{
    return role_of(name, fl_schema_field(schema, name, 0));
}

const fl_field *fl_field_given_role(const fl_schema *schema, fl_role role)
{
    const fl_field *found = NULL;
    for (const fl_field *field = schema->fields; field < schema->fields + schema->field_count;
         field++)
        if (field->type->role == role &&
            (!found || field->type->role_rank > found->type->role_rank))
            found = field;
    return found;
}

const fl_field *fl_field_with_role(const fl_schema *schema, fl_role role)
{
    const fl_field *found = fl_field_given_role(schema, role);
    for (size_t i = 0; !found && i < schema->field_count; i++)
        if (role_of(schema->fields[i].name, schema->fields[i].type).role == role)
            found = &schema->fields[i];
    return found;
}

fl_id_fields fl_find_id_fields(const fl_schema *schema)
{
    const fl_field *ids = fl_field_with_role(schema, FL_TOKEN_IDS);
    if (ids)
        return (fl_id_fields){.ids = ids};
    fl_id_fields found = {.ids = fl_field_with_role(schema, FL_PROMPT_IDS)};
    for (size_t i = 0; found.ids && found.answer_count < 2 && i < schema->field_count; i++)
        if (role_of(schema->fields[i].name, schema->fields[i].type).role == FL_ANSWER_IDS)
            found.answers[found.answer_count++] = &schema->fields[i];
    return found;
}

static size_t length_at(const fl_value *row, const fl_field *field)
{
    const fl_value *list = field ? fl_map_get(row, field->name) : NULL;
    return list && fl_is_list(list) ? list->len : 0;
}

size_t fl_count_ids(const fl_id_fields *fields, const fl_value *row)
{
    size_t first = length_at(row, fields->answers[0]), second = length_at(row, fields->answers[1]);
    return length_at(row, fields->ids) + FL_MAX(first, second);
}

fl_type *fl_type_with_role(const fl_type *type, fl_role role, const fl_value *pad, fl_arena *arena)
{
    fl_type *copy = fl_type_new(*type, arena);
    copy->role = role;
    copy->pad = pad;
    return copy;
}

const fl_type *fl_type_renamed(const fl_type *type, fl_str old_name, fl_str new_name,
                               fl_arena *arena)
{
    fl_field_role old = fl_usual_role(old_name);
    /* `tokens` is as often a sentence's words, and a class is known by its type. */
    bool is_kept = type->role == FL_NO_ROLE && old.role > FL_CLASS && !old.is_guess &&
                   !fl_str_is(old_name, "tokens") && (type->item || old.role == FL_TOKEN_INDEX) &&
                   fl_usual_role(new_name).role == FL_NO_ROLE;
    return is_kept ? fl_type_with_role(type, old.role, old.pad, arena) : type;
}

const fl_schema *fl_schema_with_roles(const fl_schema *schema, const fl_schema *other,
                                      fl_arena *arena)
{
    for (const fl_field *field = other->fields; field < other->fields + other->field_count;
         field++) {
        const fl_type *own = field->type->role ? fl_schema_field(schema, field->name, 0) : NULL;
        if (own)
            schema = fl_schema_with(
                schema, field->name,
                fl_type_with_role(own, field->type->role, field->type->pad, arena), arena);
    }
    return schema;
}

bool fl_holds_answer(fl_str path, const fl_type *type)
{
    const fl_type *span = fl_type_element(type);
    if (fl_schema_field(span, FL_STR("answer_start"), 0))
        return true;
    bool is_one_span = !type->item || type->item->kind == FL_TYPE_INT;
    return fl_str_ends(path, FL_STR("answers")) || fl_str_ends(path, FL_STR("answer")) ||
           (is_one_span && type->kind != FL_TYPE_MIXED &&
            fl_str_find(path, FL_STR("answer"), 0) != FL_NONE);
}

/* The field whose name comes first among `names`. */
static const fl_field *usual_field(const fl_schema *schema, const char *names)
{
    const fl_field *best = NULL;
    size_t best_rank = FL_NONE;
    for (size_t i = 0; i < schema->field_count; i++) {
        size_t rank = fl_str_word_index(names, schema->fields[i].name);
        best = rank < best_rank ? &schema->fields[i] : best;
        best_rank = FL_MIN(rank, best_rank);
    }
    return best;
}

const char *fl_guess_text_field(const fl_schema *schema, fl_arena *arena)
{
    const fl_field *field = usual_field(
        schema, "text sentence content review document body prompt question context instruction "
                "sentence1 premise messages conversations tokens word form");
    size_t texts = 0, only = 0;
    for (size_t i = 0; i < schema->field_count; i++)
        if (schema->fields[i].type->kind == FL_TYPE_STRING && texts++ == 0)
            only = i;
    field = field ? field : texts == 1 ? &schema->fields[only] : NULL;
    return field ? fl_arena_str(arena, field->name).ptr : NULL;
}

const char *fl_guess_label_field(const fl_schema *schema, fl_arena *arena)
{
    const fl_field *field = usual_field(schema, CLASS_NAMES);
    for (size_t i = 0; !field && i < schema->field_count; i++)
        field = schema->fields[i].type->labels ? &schema->fields[i] : NULL;
    return field ? fl_arena_str(arena, field->name).ptr : NULL;
}

bool fl_is_class_field(fl_str name, const fl_type *type)
{
    return (type && (type->labels || type->role == FL_CLASS)) ||
           fl_str_word_index(CLASS_NAMES, name) != FL_NONE;
}
