#include "mix/voices/paths.h"

#include "dsp/speakers.h"

/* Visits the sends that are in use. */
#define SENDS_EACH(send, sends)                                                                    \
    for (struct mix_send * (send) = (sends) ? (sends)->slots : NULL;                               \
         (send) && (send) < (sends)->slots + COUNT_OF((sends)->slots); (send)++)                   \
        if ((send)->bus)

/* ---- Changes ---- */

bool paths_are_asked(const struct voice_properties *properties, property_mask changed) {
    return (changed & VOICE_DRY && properties->dry != 1) ||
           (changed & VOICE_BASS_GAIN && properties->bass_gain != 1) ||
           (changed & VOICE_TREBLE_GAIN && properties->treble_gain != 1);
}

static void note_change(struct mix_voice *voice, uint32_t frames) {
    voice->gliding |= frames > 0;
    voice->filtered |= paths_are_needed(mix_voice_extras(voice));
    mix_voice_wake(voice);
}

void paths_set_direct(struct mix_voice *voice, const struct voice_properties *properties,
                      property_mask changed, uint32_t frames) {
    if (!(changed & (VOICE_DRY | VOICE_BASS_GAIN | VOICE_TREBLE_GAIN))) return;
    struct path_gains *direct = &mix_voice_extras(voice)->direct;
    if (changed & VOICE_DRY) path_gain_start(&direct->level, properties->dry, frames);
    if (changed & VOICE_BASS_GAIN)
        path_gain_start(&direct->shelves[SHELF_BASS], properties->bass_gain, frames);
    if (changed & VOICE_TREBLE_GAIN)
        path_gain_start(&direct->shelves[SHELF_TREBLE], properties->treble_gain, frames);
    note_change(voice, frames);
}

static struct mix_bus *bus_of(const struct mix_voice *voice, const struct send_settings *settings) {
    return settings->bus ? settings->bus : voice->pack->scene->root;
}

/* A free slot, or else that of the quietest send that is leaving. */
static struct mix_send *take_slot(struct mix_sends *sends) {
    struct mix_send *best = NULL;
    for (struct mix_send *send = sends->slots; send < sends->slots + COUNT_OF(sends->slots);
         send++) {
        if (!send->bus) return send;
        if (send->is_leaving && (!best || send->gains.level.value < best->gains.level.value))
            best = send;
    }
    return best;
}

static void aim(struct mix_send *send, const struct send_settings *settings, uint32_t frames) {
    send->is_leaving = false;
    path_gain_start(&send->gains.level, settings->gain, frames);
    if (send->is_new) frames = 0;
    path_gain_start(&send->gains.shelves[SHELF_BASS], settings->bass_gain, frames);
    path_gain_start(&send->gains.shelves[SHELF_TREBLE], settings->treble_gain, frames);
    ramp_start(&send->falloff, settings->falloff, frames);
}

/* A send that goes where an old one went takes that one's place, and glides from its values. */
static bool aim_existing(struct mix_voice *voice, const struct send_settings *settings,
                         uint32_t frames) {
    SENDS_EACH(send, mix_voice_extras(voice)->sends) {
        if (!send->is_leaving || send->bus != bus_of(voice, settings) ||
            send->reverb != settings->reverb)
            continue;
        aim(send, settings, frames);
        return true;
    }
    return false;
}

static void fade_out(struct mix_send *send, uint32_t frames) {
    send->is_leaving = true;
    path_gain_start(&send->gains.level, 0, frames);
    if (!frames) send->bus = NULL;
}

void paths_set_sends(struct mix_voice *voice, const struct send_settings *given, int count,
                     uint32_t frames) {
    struct mix_sends *sends = mix_voice_extras(voice)->sends;
    bool is_done[VOICE_MAX_SENDS];
    SENDS_EACH(send, sends) send->is_leaving = true;
    for (int i = 0; i < count; i++)
        is_done[i] = bus_of(voice, &given[i])->freed || aim_existing(voice, &given[i], frames);
    SENDS_EACH(send, sends) {
        if (send->is_leaving) fade_out(send, frames);
    }
    for (int i = 0; i < count; i++) {
        if (is_done[i]) continue;
        struct mix_send *send = take_slot(sends);
        *send = (struct mix_send){
            .bus = bus_of(voice, &given[i]), .reverb = given[i].reverb, .is_new = true};
        path_gain_start(&send->gains.level, 0, 0);
        aim(send, &given[i], frames);
    }
    note_change(voice, frames);
}

void paths_leave_freed_buses(struct mix_voice *voice) {
    uint32_t frames = mix_voice_quick_frames(voice);
    SENDS_EACH(send, mix_voice_extras(voice)->sends) {
        if (send->bus->gone) {
            send->bus = NULL;
        } else if (send->bus->freed && !send->is_leaving) {
            fade_out(send, frames);
            note_change(voice, frames);
        }
    }
}

bool paths_advance(struct mix_voice *voice) {
    struct voice_extras *extras = mix_voice_extras(voice);
    int frames = voice->pack->scene->mixer->frames;
    path_gains_advance(&extras->direct, frames);
    bool is_moving = path_gains_are_moving(&extras->direct);
    SENDS_EACH(send, extras->sends) {
        if (send->is_leaving && !send->gains.level.frames) send->bus = NULL;
        path_gains_advance(&send->gains, frames);
        ramp_advance(&send->falloff, frames);
        is_moving |=
            path_gains_are_moving(&send->gains) || send->falloff.frames || send->is_leaving;
    }
    return is_moving;
}

