#include "model/cues/whereabouts.h"

#include <stdlib.h>

#include "base/numbers.h"
#include "model/core/core.h"
#include "model/hearing/hearing.h"
#include "model/scenes/scene.h"

#define MODULE_NAME "whereabouts"
#define REVIEW_SECONDS 0.01f

/* Scenes share these evenly, and a scene with more voices than its share goes round them. */
enum { VOICES_A_REVIEW = 512 };

struct whereabouts {
    struct module module;
    struct core *core;
    bool is_followed;
    uint64_t period; /* of the last review. They lie on a grid, so a manual clock repeats them */
};

bool whereabouts_has(const char *name) {
    return !strcmp(name, "distance") || !strcmp(name, "azimuth") || !strcmp(name, "elevation");
}

float whereabouts_read(const struct scene *scene, const struct voice_properties *effective,
                       const char *name) {
    if (!effective->positional || !whereabouts_has(name)) return 0;
    struct voice_geometry geometry = voice_measure(scene->core->mixer, effective,
                                                   &scene->properties, &scene->listener.properties);
    if (!strcmp(name, "distance")) return geometry.distance;
    vec3 to = hearing_turn_with_head(scene->core, geometry.direction, effective->relative);
    float level = hypotf(to.x, to.z);
    if (!strcmp(name, "elevation")) return atan2f(to.y, level) * (180 / PI_F);
    return level > 0 ? atan2f(to.x == 0 ? 0 : to.x, -to.z) * (180 / PI_F) : 0;
}

static uint64_t current_period(const struct core *core) {
    return core_time(core) / (uint64_t)(REVIEW_SECONDS * (float)core->rate);
}

void whereabouts_follow(struct whereabouts_follower *follower, struct voice *voice) {
    struct scene *scene = voice->object.scene;
    struct whereabouts *all =
        CONTAINER_OF(core_find_module(scene->core, MODULE_NAME), struct whereabouts, module);
    if (!all->is_followed) all->period = current_period(scene->core);
    all->is_followed = true;
    follower->voice = voice;
    list_append(&scene->whereabouts_followers, &follower->link);
}

static void review_scene(struct scene *scene, int most) {
    struct link *followers = &scene->whereabouts_followers, *last = followers->previous;
    for (struct link *link = NULL; most-- && link != last && !list_is_empty(followers);) {
        list_remove(link = followers->next);
        list_append(followers, link);
        voice_notify_parameters(CONTAINER_OF(link, struct whereabouts_follower, link)->voice,
                                REVIEW_SECONDS);
    }
}

static bool review(struct module *module) {
    struct whereabouts *all = CONTAINER_OF(module, struct whereabouts, module);
    struct core *core = all->core;
    if (!all->is_followed || all->period == current_period(core)) return false;
    all->period = current_period(core);
    int scenes = 0;
    LIST_EACH(link, &core->scenes) {
        scenes += !list_is_empty(&CONTAINER_OF(link, struct scene, in_core)->whereabouts_followers);
    }
    all->is_followed = scenes > 0;
    if (!scenes) return false;
    commands_set_fade_curve(core->mixer, FADE_JOINING);
    LIST_EACH(link, &core->scenes) {
        review_scene(CONTAINER_OF(link, struct scene, in_core), MAX(VOICES_A_REVIEW / scenes, 1));
    }
    commands_set_fade_curve(core->mixer, FADE_LINEAR);
    return false;
}

static void destroy(struct module *module) {
    free(CONTAINER_OF(module, struct whereabouts, module));
}

bool whereabouts_start(struct core *core, struct fault *fault) {
    static const struct module_class class = {
        .name = MODULE_NAME, .poll = review, .destroy = destroy};
    struct whereabouts *all = calloc(1, sizeof *all);
    if (!all) return fail_no_memory(fault);
    all->core = core;
    core_add_module(core, &all->module, &class);
    return true;
}
