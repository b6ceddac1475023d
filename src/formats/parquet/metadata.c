#include "formats/parquet/metadata.h"

#include "base/number.h"
#include "formats/arrow/numbers.h"
#include "formats/columnar/bytes.h"
#include "formats/columnar/file_types.h"
#include "formats/columnar/scalars.h"
#include "formats/features.h"
#include "formats/parquet/arrow_schema.h"
#include "formats/reader.h"

typedef struct {
    pq_file *file;
    pq_items elements;
    size_t depth;
    fl_error *err;
} schema_reader;

static const fl_type json_text = {FL_TYPE_STRING, .extension = FL_JSON_EXTENSION};

static fl_type converted_type(const pq_thrift *element, fl_type plain)
{
    int64_t was = pq_int(element[PQ_ELEMENT_CONVERTED]);
    fl_time_unit unit = was % 2 ? FL_MILLISECONDS : FL_MICROSECONDS;
    if (was == PQ_WAS_UTF8 || was == PQ_WAS_ENUM || was == PQ_WAS_JSON)
        return was == PQ_WAS_JSON ? json_text : fl_type_string;
    if (was == PQ_WAS_DECIMAL)
        return (fl_type){FL_TYPE_DECIMAL,
                         .precision = (int32_t)pq_int(element[PQ_ELEMENT_PRECISION]),
                         .scale = (int32_t)pq_int(element[PQ_ELEMENT_SCALE])};
    if (was == PQ_WAS_DATE)
        return (fl_type){.kind = FL_TYPE_DATE};
    if (was == PQ_WAS_TIME_MS || was == PQ_WAS_TIME_US)
        return (fl_type){FL_TYPE_TIME, .unit = unit};
    if (was == PQ_WAS_TIMESTAMP_MS || was == PQ_WAS_TIMESTAMP_US)
        return (fl_type){FL_TYPE_TIMESTAMP, .unit = unit, .zone = "UTC"};
    if (was >= PQ_WAS_UINT8 && was < PQ_WAS_JSON)
        return (fl_type){FL_TYPE_INT, (uint8_t)(8 << (was - PQ_WAS_UINT8) % 4),
                         .is_unsigned = was < PQ_WAS_INT8};
    return plain;
}

static fl_type logical_type(const pq_thrift *element, fl_type plain)
{
    PQ_FIELDS(is, element[PQ_ELEMENT_LOGICAL], PQ_LOGICAL_TYPES);
    size_t which = 1;
    while (which < PQ_LOGICAL_TYPES && !is[which].wire)
        which++;
    if (which == PQ_LOGICAL_TYPES)
        return element[PQ_ELEMENT_CONVERTED].wire ? converted_type(element, plain) : plain;
    PQ_FIELDS(about, is[which], 3);
    PQ_FIELDS(units, about[2], 4);
    fl_time_unit unit = units[1].wire   ? FL_MILLISECONDS
                        : units[2].wire ? FL_MICROSECONDS
                                        : FL_NANOSECONDS;
    switch (which) {
    case PQ_IS_STRING:
    case PQ_IS_ENUM:
        return fl_type_string;
    case PQ_IS_JSON:
        return json_text;
    case PQ_IS_DECIMAL:
        return (fl_type){FL_TYPE_DECIMAL, .scale = (int32_t)pq_int(about[1]),
                         .precision = (int32_t)pq_int(about[2])};
    case PQ_IS_DATE:
        return (fl_type){.kind = FL_TYPE_DATE};
    case PQ_IS_TIME:
        return (fl_type){FL_TYPE_TIME, .unit = unit};
    case PQ_IS_TIMESTAMP:
        return (fl_type){FL_TYPE_TIMESTAMP, .unit = unit,
                         .zone = about[1].wire == PQ_TRUE ? "UTC" : NULL};
    case PQ_IS_INTEGER:
        return (fl_type){FL_TYPE_INT, (uint8_t)pq_int(about[1]),
                         .is_unsigned = about[2].wire == PQ_FALSE};
    case PQ_IS_NULL:
        return fl_type_null;
    case PQ_IS_UUID:
        return (fl_type){FL_TYPE_STRING, .dtype = "uuid"};
    case PQ_IS_FLOAT16:
        return (fl_type){FL_TYPE_FLOAT, .bits = 16};
    default:
        return plain;
    }
}

