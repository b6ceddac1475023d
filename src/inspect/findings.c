#include "inspect/findings.h"

void fl_finding_offer(fl_finding *finding, const char *flags, const char *effect)
{
    finding->mends[finding->mends[0].flags != NULL] = (fl_mend){flags, effect};
}

static void free_finding(fl_finding *finding)
{
    fl_stream_unref(finding->stream);
    fl_stream_unref(finding->other);
    fl_selection_free(&finding->rows);
    fl_selection_free(&finding->grouped);
}

void fl_findings_free(fl_findings *findings)
{
    for (size_t i = 0; i < findings->findings.count; i++)
        free_finding(&findings->findings.items[i]);
    for (size_t i = 0; i < findings->notes.count; i++)
        free_finding(&findings->notes.items[i]);
    fl_arena_free(&findings->arena);
    *findings = (fl_findings){0};
}
