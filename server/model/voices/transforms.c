#include "model/voices/transforms.h"

#include <inttypes.h>

#include "base/numbers.h"
#include "model/core/client.h"
#include "model/core/core.h"
#include "model/scenes/scene.h"
#include "model/voices/emitter.h"
#include "model/voices/voice.h"
#include "model/voices/voice_pool.h"
#include "protocol/transform.h"

#define WORLD_EXTENT 1e9f

enum {
    ALL_FLAGS = POSE_POSITION | POSE_VELOCITY | POSE_DIRECTION | POSE_JUMP,
    RECORDS_A_COMMAND = 8, /* that cost the mixer about as much as one command */
    WARNING_MILLISECONDS = 1000,
};

/* A wire record in the model's types, read where it lies in the message. */
struct __attribute__((packed, may_alias)) record {
    uint64_t handle;
    struct pose pose;
    uint32_t flags;
};

_Static_assert(sizeof(struct record) == sizeof(struct wire_transform_record) &&
                   sizeof(struct listener_properties) == sizeof(struct wire_listener_record),
               "the wire's records are copied as they lie");

/* The command that is being filled. Scheduled moves are gone through twice: for the command when
 * they are called, and for the control halves when their time comes. */
struct builder {
    struct scene *scene;
    struct transforms *transforms; /* NULL the second time */
    bool is_later;                 /* the first time */
    size_t skipped;
    uint64_t first_skipped; /* its handle, or 0 for the listener */
};

static bool check_sizes(const struct core *core, const struct wire_transforms *given,
                        struct fault *fault) {
    if (given->has.listener && given->listener.size != sizeof(struct wire_listener_record))
        return fail(fault, FAULT_INVALID, "listener must be %zu bytes, got %zu",
                    sizeof(struct wire_listener_record), given->listener.size);
    if (given->data.size % sizeof(struct record))
        return fail(fault, FAULT_INVALID, "data must be whole records of %zu bytes, got %zu bytes",
                    sizeof(struct record), given->data.size);
    int64_t most = core->settings->limits.transform_records;
    return (int64_t)(given->data.size / sizeof(struct record)) <= most ||
           fail(fault, FAULT_LIMIT, "data holds at most %" PRId64 " records (transform_records)",
                most);
}

/* Fails for an object of another scene, or of a kind that cannot move. An object whose scene has
 * ended counts as stale, and is skipped. */
static bool check_foreign_object(const struct scene *scene, const struct object *object,
                                 size_t index, struct fault *fault) {
    if (object_find(scene, object->handle, &voice_class, fault)) return true;
    fault_prefix(fault, "data[%zu]", index);
    return fault->code == FAULT_STALE_HANDLE;
}

/* Checks a record that is not in the pose cache, and counts the mixer's records that it makes. */
static bool check_uncached_record(const struct scene *scene, uint64_t handle, size_t index,
                                  size_t *needed, struct fault *fault) {
    const struct object *object = handles_find(&scene->core->handles, handle);
    if (!object) return true;
    if (object->scene != scene ||
        (object->class != &voice_class && object->class != &emitter_class))
        return check_foreign_object(scene, object, index, fault);
    ++*needed;
    if (object->class == &emitter_class) return true;
    const struct voice *voice = CONTAINER_OF(object, struct voice, object);
    for (const struct voice *layer = voice->next_layer; layer; layer = layer->next_layer) ++*needed;
    return true;
}

/* Checks every record before any is applied, and counts the mixer's records that they make. */
static bool check_records(const struct scene *scene, const struct record *records, size_t count,
                          size_t *needed, struct fault *fault) {
    const struct pose_cache pose_cache = scene->voice_pool->pose_cache;
    size_t cached_count = 0;
    *needed = 0;
    for (size_t i = 0; i < count; i++) {
        if (records[i].flags & ~(uint32_t)ALL_FLAGS)
            return fail(fault, FAULT_INVALID, "data[%zu]: flags must be 0 to %d, got %" PRIu32, i,
                        ALL_FLAGS, records[i].flags);
        const struct cached_pose *cached = pose_cache_find(&pose_cache, records[i].handle);
        if (cached && cached->scene == scene)
            cached_count++;
        else if (!check_uncached_record(scene, records[i].handle, i, needed, fault))
            return false;
    }
    *needed += cached_count;
    return true;
}

