#include "model/monitors/state_dump.h"

#include <stdlib.h>

#include "dsp/samples.h"
#include "dsp/stream.h"
#include "media/sound_file.h"
#include "model/core/core.h"
#include "model/core/paths.h"
#include "model/monitors/monitors.h"
#include "model/scenes/bus.h"
#include "model/scenes/effect_list.h"
#include "model/scenes/scene.h"
#include "model/scenes/scene_duck.h"
#include "model/scenes/scene_set.h"
#include "model/scenes/snapshot.h"
#include "model/scenes/tempo.h"
#include "model/sounds/feed.h"
#include "model/sounds/playlist.h"
#include "model/sounds/sound_markers.h"
#include "model/sounds/sound_store.h"
#include "model/sounds/upload.h"
#include "model/voices/emitter.h"
#include "model/voices/staged_voice.h"
#include "model/voices/transforms.h"
#include "model/voices/voice_queue.h"
#include "model/voices/voice_set.h"
#include "platform/files.h"
#include "protocol/codec.h"

struct state_dump {
    struct scene *scene;
    struct monitor *monitor;
    /* Sounds with no handle. Each is dumped with its index plus 1 as a handle, which is below any
     * real one. */
    struct sound **unnamed;
    size_t unnamed_count;
};

/* Frees the writer. */
static void send_call(struct state_dump *dump, const char *method, struct wire_writer *params,
                      uint64_t handle) {
    const struct wire_monitor_call_event event = {
        .time = (int64_t)core_time(dump->scene->core),
        .client = "",
        .method = method,
        .handle = handle,
        .has.handle = handle != 0,
    };
    monitor_send_call(dump->monitor, params, &event);
    wire_writer_free(params);
}

/* `member` is the object whose group the call names, or NULL. */
static void dump_call(struct state_dump *dump, const char *method, const void *params,
                      uint64_t handle, const struct object *member) {
    const struct wire_type *type = wire_find_method(wire_bytes_of(method), NULL)->params;
    const char *group = member ? object_group_name(member) : NULL;
    const struct wire_field *field = wire_find_field(type, wire_bytes_of("group"));
    char *grouped = group && field ? malloc(type->size) : NULL;
    if (grouped) {
        memcpy(grouped, params, type->size);
        memcpy(grouped + field->offset, group, WIRE_KEY_SIZE);
        grouped[field->has_offset] = true;
    }
    struct wire_writer writer = {0};
    wire_encode_given(&writer, type, grouped ? grouped : params);
    send_call(dump, method, &writer, handle);
    free(grouped);
}

void state_dump_call(struct state_dump *dump, const char *method, const void *params,
                     uint64_t handle) {
    dump_call(dump, method, params, handle, handles_find(&dump->scene->core->handles, handle));
}

/* Writes the keys that `values` names, with nil for one that is reset. Returns how many. */
static uint16_t put_named_keys(struct wire_writer *out, const struct wire_type *type,
                               const void *values) {
    uint16_t count = 0;
    for (const struct wire_field *field = type->fields; field < type->fields + type->count;
         field++) {
        if (!((const bool *)values)[field->named_offset]) continue;
        wire_put_text(out, field->name);
        if (wire_field_has(field, values))
            wire_encode_given(out, field->type, wire_field_value(field, values));
        else
            wire_put_nil(out);
        count++;
    }
    return count;
}

/* Each becomes a batch with its time. The target goes by `name` or `handle`, if it has either. */
static void dump_changes(struct state_dump *dump, const struct change_class *class,
                         const void *target, const char *name, uint64_t handle) {
    const struct link *changes = scheduled_list(dump->scene->core, class, target);
    if (!changes) return;
    LIST_EACH(link, changes) {
        const struct scheduled_change *change =
            CONTAINER_OF(link, struct scheduled_change, in_target);
        struct wire_writer out = {0};
        wire_put_map(&out, 2);
        wire_put_text(&out, "at"), wire_put_int(&out, (int64_t)change->at);
        wire_put_text(&out, "calls"), wire_put_array(&out, 1);
        wire_put_array(&out, 2), wire_put_text(&out, class->method);
        size_t start = wire_begin_map(&out);
        uint16_t count = put_named_keys(&out, class->type, change->values);
        if (name) wire_put_text(&out, "name"), wire_put_text(&out, name), count++;
        if (handle) wire_put_text(&out, "handle"), wire_put_int(&out, (int64_t)handle), count++;
        if (change->fade) wire_put_text(&out, "fade"), wire_put_float(&out, change->fade), count++;
        if (change->fades_by_power)
            wire_put_text(&out, "fade_curve"), wire_put_text(&out, "equal_power"), count++;
        if (change->quantum != 0) {
            const struct wire_quantum quantum = quantum_to_wire(change->quantum);
            wire_put_text(&out, "quantize"), wire_encode(&out, &wire_quantum_type, &quantum),
                count++;
        }
        wire_end_map(&out, start, count);
        send_call(dump, "batch", &out, 0);
    }
}

