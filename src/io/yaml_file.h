/* YAML through libyaml. */
#ifndef FL_IO_YAML_FILE_H
#define FL_IO_YAML_FILE_H

#include <yaml.h>

#include "base/error.h"
#include "base/str.h"

/* Loads the first document; an empty text gives one without a root. `name` and the line go into
 * the message. Free it with yaml_document_delete. */
FL_MUST_USE bool fl_yaml_load(fl_str text, const char *name, yaml_document_t *out, fl_error *err);

/* Empty unless the node is a scalar. */
static inline fl_str fl_yaml_text(const yaml_node_t *node)
{
    if (!node || node->type != YAML_SCALAR_NODE)
        return FL_STR("");
    return (fl_str){(const char *)node->data.scalar.value, node->data.scalar.length};
}

bool fl_yaml_is_null(const yaml_node_t *node);
/* The pair with this key, or NULL. `map` may be NULL or no mapping. */
yaml_node_pair_t *fl_yaml_pair(yaml_document_t *document, const yaml_node_t *map, const char *key);
yaml_node_t *fl_yaml_get(yaml_document_t *document, const yaml_node_t *map, const char *key);

#endif
