/* Load shedding: which scenes give way when the mixer cannot keep up, and by how much.
 *
 * The time that there is gets shared out evenly, and only a scene that costs more than its share
 * loses anything: effects (buses/bypass.h) or voices (voices/shed.h), whichever cost it more. A
 * scene that has neither left to lose is suspended. Shedding is quick, and restoring is slow. */
#include "mix/buses/bus.h"
#include "mix/voices/shed.h"

#define HIGH_LOAD 0.85f
#define LOW_LOAD 0.6f
#define TARGET_LOAD ((HIGH_LOAD + LOW_LOAD) / 2)
#define WORST_LOAD 2.0f   /* a block counts for no more, so one stall of the thread sheds nothing */
#define LEAST_BUDGET 0.3f /* if all scenes cost less than this, the overload is not their doing */
#define LIGHT_VOICES_LOAD 0.1f /* a scene keeps this much while others have anything to shed */
#define SMOOTHING_SECONDS 0.05f
#define SUSPENDED_SMOOTHING 0.5f /* such a scene is seldom measured */
#define REVIEW_SECONDS 0.05f
#define URGENT_REVIEW_SECONDS 0.02f /* long enough for those just shed to fall silent */

enum {
    SMALLEST_QUOTA = 32, /* so few voices cannot be the cause of an overload */
    LARGEST_QUOTA = 1 << 24,
    SILENT_CROWD = 32, /* silent voices for each audible one, at which they are the greater cost */
    LONGEST_STRIDE = 64,
    VOICES_RANKED_A_FRAME = 4, /* on average, so that ranking a crowd is itself a small cost */
    MOST_SUSPENSIONS = 16,     /* in one review */
};

static struct mix_scene *scene_at(struct link *link) {
    return CONTAINER_OF(link, struct mix_scene, link);
}

static float full_load(const struct mix_scene *scene) {
    const float *loads = scene->quota.loads;
    return loads[COST_VOICES] + loads[COST_EFFECTS] + loads[COST_REST];
}

static float present_load(const struct mix_scene *scene) {
    return scene->quota.suspended ? 0 : full_load(scene);
}

/* A game gets one share, however many scenes it has. */
static float weight(const struct mix_scene *scene) {
    return 1 / (float)(1 + SHOWN(scene->quota.siblings));
}

static void note_loads(struct mixer *mixer, float load, float smoothing) {
    float per_tick = load / MAX(mixer->meter.total.last, 1);
    LIST_EACH(link, &mixer->scenes) {
        struct mix_scene *scene = scene_at(link);
        struct shed_quota *quota = &scene->quota;
        for (int part = 0; !quota->skips_block && part < COST_PARTS; part++) {
            float sample = scene->cost.parts[part].last * per_tick;
            quota->loads[part] = cost_smooth(quota->loads[part], sample, quota->samples[part],
                                             quota->suspended ? SUSPENDED_SMOOTHING : smoothing);
            quota->samples[part] = sample;
        }
    }
}

/* What all scenes would cost if no game took more than `share`. */
static float load_within(struct mixer *mixer, float share) {
    float sum = 0;
    LIST_EACH(link, &mixer->scenes) {
        sum += fminf(present_load(scene_at(link)), share * weight(scene_at(link)));
    }
    return sum;
}

/* The largest share at which all scenes fit into the budget, by bisection. */
static float fair_share(struct mixer *mixer, float budget) {
    float low = 0, high = 0;
    LIST_EACH(link, &mixer->scenes) {
        high = fmaxf(high, present_load(scene_at(link)) / weight(scene_at(link)));
    }
    for (int step = 0; step < 16; step++) {
        float middle = (low + high) / 2;
        *(load_within(mixer, middle) > budget ? &high : &low) = middle;
    }
    return low;
}

/* These return the load that they save. */
static float cut_voices(struct mix_scene *scene, float wanted_load) {
    struct shed_quota *quota = &scene->quota;
    float load = quota->loads[COST_VOICES];
    if (wanted_load >= load) return 0;
    bool is_crowded = scene->awake > SILENT_CROWD * MAX(scene->audible, SMALLEST_QUOTA);
    if (is_crowded && quota->stride < LONGEST_STRIDE) {
        quota->stride = 2 * MAX(quota->stride, 1);
        return load / 2;
    }
    if (scene->audible <= SMALLEST_QUOTA) return 0;
    quota->voices = MAX((int)((float)scene->audible * wanted_load / load), SMALLEST_QUOTA);
    quota->ranks_at = 0;
    return load * (1 - (float)quota->voices / (float)scene->audible);
}

static float cut_scene(struct mix_scene *scene, float allowed, float kept_for_voices) {
    float *loads = scene->quota.loads;
    float voices = loads[COST_VOICES], effects = loads[COST_EFFECTS];
    float both = fmaxf(allowed - loads[COST_REST], 0);
    float for_voices = fmaxf(fmaxf(both / 2, both - effects), kept_for_voices);
    float for_effects = fmaxf(both - fminf(for_voices, voices), 0);
    loads[COST_VOICES] -= cut_voices(scene, for_voices);
    if (for_effects < effects)
        loads[COST_EFFECTS] -= shed_effects(scene, effects, effects - for_effects);
    loads[COST_EFFECTS] = fmaxf(loads[COST_EFFECTS], 0);
    return voices + effects - loads[COST_VOICES] - loads[COST_EFFECTS];
}

