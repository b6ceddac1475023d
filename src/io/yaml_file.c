#include "io/yaml_file.h"

#include "base/number.h"
#include "base/tables/intern.h"
#include "io/document.h"

enum { MOST_DEPTH = 100, MOST_NODES = 4000000 };

/* libyaml's loader is quadratic in the depth, so that is checked first. */
static bool is_shallow(fl_str text)
{
    yaml_parser_t parser;
    yaml_event_t event;
    yaml_parser_initialize(&parser);
    yaml_parser_set_input_string(&parser, (const unsigned char *)text.ptr, text.len);
    int depth = 0;
    for (bool more = true; more && depth <= MOST_DEPTH && yaml_parser_parse(&parser, &event);
         yaml_event_delete(&event)) {
        depth += event.type == YAML_MAPPING_START_EVENT || event.type == YAML_SEQUENCE_START_EVENT;
        depth -= event.type == YAML_MAPPING_END_EVENT || event.type == YAML_SEQUENCE_END_EVENT;
        more = event.type != YAML_STREAM_END_EVENT;
    }
    yaml_parser_delete(&parser);
    return depth <= MOST_DEPTH;
}

bool fl_yaml_load(fl_str text, const char *name, yaml_document_t *out, fl_error *err)
{
    if (!is_shallow(text))
        return fl_fail(err, FL_BAD_INPUT, "%s: nested deeper than the limit of %d levels", name,
                       MOST_DEPTH);
    yaml_parser_t parser;
    yaml_parser_initialize(&parser);
    yaml_parser_set_input_string(&parser, (const unsigned char *)text.ptr, text.len);
    bool ok =
        yaml_parser_load(&parser, out) ||
        fl_fail(err, FL_BAD_INPUT, "%s: line %zu: not valid YAML: %s", name,
                parser.problem_mark.line + 1, parser.problem ? parser.problem : "out of memory");
    yaml_parser_delete(&parser);
    return ok;
}

static bool is_plain(const yaml_node_t *node, const char *words)
{
    return node->type == YAML_SCALAR_NODE && node->data.scalar.style == YAML_PLAIN_SCALAR_STYLE &&
           fl_str_word_index(words, fl_yaml_text(node)) != FL_NONE;
}

bool fl_yaml_is_null(const yaml_node_t *node)
{
    return !node || is_plain(node, "null ~") ||
           (node->type == YAML_SCALAR_NODE && node->data.scalar.style == YAML_PLAIN_SCALAR_STYLE &&
            node->data.scalar.length == 0);
}

yaml_node_pair_t *fl_yaml_pair(yaml_document_t *document, const yaml_node_t *map, const char *key)
{
    if (!map || map->type != YAML_MAPPING_NODE)
        return NULL;
    for (yaml_node_pair_t *pair = map->data.mapping.pairs.top;
         pair-- > map->data.mapping.pairs.start;)
        if (fl_str_is(fl_yaml_text(yaml_document_get_node(document, pair->key)), key))
            return pair;
    return NULL;
}

yaml_node_t *fl_yaml_get(yaml_document_t *document, const yaml_node_t *map, const char *key)
{
    const yaml_node_pair_t *pair = fl_yaml_pair(document, map, key);
    return pair ? yaml_document_get_node(document, pair->value) : NULL;
}

/* Moves into `object` the members that it lacks, from the map or maps that its `<<` gave. */
static void merge_into(cJSON *object, cJSON *merged)
{
    fl_intern keys = {0};
    for (const cJSON *own = object->child; own; own = own->next)
        fl_intern_add(&keys, fl_cstr(own->string));
    for (cJSON *map = cJSON_IsArray(merged) ? merged->child : merged; map; map = map->next) {
        while (cJSON_IsObject(map) && map->child) {
            cJSON *member = cJSON_DetachItemViaPointer(map, map->child);
            if (fl_intern_is_new(&keys, fl_cstr(member->string)))
                cJSON_AddItemToArray(object, member); /* which keeps its key */
            else
                cJSON_Delete(member);
        }
    }
    fl_intern_free(&keys);
    cJSON_Delete(merged);
}

/* Aliases can multiply a small file, or make a cycle: `*budget` ends below 0 then. */
static cJSON *convert(yaml_document_t *document, const yaml_node_t *node, int depth, long *budget)
{
    *budget -= depth > MOST_DEPTH ? MOST_NODES : 1 + (long)(fl_yaml_text(node).len / 64);
    if (*budget < 0 || fl_yaml_is_null(node))
        return cJSON_CreateNull();
    if (node->type == YAML_SCALAR_NODE)
        return is_plain(node, "true false") ? cJSON_CreateBool(is_plain(node, "true"))
                                            : cJSON_CreateString(fl_yaml_text(node).ptr);
    if (node->type == YAML_SEQUENCE_NODE) {
        cJSON *array = cJSON_CreateArray();
        for (const yaml_node_item_t *item = node->data.sequence.items.start;
             *budget >= 0 && item < node->data.sequence.items.top; item++)
            cJSON_AddItemToArray(array, convert(document, yaml_document_get_node(document, *item),
                                                depth + 1, budget));
        return array;
    }
    cJSON *object = cJSON_CreateObject(), *merged = NULL;
    for (const yaml_node_pair_t *pair = node->data.mapping.pairs.start;
         *budget >= 0 && pair < node->data.mapping.pairs.top; pair++) {
        const yaml_node_t *key = yaml_document_get_node(document, pair->key);
        cJSON *value =
            convert(document, yaml_document_get_node(document, pair->value), depth + 1, budget);
        if (!merged && is_plain(key, "<<"))
            merged = value;
        else
            cJSON_AddItemToObject(object, fl_yaml_text(key).ptr, value);
    }
    if (merged)
        merge_into(object, merged);
    return object;
}

cJSON *fl_document_parse_yaml(fl_str text, const char *name, fl_error *err)
{
    yaml_document_t document;
    if (!fl_yaml_load(text, name, &document, err))
        return NULL;
    long budget = MOST_NODES;
    cJSON *root = convert(&document, yaml_document_get_root_node(&document), 0, &budget);
    yaml_document_delete(&document);
    if (budget >= 0)
        return root;
    cJSON_Delete(root);
    fl_error_set(err, FL_BAD_INPUT, "%s: its aliases expand past the limit of %s values", name,
                 fl_grouped(MOST_NODES).text);
    return NULL;
}
