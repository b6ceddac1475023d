/* The files of a plain Jinja template or an evaluation task, as an editor needs them. */
#ifndef FL_INSPECT_PREVIEWS_TEMPLATE_TEXTS_H
#define FL_INSPECT_PREVIEWS_TEMPLATE_TEXTS_H

#include "io/sha256.h"
#include "stage/model/template_files.h"

typedef struct {
    const char *name;  /* by which it is included; NULL for the first file */
    const char *path;  /* NULL for a text in place */
    const char *text;  /* the recipe's, or else the disk's */
    fl_digest on_disk; /* "" if no text lies at the path */
    bool is_unsaved;
} fl_template_text;

typedef FL_VEC(fl_template_text) fl_template_texts;

/* The first file and those that it includes, as far as they can be read. They live in `arena`. */
fl_template_texts fl_read_template_texts(const fl_recipe *recipe, fl_arena *arena);
/* NULL if it has none of that name. */
const fl_template_text *fl_template_text_named(const fl_template_texts *texts, const char *name);

/* The text that the recipe itself holds for the file of that name, or NULL. */
const char *fl_held_template_text(const fl_recipe *recipe, const char *name, fl_arena *arena);
FL_MUST_USE bool fl_hold_template_text(fl_recipe **recipe, const char *name, const char *text,
                                       fl_error *err);

/* The option that takes this file: a task, promptsource's templates or plain Jinja. */
FL_RETURNS_NONNULL const fl_option *fl_option_for_template_file(const char *path);

#endif