static float cut_scenes(struct mixer *mixer, float share, float kept_for_voices) {
    float saved = 0;
    LIST_EACH(link, &mixer->scenes) {
        struct mix_scene *scene = scene_at(link);
        float allowed = share * weight(scene);
        if (present_load(scene) > allowed) saved += cut_scene(scene, allowed, kept_for_voices);
    }
    return saved;
}

/* What a scene would still cost with the smallest quota of voices. */
static float least_load(const struct mix_scene *scene) {
    float kept = SMALLEST_QUOTA / (float)MAX(scene->audible, SMALLEST_QUOTA);
    return full_load(scene) - scene->quota.loads[COST_VOICES] * (1 - kept);
}

/* The most that quotas of voices could save in the scenes that are over their share. */
static float load_of_spare_voices(struct mixer *mixer, float share) {
    float sum = 0;
    LIST_EACH(link, &mixer->scenes) {
        const struct mix_scene *scene = scene_at(link);
        sum += fmaxf(present_load(scene) - fmaxf(least_load(scene), share * weight(scene)), 0);
    }
    return sum;
}

/* A suspension is for the sake of others, so the last scene that sounds is never suspended. */
static float suspend_costliest(struct mixer *mixer) {
    struct mix_scene *costliest = NULL;
    int sounding = 0;
    LIST_EACH(link, &mixer->scenes) {
        struct mix_scene *scene = scene_at(link);
        if (scene->quota.suspended || scene->ending) continue;
        sounding += scene->root->sounding;
        if (!costliest ||
            least_load(scene) / weight(scene) > least_load(costliest) / weight(costliest))
            costliest = scene;
    }
    if (!costliest || sounding == costliest->root->sounding) return 0;
    costliest->quota.suspended = true;
    costliest->quota.blocks = mixer->shedder.suspensions++; /* so that their turns differ */
    ramp_start(&costliest->quota.muting, 1, mixer->quick_frames);
    return full_load(costliest);
}

static void tighten(struct mixer *mixer) {
    struct shedder *shedder = &mixer->shedder;
    float total = load_within(mixer, INFINITY);
    float budget = fmaxf(total * TARGET_LOAD / shedder->load, LEAST_BUDGET);
    if (total <= budget) return;
    float share = fair_share(mixer, budget), excess = total - budget, too_little = excess / 16;
    float saved = cut_scenes(mixer, share, LIGHT_VOICES_LOAD);
    if (saved < too_little && total > TARGET_LOAD) {
        if (load_of_spare_voices(mixer, share) > excess / 2) saved += cut_scenes(mixer, share, 0);
        for (int i = saved < too_little ? MOST_SUSPENSIONS : 0; i && saved < excess; i--)
            saved += suspend_costliest(mixer);
    }
    shedder->load *= fmaxf(1 - saved / total, 0);
}

/* Returns the load that it adds. */
static float loosen(struct mix_scene *scene, float headroom) {
    struct shed_quota *quota = &scene->quota;
    if (quota->suspended) {
        if (full_load(scene) > headroom) return 0;
        quota->suspended = false;
        ramp_start(&quota->muting, 0, scene->mixer->quick_frames);
        return full_load(scene);
    }
    if (quota->stride > 1 && quota->loads[COST_VOICES] < headroom) {
        quota->stride /= 2;
        return quota->loads[COST_VOICES];
    }
    if (quota->ranks_at <= scene->mixer->time)
        quota->voices = MIN(quota->voices + quota->voices / 8, LARGEST_QUOTA);
    return quota->shed_buses ? restore_effects(scene, headroom) : 0;
}

static void rank_voices(struct mix_scene *scene) {
    struct shed_quota *quota = &scene->quota;
    if (!quota->voices || quota->suspended || quota->ranks_at > scene->mixer->time) return;
    shed_voices(scene);
    quota->ranks_at = scene->mixer->time + quota->ranked / VOICES_RANKED_A_FRAME;
    if (!quota->shed) quota->voices = 0;
}

void mixer_report_load(struct mixer *mixer, float load) {
    struct shedder *shedder = &mixer->shedder;
    float rate = (float)mixer->options.rate, seconds = (float)mixer->options.block / rate;
    float smoothing = seconds / (seconds + SMOOTHING_SECONDS);
    note_loads(mixer, MIN(load, WORST_LOAD), smoothing);
    shedder->load = lerpf(shedder->load, MIN(load, WORST_LOAD), smoothing);
    bool overloaded = shedder->load > HIGH_LOAD, relaxed = shedder->load < LOW_LOAD;
    float waited = (float)(mixer->time - shedder->reviewed_at) / rate;
    if (waited < (overloaded ? URGENT_REVIEW_SECONDS : REVIEW_SECONDS)) return;
    shedder->reviewed_at = mixer->time;

    if (overloaded) tighten(mixer);
    LIST_EACH(link, &mixer->scenes) {
        if (relaxed) shedder->load += loosen(scene_at(link), TARGET_LOAD - shedder->load);
        rank_voices(scene_at(link));
    }
}
