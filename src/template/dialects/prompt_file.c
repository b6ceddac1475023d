#include "template/dialects/prompt_file.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/suggest.h"
#include "base/utf8.h"
#include "io/file.h"
#include "io/yaml_file.h"

#define BOOLS "original_task choices_in_prompt"
#define LISTS "metrics languages"

struct fl_prompt_file {
    yaml_document_t document;
    fl_buf joined;
};

static yaml_node_t *node(fl_prompt_file *file, int id)
{
    return yaml_document_get_node(&file->document, id);
}

static int id_of(fl_prompt_file *file, const yaml_node_t *found)
{
    return found ? (int)(found - file->document.nodes.start) + 1 : 0;
}

static int child(fl_prompt_file *file, int map, const char *key)
{
    return id_of(file, fl_yaml_get(&file->document, node(file, map), key));
}

static yaml_node_t *templates_of(fl_prompt_file *file)
{
    return node(file, child(file, 1, "templates"));
}

static int template_at(fl_prompt_file *file, size_t index)
{
    return templates_of(file)->data.mapping.pairs.start[index].value;
}

size_t fl_prompt_file_count(fl_prompt_file *file)
{
    return (size_t)(templates_of(file)->data.mapping.pairs.top -
                    templates_of(file)->data.mapping.pairs.start);
}

fl_prompt_file *fl_prompt_file_parse(fl_str text, const char *name, fl_error *err)
{
    fl_prompt_file *file = FL_NEW(fl_prompt_file);
    if (!fl_yaml_load(text, name, &file->document, err)) {
        free(file);
        return NULL;
    }
    bool ok = templates_of(file) && templates_of(file)->type == YAML_MAPPING_NODE;
    for (size_t i = 0; ok && i < fl_prompt_file_count(file); i++)
        ok = fl_prompt_file_get(file, i, "name") && child(file, template_at(file, i), "jinja");
    if (ok)
        return file;
    fl_error_set(err, FL_BAD_INPUT,
                 "%s: this is not a promptsource file, whose `templates` each have a `name` and a "
                 "`jinja`; for plain Jinja use --jinja",
                 name);
    fl_prompt_file_free(file);
    return NULL;
}

fl_prompt_file *fl_prompt_file_load(const char *path, fl_error *err)
{
    fl_buf text = {0};
    fl_prompt_file *file = fl_file_read_text(path, &text, err)
                               ? fl_prompt_file_parse(fl_buf_view(&text), path, err)
                               : NULL;
    fl_buf_free(&text);
    return file;
}

void fl_prompt_file_free(fl_prompt_file *file)
{
    if (!file)
        return;
    yaml_document_delete(&file->document);
    fl_buf_free(&file->joined);
    free(file);
}

static const char *text_of(const yaml_node_t *scalar)
{
    return fl_yaml_is_null(scalar) ? NULL : fl_yaml_text(scalar).ptr;
}

const char *fl_prompt_file_about(fl_prompt_file *file, const char *key)
{
    return text_of(node(file, child(file, 1, key)));
}

static bool is_among(const char *keys, const char *key)
{
    return fl_str_word_index(keys, fl_cstr(key)) != FL_NONE;
}

const char *fl_prompt_file_get(fl_prompt_file *file, size_t index, const char *key)
{
    int owner = template_at(file, index);
    const yaml_node_t *value = node(
        file,
        child(file, is_among(BOOLS " " LISTS, key) ? child(file, owner, "metadata") : owner, key));
    if (!value || value->type != YAML_SEQUENCE_NODE)
        return text_of(value);
    file->joined.len = 0;
    for (const yaml_node_item_t *item = value->data.sequence.items.start;
         item < value->data.sequence.items.top; item++)
        fl_buf_printf(&file->joined, "%s%s", file->joined.len ? ", " : "",
                      fl_yaml_text(node(file, *item)).ptr);
    return fl_buf_cstr(&file->joined);
}

bool fl_prompt_file_find(fl_prompt_file *file, const char *name, size_t *index, fl_error *err)
{
    fl_suggestion suggestion = {.typed = fl_cstr(name)};
    for (*index = fl_prompt_file_count(file); (*index)-- > 0;)
        if (fl_str_is(suggestion.typed, fl_prompt_file_get(file, *index, "name")))
            return true;
    for (size_t i = 0; i < fl_prompt_file_count(file); i++)
        fl_suggest_offer(&suggestion, fl_cstr(fl_prompt_file_get(file, i, "name")));
    return fl_fail_unknown(&suggestion, FL_BAD_INPUT, "template", err);
}

static int add_plain(fl_prompt_file *file, const char *word)
{
    return yaml_document_add_scalar(&file->document, NULL, (const yaml_char_t *)word, -1,
                                    YAML_PLAIN_SCALAR_STYLE);
}

