#include "model/hearing/hearing.h"

#include <stdlib.h>

#include "base/log.h"
#include "base/numbers.h"
#include "dsp/hrtf.h"
#include "mix/command.h"
#include "model/core/core.h"
#include "model/hearing/hrtf_sets.h"
#include "model/scenes/scene.h"
#include "model/scenes/scene_set.h"
#include "protocol/codec.h"

/* A scene's or the profile's own SOFA file, if it has one. */
struct set_choice {
    struct hrtf_set *chosen;
    struct hrtf_set *candidate; /* of the change that waits, or has just been prepared */
};

struct hearing {
    struct module module;
    struct core *core;
    struct hrtf_sets sets;
    struct wire_profile *profile;
    struct set_choice profile_set;
    bool profile_is_reserved;
    struct hrtf_set *default_set; /* NULL until it is needed */
    bool is_stale;                /* some scene has not been sent what it should have */
};

struct scene_hearing {
    enum wire_spatial spatial;
    float head_radius;                        /* 0 for the profile's */
    float rear_cue, rear_pitch, height_pitch; /* NAN for the profile's */
    struct set_choice set;
    struct binaural_settings sent;
};

#define MODULE_NAME "hearing"

static struct hearing *hearing_of(const struct core *core) {
    return CONTAINER_OF(core_find_module(core, MODULE_NAME), struct hearing, module);
}

/* In a scene an empty path means the default set, whatever the profile has. In the profile it is
 * the same as none, which loads nothing until a scene needs it. */
static const char *file_of(const struct wire_profile *profile) {
    return profile->hrtf && *profile->hrtf ? profile->hrtf : NULL;
}

static bool is_waiting(const struct set_choice *choice) {
    return choice->candidate && choice->candidate->state == HRTF_SET_LOADING;
}

static enum preparation prepare_file(struct hearing *hearing, struct set_choice *choice,
                                     const char *path, bool remote, const struct game *game,
                                     struct fault *fault) {
    if (is_waiting(choice)) return PREPARATION_PENDING;
    if (!path) return PREPARATION_DONE;
    struct hrtf_set *set = hrtf_sets_use(&hearing->sets, *path ? path : NULL, remote, game, fault);
    hrtf_set_replace(&choice->candidate, set);
    if (!set) return PREPARATION_FAILED;
    if (set->state == HRTF_SET_LOADING) return PREPARATION_PENDING;
    if (set->state == HRTF_SET_READY) return PREPARATION_DONE;
    *fault = set->fault;
    hrtf_set_replace(&choice->candidate, NULL);
    return PREPARATION_FAILED;
}

static void choose_file(struct set_choice *choice, const char *path) {
    hrtf_set_replace(&choice->chosen, path ? choice->candidate : NULL);
    if (path) choice->candidate = NULL;
}

static void forget_files(struct set_choice *choice) {
    hrtf_set_replace(&choice->chosen, NULL);
    hrtf_set_replace(&choice->candidate, NULL);
}

static bool need_default_set(struct hearing *hearing, struct fault *fault) {
    if (!hearing->default_set)
        hearing->default_set = hrtf_sets_use(&hearing->sets, NULL, false, NULL, fault);
    if (hearing->default_set) return true;
    fault_prefix(fault, "the default HRTF set, which comes with libmysofa");
    return false;
}

/* A change to `spatial` may need the default set, whose absence should be an error now. */
static enum preparation prepare_default(struct hearing *hearing, bool needed, struct fault *fault) {
    return !needed || need_default_set(hearing, fault) ? PREPARATION_DONE : PREPARATION_FAILED;
}

/* NULL while it loads. */
static struct hrtf *hrtf_for(struct hearing *hearing, const struct scene_hearing *own) {
    struct hrtf_set *set = own->set.chosen ? own->set.chosen : hearing->profile_set.chosen;
    struct fault fault;
    if (!set && need_default_set(hearing, &fault)) set = hearing->default_set;
    return set && set->state == HRTF_SET_READY ? set->hrtf : NULL;
}

static float own_or(float own, float profiles) {
    return isnan(own) ? profiles : own;
}

static struct binaural_settings settings_for(struct hearing *hearing,
                                             const struct scene_hearing *own) {
    const struct wire_profile *profile = hearing->profile;
    enum wire_spatial spatial = own->spatial == WIRE_SPATIAL_AUTO ? profile->spatial : own->spatial;
    struct binaural_settings settings = {
        .mode = profile->mono ? BINAURAL_CENTRE : BINAURAL_PAN,
        .rear_cue = profile->mono ? 0 : own_or(own->rear_cue, profile->rear_cue),
        .rear_pitch = own_or(own->rear_pitch, profile->rear_pitch),
        .height_pitch = own_or(own->height_pitch, profile->height_pitch)};
    if (profile->mono || hearing->core->layout != LAYOUT_STEREO ||
        (spatial != WIRE_SPATIAL_HEAD && spatial != WIRE_SPATIAL_HRTF))
        return settings;
    if (spatial == WIRE_SPATIAL_HRTF) settings.hrtf = hrtf_for(hearing, own);
    settings.mode = settings.hrtf ? BINAURAL_HRTF : BINAURAL_HEAD;
    settings.head_radius = own->head_radius > 0 ? own->head_radius : profile->head_radius;
    return settings;
}