/* False if a value is not finite. Any beyond the world's extent is brought within it. */
static bool clamp_to_world(vec3 *vector) {
    if (!vec3_is_finite(*vector)) return false;
    *vector = (vec3){clampf(vector->x, -WORLD_EXTENT, WORLD_EXTENT),
                     clampf(vector->y, -WORLD_EXTENT, WORLD_EXTENT),
                     clampf(vector->z, -WORLD_EXTENT, WORLD_EXTENT)};
    return true;
}

/* True only if clamp_to_world() would change nothing: a quick test that nearly every record
 * passes. */
static bool is_well_inside_world(const struct pose *pose) {
    return vec3_dot(pose->position, pose->position) + vec3_dot(pose->velocity, pose->velocity) +
               vec3_dot(pose->direction, pose->direction) <
           WORLD_EXTENT * WORLD_EXTENT;
}

static void skip(struct builder *builder, uint64_t handle) {
    if (!builder->skipped++) builder->first_skipped = handle;
}

static void merge_pose(struct pose *kept, const struct pose *pose, uint32_t flags) {
    if (flags & POSE_POSITION) kept->position = pose->position;
    if (flags & POSE_VELOCITY) kept->velocity = pose->velocity;
    if (flags & POSE_DIRECTION) kept->direction = pose->direction;
}

static void add_record(struct builder *builder, struct transform record) {
    if (builder->transforms) builder->transforms->records[builder->transforms->count++] = record;
}

static void move_voice(struct builder *builder, struct voice *voice, const struct pose *pose,
                       uint32_t flags) {
    for (struct voice *layer = voice; layer; layer = layer->next_layer) {
        if (!layer->mix) continue;
        add_record(builder, (struct transform){.voice = layer->mix, .pose = *pose, .flags = flags});
        if (builder->is_later) continue;
        layer->properties.pose = voice_pose(layer);
        merge_pose(&layer->properties.pose, pose, flags);
        if (flags & POSE_POSITION) layer->properties.positional = true;
        voice_pose_changed(layer);
    }
}

static void move_emitter(struct builder *builder, struct emitter *emitter, const struct pose *pose,
                         uint32_t flags) {
    struct pose moved = emitter->properties.pose;
    merge_pose(&moved, pose, flags);
    if (emitter->keeps_velocity) flags |= POSE_VELOCITY;
    add_record(builder, (struct transform){.emitter = emitter->mix,
                                           .pose = moved,
                                           .flags = flags | TRANSFORM_EMITTER});
    if (builder->is_later) return;
    emitter->properties.pose = moved;
    if (flags & (POSE_POSITION | POSE_VELOCITY)) emitter->has_velocity = flags & POSE_VELOCITY;
}

static void move_object(struct builder *builder, struct record record) {
    struct object *object = handles_find(&builder->scene->core->handles, record.handle);
    if (!object || object->scene != builder->scene) return;
    struct pose pose = record.pose;
    if (!clamp_to_world(&pose.position) || !clamp_to_world(&pose.velocity) ||
        !clamp_to_world(&pose.direction))
        skip(builder, record.handle);
    else if (object->class == &voice_class)
        move_voice(builder, CONTAINER_OF(object, struct voice, object), &pose, record.flags);
    else if (object->class == &emitter_class)
        move_emitter(builder, CONTAINER_OF(object, struct emitter, object), &pose, record.flags);
}

