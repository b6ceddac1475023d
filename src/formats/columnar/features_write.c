/* Writes features, as JSON and as a card's YAML. */
#include "base/number.h"
#include "base/utf8.h"
#include "formats/features.h"
#include "value/json.h"

/* pyarrow reads no schema that is nested much deeper. */
#define DEEPEST 56

bool fl_type_has_floats(const fl_type *type)
{
    return type->kind == FL_TYPE_FLOAT || (type->traits & FL_HAS_FLOATS);
}

bool fl_type_is_beyond_64_bits(const fl_type *type)
{
    return type->kind == FL_TYPE_MIXED && (type->traits & FL_HAS_HUGE);
}

static bool has_labels(const fl_type *type)
{
    return type->labels;
}

bool fl_type_lost_labels(const fl_type *type)
{
    return type->traits & FL_HAD_LABELS;
}

static const fl_type *storable(const fl_type *type, size_t depth, fl_arena *arena)
{
    bool is_struct = type->kind == FL_TYPE_STRUCT;
    if (type->kind == FL_TYPE_MIXED || (type->kind >= FL_TYPE_LIST && depth > DEEPEST) ||
        (is_struct && depth > 0 && !type->feature &&
         (type->field_count == 0 || (type->traits & (FL_UNEVEN_KEYS | FL_SPARSE))))) {
        fl_type *json = fl_type_new(fl_type_is_json(type) ? *type : fl_type_json, arena);
        json->traits =
            (uint16_t)((type->traits & FL_HAS_TEXT) | (fl_type_is_json(type) ? 0 : FL_MADE_JSON) |
                       (fl_type_has(type, fl_type_has_floats) ? FL_HAS_FLOATS : 0) |
                       (fl_type_has(type, has_labels) ? FL_HAD_LABELS : 0) |
                       (fl_type_has(type, fl_type_is_beyond_64_bits) ? FL_HAS_HUGE : 0));
        return json;
    }
    fl_type *copy = fl_type_new(*type, arena);
    fl_field *fields = FL_ARENA_ARRAY(arena, fl_field, type->field_count);
    for (size_t i = 0; i < type->field_count; i++)
        fields[i] =
            (fl_field){type->fields[i].name, storable(type->fields[i].type, depth + 1, arena)};
    copy->fields = fields;
    copy->item = type->item ? storable(type->item, depth + 1, arena) : NULL;
    return copy;
}

const fl_schema *fl_features_storable(const fl_schema *schema, fl_arena *arena)
{
    return storable(schema, 0, arena);
}

bool fl_type_lacks_feature(const fl_type *type)
{
    return type->extension || fl_type_is(type, "map") ||
           (type->kind == FL_TYPE_DECIMAL && type->dtype &&
            !fl_str_starts(fl_cstr(type->dtype), FL_STR("decimal256")));
}

void fl_features_write_shape(const fl_type *type, fl_buf *out)
{
    for (const fl_type *level = type; level->item; level = level->item) {
        fl_buf_char(out, level == type ? '[' : ',');
        if (level->length)
            fl_buf_uint(out, level->length);
        else
            fl_buf_text(out, "null");
    }
    fl_buf_char(out, ']');
}

/* A decimal of a size that `datasets` lacks has the name of the usual size. */
static void write_dtype(const fl_type *type, fl_buf *out)
{
    fl_type named = *fl_type_element(type);
    fl_buf dtype = {0};
    named.dtype = fl_type_lacks_feature(&named) ? NULL : named.dtype;
    fl_type_dtype(&named, &dtype);
    fl_json_write_text(fl_buf_view(&dtype), out);
    fl_buf_free(&dtype);
}

/* The members that a named feature has beside its name, as JSON. */
static void write_settings(const fl_type *type, fl_buf *out)
{
    if (type->item) {
        fl_buf_text(out, "\"shape\":");
        fl_features_write_shape(type, out);
        fl_buf_text(out, ",\"dtype\":");
        write_dtype(type, out);
    } else {
        fl_buf_str(out, fl_cstr(type->settings));
    }
}

static bool is_plain_list(const fl_type *type)
{
    return type->item && !type->feature;
}

static void write_json(const fl_type *type, fl_buf *out);

/* Where it can be, a list is written as every version of `datasets` reads it: as "Sequence", or for
 * structs in brackets, since there that would mean a struct of lists. */
static void write_json_list(const fl_type *type, bool may_be_bare, fl_buf *out)
{
    bool is_large = fl_type_is(type, "large_list"), of_structs = type->item->kind == FL_TYPE_STRUCT,
         bare = may_be_bare && of_structs && !is_large && !type->length;
    fl_buf_text(out, bare ? "[" : "{\"feature\":");
    write_json(type->item, out);
    if (type->length)
        fl_buf_printf(out, ",\"length\":%zu", type->length);
    if (bare)
        fl_buf_char(out, ']');
    else
        fl_buf_printf(out, ",\"_type\":\"%s\"}",
                      is_large     ? "LargeList"
                      : of_structs ? "List"
                                   : "Sequence");
}

