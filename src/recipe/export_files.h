/* The files that an export's folder holds beside its rows, which later runs read. */
#ifndef FL_RECIPE_EXPORT_FILES_H
#define FL_RECIPE_EXPORT_FILES_H

#include "dataset/folder/export_names.h"
#include "recipe/recipe_file.h"

#define FL_MANIFEST_VERSION FL_RECIPE_VERSION

/* Fails only if the folder has a manifest from a later release. */
FL_MUST_USE bool fl_manifest_check_version(const char *folder, fl_error *err);

#endif
