#include "link/voice_settings.h"

#include <float.h>
#include <math.h>
#include <stdio.h>

#include "link/buses.h"
#include "platform/minmax.h"

#define WORLD_EXTENT 1e9f
#define NEAR_DISTANCE 1e-6f /* a source keeps its direction however near it is */
#define REVERB_FALLOFF 0.1f /* a room's reverb is nearly as loud all over it */

static float clamp(float value, float low, float high) {
    return MAX(low, MIN(value, high));
}

pinna_vec3 within_world(pinna_vec3 vector) {
    return (pinna_vec3){clamp(vector.x, -WORLD_EXTENT, WORLD_EXTENT),
                        clamp(vector.y, -WORLD_EXTENT, WORLD_EXTENT),
                        clamp(vector.z, -WORLD_EXTENT, WORLD_EXTENT)};
}

static bool is_positional(const struct source *source) {
    if (source->spatialize != AL_AUTO_SOFT && !source->spatialize) return false;
    return source->queue.model->format->channels == 1 ||
           (source->spatialize == AL_TRUE && !source->direct_channels);
}

static void choose_curve(pinna_play_options *options, ALenum model) {
    switch (model) {
    case AL_INVERSE_DISTANCE:
    case AL_INVERSE_DISTANCE_CLAMPED: options->attenuation = PINNA_ATTENUATION_INVERSE; break;
    case AL_LINEAR_DISTANCE:
    case AL_LINEAR_DISTANCE_CLAMPED: options->attenuation = PINNA_ATTENUATION_LINEAR; break;
    case AL_EXPONENT_DISTANCE:
    case AL_EXPONENT_DISTANCE_CLAMPED: options->attenuation = PINNA_ATTENUATION_EXPONENTIAL; break;
    default: options->attenuation = PINNA_ATTENUATION_NONE;
    }
    bool is_free = model == AL_INVERSE_DISTANCE || model == AL_LINEAR_DISTANCE ||
                   model == AL_EXPONENT_DISTANCE;
    options->distance_limits = is_free ? PINNA_DISTANCE_LIMITS_NONE : PINNA_DISTANCE_LIMITS_CLAMP;
}

/* The share of the direct sound's loss with distance that a send has too. */
static float falloff_of(const struct source *source, const struct slot *slot) {
    const struct settings *effect = &slot->effect;
    float rolloff = source->room_rolloff, falloff = 0;
    if (effect_is_reverb(effect) && slot->send_auto && source->send_gain_auto) {
        falloff = REVERB_FALLOFF;
        rolloff +=
            effect->values[effect->type == AL_EFFECT_REVERB ? AL_REVERB_ROOM_ROLLOFF_FACTOR
                                                            : AL_EAXREVERB_ROOM_ROLLOFF_FACTOR];
    }
    if (!slot->send_auto) return 1;
    return fminf(1, falloff + (source->rolloff > 0 ? rolloff / source->rolloff : 0));
}

static bool is_held(const struct source *source) {
    return source->state == AL_PAUSED || source->pitch == 0;
}

/* Fills in the options and the sends, but for the names of the sends' buses. EFX gives a shelf's
 * gain at its corner, where Pinna's has the square root of its own. */
static void describe(const struct context *context, const struct source *source,
                     struct voice *voice) {
    pinna_play_options *options = &voice->options;
    *options = (pinna_play_options)PINNA_PLAY_OPTIONS_INIT;
    voice->is_positional = is_positional(source);
    options->loop = source->looping != 0;
    options->paused = is_held(source);
    options->pitch = clamp(source->pitch, 0.01f, 64);
    options->source_gain = MIN(source->gain, 1e6f);
    options->min_gain = MIN(source->min_gain, 1);
    options->max_gain = MIN(source->max_gain, 16);
    options->relative = source->relative != 0;
    choose_curve(options, context->sources_choose_model ? (ALenum)source->distance_model
                                                        : context->distance_model);
    options->min_distance = MIN(source->reference_distance, WORLD_EXTENT);
    options->max_distance = MIN(source->max_distance, FLT_MAX);
    options->near_distance = NEAR_DISTANCE;
    options->rolloff = MIN(source->rolloff, 1000);
    options->doppler = source->doppler;
    options->cone = (pinna_cone){source->cone_inner, MAX(source->cone_inner, source->cone_outer),
                                 source->cone_gain};
    options->dry = source->direct.all;
    options->bass_gain = source->direct.low * source->direct.low;
    options->treble_gain = source->direct.high * source->direct.high;
    for (const struct send *send = source->sends; send < source->sends + MOST_SENDS; send++) {
        if (!send->slot || !send->slot->has_bus || send->slot->effect.type == AL_EFFECT_NULL)
            continue;
        pinna_send *to = &voice->sends[options->send_count];
        voice->send_slots[options->send_count++] = send->slot->id.name;
        *to = (pinna_send)PINNA_SEND_INIT;
        to->reverb = effect_is_reverb(&send->slot->effect);
        to->gain = send->filter.all;
        to->bass_gain = send->filter.low * send->filter.low;
        to->treble_gain = send->filter.high * send->filter.high;
        to->falloff = falloff_of(source, send->slot);
    }
}

