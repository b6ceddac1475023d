/* The files that an export's folder holds beside its rows. They are named here because the reader
 * of folders must know them too. */
#ifndef FL_DATASET_FOLDER_EXPORT_NAMES_H
#define FL_DATASET_FOLDER_EXPORT_NAMES_H

#define FL_RECIPE_FILE "recipe.fieldlens"
#define FL_MANIFEST_FILE "manifest.json"
/* Written with --key, and read by --keep. */
#define FL_ASSIGNMENTS_FILE "assignments.jsonl"
/* Only in a folder that `plan` made. */
#define FL_PLAN_FILE "plan.json"

#endif
