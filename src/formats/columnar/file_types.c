#include "formats/columnar/file_types.h"

#include "base/number.h"
#include "formats/features.h"
#include "formats/writing.h"
#include "value/infer.h"
#include "value/json.h"

static bool same_name(const char *a, const char *b)
{
    return fl_str_eq(fl_cstr(a), fl_cstr(b));
}

static bool is_array(const fl_type *type)
{
    return type->item && type->feature;
}

/* The extension's data is [shape, dtype]. NULL unless the type is such an array. */
static const fl_type *array_of(const fl_type *stored, fl_arena *arena)
{
    char name[] = "Array2D";
    const fl_type *inner = stored;
    for (name[5] = '0'; inner->item && name[5] < '5'; inner = inner->item)
        name[5]++;
    if (name[5] < '2' ||
        !same_name(stored->extension, fl_arena_format(arena, FL_ARRAY_EXTENSION, name)))
        return NULL;
    fl_error ignored;
    cJSON *data = fl_document_parse(fl_cstr(stored->extension_data), name, &ignored);
    const cJSON *size = cJSON_GetArrayItem(cJSON_GetArrayItem(data, 0), 0);
    fl_type *array = fl_type_new(*stored, arena);
    array->extension = array->extension_data = NULL;
    array->feature = fl_arena_str(arena, fl_cstr(name)).ptr;
    for (fl_type *level = array; size && level->item; size = size->next) {
        level->length = (size_t)FL_MIN(FL_MAX(size->valueint, 0), (int)FL_MAX_LENGTH);
        fl_type *item = fl_type_new(*level->item, arena);
        level->item = item;
        level = item;
    }
    cJSON_Delete(data);
    return array;
}

static const fl_type *resolve(const fl_type *stored, fl_arena *arena)
{
    if (stored->kind == FL_TYPE_STRING && same_name(stored->extension, FL_JSON_EXTENSION))
        return &fl_type_json;
    const fl_type *array = stored->extension ? array_of(stored, arena) : NULL;
    return array ? array : fl_type_with_parts(stored, resolve, arena);
}

static bool is_stored_as(const fl_type *declared, const fl_type *type)
{
    bool same = declared->kind == type->kind && declared->bits == type->bits &&
                declared->is_unsigned == type->is_unsigned && declared->unit == type->unit &&
                declared->scale == type->scale && declared->length == type->length &&
                declared->field_count == type->field_count &&
                same_name(declared->zone, type->zone) && same_name(declared->dtype, type->dtype) &&
                is_array(declared) == is_array(type) &&
                (!type->item || is_stored_as(declared->item, type->item));
    for (size_t i = 0; same && i < type->field_count; i++)
        same = fl_str_eq(declared->fields[i].name, type->fields[i].name) &&
               is_stored_as(declared->fields[i].type, type->fields[i].type);
    return same;
}

const fl_schema *fl_file_features(const fl_schema *stored, const fl_schema *declared,
                                  fl_arena *arena)
{
    fl_field_finder finder = {.schema = declared};
    fl_field *fields = FL_ARENA_ARRAY(arena, fl_field, stored->field_count);
    for (size_t i = 0; i < stored->field_count; i++) {
        const fl_type *type = resolve(stored->fields[i].type, arena),
                      *feature = fl_finder_field(&finder, stored->fields[i].name, i);
        fields[i] = (fl_field){stored->fields[i].name, feature && is_stored_as(feature, type)
                                                           ? fl_features_apply(type, feature, arena)
                                                           : type};
    }
    fl_finder_free(&finder);
    return fl_type_struct(fields, stored->field_count, arena);
}

bool fl_parse_json_within(const fl_type *type, fl_value *value, fl_arena *arena, fl_error *err)
{
    bool ok = true;
    if (value->kind == FL_NULL)
        return true;
    if (type->kind == FL_TYPE_MIXED)
        return fl_json_parse(fl_value_str(value), arena, value, NULL, err) ||
               fl_context(err, "its type is JSON, but its text is not");
    if (type->item && fl_type_element(type)->kind >= FL_TYPE_STRUCT)
        for (size_t i = 0; ok && i < value->len; i++)
            ok = fl_parse_json_within(type->item, (fl_value *)&value->items[i], arena, err);
    for (size_t i = 0; ok && i < type->field_count; i++)
        ok = fl_parse_json_within(type->fields[i].type, (fl_value *)&value->members[i].value, arena,
                                  err);
    return ok;
}

static bool loses_order(const fl_type *type)
{
    return type->is_ordered && type->categories.len == 0;
}

static bool was_made_json(const fl_type *type)
{
    return type->traits & FL_MADE_JSON;
}

static bool was_narrowed(const fl_type *type)
{
    return type->traits & FL_FAR_DATES;
}

bool fl_columnar_check_schema(const fl_write_options *options, fl_error *err)
{
    if (options->schema->traits & FL_SPARSE)
        return fl_fail(err, FL_BAD_INPUT,
                       "the rows have %s different keys, and as columns those would be over 99.9%% "
                       "null; choose some with --fields, or write JSON Lines",
                       fl_grouped(options->schema->field_count).text);
    if ((options->schema->traits & FL_INFERRED) && options->schema->field_count > FL_MAX_KEYS)
        return fl_fail(err, FL_BAD_INPUT,
                       "the rows have more different keys than the limit of %s; choose some with "
                       "--fields, or write JSON Lines",
                       fl_grouped(FL_MAX_KEYS).text);
    fl_warn_of_types(options, was_made_json,
                     "mixed types, and objects that are empty, sparse or differ in their keys, are "
                     "stored as JSON text, which fieldlens and `datasets` parse");
    fl_warn_of_types(options, fl_type_lost_labels, "class ids within that JSON lose their names");
    fl_warn_of_widening(options, "integers among floats are written as floats");
    fl_warn_of_types(options, loses_order, "the order of the categories is not kept");
    fl_warn_of_types(options, was_narrowed,
                     "times beyond the years 1678 to 2261 make the unit microseconds");
    return true;
}

void fl_columnar_conclude(const fl_write_options *options)
{
    fl_warn_of_notes(options, "absent keys are written as null");
}

static bool is_map(const fl_type *type)
{
    return fl_type_is(type, "map");
}

static bool is_unknown_to_datasets(const fl_type *type)
{
    return fl_type_lacks_feature(type) && !is_map(type);
}

/* Json is the one feature that a map can be cast to. */
static const fl_type *json_for_maps(const fl_type *type, fl_arena *arena)
{
    return is_map(type) ? &fl_type_json : fl_type_with_parts(type, json_for_maps, arena);
}

static bool has_made_json_floats(const fl_type *type)
{
    return was_made_json(type) && fl_type_has_floats(type);
}

const fl_schema *fl_columnar_declare(const fl_write_options *options, const fl_schema *seen,
                                     fl_arena *arena)
{
    (void)seen;
    fl_write_options stored = *options;
    stored.schema = fl_features_storable(options->schema, arena);
    fl_warn_of_types(&stored, is_map, "load_dataset will give a map as Json, a list of pairs");
    fl_warn_of_types(&stored, is_unknown_to_datasets,
                     "load_dataset will give the values a plainer type, since it lacks this one");
    fl_warn_of_types(&stored, has_made_json_floats, FL_JSON_FLOATS_DIFFER);
    fl_warn_of_types(&stored, fl_type_is_beyond_64_bits,
                     "load_dataset will refuse integers beyond 64 bits");
    return json_for_maps(stored.schema, arena);
}
