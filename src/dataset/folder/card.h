/* A dataset's card: the front matter of README.md, `.huggingface.yaml` and the old
 * `dataset_infos.json`. */
#ifndef FL_DATASET_FOLDER_CARD_H
#define FL_DATASET_FOLDER_CARD_H

#include "dataset/folder/folder.h"
#include "formats/reader.h"

/* Zero is no card. */
typedef struct {
    cJSON *matter, *overrides, *legacy;
    const cJSON *configs, *info; /* each may be NULL */
    const cJSON *config;         /* the chosen one of `configs` */
    const char *configs_file, *info_file, *legacy_file;
} fl_card;

/* Free the card after a failure too. */
FL_MUST_USE bool fl_card_load(const char *root, fl_arena *arena, fl_card *out, fl_job *job,
                              fl_error *err);
void fl_card_free(fl_card *card);

/* Appends the names of its `configs`, if it has any. */
void fl_card_subsets(const fl_card *card, fl_arena *arena, fl_names *out);
/* For a card with `configs`: lists them in the folder, and chooses `wanted` or the default. */
FL_MUST_USE bool fl_card_choose(fl_card *card, const char *wanted, fl_folder *folder, fl_job *job,
                                fl_error *err);
/* Makes the folder's splits from the chosen config's `data_files` and `data_dir`. */
FL_MUST_USE bool fl_card_files(const fl_card *card, fl_folder *folder, fl_job *job, fl_error *err);
/* Gives the folder its reader's options, and each split its features. `format` may be NULL. */
FL_MUST_USE bool fl_card_describe(const fl_card *card, const fl_reader_type *format,
                                  fl_folder *folder, fl_job *job, fl_error *err);

/* Appends the data files that no config of the folder's card reads. This lists the whole folder,
 * which opening one config does not need. */
FL_MUST_USE bool fl_card_unlisted(const fl_folder *folder, fl_arena *arena, fl_names *out,
                                  fl_job *job, fl_error *err);

#endif