static void write_json(const fl_type *type, fl_buf *out)
{
    if (is_plain_list(type)) {
        write_json_list(type, true, out);
        return;
    }
    fl_buf_char(out, '{');
    if (type->feature) {
        write_settings(type, out);
        fl_buf_printf(out, "%s\"_type\":\"%s\"", type->item || type->settings ? "," : "",
                      type->feature);
    } else if (type->labels) {
        for (size_t i = 0; i < type->label_count; i++) {
            fl_buf_text(out, i ? "," : "\"names\":[");
            fl_json_write_text(type->labels[i], out);
        }
        fl_buf_text(out, "],\"_type\":\"ClassLabel\"");
    } else if (type->kind == FL_TYPE_STRUCT) {
        for (size_t i = 0; i < type->field_count; i++) {
            fl_buf_text(out, i ? "," : "");
            fl_json_write_text(type->fields[i].name, out);
            fl_buf_char(out, ':');
            /* Under this name, anything but an object is taken for a feature's name. */
            if (fl_str_is(type->fields[i].name, "_type") && is_plain_list(type->fields[i].type))
                write_json_list(type->fields[i].type, false, out);
            else
                write_json(type->fields[i].type, out);
        }
    } else {
        fl_buf_text(out, "\"dtype\":");
        write_dtype(type, out);
        fl_buf_text(out, ",\"_type\":\"Value\"");
    }
    fl_buf_char(out, '}');
}

void fl_features_write(const fl_schema *schema, fl_buf *out)
{
    fl_buf_text(out, "{\"info\":{\"features\":");
    write_json(schema, out);
    fl_buf_text(out, "}}");
}

/* JSON is YAML, once the characters that YAML forbids or folds are escaped. */
static void add_as_yaml(fl_buf *json, fl_buf *out)
{
    for (size_t at = 0; at < json->len;) {
        uint32_t code = fl_utf8_next(fl_buf_view(json), &at);
        if ((code >= 0x7F && code < 0xA0) || code == 0x2028 || code == 0x2029 || code == 0xFEFF ||
            code == 0xFFFE || code == 0xFFFF)
            fl_buf_printf(out, "\\u%04x", code);
        else
            fl_buf_code_point(out, code);
    }
    fl_buf_free(json);
}

void fl_card_write_text(fl_str text, fl_buf *out)
{
    fl_buf json = {0};
    fl_json_write_text(text, &json);
    add_as_yaml(&json, out);
}

static void start_line(size_t indent, const char *text, fl_buf *out)
{
    fl_buf_char(out, '\n');
    fl_buf_repeat(out, ' ', indent);
    fl_buf_text(out, text);
}

static void write_card_feature(const fl_type *type, size_t indent, fl_buf *out)
{
    if (!type->item && !type->settings) {
        fl_buf_printf(out, " %s", fl_feature_in_card(type->feature));
        return;
    }
    fl_buf settings = {0};
    start_line(indent, fl_feature_in_card(type->feature), out);
    fl_buf_text(out, ": {");
    write_settings(type, &settings);
    add_as_yaml(&settings, out);
    fl_buf_char(out, '}');
}

static void write_card(const fl_type *type, size_t indent, fl_buf *out)
{
    if (type->feature) {
        start_line(indent, "dtype:", out);
        write_card_feature(type, indent + 2, out);
    } else if (type->labels) {
        start_line(indent, "dtype:", out);
        start_line(indent + 2, "class_label:", out);
        start_line(indent + 4, "names:", out);
        for (size_t i = 0; i < type->label_count; i++) {
            start_line(indent + 6, "", out);
            fl_buf_printf(out, "\"%zu\": ", i);
            fl_card_write_text(type->labels[i], out);
        }
    } else if (type->item) {
        start_line(indent, fl_type_is(type, "large_list") ? "large_list:" : "list:", out);
        if (type->item->kind == FL_TYPE_STRUCT && !type->item->feature)
            fl_features_write_card(type->item, indent, out);
        else
            write_card(type->item, indent + 2, out);
        if (type->length) {
            start_line(indent, "length: ", out);
            fl_buf_uint(out, type->length);
        }
    } else if (type->kind == FL_TYPE_STRUCT) {
        start_line(indent, "struct:", out);
        fl_features_write_card(type, indent, out);
    } else {
        start_line(indent, "dtype: ", out);
        write_dtype(type, out);
    }
}

void fl_features_write_card(const fl_schema *schema, size_t indent, fl_buf *out)
{
    for (size_t i = 0; i < schema->field_count; i++) {
        start_line(indent, "- name: ", out);
        fl_card_write_text(schema->fields[i].name, out);
        write_card(schema->fields[i].type, indent + 2, out);
    }
}
