#include "model/explain.h"

#include <stdarg.h>
#include <stdio.h>

#include "base/numbers.h"
#include "dsp/stream.h"
#include "model/acoustics/acoustics.h"
#include "model/core/core.h"
#include "model/scenes/bus.h"
#include "model/scenes/scene.h"
#include "model/voices/voice.h"

#define SILENT_DB (-120.0f)
#define VIRTUAL_DB (-90.0f)
#define OCCLUSION_DB (-20.0f)
#define NOTICEABLE_DB 0.05f

enum { SENTENCE_SIZE = 320, DETAILS_SIZE = EXPLAIN_TEXT_SIZE - SENTENCE_SIZE };

struct explainer {
    struct explanation *out;
    const struct voice *layer;
    const struct scene *scene;
    struct voice_properties properties;
    struct voice_reading reading;
    float total_db;
    char details[DETAILS_SIZE];
};

#define PRINTF(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

/* Adds a line, or nothing if it does not fit whole. */
PRINTF(2) static void say(char text[DETAILS_SIZE], const char *format, ...) {
    size_t used = strlen(text), space = DETAILS_SIZE - used;
    va_list arguments;
    va_start(arguments, format);
    size_t length = (size_t)vsnprintf(text + used, space, format, arguments);
    va_end(arguments);
    if (length + 1 < space)
        memcpy(text + used + length, "\n", 2);
    else
        text[used] = 0;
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

static bool is_solo(const struct voice *layer) {
    return layer->properties.solo || bus_inherit(layer->bus, 1).solo;
}

static void add_solo(struct explainer *explainer) {
    if (is_solo(explainer->layer)) return;
    LIST_EACH(link, &explainer->scene->buses) {
        const struct bus *bus = CONTAINER_OF(link, struct bus, in_scene);
        if (!bus->settings.solo) continue;
        add_stage(explainer, "solo", NULL, SILENT_DB, "Bus \"%s\" is solo", bus->name);
        return;
    }
    LIST_EACH(link, &explainer->scene->voices) {
        const struct voice *other = CONTAINER_OF(link, struct voice, in_scene);
        if (!other->properties.solo) continue;
        add_stage(explainer, "solo", NULL, SILENT_DB, "Voice %llu is solo",
                  (unsigned long long)other->first_layer->object.handle);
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
    else if (layer->fades && explainer->reading.loudness >= 0)
        add_fade(explainer, NULL, modulated, explainer->reading.volume);
    add_solo(explainer);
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
    struct voice_geometry geometry = voice_geometry_of(explainer->layer, properties);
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
    float lift = db_from_gain(properties->min_gain) - (explainer->total_db - before);
    if (properties->min_gain > 0 && lift > 0)
        add_stage(explainer, "min_gain", NULL, lift, "Its min_gain is %.3g", properties->min_gain);
    if (is_simulated && acoustics.reflected > 0)
        add_reflections(explainer, &acoustics, geometry.occlusion_gain,
                        explainer->total_db - before);
    if (properties->positional && fabsf(geometry.doppler - 1) > 0.001f)
        say(explainer->details, "Doppler multiplies its pitch by %.3f.", geometry.doppler);
    if (properties->lowpass > 0)
        say(explainer->details, "Its lowpass cuts what is above %.0f Hz.", properties->lowpass);
}

static void add_bus(struct explainer *explainer, const struct bus *bus) {
    const struct wire_bus_properties *settings = &bus->settings;
    struct bus_reading reading = bus_read(bus->mix);
    add_stage(explainer, "bus", bus, db_from_gain(settings->volume),
              "The volume of bus \"%s\" is %.3g", bus->name, settings->volume);
    if (settings->muted)
        add_stage(explainer, "muted", bus, SILENT_DB, "Bus \"%s\" is muted", bus->name);
    else if (bus->fades)
        add_fade(explainer, bus, settings->volume, reading.gain);
    if (settings->duck.has.by)
        add_stage(explainer, "duck", bus, db_from_gain(reading.duck),
                  "Bus \"%s\" is ducked by bus \"%s\"", bus->name, settings->duck.by);
    if (settings->lowpass > 0)
        say(explainer->details, "The lowpass of bus \"%s\" cuts what is above %.0f Hz.", bus->name,
            settings->lowpass);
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

/* What keeps the voice from being heard whatever its gains, or NULL. */
static const char *obstacle(const struct explainer *explainer) {
    const struct voice *layer = explainer->layer;
    const struct stream *stream = voice_stream(layer);
    if (!layer->has_source) return "its sound is still loading";
    if (list_is_empty(&layer->first_layer->in_slots)) return "it is being stopped";
    if (explainer->reading.shed) return "the mixer cannot keep up, and has made it virtual";
    if (stream && stream_is_feed(stream) && !stream_buffered(stream)) return "its feed is dry";
    if (explainer->reading.started || !layer->wait) return NULL;
    const struct core *core = explainer->scene->core;
    if (layer->wait->at > core_time(core)) return "it is waiting for its time";
    if (handles_find(&core->handles, layer->wait->after))
        return "it is waiting for the voice before it to end";
    return layer->wait->delay > 0 ? "it is waiting for its delay to pass" : NULL;
}

static void write_summary(struct explainer *explainer) {
    char *text = explainer->out->text;
    const char *reason = obstacle(explainer);
    if (reason)
        say(text, "The voice is silent: %s.", reason);
    else if (voice_is_paused(explainer->layer))
        say(text, "The voice is paused, at %.2f s.", voice_seconds(explainer->layer));
    else if (explainer->total_db < VIRTUAL_DB)
        say(text, "The voice is silent: below %.0f dB it is virtual, and only keeps time.",
            VIRTUAL_DB);
    else
        say(text, "The voice is playing at %.1f dB.", explainer->total_db);

    size_t summary = strlen(text), details = strlen(explainer->details);
    memcpy(text + summary, explainer->details, details + 1);
    text[summary + details - 1] = 0; /* the last line break */
}

static struct voice *loudest_layer(struct voice *voice) {
    uint64_t now = core_time(voice->object.scene->core);
    struct voice *loudest = voice_sounding_layer(voice);
    for (struct voice *layer = loudest->next_layer; layer; layer = layer->next_layer)
        if (layer->mix && voice_loudness(layer, now) > voice_loudness(loudest, now))
            loudest = layer;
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
    explanation->stage_count = 0;
    explanation->text[0] = 0;
    add_own_gains(&explainer);
    add_position(&explainer);
    for (const struct bus *bus = layer->bus; bus; bus = bus->parent) add_bus(&explainer, bus);
    float volume = explainer.scene->properties.volume;
    add_stage(&explainer, "scene", NULL, db_from_gain(volume), "The scene's volume is %.3g",
              volume);
    add_pause(&explainer);
    write_summary(&explainer);
}