/* ---- Questions ---- */

bool paths_are_needed(const struct voice_extras *extras) {
    SENDS_EACH(send, extras->sends) return true;
    return path_gains_are_needed(&extras->direct);
}

bool paths_have_own_falloff(struct mix_sends *sends) {
    SENDS_EACH(send, sends) {
        if (send->falloff.value < 1) return true;
    }
    return false;
}

int paths_tail_frames(const struct mix_voice *voice) {
    const struct voice_extras *extras = mix_voice_extras(voice);
    const struct mixer *mixer = voice->pack->scene->mixer;
    int frames = path_gains_tail_frames(&extras->direct, mixer);
    SENDS_EACH(send, extras->sends)
    frames = MAX(frames, path_gains_tail_frames(&send->gains, mixer));
    return frames;
}

/* ---- Mixing ---- */

static bool is_under(const struct mix_bus *bus, const struct mix_bus *top) {
    while (bus && bus != top) bus = bus->parent;
    return bus != NULL;
}

/* The gain of those of the voice's buses that the send would otherwise miss. */
static float gain_of_skipped(const struct mix_bus *own, const struct mix_bus *target) {
    float gain = 1;
    for (; own && !is_under(target, own); own = own->parent) gain *= mix_bus_own_gain(own);
    return gain;
}

static float gain_by_place(const struct mix_voice *voice, float falloff) {
    float flat = (float)voice->flat_gain.value, placed = voice->pack->lanes.gain.to[voice->lane];
    if (!voice->route.positional || falloff == 0) return flat;
    if (voice->acoustics && voice->acoustics_gain >= 0) placed = voice->acoustics_gain;
    return falloff == 1 || flat == 0 ? placed : flat * powf(placed / flat, falloff);
}

/* Of a sound field, only the first channel is sent. */
static int channels_sent(const struct mix_voice *voice) {
    return voice->reader.source.is_field ? 1 : voice->reader.source.channels;
}

/* One channel's share of each of a bus's rows. A positional voice is only panned, since the state
 * of a head or an HRTF belongs to its direct path. */
static void map_channel(const struct mix_voice *voice, bool reverb, int channel, float *gains) {
    const struct mixer *mixer = voice->pack->scene->mixer;
    int channels = channels_sent(voice);
    const struct spatial_lanes *lanes = &voice->pack->lanes;
    float share = 1 / (float)channels;
    if (reverb) {
        gains[mixer->channels] = voice->route.positional ? share : sqrtf(share);
    } else if (!voice->route.positional) {
        speakers_map_masked(mixer->options.layout, channels,
                            channels > 1 ? voice->reader.source.speakers : 0, channel,
                            (float)voice->pan.value, gains);
    } else {
        float left = lanes->left.to[voice->lane], right = lanes->right.to[voice->lane];
        float both = hypotf(left, right), placed = lanes->gain.to[voice->lane];
        float pan = both > 0 ? clampf(atan2f(right, left) * (4 / PI_F) - 1, -1, 1) : 0;
        speakers_map_masked(mixer->options.layout, 1, 0, 0, pan, gains);
        if (placed > 0) share *= both / placed; /* the pan law's own */
        for (int i = 0; i < mixer->channels; i++) gains[i] *= share;
    }
}

static void mix_send(struct mixer *mixer, const struct voice_buffer *buffer,
                     struct mix_send *send) {
    const struct mix_voice *voice = buffer->voice;
    int channels = channels_sent(voice);
    bool fresh = buffer->fresh || send->is_new;
    /* One that joins a voice that is being heard rises from silence. */
    bool rises = send->is_new && !buffer->fresh;
    send->is_new = false;
    float *rows[LAYOUT_MAX_CHANNELS];
    rows_point(rows, mixer->scratch.spare, channels);
    for (int i = 0; i < channels; i++) {
        struct blend_target copy =
            blend_line(rows[i], buffer->level, buffer->next_level, mixer->frames);
        mixer->blend->scale(buffer->rows[i], mixer->frames, &copy);
    }
    path_gains_apply(&send->gains, mixer, rows, channels, fresh);

    float gain = gain_by_place(voice, (float)send->falloff.value) *
                 gain_of_skipped(voice->route.bus, send->bus);
    for (int channel = 0; channel < channels; channel++) {
        float gains[LAYOUT_MAX_CHANNELS + 1] = {0}, *mixed = send->mixed[channel];
        struct blend_target targets[LAYOUT_MAX_CHANNELS + 1];
        int count = 0;
        map_channel(voice, send->reverb, channel, gains);
        for (int row = 0; row <= mixer->channels; row++) {
            float to = gains[row] * gain, from = fresh && !rises ? to : mixed[row];
            mixed[row] = to;
            if (from != 0 || to != 0)
                targets[count++] = blend_line(send->bus->rows[row], from, to, mixer->frames);
        }
        if (buffer->envelope) envelope_apply(buffer->envelope, rows[channel], mixer->frames);
        if (count) mixer->blend->add(rows[channel], mixer->frames, targets, count);
        send->bus->touched |= count > 0;
    }
}

void paths_split(struct mixer *mixer, const struct voice_buffer *buffer) {
    struct voice_extras *extras = mix_voice_extras(buffer->voice);
    SENDS_EACH(send, extras->sends) mix_send(mixer, buffer, send);
    path_gains_apply(&extras->direct, mixer, buffer->rows, buffer->voice->reader.source.channels,
                     buffer->fresh);
}
