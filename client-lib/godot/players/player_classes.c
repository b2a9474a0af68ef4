#include "players/player_classes.h"

#include <math.h>

#include "binding/scene_tree.h"
#include "players/voices.h"
#include "session/buses.h"
#include "session/sounds.h"

#define PLAYER(instance) ((struct player *)(instance))

static variant *play(struct instance *self, variant **arguments) {
    struct player *player = PLAYER(self);
    if (!player->viewport) {
        report(player_id(player), "a player can play only while it is inside the scene tree");
        return of_null();
    }
    variant_keep(player_value(player, STREAM_PAUSED), of_bool(false));
    player->has_changed = true;
    voices_play(player, as_real(*arguments));
    return of_null();
}

static variant *stop(struct instance *self, variant **arguments) {
    (void)arguments;
    voices_stop(PLAYER(self));
    return of_null();
}

static variant *is_playing(struct instance *self) {
    return of_bool(PLAYER(self)->voices && !player_is_paused(PLAYER(self)));
}

static void set_playing(struct instance *self, variant *value) {
    (as_bool(value) ? play : stop)(self, (variant *[]){of_real(0)});
}

static variant *seek(struct instance *self, variant **arguments) {
    if (!as_bool(is_playing(self))) return of_null();
    voices_stop(PLAYER(self));
    return play(self, arguments);
}

static variant *get_playback_position(struct instance *self, variant **arguments) {
    (void)arguments;
    return of_real(voices_position(PLAYER(self)));
}

static variant *get_stream_playback(struct instance *self, variant **arguments) {
    (void)arguments;
    return voices_playback(PLAYER(self));
}

static variant *has_stream_playback(struct instance *self, variant **arguments) {
    return of_bool(as_bool(get_stream_playback(self, arguments)));
}

static variant *get_voice(struct instance *self, variant **arguments) {
    (void)arguments;
    return of_int((int64_t)voices_handle(PLAYER(self)));
}

static variant *set_parameter(struct instance *self, variant **arguments) {
    struct player *player = PLAYER(self);
    if (!as_bool(&player->parameters))
        variant_keep(&player->parameters, construct(TYPE(DICTIONARY), NULL));
    store(&player->parameters, arguments[0], arguments[1]);
    player->has_changed = true;
    return of_null();
}

static variant *get_volume_linear(struct instance *self) {
    return of_real(pow(10, player_number(PLAYER(self), VOLUME_DB) / 20));
}

static void set_volume_linear(struct instance *self, variant *value) {
    set(of_object(self->object), "volume_db", of_real(20 * log10(as_real(value))));
}

static bool accepts(struct instance *self, int property, variant *value) {
    const char *fault = NULL;
    if (type_of(value) == TYPE(FLOAT) && isnan(as_real(value))) fault = "cannot be NaN";
    if ((property == PITCH_SCALE || property == MAX_POLYPHONY) && as_real(value) <= 0)
        fault = "must be above 0";
    if (property == STREAM && as_bool(value) && !is_a(value, "AudioStream"))
        fault = "must be an AudioStream";
    if (fault)
        report(player_id(PLAYER(self)),
               formatted("%s %s", self->class->properties[property].name, fault));
    return !fault;
}

/* Sends the stream while the level loads, so that its first play is not late. */
static void preload(struct player *player) {
    variant *stream = player_value(player, STREAM);
    if (player->viewport && !is_in_editor() && stream_is_recording(stream))
        sound_of(stream, player_id(player));
}

static void changed(struct instance *self, int property) {
    PLAYER(self)->has_changed = true;
    if (property == STREAM || property == CUE) voices_stop(PLAYER(self));
    if (property == STREAM) preload(PLAYER(self));
}

static const char *choices(int property) {
    return property == BUS ? bus_names() : NULL;
}

static void notified(struct instance *self, int what) {
    struct player *player = PLAYER(self);
    if (what < NOTIFICATION_ENTER_TREE || what > NOTIFICATION_UNPAUSED) return;
    variant *node = of_object(self->object);
    if (what == NOTIFICATION_ENTER_TREE) player->viewport = as_object(CALL(node, "get_viewport"));
    if (what == NOTIFICATION_EXIT_TREE) player->viewport = NULL;
    player->is_held = player->viewport && !as_bool(CALL(node, "can_process"));
    player->has_changed = true;
    if (what != NOTIFICATION_ENTER_TREE) return;
    preload(player);
    if (as_bool(player_value(player, AUTOPLAY)) && !is_in_editor())
        set_playing(self, of_bool(true));
}

static void destroy(struct instance *self) {
    voices_stop(PLAYER(self));
    variant_keep(&PLAYER(self)->parameters, of_null());
}

#define UNUSED "Kept so that a scene or script of Godot's own player loads. It has no effect"
#define PLACED (PLAYER_2D | PLAYER_3D)

