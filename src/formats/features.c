#include "formats/features.h"

#include "base/alloc.h"
#include "base/number.h"
#include "value/json.h"

/* The type that a dtype names: "int32", "large_string". Mixed if it is unknown. */
static const fl_type *type_of_dtype(fl_str dtype, fl_arena *arena)
{
    static const struct {
        const char *start;
        fl_type type;
    } kinds[] = {
        {"null", {.kind = FL_TYPE_NULL}},
        {"bool", {.kind = FL_TYPE_BOOL}},
        {"int", {.kind = FL_TYPE_INT}},
        {"uint", {.kind = FL_TYPE_INT, .is_unsigned = true}},
        {"float", {.kind = FL_TYPE_FLOAT, .bits = 32}},
        {"double", {.kind = FL_TYPE_FLOAT, .bits = 64}},
        {"string", {.kind = FL_TYPE_STRING}},
        {"binary", {.kind = FL_TYPE_BINARY}},
        {"large_string", {.kind = FL_TYPE_STRING, .dtype = "large_string"}},
        {"large_binary", {.kind = FL_TYPE_BINARY, .dtype = "large_binary"}},
    };
    for (size_t i = 0; i < FL_COUNT(kinds); i++) {
        fl_type type = kinds[i].type;
        uint64_t bits;
        if (!fl_str_starts(dtype, fl_cstr(kinds[i].start)))
            continue;
        if (fl_parse_uint(fl_str_from(dtype, strlen(kinds[i].start)), &bits) && bits <= 64)
            type.bits = (uint8_t)bits;
        return fl_type_new(type, arena);
    }
    return &fl_type_mixed;
}

/* JSON has numbers, and a card has text. */
static size_t length_of(const cJSON *node)
{
    uint64_t length = 0;
    if (cJSON_IsNumber(node) && node->valueint > 0)
        return (size_t)node->valueint;
    return fl_parse_uint(fl_cstr(cJSON_GetStringValue(node)), &length) ? length : 0;
}

static const fl_type *list_of(const fl_type *item, const cJSON *length, fl_arena *arena)
{
    return fl_type_new((fl_type){.kind = FL_TYPE_LIST, .item = item, .length = length_of(length)},
                       arena);
}

/* `names` is an array, or in a card an object keyed by the ids. */
static const fl_type *class_label(const cJSON *names, fl_arena *arena)
{
    size_t count = (size_t)cJSON_GetArraySize(names), next = 0;
    fl_str *labels = FL_ARENA_ARRAY(arena, fl_str, count);
    for (size_t i = 0; i < count; i++)
        labels[i] = FL_STR("");
    for (const cJSON *name = count ? names->child : NULL; name; name = name->next, next++) {
        uint64_t id;
        if (!fl_parse_uint(fl_cstr(name->string), &id) || id >= count)
            id = next;
        labels[id] =
            fl_arena_str(arena, fl_cstr(cJSON_IsBool(name) ? (cJSON_IsTrue(name) ? "True" : "False")
                                                           : cJSON_GetStringValue(name)));
    }
    return fl_type_new(
        (fl_type){
            .kind = FL_TYPE_INT, .bits = 64, .labels = count ? labels : NULL, .label_count = count},
        arena);
}

static const fl_type *array_of(const cJSON *feature, fl_arena *arena)
{
    const cJSON *shape = fl_document_get(feature, "shape");
    const fl_type *type = type_of_dtype(fl_cstr(fl_document_text(feature, "dtype")), arena);
    for (int i = FL_MIN(cJSON_GetArraySize(shape), 8); i-- > 0;)
        type = list_of(type, cJSON_GetArrayItem(shape, i), arena);
    return type;
}

static const fl_type *media(fl_str name, fl_arena *arena)
{
    static const char *const kinds[] = {"Image", "Audio", "Video", "Pdf"};
    size_t kind = fl_str_word_index("image audio video pdf", name);
    return kind == FL_NONE
               ? &fl_type_mixed
               : fl_type_new((fl_type){.kind = FL_TYPE_STRUCT, .feature = kinds[kind]}, arena);
}

typedef const fl_type *feature_reader(const cJSON *feature, fl_arena *arena);

static const fl_type *struct_of(const cJSON *members, feature_reader *read, fl_arena *arena)
{
    FL_VEC(fl_field) fields = {0};
    for (const cJSON *member = members->child; member; member = member->next)
        FL_ARENA_PUSH(arena, fields,
                      (fl_field){fl_arena_str(arena, fl_cstr(member->string ? member->string
                                                                            : fl_document_text(
                                                                                  member, "name"))),
                                 read(member, arena)});
    return fl_type_struct(fields.items, fields.count, arena);
}

/* An old Sequence of a dict is stored as a struct of lists. */
static const fl_type *sequence_of(const fl_type *item, const cJSON *length, fl_arena *arena)
{
    if (item->kind != FL_TYPE_STRUCT || item->feature)
        return list_of(item, length, arena);
    fl_field *fields = FL_ARENA_ARRAY(arena, fl_field, item->field_count);
    for (size_t i = 0; i < item->field_count; i++)
        fields[i] = (fl_field){item->fields[i].name, list_of(item->fields[i].type, length, arena)};
    return fl_type_struct(fields, item->field_count, arena);
}

