#include "players/voice_keys.h"

#include <math.h>

#include "players/placement.h"
#include "session/buses.h"

/* AudioStreamPlayer3D.AttenuationModel. */
enum { INVERSE_DISTANCE, INVERSE_SQUARE_DISTANCE, LOGARITHMIC, ATTENUATION_DISABLED };

#define LOUDEST 16.0
#define NEAREST 0.1  /* closer than this, a sound grows no louder */
#define FARTHEST 1e6 /* stands for Godot's 0, which is no limit */
#define CONE_EDGE_DEGREES 20.0

static double gain_of(double db) {
    return pow(10, db / 20);
}

static double clamp(double value, double low, double high) {
    return fmin(fmax(value, low), high);
}

static variant *common_keys(struct player *player, double volume, double pitch) {
    return MAP("volume", of_real(fmin(volume, LOUDEST)), "pitch",
               of_real(clamp(pitch * player_number(player, PITCH_SCALE), 0.01, 64)), "paused",
               of_bool(player_is_paused(player)));
}

/* placement.c puts a 2D player at a distance that runs from 1 to 2 over its max_distance. */
static void add_flat_keys(variant *keys, struct player *player) {
    CALL(keys, "merge",
         MAP("relative", of_bool(true), "use_geometry", of_bool(false), "doppler", of_real(0),
             "min_distance", of_real(1), "max_distance", of_real(2), "attenuation",
             of_text("linear"), "rolloff",
             of_real(clamp(player_number(player, ATTENUATION), 0, 1000))));
}

/* Godot's gain is volume × (unit_size / d)^power, held under max_db, times 1 - d / max_distance.
 * So Pinna's min_distance is where that curve meets max_db. */
static void add_distance_keys(variant *keys, struct player *player, double volume) {
    int64_t model = as_int(player_value(player, ATTENUATION_MODEL));
    double ceiling = gain_of(player_number(player, MAX_DB));
    double unit = fmax(player_number(player, UNIT_SIZE), NEAREST);
    double limit = player_number(player, MAX_DISTANCE_3D);
    double far = limit > 0 ? clamp(limit, 2 * NEAREST, FARTHEST) : FARTHEST, near = NEAREST,
           power = 1;
    const char *attenuation = "linear";
    if (model != ATTENUATION_DISABLED) {
        power = model == LOGARITHMIC ? log(10) : model == INVERSE_SQUARE_DISTANCE ? 2 : 1;
        near = clamp(unit * pow(volume / ceiling, 1 / power), NEAREST, far);
        volume *= pow(unit / near, power);
        attenuation = model == INVERSE_DISTANCE ? "natural" : "exponential";
    }
    volume = fmin(volume, ceiling);
    /* Where the limit comes before that curve falls, only the straight line is left. */
    if (near > 0.99 * far) near = NEAREST, power = 1, attenuation = "linear";
    if (*attenuation != 'e') volume *= 1 - near / far;
    CALL(keys, "merge",
         MAP("volume", of_real(fmin(volume, LOUDEST)), "attenuation", of_text(attenuation),
             "rolloff", of_real(power), "min_distance", of_real(near), "max_distance", of_real(far),
             "near_distance", of_real(fmin(near, 1)), "doppler",
             of_real(as_bool(player_value(player, DOPPLER_TRACKING)))),
         of_bool(true));
}

static variant *cone_of(struct player *player) {
    if (!as_bool(player_value(player, EMISSION_ANGLE_ENABLED))) return of_null();
    double inner = clamp(2 * player_number(player, EMISSION_ANGLE_DEGREES), 0, 360);
    double outside = gain_of(player_number(player, EMISSION_ANGLE_FILTER_ATTENUATION_DB));
    return MAP("inner", of_real(inner), "outer", of_real(fmin(inner + CONE_EDGE_DEGREES, 360)),
               "outer_gain", of_real(fmin(outside, 1)));
}

static variant *with_own_keys(variant *keys, struct player *player) {
    CALL(keys, "merge", player_value(player, VOICE_PROPERTIES), of_bool(true));
    return keys;
}

variant *voice_keys(struct player *player, double gain, double pitch) {
    double volume = gain * gain_of(player_number(player, VOLUME_DB));
    variant *keys = common_keys(player, volume, pitch);
    set(keys, "bus", bus_for(player_value(player, BUS)));
    enum player_kind kind = placement_kind(player);
    if (kind == PLAYER_2D) add_flat_keys(keys, player);
    if (kind == PLAYER_3D) add_distance_keys(keys, player, volume);
    if (kind == PLAYER_3D) set(keys, "cone", cone_of(player));
    return with_own_keys(keys, player);
}

variant *cue_keys(struct player *player, double gain, double pitch) {
    variant *keys = common_keys(player, gain * gain_of(player_number(player, VOLUME_DB)), pitch);
    variant *bus = bus_for(player_value(player, BUS));
    if (as_bool(bus)) set(keys, "bus", bus);
    enum player_kind kind = placement_kind(player);
    if (kind == PLAYER_2D) add_flat_keys(keys, player);
    if (kind == PLAYER_3D && !as_bool(player_value(player, DOPPLER_TRACKING)))
        set(keys, "doppler", of_real(0));
    return with_own_keys(keys, player);
}
