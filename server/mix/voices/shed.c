#include "mix/voices/shed.h"

#include <string.h>

#include "mix/voices/voice.h"

#define HIGH_LOAD 0.85f
#define LOW_LOAD 0.6f
#define WORST_LOAD 2.0f /* a block counts for no more, so one stall of the thread sheds nothing */
#define SMOOTHING_SECONDS 0.05f
#define REVIEW_SECONDS 0.05f
#define URGENT_REVIEW_SECONDS 0.02f /* long enough for those just shed to fall silent */

/* So few voices cannot be the cause of an overload. */
enum { SMALLEST_QUOTA = 32 };

/* Orders by priority, then by loudness. It is 0 for a voice that would be silent anyway. */
static uint32_t importance(const struct mix_voice *voice) {
    if (voice->phase != VOICE_RUNNING || voice->suspended || mix_voice_is_silenced(voice)) return 0;
    float loudness = ramp_ceiling(&voice->volume) * voice->route.bus->max_gain;
    if (voice->route.positional) loudness *= voice->pack->lanes.gain.to[voice->lane];
    if (loudness < AUDIBLE_GAIN) return 0;
    if (voice->audible && !voice->shed)
        loudness *= 1.25f; /* so that near equals do not take turns */
    uint32_t bits;
    memcpy(&bits, &loudness, sizeof bits);
    uint32_t priority = (uint32_t)(MAX(MIN(voice->priority, INT16_MAX), INT16_MIN) - INT16_MIN);
    return priority << 16 | bits >> 15;
}

/* Finds the importance of the last voice within the quota, a byte at a time, and leaves in
 * `vacancies` how many of just that importance fit. */
static uint32_t find_threshold(struct mix_scene *scene, int *vacancies) {
    uint32_t threshold = 0;
    for (int shift = 24; shift >= 0; shift -= 8) {
        int counts[256] = {0};
        LIST_EACH(link, &scene->packs) {
            const struct pack *pack = CONTAINER_OF(link, struct pack, link);
            LANES_EACH(lane, pack->used) {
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

static void enforce_quota(struct mix_scene *scene) {
    LIST_EACH(link, &scene->packs) {
        struct pack *pack = CONTAINER_OF(link, struct pack, link);
        LANES_EACH(lane, pack->used) pack->importance[lane] = importance(&pack->voices[lane]);
    }
    int vacancies = scene->quota.voices;
    uint32_t threshold = scene->quota.threshold = find_threshold(scene, &vacancies);
    LIST_EACH(link, &scene->packs) {
        struct pack *pack = CONTAINER_OF(link, struct pack, link);
        LANES_EACH(lane, pack->used) {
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

static void tighten(struct mixer *mixer) {
    struct mix_scene *heaviest = NULL;
    LIST_EACH(link, &mixer->scenes) {
        struct mix_scene *scene = CONTAINER_OF(link, struct mix_scene, link);
        if (!heaviest || scene->audible > heaviest->audible) heaviest = scene;
    }
    if (!heaviest || heaviest->audible <= SMALLEST_QUOTA) return;
    float share = (HIGH_LOAD + LOW_LOAD) / 2 / mixer->shedder.load;
    heaviest->quota.voices = MAX((int)((float)heaviest->audible * share), SMALLEST_QUOTA);
    mixer->shedder.load *= share;
}

void mixer_report_load(struct mixer *mixer, float load) {
    struct shedder *shedder = &mixer->shedder;
    float rate = (float)mixer->options.rate, seconds = (float)mixer->options.block / rate;
    shedder->load =
        lerpf(shedder->load, MIN(load, WORST_LOAD), seconds / (seconds + SMOOTHING_SECONDS));
    bool overloaded = shedder->load > HIGH_LOAD;
    float waited = (float)(mixer->time - shedder->reviewed_at) / rate;
    if (waited < (overloaded ? URGENT_REVIEW_SECONDS : REVIEW_SECONDS)) return;
    shedder->reviewed_at = mixer->time;

    if (overloaded) tighten(mixer);
    LIST_EACH(link, &mixer->scenes) {
        struct mix_scene *scene = CONTAINER_OF(link, struct mix_scene, link);
        if (!scene->quota.voices) continue;
        if (shedder->load < LOW_LOAD) scene->quota.voices += scene->quota.voices / 8;
        enforce_quota(scene);
        if (!scene->quota.shed) scene->quota.voices = 0;
    }
}
