#include "mix/voices/spatialize.h"

#include <string.h>

#include "dsp/speakers.h"
#include "mix/acoustics/acoustics.h"
#include "mix/hearing/binaural.h"
#include "mix/voices/sound_field.h"
#include "mix/voices/spread.h"

/* A change of route takes this long, or one slice. */
#define ROUTE_FADE_FRAMES 256.0f

struct spatializing {
    struct mixer *mixer;
    const struct voice_buffer *buffer;
    struct mix_voice *voice;
    struct gain_span send, flat_gain, pan;
    struct gain_span route_shares[2]; /* of the old route and the new, while it changes */
};

static struct gain_span span_times(struct gain_span a, struct gain_span b) {
    return (struct gain_span){a.from * b.from, a.to * b.to};
}

static struct gain_span span_scaled(struct gain_span a, float factor) {
    return (struct gain_span){a.from * factor, a.to * factor};
}

static struct gain_span span_of(const struct spatial_gain *gain, int lane) {
    return (struct gain_span){gain->from[lane], gain->to[lane]};
}

static void add(const struct mixer *mixer, const float *in, float *out, struct gain_span gain) {
    if (gain.from == 0 && gain.to == 0) return;
    struct blend_target target = blend_line(out, gain.from, gain.to, mixer->frames);
    mixer->blend->add(in, mixer->frames, &target, 1);
}

/* The mean of the channels, times `level`, in a row that may be changed. Of a sound field, only the
 * first channel counts. */
static float *mix_down(const struct spatializing *spatializing, float level) {
    struct mixer *mixer = spatializing->mixer;
    const struct voice_source *source = &spatializing->voice->reader.source;
    int channels = source->is_field ? 1 : source->channels;
    struct blend_target mean = {.out = mixer->scratch.mono, .gain = level / (float)channels};
    mixer->blend->scale(spatializing->buffer->rows[0], mixer->frames, &mean);
    for (int i = 1; i < channels; i++)
        mixer->blend->add(spatializing->buffer->rows[i], mixer->frames, &mean, 1);
    return mean.out;
}

/* Delays and equalises the voice by its simulated main path, which also gives its direction and
 * gain. */
static struct gain_span pass_through_acoustics(struct mix_voice *voice, float *mono,
                                               struct spatial_input *spatial) {
    const struct spatial_lanes *lanes = &voice->pack->lanes;
    int lane = voice->lane;
    struct acoustics_input input = {.direction = spatial->direction,
                                    .meters = spatial->distance,
                                    .distance_gain = lanes->distance_gain[lane],
                                    .cone_gain = lanes->cone_gain[lane],
                                    .occlusion_gain = lanes->occlusion_gain[lane],
                                    .bus = voice->route.bus};
    /* Reflections have the source's gain too. */
    input.occlusion_gain *= lanes_source_gain(
        lanes, lane, input.distance_gain * input.cone_gain * input.occlusion_gain);
    struct acoustics_direct direct = acoustics_voice_render(voice->acoustics, &input, mono);
    spatial->direction = direct.direction;
    float goal = input.distance_gain * input.occlusion_gain * direct.gain;
    goal = MAX(goal, lanes->min_gain[lane]);
    if (voice->pack->masks.bounded >> lane & 1) goal = MIN(goal, lanes->max_gain[lane]);
    float from = voice->acoustics_gain < 0 ? goal : voice->acoustics_gain;
    voice->acoustics_gain = lerpf(from, goal, voice->pack->scene->spatial_listener.follow);
    return (struct gain_span){from, voice->acoustics_gain};
}

static float pan_of(float left, float right) {
    return atan2f(right, left) * (4 / PI_F) - 1;
}

/* Returns the gain that is left for the voice's point. */
static struct gain_span mix_spread(const struct spatializing *spatializing, const float *mono,
                                   float *const *point, struct gain_span gain, vec3 direction) {
    const struct mix_voice *voice = spatializing->voice;
    const struct route routes[] = {voice->old_route, voice->route};
    struct spread_slice slice = {
        .gain = gain, .mono = mono, .point = point, .direction = direction};
    for (int i = 0; i < 2; i++) {
        struct gain_span share = spatializing->route_shares[i];
        if (share.from + share.to == 0 || !routes[i].positional) continue;
        slice.buses[slice.bus_count] = routes[i].bus;
        slice.shares[slice.bus_count++] = share;
    }
    return spread_mix(spatializing->mixer, spatializing->buffer, &slice);
}

/* The point is rendered apart and with no gain, so that the spread can match its level. */
static void spatialize_with_spread(const struct spatializing *spatializing,
                                   struct spatial_input spatial, const float *mono,
                                   float *const *outputs) {
    const struct mixer *mixer = spatializing->mixer;
    const struct mix_voice *voice = spatializing->voice;
    float rows[LAYOUT_MAX_CHANNELS][MIX_ROW], *point[LAYOUT_MAX_CHANNELS];
    rows_point(point, rows, LAYOUT_MAX_CHANNELS);
    memset(rows, 0, mixer->channels * sizeof *rows);
    struct gain_span gain = {spatial.gain_from, spatial.gain_to};
    spatial.gain_from = spatial.gain_to = 1;
    binaural_spatialize(voice->pack->scene->binaural, mix_voice_binaural(voice), &spatial, mono,
                        point, mixer->frames);
    gain = span_times(gain, mix_spread(spatializing, mono, point, gain, spatial.direction));
    for (int i = 0; i < mixer->channels; i++) add(mixer, rows[i], outputs[i], gain);
}

