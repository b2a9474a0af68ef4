#include "model/cues/contacts.h"

#include <stdlib.h>

#include "base/numbers.h"
#include "model/core/core.h"
#include "model/core/registry.h"
#include "model/cues/manifold.h"
#include "model/scenes/scene.h"
#include "model/voices/voice_set.h"

#define SLIDE_FADE 0.03f
#define SLIDE_FADE_IN 0.01f
enum { PAUSE_SECONDS = 2, SILENT_GAME_SECONDS = 1, MOST_STARTS_A_STEP = 1024 };

struct slide {
    uint64_t bodies[2];
    uint64_t voice; /* a handle, since anyone may end it */
    char cue[WIRE_KEY_SIZE];
    float volume, pitch; /* the cue's own factors */
    bool paused;
    uint64_t paused_at;
};

struct reporter {
    struct link link;
    struct client *client;
    struct scene *scene;
    struct slide *slides; /* in the order of their bodies */
    size_t slide_count;
    uint64_t reported_at, swept_at;
    int starts_left; /* in this step */
};

static struct voice *voice_of(const struct reporter *reporter, const struct slide *slide) {
    struct fault ignored;
    return slide->voice ? voice_find(reporter->scene, slide->voice, &ignored) : NULL;
}

static struct wire_voice_properties positioned(vec3 position, float volume, float pitch) {
    struct wire_voice_properties properties = wire_voice_properties_defaults;
    vec3_store(properties.position, position);
    properties.volume = fminf(volume, CUE_MOST_VOLUME);
    properties.pitch = clampf(pitch, CUE_LEAST_PITCH, CUE_MOST_PITCH);
    properties.has.position = properties.has.volume = properties.has.pitch = true;
    properties.named = properties.has;
    return properties;
}

static struct voice *play(struct reporter *reporter, struct cue *cue, vec3 position, float volume,
                          float pitch, bool slides) {
    if (!reporter->starts_left ||
        cue_is_cooling(cue, reporter->reported_at, reporter->scene->core->rate))
        return NULL;
    if (slides && !cue_try_free_instance(cue)) return NULL;
    reporter->starts_left--;
    struct wire_voice_properties properties = positioned(position, volume, pitch);
    properties.loop = slides;
    properties.has.loop = properties.named.loop = true;
    struct wire_voice_start start = wire_voice_start_defaults;
    start.tag = cue->name;
    start.fade_in = SLIDE_FADE_IN;
    start.has.fade_in = start.named.fade_in = slides;
    struct voice_request request = voice_request_from(&start, reporter->client, reporter->scene);
    request.automatic = true;
    struct fault ignored;
    return cue_play(cue, request, &properties, &start, &ignored);
}

/* ---- Impacts ---- */

static int compare_impacts(const void *first, const void *second) {
    const struct manifold *a = first, *b = second;
    if (a->impact != b->impact)
        return strcmp(a->impact ? a->impact->name : "", b->impact ? b->impact->name : "");
    if (a->impulse != b->impulse) return a->impulse > b->impulse ? -1 : 1;
    return bodies_compare(a->bodies, b->bodies);
}

/* Of more impacts than a cue has instances, only the hardest start: the rest would be stolen. */
static void play_impacts(struct reporter *reporter, struct manifold *manifolds, size_t count) {
    qsort(manifolds, count, sizeof *manifolds, compare_impacts);
    int64_t played = 0;
    for (const struct manifold *manifold = manifolds; manifold < manifolds + count; manifold++) {
        struct cue *cue = manifold->impact;
        if (manifold > manifolds && cue != manifold[-1].impact) played = 0;
        if (cue && (!cue->recipe->max_instances || played++ < cue->recipe->max_instances))
            play(reporter, cue, manifold->impact_position, manifold->impact_volume, 1, false);
    }
}

/* ---- Slides ---- */

static bool start_slide(struct reporter *reporter, struct slide *slide,
                        const struct manifold *manifold) {
    struct voice *voice = play(reporter, manifold->slide, manifold->slide_position,
                               manifold->slide_volume, manifold->slide_pitch, true);
    if (!voice) return false;
    *slide = (struct slide){.bodies = {manifold->bodies[0], manifold->bodies[1]},
                            .voice = voice->object.handle,
                            .volume = voice->properties.volume / manifold->slide_volume,
                            .pitch = voice->properties.pitch / manifold->slide_pitch};
    memcpy(slide->cue, manifold->slide->name, sizeof slide->cue);
    return true;
}

/* Each of these two is false when the slide is over. */
static bool update_slide(struct reporter *reporter, struct slide *slide,
                         const struct manifold *manifold) {
    struct voice *voice = voice_of(reporter, slide);
    if (!voice || strcmp(slide->cue, manifold->slide->name) != 0) {
        if (voice) voice_stop(voice, END_STOPPED, 0, AT_ONCE);
        return start_slide(reporter, slide, manifold);
    }
    struct wire_voice_properties change =
        positioned(manifold->slide_position, slide->volume * manifold->slide_volume,
                   slide->pitch * manifold->slide_pitch);
    change.has.paused = change.named.paused = slide->paused;
    struct fault ignored;
    float fade = slide->paused ? 0 : SLIDE_FADE;
    if (voice_set(voice, &(struct voice_change){.properties = &change, .fade = fade}, &ignored))
        slide->paused = false;
    return true;
}