static void send_settings(struct hearing *hearing, struct scene *scene, struct scene_hearing *own,
                          uint64_t at) {
    struct binaural_settings settings = settings_for(hearing, own);
    if (settings.mode == own->sent.mode && settings.hrtf == own->sent.hrtf &&
        settings.head_radius == own->sent.head_radius && settings.rear_cue == own->sent.rear_cue &&
        settings.rear_pitch == own->sent.rear_pitch &&
        settings.height_pitch == own->sent.height_pitch)
        return;
    hrtf_retain(settings.hrtf);
    if (command_set_binaural(scene->mix, &settings, scene->changing_over, at)) {
        own->sent = settings;
    } else {
        hrtf_release(settings.hrtf);
        hearing->is_stale = true;
    }
}

static void update_scene(struct hearing *hearing, struct scene *scene) {
    send_settings(hearing, scene, scene->hearing, AT_ONCE);
}

static void update_scenes(struct hearing *hearing) {
    hearing->is_stale = false;
    LIST_EACH(link, &hearing->core->scenes) {
        struct scene *scene = CONTAINER_OF(link, struct scene, in_core);
        if (scene->hearing) update_scene(hearing, scene);
    }
}

/* No call waits for these sets, so only the log can say that they failed. */
static void review_finished_sets(struct hearing *hearing) {
    hearing->sets.any_finished = false;
    hearing->is_stale = true;
    struct hrtf_set *chosen = hearing->profile_set.chosen, *fallback = hearing->default_set;
    if (chosen && chosen->state == HRTF_SET_FAILED) {
        log_line("profile.hrtf: %s; using the default set", chosen->fault.message);
        hrtf_set_replace(&hearing->profile_set.chosen, NULL);
    }
    if (fallback && fallback->state == HRTF_SET_FAILED)
        log_line("%s; using the head model", fallback->fault.message);
}

static bool poll_sets(struct module *module) {
    struct hearing *hearing = CONTAINER_OF(module, struct hearing, module);
    if (hearing->sets.any_finished) review_finished_sets(hearing);
    if (hearing->is_stale) update_scenes(hearing);
    return hearing->is_stale;
}

static bool is_settled(struct module *module) {
    poll_sets(module);
    return CONTAINER_OF(module, struct hearing, module)->sets.loading == 0;
}

static bool add_scene(struct module *module, struct scene *scene, struct fault *fault) {
    scene->hearing = calloc(1, sizeof *scene->hearing);
    if (!scene->hearing) return fail_no_memory(fault);
    scene->hearing->rear_cue = scene->hearing->rear_pitch = scene->hearing->height_pitch = NAN;
    update_scene(CONTAINER_OF(module, struct hearing, module), scene);
    return true;
}

static void change_scene(struct module *module, struct scene *scene,
                         const struct wire_scene_properties *change) {
    if (change->named.hrtf) choose_file(&scene->hearing->set, change->hrtf);
    uint64_t at = core_at(scene->core, AT_ONCE);
    struct wire_scene_properties settings = *scene->settings;
    struct scene_hearing planned = *scene->hearing, *own = scene->hearing;
    if (scheduled_is_later(scene->core, at)) {
        scheduled_overlay(scene->core, &scene_change_class, scene, &settings);
        own = &planned;
    }
    own->spatial = settings.spatial;
    own->head_radius = settings.has.head_radius ? settings.head_radius : 0;
    own->rear_cue = settings.has.rear_cue ? settings.rear_cue : NAN;
    own->rear_pitch = settings.has.rear_pitch ? settings.rear_pitch : NAN;
    own->height_pitch = settings.has.height_pitch ? settings.height_pitch : NAN;
    /* A scheduled change may come between what was sent last and this, so this is always sent. */
    if (change->named.spatial || change->named.head_radius || change->named.rear_cue ||
        change->named.rear_pitch || change->named.height_pitch)
        own->sent.rear_cue = NAN;
    else if (own == &planned && !change->named.hrtf)
        return;
    send_settings(CONTAINER_OF(module, struct hearing, module), scene, own, at);
}

static void end_scene(struct module *module, struct scene *scene) {
    (void)module;
    if (scene->hearing) forget_files(&scene->hearing->set);
    free(scene->hearing);
    scene->hearing = NULL;
}

static void destroy(struct module *module) {
    struct hearing *hearing = CONTAINER_OF(module, struct hearing, module);
    hrtf_sets_destroy(&hearing->sets);
    free(hearing->profile);
    free(hearing);
}