static const fl_type *read_json(const cJSON *feature, fl_arena *arena)
{
    if (!feature || !feature->child)
        return &fl_type_mixed;
    if (cJSON_IsArray(feature))
        return fl_type_list(read_json(feature->child, arena), arena);
    fl_str kind = fl_cstr(fl_document_text(feature, "_type"));
    const cJSON *item = fl_document_get(feature, "feature"),
                *length = fl_document_get(feature, "length");
    if (kind.len == 0)
        return struct_of(feature, read_json, arena);
    if (fl_str_is(kind, "ClassLabel"))
        return class_label(fl_document_get(feature, "names"), arena);
    if (fl_str_is(kind, "Sequence"))
        return sequence_of(read_json(item, arena), length, arena);
    if (fl_str_ends(kind, FL_STR("List")))
        return list_of(read_json(item, arena), length, arena);
    return fl_document_text(feature, "dtype") &&
                   (fl_str_is(kind, "Value") || fl_str_starts(kind, FL_STR("Array")))
               ? array_of(feature, arena)
               : media(kind, arena);
}

const fl_schema *fl_features_parse(fl_str json, fl_arena *arena)
{
    fl_error ignored;
    cJSON *document = fl_document_parse(json, "features", &ignored);
    const cJSON *info = fl_document_get(document, "info");
    const cJSON *features = fl_document_get(info ? info : document, "features");
    const fl_schema *schema =
        cJSON_IsObject(features) ? struct_of(features, read_json, arena) : NULL;
    cJSON_Delete(document);
    return schema;
}

static const fl_type *read_card(const cJSON *feature, fl_arena *arena)
{
    if (cJSON_IsString(feature)) {
        const fl_type *type = type_of_dtype(fl_cstr(feature->valuestring), arena);
        return type->kind == FL_TYPE_MIXED ? media(fl_cstr(feature->valuestring), arena) : type;
    }
    if (cJSON_IsArray(feature))
        return struct_of(feature, read_card, arena);
    const cJSON *length = fl_document_get(feature, "length");
    for (const cJSON *member = feature->child; member; member = member->next) {
        fl_str key = fl_cstr(member->string);
        if (fl_str_is(key, "dtype") || fl_str_is(key, "struct"))
            return read_card(member, arena);
        if (fl_str_is(key, "sequence"))
            return sequence_of(read_card(member, arena), length, arena);
        if (fl_str_ends(key, FL_STR("list")))
            return list_of(read_card(member, arena), length, arena);
        if (fl_str_is(key, "class_label"))
            return class_label(fl_document_get(member, "names"), arena);
        if (fl_str_starts(key, FL_STR("array")))
            return array_of(member, arena);
        if (media(key, arena)->feature)
            return media(key, arena);
    }
    return &fl_type_mixed;
}

const fl_schema *fl_features_of_card(const cJSON *features, fl_arena *arena)
{
    return cJSON_IsArray(features) ? struct_of(features, read_card, arena) : NULL;
}

const fl_schema *fl_features_apply(const fl_schema *stored, const fl_schema *declared,
                                   fl_arena *arena)
{
    if (!declared || declared->kind != stored->kind)
        return stored;
    fl_type *type = fl_type_new(*stored, arena);
    type->feature = declared->feature ? declared->feature : stored->feature;
    type->dtype = declared->dtype ? declared->dtype : stored->dtype;
    if (declared->labels) {
        type->labels = declared->labels;
        type->label_count = declared->label_count;
    } else if (stored->kind == FL_TYPE_LIST) {
        type->item = fl_features_apply(stored->item, declared->item, arena);
        type->length = declared->length ? declared->length : stored->length;
    } else if (stored->kind == FL_TYPE_STRUCT) {
        fl_field *fields = FL_ARENA_ARRAY(arena, fl_field, stored->field_count);
        for (size_t i = 0; i < stored->field_count; i++)
            fields[i] = (fl_field){
                stored->fields[i].name,
                fl_features_apply(stored->fields[i].type,
                                  fl_schema_field(declared, stored->fields[i].name, i), arena)};
        type->fields = fields;
    }
    return type;
}

/* A list is written as "Sequence", which every version of `datasets` reads, except of a struct:
 * there that would mean a struct of lists. */
static void write_feature(const fl_type *type, fl_buf *out)
{
    if (type->feature) {
        fl_buf_printf(out, "{\"_type\":\"%s\"}", type->feature);
    } else if (type->labels) {
        for (size_t i = 0; i < type->label_count; i++) {
            fl_buf_text(out, i ? "," : "{\"names\":[");
            fl_json_write_text(type->labels[i], out);
        }
        fl_buf_text(out, "],\"_type\":\"ClassLabel\"}");
    } else if (type->kind == FL_TYPE_LIST) {
        bool bare = type->item->kind == FL_TYPE_STRUCT && type->item->field_count > 0;
        fl_buf_text(out, bare ? "[" : "{\"feature\":");
        write_feature(type->item, out);
        fl_buf_text(out, bare ? "]" : ",\"_type\":\"Sequence\"}");
    } else if (type->kind == FL_TYPE_STRUCT && type->field_count > 0) {
        for (size_t i = 0; i < type->field_count; i++) {
            fl_buf_char(out, i ? ',' : '{');
            fl_json_write_text(type->fields[i].name, out);
            fl_buf_char(out, ':');
            write_feature(type->fields[i].type, out);
        }
        fl_buf_char(out, '}');
    } else {
        fl_type plain = type->kind >= FL_TYPE_STRUCT ? fl_type_string : *type;
        fl_buf dtype = {0};
        plain.dtype = NULL;
        plain.zone = plain.zone ? "UTC" : NULL;
        fl_type_dtype(&plain, &dtype);
        fl_buf_printf(out, "{\"dtype\":\"%s\",\"_type\":\"Value\"}", fl_buf_cstr(&dtype));
        fl_buf_free(&dtype);
    }
}

void fl_features_write(const fl_schema *schema, fl_buf *out)
{
    fl_buf_text(out, "{\"info\":{\"features\":");
    write_feature(schema, out);
    fl_buf_text(out, "}}");
}