static bool pause_slide(struct reporter *reporter, struct slide *slide, uint64_t now) {
    static const struct wire_voice_properties pause = {
        .paused = true, .has.paused = true, .named.paused = true};
    struct voice *voice = voice_of(reporter, slide);
    struct fault ignored;
    if (!voice) return false;
    if (!slide->paused &&
        voice_set(voice, &(struct voice_change){.properties = &pause}, &ignored)) {
        slide->paused = true;
        slide->paused_at = now;
    }
    uint64_t longest = (uint64_t)PAUSE_SECONDS * reporter->scene->core->rate;
    if (slide->paused && now - slide->paused_at < longest) return true;
    voice_stop(voice, END_STOPPED, 0, AT_ONCE);
    return false;
}

/* Walks the old slides and the manifolds together, since both are in the order of their bodies. */
static void update_slides(struct reporter *reporter, const struct manifold *manifolds, size_t count,
                          struct slide *next) {
    size_t old = 0, kept = 0;
    for (size_t index = 0; index < count || old < reporter->slide_count;) {
        int order = old == reporter->slide_count ? 1 : -1;
        if (order < 0 && index < count)
            order = bodies_compare(reporter->slides[old].bodies, manifolds[index].bodies);
        next[kept] = order <= 0 ? reporter->slides[old++] : (struct slide){0};
        const struct manifold *manifold = order >= 0 ? &manifolds[index++] : NULL;
        kept += manifold && manifold->slide
                    ? update_slide(reporter, &next[kept], manifold)
                    : pause_slide(reporter, &next[kept], reporter->reported_at);
    }
    free(reporter->slides);
    reporter->slides = next;
    reporter->slide_count = kept;
}

/* Between steps, ends the slides that have been paused for too long, and pauses those of a game
 * that has stopped reporting. */
static void sweep(struct reporter *reporter, uint64_t now) {
    uint64_t timeout = (uint64_t)SILENT_GAME_SECONDS * reporter->scene->core->rate;
    bool is_silent = now - reporter->reported_at > timeout;
    size_t kept = 0;
    for (size_t index = 0; index < reporter->slide_count; index++) {
        struct slide *slide = &reporter->slides[index];
        if (!(slide->paused || is_silent) || pause_slide(reporter, slide, now))
            reporter->slides[kept++] = *slide;
    }
    reporter->slide_count = kept;
    reporter->swept_at = now;
}

/* ---- Reporters ---- */

static bool sweep_all(struct module *module) {
    struct registry *registry = registry_from(module);
    LIST_EACH(link, &registry->all) {
        struct reporter *reporter = CONTAINER_OF(link, struct reporter, link);
        uint64_t now = reporter->slide_count ? core_time(registry->core) : reporter->swept_at;
        if (now != reporter->swept_at) sweep(reporter, now);
    }
    return false; /* a slide has a voice, and voices keep the polls coming */
}

static void drop_reporters(struct module *module, const struct client *client,
                           const struct scene *scene) {
    LIST_EACH(link, &registry_from(module)->all) {
        struct reporter *reporter = CONTAINER_OF(link, struct reporter, link);
        if (reporter->client != client && reporter->scene != scene) continue;
        list_remove(link);
        free(reporter->slides);
        free(reporter);
    }
}

static void end_scene(struct module *module, struct scene *scene) {
    drop_reporters(module, NULL, scene);
}

static void close_client(struct module *module, struct client *client) {
    drop_reporters(module, client, NULL);
}

static struct reporter *reporter_of(struct client *client, struct scene *scene) {
    static const struct module_class class = {.poll = sweep_all,
                                              .scene_ended = end_scene,
                                              .client_closed = close_client,
                                              .destroy = registry_free};
    struct registry *registry = registry_of(scene->core, &class);
    if (!registry) return NULL;
    LIST_EACH(link, &registry->all) {
        struct reporter *reporter = CONTAINER_OF(link, struct reporter, link);
        if (reporter->client == client && reporter->scene == scene) return reporter;
    }
    struct reporter *reporter = malloc(sizeof *reporter);
    if (!reporter) return NULL;
    *reporter = (struct reporter){.client = client, .scene = scene};
    list_append(&registry->all, &reporter->link);
    return reporter;
}

bool contacts_report(struct client *client, struct scene *scene, const struct contact *points,
                     size_t count, struct fault *fault) {
    struct reporter *reporter = reporter_of(client, scene);
    struct manifold *manifolds = reporter ? malloc((count + 1) * sizeof *manifolds) : NULL;
    if (!manifolds) return fail_no_memory(fault);
    count = manifolds_gather(scene, points, count, manifolds);
    struct slide *next = malloc((reporter->slide_count + count + 1) * sizeof *next);
    bool has_memory = next;
    if (has_memory) {
        reporter->reported_at = core_time(scene->core);
        reporter->starts_left = MOST_STARTS_A_STEP;
        update_slides(reporter, manifolds, count, next);
        reporter->starts_left = MOST_STARTS_A_STEP;
        play_impacts(reporter, manifolds, count);
    }
    free(manifolds);
    return has_memory || fail_no_memory(fault);
}