static void move_objects(struct builder *builder, const struct record *records, size_t count) {
    const struct pose_cache *pose_cache = &builder->scene->voice_pool->pose_cache;
    struct transforms *transforms = builder->transforms;
    if (builder->is_later || !transforms) {
        for (size_t i = 0; i < count; i++) move_object(builder, records[i]);
        return;
    }
    for (size_t i = 0; i < count; i++) {
        const struct record *record = &records[i];
        struct cached_pose *cached = pose_cache_find(pose_cache, record->handle);
        const struct pose pose = record->pose;
        if (!cached || cached->scene != builder->scene || !is_well_inside_world(&pose)) {
            move_object(builder, *record);
            continue;
        }
        merge_pose(&cached->pose, &pose, record->flags);
        transforms->records[transforms->count++] =
            (struct transform){.voice = cached->mix, .pose = pose, .flags = record->flags};
    }
}

static void move_listener(struct builder *builder, const struct wire_bytes *bytes) {
    struct listener_properties asked;
    memcpy(&asked, bytes->data, sizeof asked);
    if (!clamp_to_world(&asked.position) || !clamp_to_world(&asked.forward) ||
        !clamp_to_world(&asked.up) || !clamp_to_world(&asked.velocity)) {
        skip(builder, 0);
        return;
    }
    struct listener listener = builder->scene->listener;
    listener_update(&listener, &asked);
    if (!builder->is_later) builder->scene->listener = listener;
    if (!builder->transforms) return;
    builder->transforms->has_listener = true;
    builder->transforms->listener = listener.properties;
}

static void move_all(struct builder *builder, const struct wire_transforms *given) {
    if (given->has.listener) move_listener(builder, &given->listener);
    move_objects(builder, given->data.data, given->data.size / sizeof(struct record));
}

static void apply_scheduled(void *scene, const void *values) {
    move_all(&(struct builder){.scene = scene}, values);
}

const struct change_class transforms_change_class = {"transforms", &wire_transforms_type,
                                                     apply_scheduled};

static void warn_of_skips(struct client *client, const struct builder *builder) {
    uint64_t now = uv_now(client->core->loop);
    if (!builder->skipped || now < client->next_transform_warning) return;
    client->next_transform_warning = now + WARNING_MILLISECONDS;
    struct fault fault;
    fault_format(&fault, FAULT_INVALID,
                 "transforms: skipped %s, which has a value that is not finite (%zu in all)",
                 builder->first_skipped ? "a record" : "the listener", builder->skipped);
    const struct wire_error_event event = {
        .method = "transforms",
        .handle = builder->first_skipped,
        .code = fault_code_name(fault.code),
        .message = fault.message,
        .has = {.method = true, .handle = builder->first_skipped != 0},
    };
    scene_send_event(builder->scene, client, &wire_error_event_type, &event);
}

bool transforms_apply(struct client *client, struct scene *scene,
                      const struct wire_transforms *given, struct fault *fault) {
    struct core *core = scene->core;
    const struct record *records = given->data.data;
    size_t count = given->data.size / sizeof *records, needed;
    if (!check_sizes(core, given, fault) || !check_records(scene, records, count, &needed, fault) ||
        !scene_may_schedule(scene, AT_ONCE, MAX(needed, count), fault))
        return false;
    uint64_t at = core_at(core, AT_ONCE);
    struct builder builder = {scene, .is_later = scheduled_is_later(core, at)};
    struct scheduled_change *scheduled = NULL;
    if (builder.is_later) {
        const struct wire_transforms kept = {.named = {.data = true, .listener = true}};
        scheduled = scheduled_add(core, &transforms_change_class, scene, given, &kept, 0, at);
    } else {
        at = AT_ONCE;
    }
    if (!builder.is_later || scheduled) builder.transforms = transforms_create(scene->mix, needed);
    if (!builder.transforms) return scheduled_remove(core, scheduled), fail_no_memory(fault);

    /* A timestamp says when a frame was sent, which tells nothing of one that is scheduled. */
    if (given->has.timestamp && at == AT_ONCE)
        builder.transforms->time =
            game_clock_map(&client->game_clock, core->mixer, given->timestamp);
    builder.transforms->jumps = given->jump;
    move_all(&builder, given);
    command_transforms(builder.transforms, at);
    queue_add_work(&core->queue, needed / RECORDS_A_COMMAND);
    warn_of_skips(client, &builder);
    return true;
}
