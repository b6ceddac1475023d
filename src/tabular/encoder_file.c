#include "tabular/encoder_file.h"

#include "io/document.h"
#include "value/json.h"

void fl_encoder_write(const fl_table_encoder *encoder, fl_buf *out)
{
    fl_buf_printf(out, "{\"version\":%d,\"width\":%zu,\"columns\":[", FL_ENCODER_VERSION,
                  encoder->width);
    for (size_t i = 0; i < encoder->columns.count; i++) {
        const fl_encoded_column *column = &encoder->columns.items[i];
        bool is_discrete = column->role == FL_DISCRETE;
        fl_member members[] = {
            {FL_STR("name"), fl_text(column->name), NULL},
            {FL_STR("role"), fl_text(fl_cstr(is_discrete ? "discrete" : "continuous")), NULL},
            {FL_STR("place"), fl_uint(column->place), NULL},
            {FL_STR("target"), fl_bool(column->is_target), NULL},
            {FL_STR("start"), column->is_target ? fl_null() : fl_uint(column->start), NULL},
            {FL_STR("width"), fl_uint(column->width), NULL},
            {fl_cstr(is_discrete ? "numeric" : "integer"),
             fl_bool(is_discrete ? column->is_numeric : column->is_integer), NULL},
            {fl_cstr(is_discrete ? "categories" : "min"),
             is_discrete ? fl_list(column->categories, column->width) : fl_double(column->least),
             NULL},
            {FL_STR("max"), fl_double(column->most), NULL},
        };
        fl_value entry = fl_map(members, FL_COUNT(members) - is_discrete);
        fl_buf_text(out, i ? ",\n" : "\n");
        fl_json_write(&entry, out);
    }
    fl_buf_text(out, "\n]}\n");
}

static const fl_value *member_of(const fl_value *map, const char *key, fl_kind kind)
{
    const fl_value *value = fl_map_get(map, fl_cstr(key));
    return value && (value->kind == kind || (kind == FL_DOUBLE && fl_is_number(value))) ? value
                                                                                        : NULL;
}

static bool is_set(const fl_value *map, const char *key)
{
    const fl_value *flag = member_of(map, key, FL_BOOL);
    return flag && flag->boolean;
}

bool fl_encoder_parse(fl_str json, fl_table_encoder *out, fl_error *err)
{
    fl_value root;
    if (!fl_json_parse(fl_arena_str(&out->arena, json), &out->arena, &root, NULL, err))
        return false;
    const fl_value *version = member_of(&root, "version", FL_INT),
                   *columns = member_of(&root, "columns", FL_LIST);
    if (version &&
        !fl_check_version("the encoder", (double)version->integer, FL_ENCODER_VERSION, err))
        return false;
    fl_intern names = {0};
    bool ok = version && columns;
    for (size_t i = 0; ok && i < columns->len; i++) {
        const fl_value *entry = &columns->items[i], *name = member_of(entry, "name", FL_TEXT),
                       *place = member_of(entry, "place", FL_INT),
                       *categories = member_of(entry, "categories", FL_LIST),
                       *least = member_of(entry, "min", FL_DOUBLE),
                       *most = member_of(entry, "max", FL_DOUBLE);
        if (!(ok = name && place && (categories || (least && most)) &&
                   fl_intern_add(&names, fl_value_str(name)) == i))
            break;
        FL_ARENA_PUSH(
            &out->arena, out->columns,
            (fl_encoded_column){fl_value_str(name), categories ? FL_DISCRETE : FL_CONTINUOUS,
                                place->natural, .is_target = is_set(entry, "target"),
                                is_set(entry, "numeric"), is_set(entry, "integer"),
                                least ? fl_value_real(least) : 0, most ? fl_value_real(most) : 0,
                                categories ? categories->items : NULL,
                                .width = categories ? categories->len : 1});
    }
    fl_intern_free(&names);
    fl_encoder_finish(out);
    return ok || fl_fail(err, FL_BAD_INPUT, "this is not an encoder that --save-encoder wrote");
}

static bool list_discrete(const cJSON *info, const char *key, const fl_schema *stored,
                          fl_table_encoder *encoder, fl_error *err)
{
    size_t count = stored->field_count;
    const cJSON *list = fl_document_get(info, key), *index;
    if (!cJSON_IsArray(list))
        return fl_fail(err, FL_BAD_INPUT, "it needs `%s`, a list of column numbers", key);
    cJSON_ArrayForEach(index, list)
    {
        if (!cJSON_IsNumber(index) || index->valueint < 0 || (size_t)index->valueint >= count)
            return fl_fail(err, FL_BAD_INPUT, "`%s` holds %g, but the table's columns are 0 to %zu",
                           key, index->valuedouble, count - 1);
        size_t at = 0;
        while (at < encoder->columns.count &&
               !fl_str_eq(encoder->columns.items[at].name, stored->fields[index->valueint].name))
            at++;
        if (at == encoder->columns.count)
            continue;
        fl_encoded_column column = encoder->columns.items[at];
        if (column.role == FL_UNDECIDED)
            return fl_fail(err, FL_BAD_INPUT, "`%s` lists column %d again", key, index->valueint);
        encoder->columns.items[at].role = FL_UNDECIDED;
        column.role = FL_DISCRETE;
        FL_ARENA_PUSH(&encoder->arena, encoder->columns, column);
    }
    return true;
}

bool fl_encoder_apply_info(const char *path, const fl_schema *stored, fl_table_encoder *encoder,
                           fl_error *err)
{
    cJSON *info = fl_document_load(path, err);
    if (!info)
        return false;
    size_t count = encoder->columns.count, kept = 0;
    for (size_t i = 0; i < count; i++)
        encoder->columns.items[i].role = FL_CONTINUOUS;
    const char *task = fl_document_text(info, "task_type");
    bool ok = (task || fl_fail(err, FL_BAD_INPUT,
                               "it needs `task_type`, such as \"binclass\" or \"regression\"")) &&
              list_discrete(info, "cat_col_idx", stored, encoder, err) &&
              (strcmp(task, "regression") == 0 ||
               list_discrete(info, "target_col_idx", stored, encoder, err));
    for (size_t i = 0; i < encoder->columns.count; i++)
        if (encoder->columns.items[i].role != FL_UNDECIDED)
            encoder->columns.items[kept++] = encoder->columns.items[i];
    encoder->columns.count = kept;
    cJSON_Delete(info);
    return ok || fl_context(err, "%s", path);
}