static void spatialize_by_position(const struct spatializing *spatializing, float *const *outputs) {
    struct mixer *mixer = spatializing->mixer;
    struct mix_voice *voice = spatializing->voice;
    const struct mix_scene *scene = voice->pack->scene;
    const struct spatial_lanes *lanes = &voice->pack->lanes;
    int lane = voice->lane;
    float *mono = spatializing->buffer->rows[0], level = spatializing->buffer->level;
    bool by_lanes = scene->plain_stereo && !voice->acoustics;
    /* Delay lines and ear filters keep past samples, so the level is applied before them. */
    if (voice->reader.source.channels > 1 || (!by_lanes && (level != 1 || voice->acoustics)))
        mono = mix_down(spatializing, level), level = 1;

    struct gain_span gain = span_scaled(span_of(&lanes->gain, lane), level);
    if (by_lanes) {
        struct gain_span point = {1, 1};
        if (mix_voice_is_spread(voice))
            point = mix_spread(spatializing, mono, NULL, gain,
                               (vec3){pan_of(lanes->left.to[lane], lanes->right.to[lane]), 0, 0});
        point = span_scaled(point, level);
        add(mixer, mono, outputs[0], span_times(span_of(&lanes->left, lane), point));
        add(mixer, mono, outputs[1], span_times(span_of(&lanes->right, lane), point));
    } else {
        struct spatial_input spatial = {.direction = spatial_bearing(lanes, lane),
                                        .distance = lanes->distance[lane] *
                                                    scene->properties.meters_per_unit};
        if (voice->acoustics) gain = pass_through_acoustics(voice, mono, &spatial);
        vec3 before = spatial.direction;
        if (scene->was_plain_stereo && !voice->acoustics)
            before.x = pan_of(lanes->left.from[lane], lanes->right.from[lane]);
        if (!spatializing->buffer->fresh) spatial.panned_at = &before;
        spatial.gain_from = gain.from, spatial.gain_to = gain.to;
        if (binaural_is_wide(scene->binaural))
            spatial.older_history = mix_voice_older_history(voice);
        if (mix_voice_is_spread(voice))
            spatialize_with_spread(spatializing, spatial, mono, outputs);
        else
            binaural_spatialize(scene->binaural, mix_voice_binaural(voice), &spatial, mono, outputs,
                                mixer->frames);
    }
    if (!voice->acoustics) voice->acoustics_gain = lanes->gain.to[lane];
    add(mixer, mono, outputs[mixer->channels], span_times(gain, spatializing->send));
}

static void map_channel(const struct spatializing *spatializing, int channel, float pan,
                        float gains[LAYOUT_MAX_CHANNELS]) {
    struct mix_voice *voice = spatializing->voice;
    int channels = voice->reader.source.channels;
    if (channels == 1 && pan == voice->cached_pan) { /* it reaches the front pair alone */
        memset(gains, 0, LAYOUT_MAX_CHANNELS * sizeof *gains);
        memcpy(gains, voice->pan_gains, sizeof voice->pan_gains);
        return;
    }
    speakers_map_masked(spatializing->mixer->options.layout, channels,
                        voice->reader.source.speakers, channel, pan, gains);
    memcpy(voice->pan_gains, gains, sizeof voice->pan_gains);
    voice->cached_pan = pan;
}

static void spatialize_by_channel(const struct spatializing *spatializing, int channel,
                                  float *const *outputs) {
    const struct mixer *mixer = spatializing->mixer;
    const float *row = spatializing->buffer->rows[channel];
    float from[LAYOUT_MAX_CHANNELS], to[LAYOUT_MAX_CHANNELS];
    map_channel(spatializing, channel, spatializing->pan.from, from);
    if (spatializing->pan.to == spatializing->pan.from)
        memcpy(to, from, sizeof to);
    else
        map_channel(spatializing, channel, spatializing->pan.to, to);

    struct gain_span gain = span_scaled(spatializing->flat_gain, spatializing->buffer->level);
    int waits = spatializing->buffer->pan_waits, moves = mixer->frames - waits, count = 0;
    float turning = lerpf(gain.from, gain.to, (float)waits / (float)mixer->frames);
    struct blend_target still[LAYOUT_MAX_CHANNELS], moving[LAYOUT_MAX_CHANNELS];
    for (int i = 0; i < mixer->channels; i++) {
        if (from[i] == 0 && to[i] == 0) continue;
        if (waits)
            still[count] = blend_line(outputs[i], from[i] * gain.from, from[i] * turning, waits);
        moving[count++] = blend_line(outputs[i] + waits, from[i] * turning, to[i] * gain.to, moves);
    }
    if (count && waits) mixer->blend->add(row, waits, still, count);
    if (count) mixer->blend->add(row + waits, moves, moving, count);

    /* This share keeps the channels' energy, be they alike or unrelated. */
    float share = 1 / sqrtf((float)spatializing->voice->reader.source.channels);
    add(mixer, row, outputs[mixer->channels],
        span_scaled(span_times(gain, spatializing->send), share));
}

