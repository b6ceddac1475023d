/* The files that an export's folder holds beside its rows, which later runs read. */
#ifndef FL_RECIPE_EXPORT_FILES_H
#define FL_RECIPE_EXPORT_FILES_H

#include "recipe/recipe_file.h"

#define FL_RECIPE_FILE "recipe" FL_RECIPE_EXTENSION
/* Written with --key, and read by --keep. */
#define FL_ASSIGNMENTS_FILE "assignments.jsonl"
#define FL_MANIFEST_FILE "manifest.json"
#define FL_MANIFEST_VERSION FL_RECIPE_VERSION

/* Fails only if the folder has a manifest from a later release. */
FL_MUST_USE bool fl_manifest_check_version(const char *folder, fl_error *err);

#endif