static bool adopt_profile(struct hearing *hearing, const struct wire_profile *profile,
                          struct fault *fault) {
    struct hearing_settings settings = {
        .mono = profile->mono,
        .keep_awake = profile->keep_awake,
        .balance = profile->balance,
        .ceiling = gain_from_db(profile->ceiling),
    };
    struct wire_profile *copy = wire_clone(&wire_profile_type, profile);
    if (!copy || !command_set_hearing(hearing->core->mixer, &settings)) {
        free(copy);
        return fail_no_memory(fault);
    }
    free(hearing->profile);
    hearing->profile = copy;
    hearing->core->guide = profile->guide;
    return true;
}

static bool adopt_saved_profile(struct hearing *hearing, struct fault *fault) {
    const struct wire_value *saved = hearing->core->settings->profile;
    struct wire_profile profile = wire_profile_defaults;
    struct wire_arena *arena = wire_arena_create();
    if (!arena) return fail_no_memory(fault);
    bool valid = !saved || wire_decode(&wire_profile_type, saved, &profile, arena, fault);
    if (!valid) fault_prefix(fault, "%s: profile", hearing->core->settings->config);
    memset(&profile.named, 0, sizeof profile.named);
    bool adopted = valid && adopt_profile(hearing, &profile, fault);
    wire_arena_free(arena);
    return adopted;
}

bool hearing_start(struct core *core, struct fault *fault) {
    static const struct module_class class = {.name = MODULE_NAME,
                                              .poll = poll_sets,
                                              .is_settled = is_settled,
                                              .scene_created = add_scene,
                                              .scene_changed = change_scene,
                                              .scene_ended = end_scene,
                                              .destroy = destroy};
    struct hearing *hearing = calloc(1, sizeof *hearing);
    if (!hearing) return fail_no_memory(fault);
    hearing->core = core;
    hrtf_sets_init(&hearing->sets, core);
    core_add_module(core, &hearing->module, &class);
    if (!adopt_saved_profile(hearing, fault)) return false;

    /* A set that has gone missing must not keep the player from all sound. */
    const char *path = file_of(hearing->profile);
    struct fault missing;
    if (path &&
        !(hearing->profile_set.chosen = hrtf_sets_use(&hearing->sets, path, false, NULL, &missing)))
        log_line("profile.hrtf: %s; using the default set", missing.message);
    return true;
}

enum preparation hearing_prepare_scene(struct scene *scene,
                                       const struct wire_scene_properties *change, bool remote,
                                       struct fault *fault) {
    struct hearing *hearing = hearing_of(scene->core);
    struct set_choice *choice = &scene->hearing->set;
    enum preparation preparation =
        prepare_file(hearing, choice, change->hrtf, remote, scene->game, fault);
    if (preparation != PREPARATION_DONE) return preparation;
    bool has_file = change->hrtf || choice->chosen || hearing->profile_set.chosen;
    return prepare_default(hearing, change->spatial == WIRE_SPATIAL_HRTF && !has_file, fault);
}

const struct binaural_settings *hearing_of_scene(const struct scene *scene) {
    return &scene->hearing->sent;
}

const struct wire_profile *hearing_profile(const struct core *core) {
    return hearing_of(core)->profile;
}

enum preparation hearing_prepare_profile(struct core *core, const struct wire_profile *change,
                                         struct fault *fault) {
    struct hearing *hearing = hearing_of(core);
    struct set_choice *choice = &hearing->profile_set;
    if (hearing->profile_is_reserved) return PREPARATION_PENDING;
    enum preparation preparation =
        prepare_file(hearing, choice, file_of(change), false, NULL, fault);
    if (preparation != PREPARATION_DONE) return preparation;
    bool has_file = file_of(change) || choice->chosen;
    return prepare_default(hearing, change->spatial == WIRE_SPATIAL_HRTF && !has_file, fault);
}

bool hearing_change_profile(struct core *core, const struct wire_profile *change,
                            struct fault *fault) {
    struct hearing *hearing = hearing_of(core);
    struct wire_profile merged = *hearing->profile;
    wire_merge(&wire_profile_type, &merged, change);
    if (!adopt_profile(hearing, &merged, fault)) return false;
    if (change->named.hrtf) choose_file(&hearing->profile_set, file_of(change));
    update_scenes(hearing);
    return true;
}

void hearing_note_profile_saved(struct core *core) {
    struct wire_profile *profile = hearing_of(core)->profile;
    memset(&profile->named, 0, sizeof profile->named);
}

void hearing_reserve_profile(struct core *core, bool reserved) {
    hearing_of(core)->profile_is_reserved = reserved;
}

bool hearing_profile_is_reserved(const struct core *core) {
    return hearing_of(core)->profile_is_reserved;
}

vec3 hearing_turn_with_head(const struct core *core, vec3 direction, bool is_relative) {
    if (is_relative) return direction;
    vec3 axis = vec3_scale(vec3_from(core->head), -1);
    vec3 twice = vec3_scale(vec3_cross(axis, direction), 2);
    return vec3_add(vec3_add_scaled(direction, twice, core->head[3]), vec3_cross(axis, twice));
}