_Static_assert((int)PLAYER_PROPERTY_COUNT <= (int)MOST_PROPERTIES, "an instance holds them all");

/* clang-format off */
static const struct property properties[PLAYER_PROPERTY_COUNT + 1] = {
    [STREAM] = {"stream", TYPE(OBJECT), .text = "AudioStream",
        .hint = HINT_RESOURCE_TYPE, .hint_text = "AudioStream",
        .help = "What it plays, with the stream's loop settings. Setting it stops the player."},
    [CUE] = {"cue", TYPE(STRING),
        .help = "A cue of a bank, to play in place of [member stream]. The cue's own distances "
                "apply in 3D. See [method Pinna.load_bank]."},
    [VOLUME_DB] = {"volume_db", TYPE(FLOAT), .hint = HINT_RANGE, .hint_text = "-80,24,suffix:dB",
        .help = "The volume in decibels."},
    [VOLUME_LINEAR] = {"volume_linear", TYPE(FLOAT), .get = get_volume_linear,
        .set = set_volume_linear, .help = "[member volume_db] as a plain factor."},
    [PITCH_SCALE] = {"pitch_scale", TYPE(FLOAT), 1,
        .hint = HINT_RANGE, .hint_text = "0.01,4,0.01,or_greater",
        .help = "The pitch and the tempo together: 2 is an octave up."},
    [PLAYING] = {"playing", TYPE(BOOL), .getter = "is_playing", .get = is_playing,
        .set = set_playing, .help = "Whether it is playing, and not paused. Setting it plays or stops."},
    [AUTOPLAY] = {"autoplay", TYPE(BOOL), .getter = "is_autoplay_enabled",
        .help = "Plays when the node enters the tree."},
    [STREAM_PAUSED] = {"stream_paused", TYPE(BOOL),
        .help = "Holds the sound. So does a pause of the tree, as [member Node.process_mode] says."},
    [MAX_POLYPHONY] = {"max_polyphony", TYPE(INT), 1,
        .help = "How many plays can sound at once. One more stops the oldest."},
    [BUS] = {"bus", TYPE(STRING_NAME), .text = "Master", .hint = HINT_ENUM,
        .help = "One of Godot's buses, whose volume, mute and solo apply. Its effects do not."},
    [VOICE_PROPERTIES] = {"voice_properties", TYPE(DICTIONARY),
        .help = "More keys for each voice, as [code]voice.set[/code] takes them, such as "
                "[code]{\"spread\": 0.5}[/code]. They override the other properties."},
    [PLAYBACK_TYPE] = {"playback_type", TYPE(INT), .help = UNUSED "."},
    [MIX_TARGET] = {"mix_target", TYPE(INT), .only = PLAYER_PLAIN,
        .hint = HINT_ENUM, .hint_text = "Stereo,Surround,Center", .help = UNUSED "."},
    [MAX_DISTANCE_2D] = {"max_distance", TYPE(FLOAT), 2000, .only = PLAYER_2D,
        .hint = HINT_RANGE, .hint_text = "1,4096,1,or_greater,exp,suffix:px",
        .help = "From this far on it is silent."},
    [ATTENUATION] = {"attenuation", TYPE(FLOAT), 1, .only = PLAYER_2D,
        .help = "The power to which its fall toward [member max_distance] is raised."},
    [ATTENUATION_MODEL] = {"attenuation_model", TYPE(INT), .only = PLAYER_3D,
        .hint = HINT_ENUM, .hint_text = "Inverse,Inverse Square,Logarithmic,Disabled",
        .help = "How it grows quieter with distance."},
    [UNIT_SIZE] = {"unit_size", TYPE(FLOAT), 10, .only = PLAYER_3D,
        .hint = HINT_RANGE, .hint_text = "0.1,100,0.01,or_greater",
        .help = "The distance at which it is heard at [member volume_db]."},
    [MAX_DB] = {"max_db", TYPE(FLOAT), 3, .only = PLAYER_3D,
        .hint = HINT_RANGE, .hint_text = "-24,6,suffix:dB",
        .help = "The loudest that it gets from close by."},
    [MAX_DISTANCE_3D] = {"max_distance", TYPE(FLOAT), .only = PLAYER_3D,
        .hint = HINT_RANGE, .hint_text = "0,4096,0.01,or_greater,suffix:m",
        .help = "From this far on it is silent; 0 is no limit."},
    [PANNING_STRENGTH] = {"panning_strength", TYPE(FLOAT), 1, .only = PLACED,
        .hint = HINT_RANGE, .hint_text = "0,3,0.01,or_greater",
        .help = "In 2D, multiplies how far to the side it is heard. In 3D it has no effect."},
    [AREA_MASK] = {"area_mask", TYPE(INT), 1, .only = PLACED,
        .help = UNUSED ": a [PinnaGeometry] gives each room its reverb."},
    [EMISSION_ANGLE_ENABLED] = {"emission_angle_enabled", TYPE(BOOL), .only = PLAYER_3D,
        .getter = "is_emission_angle_enabled", .help = "Aims the sound along the node's -Z."},
    [EMISSION_ANGLE_DEGREES] = {"emission_angle_degrees", TYPE(FLOAT), 45, .only = PLAYER_3D,
        .getter = "get_emission_angle", .setter = "set_emission_angle",
        .hint = HINT_RANGE, .hint_text = "0.1,90,0.1,degrees",
        .help = "Within this angle of its aim, it is at full volume."},
    [EMISSION_ANGLE_FILTER_ATTENUATION_DB] = {"emission_angle_filter_attenuation_db", TYPE(FLOAT),
        -12, .only = PLAYER_3D, .hint = HINT_RANGE, .hint_text = "-80,0,0.1,suffix:dB",
        .help = "What it loses outside that angle."},
    [ATTENUATION_FILTER_CUTOFF_HZ] = {"attenuation_filter_cutoff_hz", TYPE(FLOAT), 5000,
        .only = PLAYER_3D, .help = UNUSED ": the air and the walls dull a sound."},
    [ATTENUATION_FILTER_DB] = {"attenuation_filter_db", TYPE(FLOAT), -24, .only = PLAYER_3D,
        .help = UNUSED "."},
    [DOPPLER_TRACKING] = {"doppler_tracking", TYPE(INT), .only = PLAYER_3D,
        .hint = HINT_ENUM, .hint_text = "Disabled,Idle,Physics",
        .help = "Unless it is disabled, the player's motion and the listener's shift the pitch."},
};