static bool can_store(const pq_node *leaf)
{
    const fl_type *type = leaf->type;
    bool is_integer = leaf->physical == PQ_INT32 || leaf->physical == PQ_INT64,
         is_bytes = leaf->physical >= PQ_BYTE_ARRAY;
    switch (type->kind) {
    case FL_TYPE_NULL:
    case FL_TYPE_BOOL:
        return true;
    case FL_TYPE_INT:
        return is_integer && type->bits >= 8 && type->bits <= 8 * leaf->width;
    case FL_TYPE_FLOAT:
        return type->bits == 8 * leaf->width;
    case FL_TYPE_DECIMAL:
        return (is_integer || is_bytes) && type->scale >= 0 && type->scale <= 3 * FL_DECIMAL_BYTES;
    case FL_TYPE_DATE:
        return leaf->physical == PQ_INT32;
    case FL_TYPE_TIME:
    case FL_TYPE_TIMESTAMP:
        return is_integer || leaf->physical == PQ_INT96;
    default:
        return is_bytes && (!type->dtype || leaf->width == 16);
    }
}

static bool read_leaf(schema_reader *in, const pq_thrift *element, pq_node *node)
{
    static const struct {
        size_t width;
        fl_type type;
    } plain[] = {
        [PQ_BOOLEAN] = {1, {.kind = FL_TYPE_BOOL}},
        [PQ_INT32] = {4, {FL_TYPE_INT, .bits = 32}},
        [PQ_INT64] = {8, {FL_TYPE_INT, .bits = 64}},
        [PQ_INT96] = {12, {FL_TYPE_TIMESTAMP, .traits = FL_FROM_INT96, .unit = FL_NANOSECONDS}},
        [PQ_FLOAT] = {4, {FL_TYPE_FLOAT, .bits = 32}},
        [PQ_DOUBLE] = {8, {FL_TYPE_FLOAT, .bits = 64}},
        [PQ_BYTE_ARRAY] = {0, {.kind = FL_TYPE_BINARY}},
        [PQ_FIXED] = {0, {.kind = FL_TYPE_BINARY}},
    };
    uint64_t physical = (uint64_t)pq_int(element[PQ_ELEMENT_TYPE]),
             width = (uint64_t)pq_int(element[PQ_ELEMENT_WIDTH]);
    if (!element[PQ_ELEMENT_TYPE].wire || physical > PQ_FIXED ||
        (physical == PQ_FIXED && (width == 0 || width > FL_MAX_LENGTH)))
        return fl_fail_damaged(in->err, "a field has no known type");
    node->physical = (pq_physical)physical;
    node->width = physical == PQ_FIXED ? width : plain[physical].width;
    fl_arena *arena = &in->file->arena;
    fl_type *type = fl_type_new(logical_type(element, plain[physical].type), arena);
    node->type = type;
    FL_ARENA_PUSH(arena, in->file->leaves, node);
    if (!can_store(node))
        return fl_fail_damaged(in->err, "a field's two types disagree");
    if (type->kind == FL_TYPE_BINARY && (type->length = node->width))
        type->dtype = fl_arena_format(arena, "fixed_size_binary[%zu]", node->width);
    if (type->kind == FL_TYPE_DECIMAL && type->precision > 38)
        type->dtype = fl_arena_format(arena, "decimal256(%d, %d)", type->precision, type->scale);
    return true;
}

static bool read_field(schema_reader *in, const pq_node *parent, pq_node *node);

