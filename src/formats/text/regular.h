/* Cuts runs of regular records by vector scans, with no branch for a quote. Each function adds
 * the records that end before byte `to` of the window, which is under 2 MiB on, and stops at one
 * that is blank or odd in any way, which is left to the format's own cutter. */
#ifndef FL_FORMATS_TEXT_REGULAR_H
#define FL_FORMATS_TEXT_REGULAR_H

#include "formats/text/window.h"

typedef void fl_run_cutter(fl_window *window, size_t to);

/* Lines that end with LF or CRLF. */
fl_run_cutter fl_cut_regular_lines;
/* The same in the chunk's CSV dialect, where every quote opens a cell, closes it or is doubled. */
fl_run_cutter fl_cut_regular_csv;

#endif