/* Sets `has` for each key that has a default and differs from it. */
static void mark_changes(const struct wire_type *type, void *value) {
    for (const struct wire_field *field = type->fields; field < type->fields + type->count;
         field++) {
        char *own = (char *)value + field->offset;
        bool nested = field->type->kind == WIRE_TYPE_STRUCT;
        if ((field->has_default || nested) &&
            memcmp(own, wire_field_value(field, type->defaults), field->type->size) != 0)
            ((bool *)value)[field->has_offset] = true;
        if (nested) mark_changes(field->type, own);
    }
}

static void dump_settings(struct state_dump *dump) {
    const struct scene *scene = dump->scene;
    struct wire_scene_set set = {.properties = *scene->settings};
    if (scene->parameters) PARAMETERS_REPORT(&set.properties, scene->parameters);
    set.properties.has.effects = false;
    state_dump_call(dump, "scene.set", &set, 0);
    struct wire_listener_set listener = {.properties = listener_report(&scene->listener)};
    mark_changes(&wire_listener_properties_type, &listener.properties);
    state_dump_call(dump, "listener.set", &listener, 0);
}

static void dump_beat(struct state_dump *dump, const struct bus *bus) {
    struct wire_bus_set set = wire_bus_set_defaults;
    memcpy(set.name, bus->name, sizeof set.name);
    set.beat = bus_read_beat(bus->mix);
    set.has.beat = true;
    state_dump_call(dump, "bus.set", &set, 0);
}

/* In two passes, since a bus may name a later bus as its parent or ducker. */
static void dump_buses(struct state_dump *dump) {
    for (int pass = 0; pass < 2; pass++) {
        LIST_EACH(link, &dump->scene->buses) {
            const struct bus *bus = CONTAINER_OF(link, struct bus, in_scene);
            struct wire_bus_create create = wire_bus_create_defaults;
            memcpy(create.name, bus->name, sizeof create.name);
            if (pass) create.properties = bus->settings;
            create.properties.has.effects = false;
            create.has.duck_scenes = pass && bus->scene_duck;
            if (create.has.duck_scenes) create.duck_scenes = bus->scene_duck->settings;
            state_dump_call(dump, "bus.create", &create, 0);
            if (pass && bus->settings.tempo > 0) dump_beat(dump, bus);
        }
    }
}

/* A snapshot can name a bus that has been freed since, and a definition cannot. */
static void dump_for_missing_buses(struct state_dump *dump, const struct wire_snapshot *definition,
                                   bool creates) {
    for (size_t i = 0; i < definition->buses.count; i++) {
        const char *name = definition->buses.items[i].key;
        if (!definition->buses.items[i].has || bus_find(dump->scene, name, NULL)) continue;
        struct wire_bus_create create = wire_bus_create_defaults;
        struct wire_bus_free end = wire_bus_free_defaults;
        memcpy(creates ? create.name : end.name, name, sizeof create.name);
        state_dump_call(dump, creates ? "bus.create" : "bus.free", creates ? (void *)&create : &end,
                        0);
    }
}

static void dump_snapshot(struct state_dump *dump, const struct snapshot *snapshot) {
    const struct wire_snapshot *definition = snapshot->definition;
    struct wire_snapshot_define define = {
        .buses = {(const void *)definition->buses.items, definition->buses.count},
        .scene = {.values = definition->scene, .has.values = true},
        .has = {.buses = definition->has.buses, .scene = definition->has.scene}};
    struct wire_snapshot_set set = {.weight = snapshot->weight};
    memcpy(define.name, snapshot->name, sizeof define.name);
    memcpy(set.name, snapshot->name, sizeof set.name);
    dump_for_missing_buses(dump, definition, true);
    state_dump_call(dump, "snapshot.define", &define, 0);
    dump_for_missing_buses(dump, definition, false);
    if (snapshot->weight > 0) state_dump_call(dump, "snapshot.set", &set, 0);
}

