/* The engine of regular expressions, which must be started once before any thread uses it. */
#ifndef FL_BASE_ONIGURUMA_H
#define FL_BASE_ONIGURUMA_H

#include <oniguruma.h>

void fl_start_oniguruma(void);

#endif