static bool read_children(schema_reader *in, size_t count, pq_node *node)
{
    if (count > in->elements.count)
        return fl_fail_damaged(in->err, "the schema ends early");
    if (++in->depth > FL_MAX_SCHEMA_DEPTH)
        return fl_fail(in->err, FL_BAD_INPUT, "fields are nested deeper than the limit of %d",
                       FL_MAX_SCHEMA_DEPTH);
    fl_arena *arena = &in->file->arena;
    pq_node *children = fl_arena_zero(arena, count, sizeof *children);
    fl_field *fields = FL_ARENA_ARRAY(arena, fl_field, count);
    for (size_t i = 0; i < count; i++) {
        if (!read_field(in, node, &children[i]))
            return false;
        fields[i] = (fl_field){children[i].name, children[i].type};
    }
    in->depth--;
    node->children = children;
    node->child_count = count;
    node->type = fl_type_struct(fields, count, arena);
    return fl_check_field_names(node->type, in->err);
}

/* A group marked LIST or MAP holds one repeated field, which has been read as a list. Its item is
 * mostly a wrapper; the format's rules for old files say when it is not. */
static void unwrap(pq_node *node, bool is_map, fl_arena *arena)
{
    const pq_node *list = node->children, *item = list->children;
    const char *dtype = NULL;
    bool is_element = fl_str_is(list->name, "array") ||
                      (fl_str_starts(list->name, node->name) &&
                       fl_str_is(fl_str_from(list->name, node->name.len), "_tuple"));
    if (item->type->kind == FL_TYPE_STRUCT && item->child_count == 1 && !is_element) {
        item = item->children;
    } else if (is_map && item->type->kind == FL_TYPE_STRUCT && item->child_count == 2) {
        pq_node *entry = fl_arena_copy(arena, item, sizeof *item);
        entry->type = fl_type_struct((fl_field[]){{FL_STR("key"), item->children[0].type},
                                                  {FL_STR("value"), item->children[1].type}},
                                     2, arena);
        item = entry;
        dtype = "map";
    }
    node->repetition = list->repetition;
    node->children = item;
    node->type = fl_type_new((fl_type){FL_TYPE_LIST, .item = item->type, .dtype = dtype}, arena);
}

static bool read_field(schema_reader *in, const pq_node *parent, pq_node *node)
{
    fl_arena *arena = &in->file->arena;
    PQ_FIELDS(element, pq_next(&in->elements), PQ_ELEMENT_IDS);
    PQ_FIELDS(is, element[PQ_ELEMENT_LOGICAL], PQ_LOGICAL_TYPES);
    int64_t repetition = pq_int(element[PQ_ELEMENT_REPETITION]),
            was = pq_int(element[PQ_ELEMENT_CONVERTED]);
    size_t count = (size_t)pq_int(element[PQ_ELEMENT_CHILDREN]);
    pq_node *inner = repetition == PQ_REPEATED ? FL_ARENA_NEW(arena, pq_node) : node;
    *inner = (pq_node){pq_text(element[PQ_ELEMENT_NAME]), .first_leaf = in->file->leaves.count,
                       .definition = parent->definition + (repetition != PQ_REQUIRED),
                       .repetition = parent->repetition + (repetition == PQ_REPEATED)};
    if (!(count ? read_children(in, count, inner) : read_leaf(in, element, inner)))
        return false;
    inner->leaf_count = in->file->leaves.count - inner->first_leaf;
    bool is_map =
        is[PQ_IS_MAP].wire || was == PQ_WAS_MAP || (was == PQ_WAS_MAP_ENTRY && inner == node);
    if ((is_map || is[PQ_IS_LIST].wire || was == PQ_WAS_LIST) && count == 1 &&
        inner->children->type->kind == FL_TYPE_LIST &&
        inner->children->definition == inner->definition)
        unwrap(inner, is_map, arena);
    if (inner != node)
        *node = (pq_node){inner->name,
                          fl_type_list(inner->type, arena),
                          inner,
                          1,
                          inner->first_leaf,
                          inner->leaf_count,
                          parent->definition,
                          .repetition = parent->repetition + 1};
    return true;
}