static void dump_feed(struct state_dump *dump, const struct sound *sound, uint64_t handle) {
    struct wire_feed_open open = wire_feed_open_defaults;
    open.rate = sound->info.rate;
    open.channels = sound->info.channels;
    if (sound->feed) open.buffer = (double)sound->feed->capacity / sound->info.rate;
    if (sound->feed) open.latency = sound->feed->latency;
    open.has.latency = open.latency > 0;
    open.has.rate = open.has.channels = open.has.buffer = true;
    state_dump_call(dump, "feed.open", &open, handle);
    if (stream_is_complete(sound->stream))
        state_dump_call(dump, "feed.end", &(struct wire_feed_end){.handle = handle}, 0);
}

/* Adds the markers that loading the sound again would not find by itself. */
static bool dump_load(struct state_dump *dump, const struct sound *sound,
                      struct wire_sound_load load, uint64_t handle) {
    struct wire_marker *markers = malloc((sound_markers(sound)->count + 1) * sizeof *markers);
    if (!markers) return false;
    load.markers.items = markers;
    load.markers.count = sound_report_markers(sound, !load.has.pcm, markers);
    load.has.markers = load.markers.count > 0;
    state_dump_call(dump, "sound.load", &load, handle);
    free(markers);
    return true;
}

static bool dump_samples(struct state_dump *dump, const struct sound *sound, uint64_t handle) {
    const struct samples *samples = sound->decoded->samples;
    size_t size = (size_t)samples->frames * samples->channels * sizeof(float);
    float *pcm = malloc(size + 1);
    if (!pcm) return false;
    for (int channel = 0; channel < samples->channels; channel++)
        for (int64_t frame = 0; frame < samples->frames; frame++)
            pcm[frame * samples->channels + channel] = samples_plane(samples, channel)[frame];
    const struct wire_sound_load load = {
        .pcm = {pcm, size},
        .rate = samples->rate,
        .channels = samples->channels,
        .ambisonic = WIRE_AMBISONIC_AMBIX,
        .has = {.pcm = true, .rate = true, .channels = true, .ambisonic = sound->info.is_field}};
    bool dumped = dump_load(dump, sound, load, handle);
    free(pcm);
    return dumped;
}

static bool dump_sound(struct state_dump *dump, const struct sound *sound, uint64_t handle) {
    char path[OS_PATH_SIZE];
    struct fault unused;
    bool streamed = sound->info.kind == SOUND_STREAMED;
    struct wire_sound_load load = {.stream = streamed,
                                   .has.stream = streamed,
                                   .ambisonic = (enum wire_ambisonic)sound->options.ambisonic,
                                   .has.ambisonic = sound->options.ambisonic != AMBISONIC_NONE};
    if (sound->info.kind == SOUND_FEED) {
        dump_feed(dump, sound, handle);
        return true;
    }
    if (sound->path &&
        path_make_absolute(dump->scene->core->settings, sound->path, path, &unused)) {
        load.path = path;
        load.has.path = true;
        load.has.byte_offset = (load.byte_offset = sound->options.byte_offset) > 0;
        load.has.byte_length = (load.byte_length = sound->options.byte_length) > 0;
    } else if (sound->state != SOUND_READY) {
        return false;
    } else if (streamed) {
        load.data = (struct wire_bytes){sound->file->bytes, (size_t)sound->file->size};
        load.has.data = true;
    } else {
        return dump_samples(dump, sound, handle);
    }
    return dump_load(dump, sound, load, handle);
}

/* The handle that a sound with none is to be dumped under. */
static uint64_t next_unnamed(const struct state_dump *dump) {
    return dump->unnamed_count + 1;
}

/* With no handle of its own it takes the next made-up one, after its sounds have taken theirs. */
static bool dump_playlist(struct state_dump *dump, const struct playlist *playlist) {
    struct playlist_view view = playlist_table_view(&playlist->table);
    uint64_t *sounds = malloc(view.count * sizeof *sounds);
    if (!sounds) return false;
    for (size_t i = 0; i < view.count; i++) sounds[i] = state_dump_sound(dump, view.items[i].owner);
    uint64_t handle =
        sound_handle(playlist->sound) ? sound_handle(playlist->sound) : next_unnamed(dump);
    const struct wire_playlist_create create = {.sounds = {sounds, view.count},
                                                .start = (double)view.items->start /
                                                         playlist->sound->info.rate,
                                                .has.start = true};
    state_dump_call(dump, "playlist.create", &create, handle);
    free(sounds);
    return true;
}

uint64_t state_dump_sound(struct state_dump *dump, struct sound *sound) {
    if (sound_handle(sound)) return sound_handle(sound);
    for (size_t i = 0; i < dump->unnamed_count; i++)
        if (dump->unnamed[i] == sound) return i + 1;
    if (sound->playlist ? !dump_playlist(dump, sound->playlist)
                        : !dump_sound(dump, sound, next_unnamed(dump)))
        return 0;
    size_t count = dump->unnamed_count;
    struct sound **grown = realloc(dump->unnamed, (count + 1) * sizeof(struct sound *));
    if (!grown) return 0;
    dump->unnamed = grown;
    grown[count] = sound;
    return ++dump->unnamed_count;
}

