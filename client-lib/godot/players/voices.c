#include "players/voices.h"

#include <math.h>
#include <stdlib.h>
#include <utlist.h>

#include "players/live_stream.h"
#include "players/placement.h"
#include "players/randomizer.h"
#include "players/voice_keys.h"
#include "session/buses.h"
#include "session/sounds.h"

struct voice {
    struct owner owner; /* with no handle, it is silent */
    struct player *player;
    struct voice *prev, *next;

    variant source; /* an AudioStream, or the name of a cue */
    struct live_stream live;
    struct loop loop;
    double position, length;        /* seconds; the length is 0 unless it is a recording */
    double gain, pitch;             /* its own, which multiply the player's */
    double first_gain, first_pitch; /* for a cue: what the player asked for at its start */

    bool is_live, has_begun;
    unsigned epoch; /* of the connection that it was last offered to */
};

static struct player *sounding;

static bool is_cue(struct voice *voice) {
    return type_of(&voice->source) != TYPE(OBJECT);
}

static void voice_free(struct voice *voice) {
    struct player *player = voice->player;
    connection_notify_about(&voice->owner, "voice.stop", NULL);
    owner_set_handle(&voice->owner, 0);
    live_stream_free(&voice->live);
    variant_keep(&voice->source, of_null());
    DL_DELETE(player->voices, voice);
    free(voice);
    if (player->voices) return;
    DL_DELETE(sounding, player);
    placement_release(player);
}

static void on_voice_event(struct owner *owner, const pinna_event *event) {
    struct voice *voice = (struct voice *)owner;
    bool was_refused = event->type == PINNA_EVENT_ERROR && strstr(event->text, ".play");
    if (event->type != PINNA_EVENT_VOICE_ENDED && !was_refused) return;
    owner_set_handle(owner, 0);
    if (was_refused || event->reason != PINNA_ENDED_FINISHED) return;
    variant *node = of_object(voice->player->instance.object);
    voice_free(voice);
    CALL(node, "emit_signal", of_name("finished"));
}

void voices_play(struct player *player, double seconds) {
    variant *cue = player_value(player, CUE);
    struct pick pick = {cue, 1, 1};
    if (!as_bool(cue)) pick = randomizer_pick(player_value(player, STREAM), &player->last_pick);
    if (!as_bool(pick.stream)) return;

    struct voice *voice = allocate(sizeof *voice), *counted;
    *voice = (struct voice){.owner = {.node = player_id(player), .on_event = on_voice_event},
                            .player = player,
                            .position = fmax(seconds, 0),
                            .gain = pick.gain,
                            .pitch = pick.pitch};
    variant_keep(&voice->source, pick.stream);
    if (!is_cue(voice) && stream_is_recording(pick.stream)) {
        voice->loop = loop_of(pick.stream);
        voice->length = as_real(CALL(pick.stream, "get_length"));
    } else if (!is_cue(voice)) {
        voice->is_live = true;
        live_stream_start(&voice->live, pick.stream, voice->position);
    }
    if (!player->voices) DL_APPEND(sounding, player);
    DL_APPEND(player->voices, voice);
    int64_t count, most = as_int(player_value(player, MAX_POLYPHONY));
    DL_COUNT(player->voices, counted, count);
    for (; count > most && player->voices != voice; count--) voice_free(player->voices);
    connection(); /* the frame's end does nothing until the connection has been tried */
}

void voices_stop(struct player *player) {
    while (player->voices) voice_free(player->voices);
}

static struct voice *newest(struct player *player) {
    return player->voices ? player->voices->prev : NULL;
}

double voices_position(struct player *player) {
    return newest(player) ? newest(player)->position : 0;
}

variant *voices_playback(struct player *player) {
    return newest(player) ? &newest(player)->live.playback : of_null();
}

uint64_t voices_handle(struct player *player) {
    return newest(player) ? newest(player)->owner.handle : 0;
}

static variant *keys_of(struct voice *voice) {
    variant *keys =
        (is_cue(voice) ? cue_keys : voice_keys)(voice->player, voice->gain, voice->pitch);
    if (as_bool(&voice->player->parameters)) set(keys, "parameters", &voice->player->parameters);
    return keys;
}

