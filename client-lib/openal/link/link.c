#include "link/link.h"

#include <math.h>

#include "link/buses.h"
#include "link/connect.h"
#include "link/playheads.h"
#include "link/sounds.h"
#include "link/voice_settings.h"
#include "link/voices.h"
#include "platform/clocks.h"
#include "state/registry.h"
#include "state/source.h"

#define TICK_SECONDS 0.004
#define PLAYHEAD_SECONDS 0.01
#define UNFOLLOWED_SECONDS 0.5 /* how far back a loopback device's sources go after a restart */
enum { MOST_VOICES = 65536 };  /* so that none is stolen: the device limits its sources */

/* The scene is empty: it is new, or its daemon has gone. */
static void start_afresh(struct context *context, bool is_up) {
    struct link *link = &context->link;
    link->is_up = is_up;
    link->voice_count = link->request = 0;
    sounds_forget(context);
    FOR_EACH_NAMED (source, source, &context->sources) source->voice = (struct voice){0};
    source_mark_all(context, CHANGED_PLAYHEAD);
    FOR_EACH_NAMED (slot, slot, &context->slots) {
        slot->has_bus = false;
        slot->is_changed = true;
    }
    context->scene_is_changed = context->listener_is_changed = context->slots_are_changed = true;
    pinna_scene_set_max_voices(link->client, MOST_VOICES);
    pinna_scene_set_pan_law(link->client, PINNA_PAN_LAW_AMBISONIC);
    pinna_scene_set_still_air(link->client, true);
    bool was_deferring = context->is_deferring;
    context->is_deferring = false;
    link_update(context);
    context->is_deferring = was_deferring;
}

static void update_scene(const struct context *context) {
    pinna_client *client = context->link.client;
    ALCenum hrtf = context->device->attributes.hrtf;
    float meters = fmaxf(1e-6f, fminf(context->listener.meters_per_unit, 1e6f));
    float speed = context->speed_of_sound * context->doppler_velocity * meters;
    pinna_scene_set_volume(client, fminf(context->listener.gain, 16), 0);
    pinna_scene_set_meters_per_unit(client, meters);
    pinna_scene_set_speed_of_sound(client, fmaxf(0.001f, fminf(speed, 1e6f)));
    pinna_scene_set_doppler(client, speed > 0 ? fminf(context->doppler_factor, 100) : 0);
    pinna_scene_set_paused(client, context->device->is_paused);
    pinna_scene_set_spatial(client, hrtf == ALC_TRUE    ? PINNA_SPATIAL_HRTF
                                    : hrtf == ALC_FALSE ? PINNA_SPATIAL_PAN
                                                        : PINNA_SPATIAL_AUTO);
}

/* With nothing to hear it jumps, so that the first sound in a new place is heard from there. */
static void update_listener(const struct context *context) {
    const struct listener *listener = &context->listener;
    (context->link.voice_count ? pinna_listener_move : pinna_listener_jump)(
        context->link.client, within_world(listener->position),
        within_world(listener->orientation[0]), within_world(listener->orientation[1]),
        within_world(listener->velocity));
}

static void update_slots(struct context *context) {
    context->slots_are_changed = false;
    FOR_EACH_NAMED (slot, slot, &context->slots) {
        if (slot->is_changed) slot->is_changed = !bus_update(context->link.client, slot);
        context->slots_are_changed |= slot->is_changed;
    }
    source_mark_all(context, CHANGED_SETTINGS); /* a send depends on its slot's effect */
}

void link_update(struct context *context) {
    if (!context->link.is_up) return;
    if (!context->is_deferring) {
        if (context->scene_is_changed) update_scene(context);
        if (context->listener_is_changed) update_listener(context);
        if (context->slots_are_changed) update_slots(context);
        context->scene_is_changed = context->listener_is_changed = false;
    }
    voices_update(context);
}

static void take_event(struct context *context, const pinna_event *event,
                       const pinna_reply *details) {
    switch (event->type) {
    case PINNA_EVENT_DISCONNECTED: start_afresh(context, false); break;
    case PINNA_EVENT_RECONNECTED: start_afresh(context, true); break;
    case PINNA_EVENT_REPLY: playheads_take_reply(context, event, details); break;
    case PINNA_EVENT_VOICE_ENDED: voices_take_event(context, event); break;
    case PINNA_EVENT_ERROR:
        if (event->code != PINNA_STALE_HANDLE && event->code != PINNA_BUSY) report(event->text);
        voices_take_event(context, event);
        break;
    default: break;
    }
}

/* Flushes, and waits for an event without the lock. False if none came. */
static bool await_event(struct context *context, double timeout) {
    pinna_event event = PINNA_EVENT_INIT;
    pinna_reply *details;
    registry_unlock();
    bool has_come = pinna_wait_event(context->link.client, &event, &details, fmax(timeout, 0));
    registry_lock();
    if (has_come) take_event(context, &event, details);
    pinna_reply_free(details);
    return has_come;
}

static void run(void *argument) {
    struct context *context = argument;
    registry_lock();
    for (double last = os_now(), asked = 0; !context->link.is_ending;) {
        await_event(context, last + TICK_SECONDS - os_now());
        double now = os_now();
        if (now < last + TICK_SECONDS) continue;
        link_update(context);
        if (!context->link.is_up && !context->device->is_paused)
            playheads_advance(context, now - last);
        if (now >= asked + PLAYHEAD_SECONDS) {
            playheads_request(context);
            asked = now;
        }
        last = now;
    }
    registry_unlock();
}

bool link_open(struct context *context, pinna_client *client) {
    context->link = (struct link){.client = client};
    start_afresh(context, true);
    return context->device->kind == DEVICE_LOOPBACK ||
           os_thread_start(&context->link.thread, run, context);
}

void link_close(struct context *context) {
    struct link *link = &context->link;
    link->is_ending = true;
    registry_unlock();
    os_thread_join(&link->thread);
    registry_lock();
    pinna_client *client = link->client;
    start_afresh(context, false);
    playheads_free(link);
    *link = (struct link){0};
    registry_unlock();
    pinna_disconnect(client);
    registry_lock();
}

/* A daemon under the manual clock can be waited for, so nothing need be late. */
static void catch_up(struct context *context) {
    struct link *link = &context->link;
    for (double until = os_now() + PATIENCE; os_now() < until;) {
        link_update(context);
        if (link->is_up && (!context->changed || context->is_deferring)) return;
        await_event(context, TICK_SECONDS);
    }
}

static pinna_status render_once(struct context *context, float *pcm, uint32_t frames) {
    struct link *link = &context->link;
    catch_up(context);
    registry_unlock();
    pinna_status status = pinna_render(link->client, pcm, frames, PINNA_FOREVER, NULL);
    registry_lock();
    for (pinna_event event = PINNA_EVENT_INIT; pinna_poll_event(link->client, &event);)
        take_event(context, &event, NULL);
    return status;
}

bool link_render(struct context *context, float *pcm, uint32_t frames) {
    struct link *link = &context->link;
    if (!link->client) return false;
    pinna_status status = render_once(context, pcm, frames);
    if (status == PINNA_DISCONNECTED) status = render_once(context, pcm, frames);
    link->unfollowed += (double)frames / context->device->attributes.rate;
    if (link->follows_playheads || link->unfollowed > UNFOLLOWED_SECONDS) playheads_fetch(context);
    return status == PINNA_OK;
}

void link_follow_playheads(struct context *context) {
    struct link *link = &context->link;
    if (context->device->kind != DEVICE_LOOPBACK || link->follows_playheads) return;
    link->follows_playheads = true;
    playheads_fetch(context);
}
