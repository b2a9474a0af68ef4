#include "device/pacer.h"

#include <string.h>

#include "base/numbers.h"
#include "dsp/peak.h"
#include "mix/mixer.h"
#include "platform/clocks.h"

#define LOAD_SECONDS 0.25f /* the time constant of the average */
enum { PEAK_SECONDS = 5 };

static float note_load(struct pacer *pacer, int64_t spent_ns) {
    float seconds = (float)pacer->block / (float)pacer->rate;
    float load = (float)spent_ns * 1e-9f / seconds;
    float share = fmaxf(seconds / LOAD_SECONDS, (float)pacer->block / (float)pacer->frames);
    pacer->load = lerpf(pacer->load, load, fminf(share, 1));

    pacer->recent_peak = fmaxf(pacer->recent_peak, load);
    if (pacer->frames % ((int64_t)PEAK_SECONDS * pacer->rate) < pacer->block) {
        pacer->load_peak = pacer->recent_peak;
        pacer->recent_peak = 0;
    } else if (load > pacer->load_peak) {
        pacer->load_peak = load;
    }
    return load;
}

void pacer_render(struct pacer *pacer, float *samples) {
    int count = pacer->block * layout_channels(pacer->layout);
    if (pacer->holds_block) {
        memmove(samples, pacer->null_block, count * sizeof *samples);
        pacer->holds_block = false;
        return;
    }
    int64_t start = os_now_ns();
    mixer_render(pacer->mixer, samples);
    bool silent = fabsf(samples[0]) <= PEAK_SILENCE && peak_is_silence(samples, count);
    pacer->silent_frames = silent ? pacer->silent_frames + pacer->block : 0;
    pacer->frames += pacer->block;
    float load = note_load(pacer, os_now_ns() - start);
    if (pacer->has_deadline) mixer_report_load(pacer->mixer, load);
}

int64_t pacer_due_ns(const struct pacer *pacer, int64_t frames) {
    const int64_t second = MILLISECONDS(1000);
    return pacer->epoch_ns + frames / pacer->rate * second +
           frames % pacer->rate * second / pacer->rate;
}

void pacer_align(struct pacer *pacer, int64_t now, double share) {
    pacer->epoch_ns += (int64_t)((double)(now - pacer_due_ns(pacer, pacer->frames)) * share);
}