static void start(struct voice *voice) {
    struct player *player = voice->player;
    variant *keys = keys_of(voice);
    if (player->emitter.handle) set(keys, "emitter", of_int((int64_t)player->emitter.handle));
    if (!as_bool(get(keys, "tag")))
        set(keys, "tag",
            CALL(construct(TYPE(STRING), get(of_object(player->instance.object), "name")), "left",
                 of_int(63)));
    if (voice->position > 0 && !voice->is_live) set(keys, "offset", of_real(voice->position));
    if (is_cue(voice)) {
        voice->first_gain = as_real(get(keys, "volume")),
        voice->first_pitch = as_real(get(keys, "pitch"));
        set(keys, "name", &voice->source);
        connection_create(&voice->owner, "cue.play", keys);
        return;
    }
    uint64_t sound = voice->is_live ? live_stream_open(&voice->live, voice->owner.node)
                                    : sound_of(&voice->source, voice->owner.node);
    if (!sound) return;
    set(keys, "sound", of_int((int64_t)sound));
    if (voice->loop.is_on)
        CALL(keys, "merge", MAP("loop", of_bool(true), "loop_start", of_real(voice->loop.start)));
    if (voice->loop.is_on && voice->loop.end > 0) set(keys, "loop_end", of_real(voice->loop.end));
    connection_create(&voice->owner, "voice.play", keys);
}

/* cue.play multiplies the cue's volume and pitch, where voice.set replaces them. So before the
 * first change to either, the voice takes the cue's part as its own. */
static void learn_cue_factors(struct voice *voice, variant *keys) {
    if (as_real(get(keys, "volume")) == voice->first_gain &&
        as_real(get(keys, "pitch")) == voice->first_pitch) {
        CALL(keys, "erase", of_text("volume"));
        CALL(keys, "erase", of_text("pitch"));
        return;
    }
    variant *state =
        connection_request("voice.get", MAP("handle", of_int((int64_t)voice->owner.handle)));
    if (as_bool(get(state, "pitch"))) {
        voice->pitch = as_real(get(state, "pitch")) / voice->first_pitch;
        if (voice->first_gain > 0) voice->gain = as_real(get(state, "volume")) / voice->first_gain;
    }
    voice->first_pitch = 0;
    CALL(keys, "merge", keys_of(voice), of_bool(true));
}

static void change(struct voice *voice) {
    variant *keys = keys_of(voice);
    if (voice->first_pitch > 0) learn_cue_factors(voice, keys);
    connection_notify_about(&voice->owner, "voice.set", keys);
}

/* Returns false once a silent voice has played out. The daemon reports the end of any other. */
static bool advance(struct voice *voice, double seconds) {
    voice->position += seconds * voice->pitch;
    if (voice->is_live) {
        SCOPE;
        live_stream_advance(&voice->live, seconds * voice->pitch);
        return voice->owner.handle || !voice->live.has_ended;
    }
    struct loop loop = voice->loop;
    double end = loop.is_on && loop.end > 0 ? loop.end : voice->length;
    if (voice->position < end) return true;
    if (loop.is_on && end > loop.start) {
        voice->position = loop.start + fmod(voice->position - end, end - loop.start);
        return true;
    }
    if (voice->length > 0) voice->position = end;
    return voice->owner.handle;
}

static void update_player(struct player *player, double elapsed, bool is_up) {
    SCOPE;
    double seconds = elapsed * player->rate;
    bool has_changed = player->has_changed;
    if (has_changed)
        player->rate = player_is_paused(player) ? 0 : player_number(player, PITCH_SCALE);
    player->has_changed = false;
    if (is_up) placement_update(player);
    struct voice *voice, *next;
    DL_FOREACH_SAFE(player->voices, voice, next) {
        if (voice->has_begun && !advance(voice, seconds)) {
            /* Deferred, since a handler may free any player. */
            CALL(of_object(player->instance.object), "call_deferred", of_name("emit_signal"),
                 of_name("finished"));
            voice_free(voice);
            continue;
        }
        voice->has_begun = true;
        if (is_up && player->viewport && voice->epoch != connection_epoch()) {
            voice->epoch = connection_epoch();
            start(voice);
        } else if (has_changed && voice->owner.handle) {
            change(voice);
        }
    }
}

void voices_update(double elapsed) {
    bool is_up = connection_is_up();
    struct player *player, *next;
    DL_FOREACH_SAFE(sounding, player, next) update_player(player, elapsed, is_up);
    if (is_up) placement_send();
}
