/* Where a voice's sound parts ways, after its own filters: copies go to the buses of its sends, and
 * the rest goes on by the direct path. Each path has its own gain and shelves.
 *
 * But for paths_are_asked() and paths_outreach(), these functions are for a voice that has extras.
 */
#pragma once

#include "mix/voices/voice.h"

struct mix_send {
    struct mix_bus *bus; /* NULL for a free slot */
    bool reverb;
    bool is_leaving, is_new;
    struct ramp falloff;
    struct path_gains gains;
    float mixed[LAYOUT_MAX_CHANNELS][LAYOUT_MAX_CHANNELS + 1]; /* each channel, into each row */
};

/* Sends that have been taken away keep their slots while they fade out. */
struct mix_sends {
    struct mix_send slots[2 * VOICE_MAX_SENDS];
};

/* Whether a change of the direct path needs the voice's extras. */
bool paths_are_asked(const struct voice_properties *properties, property_mask changed);

void paths_set_direct(struct mix_voice *voice, const struct voice_properties *properties,
                      property_mask changed, uint32_t frames);

/* Replaces the sends of a voice whose extras have `sends`. */
void paths_set_sends(struct mix_voice *voice, const struct send_settings *sends, int count,
                     uint32_t frames);

/* Moves the fades on by one slice. True while any is under way. */
bool paths_advance(struct mix_voice *voice);

bool paths_are_needed(const struct voice_extras *extras);

/* Whether a send may be heard when distance and the cone have silenced the direct path. */
bool paths_have_own_falloff(struct mix_sends *sends);
static inline bool paths_outreach(const struct mix_voice *voice) {
    const struct voice_extras *extras = mix_voice_extras(voice);
    return extras && extras->sends && paths_have_own_falloff(extras->sends);
}

int paths_tail_frames(const struct mix_voice *voice);
void paths_leave_freed_buses(struct mix_voice *voice);

/* Feeds the sends, and leaves the direct path in the buffer. */
void paths_split(struct mixer *mixer, const struct voice_buffer *buffer);
