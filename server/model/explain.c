#include "model/explain.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

#include "base/numbers.h"
#include "dsp/rear_cue.h"
#include "dsp/speakers.h"
#include "dsp/stream.h"
#include "media/sound_file.h"
#include "model/acoustics/acoustics.h"
#include "model/core/client.h"
#include "model/core/core.h"
#include "model/hearing/hearing.h"
#include "model/scenes/bus.h"
#include "model/scenes/effect_list.h"
#include "model/scenes/scene.h"
#include "model/scenes/scene_duck.h"
#include "model/scenes/snapshot.h"
#include "model/voices/voice.h"
#include "model/voices/voice_sends.h"
#include "protocol/escape.h"

#define SILENT_DB (-120.0f)
#define VIRTUAL_DB (-90.0f)
#define OCCLUSION_DB (-20.0f)
#define NOTICEABLE_DB 0.05f

enum {
    TITLE_SIZE = 128,
    SENTENCE_SIZE = 320,
    LINE_SIZE = 4 * SENTENCE_SIZE, /* once escaped */
    DETAILS_SIZE = EXPLAIN_TEXT_SIZE - LINE_SIZE,
};

struct explainer {
    struct explanation *out;
    const struct voice *layer;
    const struct scene *scene;
    struct voice_properties properties;
    struct voice_reading reading;
    struct voice_geometry geometry;
    float total_db;
    float powers[LAYOUT_MAX_CHANNELS]; /* in each speaker, with the balances so far */
    char details[DETAILS_SIZE];
};

#define PRINTF(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

/* Adds a line, or nothing if it does not fit whole. Users' names are escaped, so that none can
 * start a line of its own. */