static const struct method methods[] = {
    {"play", play, .arguments = {{"from_position", TYPE(FLOAT), .is_optional = true}},
     .help = "Plays from that many seconds in. The sound starts at the end of this frame."},
    {"seek", seek, .arguments = {{"to_position", .type = TYPE(FLOAT)}},
     .help = "If it is playing, plays again from that many seconds in."},
    {"stop", stop, .help = "Stops all that it plays, with no [signal finished]."},
    {"get_playback_position", get_playback_position, true, TYPE(FLOAT),
     .help = "The playhead of its newest play, in seconds, as of the last frame."},
    {"has_stream_playback", has_stream_playback, true, TYPE(BOOL),
     .help = "Whether [method get_stream_playback] has one to give."},
    {"get_stream_playback", get_stream_playback, true, TYPE(OBJECT),
     .help = "The [AudioStreamPlayback] of a stream that is made as it plays, such as a generator. "
             "A recording has none, since the daemon plays it."},
    {"get_voice", get_voice, true, TYPE(INT),
     .help = "The handle of its newest voice, for [method Pinna.request]; 0 until the end of the "
             "frame in which it was played."},
    {"set_parameter", set_parameter,
     .arguments = {{"name", .type = TYPE(STRING)}, {"value", .type = TYPE(FLOAT)}},
     .help = "Sets a value, such as \"rpm\", which the curves of its [member cue] follow."},
    {"finished", .help = "A play has reached its end. It comes on time with no daemon too."},
    {0},
};

static const struct enumeration enumerations[] = {
    {"MixTarget", PLAYER_PLAIN, {"MIX_TARGET_STEREO", "MIX_TARGET_SURROUND", "MIX_TARGET_CENTER"}},
    {"AttenuationModel", PLAYER_3D, {"ATTENUATION_INVERSE_DISTANCE",
        "ATTENUATION_INVERSE_SQUARE_DISTANCE", "ATTENUATION_LOGARITHMIC", "ATTENUATION_DISABLED"}},
    {"DopplerTracking", PLAYER_3D,
     {"DOPPLER_TRACKING_DISABLED", "DOPPLER_TRACKING_IDLE_STEP", "DOPPLER_TRACKING_PHYSICS_STEP"}},
    {0},
};

#define SHARED sizeof(struct player), properties, methods, enumerations, \
    accepts, changed, choices, notified, destroy

const struct class player_class = {"PinnaPlayer", "Node", "Plays a sound that has no place.",
    "Stands in for [AudioStreamPlayer]: for music, speech and menus.", PLAYER_PLAIN, SHARED};

const struct class player_2d_class = {"PinnaPlayer2D", "Node2D", "Plays a sound at a place in 2D.",
    "Stands in for [AudioStreamPlayer2D]. It is heard from the current [AudioListener2D], or else "
    "from the middle of the screen.", PLAYER_2D, SHARED};

const struct class player_3d_class = {"PinnaPlayer3D", "Node3D", "Plays a sound at a place in 3D.",
    "Stands in for [AudioStreamPlayer3D]. It is heard from the current [AudioListener3D], or else "
    "from the current camera, through and round whatever is beneath a [PinnaGeometry].",
    PLAYER_3D, SHARED};
/* clang-format on */
