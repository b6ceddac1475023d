/* Names, opens and commits the files of an export. */
#ifndef FL_EXPORT_FILES_H
#define FL_EXPORT_FILES_H

#include "export/exporter.h"

#define FL_PIECE_DIGITS 5

/* The name of a part's file, inside the folder. `piece` counts only under --shard-size. */
fl_export_file fl_export_file_of(fl_exporter *e, const char *template_folder, const fl_part *part,
                                 uint64_t piece);
/* `inside` is ignored where the output is one file. */
fl_output *fl_export_open(fl_exporter *e, const char *inside, fl_compression compression,
                          fl_error *err);
/* A file outside any folder of the export. It appears when `*held` is published, which stays NULL
 * for a device or a pipe. The caller closes that, after a failure too. */
fl_output *fl_export_open_held(const fl_exporter *e, const char *path, fl_compression compression,
                               fl_staging **held, fl_error *err);
/* Lists the file, and commits it unless the source has changed. */
FL_MUST_USE bool fl_export_commit(fl_exporter *e, fl_output *output, fl_export_file file,
                                  fl_error *err);
fl_sibling_files fl_export_siblings(fl_exporter *e);

#endif
