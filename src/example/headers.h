/* Each fills in what the header of `media->bytes` tells, and leaves the rest if it is damaged. */
#ifndef FL_EXAMPLE_HEADERS_H
#define FL_EXAMPLE_HEADERS_H

#include "example/media.h"

void fl_measure_png(fl_media *media);
void fl_measure_jpeg(fl_media *media);

#endif
