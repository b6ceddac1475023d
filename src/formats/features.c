#include "formats/features.h"

#include <stdlib.h>

#include "base/alloc.h"
#include "base/number.h"
#include "value/dtype.h"
#include "value/json.h"

/* The most classes that `num_classes` may ask for. */
#define MAX_CLASSES 1000000

static const fl_type *unknown(const char *name, fl_arena *arena)
{
    return fl_type_new(
        (fl_type){FL_TYPE_MIXED, .dtype = fl_arena_str(arena, fl_cstr(name ? name : "null")).ptr},
        arena);
}

static const fl_type *value_of(const char *dtype, fl_arena *arena)
{
    const fl_type *type = fl_type_of_dtype(fl_cstr(dtype), arena);
    return type ? type : unknown(dtype, arena);
}

/* JSON has numbers, and a card has text. */
static size_t length_of(const cJSON *node)
{
    uint64_t length = 0;
    if (cJSON_IsNumber(node) && node->valueint > 0)
        length = (uint64_t)node->valueint;
    else if (!fl_parse_uint(fl_cstr(cJSON_GetStringValue(node)), &length))
        return 0;
    return FL_MIN(length, FL_MAX_LENGTH);
}

static fl_type *list_of(const fl_type *item, const cJSON *length, fl_arena *arena)
{
    return fl_type_new((fl_type){.kind = FL_TYPE_LIST, .item = item, .length = length_of(length)},
                       arena);
}

static const fl_type *large_list_of(const fl_type *item, fl_arena *arena)
{
    return fl_type_new((fl_type){FL_TYPE_LIST, .item = item, .dtype = "large_list"}, arena);
}

/* As Python's str() gives it. */
static fl_str name_of(const cJSON *name, fl_arena *arena)
{
    if (cJSON_IsNumber(name))
        return fl_cstr(fl_arena_format(arena, "%.15g", name->valuedouble));
    return fl_arena_str(arena, fl_cstr(cJSON_IsString(name)  ? name->valuestring
                                       : cJSON_IsTrue(name)  ? "True"
                                       : cJSON_IsFalse(name) ? "False"
                                                             : "None"));
}

/* `names` is an array, or in a card an object keyed by the ids. Without it, ids name themselves. */
static const fl_type *class_label(const cJSON *about, fl_arena *arena)
{
    const cJSON *names = fl_document_get(about, "names");
    bool is_named = cJSON_IsArray(names) || cJSON_IsObject(names);
    size_t count = is_named ? (size_t)cJSON_GetArraySize(names)
                            : length_of(fl_document_get(about, "num_classes")),
           next = 0;
    if (!is_named && (count == 0 || count > MAX_CLASSES))
        return unknown("ClassLabel without names", arena);
    fl_str *labels = fl_arena_zero(arena, count, sizeof *labels);
    for (size_t i = 0; !is_named && i < count; i++)
        labels[i] = fl_cstr(fl_arena_format(arena, "%zu", i));
    for (const cJSON *name = is_named ? names->child : NULL; name; name = name->next) {
        uint64_t id = next++;
        if ((name->string && !fl_parse_uint(fl_cstr(name->string), &id)) || id >= count ||
            labels[id].ptr)
            return unknown("ClassLabel with gaps in its ids", arena);
        labels[id] = name_of(name, arena);
    }
    return fl_type_new(
        (fl_type){FL_TYPE_INT, .bits = 64, .labels = count ? labels : NULL, .label_count = count},
        arena);
}

static fl_type *array_of(const cJSON *about, int dimensions, fl_arena *arena)
{
    const cJSON *shape = fl_document_get(about, "shape");
    if (cJSON_GetArraySize(shape) != dimensions)
        return NULL;
    const fl_type *item = value_of(fl_document_text(about, "dtype"), arena);
    while (--dimensions > 0)
        item = list_of(item, cJSON_GetArrayItem(shape, dimensions), arena);
    return list_of(item, shape->child, arena);
}

static fl_type *pair_of(const char *first, const fl_type *first_type, const char *second,
                        const fl_type *second_type, fl_arena *arena)
{
    const fl_field fields[] = {{fl_cstr(first), first_type}, {fl_cstr(second), second_type}};
    return fl_type_struct(fields, 2, arena);
}

static int by_name(const void *a, const void *b)
{
    return fl_str_compare(((const fl_field *)a)->name, ((const fl_field *)b)->name);
}

static fl_type *translation_of(const cJSON *languages, fl_arena *arena)
{
    FL_VEC(fl_field) fields = {0};
    const cJSON *language;
    cJSON_ArrayForEach(language, languages)
        FL_ARENA_PUSH(arena, fields, (fl_field){name_of(language, arena), &fl_type_string});
    if (fields.count == 0)
        return NULL;
    qsort(fields.items, fields.count, sizeof *fields.items, by_name);
    return fl_type_struct(fields.items, fields.count, arena);
}