static void spatialize_as_field(const struct spatializing *spatializing, float *const *outputs) {
    const struct mixer *mixer = spatializing->mixer;
    const struct voice_buffer *buffer = spatializing->buffer;
    struct gain_span gain = span_scaled(spatializing->flat_gain, buffer->level);
    sound_field_mix(mixer, buffer, gain, spatializing->pan, outputs);
    add(mixer, buffer->rows[0], outputs[mixer->channels], span_times(gain, spatializing->send));
}

static void spatialize(const struct spatializing *spatializing, bool positional,
                       float *const *outputs) {
    if (positional)
        spatialize_by_position(spatializing, outputs);
    else if (spatializing->voice->reader.source.is_field)
        spatialize_as_field(spatializing, outputs);
    else
        for (int i = 0; i < spatializing->voice->reader.source.channels; i++)
            spatialize_by_channel(spatializing, i, outputs);
}

static void crossfade_routes(struct spatializing *spatializing) {
    struct mixer *mixer = spatializing->mixer;
    struct mix_voice *voice = spatializing->voice;
    struct gain_span in = {voice->route_fade,
                           voice->route_fade + (float)mixer->frames / ROUTE_FADE_FRAMES};
    voice->route_fade = in.to = MIN(in.to, 1);
    const struct route routes[] = {voice->old_route, voice->route};
    struct gain_span *shares = spatializing->route_shares;
    shares[0] = (struct gain_span){1 - in.from, 1 - in.to}, shares[1] = in;

    float rows[LAYOUT_MAX_CHANNELS + 1][MIX_ROW], *outputs[LAYOUT_MAX_CHANNELS + 1];
    rows_point(outputs, rows, COUNT_OF(outputs));
    for (int i = 0; i < 2; i++) {
        if (i == 1 && routes[1].positional != routes[0].positional &&
            (routes[1].positional || voice->reader.source.is_field)) {
            /* The spatializer's delay would make the start a step, so its input is faded. */
            for (int row = 0; row < voice->reader.source.channels; row++) {
                float *signal = spatializing->buffer->rows[row];
                struct blend_target fade = blend_line(signal, in.from, in.to, mixer->frames);
                mixer->blend->scale(signal, mixer->frames, &fade);
            }
            shares[1] = (struct gain_span){1, 1};
        }
        if (i == 0 || routes[0].positional != routes[1].positional) {
            memset(rows, 0, (mixer->channels + 1) * sizeof *rows);
            spatialize(spatializing, routes[i].positional, outputs);
        }
        routes[i].bus->touched = true;
        for (int row = 0; row <= mixer->channels; row++)
            add(mixer, rows[row], routes[i].bus->rows[row], shares[i]);
    }
}

static void apply_fade(const struct mixer *mixer, struct voice_buffer *buffer) {
    for (int i = 0; i < buffer->voice->reader.source.channels; i++) {
        struct blend_target faded =
            blend_line(buffer->rows[i], buffer->level, buffer->next_level, mixer->frames);
        mixer->blend->scale(faded.out, mixer->frames, &faded);
    }
    buffer->level = 1;
}

void voice_buffer_spatialize(struct mixer *mixer, struct voice_buffer *buffer) {
    struct mix_voice *voice = buffer->voice;
    const struct pack *pack = voice->pack;
    if (!buffer->envelope && voice->simple && pack->scene->plain_stereo) {
        struct blend_target targets[3];
        int count = spatialize_stereo(voice, &pack->lanes, voice->lane, buffer->next_level,
                                      mixer->slice_step, targets);
        mixer->blend->add(buffer->rows[0], mixer->frames, targets, count);
        return;
    }
    if (buffer->next_level != buffer->level) apply_fade(mixer, buffer);
    struct spatializing spatializing = {
        .mixer = mixer,
        .buffer = buffer,
        .voice = voice,
        .route_shares[1] = {1, 1},
        .send = {voice->send, voice->send},
        .flat_gain = {voice->flat_gain.target, voice->flat_gain.target},
        .pan = {voice->pan_from, (float)voice->pan.value}};
    voice->pan_from = spatializing.pan.to;
    spatializing.pan.from *= 1 - pack->scene->centring_from;
    spatializing.pan.to *= 1 - (float)pack->scene->centring.value;
    if (buffer->envelope) {
        spatializing.send = buffer->send, spatializing.flat_gain = buffer->flat_gain;
        for (int i = 0; i < voice->reader.source.channels; i++)
            envelope_apply(buffer->envelope, buffer->rows[i], mixer->frames);
    }
    if (voice->route_fade < 1) {
        crossfade_routes(&spatializing);
    } else {
        voice->route.bus->touched = true;
        spatialize(&spatializing, voice->route.positional, voice->route.bus->outputs);
    }
}
