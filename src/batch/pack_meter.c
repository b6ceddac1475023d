#include "batch/pack_meter.h"

#include <stdlib.h>

#include "base/number.h"
#include "batch/best_fit.h"

static void fit_window(fl_pack_meter *meter)
{
    if (meter->waiting.count == 0)
        return;
    fl_placement *placed = fl_calloc(meter->waiting.count, sizeof *placed);
    size_t count =
        fl_best_fit(meter->waiting.items, (uint32_t)meter->waiting.count, meter->size, placed);
    meter->sequences[FL_BEST_FIT] += count ? placed[count - 1].sequence + 1 : 0;
    meter->waiting.count = 0;
    free(placed);
}

void fl_pack_meter_add(fl_pack_meter *meter, uint32_t length)
{
    meter->tokens += length;
    length = FL_MIN(length, meter->size);
    if (length > meter->room) {
        meter->sequences[FL_IN_ORDER]++;
        meter->room = meter->size;
    }
    meter->room -= length;
    FL_PUSH(meter->waiting, length);
    if (meter->waiting.count == meter->window)
        fit_window(meter);
}

void fl_pack_meter_finish(fl_pack_meter *meter)
{
    fit_window(meter);
    meter->sequences[FL_WRAPPED] =
        meter->size ? (meter->tokens + meter->size - 1) / meter->size : 0;
    free(meter->waiting.items);
    meter->waiting.items = NULL;
    meter->waiting.capacity = 0;
}

double fl_pack_meter_padding(const fl_pack_meter *meter, fl_pack_strategy strategy)
{
    uint64_t places = meter->sequences[strategy] * meter->size;
    return fl_percent(places - FL_MIN(places, meter->tokens), places);
}
