#include "mix/voices/route.h"

#include "mix/voices/paths.h"

void mix_voice_set_route(struct mix_voice *voice, struct route route) {
    voice->wanted_route = route;
    voice->follows_transforms = mix_voice_is_live(voice) && route.positional && !voice->emitter;
    if (!voice->audible) voice->route = route, voice->route_fade = 1;
    if (route.positional && !(voice->pack->positional >> voice->lane & 1)) {
        lane_mark(&voice->pack->positional, voice->lane, true);
        lane_mark(&voice->pack->masks.fresh, voice->lane, true);
    }
    mix_voice_wake(voice);
}

static void reroute(struct mix_voice *voice) {
    struct route wanted = voice->wanted_route;
    if (wanted.bus->freed) {
        wanted.bus = mix_bus_live_ancestor(wanted.bus);
        mix_voice_set_route(voice, wanted);
        mix_voice_regate_at(voice, wanted.bus->scene->mixer->time);
    }
    if (voice->has_extras) paths_leave_freed_buses(voice);
    if (voice->route.bus->gone) voice->route.bus = wanted.bus;
    if (voice->route_fade < 1 && voice->old_route.bus->gone) voice->old_route.bus = wanted.bus;
}

void mix_voices_leave_freed_buses(struct mix_scene *scene) {
    LIST_EACH(link, &scene->packs) {
        struct pack *pack = CONTAINER_OF(link, struct pack, link);
        LANES_EACH(lane, pack->used) reroute(&pack->voices[lane]);
    }
}
