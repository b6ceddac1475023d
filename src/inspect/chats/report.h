/* Puts a tally into words: figures, and findings with the flags that mend them. */
#ifndef FL_INSPECT_CHATS_REPORT_H
#define FL_INSPECT_CHATS_REPORT_H

#include "batch/pack_meter.h"
#include "inspect/chats/watcher.h"
#include "inspect/findings.h"

typedef struct {
    const fl_recipe *recipe;
    const fl_schema *schema;
    const fl_chat_setting *setting;
    const fl_tally *tally;
    const fl_pack_meter *packing;
    const char *split; /* or NULL */
    fl_findings *out;
} fl_chat_report;

void fl_report_figures(const fl_chat_report *report);
/* All of a line's finding but its stream and rows. */
fl_finding fl_report_line(const fl_chat_report *report, const fl_tally_line *line);

#endif