/* The members of `about` as JSON, without the braces; NULL if it has none. */
static const char *settings_of(const cJSON *about, fl_arena *arena)
{
    static const char counts[] =
        "sampling_rate num_channels stream_index num_ffmpeg_threads num_languages";
    fl_buf text = {0};
    for (const cJSON *member = about && cJSON_IsObject(about) ? about->child : NULL; member;
         member = member->next) {
        fl_str key = fl_cstr(member->string);
        if (fl_str_is(key, "_type") || cJSON_IsNull(member))
            continue;
        fl_buf_text(&text, text.len ? "," : "");
        fl_json_write_text(key, &text);
        char *value =
            fl_str_word_index(counts, key) == FL_NONE ? cJSON_PrintUnformatted(member) : NULL;
        if (value)
            fl_buf_printf(&text, ":%s", value);
        else
            fl_buf_printf(&text, ":%zu", length_of(member));
        cJSON_free(value);
    }
    return text.len ? fl_arena_take(arena, &text).ptr : NULL;
}

/* The features that are more than a value, a list or a struct, as JSON and as a card spell them. */
enum { CLASS_LABEL, JSON, TRANSLATION, TRANSLATIONS, ARRAY_2D, MEDIA = ARRAY_2D + 4 };
static const char *const spellings[][2] = {
    {"ClassLabel", "class_label"},
    {"Json", "json"},
    {"Translation", "translation"},
    {"TranslationVariableLanguages", "translation_variable_languages"},
    {"Array2D", "array2_d"},
    {"Array3D", "array3_d"},
    {"Array4D", "array4_d"},
    {"Array5D", "array5_d"},
    {"Audio", "audio"},
    {"Image", "image"},
    {"Video", "video"},
    {"Pdf", "pdf"},
    {"Mesh", "mesh"},
    {"Nifti", "nifti"},
    {"BioSequence", "bio_sequence"},
    {"BioStructure", "bio_structure"},
};

static size_t find_feature(const char *name)
{
    size_t which = 0;
    while (which < FL_COUNT(spellings) && !fl_str_is_nocase(fl_cstr(name), spellings[which][0]) &&
           strcmp(name, spellings[which][1]) != 0)
        which++;
    return which;
}

const char *fl_feature_in_card(const char *feature)
{
    size_t which = find_feature(feature);
    return which < FL_COUNT(spellings) ? spellings[which][1] : feature;
}

static const fl_type *feature_named(const char *name, const cJSON *about, fl_arena *arena)
{
    size_t which = find_feature(name);
    if (which == CLASS_LABEL)
        return class_label(about, arena);
    fl_type *type = NULL;
    if (which == JSON) {
        type = fl_type_new(fl_type_json, arena);
    } else if (which == TRANSLATION) {
        type = translation_of(fl_document_get(about, "languages"), arena);
    } else if (which == TRANSLATIONS) {
        const fl_type *texts = fl_type_list(&fl_type_string, arena);
        type = pair_of("language", texts, "translation", texts, arena);
    } else if (which < MEDIA) {
        type = array_of(about, (int)(which - ARRAY_2D) + 2, arena);
    } else if (which < FL_COUNT(spellings)) {
        type = pair_of("bytes", &fl_type_binary, "path", &fl_type_string, arena);
    }
    if (!type)
        return unknown(name, arena);
    type->feature = spellings[which][0];
    type->settings = type->item ? NULL : settings_of(about, arena);
    return type;
}

typedef const fl_type *feature_reader(const cJSON *feature, fl_arena *arena);

static const fl_type *struct_of(const cJSON *members, feature_reader *read, fl_arena *arena)
{
    FL_VEC(fl_field) fields = {0};
    for (const cJSON *member = members->child; member; member = member->next) {
        fl_str name = member->string ? fl_arena_str(arena, fl_cstr(member->string))
                                     : name_of(fl_document_get(member, "name"), arena);
        FL_ARENA_PUSH(arena, fields, (fl_field){name, read(member, arena)});
    }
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
    if (cJSON_IsArray(feature))
        return fl_type_list(read_json(feature->child, arena), arena);
    if (!cJSON_IsObject(feature))
        return unknown(cJSON_GetStringValue(feature), arena);
    const char *kind = fl_document_text(feature, "_type");
    const cJSON *item = fl_document_get(feature, "feature"),
                *length = fl_document_get(feature, "length");
    if (!kind)
        return struct_of(feature, read_json, arena);
    if (strcmp(kind, "Value") == 0)
        return value_of(fl_document_text(feature, "dtype"), arena);
    if (strcmp(kind, "Sequence") == 0)
        return sequence_of(read_json(item, arena), length, arena);
    if (strcmp(kind, "List") == 0)
        return list_of(read_json(item, arena), length, arena);
    if (strcmp(kind, "LargeList") == 0)
        return large_list_of(read_json(item, arena), arena);
    return feature_named(kind, feature, arena);
}

