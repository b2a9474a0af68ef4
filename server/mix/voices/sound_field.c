#include "mix/voices/sound_field.h"

#include <stdlib.h>
#include <string.h>

#include "dsp/speakers.h"
#include "mix/acoustics/decoder.h"

/* AmbiX's channels: the pressure, then what comes from the left, from above and from ahead. */
enum { W, Y, Z, X };

struct sound_field {
    struct acoustics_decoder decoder;
    uint64_t next_time; /* of the slice in which it carries on */
};

struct sound_field *sound_field_create(enum layout layout, int rate) {
    struct sound_field *field = calloc(1, sizeof *field);
    if (field && acoustics_decoder_init(&field->decoder, layout, rate)) return field;
    sound_field_destroy(field);
    return NULL;
}

void sound_field_destroy(struct sound_field *field) {
    if (field) acoustics_decoder_destroy(&field->decoder);
    free(field);
}

/* A field stays level, with its front along the voice's `direction`. With none, it faces as a
 * listener does at first. */
static vec3 front_of(const struct mix_voice *voice, float back_z) {
    const float(*direction)[SPATIAL_LANES] = voice->pack->lanes.direction.goal;
    float x = direction[0][voice->lane], z = direction[2][voice->lane], length = hypotf(x, z);
    return length > 0 ? (vec3){x / length, 0, z / length} : (vec3){0, 0, -back_z};
}

static vec3 along_channels(vec3 axis, vec3 left, vec3 front) {
    return (vec3){vec3_dot(axis, left), axis.y, vec3_dot(axis, front)};
}

/* The listener's axes, along Y, Z and X. */
static struct acoustics_axes axes_in_field(const struct mix_voice *voice) {
    const struct spatial_listener *listener = &voice->pack->scene->spatial_listener;
    float back_z = listener->relative_back;
    struct acoustics_axes axes = {listener->right, listener->up, listener->back};
    if (voice->pack->masks.relative >> voice->lane & 1)
        axes = (struct acoustics_axes){{1, 0, 0}, {0, 1, 0}, {0, 0, back_z}};
    vec3 front = front_of(voice, back_z), left = {front.z * back_z, 0, -front.x * back_z};
    return (struct acoustics_axes){along_channels(axes.right, left, front),
                                   along_channels(axes.up, left, front),
                                   along_channels(axes.back, left, front)};
}

static float balance(const struct mixer *mixer, int channel, float pan) {
    float gains[LAYOUT_MAX_CHANNELS];
    speakers_map(mixer->options.layout, mixer->channels, channel, pan, gains);
    return gains[channel];
}

void sound_field_mix(const struct mixer *mixer, const struct voice_buffer *buffer,
                     struct gain_span gain, struct gain_span pan, float *const *outputs) {
    const struct mix_voice *voice = buffer->voice;
    struct sound_field *field = mix_voice_extras(voice)->field;
    const struct ambisonic_slice slice = {
        .channels = {buffer->rows[W], buffer->rows[Y], buffer->rows[Z], buffer->rows[X]},
        .axes = axes_in_field(voice),
        .gain_from = gain.from,
        .gain_to = gain.to,
        .carries_on = !buffer->fresh && field->next_time == mixer->time,
        .frames = mixer->frames,
        .layout = mixer->options.layout,
        .blend = mixer->blend};
    field->next_time = mixer->time + mixer->frames;
    alignas(SIMD_ALIGNMENT) float rows[LAYOUT_MAX_CHANNELS][MIX_ROW];
    float *decoded[LAYOUT_MAX_CHANNELS];
    rows_point(decoded, rows, LAYOUT_MAX_CHANNELS);
    memset(rows, 0, mixer->channels * sizeof *rows);
    acoustics_decode_slice(&field->decoder, &slice, voice->pack->scene->binaural, decoded);
    for (int i = 0; i < mixer->channels; i++) {
        struct blend_target target = blend_line(outputs[i], balance(mixer, i, pan.from),
                                                balance(mixer, i, pan.to), mixer->frames);
        mixer->blend->add(rows[i], mixer->frames, &target, 1);
    }
}
