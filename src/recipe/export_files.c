#include "recipe/export_files.h"

#include <stdlib.h>

#include "io/document.h"
#include "io/file.h"

bool fl_manifest_check_version(const char *folder, fl_error *err)
{
    fl_error unreadable;
    char *path = fl_path_join(folder, FL_MANIFEST_FILE);
    cJSON *manifest = fl_document_load_own(path, &unreadable);
    double version = cJSON_GetNumberValue(fl_document_get(manifest, "version"));
    bool ok = !fl_document_text(manifest, "fieldlens") ||
              fl_check_version(path, version, FL_MANIFEST_VERSION, err);
    cJSON_Delete(manifest);
    free(path);
    return ok;
}
