#include "mix/voices/shed.h"

#include <string.h>

#include "mix/voices/voice.h"

/* Orders by priority, then by loudness. It is 0 for a voice that would be silent anyway. */
static uint32_t importance(const struct mix_voice *voice) {
    if (voice->phase != VOICE_RUNNING || voice->suspended || mix_voice_is_silenced(voice)) return 0;
    float loudness = ramp_ceiling(&voice->volume) * voice->route.bus->max_gain;
    if (voice->route.positional)
        loudness *= mix_voice_reach(voice, voice->pack, voice->lane,
                                    voice->pack->lanes.gain.to[voice->lane]);
    if (loudness < AUDIBLE_GAIN) return 0;
    if (voice->audible && !voice->shed)
        loudness *= 1.25f; /* so that near equals do not take turns */
    uint32_t bits;
    memcpy(&bits, &loudness, sizeof bits);
    uint32_t priority = (uint32_t)(MAX(MIN(voice->priority, INT16_MAX), INT16_MIN) - INT16_MIN);
    return priority << 16 | bits >> 15;
}

/* Sleeping voices have yet to start, so they are neither heard nor shed. */
static unsigned ranked_lanes(const struct pack *pack) {
    return pack->used & ~pack->sleeping;
}

/* Finds the importance of the last voice within the quota, a byte at a time, and leaves in
 * `vacancies` how many of just that importance fit. */
static uint32_t find_threshold(struct mix_scene *scene, int *vacancies) {
    uint32_t threshold = 0;
    for (int shift = 24; shift >= 0; shift -= 8) {
        int counts[256] = {0};
        LIST_EACH(link, &scene->packs) {
            const struct pack *pack = CONTAINER_OF(link, struct pack, link);
            LANES_EACH(lane, ranked_lanes(pack)) {
                if ((pack->importance[lane] ^ threshold) >> shift < 256)
                    counts[pack->importance[lane] >> shift & 255]++;
            }
        }
        uint32_t byte = 255;
        for (; byte && counts[byte] < *vacancies; byte--) *vacancies -= counts[byte];
        threshold |= byte << shift;
    }
    return threshold;
}

void shed_voices(struct mix_scene *scene) {
    scene->quota.ranked = 0;
    LIST_EACH(link, &scene->packs) {
        struct pack *pack = CONTAINER_OF(link, struct pack, link);
        LANES_EACH(lane, ranked_lanes(pack))
        pack->importance[lane] = importance(&pack->voices[lane]);
        scene->quota.ranked += __builtin_popcount(pack->used);
    }
    int vacancies = scene->quota.voices;
    uint32_t threshold = scene->quota.threshold = find_threshold(scene, &vacancies);
    LIST_EACH(link, &scene->packs) {
        struct pack *pack = CONTAINER_OF(link, struct pack, link);
        LANES_EACH(lane, ranked_lanes(pack)) {
            struct mix_voice *voice = &pack->voices[lane];
            uint32_t own = pack->importance[lane];
            bool shed = own && (own < threshold || (own == threshold && vacancies-- <= 0));
            if (shed == voice->shed) continue;
            voice->shed = shed;
            scene->quota.shed += shed ? 1 : -1;
            mix_voice_regate_at(voice, scene->mixer->time);
        }
    }
}

void shed_newcomer(struct mix_voice *voice) {
    struct shed_quota *quota = &voice->pack->scene->quota;
    if (!quota->shed) return;
    uint32_t own = importance(voice);
    if (!own || own > quota->threshold) return;
    voice->shed = true;
    quota->shed++;
    mix_voice_regate(voice);
}
