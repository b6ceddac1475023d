/* The files of the Jinja template or the evaluation task that is being edited. Their edited texts
 * live in the recipe, where undo and drafts reach them. */
#ifndef UI_STATE_SCREENS_TEMPLATE_FILES_H
#define UI_STATE_SCREENS_TEMPLATE_FILES_H

#include "base/tables/intern.h"
#include "ui/state/queries/template_files.h"

/* Zero has none. */
typedef struct {
    ui_query texts, task_rows;
    char *open;           /* the name of the included file in the editor; NULL for the first */
    char *subset, *split; /* that the task chose and the user did not; or NULL */
    fl_intern paths;      /* of the files that have been seen, ... */
    FL_VEC(fl_digest) originals; /* ... and what the disk had before each was edited */
} ui_template_files;

/* NULL unless the recipe's template includes files, and they have been read. */
static inline const fl_template_texts *ui_template_texts(const ui_template_files *files)
{
    const ui_template_texts_result *result =
        files->texts.is_wanted ? ui_latest(&files->texts) : NULL;
    return result ? &result->texts : NULL;
}

/* The file in the editor, or NULL. */
static inline const fl_template_text *ui_open_file(const ui_template_files *files)
{
    const fl_template_texts *texts = ui_template_texts(files);
    return texts ? fl_template_text_named(texts, files->open) : NULL;
}

#endif