const fl_schema *fl_features_of_info(const cJSON *features, fl_arena *arena)
{
    return cJSON_IsObject(features) ? struct_of(features, read_json, arena) : NULL;
}

const fl_schema *fl_features_parse(fl_str json, fl_arena *arena)
{
    fl_error ignored;
    cJSON *document = fl_document_parse(json, "features", &ignored);
    const cJSON *info = fl_document_get(document, "info");
    const fl_schema *schema =
        fl_features_of_info(fl_document_get(info ? info : document, "features"), arena);
    cJSON_Delete(document);
    return schema;
}

static const fl_type *read_card(const cJSON *feature, fl_arena *arena)
{
    if (cJSON_IsString(feature)) {
        const fl_type *type = fl_type_of_dtype(fl_cstr(feature->valuestring), arena);
        return type ? type : feature_named(feature->valuestring, NULL, arena);
    }
    if (cJSON_IsArray(feature))
        return struct_of(feature, read_card, arena);
    if (!cJSON_IsObject(feature))
        return cJSON_IsNull(feature) ? &fl_type_null : unknown(NULL, arena);
    const cJSON *length = fl_document_get(feature, "length"), *member = feature->child;
    while (member && fl_str_word_index("name length id", fl_cstr(member->string)) != FL_NONE)
        member = member->next;
    if (!member)
        return fl_type_struct(NULL, 0, arena);
    fl_str key = fl_cstr(member->string);
    if (fl_str_is(key, "dtype") || fl_str_is(key, "struct"))
        return read_card(member, arena);
    if (fl_str_is(key, "sequence") && cJSON_IsArray(member))
        return sequence_of(read_card(member, arena), length, arena);
    if (fl_str_is(key, "sequence") || fl_str_is(key, "list"))
        return list_of(read_card(member, arena), length, arena);
    if (fl_str_is(key, "large_list"))
        return large_list_of(read_card(member, arena), arena);
    return feature_named(member->string, member, arena);
}

const fl_schema *fl_features_of_card(const cJSON *features, fl_arena *arena)
{
    return cJSON_IsArray(features) ? struct_of(features, read_card, arena) : NULL;
}

static void explain(const fl_type *type, fl_buf *path, fl_job *job)
{
    type = fl_type_element(type);
    if (type->kind == FL_TYPE_MIXED && type->dtype)
        fl_job_warn(job, "field `%s` is declared as `%s`, which is not known; it is read as stored",
                    fl_buf_cstr(path), type->dtype);
    for (size_t i = 0, len = path->len; i < type->field_count; i++) {
        fl_buf_printf(path, "%s%.*s", len ? "." : "", FL_STR_ARG(type->fields[i].name));
        explain(type->fields[i].type, path, job);
        path->len = len;
    }
}

void fl_features_explain(const fl_schema *declared, fl_job *job)
{
    fl_buf path = {0};
    if (declared)
        explain(declared, &path, job);
    fl_buf_free(&path);
}

const fl_schema *fl_features_apply(const fl_schema *stored, const fl_schema *declared,
                                   fl_arena *arena)
{
    if (!declared || declared->kind != stored->kind ||
        (stored->kind == FL_TYPE_MIXED && !declared->feature))
        return stored;
    fl_type *type = fl_type_new(*stored, arena);
    if (declared->feature) {
        type->feature = declared->feature;
        type->settings = declared->settings;
    }
    type->dtype = declared->dtype ? declared->dtype : stored->dtype;
    type->length = declared->length ? declared->length : stored->length;
    if (declared->labels) {
        type->labels = declared->labels;
        type->label_count = declared->label_count;
    } else if (stored->kind == FL_TYPE_LIST) {
        type->item = fl_features_apply(stored->item, declared->item, arena);
    } else if (stored->kind == FL_TYPE_STRUCT) {
        fl_field *fields = FL_ARENA_ARRAY(arena, fl_field, stored->field_count);
        fl_field_finder finder = {.schema = declared};
        for (size_t i = 0; i < stored->field_count; i++) {
            fields[i] = stored->fields[i];
            fields[i].type = fl_features_apply(fields[i].type,
                                               fl_finder_field(&finder, fields[i].name, i), arena);
        }
        fl_finder_free(&finder);
        type->fields = fields;
    }
    return type;
}