PRINTF(2) static void say(char text[DETAILS_SIZE], const char *format, ...) {
    char sentence[SENTENCE_SIZE], line[LINE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(sentence, sizeof sentence, format, arguments);
    va_end(arguments);
    size_t used = strlen(text);
    size_t length = strlen(escape_text(line, sizeof line, sentence, strlen(sentence)));
    if (used + length + 1 < DETAILS_SIZE) snprintf(text + used, DETAILS_SIZE - used, "%s\n", line);
}

/* The voice's name in quotes, with a space before it. Empty for a voice that has none. */
static const char *title_of(const struct voice *voice, char title[TITLE_SIZE]) {
    char name[TITLE_SIZE - 3];
    const char *best = voice_names(voice).best;
    utf8_copy(name, sizeof name, best ? best : "");
    snprintf(title, TITLE_SIZE, *name ? " \"%s\"" : "%s", name);
    return title;
}

/* Adds a stage, and if it does anything, a sentence that starts with `cause`. */
PRINTF(5)
static void add_stage(struct explainer *explainer, const char *name, const struct bus *bus,
                      float db, const char *cause, ...) {
    struct explanation *out = explainer->out;
    snprintf(out->stages[out->stage_count].name, EXPLAIN_NAME_SIZE, "%s%s%s", name, bus ? " " : "",
             bus ? bus->name : "");
    out->stages[out->stage_count++].db = db;
    explainer->total_db += db;
    if (fabsf(db) < NOTICEABLE_DB) return;

    char sentence[SENTENCE_SIZE];
    va_list arguments;
    va_start(arguments, cause);
    vsnprintf(sentence, sizeof sentence, cause, arguments);
    va_end(arguments);
    if (db <= SILENT_DB)
        say(explainer->details, "%s, which silences it.", sentence);
    else
        say(explainer->details, "%s, which %s %.1f dB.", sentence, db < 0 ? "takes off" : "adds",
            fabsf(db));
}

/* The gain between a volume that was asked for and where its fade stands. */
static void add_fade(struct explainer *explainer, const struct bus *bus, float asked, float now) {
    float db = db_from_gain(now) - db_from_gain(asked);
    if (fabsf(db) < NOTICEABLE_DB) return;
    add_stage(explainer, "fade", bus, db, "A fade or a scheduled change has %s%s%s at %.3g for now",
              bus ? "bus \"" : "it", bus ? bus->name : "", bus ? "\"" : "", now);
}

static void add_solo(struct explainer *explainer) {
    if (!voice_is_left_out(explainer->layer)) return;
    LIST_EACH(link, &explainer->scene->buses) {
        const struct bus *bus = CONTAINER_OF(link, struct bus, in_scene);
        if (!bus->settings.solo) continue;
        add_stage(explainer, "solo", NULL, SILENT_DB, "Bus \"%s\" is solo", bus->name);
        return;
    }
    LIST_EACH(link, &explainer->scene->voices) {
        const struct voice *other = CONTAINER_OF(link, struct voice, in_scene);
        if (!other->properties.solo) continue;
        char title[TITLE_SIZE];
        if (!*title_of(other->first_layer, title))
            snprintf(title, sizeof title, " %" PRIu64, other->first_layer->object.handle);
        add_stage(explainer, "solo", NULL, SILENT_DB, "Voice%s is solo", title);
        return;
    }
}

static void add_own_gains(struct explainer *explainer) {
    const struct voice *layer = explainer->layer;
    float own = layer->properties.volume, modulated = explainer->properties.volume;
    add_stage(explainer, "volume", NULL, db_from_gain(own), "Its volume is %.3g", own);
    if (modulated != own)
        add_stage(explainer, "cue", NULL, db_from_gain(modulated) - db_from_gain(own),
                  "Its cue scales it by %.3g", layer->modulation.volume);
    if (layer->properties.muted)
        add_stage(explainer, "muted", NULL, SILENT_DB, "It is muted");
    else if ((layer->fades || layer->has_envelope) && explainer->reading.loudness >= 0 &&
             !voice_is_left_out(layer))
        add_fade(explainer, NULL, modulated, explainer->reading.volume);
    add_solo(explainer);
    if (voice_speed(layer) != 1)
        say(explainer->details, "It plays at %.3g times its own speed.", voice_speed(layer));
}

static void add_paths(struct explainer *explainer) {
    const struct voice_properties *own = &explainer->properties;
    if (own->dry != 1)
        add_stage(explainer, "dry", NULL, db_from_gain(own->dry), "Its dry gain is %.3g", own->dry);
    if (own->bass_gain != 1 || own->treble_gain != 1)
        say(explainer->details, "Its shelves multiply the bass by %.3g and the treble by %.3g.",
            own->bass_gain, own->treble_gain);
    struct wire_voice_properties report = {0};
    voice_sends_report(explainer->layer, &report);
    for (size_t i = 0; i < report.sends.count; i++) {
        const struct wire_send *send = &report.sends.items[i];
        say(explainer->details, "Apart from that, a send with a gain of %.3g goes to %s%s%s%s.",
            send->gain, send->reverb ? "the reverb of " : "",
            send->has.bus ? "bus \"" : "the scene", send->bus, send->has.bus ? "\"" : "");
    }
}

static void add_walls(struct explainer *explainer, const struct acoustics_report *acoustics) {
    const char *plural = acoustics->walls == 1 ? "" : "s";
    float occlusion_db =
        OCCLUSION_DB * acoustics->occlusion * (1 - explainer->properties.occlusion);
    add_stage(explainer, "walls", NULL,
              acoustics->diffracted ? 0 : occlusion_db + acoustics->transmission_db,
              "It comes through %d wall%s", acoustics->walls, plural);
    if (acoustics->diffracted)
        add_stage(explainer, "diffraction", NULL, acoustics->diffraction_db,
                  "It bends round an edge, past %d wall%s", acoustics->walls, plural);
    add_stage(explainer, "air", NULL, acoustics->air_db, "The air absorbs some of it");
}

/* `main_db` is the gain of the main path, beside which the other paths are heard. */
static void add_reflections(struct explainer *explainer, const struct acoustics_report *acoustics,
                            float occlusion_gain, float main_db) {
    float ratio =
        acoustics->reflected * occlusion_gain / gain_from_db(fmaxf(main_db, 4 * SILENT_DB));
    add_stage(explainer, "reflections", NULL, db_from_gain(hypotf(1, ratio)),
              "It is also heard by %d reflections and the room's reverb", acoustics->reflections);
}

static void add_position(struct explainer *explainer) {
    const struct voice_properties *properties = &explainer->properties;
    const struct voice_geometry geometry = explainer->geometry;
    float before = explainer->total_db;
    if (properties->positional) {
        bool beyond = geometry.distance >= properties->max_distance;
        add_stage(explainer, "distance", NULL, db_from_gain(geometry.distance_gain),
                  beyond ? "It is at a distance of %.4g, beyond its max_distance of %.4g"
                         : "It is at a distance of %.4g, with a max_distance of %.4g",
                  geometry.distance, properties->max_distance);
        add_stage(explainer, "cone", NULL, db_from_gain(geometry.cone_gain),
                  "Its cone points away from the listener");
    }
    add_stage(explainer, "occlusion", NULL, db_from_gain(geometry.occlusion_gain),
              "Its occlusion is %.2g", properties->occlusion);
    struct acoustics_report acoustics;
    bool is_simulated = acoustics_report_voice(explainer->layer, &acoustics);
    if (is_simulated) add_walls(explainer, &acoustics);
    if (properties->source_gain != 1)
        add_stage(explainer, "source_gain", NULL, db_from_gain(properties->source_gain),
                  "Its source_gain is %.3g", properties->source_gain);
    float lift = db_from_gain(properties->min_gain) - (explainer->total_db - before);
    if (properties->min_gain > 0 && lift > 0)
        add_stage(explainer, "min_gain", NULL, lift, "Its min_gain is %.3g", properties->min_gain);
    float cut = db_from_gain(properties->max_gain) - (explainer->total_db - before);
    if (cut < -NOTICEABLE_DB)
        add_stage(explainer, "max_gain", NULL, cut, "Its max_gain is %.3g", properties->max_gain);
    if (is_simulated && acoustics.reflected > 0)
        add_reflections(explainer, &acoustics,
                        geometry.occlusion_gain * properties->source_gain *
                            gain_from_db(MIN(cut, 0)),
                        explainer->total_db - before);
    if (properties->positional && fabsf(geometry.doppler - 1) > 0.001f)
        say(explainer->details, "Doppler multiplies its pitch by %.3f.", geometry.doppler);
    if (properties->positional && geometry.spread > 0)
        say(explainer->details, "Its spread is %.2g%s.", geometry.spread,
            properties->size_spreads ? ", with the angle that its size covers" : "");
    if (properties->positional && geometry.distance < properties->near_distance)
        say(explainer->details,
            "It is within its near_distance of %.4g, so its direction fades toward the centre.",
            properties->near_distance);
    if (properties->highpass > 0)
        say(explainer->details, "Its highpass cuts what is below %.0f Hz.", properties->highpass);
    if (properties->lowpass > 0)
        say(explainer->details, "Its lowpass cuts what is above %.0f Hz.", properties->lowpass);
}

static void name_owner(const struct bus *bus, char owner[TITLE_SIZE]) {
    if (bus)
        snprintf(owner, TITLE_SIZE, "bus \"%s\"", bus->name);
    else
        snprintf(owner, TITLE_SIZE, "the scene");
}

/* Of a bus, or with NULL of the scene. */
static void add_effects(struct explainer *explainer, const struct bus *bus,
                        const struct wire_effect *effects, size_t count) {
    if (!count) return;
    char owner[TITLE_SIZE], list[SENTENCE_SIZE];
    name_owner(bus, owner);
    effect_list_describe(effects, count, list, sizeof list);
    say(explainer->details, "The effects of %s are: %s.", owner, list);
    float db = bus_read(bus ? bus->mix : mix_scene_root(explainer->scene->mix)).effects_db;
    if (fabsf(db) >= NOTICEABLE_DB)
        add_stage(explainer, "compressor", bus, db, "A compressor of %s is at work", owner);
}

/* Where the voice is for the player, whose head may be turned. */
static vec3 direction_heard(const struct explainer *explainer) {
    return hearing_turn_with_head(explainer->scene->core, explainer->geometry.direction,
                                  explainer->properties.relative);
}

/* How the voice's power is spread over the speakers, before any balance. */
static void spread_over_speakers(struct explainer *explainer) {
    const struct core *core = explainer->scene->core;
    const struct voice *layer = explainer->layer;
    const struct sound_info *info = layer->has_source ? sound_info(layer->sound) : NULL;
    bool is_flat = info && !explainer->properties.positional;
    bool is_mapped = is_flat && !info->is_field;
    vec3 direction = is_flat ? (vec3){explainer->properties.pan, 0, 0} : direction_heard(explainer);
    float gains[LAYOUT_MAX_CHANNELS];
    for (int channel = 0; channel < (is_mapped ? info->channels : 1); channel++) {
        if (is_mapped)
            speakers_map_masked(core->layout, info->channels, info->speakers, channel,
                                explainer->properties.pan, gains);
        else
            speakers_pan(core->layout, direction, gains);
        for (int speaker = 0; speaker < core->channels; speaker++)
            explainer->powers[speaker] +=
                hearing_profile(core)->mono ? 1 : gains[speaker] * gains[speaker];
    }
}

/* Applies one more balance, and gives the change in level. */
static float balance_db(struct explainer *explainer, float balance) {
    const struct core *core = explainer->scene->core;
    float all = 0, kept = 0;
    for (int speaker = 0; speaker < core->channels; speaker++) {
        float x = speakers_direction(core->layout, speaker).x, side = (float)((x > 0) - (x < 0));
        float gain = fminf(1, 1 + side * balance);
        all += explainer->powers[speaker];
        kept += explainer->powers[speaker] *= gain * gain;
    }
    return all > 0 ? db_from_gain(sqrtf(kept / all)) : 0;
}

static bool is_pan_heard(const struct explainer *explainer, float pan) {
    return pan != 0 && !hearing_profile(explainer->scene->core)->mono;
}

static void add_duck(struct explainer *explainer, const struct bus *bus, float gain) {
    const struct wire_duck *duck = &bus->settings.duck;
    char names[TITLE_SIZE] = "";
    for (size_t i = 0, used = 0; i < duck_by_count(duck) && used < sizeof names; i++)
        used += (size_t)snprintf(names + used, sizeof names - used, "%s\"%s\"", i ? " or " : "",
                                 duck_by_name(duck, i));
    add_stage(explainer, "duck", bus, db_from_gain(gain), "Bus \"%s\" is ducked by bus %s",
              bus->name, names);
}

static void add_scene_duck(struct explainer *explainer, const struct scene_gains *reading) {
    const struct scene_duck *duck = scene_duck_find(explainer->scene->core, reading->ducked_by);
    float db = db_from_gain(reading->ducked);
    if (duck)
        add_stage(explainer, "duck_scenes", NULL, db,
                  "The scene is ducked by bus \"%s\" of another program, \"%s\"", duck->bus->name,
                  duck->client->name);
    else
        add_stage(explainer, "duck_scenes", NULL, db, "The scene was ducked by another program");
}

static void say_snapshot(struct explainer *explainer, const struct snapshot *snapshot,
                         const struct wire_snapshot_part *part, const char *owner) {
    float weight = snapshot_weight_now(snapshot);
    char start[2 * TITLE_SIZE];
    snprintf(start, sizeof start, "Snapshot \"%s\", at a weight of %.2g,", snapshot->name, weight);
    struct snapshot_values now = snapshot_values_at(part, weight);
    if (now.volume != 1)
        say(explainer->details, "%s multiplies the volume of %s by %.3g.", start, owner,
            now.volume);
    if (now.pitch != 1)
        say(explainer->details, "%s multiplies the pitch of %s by %.3g.", start, owner, now.pitch);
    if (now.highpass > 0)
        say(explainer->details, "%s cuts what is below %.0f Hz on %s.", start, now.highpass, owner);
    if (now.lowpass > 0)
        say(explainer->details, "%s cuts what is above %.0f Hz on %s.", start, now.lowpass, owner);
    if (part == &snapshot->definition->scene.part && snapshot->definition->scene.has.reverb)
        say(explainer->details, "%s changes the scene's reverb.", start);
}

/* Of a bus, or with NULL of the scene. */
static void add_snapshots(struct explainer *explainer, const struct bus *bus) {
    char owner[TITLE_SIZE];
    name_owner(bus, owner);
    double gain = 1;
    for (const struct snapshot *snapshot = NULL;
         (snapshot = snapshot_next(explainer->scene, snapshot));) {
        float weight = snapshot_weight_now(snapshot);
        const struct wire_snapshot_part *part =
            weight > 0 ? snapshot_part_for(snapshot, bus) : NULL;
        if (!part) continue;
        say_snapshot(explainer, snapshot, part, owner);
        gain = snapshot_gain_times(gain, snapshot_values_at(part, weight).volume);
    }
    if (gain != 1)
        add_stage(explainer, "snapshots", bus, db_from_gain((float)MIN(gain, SNAPSHOT_MOST_GAIN)),
                  "In all, snapshots have %s at %.3g", owner, MIN(gain, SNAPSHOT_MOST_GAIN));
}

static void add_bus(struct explainer *explainer, const struct bus *bus) {
    const struct wire_bus_properties *settings = &bus->settings;
    struct bus_reading reading = bus_read(bus->mix);
    add_effects(explainer, bus, settings->effects.items, settings->effects.count);
    add_stage(explainer, "bus", bus, db_from_gain(settings->volume),
              "The volume of bus \"%s\" is %.3g", bus->name, settings->volume);
    if (settings->muted)
        add_stage(explainer, "muted", bus, SILENT_DB, "Bus \"%s\" is muted", bus->name);
    else if (bus->fades)
        add_fade(explainer, bus, settings->volume, reading.gain);
    if (is_pan_heard(explainer, settings->pan))
        add_stage(explainer, "pan", bus, balance_db(explainer, settings->pan),
                  "The pan of bus \"%s\" is %.2g", bus->name, settings->pan);
    if (duck_by_count(&settings->duck)) add_duck(explainer, bus, reading.duck);
    add_snapshots(explainer, bus);
    if (settings->highpass > 0)
        say(explainer->details, "The highpass of bus \"%s\" cuts what is below %.0f Hz.", bus->name,
            settings->highpass);
    if (settings->lowpass > 0)
        say(explainer->details, "The lowpass of bus \"%s\" cuts what is above %.0f Hz.", bus->name,
            settings->lowpass);
    if (settings->speed != 1)
        say(explainer->details, "Bus \"%s\" multiplies its speed by %.3g.", bus->name,
            settings->speed);
    if (settings->pitch != 1)
        say(explainer->details, "Bus \"%s\" multiplies its pitch by %.3g.", bus->name,
            settings->pitch);
}

static void add_scene(struct explainer *explainer) {
    const struct scene *scene = explainer->scene;
    float volume = scene->properties.volume;
    struct scene_gains reading = scene_read_gains(scene->mix);
    add_effects(explainer, NULL, scene->settings->effects.items, scene->settings->effects.count);
    add_stage(explainer, "scene", NULL, db_from_gain(volume), "The scene's volume is %.3g", volume);
    if (scene->properties.pitch != 1)
        say(explainer->details, "The scene multiplies its pitch by %.3g.", scene->properties.pitch);
    float fade_db = db_from_gain(reading.volume) - db_from_gain(volume);
    if (scene->fades && fabsf(fade_db) >= NOTICEABLE_DB)
        add_stage(explainer, "scene fade", NULL, fade_db, "A fade has the scene at %.3g for now",
                  reading.volume);
    add_snapshots(explainer, NULL);
    if (is_pan_heard(explainer, scene->properties.pan))
        add_stage(explainer, "scene pan", NULL, balance_db(explainer, scene->properties.pan),
                  "The scene's pan is %.2g", scene->properties.pan);
    if (db_from_gain(reading.limiter) <= -NOTICEABLE_DB)
        add_stage(explainer, "limiter", NULL, db_from_gain(reading.limiter),
                  "The scene is loud enough for its limiter to act");
    if (reading.ducked < 1) add_scene_duck(explainer, &reading);
}

static void add_pitch_by_direction(struct explainer *explainer,
                                   const struct binaural_settings *heard) {
    vec3 direction = direction_heard(explainer);
    float length = vec3_length(direction);
    if (length == 0) return;
    float rear = heard->rear_pitch * fmaxf(direction.z, 0) / length;
    float height = heard->height_pitch * direction.y / length;
    if (fabsf(rear) >= 0.01f)
        say(explainer->details,
            "It is behind the listener, so rear_pitch shifts it by %+.2f semitones.", rear);
    if (fabsf(height) >= 0.01f)
        say(explainer->details,
            "It is %s the listener, so height_pitch shifts it by %+.2f semitones.",
            direction.y > 0 ? "above" : "below", height);
}

static void add_hearing(struct explainer *explainer) {
    const struct wire_profile *profile = hearing_profile(explainer->scene->core);
    const struct binaural_settings *heard = hearing_of_scene(explainer->scene);
    if (explainer->properties.positional) add_pitch_by_direction(explainer, heard);
    float rear = heard->rear_cue * rear_cue_share(direction_heard(explainer));
    if (explainer->properties.positional && !profile->mono && rear > 0.01f)
        say(explainer->details,
            "It is behind the listener, so rear_cue dulls it by %.1f dB at 4 kHz.",
            -db_from_gain(rear_cue_gain(rear, 4000, explainer->scene->core->rate)));
    if (profile->mono)
        say(explainer->details, "The player's profile is mono, so both ears get the same.");
    if (profile->balance != 0)
        add_stage(explainer, "balance", NULL, balance_db(explainer, profile->balance),
                  "The balance of the player's profile is %.2g", profile->balance);
    float limited_db = db_from_gain(scene_read_gains(explainer->scene->mix).output);
    if (limited_db <= -NOTICEABLE_DB)
        add_stage(explainer, "ceiling", NULL, limited_db,
                  "The output is held under %sceiling of %.3g dBFS",
                  profile->ceiling < 0 ? "the profile's " : "its ", profile->ceiling);
}

static void add_sound(struct explainer *explainer) {
    if (!explainer->layer->has_source) return;
    const struct sound_info *info = sound_info(explainer->layer->sound);
    const struct voice_properties *properties = &explainer->properties;
    if (info->is_field)
        say(explainer->details, "Its sound is an ambisonic field, %s.",
            properties->positional ? "which its position turns into a mono point"
            : properties->relative ? "which turns with the listener"
                                   : "which stays put while the listener turns");
    if (info->has_loop_gap && properties->loop && properties->loop_end < 0)
        say(explainer->details, "Its file is an MP3 with " MP3_GAP_ADVICE ".");
}

static void add_pause(struct explainer *explainer) {
    const struct bus *bus = bus_inherit(explainer->layer->bus, 1).paused_by;
    if (explainer->properties.paused)
        add_stage(explainer, "paused", NULL, SILENT_DB, "It is paused");
    else if (bus)
        add_stage(explainer, "paused", bus, SILENT_DB, "Bus \"%s\" is paused", bus->name);
    else if (explainer->scene->properties.paused)
        add_stage(explainer, "paused", NULL, SILENT_DB, "The scene is paused");
}

/* What keeps a voice from being heard whatever its gains. */
struct obstacle {
    const char *stage, *reason; /* NULL for none */
};

static struct obstacle find_obstacle(const struct explainer *explainer) {
    static const char *const waits[] = {
        [WIRE_VOICE_WAIT_SOUND] = "its sound is still loading",
        [WIRE_VOICE_WAIT_AT] = "it is waiting for its time",
        [WIRE_VOICE_WAIT_AFTER] = "it is waiting for the voice before it to end",
        [WIRE_VOICE_WAIT_QUEUE] = "it is waiting for its turn in its queue",
        [WIRE_VOICE_WAIT_DELAY] = "it is waiting for its delay to pass",
        [WIRE_VOICE_WAIT_QUANTIZE] = "it is waiting for its beat or bar",
        [WIRE_VOICE_WAIT_SYNC_WITH] = "it is waiting for the voice that it is to sync with",
    };
    const struct voice *layer = explainer->layer;
    const struct stream *stream = voice_stream(layer);
    enum wire_voice_wait cause;
    if (list_is_empty(&layer->first_layer->in_slots))
        return (struct obstacle){"stopping", "it is being stopped"};
    if (voice_is_waiting(layer, &cause)) return (struct obstacle){"waiting", waits[cause]};
    if (explainer->reading.shed)
        return (struct obstacle){"shed", "the mixer cannot keep up, and has made it virtual"};
    if (stream && stream_is_feed(stream) && !stream_buffered(stream))
        return (struct obstacle){"dry", "its feed is dry"};
    if (stream && stream_is_filling(stream))
        return (struct obstacle){"dry", "its feed does not yet hold its latency"};
    return (struct obstacle){0};
}

static void write_summary(struct explainer *explainer) {
    struct explanation *out = explainer->out;
    char *text = out->text, title[TITLE_SIZE];
    struct obstacle obstacle = find_obstacle(explainer);
    title_of(explainer->layer->first_layer, title);
    if (obstacle.stage) {
        snprintf(out->stages[out->stage_count].name, EXPLAIN_NAME_SIZE, "%s", obstacle.stage);
        out->stages[out->stage_count++].db = SILENT_DB;
        say(text, "The voice%s is silent: %s.", title, obstacle.reason);
    } else if (voice_is_paused(explainer->layer)) {
        say(text, "The voice%s is paused, at %.2f s.", title, voice_seconds(explainer->layer));
    } else if (explainer->total_db < VIRTUAL_DB) {
        say(text, "The voice%s is silent: below %.0f dB it is virtual, and only keeps time.", title,
            VIRTUAL_DB);
    } else {
        say(text, "The voice%s is playing at %.1f dB.", title, explainer->total_db);
    }

    size_t summary = strlen(text), details = strlen(explainer->details);
    memcpy(text + summary, explainer->details, details + 1);
    text[summary + details - 1] = 0; /* the last line break */
}

/* A layer that is waiting is not heard, however loud it will be. */
static float loudness_heard(const struct voice *layer) {
    enum wire_voice_wait cause;
    if (voice_is_waiting(layer, &cause)) return -1;
    return voice_loudness(layer, core_time(layer->object.scene->core));
}

static struct voice *loudest_layer(struct voice *voice) {
    struct voice *loudest = voice_sounding_layer(voice);
    for (struct voice *layer = loudest->next_layer; layer; layer = layer->next_layer)
        if (layer->mix && loudness_heard(layer) > loudness_heard(loudest)) loudest = layer;
    return loudest;
}

void voice_explain(struct voice *voice, struct explanation *explanation) {
    const struct voice *layer = loudest_layer(voice);
    struct explainer explainer = {
        .out = explanation,
        .layer = layer,
        .scene = voice->object.scene,
        .properties = voice_effective(layer),
        .reading = voice_read(layer->mix),
    };
    explainer.geometry = voice_geometry_of(layer, &explainer.properties);
    explanation->stage_count = 0;
    explanation->text[0] = 0;
    spread_over_speakers(&explainer);
    add_sound(&explainer);
    add_own_gains(&explainer);
    add_position(&explainer);
    add_paths(&explainer);
    for (const struct bus *bus = layer->bus; bus; bus = bus->parent) add_bus(&explainer, bus);
    add_scene(&explainer);
    add_hearing(&explainer);
    add_pause(&explainer);
    write_summary(&explainer);
}