static bool read_footer(pq_file *file, pq_thrift *out, fl_error *err)
{
    enum { USUAL_FOOTER = 64 << 10 };
    uint64_t size;
    if (!fl_input_size(file->input, &size, err))
        return false;
    fl_input_expect(file->input, &(fl_byte_range){size - FL_MIN(size, USUAL_FOOTER), size}, 1);
    if (!fl_read_range(file->input, size - FL_MIN(size, 8), FL_MIN(size, 8), &file->footer, err))
        return false;
    fl_str tail = fl_buf_view(&file->footer);
    if (fl_str_ends(tail, FL_STR("PARE")))
        return fl_fail(err, FL_BAD_INPUT, "encrypted Parquet files are not supported");
    if (size < 12 || !fl_str_ends(tail, FL_STR(PQ_MAGIC)))
        return fl_fail_damaged(err, "it does not end as a Parquet file does");
    uint64_t len = fl_little_endian(tail.ptr, 4);
    return fl_read_range(file->input, size - 8 - len, len, &file->footer, err) &&
           (pq_thrift_open(fl_buf_view(&file->footer), out) ||
            fl_fail_damaged(err, "its footer cannot be read"));
}

static void read_features(pq_file *file, pq_items pairs)
{
    const fl_schema *stored = file->root.type;
    fl_str arrow_schema = FL_STR("");
    while (pairs.count > 0) {
        PQ_FIELDS(pair, pq_next(&pairs), 3);
        if (fl_str_is(pq_text(pair[1]), AR_FEATURES_KEY))
            file->declared = fl_features_parse(pq_text(pair[2]), &file->arena);
        if (fl_str_is(pq_text(pair[1]), PQ_ARROW_SCHEMA_KEY))
            arrow_schema = pq_text(pair[2]);
    }
    pq_arrow_schema_read(arrow_schema, &stored, &file->declared, &file->arena);
    file->schema = fl_file_features(stored, file->declared, &file->arena);
}

bool pq_file_open(pq_file *file, fl_input *input, fl_error *err)
{
    *file = (pq_file){.input = input, .shared.lock = PTHREAD_MUTEX_INITIALIZER};
    pq_thrift whole;
    if (!read_footer(file, &whole, err))
        return false;
    PQ_FIELDS(footer, whole, PQ_FILE_IDS);
    if (footer[PQ_FILE_ENCRYPTION].wire)
        return fl_fail(err, FL_BAD_INPUT, "encrypted Parquet files are not supported");
    schema_reader in = {file, pq_list(footer[PQ_FILE_SCHEMA]), 0, err};
    if (in.elements.count == 0 || !footer[PQ_FILE_GROUPS].wire)
        return fl_fail_damaged(err, "its footer has no schema or no rows");
    if (in.elements.count > FL_MAX_COLUMNS)
        return fl_fail(err, FL_BAD_INPUT, "it has more fields than the limit of %s",
                       fl_grouped(FL_MAX_COLUMNS).text);
    PQ_FIELDS(root, pq_next(&in.elements), PQ_ELEMENT_IDS);
    if (!read_children(&in, (size_t)pq_int(root[PQ_ELEMENT_CHILDREN]), &file->root))
        return false;
    read_features(file, pq_list(footer[PQ_FILE_METADATA]));
    uint64_t total = 0;
    for (pq_items groups = pq_list(footer[PQ_FILE_GROUPS]); groups.count > 0;) {
        PQ_FIELDS(group, pq_next(&groups), PQ_GROUP_IDS);
        uint64_t rows = (uint64_t)pq_int(group[PQ_GROUP_ROWS]);
        if (rows > UINT32_MAX || pq_list(group[PQ_GROUP_COLUMNS]).count != file->leaves.count)
            return fl_fail_damaged(err, "a row group does not fit the schema");
        if (rows > 0)
            FL_ARENA_PUSH(
                &file->arena, file->groups,
                (pq_group){rows, (uint64_t)pq_int(group[PQ_GROUP_SIZE]), group[PQ_GROUP_COLUMNS]});
        total += rows;
    }
    /* Some writers leave the file's own count at 0. */
    uint64_t stated = (uint64_t)pq_int(footer[PQ_FILE_ROWS]);
    return stated == 0 || stated == total || fl_fail_damaged(err, "its counts of rows disagree");
}

void pq_file_free(pq_file *file)
{
    fl_buf_free(&file->footer);
    fl_arena_free(&file->arena);
}
