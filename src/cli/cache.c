/* `fieldlens cache`. */
#include <stdlib.h>

#include "base/sizes.h"
#include "base/utf8.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "io/remote/range_cache.h"

bool fl_run_cache(const fl_invocation *call, fl_error *err)
{
    uint64_t limit;
    if (!fl_range_cache_limit(&limit, err))
        return false;
    char *folder = fl_range_cache_path(NULL, NULL);
    fl_range_cache_usage usage = fl_range_cache_measure();
    fl_buf text = {0};
    if (call->flags->clear) {
        fl_range_cache_remove(NULL);
        uint64_t before = usage.bytes;
        usage = fl_range_cache_measure();
        fl_buf_printf(&text, "cleared %s\n",
                      fl_size_text(before - FL_MIN(usage.bytes, before)).text);
    }
    fl_buf_text(&text, "folder  ");
    fl_buf_printable(&text, fl_cstr(folder));
    fl_buf_printf(&text, "\nholds   %s in %s file%s\nlimit   %s (FIELDLENS_CACHE_SIZE)\n",
                  fl_size_text(usage.bytes).text, fl_grouped(usage.files).text,
                  fl_plural(usage.files), fl_size_text(limit).text);
    bool ok = fl_print(&text, err) &&
              (!call->flags->clear || usage.files == 0 ||
               fl_fail(err, FL_SYSTEM, "%s: some files could not be removed; check who owns them",
                       folder));
    free(folder);
    return ok;
}