/* Quoted, so that "yes" and "1" stay text. libyaml takes only UTF-8, which a file's name
 * need not be. */
static int add_text(fl_prompt_file *file, fl_str text)
{
    fl_buf valid = {0};
    for (size_t at = 0; at < text.len;)
        fl_buf_code_point(&valid, fl_utf8_next(text, &at));
    const char *bytes = fl_buf_cstr(&valid);
    int made = yaml_document_add_scalar(
        &file->document, NULL, (const yaml_char_t *)bytes, (int)valid.len,
        strchr(bytes, '\n') ? YAML_LITERAL_SCALAR_STYLE : YAML_SINGLE_QUOTED_SCALAR_STYLE);
    fl_buf_free(&valid);
    return made;
}

static void put(fl_prompt_file *file, int map, const char *key, int value)
{
    yaml_node_pair_t *pair = fl_yaml_pair(&file->document, node(file, map), key);
    if (pair)
        pair->value = value;
    else
        yaml_document_append_mapping_pair(&file->document, map, add_plain(file, key), value);
}

/* A mapping of its own with the same pairs, since an alias may share the original. */
static int copy_mapping(fl_prompt_file *file, int original, const char *tag)
{
    int copy = yaml_document_add_mapping(&file->document, (const yaml_char_t *)tag,
                                         YAML_BLOCK_MAPPING_STYLE);
    const yaml_node_t *from = node(file, original);
    for (const yaml_node_pair_t *pair =
             from && from->type == YAML_MAPPING_NODE ? from->data.mapping.pairs.start : NULL;
         pair && pair < from->data.mapping.pairs.top; pair++)
        yaml_document_append_mapping_pair(&file->document, copy, pair->key, pair->value);
    return copy;
}

void fl_prompt_file_set(fl_prompt_file *file, size_t index, const char *key, const char *value)
{
    int owner = template_at(file, index), made;
    const char *old = fl_prompt_file_get(file, index, key);
    if (old && value && strcmp(old, value) == 0)
        return;
    if (!value || is_among(BOOLS, key)) {
        made = add_plain(file, value ? value : "null");
    } else if (is_among(LISTS, key)) {
        made = yaml_document_add_sequence(&file->document, NULL, YAML_BLOCK_SEQUENCE_STYLE);
        for (fl_str rest = fl_cstr(value), item; fl_str_next(&rest, ',', &item);)
            if (fl_str_trim(item).len > 0)
                yaml_document_append_sequence_item(&file->document, made,
                                                   add_text(file, fl_str_trim(item)));
    } else {
        made = add_text(file, fl_cstr(value));
    }
    if (is_among(BOOLS " " LISTS, key)) {
        int metadata = copy_mapping(file, child(file, owner, "metadata"), "!TemplateMetadata");
        put(file, owner, "metadata", metadata);
        owner = metadata;
    }
    put(file, owner, key, made);
}

fl_prompt_file *fl_prompt_file_new(const char *dataset)
{
    fl_prompt_file *file = FL_NEW(fl_prompt_file);
    yaml_document_initialize(&file->document, NULL, NULL, NULL, 1, 1);
    int root = copy_mapping(file, 0, NULL);
    put(file, root, "dataset", add_text(file, fl_cstr(dataset)));
    put(file, root, "templates", copy_mapping(file, 0, NULL));
    return file;
}

void fl_prompt_file_add(fl_prompt_file *file, const char *name, size_t original)
{
    static const char *const nulls[] = {"answer_choices", "choices_in_prompt", "languages",
                                        "metrics", "original_task"};
    size_t index = fl_prompt_file_count(file);
    uint16_t r[8] = {0};
    char id[40];
    if (getentropy(r, sizeof r) != 0)
        r[0] = (uint16_t)index;
    snprintf(id, sizeof id, "%04x%04x-%04x-4%03x-%04x-%04x%04x%04x", r[0], r[1], r[2], r[3] & 0xFFF,
             (r[4] & 0x3FFF) | 0x8000, r[5], r[6], r[7]);
    int made =
        copy_mapping(file, original == FL_NONE ? 0 : template_at(file, original), "!Template");
    put(file, child(file, 1, "templates"), id, made);
    for (size_t i = 0; original == FL_NONE && i < FL_COUNT(nulls); i++)
        fl_prompt_file_set(file, index, nulls[i], NULL);
    if (original == FL_NONE) {
        fl_prompt_file_set(file, index, "jinja", "");
        fl_prompt_file_set(file, index, "reference", "");
    }
    fl_prompt_file_set(file, index, "id", id);
    fl_prompt_file_set(file, index, "name", name);
}

