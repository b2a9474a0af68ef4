#include "mix/voices/spread.h"

#include <string.h>

#include "dsp/diffuser.h"
#include "dsp/speakers.h"
#include "mix/acoustics/acoustics.h"

/* Powers are compared over about this long, and matched within this factor. */
#define POWER_SECONDS 0.3f
#define MOST_BOOST 4.0f

_Static_assert((int)MIX_MAX_SLICE <= (int)DIFFUSER_MAX_FRAMES, "the diffuser takes a whole slice");

static float approach(float from, float to, const struct mixer *mixer) {
    float most = (float)mixer->frames / (float)mixer->quick_frames;
    return clampf(to, from - most, from + most);
}

static float wanted_spread(const struct mix_voice *voice, const struct spread *spread) {
    const struct pack *pack = voice->pack;
    const struct mix_scene *scene = pack->scene;
    if (scene->mixer->options.layout == LAYOUT_MONO) return 0;
    float wanted =
        lanes_spread(&pack->lanes, pack->masks, voice->lane, scene->spatial_listener.position,
                     spread->asked, spread->follows_size);
    return wanted * (1 - (float)scene->centring.value);
}

static float side_of(float x) {
    return (float)((x > 0.01f) - (x < -0.01f));
}

/* Half of the right less the left, so that the mean plus or minus this is one side alone. */
static void mix_side(struct mixer *mixer, const struct voice_buffer *buffer, float *side) {
    const struct voice_source *source = &buffer->voice->reader.source;
    for (int i = 0; i < source->channels; i++) {
        float gains[LAYOUT_MAX_CHANNELS];
        speakers_map_masked(LAYOUT_STEREO, source->channels, source->speakers, i, 0, gains);
        struct blend_target target = {
            side, side_of(gains[1] - gains[0]) * buffer->level / (float)source->channels, 0};
        if (i == 0)
            mixer->blend->scale(buffer->rows[i], mixer->frames, &target);
        else
            mixer->blend->add(buffer->rows[i], mixer->frames, &target, 1);
    }
}

static float power_of(const float *signal, int frames) {
    enum { GROUP = 4 };
    float sums[GROUP] = {0};
    for (int at = 0; at < frames; at += GROUP)
        for (int i = 0; i < GROUP; i++) sums[i] += signal[at + i] * signal[at + i];
    return sums[0] + sums[1] + sums[2] + sums[3];
}

/* The gain that makes the diffuse share as loud as the point. A point plays the mean of a sound's
 * channels, which is 3 dB quieter if they are unrelated, and ears are louder from some sides. */
static float match_level(struct spread *spread, const struct mixer *mixer,
                         const struct spread_slice *slice, const float *side, bool fresh) {
    if (!side && !slice->point) return 1;
    int frames = mixer->frames;
    float kept = fresh ? 0 : 1 - (float)frames / (POWER_SECONDS * (float)mixer->options.rate);
    float mean = power_of(slice->mono, frames), point = slice->point ? 0 : mean;
    for (int i = 0; slice->point && i < mixer->channels; i++)
        point += power_of(slice->point[i], frames);
    mean = spread->mean_power = spread->mean_power * kept + mean;
    point = spread->point_power = spread->point_power * kept + point;
    spread->side_power = spread->side_power * kept + (side ? power_of(side, frames) : 0);
    float both = mean + spread->side_power * spread->clarity * spread->clarity;
    if (mean == 0) return both > 0 ? (float)M_SQRT1_2 : 1;
    return sqrtf(MAX(mean / both, 0.5f) * clampf(point / mean, 1 / MOST_BOOST, MOST_BOOST));
}

/* The speakers nearest to the voice get most, until it surrounds the listener. */
static void weigh_speakers(enum layout layout, vec3 direction, float amount,
                           float gains[LAYOUT_MAX_CHANNELS]) {
    int speakers = layout_channels(layout) - (speakers_lfe_channel(layout) >= 0);
    speakers_pan(layout, direction, gains);
    for (int i = 0; i < layout_channels(layout); i++)
        gains[i] = sqrtf(lerpf(gains[i] * gains[i], 1 / (float)speakers, amount));
}

static void add_to_buses(const struct mixer *mixer, const struct spread_slice *slice,
                         const float *signal, int channel, float from, float to) {
    for (int i = 0; (from != 0 || to != 0) && i < slice->bus_count; i++) {
        float *input = diffuser_input(slice->buses[i]->diffuser, channel);
        if (!input) return;
        struct blend_target target = blend_line(input, from * slice->shares[i].from,
                                                to * slice->shares[i].to, mixer->frames);
        mixer->blend->add(signal, mixer->frames, &target, 1);
        slice->buses[i]->is_diffusing = true;
    }
}

static float point_gain(float amount) {
    return sinf((1 - amount) * (PI_F / 2));
}

struct gain_span spread_mix(struct mixer *mixer, const struct voice_buffer *buffer,
                            const struct spread_slice *slice) {
    struct mix_voice *voice = buffer->voice;
    struct spread *spread = &mix_voice_extras(voice)->spread;
    enum layout layout = mixer->options.layout;
    bool fresh = buffer->fresh,
         has_sides = voice->reader.source.channels > 1 && !voice->reader.source.is_field;
    float wanted = wanted_spread(voice, spread), before = fresh ? wanted : spread->now;
    spread->now = approach(before, wanted, mixer);
    if (before == 0) memset(spread->gains, 0, sizeof spread->gains);
    if (before == 0 && spread->now == 0) return (struct gain_span){1, 1};

    /* Only the mean goes through a room's walls and round its corners. */
    float clarity = voice->acoustics ? acoustics_voice_clarity(voice->acoustics) : 1;
    float old_clarity = fresh ? clarity : spread->clarity;
    spread->clarity = approach(old_clarity, clarity, mixer);
    float side[MIX_ROW], gains[LAYOUT_MAX_CHANNELS], level = sinf(spread->now * (PI_F / 2));
    if (has_sides) mix_side(mixer, buffer, side);
    level *= match_level(spread, mixer, slice, has_sides ? side : NULL, fresh || before == 0);
    weigh_speakers(layout, slice->direction, spread->now, gains);
    for (int i = 0; i < mixer->channels; i++) {
        float from = (fresh ? gains[i] * level : spread->gains[i]) * slice->gain.from;
        spread->gains[i] = gains[i] * level;
        float to = spread->gains[i] * slice->gain.to;
        add_to_buses(mixer, slice, slice->mono, i, from, to);
        float sign = has_sides ? side_of(speakers_direction(layout, i).x) : 0;
        add_to_buses(mixer, slice, side, i, from * sign * old_clarity, to * sign * spread->clarity);
    }
    return (struct gain_span){point_gain(before), point_gain(spread->now)};
}
