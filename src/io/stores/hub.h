/* Models' files by name, in the cache that Python's huggingface_hub keeps. */
#ifndef FL_IO_STORES_HUB_H
#define FL_IO_STORES_HUB_H

#include "base/job.h"
#include "io/file.h"

/* Whether `place` can be a model's name: "gpt2", "owner/model", "owner/model@revision". */
bool fl_is_model_name(const char *place);

/* Finds `file` of a model, which is a folder or a name; what the cache lacks is downloaded.
 * `*path`, which the caller frees, is NULL if the model has no such file. */
FL_MUST_USE bool fl_model_file(const char *model, const char *file, fl_job *job, char **path,
                               fl_error *err);
/* The names of the files in a subfolder of a model; none if it has no such folder. */
FL_MUST_USE bool fl_model_folder(const char *model, const char *folder, fl_job *job,
                                 fl_arena *arena, fl_names *out, fl_error *err);

typedef FL_VEC(char *) fl_model_names;

/* Appends the cached models that have a tokenizer, sorted. The caller frees each name. */
void fl_cached_models(fl_model_names *names);

#endif