void fl_prompt_file_remove(fl_prompt_file *file, size_t index)
{
    yaml_node_pair_t *pair = templates_of(file)->data.mapping.pairs.start + index;
    memmove(pair, pair + 1, (fl_prompt_file_count(file) - index - 1) * sizeof *pair);
    templates_of(file)->data.mapping.pairs.top--;
}

static int keep_output(void *out, unsigned char *bytes, size_t size)
{
    fl_buf_add(out, bytes, size);
    return 1;
}

/* Dumping destroys a document, so it gets a copy of all that the root reaches. Scalars are
 * copied at each use, which keeps anchors off keys. */
static int copy_node(fl_prompt_file *file, int id, yaml_document_t *to, int *copies)
{
    const yaml_node_t *from = node(file, id);
    if (from->type == YAML_SCALAR_NODE)
        return yaml_document_add_scalar(
            to, from->tag,
            from->data.scalar.length || from->data.scalar.style != YAML_PLAIN_SCALAR_STYLE
                ? from->data.scalar.value
                : (const yaml_char_t *)"null",
            from->data.scalar.length ? (int)from->data.scalar.length : -1, from->data.scalar.style);
    if (copies[id])
        return copies[id];
    if (from->type == YAML_SEQUENCE_NODE) {
        copies[id] = yaml_document_add_sequence(to, from->tag, from->data.sequence.style);
        for (const yaml_node_item_t *item = from->data.sequence.items.start;
             item < from->data.sequence.items.top; item++)
            yaml_document_append_sequence_item(to, copies[id], copy_node(file, *item, to, copies));
        return copies[id];
    }
    copies[id] = yaml_document_add_mapping(to, from->tag, YAML_BLOCK_MAPPING_STYLE);
    for (const yaml_node_pair_t *pair = from->data.mapping.pairs.start;
         pair < from->data.mapping.pairs.top; pair++) {
        int key = copy_node(file, pair->key, to, copies);
        yaml_document_append_mapping_pair(to, copies[id], key,
                                          copy_node(file, pair->value, to, copies));
    }
    return copies[id];
}

void fl_prompt_file_write(fl_prompt_file *file, fl_buf *out)
{
    yaml_document_t copy;
    yaml_emitter_t emitter;
    int *copies = fl_calloc((size_t)id_of(file, file->document.nodes.top), sizeof *copies);
    yaml_document_initialize(&copy, NULL, NULL, NULL, 1, 1);
    copy_node(file, 1, &copy, copies);
    free(copies);
    yaml_emitter_initialize(&emitter);
    yaml_emitter_set_output(&emitter, keep_output, out);
    yaml_emitter_set_unicode(&emitter, 1);
    if (!yaml_emitter_dump(&emitter, &copy) || !yaml_emitter_close(&emitter) ||
        !yaml_emitter_flush(&emitter))
        fl_out_of_memory();
    yaml_emitter_delete(&emitter);
}

size_t fl_prompt_file_index(fl_prompt_file *file, const char *name)
{
    size_t index;
    fl_error ignored;
    return name && fl_prompt_file_find(file, name, &index, &ignored) ? index : FL_NONE;
}

char *fl_prompt_file_unused_name(fl_prompt_file *file, const char *stem)
{
    char *name = fl_strdup(stem);
    for (size_t number = 2; fl_prompt_file_index(file, name) != FL_NONE; number++) {
        free(name);
        name = fl_format("%s %zu", stem, number);
    }
    return name;
}

size_t fl_prompt_file_merge(fl_prompt_file *file, fl_prompt_file *from, size_t index)
{
    static const char *const keys[] = {"jinja",         "answer_choices",    "reference",
                                       "original_task", "choices_in_prompt", "metrics",
                                       "languages"};
    size_t followed = FL_NONE;
    for (size_t i = 0; i < fl_prompt_file_count(from); i++) {
        size_t place = fl_prompt_file_index(file, fl_prompt_file_get(from, i, "name"));
        bool is_there = place != FL_NONE;
        for (size_t key = 0; is_there && key < FL_COUNT(keys); key++)
            is_there = fl_str_is(fl_cstr(fl_prompt_file_get(from, i, keys[key])),
                                 fl_prompt_file_get(file, place, keys[key]));
        if (!is_there) {
            char *name = fl_prompt_file_unused_name(file, fl_prompt_file_get(from, i, "name"));
            place = fl_prompt_file_count(file);
            fl_prompt_file_add(file, name, FL_NONE);
            for (size_t key = 0; key < FL_COUNT(keys); key++)
                fl_prompt_file_set(file, place, keys[key], fl_prompt_file_get(from, i, keys[key]));
            free(name);
        }
        followed = i == index ? place : followed;
    }
    return followed;
}
