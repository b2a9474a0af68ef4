#include "device/converter.h"

#include <stdlib.h>
#include <string.h>

#include "base/numbers.h"
#include "dsp/speakers.h"

enum { TAPS = 64, PHASES = 128 };
#define CUTOFF 0.93 /* of the lower Nyquist frequency */

struct converter {
    struct format from, to;
    bool keeps_channels;
    float gains[DEVICE_MAX_CHANNELS][DEVICE_MAX_CHANNELS]; /* [to][from] */
    int taps;                                              /* 0 when the rates are equal */
    int held;         /* frames in `mapped` that later output still needs */
    int64_t position; /* of the next output in `mapped`, in frames times to.rate */
    float *filters;   /* [PHASES + 1][taps] */
    float *mapped, *made;
};

static void map_speakers(struct converter *converter, const struct channel_map *speakers) {
    for (int from = 0; from < converter->from.channels; from++) {
        float gains[LAYOUT_MAX_CHANNELS] = {0};
        speakers_map(speakers->layout, converter->from.channels, from, 0, gains);
        for (int to = 0; to < layout_channels(speakers->layout); to++)
            if (speakers->channels[to] >= 0)
                converter->gains[speakers->channels[to]][from] = gains[to];
    }
    /* This comes after the limiter, so the downmix must not pass full scale. */
    float loudest = 1;
    for (int to = 0; to < converter->to.channels; to++) {
        float sum = 0;
        for (int from = 0; from < converter->from.channels; from++)
            sum += converter->gains[to][from];
        loudest = fmaxf(loudest, sum);
    }
    for (int to = 0; to < converter->to.channels; to++)
        for (int from = 0; from < converter->from.channels; from++)
            converter->gains[to][from] /= loudest;
}

static void map_numbered(struct converter *converter) {
    int sources = converter->from.channels;
    if (converter->to.channels == 1)
        for (int from = 0; from < sources; from++) converter->gains[0][from] = 1 / (float)sources;
    else
        for (int to = 0; to < converter->to.channels; to++) converter->gains[to][to % sources] = 1;
}

static void design_filters(struct converter *converter, double bandwidth) {
    int taps = converter->taps;
    for (int phase = 0; phase <= PHASES; phase++) {
        for (int tap = 0; tap < taps; tap++) {
            double offset = tap + 1 - taps / 2.0 - (double)phase / PHASES;
            double turn = 2 * M_PI * offset / taps, angle = M_PI * bandwidth * offset;
            double window = 0.35875 + 0.48829 * cos(turn) + 0.14128 * cos(2 * turn) +
                            0.01168 * cos(3 * turn); /* Blackman-Harris */
            double sinc = angle == 0 ? 1 : sin(angle) / angle;
            converter->filters[phase * taps + tap] = (float)(bandwidth * sinc * window);
        }
    }
}

struct converter *converter_create(struct format from, struct format to,
                                   const struct channel_map *speakers, int most_frames) {
    double narrowing = fmin(1, (double)to.rate / from.rate);
    int taps = from.rate == to.rate ? 0 : 2 * (int)ceil(TAPS / narrowing / 2);
    size_t filters = (size_t)(PHASES + 1) * taps;
    size_t mapped = (size_t)(most_frames + taps) * to.channels;
    size_t made = ((size_t)most_frames * to.rate / from.rate + 2) * to.channels;
    struct converter *converter =
        calloc(1, sizeof *converter + (filters + mapped + made) * sizeof(float));
    if (!converter) return NULL;
    converter->from = from;
    converter->to = to;
    converter->taps = taps;
    converter->held = taps ? taps - 1 : 0;
    converter->filters = (float *)(converter + 1);
    converter->mapped = converter->filters + filters;
    converter->made = converter->mapped + mapped;
    design_filters(converter, CUTOFF * narrowing);

    if (speakers)
        map_speakers(converter, speakers);
    else
        map_numbered(converter);
    converter->keeps_channels = from.channels == to.channels;
    for (int channel = 0; channel < to.channels; channel++)
        converter->keeps_channels &= converter->gains[channel][channel] == 1;
    return converter;
}

void converter_free(struct converter *converter) {
    free(converter);
}

static void map_channels(const struct converter *converter, const float *in, int frames,
                         float *out) {
    if (converter->keeps_channels) {
        memcpy(out, in, sizeof(float) * frames * converter->to.channels);
        return;
    }
    for (int frame = 0; frame < frames; frame++, in += converter->from.channels) {
        for (int to = 0; to < converter->to.channels; to++) {
            float sum = 0;
            for (int from = 0; from < converter->from.channels; from++)
                sum += converter->gains[to][from] * in[from];
            *out++ = sum;
        }
    }
}

static void interpolate(const struct converter *converter, float *out) {
    int channels = converter->to.channels, taps = converter->taps, unit = converter->to.rate;
    const float *in = converter->mapped + converter->position / unit * channels;
    int64_t phase = converter->position % unit * PHASES;
    const float *filter = converter->filters + phase / unit * taps;
    float between = (float)(phase % unit) / (float)unit;
    memset(out, 0, sizeof(float) * channels);
    for (int tap = 0; tap < taps; tap++, in += channels) {
        float weight = lerpf(filter[tap], filter[tap + taps], between);
        for (int channel = 0; channel < channels; channel++) out[channel] += weight * in[channel];
    }
}

const float *converter_run(struct converter *converter, const float *samples, int frames,
                           int *made) {
    int channels = converter->to.channels, unit = converter->to.rate;
    map_channels(converter, samples, frames, converter->mapped + converter->held * channels);
    *made = frames;
    if (!converter->taps) return converter->mapped;

    converter->held += frames;
    for (*made = 0; converter->position / unit + converter->taps <= converter->held; ++*made) {
        interpolate(converter, converter->made + *made * channels);
        converter->position += converter->from.rate;
    }
    int spent = (int)(converter->position / unit);
    converter->position %= unit;
    converter->held -= spent;
    memmove(converter->mapped, converter->mapped + spent * channels,
            sizeof(float) * converter->held * channels);
    return converter->made;
}
