/* A promptsource templates.yaml. It is kept as YAML's own tree, so saving keeps all that was not
 * edited. Texts that it returns last until the next edit. */
#ifndef FL_TEMPLATE_DIALECTS_PROMPT_FILE_H
#define FL_TEMPLATE_DIALECTS_PROMPT_FILE_H

#include "base/buf.h"
#include "base/error.h"

typedef struct fl_prompt_file fl_prompt_file;

/* `name` is for messages. */
fl_prompt_file *fl_prompt_file_parse(fl_str text, const char *name, fl_error *err);
fl_prompt_file *fl_prompt_file_load(const char *path, fl_error *err);
FL_RETURNS_NONNULL fl_prompt_file *fl_prompt_file_new(const char *dataset);
/* Accepts NULL. */
void fl_prompt_file_free(fl_prompt_file *file);
void fl_prompt_file_write(fl_prompt_file *file, fl_buf *out);

/* "dataset" or "subset"; NULL if it has none. */
const char *fl_prompt_file_about(fl_prompt_file *file, const char *key);
size_t fl_prompt_file_count(fl_prompt_file *file);
/* FL_NONE if no template has that name, which may be NULL. */
size_t fl_prompt_file_index(fl_prompt_file *file, const char *name);
/* An unknown name fails with the nearest. */
FL_MUST_USE bool fl_prompt_file_find(fl_prompt_file *file, const char *name, size_t *index,
                                     fl_error *err);

/* A template's name, jinja, answer_choices or reference; or of its metadata, original_task and
 * choices_in_prompt ("true" or "false") or metrics and languages ("a, b"). NULL is null. */
const char *fl_prompt_file_get(fl_prompt_file *file, size_t index, const char *key);
void fl_prompt_file_set(fl_prompt_file *file, size_t index, const char *key, const char *value);

/* Adds a template last: a copy of `original`, or for FL_NONE an empty one. */
void fl_prompt_file_add(fl_prompt_file *file, const char *name, size_t original);
void fl_prompt_file_remove(fl_prompt_file *file, size_t index);
/* `stem`, or that with a number, whichever no template has. The caller frees it. */
FL_RETURNS_NONNULL char *fl_prompt_file_unused_name(fl_prompt_file *file, const char *stem);
/* Adds the templates of `from` that `file` lacks. One whose name is taken by a different template
 * gets another. Returns where template `index` of `from` now is, or FL_NONE. */
size_t fl_prompt_file_merge(fl_prompt_file *file, fl_prompt_file *from, size_t index);

#endif