static void dump_upload(struct state_dump *dump, const struct upload *upload) {
    uint64_t handle = upload->object.handle;
    state_dump_call(dump, "upload.open", &(struct wire_upload_open){.bytes = upload->size}, handle);
    const struct wire_upload_write write = {.handle = handle,
                                            .data = {upload->bytes, (size_t)upload->written}};
    state_dump_call(dump, "upload.write", &write, 0);
}

static void dump_objects(struct state_dump *dump) {
    LIST_EACH(link, &dump->scene->objects) {
        struct object *object = CONTAINER_OF(link, struct object, in_scene);
        if (object->class == &sound_class && !sound_from_object(object)->playlist)
            dump_sound(dump, sound_from_object(object), object->handle);
        if (object->class == &upload_class)
            dump_upload(dump, CONTAINER_OF(object, struct upload, object));
        if (object->class != &emitter_class) continue;
        const struct emitter *emitter = CONTAINER_OF(object, struct emitter, object);
        struct wire_emitter_create create = {.properties = emitter_report(emitter)};
        create.properties.has.velocity = emitter->keeps_velocity;
        mark_changes(&wire_emitter_properties_type, &create.properties);
        state_dump_call(dump, "emitter.create", &create, object->handle);
    }
}

/* Of a bus, or with NULL of the scene. Each impulse response gets a handle that the dump has. */
static void dump_effects(struct state_dump *dump, const struct bus *bus,
                         const struct wire_effect *given, size_t count) {
    if (!count) return;
    struct wire_effect effects[MOST_INSERTS];
    for (size_t i = 0; i < count; i++) {
        effects[i] = given[i];
        const struct scene_response *response =
            given[i].has.sound ? scene_response_find(dump->scene, &given[i].sound) : NULL;
        if (response)
            effects[i].sound = (struct wire_cue_sound){
                .handle = state_dump_sound(dump, response->sound), .has.handle = true};
    }
    struct wire_bus_set of_bus = {.properties = {.effects = {effects, count}, .has.effects = true}};
    struct wire_scene_set own = {.properties = {.effects = {effects, count}, .has.effects = true}};
    if (bus) memcpy(of_bus.name, bus->name, sizeof of_bus.name);
    state_dump_call(dump, bus ? "bus.set" : "scene.set", bus ? (void *)&of_bus : &own, 0);
}

/* After the buses and the sounds, which they name. */
static void dump_all_effects(struct state_dump *dump) {
    const struct scene *scene = dump->scene;
    dump_effects(dump, NULL, scene->settings->effects.items, scene->settings->effects.count);
    LIST_EACH(link, &scene->buses) {
        const struct bus *bus = CONTAINER_OF(link, struct bus, in_scene);
        dump_effects(dump, bus, bus->settings.effects.items, bus->settings.effects.count);
    }
}

/* After the other sounds, since a playlist may hold some that are newer than itself. */
static void dump_playlists(struct state_dump *dump) {
    LIST_EACH(link, &dump->scene->objects) {
        struct object *object = CONTAINER_OF(link, struct object, in_scene);
        if (object->class == &sound_class && sound_from_object(object)->playlist)
            dump_playlist(dump, sound_from_object(object)->playlist);
    }
}

static void dump_trim(struct state_dump *dump, const struct sound *sound, uint64_t handle) {
    if (!sound->playlist) return;
    const struct playlist_table *table = &sound->playlist->table;
    const struct wire_playlist_trim trim = {.handle = handle,
                                            .count = (int64_t)(table->trimmed - table->kept)};
    state_dump_call(dump, "playlist.trim", &trim, 0);
}

/* After the voices, which may have to start in sounds that have been trimmed. */
static void dump_trims(struct state_dump *dump) {
    LIST_EACH(link, &dump->scene->objects) {
        struct object *object = CONTAINER_OF(link, struct object, in_scene);
        if (object->class == &sound_class)
            dump_trim(dump, sound_from_object(object), object->handle);
    }
    for (size_t i = 0; i < dump->unnamed_count; i++) dump_trim(dump, dump->unnamed[i], i + 1);
}

