#include "dsp/resample.h"

#include "dsp/resample_filters.h"

int resample_reach(uint64_t step, enum resample_quality quality) {
    return resample_plan_for(step, quality).reach;
}