struct named_sends {
    pinna_send sends[MOST_SENDS];
    struct bus_name buses[MOST_SENDS];
};

static const pinna_send *name_sends(const struct voice *voice, struct named_sends *named) {
    for (size_t i = 0; i < voice->options.send_count; i++) {
        named->buses[i] = bus_name_of(voice->send_slots[i]);
        named->sends[i] = voice->sends[i];
        named->sends[i].bus = named->buses[i].text;
    }
    return named->sends;
}

void voice_settings_play(const struct context *context, struct source *source, pinna_sound sound,
                         double offset) {
    struct voice *voice = &source->voice;
    describe(context, source, voice);
    pinna_play_options options = voice->options;
    if (voice->is_positional) {
        options.position = within_world(source->position);
        options.velocity = within_world(source->velocity);
        options.direction = within_world(source->direction);
    }
    struct named_sends named;
    char tag[24];
    snprintf(tag, sizeof tag, "source %u", source->id.name);
    options.tag = tag;
    options.offset = offset;
    if (options.send_count) options.sends = name_sends(voice, &named);
    voice->handle = pinna_play(context->link.client, sound, &options);
}

static bool sends_differ(const struct voice *a, const struct voice *b) {
    bool differ = a->options.send_count != b->options.send_count;
    for (size_t i = 0; !differ && i < a->options.send_count; i++) {
        const pinna_send *x = &a->sends[i], *y = &b->sends[i];
        differ = a->send_slots[i] != b->send_slots[i] || x->reverb != y->reverb ||
                 x->gain != y->gain || x->bass_gain != y->bass_gain ||
                 x->treble_gain != y->treble_gain || x->falloff != y->falloff;
    }
    return differ;
}

void voice_settings_update(const struct context *context, struct source *source) {
    pinna_client *client = context->link.client;
    struct voice before = source->voice, *voice = &source->voice;
    describe(context, source, voice);
    const pinna_play_options *now = &voice->options;
#define DIFFERS(key) (now->key != before.options.key)
#define UPDATE(key, ...)                                                                           \
    if (DIFFERS(key)) pinna_voice_set_##key(client, voice->handle, now->key, ##__VA_ARGS__)
    UPDATE(loop);
    UPDATE(paused);
    UPDATE(pitch, 0);
    UPDATE(source_gain, 0);
    UPDATE(min_gain);
    UPDATE(max_gain);
    UPDATE(relative);
    UPDATE(attenuation);
    UPDATE(distance_limits);
    UPDATE(rolloff);
    UPDATE(doppler);
    UPDATE(dry, 0);
    UPDATE(bass_gain, 0);
    UPDATE(treble_gain, 0);
    if (DIFFERS(min_distance) || DIFFERS(max_distance))
        pinna_voice_set_distances(client, voice->handle, now->min_distance, now->max_distance);
    if (DIFFERS(cone.inner) || DIFFERS(cone.outer) || DIFFERS(cone.outer_gain))
        pinna_voice_set_cone(client, voice->handle, now->cone);
    if (before.is_positional && !voice->is_positional)
        pinna_voice_reset(client, voice->handle, "position");
    if (!before.is_positional && voice->is_positional) {
        pinna_voice_jump(client, voice->handle, within_world(source->position));
        pinna_voice_set_velocity(client, voice->handle, within_world(source->velocity));
        pinna_voice_set_direction(client, voice->handle, within_world(source->direction));
    }
    struct named_sends named;
    if (sends_differ(voice, &before))
        pinna_voice_set_sends(client, voice->handle, name_sends(voice, &named), now->send_count, 0);
}

void voice_settings_update_pause(const struct context *context, struct source *source) {
    struct voice *voice = &source->voice;
    if (voice->options.paused == is_held(source)) return;
    voice->options.paused = is_held(source);
    pinna_voice_set_paused(context->link.client, voice->handle, voice->options.paused);
}