/* A cue's other layers become voices of their own, so they only wait for the voice ahead. */
static void put_queue(const struct voice *layer, struct wire_voice_start *start) {
    const struct voice_queue *queue = voice_queue_of(layer);
    const struct voice *ahead = voice_queue_ahead(layer);
    if (queue && layer == voice_sounding_layer(layer->first_layer)) {
        memcpy(start->queue, queue->name, sizeof start->queue);
        start->has.queue = true;
    } else if (ahead && !start->has.after && !list_is_empty(&ahead->in_slots)) {
        start->after = ahead->object.handle;
        start->has.after = true;
    }
}

static struct wire_voice_start start_of(const struct voice *layer) {
    struct wire_voice_start start = wire_voice_start_defaults;
    start.offset = voice_seconds(layer);
    start.tag = voice_names(layer->first_layer).tag;
    start.has.tag = start.tag != NULL;
    if (layer->wait && !voice_read(layer->mix).started) {
        const struct core *core = layer->object.scene->core;
        start.at = (int64_t)layer->wait->at;
        start.delay = layer->wait->delay;
        start.after = layer->wait->after;
        start.has.after = handles_find(&core->handles, start.after) != NULL;
        start.sync_with = layer->wait->sync_with;
        start.has.sync_with = handles_find(&core->handles, start.sync_with) != NULL;
        if (start.has.sync_with) start.offset = layer->sought_seconds;
        start.quantize = quantum_to_wire(layer->wait->quantum);
        start.has.quantize = voice_read(layer->mix).awaits_beat;
    }
    put_queue(layer, &start);
    start.progress_events = layer->first_layer->progress_events;
    mark_changes(&wire_voice_start_type, &start);
    return start;
}

/* Each layer of a cue becomes a voice of its own, and the handle stays with the first. */
static void dump_layer(struct state_dump *dump, struct voice *layer) {
    struct voice *voice = layer->first_layer;
    if (voice->automatic || list_is_empty(&voice->in_slots)) return;
    struct wire_voice_play play = {
        .sound = state_dump_sound(dump, layer->sound),
        .properties = voice_report(layer),
        .start = start_of(layer),
    };
    struct voice_properties modulated = voice_modulated(layer);
    play.properties.volume = modulated.volume;
    play.properties.pitch = modulated.pitch;
    play.properties.lowpass = modulated.lowpass;
    mark_changes(&wire_voice_properties_type, &play.properties);
    uint64_t handle = layer == voice_sounding_layer(voice) ? voice->object.handle : 0;
    if (play.sound) dump_call(dump, "voice.play", &play, handle, &voice->object);
}

static void dump_scheduled(struct state_dump *dump) {
    struct scene *scene = dump->scene;
    dump_changes(dump, &scene_change_class, scene, NULL, 0);
    dump_changes(dump, &listener_change_class, scene, NULL, 0);
    LIST_EACH(link, &scene->buses) {
        const struct bus *bus = CONTAINER_OF(link, struct bus, in_scene);
        dump_changes(dump, &bus_change_class, bus, bus->name, 0);
    }
    for (const struct snapshot *snapshot = NULL; (snapshot = snapshot_next(scene, snapshot));)
        dump_changes(dump, &snapshot_change_class, snapshot, snapshot->name, 0);
    LIST_EACH(link, &scene->objects) {
        struct object *object = CONTAINER_OF(link, struct object, in_scene);
        if (object->class == &emitter_class)
            dump_changes(dump, &emitter_change_class, CONTAINER_OF(object, struct emitter, object),
                         NULL, object->handle);
        if (object->class == &voice_class)
            dump_changes(dump, &voice_change_class,
                         voice_sounding_layer(CONTAINER_OF(object, struct voice, object)), NULL,
                         object->handle);
    }
    dump_changes(dump, &transforms_change_class, scene, NULL, 0);
}

void state_dump_send(struct scene *scene, struct monitor *monitor) {
    struct state_dump dump = {.scene = scene, .monitor = monitor};
    dump_settings(&dump);
    dump_buses(&dump);
    for (const struct snapshot *snapshot = NULL; (snapshot = snapshot_next(scene, snapshot));)
        dump_snapshot(&dump, snapshot);
    dump_objects(&dump);
    dump_playlists(&dump);
    dump_all_effects(&dump);
    LIST_EACH(link, &scene->core->modules) {
        struct module *module = module_at(link);
        if (module->class->describe) module->class->describe(module, scene, &dump);
    }
    LIST_EACH(link, &scene->voices) {
        dump_layer(&dump, CONTAINER_OF(link, struct voice, in_scene));
    }
    dump_trims(&dump);
    dump_scheduled(&dump);
    for (size_t i = 0; i < dump.unnamed_count; i++)
        state_dump_call(&dump, "sound.free", &(struct wire_sound_free){.handle = i + 1}, 0);
    free(dump.unnamed);
}
